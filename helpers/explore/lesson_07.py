"""Figures for "A hidden layer"."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from ..checking.exercise import Array
from ..reference import cross_entropy, logit_gradient
from ..reference.models import forward
from .diagrams import Diagram, Node
from .live import Update, figure, slider
from .parts import Bars, dot, label, legend_beside
from .style import BLUE, COLOURS, GREEN, GREY, INK, MARKERS

DIAGRAM = Diagram(
    [
        Node("X", "features", "(N, D)", "[1, 2]"),
        Node(
            "a",
            "before ReLU",
            "(N, H)",
            "[1, −1, 1]",
            step="linear",
            side="W₁ (D, H), b₁",
            gradient="[1, 0, −1]",
            rule="gates",
            new=True,
        ),
        Node(
            "h",
            "hidden",
            "(N, H)",
            "[1, 0, 1]",
            step="ReLU",
            gradient="[1, −1, −1]",
            rule="G W₂ᵀ",
            new=True,
        ),
        Node(
            "z",
            "scores",
            "(N, C)",
            "[0, 0, 0]",
            step="linear",
            side="W₂ (H, C), b₂",
            gradient="[⅓, −⅔, ⅓]",
            rule="G = (p − Y) / N",
        ),
        Node("p", "probabilities", "(N, C)", "[⅓, ⅓, ⅓]", step="softmax"),
        Node("L", "loss", "one number", "ln 3", step="−ln p[y]", side="y: [1]", gradient="signal"),
    ],
    "Forward, the features [1, 2] become a = [1, −1, 1], h = [1, 0, 1], the scores [0, 0, 0], a "
    "third for each class, and the loss ln 3. Backward, the signal is [1/3, −2/3, 1/3] at the "
    "scores, [1, −1, −1] at h, and [1, 0, −1] at a.",
)
REACH = 2.5
TINTS = np.array([(*to_rgb(colour), 0.3) for colour in COLOURS], dtype=np.float32)
# A model is run on a coarse grid, and its logits are interpolated to about one for each pixel.
COARSE, FINE = np.linspace(-REACH, REACH, 60), np.linspace(-REACH, REACH, 240)
PLANE = np.stack(np.meshgrid(COARSE, COARSE), axis=-1).reshape(-1, 2)
TO_FINE = np.column_stack([np.interp(FINE, COARSE, one_hot) for one_hot in np.eye(len(COARSE))])


def _scatter(axes: Axes, features: Array, labels: Array, size: float = 4, **options: Any) -> None:
    options |= {"markersize": size, "markeredgecolor": INK, "markeredgewidth": 0.4}
    for k, (marker, colour) in enumerate(zip(MARKERS, COLOURS, strict=True)):
        x, y = features[labels == k].T
        axes.plot(x, y, marker, color=colour, label=f"class {k}", **options)
    axes.set(xlabel="feature 1", ylabel="feature 2", aspect="equal")
    axes.set(xticks=[-2, 0, 2], yticks=[-2, 0, 2])


def _tinted(logits: Array) -> Array:
    """An image of the predictions, from the logits at each point of `PLANE`."""
    grids = logits.T.reshape(-1, len(COARSE), len(COARSE))
    fine_grids = TO_FINE @ grids @ TO_FINE.T
    return TINTS[fine_grids.argmax(axis=0)]


def _background(axes: Axes, image: Array, **options: Any) -> AxesImage:
    extent = (-REACH, REACH, -REACH, REACH)
    return axes.imshow(image, extent=extent, origin="lower", interpolation="nearest", **options)


@figure()
def points(canvas: Figure, features: Array, labels: Array) -> None:
    """Points in the plane: class 0 in a core, class 1 in a ring around it, and class 2 in a ring
    around that."""
    axes = canvas.subplots()
    _scatter(axes, features, labels)
    legend_beside(axes)


@figure(height=3.6)
def linear_regions(
    canvas: Figure, features: Array, labels: Array, models: Mapping[str, tuple[Array, Array]]
) -> str:
    """The rings, on backgrounds coloured by the predictions of linear models. Every border is
    straight."""
    titles = []
    for axes, name in zip(canvas.subplots(1, len(models)), models, strict=True):
        weights, bias = models[name]
        _background(axes, _tinted(PLANE @ weights + bias))
        _scatter(axes, features, labels, size=3)
        logits = features @ weights + bias
        accuracy = np.mean(logits.argmax(axis=1) == labels)
        title = f"{name}: accuracy {accuracy:.0%}, loss {cross_entropy(logits, labels):.2f}"
        axes.set_title(title)
        titles.append(title.capitalize())
    canvas.supxlabel("The background's colour is the class that the model predicts.", size=10)
    return ". ".join(titles) + "."


@figure(
    uses="relu_backward",
    x1=slider("feature 1", 1, -2, 2),
    x2=slider("feature 2", 2, -2, 2),
)
def signal_through_gates(canvas: Figure, w1: Array, b1: Array, w2: Array, b2: Array) -> Update:
    """For each of three hidden units: its value before the ReLU, the signal that comes back to
    it, and what it lets through. At the start the values are 1, −1 and 1, so the middle unit is
    off and stops its signal."""
    units = ["unit 0", "unit 1", "unit 2"]
    left, middle, right = canvas.subplots(1, 3)
    before = Bars(left, "forward: before the ReLU", -5, 4, "+.1f", units)
    arriving = Bars(middle, "backward: signal arriving", -2, 2, "+.2f", units)
    passed = Bars(right, "backward: signal let through", -2, 2, "+.2f", units)
    gates = [label(left, unit, -4.55, weight="bold") for unit in range(3)]

    def update(relu_backward: Callable, x1: float, x2: float) -> str:
        x = np.array([[x1, x2]])
        hidden, logits = forward(x, w1, b1, w2, b2)
        signal = logit_gradient(logits, np.array([1])) @ w2.T
        before.set(x @ w1 + b1)
        arriving.set(signal)
        passed.set(relu_backward(signal, hidden))
        for unit, is_on in enumerate(hidden.ravel() > 0):
            gates[unit].set_text("on" if is_on else "off")
            for chart in (before, arriving, passed):
                chart.bars[unit].set_color(GREEN if is_on else GREY)
        return f"The label is 1. Gates that are open: {np.count_nonzero(hidden)} of 3."

    return update


@figure(height=3.3, uses="forward", step=slider("step", 200, 0, 200, 5))
def decision_regions(
    canvas: Figure, features: Array, labels: Array, history: Sequence[Sequence[Array]]
) -> Update:
    """Three rings of points, on a background coloured by the network's prediction, beside its
    training loss at each step. The borders are made of straight pieces."""
    left, right = canvas.subplots(1, 2)
    regions = _background(left, np.zeros((1, 1, 4)), animated=True)
    _scatter(left, features, labels, animated=True)  # so that the tint does not cover them
    outputs = [forward(features, *parameters) for parameters in history]
    losses = [cross_entropy(logits, labels) for _, logits in outputs]
    right.plot(losses, color=BLUE)
    right.set(xlabel="step", ylabel="training loss", ylim=(0, None))
    here = dot(right)

    def update(forward: Callable, step: int) -> str:
        step = min(step, len(history) - 1)
        _, everywhere = forward(PLANE, *history[step])
        regions.set_data(_tinted(everywhere))
        here.set_data([step], [losses[step]])
        _, logits = outputs[step]
        accuracy = np.mean(logits.argmax(axis=1) == labels)
        return f"After {step} steps, it gets {accuracy:.0%} of the training points right."

    return update


def _in_a_row(axes: Axes, images: Array, names: Sequence[object], **options: Any) -> None:
    for x, image in enumerate(images):
        axes.imshow(image.reshape(8, 8), extent=(x - 0.43, x + 0.43, 0, 0.86), **options)
    axes.set_xticks(range(len(images)), [str(name) for name in names])
    axes.set(xlim=(-0.5, len(images) - 0.5), yticks=[])
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


@figure(height=1.3)
def digit_pictures(canvas: Figure, images: Array, labels: Array) -> str:
    """Handwritten digits, each 8 by 8 pixels."""
    _in_a_row(canvas.subplots(), images, list(labels), cmap="gray_r", clim=(0, images.max()))
    return f"Under them stands {', '.join(map(str, labels))}."


@figure(height=2.7)
def templates(canvas: Figure, for_digits: Array, for_remainders: Array) -> None:
    """Each class's weights as a picture of 8 by 8 pixels. Ink on a blue pixel raises the class's
    score, and ink on a red one lowers it. The template of the 0 is a blue ring with a red hole.
    The three remainders' templates look like no digit."""
    top, bottom = canvas.subplots(2, 1)
    top.set_title("ink on blue raises the class's score, and ink on red lowers it")
    mixed = ["0, 3, 6, 9", "1, 4, 7", "2, 5, 8"]
    for axes, weights, names in [(top, for_digits, range(10)), (bottom, for_remainders, mixed)]:
        limit = abs(weights).max()
        colouring = {"cmap": "RdBu", "clim": (-limit, limit), "interpolation": "bicubic"}
        _in_a_row(axes, weights.T, names, **colouring)
