"""A quick frame shows what Matplotlib would have drawn."""

import io

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from helpers.explore.painting import Painter


def painted(animated, text="−0.75 ph", **options):
    figure = Figure((3, 2), dpi=100)
    figure.text(0.5, 0.4, text, animated=animated, **options)
    return np.asarray(Image.open(io.BytesIO(Painter(figure).frame("png"))))


def edges_of_ink(pixels):
    inked = np.argwhere(pixels.min(axis=2) < 128)
    return [*inked.min(axis=0), *inked.max(axis=0)]


@pytest.mark.parametrize(
    "options",
    [
        {"ha": "left", "va": "baseline"},
        {"ha": "center", "va": "center", "weight": "bold"},
        {"ha": "right", "va": "top", "size": 8},
        {"va": "bottom", "family": "monospace"},
        {"rotation": 60},
        {"text": "two\nlines", "linespacing": 3},
        {"bbox": {"facecolor": "black", "pad": 10}},
    ],
)
def test_a_moving_label_stands_where_a_fixed_one_would(options):
    moving, fixed = painted(True, **options), painted(False, **options)
    np.testing.assert_allclose(edges_of_ink(moving), edges_of_ink(fixed), atol=3)


def test_a_moving_label_keeps_its_colour_and_can_be_hidden():
    assert painted(True, color="red", size=20).min(axis=(0, 1)).tolist() == [255, 0, 0]
    assert painted(True, visible=False).min() == 255
