"""A message filter."""

from typing import Any

import numpy as np

from ..checking.evidence import like, likes
from ..checking.exercise import Args, Array, Exercise, Property
from ..reference import logit_gradient, softmax
from ..reference.models import parameter_gradients, train
from . import Lesson
from .batches import Rng, filled, on_scores, one_hot


def _linear_model(z: Array, y: Array) -> Args:
    """z serves as the features. There is one class more than features, except in a square batch."""
    rows, words = z.shape
    classes = words if rows == words else words + 1
    return z, (y + 1) % classes, filled(z, words, classes), filled(z, classes)


PARAMETER_GRADIENTS = Exercise(
    parameter_gradients,
    on_scores(_linear_model, extreme=False),
    [
        like(
            "Softmax twice",
            "You give probabilities to `logit_gradient`, which applies softmax itself.",
            lambda x, y, w, b: (x.T @ (g := logit_gradient(softmax(x @ w + b), y)), g.sum(0)),
        )
    ],
    points=3,
    axes="ND N DC C",
    parts=["gradient for `weights`", "gradient for `bias`"],
    hints=[
        "First the scores, then the signal at the scores, shape (N, C). What shapes must the two "
        "results have?",
        "The weights' gradient sums feature × signal over the messages. A matrix product sums over "
        "the axis that its two factors share, so that axis must be N.",
        "Compute the scores and pass them to `logit_gradient`. Multiply the transposed features by "
        "that signal. For the bias, sum the signal over the rows. Return the pair.",
    ],
)


def _in_turn(*args: Any, bias_share: int = 1) -> Args:
    x, y, w, b, rate, steps = args
    for _ in range(steps):
        w = train(x, y, w, b, rate, 1)[0]
        b = train(x, y, w, b, bias_share * rate, 1)[1]
    return w, b


_WRONG_TRAIN = {
    "Reuses the first gradient: Every step uses the gradient at the starting weights, not at the "
    "current ones.": lambda x, y, w, b, rate, steps: train(x, y, w, b, rate * steps, 1),
    "One step only: Only one step takes effect. Is the `return` inside the loop, or does each step "
    "start afresh?": lambda x, y, w, b, rate, steps: train(x, y, w, b, rate, 1),
    "Never updates the bias: The weights learn, but the bias stays as it was.":
        lambda *args: _in_turn(*args, bias_share=0),
    "Updates one after the other: The bias's gradient is taken after the weights have moved, not "
    "at the same point.": _in_turn,
    "Starts from zero: You start from zeros instead of the weights and bias that you were given.":
        lambda x, y, w, b, *rest: train(x, y, 0 * w, 0 * b, *rest),
}  # fmt: skip
TRAIN = Exercise(
    train,
    [
        *on_scores(
            lambda z, y: (*_linear_model(z, y), 0.1 * (1 + y[0] % 2), 2 + len(y) % 3), extreme=False
        ),
        Property("Many small steps", [([[1.0, 2]], [0], [[0.0, 0], [0, 0]], [0.0, 0], 1e-6, 30)]),
    ],
    likes(_WRONG_TRAIN),
    points=3,
    uses=[PARAMETER_GRADIENTS],
    axes="ND N DC C",
    parts=["new `weights`", "new `bias`"],
    hints=[
        "It is lesson 4's descent step in a loop, for two arrays at once.",
        "The gradients change as the weights do, so they belong inside the loop. `-=` would change "
        "the caller's arrays.",
        "Repeat `steps` times: get both gradients, then rebind the weights and the bias to new "
        "arrays, one step downhill. Return both after the loop.",
    ],
)


def confusion_matrix(labels: Array, predictions: Array, classes: int) -> Array:
    return (one_hot(labels, classes).T @ one_hot(predictions, classes)).astype(int)


def _draw_predictions(rng: Rng) -> Args:
    classes = int(rng.integers(2, 6))
    labels, predictions = rng.integers(classes, size=(2, 30))
    all_occur = len(set(labels)) == len(set(predictions)) == classes
    return (labels, predictions, classes) if all_occur else _draw_predictions(rng)


def confusion_draft(labels: Array, predictions: Array, classes: int) -> Array:
    counts = np.zeros((classes, classes), dtype=int)
    counts[labels, predictions] += 1
    return counts


_WRONG_CONFUSION_MATRIX = {
    "Counts each pair once: No count is above 1: a pair that occurs many times is set, or added "
    "to, only once.": lambda y, p, c: confusion_matrix(y, p, c).clip(0, 1),
}  # fmt: skip
CONFUSION_MATRIX = Exercise(
    confusion_matrix,
    [
        Property(
            "Ordinary predictions",
            [([0, 0, 0, 1], [0, 0, 1, 1], 2), ([2, 1, 2, 0], [1, 1, 1, 0], 3)],
            _draw_predictions,
        ),
        Property("A class that never occurs", [([0, 0], [1, 0], 3), ([2], [2], 4)]),
        Property("Many messages", [([0] * 300, [1] * 300, 2)]),
    ],
    likes(_WRONG_CONFUSION_MATRIX),
    draft=confusion_draft,
    hints=[
        "Run the draft on three messages that all have label 0 and prediction 0. What should the "
        "total be?",
        "`counts[i, j] += 1` with arrays i and j is one read and one write, not a loop. Repeats "
        "overwrite each other.",
        "Loop over the pairs with `zip` and add 1 each time. Or look up `np.add.at`, which exists "
        "for this.",
    ],
)


def macro_f1(confusion: Array) -> float:
    return float(_f1(confusion).mean())


def _f1(m: Array) -> Array:
    return 2 * np.diag(m) / np.maximum(m.sum(axis=0) + m.sum(axis=1), 1)


def _rates(m: Array) -> Array:
    """A row of precisions, and one of recalls."""
    return np.diag(m) / np.array([m.sum(axis=0), m.sum(axis=1)])


def _draw_confusion(rng: Rng) -> Args:
    classes = rng.integers(2, 6)
    return (rng.integers(1, 30, (classes, classes)),)


_WRONG_MACRO_F1 = {
    "Accuracy instead: This is the accuracy, or micro-F1, not a mean of each class's own F1.":
        lambda m: np.trace(m) / m.sum(),
    "Weights the classes: You weight each class by its size. In macro-F1 a rare class counts as "
    "much as a common one.": lambda m: _f1(m) @ m.sum(1) / m.sum(),
    "Averages too early: You average precision and recall over the classes, and only then combine "
    "them.": lambda m: 2 / (1 / _rates(m).mean(1)).sum(),
    "Only precision or recall: You use only the row sums, or only the column sums. F1 needs both.":
        [lambda m: _rates(m)[0].mean(), lambda m: _rates(m)[1].mean()],
    "Plain mean of precision and recall: You take the plain mean of precision and recall. F1 is "
    "their harmonic mean.": lambda m: _rates(m).mean(),
    "Counts the hits too often: Your denominator counts the hits once too often. A row's sum "
    "already includes them, and so does a column's.":
        [lambda m: np.mean(2 / (2 / _f1(m) + 1)), lambda m: np.mean(2 / (2 / _f1(m) + 2))],
    "Zero by zero: For a class with no hits you divide 0 by 0, which is NaN. Such a class has an "
    "F1 of 0.":
        [lambda m: macro_f1(m) + 0 * (1 / np.diag(m)).sum(),
         lambda m: macro_f1(m) + 0 * _rates(m).sum(),
         lambda m: macro_f1(m) + 0 * (1 / (m + m.T).sum(0)).sum()],
    "Skips classes with no hits: A class with no hits is left out of the mean, which rewards "
    "ignoring it.":
        [lambda m: _f1(m)[np.diag(m) > 0].mean(), lambda m: _f1(m)[(m + m.T).any(0)].mean()],
}  # fmt: skip
MACRO_F1 = Exercise(
    macro_f1,
    [
        Property(
            "Ordinary matrices",
            [([[8, 2], [1, 1]],), ([[50, 2, 1], [6, 9, 3], [4, 1, 7]],)],
            _draw_confusion,
        ),
        Property(
            "A class with no hits",
            [([[9, 0], [1, 0]],), ([[5, 1], [2, 0]],), ([[3, 1, 0], [1, 2, 0], [0, 0, 0]],)],
        ),
    ],
    likes(_WRONG_MACRO_F1),
    ready_made=["f1_score"],
    hints=[
        "For each class you need three numbers: its hits, its row's sum and its column's sum.",
        "The hits are the diagonal. A row's sum is how many messages truly have that class, and a "
        "column's is how many were predicted to.",
        "Loop over the classes. With no hits, the F1 is 0. Otherwise compute precision and recall, "
        "and combine them. Return the mean as a float.",
    ],
)

LESSON = Lesson(
    "06_message_filter",
    "A message filter",
    [PARAMETER_GRADIENTS, TRAIN, CONFUSION_MATRIX, MACRO_F1],
)
