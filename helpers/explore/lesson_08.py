"""Figures for "Calibration and priors"."""

from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure

from ..checking.exercise import Array
from ..exercises.lesson_08 import binned
from ..reference import ambiguity, cross_entropy, softmax
from .live import Update, figure, slider
from .parts import line
from .style import BLUE, GREEN, GREY, INK, RED


@figure(height=3.3, uses="calibration_error", temperature=slider("temperature", 1, 0.5, 4))
def reliability(canvas: Figure, logits: Array, labels: Array) -> Update:
    """A reliability diagram, accuracy against confidence in ten bins, beside the loss at each temperature. At
    temperature 1 most dots lie below the diagonal. Near the temperature with the lowest loss, they lie along it."""
    left, right = canvas.subplots(1, 2)
    left.plot([0, 1], [0, 1], "--", color=GREY, linewidth=1)
    left.text(0.98, 0.05, "overconfident", ha="right", color="#666666")
    left.text(0.03, 0.95, "underconfident", color="#666666")
    left.set(xlim=(0, 1.06), ylim=(-0.04, 1.08), xlabel="confidence", ylabel="accuracy")
    dots = left.scatter([], [], color=BLUE, alpha=0.8, animated=True)
    temperatures = np.linspace(0.5, 4, 36)
    right.plot(temperatures, [cross_entropy(logits / t, labels) for t in temperatures], color=BLUE)
    right.set(xlabel="temperature", ylabel="loss")
    here = line(right, "o", color=INK)

    def update(calibration_error: Callable, temperature: float) -> str:
        p = softmax(logits / temperature)
        confidence, hits = p.max(axis=1), p.argmax(axis=1) == labels
        sizes, sure, accuracy = binned(confidence, hits, 10)
        dots.set_offsets(np.column_stack([sure, accuracy]))
        dots.set_sizes(6 + 500 * sizes / len(p))
        here.set_data([temperature], [cross_entropy(logits / temperature, labels)])
        error = calibration_error(p, labels, 10)
        return f"Accuracy {hits.mean():.1%}, mean confidence {confidence.mean():.1%}, calibration error {error:.3f}."

    return update


@figure(uses="apply_can", threshold=slider("threshold", 0.75, 0.3, 1, 0.05), tilt=slider("prior's tilt", 0, -3, 3, 0.5))
def fixed_and_broken(canvas: Figure, probabilities: Array, labels: Array) -> Update:
    """For each digit, the predictions that CAN fixed (upward) and broke (downward), beside the prior that it is given.
    With the true, even prior it fixes many of the high digits, which were rare in training, and breaks few."""
    classes = probabilities.shape[1]
    digits, was_right, doubt = np.arange(classes), probabilities.argmax(axis=1) == labels, ambiguity(probabilities)
    left, right = canvas.subplots(1, 2, width_ratios=[2, 1])
    fixed = left.bar(digits, 0, color=GREEN, label="fixed", animated=True)
    broken = left.bar(digits, 0, color="white", edgecolor=RED, linewidth=1.5, label="broken", animated=True)
    left.axhline(0, color=GREY, linewidth=0.8)
    left.set(xticks=digits, ylim=(-25, 45), xlabel="right label", ylabel="predictions")
    left.legend(loc="upper left", ncols=2)
    shown_prior = line(right, "o-", color=BLUE, markersize=4)
    right.set(
        xlim=(-0.5, classes - 0.5), ylim=(0, 0.35), xticks=digits[::3], xlabel="digit", title="prior given to CAN"
    )

    def update(apply_can: Callable, threshold: float, tilt: float) -> str:
        prior = softmax([tilt * digits / (classes - 1)])[0]
        is_right = apply_can(probabilities, prior, threshold).argmax(axis=1) == labels
        gains, losses = (
            np.bincount(labels[mask], minlength=classes) for mask in (is_right > was_right, is_right < was_right)
        )
        for bar, height in zip([*fixed, *broken], [*gains, *-losses], strict=True):
            bar.set_height(height)
        shown_prior.set_data(digits, prior)
        return (
            f"{(doubt >= threshold).sum()} of {len(labels)} predictions are uncertain. CAN fixes {gains.sum()} and "
            "breaks "
            f"{losses.sum()}, taking the accuracy from {was_right.mean():.1%} to {is_right.mean():.1%}."
        )

    return update
