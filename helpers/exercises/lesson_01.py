"""From scores to a distribution."""

from typing import Any

import numpy as np

from ..checking.evidence import Model, like, likes
from ..checking.exercise import Array, Exercise, Property, relative
from ..reference import softmax
from . import Lesson
from .batches import ORDINARY, SHAPES, draw, on_scores, shares, total


def top(z: Array) -> Array:
    return z.max(axis=1, keepdims=True)


def naive(z: Array) -> Array:
    return shares(np.exp(z))


def _exp(z: Array) -> Array:
    return np.exp(z - top(z))


def inherited(table: dict[str, Any], *formulas: Model) -> list[like]:
    """Mistakes in a first step, as they show in the `formulas` that go on from its result."""

    def then(formula: Model) -> Model:
        return lambda step: lambda z, *rest: formula(step(z), *rest)

    return likes(table, *map(then, formulas))


WRONG_SOFTMAX = {
    "Normalises the columns: Your softmax runs down the columns (axis 0), so different messages "
    "compete. It is the classes of one row that should compete.":
        [lambda z: softmax(z.T).T, lambda z: shares(_exp(z), 0)],
    "Divides by the whole batch's sum: You divide by the sum over the whole batch, so all entries "
    "together sum to 1, not each row.":
        [lambda z: shares(np.exp(z), None), lambda z: shares(_exp(z), None)],
    "No keepdims: The row maxima or sums have shape (N,), so broadcasting lines them up with the "
    "columns. That is an error on most batches, and silently wrong on a square one.":
        [lambda z: np.exp(z) / np.exp(z).sum(1), lambda z: _exp(z) / _exp(z).sum(1),
         lambda z: naive(z - z.max(1)),
         lambda z: np.exp(z - z.max(1)) / np.exp(z - z.max(1)).sum(1)],
    "Shifts by the column's maximum: You subtract each column's maximum (axis 0). That moves a "
    "row's scores by different amounts.": lambda z: naive(z - z.max(0)),
    "Does not normalise: The exponentials are never divided by their row's sum.": [np.exp, _exp],
    "Divides by the sum of the scores: You divide by the sum of the raw scores, not by the sum of "
    "their exponentials.": [lambda z: np.exp(z) / total(z), lambda z: _exp(z) / total(z - top(z))],
    "Sums before the exponential: Your denominator is the exponential of the sum, not the sum of "
    "the exponentials.": lambda z: np.exp(z) / np.exp(total(z)),
    "Shifts only half of the fraction: Only one of numerator and denominator is shifted, so the "
    "shift does not cancel.":
        [lambda z: _exp(z) / total(np.exp(z)), lambda z: np.exp(z) / total(_exp(z))],
    "No exponential: You divide the scores by their sum without exponentiating them, though they "
    "can be negative.": [shares, lambda z: shares(z - top(z)), lambda z: shares(abs(z))],
    "Sigmoid instead of softmax: You apply the sigmoid to each score, where softmax takes the "
    "exponential.": [lambda z: 1 / (1 + np.exp(-z)), lambda z: shares(1 / (1 + np.exp(-z)))],
    "Wrong base: You raise 2 or 10 to the power of the scores. Softmax uses base e.":
        [lambda z: shares(2.0**z), lambda z: shares(10.0**z)],
    "Softmax twice: Softmax is applied twice: probabilities are fed back in as scores. They differ "
    "by at most 1, so the result can never be confident.": lambda z: softmax(softmax(z)),
    "Divides by the maximum: You divide the scores by their maximum. That changes their "
    "differences; a shift keeps them.":
        [lambda z: naive(z / top(z)), lambda z: naive(z / top(abs(z))),
         lambda z: naive(z / z.max())],
    "Drops tied maxima: When the top score is tied, your sum counts it only once, so the row sums "
    "to more than 1.": lambda z: _exp(z) / (1 + total(_exp(z) * (z < top(z)))),
}  # fmt: skip


def to_probabilities(logits: Array) -> Array:
    return softmax(logits)


TO_PROBABILITIES = Exercise(
    to_probabilities,
    on_scores(lambda z, y: (z,), extreme=False),
    likes(WRONG_SOFTMAX),
    hints=[
        "Follow the table you made by hand: scores, then exponentials, then shares.",
        "`np.exp` works on the whole batch at once. What must each exponential be divided by, and "
        "what shape must that have to line up with the rows?",
        "Exponentiate. Sum within each row, keeping the sums as an (N, 1) column. Divide, and "
        "return the result.",
    ],
    scale=relative,
    ready_made=["softmax"],
    axes="NC",
)


def to_logits(probabilities: Array) -> Array:
    return _centred(np.log(probabilities))


def _centred(z: Array) -> Array:
    return z - z.mean(axis=1, keepdims=True)


_WRONG_TO_LOGITS = {
    "Does not centre: These scores give the right probabilities, but their rows do not average 0.":
        [np.log, lambda p: np.log(p / p[:, :1]), lambda p: np.log(p / top(p))],
    "Uses the two-class logit: ln(p / (1 − p)) undoes the logistic function, not softmax's "
    "exponential.": [lambda p: np.log(p / (1 - p)), lambda p: _centred(np.log(p / (1 - p)))],
    "Averages before the log: You subtract the log of the mean probability. It is the logs that "
    "must average 0.": lambda p: np.log(p * p.shape[1]),
    "No logarithm: The probabilities are centred, but the exponential is not undone.": _centred,
}  # fmt: skip
TO_LOGITS = Exercise(
    to_logits,
    [
        Property(
            "Ordinary batches",
            [(softmax(z),) for z, _ in ORDINARY],
            lambda rng: (softmax(draw(rng)[0]),),
        ),
        Property("Any shape, and ties", [(softmax(z),) for z, _ in SHAPES]),
        Property("Tiny probabilities", [([[1.0, 1e-30]],), ([[1e-200, 0.5, 0.5]],)]),
    ],
    likes(_WRONG_TO_LOGITS),
    hints=[
        "Which function undoes the exponential? Try it on [1/4, 1/2, 1/4] and compare with [0, ln "
        "2, 0].",
        "The logarithms are the original scores, all moved by the same amount. Any common shift of "
        "a row gives the same probabilities, so you may choose one.",
        "Take logarithms. Find each row's mean, as an (N, 1) column, and take it off that row.",
    ],
    axes="NC",
)


def tempered(logits: Array, temperatures: Array) -> Array:
    return softmax(logits / temperatures[:, None])


_WRONG_TEMPERED = {
    "Temperature has no effect: The temperatures have no effect. A division after the exponential "
    "cancels in the normalising.": lambda z, t: softmax(z),
    "One temperature for all rows: Every row gets the same temperature, not its own.":
        [lambda z, t: softmax(z / t[0]), lambda z, t: softmax(z / t.mean())],
}  # fmt: skip


def tempered_draft(logits: Array, temperatures: Array) -> Array:
    return softmax(logits / temperatures)


TEMPERED = Exercise(
    tempered,
    on_scores(lambda z, y: (z, 0.5 + (np.arange(len(y)) + y % 2) % 4 * 0.75), extreme=False),
    likes(_WRONG_TEMPERED),
    hints=[
        "Try the draft on a batch with 2 rows and 3 classes, and read the error.",
        "Broadcasting lines shapes up from the right. (N, C) against (N,) pairs the temperatures "
        "with the C columns.",
        "Turn the temperatures into an (N, 1) column before dividing. Indexing with `None`, or "
        "`reshape`, adds the axis.",
    ],
    scale=relative,
    uses=[TO_PROBABILITIES],
    draft=tempered_draft,
    axes="NC N",
)

LESSON = Lesson(
    "01_scores_to_distribution",
    "From scores to a distribution",
    [TO_PROBABILITIES, TO_LOGITS, TEMPERED],
)
