"""Drive a widget to the ends of its controls, and read what it plots."""

import inspect
import itertools
import re

import ipywidgets
import numpy as np

from helpers import explore

LAST_LINE_FIGURE = re.compile(r"(?ms)(?P<before>.*)^explore\.(?P<name>\w+)(?P<call>\(.*)")


def widget_in(cell):
    """The match of `LAST_LINE_FIGURE`, if this cell shows a figure that has controls."""
    found = LAST_LINE_FIGURE.match(cell["source"])
    if found:
        options = inspect.getclosurevars(getattr(explore, found["name"])).nonlocals
        return found if options.get("controls") else None
    return None


def bars(live, panel):
    return [
        bar.get_height() for container in live.figure.axes[panel].containers for bar in container
    ]


def lines(live, panel):
    return [line.get_xydata() for line in live.figure.axes[panel].lines if line.get_animated()]


def texts(live, panel):
    return [text.get_text() for text in live.figure.axes[panel].texts if text.get_animated()]


def close(got, expected, tolerance=1e-9):
    np.testing.assert_allclose(got, expected, rtol=0, atol=tolerance)


def place(p):
    return np.array([p[..., 1] + p[..., 2] / 2, p[..., 2] * 3**0.5 / 2]).T


def ends(control):
    if isinstance(control, ipywidgets.Text):
        return ["", "<b>card</b> $x^$ " * 500]
    if hasattr(control, "options"):
        return [control.options[0], control.options[-1]]
    return [control.min, control.max]


def assert_nothing_is_cut_off(live):
    picture = live.figure.bbox.padded(1)
    for axes in live.figure.axes:
        assert all(picture.contains(*corner) for corner in axes.get_tightbbox().corners())


def drive(live, verify):
    """Call `verify(live, **values)` at the start and at every combination of the controls' ends."""
    controls = live.controls.values()
    start = [control.value for control in controls]
    pictures = set()
    for values in [start, *itertools.product(*map(ends, controls))]:
        for control, value in zip(controls, values, strict=True):
            control.value = value
        assert "could not be updated" not in live.readout.value
        verify(live, **dict(zip(live.controls, values, strict=True)))
        pictures.add(bytes(live.image.value))
    assert len(pictures) > 1
    assert_nothing_is_cut_off(live)
