"""Figures for "A message filter"."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ..checking.exercise import Array
from ..reference import softmax
from .diagrams import Diagram, Node
from .lesson_01 import PROBABILITIES, SCORES
from .lesson_04 import LOSS_AND_BACK
from .live import Update, figure, text_box
from .parts import Bars, label, legend_beside, line, listed, number, plot_curves
from .style import BLUE, CLASSES, COLOURS, GREY, INK, MARKERS, PALE_GREY

WORDS = 6
DIAGRAM = Diagram(
    [
        Node(
            "X",
            "features",
            "(N, D)",
            "[1, 1]\n[0, 1]",
            gradient="∂L/∂W, (D, C):\n[−1/3, 1/6, 1/6]\n[−1/6, −1/6, 1/3]",
            rule="XᵀG",
        ),
        replace(
            SCORES,
            value="[0, 0, 0]\n[0, 0, 0]",
            step="XW + b",
            side="W (D, C), b (C,)",
            gradient="signal G, (N, C):\n[−1/3, 1/6, 1/6]\n[1/6, −1/3, 1/6]",
            rule="G = (p − Y) / N",
            new=True,
        ),
        replace(PROBABILITIES, value="[1/3, 1/3, 1/3]\n[1/3, 1/3, 1/3]"),
        replace(LOSS_AND_BACK, value="ln 3 = 1.099", side="labels y (N,): [0, 1]"),
    ],
    "A new first step, XW + b, turns features X of shape (N, D) into scores z, which become "
    "probabilities p and the loss L. Going back, L gives the signal G at the scores, and the "
    "transposed features times G give the gradient for W. The numbers are those of the table.",
)


@figure()
def learning_curves(
    canvas: Figure, training: Mapping[int, float], validation: Mapping[int, float]
) -> str:
    """The training loss and the validation loss, over the steps of training."""
    _, stretch, *_, last = validation
    curves = {"training": list(training.values()), "validation": list(validation.values())}
    axes = canvas.subplots()
    plot_curves(axes, curves, "step", "loss", every=stretch)
    trained = list(validation)[1:]
    best = min(trained, key=lambda step: validation[step])
    axes.plot(best, validation[best], "o", color=INK, label=f"lowest: step {best}")
    axes.axhline(validation[best], color=GREY, linewidth=0.7)
    legend_beside(axes)
    return (
        f"The training loss goes from {training[0]:.2f} to {training[last]:.2f}. A dot marks the "
        f"lowest validation loss, {validation[best]:.2f} at step {best}. That curve ends at "
        f"{validation[last]:.2f}."
    )


@figure(height=2.6)
def confusion_picture(canvas: Figure, confusion: Array, classes: Sequence[str] = CLASSES) -> str:
    """The confusion matrix, with a row for each right label and a column for each prediction. The
    diagonal holds the hits. Each cell is shaded by its share of the row."""
    axes = canvas.subplots()
    share = confusion / np.maximum(confusion.sum(axis=1, keepdims=True), 1)
    axes.imshow(share, cmap="Blues", vmin=0, vmax=1, aspect=0.5)
    for (i, j), count in np.ndenumerate(confusion):
        colour = "white" if share[i, j] > 0.6 else INK
        axes.text(j, i, f"{count:.0f}", ha="center", va="center", color=colour)
    axes.set_xticks(range(len(classes)), classes)
    axes.set_yticks(range(len(classes)), classes)
    axes.set_xlabel("prediction", weight="bold")
    axes.set_ylabel("label", weight="bold")
    return f"Its rows are {confusion.astype(int).tolist()}."


@figure(height=3.1, message=text_box("message", "Confirm your card details to get free delivery"))
def try_a_message(
    canvas: Figure, vectorizer: Any, weights: Array, bias: Array, classes: Sequence[str] = CLASSES
) -> Update:
    """On the left, up to six words of the message, the strongest first, and what each adds to
    the score of each class: its feature times its weight. On the right, the probabilities."""
    vocabulary = vectorizer.get_feature_names_out()
    left, right = canvas.subplots(1, 2, width_ratios=[3, 2])
    dots = [
        line(left, MARKERS[k], color=COLOURS[k], mec=INK, ms=8, label=CLASSES[k])
        for k in map(CLASSES.index, classes)
    ]
    # The axis runs from -1 to 1, and its labels change, so that no vote is ever cut off.
    words = [label(left, -1.12, row, ha="right") for row in range(WORDS)]
    ticks = {x: label(left, x, WORDS - 0.15) for x in (-1, 0, 1)}
    left.vlines(list(ticks), -0.5, WORDS - 0.5, color=GREY, linewidth=0.8)
    left.hlines(range(WORDS), -1, 1, color=PALE_GREY, linewidth=1)
    left.set(xlim=(-2, 1.15), ylim=(WORDS + 0.7, -0.5))
    left.text(0, WORDS + 0.5, "what each word adds to the score", ha="center", va="center")
    left.axis("off")
    left.legend(loc="lower center", bbox_to_anchor=(0.6, 1), ncols=3)
    bars = Bars(right, "probability", 0, 1, names=classes)

    def update(message: str) -> str:
        features = vectorizer.transform([message])
        votes = features.data[:, None] * weights[features.indices]
        strongest = np.argsort(-np.ptp(votes, axis=1))[:WORDS]
        limit = np.ceil(abs(votes).max(initial=1))
        for x, text in ticks.items():
            text.set_text(number(x * limit, "g"))
        for k, points in enumerate(dots):
            points.set_data(votes[strongest, k] / limit, np.arange(len(strongest)))
        shown = [*vocabulary[features.indices[strongest]], *[""] * WORDS]
        for text, word in zip(words, shown, strict=False):
            text.set_text(word[:16])
        total = votes.sum(axis=0)
        bars.set(softmax([total + bias]))
        added = f"They add {listed(total, '+.1f')}, and the bias adds {listed(bias, '+.1f')}."
        return f"Known words: {len(votes)}. {added}"

    return update


@figure(height=3.1)
def over_splits(
    canvas: Figure, accuracies: Mapping[str, list[float]], f1_scores: Mapping[str, list[float]]
) -> str:
    """Test accuracy and macro-F1, with a dot for each filter and split. Thin lines join the
    results of one split. The means, with their ranges, are:"""
    measures = [("accuracy", accuracies, ".1%"), ("macro-F1", f1_scores, ".3f")]
    said = []
    left, right = canvas.subplots(1, 2)
    left.yaxis.set_major_formatter(PercentFormatter(xmax=1, decimals=0))
    for axes, (title, results, form) in zip([left, right], measures, strict=True):
        table = np.array(list(results.values()))
        axes.plot(table, color=GREY, linewidth=0.6)
        axes.plot(table, "o", color=BLUE, alpha=0.6, markersize=5)
        names = []
        for name, row in zip(results, table, strict=True):
            low, mean, high = (f"{value:{form}}" for value in (row.min(), row.mean(), row.max()))
            span = "in every split" if low == high else f"{low} to {high}"
            names.append(f"{name}\nmean {mean}\n{span}")
            said.append(f"{title}, {name}: {mean} ({span})")
        axes.set_xticks(range(len(names)), names, size=8.5)
        axes.margins(y=0.1)
        axes.set(title=f"test {title}", xlim=(-0.4, len(names) - 0.6))
    return "; ".join(said) + "."
