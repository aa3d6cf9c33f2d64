"""Plain charts of numbers that a lesson has computed."""

import numpy as np
from matplotlib.figure import Figure

from ..checking.exercise import Array
from .live import figure
from .parts import legend_beside, plot_curves
from .style import GREEN, GREY, INK, RED

METHODS = [("o", GREY), ("D", GREEN), ("v", RED)]  # unlike the classes' markers and colours


@figure()
def curves(canvas: Figure, named: dict[str, list[float]], x: str, y: str, every: int = 1) -> str:
    """Curves over the steps of training."""
    plot_curves(canvas.subplots(), named, x, y, every)
    return " ".join(
        f"The {name} {y} goes from {values[0]:.2f} to {values[-1]:.2f}."
        for name, values in named.items()
    )


@figure(height=3.1)
def spread(canvas: Figure, groups: dict[str, dict[str, Array]], x: str) -> str:
    """In each group, a dot for each method and split, a line joining each split's dots, and a bar
    at each mean."""
    axes = canvas.subplots()
    for row, methods in enumerate(groups.values()):
        places = np.arange(len(methods))
        heights = row + 0.4 * (places - places.mean())
        axes.plot(np.array(list(methods.values())), heights, color=GREY, linewidth=0.7)
        for k, (name, values) in enumerate(methods.items()):
            marker, colour = METHODS[k]
            legend = name if row == 0 else None
            level = np.full(np.size(values), heights[k])
            axes.plot(values, level, marker, color=colour, alpha=0.7, label=legend)
            axes.plot(values.mean(), heights[k], "|", color=INK, markersize=16, markeredgewidth=2)
    axes.plot([], [], color=GREY, linewidth=0.7, label="the same split")
    axes.plot([], [], "|", color=INK, markersize=12, markeredgewidth=2, label="mean")
    axes.set_yticks(range(len(groups)), list(groups))
    axes.set(xlabel=x, ylim=(len(groups) - 0.5, -0.5))
    axes.grid(axis="x", alpha=0.3)
    legend_beside(axes)
    return " ".join(
        f"{group.capitalize()}, {name}: from {values.min():.3g} to {values.max():.3g}."
        for group, methods in groups.items()
        for name, values in methods.items()
    )
