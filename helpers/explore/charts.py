"""Plain charts of numbers that a lesson has computed. Each call gives its own `caption`."""

from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from .live import figure
from .parts import plot_curves


@figure()
def curves(canvas: Figure, named: dict[str, ArrayLike], x: str, y: str) -> None:
    """Up to three curves."""
    plot_curves(canvas.subplots(), named, x, y)
