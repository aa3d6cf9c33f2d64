"""Figures for "CAN, step by step"."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure
from matplotlib.text import Text

from ..checking.exercise import Array
from ..exercises.lesson_05 import CONFIDENT, PRIOR, UNCERTAIN
from .diagrams import Diagram, Node
from .lesson_01 import PROBABILITIES, SCORES
from .live import Update, figure, slider
from .parts import Bars, line, on_triangle, table, triangle
from .style import CLASSES, COLOURS, FAINT_INK, GREY, INK, MARKERS, PALE_GREEN, PALE_GREY

DIAGRAM = Diagram(
    [
        Node("X", "messages", "N of them"),
        replace(SCORES, value="[0, −∞, 0]"),
        replace(PROBABILITIES, value="[0.5, 0, 0.5]"),
        Node(
            "p′",
            "adjusted",
            "(N, C)",
            "[0.92, 0, 0.08]",
            step="CAN",
            side="prior q (C,)\nconfident rows (n, C)",
            new=True,
        ),
    ],
    "Messages X become scores z and probabilities p. A new step, CAN, takes p, the prior and the "
    "confident rows. It turns the row [0.5, 0, 0.5] into [0.92, 0, 0.08].",
)
MOVES: list[tuple[str, Callable[[Array], Array]]] = [
    ("Each column is divided by its sum", lambda stack: stack / stack.sum(axis=0)),
    ("Each column is multiplied by its prior", lambda stack: stack * PRIOR),
    ("Each row is divided by its sum", lambda stack: stack / stack.sum(axis=1, keepdims=True)),
]


def _fill(cells: list[Text], values: Array, bold: bool = False) -> None:
    for cell, value in zip(cells, values.flat, strict=True):
        cell.set(text=f"{value:.3f}", weight="bold" if bold else "normal")


@figure(height=3.2, step=slider("step", 3, 0, 9, 1))
def can_steps(canvas: Figure) -> Update:
    """The stack, with each row's sum and each column's share of the total, beside bars for the
    uncertain row b. After step 3, b is 0.92, 0, 0.08 and every row sums to 1. But the columns'
    shares are 0.620, 0.045 and 0.335, and the prior is 0.8, 0.1, 0.1."""
    stacks, stories = [np.array(CONFIDENT + UNCERTAIN)], ["The stack, before any step"]
    for number in (1, 2, 3):
        for story, move in MOVES:
            stacks.append(move(stacks[-1]))
            stories.append(f"Round {number}. {story}")

    left, right = canvas.subplots(1, 2, width_ratios=[2, 1])
    cells = table(left, 0, 4, [[""] * 3] * 4, [PALE_GREY] * 3 + [PALE_GREEN], animated=True)
    row_sums = table(left, 3.1, 4, [[""]] * 4, ["white"] * 4, animated=True)
    shares = table(left, 0, -0.1, [[""] * 3], ["white"], animated=True)
    table(left, 0, -0.8, [[f"{share:.3f}" for share in PRIOR]], ["none"], color=FAINT_INK)
    for x, name in zip([0.5, 1.5, 2.5, 3.6], [*CLASSES, "row sum"], strict=True):
        left.text(x, 4.25, name, ha="center")
    names = {2.5: "confident\nrows A", 0.5: "uncertain b", -0.6: "column's share", -1.3: "prior"}
    for y, name in names.items():
        left.text(-0.1, y, name, ha="right", va="center")
    left.set(xlim=(-1.3, 4.2), ylim=(-1.8, 4.7))
    left.axis("off")
    bars = Bars(right, "the row b", 0, 1)

    def update(step: int) -> str:
        stack = stacks[step]
        sums = stack.sum(axis=1)
        share = stack.sum(axis=0) / stack.sum()
        rows_fit, columns_fit = np.allclose(sums, 1), np.allclose(share, PRIOR)
        _fill(cells, stack)
        _fill(row_sums, sums, bold=rows_fit)
        _fill(shares, share, bold=columns_fit)
        bars.set(stack[-1])
        rows = "sum to 1" if rows_fit else "do not sum to 1"
        columns = "match" if columns_fit else "miss"
        return f"{stories[step]}. The rows {rows}, and the columns' shares {columns} the prior."

    return update


def _for_each_class(rows: list[list[float]]) -> Array:
    return np.vstack([np.roll(rows, turn, axis=1) for turn in range(3)])


@figure(
    height=3.4,
    uses="can",
    normal=slider("prior: normal", 0.6, 0.05, 0.9, 0.01),
    alpha=slider("alpha", 1, 0.2, 4),
    depth=slider("depth", 1, 1, 5, 1),
)
def can_triangle(canvas: Figure) -> Update:
    """Six uncertain predictions on the probability triangle, each joined to where CAN moves it.
    Nine confident ones, three for each class, sit near the corners. With a prior of 0.6 for
    normal, all six move towards normal."""
    confident = _for_each_class([[0.9, 0.05, 0.05], [0.86, 0.11, 0.03], [0.86, 0.03, 0.11]])
    uncertain = _for_each_class([[0.5, 0.42, 0.08], [0.25, 0.42, 0.33]])
    left, right = canvas.subplots(1, 2, width_ratios=[2, 1])
    triangle(left)
    left.plot(*on_triangle(confident), "x", color=GREY, ms=5, label="confident")
    left.plot(*on_triangle(uncertain), "o", color=INK, mfc="white", ms=5, label="uncertain, before")
    links = line(left, color=GREY, linewidth=1)
    moved = [
        line(left, marker, color=colour, mec=INK, ms=8, label=f"after: {name}")
        for name, marker, colour in zip(CLASSES, MARKERS, COLOURS, strict=True)
    ]
    left.legend(loc="upper left", bbox_to_anchor=(-0.3, 1))
    bars = Bars(right, "prior", 0, 1)

    def update(can: Callable, normal: float, alpha: float, depth: int) -> str:
        prior = np.array([normal, (1 - normal) / 2, (1 - normal) / 2])
        after = can(confident, uncertain, prior, alpha, depth)
        pen_up = np.full(after.shape, np.nan)
        strokes = np.hstack([uncertain, after, pen_up]).reshape(-1, 3)
        links.set_data(on_triangle(strokes))
        predictions = after.argmax(axis=1)
        for k, points in enumerate(moved):
            points.set_data(on_triangle(after[predictions == k]))
        bars.set(prior)
        changed = predictions != uncertain.argmax(axis=1)
        return f"Predictions that change class: {changed.sum()} of 6."

    return update
