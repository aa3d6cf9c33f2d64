"""Cross-entropy."""

import numpy as np

from ..checking.evidence import Diagnosis, Evidence, Model, like, likes
from ..checking.exercise import Array, Exercise
from ..reference import cross_entropy, log_softmax, logsumexp, softmax
from . import Lesson
from .batches import on_scores, one_hot, pick, soft_targets, total
from .lesson_01 import WRONG_SOFTMAX, inherited, naive, top
from .lesson_02 import LOGSUMEXP, NO_EPSILON, SOFTMAX, wrong_shift

LOG_OF_ZERO = (
    "Log of a probability: You take the log of a softmax probability. Far below the top score it "
    "underflows to 0, whose log is infinite although the true value is finite."
)
MIXED_SHIFT = (
    "Mixes shifted and raw scores: One of your two terms uses shifted scores and the other the raw "
    "ones, so the result is off by the row's maximum."
)


def has_cap(e: Evidence) -> Diagnosis | None:
    """Values that should be huge, and differ, all stop at one number."""
    huge = [a for a in e.attempts if a.fits and len(a.batch) == 1 and abs(a.expected).max() > 750]
    levels = np.array([abs(a.got).max() for a in huge])
    if len(huge) < 2 or any(a.gap > 0.5 for a in e.ordinary):
        return None
    if not (5 < levels[0] < 750 and np.allclose(levels, levels[0], rtol=1e-3)):
        return None
    message = (
        f"Your result is capped at {levels[0]:.4g}, however confidently wrong the scores are. An "
        "epsilon inside the log, or a clip, is hiding a probability that rounds to 0."
    )
    return e.found("Caps the loss with an epsilon or a clip", message, huge)


def _log_p(shifted: Array) -> Array:
    return shifted - np.log(total(np.exp(shifted)))


_WRONG_LOG_SOFTMAX = {
    LOG_OF_ZERO: lambda z: np.log(softmax(z)),
    MIXED_SHIFT: [lambda z: log_softmax(z) + top(z), lambda z: log_softmax(z) - top(z)],
    "No logarithm: These are the probabilities, not their logarithms.": softmax,
}  # fmt: skip
LOG_SOFTMAX = Exercise(
    log_softmax,
    on_scores(lambda z, y: (z,)),
    [
        has_cap,
        *likes(_WRONG_LOG_SOFTMAX),
        *inherited(WRONG_SOFTMAX, np.log),
        *wrong_shift(_log_p, lambda s: np.log(naive(s))),
    ],
    hints=[
        "Take the log of softmax's fraction on paper. What does the log do to the exponential on "
        "top?",
        "For shifted scores s, each log-probability is s minus one number that is the same for the "
        "whole row.",
        "Shift each row by its maximum. Take the log of each row's sum of exponentials, as an (N, "
        "1) column, and subtract it from the shifted scores.",
    ],
    uses=[SOFTMAX, LOGSUMEXP],
    axes="NC",
)

_AVERAGES = {
    "Sums over the batch: Your loss is <N> times too large, and this batch has <N> rows: you sum "
    "the rows' losses instead of taking their mean.": lambda rows, c: rows.sum(),
    "Divides by the number of classes: You divide the summed loss by the number of classes C (<C> "
    "here). The mean is over the N rows (<N> here).": lambda rows, c: rows.sum() / c,
    "Averages over all entries: Your loss is <C> times too small, and there are <C> classes: you "
    "take the mean over all N × C entries, not over the rows.": lambda rows, c: rows.mean() / c,
    "Divides by N twice: Your loss is <N> times too small, and this batch has <N> rows. You divide "
    "by N twice; a mean already divides.": lambda rows, c: rows.mean() / len(rows),
    "One loss per row: You return one loss per row, as an array. The batch's loss is their mean: a "
    "single Python float.": lambda rows, c: rows,
    "Log of the mean: You average the probabilities and then take the log, so good rows hide a "
    "disastrous one.": lambda rows, c: -np.log(np.exp(-rows).mean()),
}  # fmt: skip


def _wrong_average(losses: Model) -> list[like]:
    def averaged(average: Model) -> Model:
        return lambda z, *rest: average(losses(z, *rest), z.shape[1])

    return likes(_AVERAGES, averaged)


def _from_p(p: Array, y: Array) -> float:
    return -np.log(pick(p, y)).mean()


def _soft_from_p(p: Array, t: Array) -> float:
    return -(t * np.log(p)).sum() / len(p)


def soft_cross_entropy(logits: Array, targets: Array) -> float:
    return float(-(targets * log_softmax(logits)).sum(axis=1).mean())


_LOSSES = {
    LOG_OF_ZERO: lambda z, y: _from_p(softmax(z), y),
    MIXED_SHIFT:
        [lambda z, y: cross_entropy(z, y) - top(z).mean(),
         lambda z, y: cross_entropy(z, y) + top(z).mean()],
    "One-hot times log of zero: A probability that underflows to 0 has log −inf, and your "
    "one-hot's 0 × −inf is NaN.": lambda z, y: _soft_from_p(softmax(z), one_hot(y, z.shape[1])),
    "Shifts by the label's score: You shift by the label's score, not the row's maximum, so a much "
    "higher one overflows.": lambda z, y: -_log_p(z - pick(z, y)[:, None])[range(len(y)), y].mean(),
    "Picks whole columns: Indexing with `[:, labels]` pairs every row with every label. Each row "
    "needs only its own.":
        [lambda z, y: -log_softmax(z)[:, y].mean(),
         lambda z, y: -log_softmax(z)[:, y].sum() / len(y)],
    "Reads every label from the first row: Every label is looked up in the first row, as a flat "
    "index does.": lambda z, y: -log_softmax(z)[0, y].mean(),
    "Scores the prediction: You score the predicted class, with the highest probability, and "
    "ignore the labels.": lambda z, y: cross_entropy(z, z.argmax(1)),
    "Uses the labels as numbers: You compute with the label numbers. A label only names a column.":
        [lambda z, y: (logsumexp(z) - y).mean(), lambda z, y: soft_cross_entropy(z, y[:, None])],
    "Treats scores as probabilities: You take the log of the raw scores, with no softmax, as if "
    "they were probabilities.": _from_p,
    "No logarithm: You average the right label's probability itself, not minus its logarithm.":
        [lambda z, y: -pick(softmax(z), y).mean(), lambda z, y: 1 - pick(softmax(z), y).mean()],
    "Binary cross-entropy: You add ln(1 − p) for the other classes, as in binary cross-entropy. "
    "Here only the label counts.":
        lambda z, y: _soft_from_p(abs(1 - one_hot(y, z.shape[1]) - softmax(z)), np.ones(1)),
}  # fmt: skip
CROSS_ENTROPY = Exercise(
    cross_entropy,
    on_scores(lambda z, y: (z, y), tolerance=NO_EPSILON),
    [
        has_cap,
        *_wrong_average(lambda z, y: -pick(log_softmax(z), y)),
        *likes(_LOSSES),
        *inherited(WRONG_SOFTMAX, _from_p),
        *wrong_shift(lambda s, y: -pick(_log_p(s), y).mean(), lambda s, y: _from_p(naive(s), y)),
    ],
    hints=[
        "There are three steps: log-probabilities, one entry from each row, and one number for the "
        "batch.",
        "Your `log_softmax` does the first step safely. For the second, index with two arrays: the "
        "row numbers and the labels.",
        "Compute the log-probabilities, pick each row's entry at its label, take the mean, change "
        "the sign, and wrap the result in `float`.",
    ],
    points=4,
    uses=[LOG_SOFTMAX, SOFTMAX, LOGSUMEXP],
    axes="NC N",
)

_SOFT_LOSSES = {
    LOG_OF_ZERO: lambda z, t: _soft_from_p(softmax(z), t),
    "Hardens the targets: You keep only each row's most likely target. Every class counts, by its "
    "target.": lambda z, t: cross_entropy(z, t.argmax(1)),
    "Mixes before the log: You weight the probabilities and then take one log, instead of "
    "weighting the logs.": lambda z, t: -np.log(total(t * softmax(z))).mean(),
    "KL divergence: You subtract the targets' own entropy, which gives the KL divergence. Only ln "
    "p is weighted here.": lambda z, t: soft_cross_entropy(z, t) - _soft_from_p(t + (t == 0), t),
}  # fmt: skip
SOFT_CROSS_ENTROPY = Exercise(
    soft_cross_entropy,
    on_scores(lambda z, y: (z, soft_targets(z, y))),
    [
        *_wrong_average(lambda z, t: -(t * log_softmax(z)).sum(1)),
        *likes(_SOFT_LOSSES),
        *inherited(WRONG_SOFTMAX, _soft_from_p),
        *wrong_shift(
            lambda s, t: -(t * _log_p(s)).sum() / len(s), lambda s, t: _soft_from_p(naive(s), t)
        ),
    ],
    hints=[
        "If three readers say advert and one says phishing, what is the average of those four "
        "readers' losses?",
        "A row's loss is a weighted sum: every class's −ln p, weighted by that class's target.",
        "Multiply the targets by the log-probabilities entry by entry. Sum within each row, "
        "average over the rows, change the sign, and return a float.",
    ],
    uses=[LOG_SOFTMAX, SOFTMAX, LOGSUMEXP],
    axes="NC NC",
)


def filter_loss(logits: Array, labels: Array, bias: Array) -> float:
    return cross_entropy(logits + bias, labels)


_BIASED_LOSSES = {
    LOG_OF_ZERO: lambda z, y, b: _from_p(softmax(z + b), y),
    "Softmax twice: Softmax is applied twice: the loss is given probabilities, and treats them as "
    "scores.": lambda z, y, b: cross_entropy(softmax(z + b), y),
    "Adds the bias to probabilities: The bias is added after a softmax. It belongs with the "
    "scores.": lambda z, y, b: cross_entropy(softmax(z) + b, y),
}  # fmt: skip


def loss_draft(logits: Array, labels: Array, bias: Array) -> float:
    return cross_entropy(softmax(logits + bias), labels)


FILTER_LOSS = Exercise(
    filter_loss,
    on_scores(lambda z, y: (z, y, (np.arange(z.shape[1]) + y.sum()) % 3 - 0.5)),
    [
        *likes(_BIASED_LOSSES),
        has_cap,
        *_wrong_average(lambda z, y, b: -pick(log_softmax(z + b), y)),
    ],
    hints=[
        "Give the draft a row that is confidently right, such as [[50, 0, 0]] with label 0. What "
        "should it cost?",
        "Read the contract of `cross_entropy` again. What does it do first with the array that it "
        "is given?",
        "`cross_entropy` has its own softmax inside. Hand it the scores, with the bias added.",
    ],
    uses=[CROSS_ENTROPY, LOG_SOFTMAX, SOFTMAX],
    draft=loss_draft,
    axes="NC N C",
)

LESSON = Lesson(
    "03_cross_entropy",
    "Cross-entropy",
    [LOG_SOFTMAX, CROSS_ENTROPY, SOFT_CROSS_ENTROPY, FILTER_LOSS],
)
