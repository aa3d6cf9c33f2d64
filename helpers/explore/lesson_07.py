"""Figures for "A hidden layer"."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from ..checking.exercise import Array
from ..reference import cross_entropy, logit_gradient
from ..reference.models import forward
from .live import Update, figure, slider
from .parts import Bars, line
from .style import BLUE, COLOURS, INK, MARKERS

GRID = 90


def _scatter(axes: Axes, features: Array, labels: Array) -> None:
    for k, (marker, colour) in enumerate(zip(MARKERS, COLOURS, strict=True)):
        axes.plot(*features[labels == k].T, marker, color=colour, mec=INK, mew=0.4, ms=4, label=f"class {k}")
    axes.set(xlabel="feature 1", ylabel="feature 2", xticks=[-2, 0, 2], yticks=[-2, 0, 2], aspect="equal")


@figure()
def points(canvas: Figure, features: Array, labels: Array) -> None:
    """Points in the plane: class 0 in a core, class 1 in a ring around it, and class 2 in a ring around that."""
    axes = canvas.subplots()
    _scatter(axes, features, labels)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))


@figure(height=2.9, uses="relu_backward", x1=slider("feature 1", 1, -2, 2), x2=slider("feature 2", 2, -2, 2))
def signal_through_gates(canvas: Figure, w1: Array, b1: Array, w2: Array, b2: Array) -> Update:
    """For each of three hidden units: its value before the ReLU, the signal that comes back to it, and what it lets
    through. At the start the values are 1, −1 and 1, so the second unit is off and stops its signal."""
    units = ["unit 1", "unit 2", "unit 3"]
    left, middle, right = canvas.subplots(1, 3)
    before = Bars(left, "forward: before the ReLU", -5, 4, "+.1f", units)
    arriving = Bars(middle, "backward: signal arriving", -2, 2, "+.2f", units)
    passed = Bars(right, "backward: signal let through", -2, 2, "+.2f", units)

    def update(relu_backward: Callable, x1: float, x2: float) -> str:
        x = np.array([[x1, x2]])
        hidden, logits = forward(x, w1, b1, w2, b2)
        signal = logit_gradient(logits, np.array([1])) @ w2.T
        before.set(x @ w1 + b1)
        arriving.set(signal)
        passed.set(relu_backward(signal, hidden) + 0.0)  # adding 0 turns -0 into 0
        return f"The label is 1. Units that are on: {', '.join(str(k + 1) for k in np.flatnonzero(hidden)) or 'none'}."

    return update


@figure(height=3.3, uses="forward", step=slider("step", 200, 0, 200, 5))
def decision_regions(canvas: Figure, features: Array, labels: Array, history: Sequence[Sequence[Array]]) -> Update:
    """Three rings of points, on a background coloured by the network's prediction, beside its falling loss. At step 0
    the regions ignore the rings. By step 200 they are nested like the rings, with borders made of straight pieces."""
    left, right = canvas.subplots(1, 2)
    side = np.linspace(-2.5, 2.5, GRID)
    grid = np.stack(np.meshgrid(side, side), axis=-1).reshape(-1, 2)
    tints = np.array([(*to_rgb(colour), 0.3) for colour in COLOURS])
    regions = left.imshow(
        np.zeros((GRID, GRID, 4)), extent=(-2.5, 2.5, -2.5, 2.5), origin="lower", interpolation="nearest", animated=True
    )
    _scatter(left, features, labels)
    losses = [cross_entropy(forward(features, *parameters)[1], labels) for parameters in history]
    right.plot(losses, color=BLUE)
    right.set(xlabel="step", ylabel="training loss", ylim=(0, None))
    dot = line(right, "o", color=INK)

    def update(forward: Callable, step: int) -> str:
        step = min(step, len(history) - 1)
        regions.set_data(tints[forward(grid, *history[step])[1].argmax(axis=1)].reshape(GRID, GRID, 4))
        dot.set_data([step], [losses[step]])
        accuracy = (forward(features, *history[step])[1].argmax(axis=1) == labels).mean()
        return f"After {step} steps, {accuracy:.0%} of the training points are classified rightly."

    return update


@figure(height=1.3)
def digit_pictures(canvas: Figure, images: Array, labels: Array) -> str:
    """Handwritten digits, each 8 by 8 pixels."""
    axes = canvas.subplots()
    axes.imshow(np.hstack(list(np.pad(images.reshape(-1, 8, 8), ((0, 0), (0, 0), (1, 1))))), cmap="gray_r")
    axes.set_xticks(4.5 + 10 * np.arange(len(images)), [str(label) for label in labels])
    axes.set_yticks([])
    axes.spines[:].set_visible(False)
    return f"Under them stands {', '.join(map(str, labels))}."
