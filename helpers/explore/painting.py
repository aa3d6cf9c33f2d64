"""Quick frames of a figure that has been drawn once."""

import io
from functools import cache
from typing import TypeGuard

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont
from matplotlib.text import Text
from PIL import Image, ImageDraw, ImageFont

# Matplotlib's alignments, as the two letters of Pillow's anchors.
ACROSS = {"left": "l", "center": "m", "right": "r"}
UP = {"top": "a", "center": "m", "center_baseline": "m", "baseline": "s", "bottom": "d"}
POINTS_PER_INCH = 72


class Painter:
    """Paints the artists that are marked `animated` over a saved background of all the others."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.canvas = FigureCanvasAgg(figure)
        self.canvas.draw()  # leaves out what is animated
        self.background = self.canvas.copy_from_bbox(figure.bbox)
        self.moving = sorted(figure.findobj(Artist.get_animated), key=Artist.get_zorder)

    def frame(self, kind: str) -> bytes:
        """The figure as it stands, as a "png", or as a "jpeg" that encodes five times as fast."""
        self.canvas.restore_region(self.background)
        labels = []
        for artist in self.moving:
            if _is_plain_label(artist):
                labels.append(artist)
            else:
                self.figure.draw_artist(artist)
        picture = Image.fromarray(np.asarray(self.canvas.buffer_rgba())).convert("RGB")
        for label in labels:
            _write(picture, label, self.figure.dpi)
        file = io.BytesIO()
        picture.save(file, kind, quality=96, subsampling=0)
        return file.getvalue()


def _is_plain_label(artist: Artist) -> TypeGuard[Text]:
    if type(artist) is not Text or not artist.get_visible():
        return False
    return not (artist.get_rotation() or artist.get_bbox_patch() or "\n" in artist.get_text())


def _write(picture: Image.Image, label: Text, dpi: float) -> None:
    """Pillow writes a label many times as fast as Matplotlib, in the same font."""
    x, y = label.get_transform().transform(label.get_position())
    if not np.isfinite(x + y):
        return
    anchor = ACROSS[label.get_horizontalalignment()] + UP[label.get_verticalalignment()]
    font = _font(label.get_fontproperties().copy(), dpi)
    colour = to_hex(label.get_color())
    ImageDraw.Draw(picture).text((x, picture.height - y), label.get_text(), colour, font, anchor)


@cache
def _font(properties: FontProperties, dpi: float) -> ImageFont.FreeTypeFont:
    pixels = properties.get_size_in_points() * dpi / POINTS_PER_INCH
    return ImageFont.truetype(str(findfont(properties)), pixels)
