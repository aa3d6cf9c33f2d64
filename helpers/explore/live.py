"""The one mechanism behind every figure.

A figure is drawn once. A move of a control repaints only the artists marked `animated` over that saved background, and
sends the pixels to an Image widget. `interact` would draw everything again, and its Output widget fails strict nbval.
"""

import io
from base64 import b64encode
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial, wraps
from typing import Any

import ipywidgets
import matplotlib.style
import numpy as np
from IPython.display import display
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from ..checking.card import prose
from ..notebook import in_use
from .style import RC, WIDTH

Update = Callable[..., str]  # takes the controls' values, moves the artists, and returns a line of text
Control = Callable[[], Any]


def slider(label: str, value: float, low: float, high: float, step: float = 0.1) -> Control:
    whole = isinstance(step, int)
    kind, readout = (ipywidgets.IntSlider, "d") if whole else (ipywidgets.FloatSlider, ".1f" if step >= 0.1 else ".2f")
    return partial(kind, value, min=low, max=high, step=step, description=label, readout_format=readout)


def stops(label: str, value: object, options: list[Any]) -> Control:
    """A slider over a list of values."""
    return partial(ipywidgets.SelectionSlider, value=value, options=options, description=label)


def menu(label: str, options: list[str], index: int = 0) -> Control:
    return partial(ipywidgets.Dropdown, options=options, index=index, description=label)


def text_box(label: str, value: str) -> Control:
    return partial(ipywidgets.Text, value, description=label)


def styled() -> AbstractContextManager[None]:
    """Our style alone, whatever the notebook has set for its own plots."""
    return matplotlib.style.context(["default", RC])


class Live:
    """A figure, its controls if it has any, and its description."""

    def __init__(
        self,
        draw: Callable[[Figure], Update | str | None],
        caption: str,
        height: float,
        uses: str,
        controls: dict[str, Control],
    ) -> None:
        self.draw, self.caption, self.uses, self.make_controls = draw, caption, uses, controls
        self.controls = {name: make() for name, make in controls.items()}
        with styled(), np.errstate(all="ignore"):
            self.figure = Figure((WIDTH, height), layout="constrained")
            self.canvas = FigureCanvasAgg(self.figure)
            drawn = draw(self.figure)
            self.canvas.draw()  # leaves out what is animated
        self.update = drawn if callable(drawn) else None
        if isinstance(drawn, str):
            self.caption += f" {drawn}"
        self.background = self.canvas.copy_from_bbox(self.figure.bbox)
        self.moving = sorted(self.figure.findobj(lambda artist: artist.get_animated()), key=lambda a: a.get_zorder())
        if self.update:
            self._connect()

    def _connect(self) -> None:
        self.readout = ipywidgets.HTML(self._follow_controls())
        self.image = ipywidgets.Image(
            value=self._paint(), format="jpeg", layout={"max_width": "100%", "align_self": "flex-start"}
        )
        for control in self.controls.values():
            control.style.description_width = "95px"
            control.layout.width = "760px" if isinstance(control, ipywidgets.Text) else "380px"
            control.observe(self._refresh, "value")
        panel = ipywidgets.HBox(list(self.controls.values()), layout={"flex_flow": "row wrap", "max_width": "800px"})
        self.box = ipywidgets.VBox([panel, self.image, self.readout])

    def move(self, update: Update, values: dict[str, Any]) -> str:
        """Bring the artists in line with these values of the controls, and return the readout's HTML."""
        function, whose = in_use(self.uses) if self.uses else (None, "")
        with np.errstate(all="ignore"):
            text = update(function, **values) if function else update(**values)
        return _paragraph(prose(text) + (f"<br><i>Running on {prose(whose)}.</i>" if whose else ""))

    def _follow_controls(self) -> str:
        assert self.update
        return self.move(self.update, {name: control.value for name, control in self.controls.items()})

    def _refresh(self, _: object) -> None:
        try:
            text = self._follow_controls()
            self.image.value = self._paint()
        except Exception as error:  # ipywidgets would only log it, where no student looks
            blame = f" It is running on {in_use(self.uses)[1]}." if self.uses else ""
            text = _paragraph(f"<b>✗ The picture could not be updated.</b> {prose(f'{error!r}.{blame}')}")
        self.readout.value = text

    def _paint(self, kind: str = "jpeg") -> bytes:
        """Live frames are JPEG, which at this quality looks like PNG and encodes five times as fast."""
        self.canvas.restore_region(self.background)
        for artist in self.moving:
            self.figure.draw_artist(artist)
        file = io.BytesIO()
        Image.fromarray(np.asarray(self.canvas.buffer_rgba())).convert("RGB").save(
            file, kind, quality=96, subsampling=0
        )
        return file.getvalue()

    def _ipython_display_(self) -> None:
        # The PNG shows where no kernel runs. The text is fixed, because nbval compares it.
        bundle = {"image/png": b64encode(self._paint("png")).decode(), "text/plain": self.caption}
        display((self.box._repr_mimebundle_() if self.update else {}) | bundle, raw=True)
        folded = f"<details><summary>This figure in words</summary>{prose(self.caption)}</details>"
        display({"text/html": _paragraph(folded, "font-size:90%")}, raw=True)


def _paragraph(html: str, style: str = "") -> str:
    return f'<div class="tex2jax_ignore mathjax_ignore" style="line-height:1.5;max-width:800px;{style}">{html}</div>'


def figure(height: float = 2.9, uses: str = "", **controls: Control) -> Callable[..., Callable[..., Live]]:
    """Make `draw(figure, *data)` a lesson's figure. Its docstring is the description, with any text that it returns.

    With controls, `draw` returns their `Update`. With `uses`, that gets the answer to this exercise as first argument:
    the student's once it has passed, until then the course's.
    """

    def decorate(draw: Callable[..., Update | str | None]) -> Callable[..., Live]:
        @wraps(draw)
        def show(*data: Any, **options: Any) -> Live:
            caption = " ".join(str(draw.__doc__).split())
            return Live(lambda canvas: draw(canvas, *data, **options), caption, height, uses, controls)

        return show

    return decorate
