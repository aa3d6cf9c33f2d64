"""Figures for "A message filter"."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..checking.exercise import Array
from ..reference import softmax
from .live import Update, figure, text_box
from .parts import Bars, label, line, listed
from .style import CLASSES, COLOURS, GREY, INK, MARKERS

WORDS = 6


@figure(height=2.6)
def confusion_picture(canvas: Figure, confusion: Array) -> str:
    """The confusion matrix, with a row for each right label and a column for each prediction. The diagonal holds the
    hits. Each cell is shaded by its share of the row."""
    axes = canvas.subplots()
    share = confusion / np.maximum(confusion.sum(axis=1, keepdims=True), 1)
    axes.imshow(share, cmap="Blues", vmin=0, vmax=1, aspect=0.5)
    for (i, j), count in np.ndenumerate(confusion):
        axes.text(j, i, f"{count:.0f}", ha="center", va="center", color="white" if share[i, j] > 0.6 else INK)
    axes.set_xticks(range(3), CLASSES)
    axes.set_yticks(range(3), CLASSES)
    axes.set(xlabel="predicted", ylabel="right label")
    return f"Its rows are {confusion.astype(int).tolist()}."


@figure(height=3.1, message=text_box("message", "Confirm your card details to get free delivery"))
def try_a_message(canvas: Figure, vectorizer: Any, weights: Array, bias: Array) -> Update:
    """On the left, the votes of the message's six most influential words: what each adds to the score of each class.
    On the right, the three probabilities. At the start, "your", "card" and "details" pull toward phishing."""
    vocabulary, limit = vectorizer.get_feature_names_out(), 0.5 * abs(weights).max()
    left, right = canvas.subplots(1, 2, width_ratios=[3, 2])
    dots = [
        line(left, marker, color=colour, markeredgecolor=INK, markersize=8, label=name)
        for name, marker, colour in zip(CLASSES, MARKERS, COLOURS, strict=True)
    ]
    words = [label(left, -1.1 * limit, row, ha="right") for row in range(WORDS)]
    left.vlines(0, -0.5, WORDS - 0.5, color=GREY, linewidth=0.8)
    left.hlines(range(WORDS), -limit, limit, color="#E8E8E8", linewidth=1)
    left.set(xlim=(-1.8 * limit, 1.1 * limit), ylim=(WORDS - 0.5, -0.5), yticks=[], xlabel="each word's vote")
    left.set_xticks(np.trunc([-limit, 0, limit]))
    left.spines["left"].set_visible(False)
    left.legend(loc="lower center", bbox_to_anchor=(0.6, 1), ncols=3)
    bars = Bars(right, "probability", 0, 1)

    def update(message: str) -> str:
        features = vectorizer.transform([message])
        votes = features.data[:, None] * weights[features.indices]
        strongest = np.argsort(-np.ptp(votes, axis=1))[:WORDS]
        for k, points in enumerate(dots):
            points.set_data(votes[strongest, k].clip(-limit, limit), np.arange(len(strongest)))
        for row, text in enumerate(words):
            text.set_text(vocabulary[features.indices[strongest[row]]][:12] if row < len(strongest) else "")
        bars.set(softmax([votes.sum(axis=0) + bias]))
        return (
            f"Known words: {len(votes)}. Their votes total {listed(votes.sum(axis=0), '+.1f')}, and the bias adds "
            f"{listed(bias, '+.1f')}."
        )

    return update
