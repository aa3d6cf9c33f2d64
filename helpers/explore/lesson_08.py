"""Figures for "Calibration and priors"."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..checking.exercise import Array
from ..data.filters import Scores
from ..exercises.lesson_08 import binned
from ..reference import ambiguity, cross_entropy, softmax
from .diagrams import Diagram, Node
from .live import Update, figure, slider
from .parts import dot, line
from .style import BLUE, FAINT_INK, GREEN, GREY, INK, RED

CALIBRATED = Node("p", "probabilities", "(N, C)", "[0.7, 0.1, 0.2]", new=True)
COSTS = Node("c", "expected costs", "(N, C)", "[2.1, 2.7, 0.8]", new=True)
DIAGRAM = Diagram(
    [
        Node("X", "features", "(N, D)"),
        Node("z", "scores", "(N, C)", "[1.56, 0, 0.55]", step="filter"),
        replace(CALIBRATED, step="÷ T,\nsoftmax", side="T = 0.8"),
        replace(COSTS, step="@ cost", side="cost (C, C)"),
        Node("d", "decisions", "(N,)", "2: phishing", step="argmin", new=True),
    ],
    "After training, the chain ends in a decision in place of the loss. The scores are divided by "
    "a temperature, and softmax gives [0.7, 0.1, 0.2]. Times the cost matrix, that gives the "
    "expected costs [2.1, 2.7, 0.8]. The smallest is that of saying phishing.",
)
BINS = 10
TEMPERATURE_TICKS = [0.2, 0.5, 1, 2, 4]


def _reliability_axes(axes: Axes) -> None:
    axes.plot([0, 1], [0, 1], "--", color=GREY, linewidth=1)
    axes.text(0.98, 0.05, "overconfident", ha="right", color=FAINT_INK)
    axes.text(0.02, 0.85, "underconfident", color=FAINT_INK)
    axes.set(xlim=(0, 1.06), ylim=(-0.04, 1.1), xlabel="confidence", ylabel="accuracy")


def _accuracy(p: Array, labels: Array) -> float:
    return float(np.mean(p.argmax(axis=1) == labels))


def _confidence(p: Array) -> float:
    return float(p.max(axis=1).mean())


def _bins(p: Array, labels: Array) -> tuple[Array, Array, Array]:
    """The mean confidence and the accuracy of each bin, and the area of its dot."""
    sizes, confidence, accuracy = binned(p.max(axis=1), p.argmax(axis=1) == labels, BINS)
    return confidence, accuracy, 6 + 500 * sizes / len(p)


@figure(height=3.3, uses="calibration_error", temperature=slider("temperature", 1, 0.2, 4))
def reliability(canvas: Figure, logits: Array, labels: Array) -> Update:
    """A reliability diagram: accuracy against confidence in ten bins, with a larger dot for a
    fuller bin. A red line joins each dot to the diagonal, and shows its gap. Beside it is the loss
    at each temperature, with a dot at the chosen one."""
    left, right = canvas.subplots(1, 2)
    _reliability_axes(left)
    dots = left.scatter([], [], color=BLUE, alpha=0.8, animated=True, zorder=3)
    gaps = line(left, color=RED, linewidth=1.5)
    left.set_title("a dot for each bin, and its gap in red")
    temperatures = np.geomspace(0.2, 4, 60)
    losses = [cross_entropy(logits / temperature, labels) for temperature in temperatures]
    right.plot(temperatures, losses, color=INK)
    right.set(title="the loss at each temperature", xlabel="temperature", xscale="log")
    right.set_xticks(TEMPERATURE_TICKS, map(str, TEMPERATURE_TICKS))
    right.minorticks_off()
    here = dot(right)

    def update(calibration_error: Callable, temperature: float) -> str:
        p = softmax(logits / temperature)
        confidence, accuracy, areas = _bins(p, labels)
        dots.set_offsets(np.column_stack([confidence, accuracy]))
        dots.set_sizes(areas)
        ends = np.column_stack([confidence, accuracy, np.nan * accuracy])  # nan breaks the line
        gaps.set_data(np.repeat(confidence, 3), ends.ravel())
        loss = cross_entropy(logits / temperature, labels)
        here.set_data([temperature], [loss])
        error = calibration_error(p, labels, BINS)
        return (
            f"Accuracy {_accuracy(p, labels):.1%}, mean confidence {_confidence(p):.1%}, "
            f"ECE {error:.3f}, loss {loss:.3f}. A larger dot holds more predictions."
        )

    return update


@figure(height=3.4)
def before_and_after(
    canvas: Figure,
    splits: Mapping[str, Sequence[Scores]],
    repair: Callable[[Scores], tuple[Array, Array, float]],
) -> str:
    """A reliability diagram for each model, before and after temperature scaling, from the test
    predictions of all its splits together."""
    said = []
    for axes, name in zip(canvas.subplots(1, len(splits)), splits, strict=True):
        labels = np.concatenate([scores.y_test for scores in splits[name]])
        befores, afters, _ = zip(*map(repair, splits[name]), strict=True)
        before, after = np.vstack(befores), np.vstack(afters)
        _reliability_axes(axes)
        for p, when, marker, colour in [(before, "before", "s", RED), (after, "after", "o", BLUE)]:
            axes.scatter(*_bins(p, labels), color=colour, marker=marker, alpha=0.7)
            axes.plot([], [], marker, color=colour, label=when)
        axes.set_title(name)
        axes.legend(loc="center left")
        said.append(
            f"For {name}, the accuracy is {_accuracy(before, labels):.1%}, and the "
            f"mean confidence goes from {_confidence(before):.1%} to {_confidence(after):.1%}."
        )
    return " ".join(said)


@figure(
    uses="apply_can",
    threshold=slider("threshold", 0.75, 0.3, 1, 0.05),
    tilt=slider("prior's tilt", 0, -3, 3, 0.5),
)
def fixed_and_broken(canvas: Figure, probabilities: Array, labels: Array) -> Update:
    """For each digit, the predictions that CAN fixed (upward) and broke (downward), beside the
    prior that it is given. With the true, even prior it fixes many of the high digits, which were
    rare in training, and breaks few."""
    classes = probabilities.shape[1]
    digits = np.arange(classes)
    was_right = probabilities.argmax(axis=1) == labels
    doubt = ambiguity(probabilities)
    left, right = canvas.subplots(1, 2, width_ratios=[2, 1])
    fixed = left.bar(digits, 0, color=GREEN, label="fixed (upward)", animated=True)
    broken = left.bar(digits, 0, color=RED, label="broken (downward)", animated=True)
    left.axhline(0, color=GREY, linewidth=0.8)
    left.set(xticks=digits, ylim=(-25, 45), xlabel="right label", ylabel="predictions")
    left.yaxis.set_major_formatter(lambda count, _: f"{abs(count):.0f}")
    left.set_title("what CAN changes")
    left.legend(loc="upper left", ncols=2)
    shown_prior = line(right, "o-", color=INK, markersize=4)
    right.set(xlim=(-0.5, classes - 0.5), ylim=(0, 0.35), xticks=digits[::3])
    right.set(xlabel="digit", title="prior given to CAN")

    def update(apply_can: Callable, threshold: float, tilt: float) -> str:
        prior = softmax([tilt * digits / (classes - 1)]).ravel()
        is_right = apply_can(probabilities, prior, threshold).argmax(axis=1) == labels
        gains = np.bincount(labels[is_right & ~was_right], minlength=classes)
        losses = np.bincount(labels[was_right & ~is_right], minlength=classes)
        for digit in digits:
            fixed[digit].set_height(gains[digit])
            broken[digit].set_height(-losses[digit])
        shown_prior.set_data(digits, prior)
        return (
            f"{(doubt >= threshold).sum()} of {len(labels)} predictions are uncertain. CAN fixes "
            f"{gains.sum()} and breaks {losses.sum()}, taking the accuracy from "
            f"{was_right.mean():.1%} to {is_right.mean():.1%}."
        )

    return update
