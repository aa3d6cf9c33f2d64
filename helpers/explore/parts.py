"""Pieces that several figures are made of."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.text import Text
from numpy.typing import ArrayLike

from ..checking.exercise import Array
from .live import Control, slider
from .style import CLASSES, COLOURS, DASHES, GREEN, GREY, INK, RED

CORNERS = np.array([[0, 0], [1, 0], [0.5, np.sqrt(3) / 2]])


def score_sliders(limit: float) -> dict[str, Control]:
    starts = zip(CLASSES, [2, 1, 0], strict=True)
    return {name: slider(name, start, -limit, limit) for name, start in starts}


def line(axes: Axes, *style: Any, **options: Any) -> Line2D:
    """An empty line for an update to fill."""
    return axes.plot([], [], *style, animated=True, **options)[0]


def dot(axes: Axes) -> Line2D:
    """The dot that shows where the controls stand."""
    look = {"color": RED, "markeredgecolor": INK, "markersize": 9}
    return line(axes, "o", clip_on=False, in_layout=False, **look)


def label(axes: Axes, x: float, y: float, **options: Any) -> Text:
    """An empty text for an update to fill."""
    options = {"ha": "center", "va": "center", **options}
    return axes.text(x, y, "", animated=True, **options)


def number(value: float, form: str = ".3f") -> str:
    """With the minus sign that the axes have, and with no sign on a zero."""
    text = f"{value:{form}}"
    if float(text) == 0:
        return text.lstrip("+-")
    return text.replace("-", "−")


def listed(values: ArrayLike, form: str = ".3f") -> str:
    return "[" + ", ".join(number(value, form) for value in np.ravel(values)) + "]"


def legend_beside(axes: Axes) -> None:
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))


class Bars:
    """A bar for each name, with its value written above. A class has its own colour."""

    def __init__(
        self,
        axes: Axes,
        title: str,
        low: float,
        high: float,
        form: str = ".3f",
        names: Sequence[str] = CLASSES,
    ) -> None:
        self.low, self.high, self.form = low, high, form
        colours = [COLOURS[CLASSES.index(name)] if name in CLASSES else GREEN for name in names]
        self.bars = axes.bar(names, 0, color=colours, width=0.7, animated=True)
        self.labels = [label(axes, x, 0, va="bottom") for x in range(len(names))]
        axes.axhline(0, color=GREY, linewidth=0.8)
        axes.set(title=title, ylim=(low, high + (high - low) * 0.13))

    def set(self, values: ArrayLike) -> None:
        numbers = np.ravel(values).astype(float)
        for bar, text, value in zip(self.bars, self.labels, numbers, strict=True):
            height = 0 if np.isnan(value) else np.clip(value, self.low, self.high)
            bar.set_height(height)
            text.set_y(max(height, 0) + (self.high - self.low) * 0.01)
            text.set_text(number(value, self.form))


def triangle(axes: Axes) -> None:
    """All distributions over three classes. Dotted lines part the regions where each class is the
    prediction."""
    axes.fill(*CORNERS.T, facecolor="#F6F6F6", edgecolor=GREY)
    centre = CORNERS.mean(axis=0)
    for corner, name, colour in zip(CORNERS, CLASSES, COLOURS, strict=True):
        opposite = (CORNERS.sum(axis=0) - corner) / 2
        axes.plot(*np.transpose([centre, opposite]), ":", color=GREY, linewidth=1)
        x, y = corner
        lift = 0.07 if y else -0.08
        axes.plot(x, y, "o", color=colour, markersize=8)
        axes.text(x, y + lift, name, ha="center", va="center", color=INK)
    axes.set(xlim=(-0.13, 1.13), ylim=(-0.13, 0.98), aspect="equal")
    axes.axis("off")


def on_triangle(p: ArrayLike) -> Array:
    """The x and y coordinates of rows of probabilities."""
    return (np.asarray(p) @ CORNERS).T


def table(
    axes: Axes,
    x: float,
    y: float,
    texts: Sequence[Sequence[object]],
    colours: Sequence[str],
    **options: Any,
) -> list[Text]:
    """Unit cells from (x, y) rightward and downward, a colour for each row. Returns their texts,
    row by row."""
    cells = []
    for i, (row, colour) in enumerate(zip(texts, colours, strict=True)):
        for j, text in enumerate(row):
            left, top = x + j, y - i
            xs, ys = [left, left + 1, left + 1, left], [top, top, top - 1, top - 1]
            axes.fill(xs, ys, fc=colour, ec="white", lw=2)
            middle = left + 0.5, top - 0.5
            cells.append(axes.text(*middle, str(text), ha="center", va="center", **options))
    return cells


def plot_curves(axes: Axes, named: Mapping[str, ArrayLike], x: str, y: str, every: int = 1) -> None:
    for (name, values), colour, dash in zip(named.items(), COLOURS, DASHES, strict=False):
        steps = every * np.arange(np.size(values))
        axes.plot(steps, values, dash, color=colour, label=name)
    axes.set(xlabel=x, ylabel=y, ylim=(0, None))
    legend_beside(axes)
