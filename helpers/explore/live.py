"""The one mechanism behind every figure.

A figure is drawn once. A move of a control repaints only the artists marked `animated` over that
saved background, and sends the pixels to an Image widget. `interact` would draw everything again,
and its Output widget fails strict nbval.
"""

from base64 import b64encode
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial, wraps
from typing import Any

import ipywidgets
import matplotlib.style
import numpy as np
from IPython.display import display
from matplotlib.figure import Figure

from ..checking.card import prose
from ..copies import WIDGET_VIEW
from ..notebook import after_check, in_use
from .editors import for_editors
from .painting import Painter
from .style import RC, WIDTH

Update = Callable[..., str]  # takes the controls' values, moves the artists, returns a line of text
Control = Callable[[], Any]


def slider(label: str, value: float, low: float, high: float, step: float = 0.1) -> Control:
    options = {"min": low, "max": high, "step": step, "description": label}
    if isinstance(step, int):
        return partial(ipywidgets.IntSlider, value, **options)
    digits = ".1f" if step >= 0.1 else ".2f"
    return partial(ipywidgets.FloatSlider, value, readout_format=digits, **options)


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
            drawn = draw(self.figure)
            self.painter = Painter(self.figure)
        self.update = drawn if callable(drawn) else None
        if isinstance(drawn, str):
            self.caption += f" {drawn}"
        if self.update:
            self._connect()

    def _connect(self) -> None:
        self.readout = ipywidgets.HTML(self._follow_controls())
        frame = self.painter.frame("jpeg")
        fitting = {"max_width": "100%", "align_self": "flex-start"}
        self.image = ipywidgets.Image(value=frame, format="jpeg", layout=fitting)
        for control in self.controls.values():
            control.style.description_width = "95px"
            control.layout.width = "760px" if isinstance(control, ipywidgets.Text) else "380px"
            control.layout.margin = "2px"  # which a SelectionSlider lacks
            control.observe(self._refresh, "value")
        wrapping = {"flex_flow": "row wrap", "max_width": "800px"}
        panel = ipywidgets.HBox(list(self.controls.values()), layout=wrapping)
        self.box = ipywidgets.VBox([panel, self.image, self.readout])
        if self.uses:
            self.running_on = in_use(self.uses)
            after_check.append(self._follow_answer)

    def _follow_answer(self) -> None:
        if self.running_on != in_use(self.uses):
            self.running_on = in_use(self.uses)
            self._refresh(None)

    def move(self, update: Update, values: dict[str, Any]) -> str:
        """Bring the artists in line with these values of the controls. Returns the readout."""
        credit = ""
        if self.uses:
            function, whose = in_use(self.uses)
            update = partial(update, function)
            credit = f"<br><i>Running on {prose(whose)}.</i>"
        with np.errstate(all="ignore"):
            return _paragraph(prose(update(**values)) + credit)

    def _follow_controls(self) -> str:
        assert self.update
        values = {name: control.value for name, control in self.controls.items()}
        return self.move(self.update, values)

    def _refresh(self, _: object) -> None:
        try:
            text = self._follow_controls()
            self.image.value = self.painter.frame("jpeg")
        except Exception as error:  # ipywidgets would only log it, where no student looks
            cause = f"{error!r}."
            if self.uses:
                _, whose = in_use(self.uses)
                cause += f" It is running on {whose}."
            text = _paragraph(f"<b>✗ The picture could not be updated.</b> {prose(cause)}")
        self.readout.value = text

    def _ipython_display_(self) -> None:
        # The PNG shows where no kernel runs. The text is fixed, because nbval compares it.
        picture = b64encode(self.painter.frame("png")).decode()
        bundle: dict[str, object] = {"image/png": picture, "text/plain": self.caption}
        folded = f"<details><summary>This figure in words</summary>{prose(self.caption)}</details>"
        below = _paragraph(folded, "font-size:90%")
        if self.update:
            view = {"version_major": 2, "version_minor": 0, "model_id": self.box.model_id}
            bundle[WIDGET_VIEW] = view  # spelt out, as ipywidgets 7 has no method that gives it
            below = for_editors(picture) + below
        display(bundle, raw=True)
        display({"text/html": below}, raw=True)


def _paragraph(html: str, style: str = "") -> str:
    style = f"line-height:1.5;max-width:800px;{style}"
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{html}</div>'


def figure(
    height: float = 2.9, uses: str = "", **controls: Control
) -> Callable[..., Callable[..., Live]]:
    """Make `draw(figure, *data)` a lesson's figure.

    Its docstring is the description, with any text that it returns. With controls, `draw` returns
    their `Update`. With `uses`, that gets the answer to this exercise as first argument: the
    student's once it has passed, until then the course's.
    """

    def decorate(draw: Callable[..., Update | str | None]) -> Callable[..., Live]:
        @wraps(draw)
        def show(*data: Any, **options: Any) -> Live:
            caption = " ".join(str(draw.__doc__).split())

            def draw_data(canvas: Figure) -> Update | str | None:
                return draw(canvas, *data, **options)

            return Live(draw_data, caption, height, uses, controls)

        return show

    return decorate
