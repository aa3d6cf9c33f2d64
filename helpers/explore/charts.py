"""Plain charts of numbers that a lesson has computed. Each call gives its own `caption`."""

from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from .live import figure
from .style import COLOURS, DASHES


@figure()
def curves(canvas: Figure, named: dict[str, ArrayLike], x: str, y: str) -> None:
    """Up to three curves."""
    axes = canvas.subplots()
    for (name, values), colour, dash in zip(named.items(), COLOURS, DASHES, strict=False):
        axes.plot(values, dash, color=colour, label=name)
    axes.set(xlabel=x, ylabel=y, ylim=(0, None))
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
