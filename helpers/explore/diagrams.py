"""The one diagram that grows through the course: X → z → p → L.

A lesson describes its stage as `DIAGRAM` in its own module, and `diagram(number)` draws that.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from itertools import pairwise
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from .live import Live
from .style import BLUE, FAINT_INK, GREY, INK, WIDTH

# Heights in inches, measured down from the line that the arrays travel along.
SIDE, NAME, SHAPE, VALUE, GRADIENT = -1.0, -0.6, -0.38, 0.44, 1.1
TEXT_LINE = 0.18
BACKWARD = "#A34400"  # dark enough to read as text
HIGHLIGHT = "#DCEEF8"
HANGING = {"va": "top", "linespacing": 1.2}  # so that first lines are level, however many follow

Point = tuple[float, float]


@dataclass(frozen=True)
class Node:
    """An array, and the step that makes it from the one on its left. Texts may hold line breaks."""

    symbol: str
    name: str
    shape: str
    value: str = ""  # the hand example's numbers
    step: str = ""
    side: str = ""  # what else the step takes in: weights, labels, a temperature
    gradient: str = ""  # the hand example's slopes of L with respect to this array
    rule: str = ""  # how that gradient comes from the next one on the right
    new: bool = False  # this lesson's subject, which is highlighted


@dataclass(frozen=True)
class Diagram:
    """Up to six nodes from left to right, and a description for those who cannot see them."""

    nodes: Sequence[Node]
    words: str


def diagram(lesson_number: int | str) -> Live:
    stage: Diagram = import_module(f"{__package__}.lesson_{int(lesson_number):02}").DIAGRAM
    top, bottom = _extent(stage.nodes)

    def draw(canvas: Figure) -> None:
        canvas.set_layout_engine("none")
        axes = canvas.add_axes((0, 0, 1, 1))
        axes.set(xlim=(-0.5, len(stage.nodes) - 0.5), ylim=(bottom, top))
        axes.axis("off")
        _forward(axes, stage.nodes)
        _backward(axes, stage.nodes)

    return Live(draw, stage.words, bottom - top, "", {})


def _font_size(nodes: Sequence[Node]) -> float:
    return 11 if len(nodes) <= 4 else 9.5


def _extra_height(texts: Iterable[str]) -> float:
    return TEXT_LINE * max(text.count("\n") for text in texts)


def _gradient_row(nodes: Sequence[Node]) -> float:
    for_values = _extra_height(node.value for node in nodes)
    for_rules = _extra_height(node.rule for node in nodes)
    return GRADIENT + for_values + for_rules


def _extent(nodes: Sequence[Node]) -> tuple[float, float]:
    top = NAME - 0.25
    if any(node.side for node in nodes):
        top = SIDE - 0.28 - _extra_height(node.side for node in nodes)
    bottom = VALUE + 0.26 + _extra_height(node.value for node in nodes)
    if any(node.gradient for node in nodes):
        bottom = _gradient_row(nodes) + 0.26 + _extra_height(node.gradient for node in nodes)
    return top, bottom


def _write(axes: Axes, x: float, y: float, text: str, **options: Any) -> Text:
    options = {"ha": "center", "va": "center", "color": INK, **options}
    return axes.text(x, y, text, **options)


def _arrow(
    axes: Axes, start: Point, end: Point, colour: str = INK, gap: float = 3, **options: Any
) -> None:
    style = {"arrowstyle": "-|>", "color": colour, "shrinkA": gap, "shrinkB": gap}
    axes.annotate("", end, start, arrowprops=style, zorder=1, **options)


def _outline(new: bool) -> dict[str, Any]:
    shape = "round,pad=0.35"
    if new:
        return {"boxstyle": shape, "facecolor": HIGHLIGHT, "edgecolor": BLUE, "linewidth": 2}
    return {"boxstyle": shape, "facecolor": "white", "edgecolor": GREY}


def _forward(axes: Axes, nodes: Sequence[Node]) -> None:
    size = _font_size(nodes)
    clearance = 0.11 * len(nodes) / WIDTH
    for x, node in enumerate(nodes):
        _write(axes, x, NAME, node.name, size=size)
        _write(axes, x, SHAPE, node.shape, size=size - 1, color=FAINT_INK)
        _write(axes, x, 0, node.symbol, size=15, weight="bold", color=BLUE if node.new else INK)
        _write(axes, x, VALUE - 0.08, node.value, size=size, color=BLUE, **HANGING)
        step_x = x - 0.52
        if x > 0:
            _arrow(axes, (x - 1 + clearance, 0), (x - clearance, 0))
            _write(axes, step_x, 0, node.step, size=size - 1, bbox=_outline(node.new))
        if node.side:
            _write(axes, step_x, SIDE + 0.08, node.side, size=size - 1, va="bottom")
            _arrow(axes, (step_x, SIDE + 0.1), (step_x, -0.23), GREY)


def _backward(axes: Axes, nodes: Sequence[Node]) -> None:
    row = _gradient_row(nodes)
    reached = [x for x, node in enumerate(nodes) if node.gradient]
    write = partial(_write, axes, size=_font_size(nodes), color=BACKWARD)
    texts = {x: write(x, row - 0.09, nodes[x].gradient, **HANGING) for x in reached}
    for left, right in pairwise(reached):
        edges = {"textcoords": (texts[right], "data"), "xycoords": (texts[left], "data")}
        _arrow(axes, (0, row), (1, row), BACKWARD, gap=5, **edges)
        write((left + right) / 2, row - 0.11, nodes[left].rule, va="bottom")
