"""Figures for "CAN, step by step"."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np
from matplotlib.figure import Figure

from ..exercises.lesson_05 import CONFIDENT, PRIOR, UNCERTAIN
from .live import Update, figure, slider
from .parts import Bars, line, on_triangle, table, triangle
from .style import CLASSES, COLOURS, GREY, INK, MARKERS


@figure(step=slider("step", 0, 0, 9, 1))
def can_steps(canvas: Figure) -> Update:
    """The stack of three confident rows and the uncertain row b, beside bars for b. Each step divides the columns by
    their sums, multiplies by the prior, or divides the rows by their sums. Three steps take b from 1/2, 0, 1/2 to
    23/25, 0, 2/25."""
    exact = np.vectorize(lambda x: Fraction(str(x)))
    moves = [
        ("Each column is divided by its sum", lambda m: m / m.sum(axis=0)),
        ("Each column is multiplied by its prior", lambda m: m * exact(PRIOR)),
        ("Each row is divided by its sum", lambda m: m / m.sum(axis=1, keepdims=True)),
    ]
    stacks = [exact(CONFIDENT + UNCERTAIN)]
    for _, move in moves * 3:
        stacks.append(move(stacks[-1]))
    left, right = canvas.subplots(1, 2, width_ratios=[3, 2])
    cells = table(left, 0, 4, [[""] * 3] * 4, ["#E8E8E8"] * 3 + ["#F9E3B3"], animated=True)
    for j, name in enumerate(CLASSES):
        left.text(j + 0.5, 4.25, name, ha="center")
    for y, name in [(2.5, "confident\nrows A"), (0.5, "uncertain\nrow b")]:
        left.text(-0.1, y, name, ha="right", va="center")
    left.set(xlim=(-0.9, 3.1), ylim=(0, 4.7))
    left.axis("off")
    bars = Bars(right, "the row b", 0, 1)

    def update(step: int) -> str:
        def written(values: np.ndarray) -> list[str]:
            return [str(x) if step <= 3 or x in (0, 1) else f"{float(x):.3f}" for x in values.flat]

        stack = stacks[step]
        for cell, text in zip(cells, written(stack), strict=True):
            cell.set_text(text)
        bars.set(stack[-1])
        done = f"Round {(step + 2) // 3}. {moves[(step - 1) % 3][0]}" if step else "The stack, before any step"
        return (
            f"{done}. Column sums: {', '.join(written(stack.sum(axis=0)))}. Row sums: "
            f"{', '.join(written(stack.sum(axis=1)))}."
        )

    return update


@figure(
    height=3.4,
    uses="can",
    normal=slider("prior: normal", 0.6, 0.05, 0.9, 0.01),
    alpha=slider("alpha", 1, 0.2, 4),
    depth=slider("depth", 1, 1, 5, 1),
)
def can_triangle(canvas: Figure) -> Update:
    """Six uncertain predictions on the probability triangle, each joined to where CAN moves it. Nine confident ones,
    three for each class, sit near the corners. With a prior of 0.6 for normal, all six move toward normal."""
    corner = np.array([[0.9, 0.05, 0.05], [0.86, 0.11, 0.03], [0.86, 0.03, 0.11]])
    confident = np.vstack([np.roll(corner, turn, axis=1) for turn in range(3)])
    uncertain = np.vstack([np.roll([[0.5, 0.42, 0.08], [0.25, 0.42, 0.33]], turn, axis=1) for turn in range(3)])
    left, right = canvas.subplots(1, 2, width_ratios=[3, 2])
    triangle(left)
    left.plot(*on_triangle(confident), "x", color=GREY, markersize=5, label="confident")
    left.plot(*on_triangle(uncertain), "o", color=INK, markerfacecolor="white", markersize=5, label="uncertain, before")
    links = line(left, color=GREY, linewidth=1)
    moved = [
        line(left, marker, color=colour, markeredgecolor=INK, markersize=8, label=f"after: {name}")
        for name, marker, colour in zip(CLASSES, MARKERS, COLOURS, strict=True)
    ]
    left.legend(loc="upper left", bbox_to_anchor=(-0.22, 1))
    bars = Bars(right, "prior", 0, 1, ".2f")

    def update(can: Callable, normal: float, alpha: float, depth: int) -> str:
        prior = np.array([normal, (1 - normal) / 2, (1 - normal) / 2])
        after = can(confident, uncertain, prior, alpha, depth)
        links.set_data(on_triangle(np.hstack([uncertain, after, np.nan * after]).reshape(-1, 3)))
        for k, points in enumerate(moved):
            points.set_data(on_triangle(after[after.argmax(axis=1) == k]))
        bars.set(prior)
        return f"{(after.argmax(axis=1) != uncertain.argmax(axis=1)).sum()} of the 6 predictions change class."

    return update
