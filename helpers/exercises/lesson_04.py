"""The gradient."""

from collections.abc import Callable

import numpy as np

from ..checking.evidence import Model, Rule, like, likes
from ..checking.exercise import Args, Array, Exercise
from ..reference import logit_gradient, softmax
from . import Lesson
from .batches import on_scores, one_hot, soft_targets, total
from .lesson_01 import WRONG_SOFTMAX, inherited, naive
from .lesson_02 import LOGSUMEXP, SOFTMAX, has_floor, wrong_shift
from .lesson_03 import LOG_SOFTMAX

Function = Callable[[Array], float]


def numerical_gradient(f: Function, x: Array, h: float) -> Array:
    return _differences(f, x, h, -h) / (2 * h)


def _differences(f: Function, x: Array, up: float, down: float, left: float = 0) -> Array:
    """Each entry stays nudged by `left` once it has been measured."""
    nudges = np.eye(x.size).reshape(x.size, *x.shape)
    points = x + left * (nudges.cumsum(axis=0) - nudges)
    pairs = zip(points, nudges, strict=True)
    return np.reshape([f(at + up * nudge) - f(at + down * nudge) for at, nudge in pairs], x.shape)


def _cubes(x: Array) -> float:
    """lambda x: (x**3).sum() / 10"""
    return float((x**3).sum() / 10)


def _wave(x: Array) -> float:
    """lambda x: np.sin(x.sum())"""
    return float(np.sin(x.sum()))


def _with_function(z: Array, y: Array) -> Args:
    return _cubes if y[0] else _wave, z[:6, :7], 0.1 if len(z) % 2 == 0 else 1e-3


_WRONG_NUMERICAL_GRADIENT = {
    "One-sided difference: You compare a nudged point with the point itself. A central difference "
    "goes h up and h down.":
        [lambda f, x, h: _differences(f, x, h, 0) / h,
         lambda f, x, h: _differences(f, x, 0, -h) / h,
         lambda f, x, h: _differences(f, x, h, 0) / (2 * h)],
    "Multiplies by h: You divide by 2 and then multiply by h. All of 2h belongs under the line.":
        lambda f, x, h: h * h * numerical_gradient(f, x, h),
    "Nudges every entry at once: You nudge all entries at once. Each needs its own pair of calls, "
    "with the others held still.":
        [lambda f, x, h: (f(x + h) - f(x - h)) / (2 * h),
         lambda f, x, h: 0 * x + (f(x + h) - f(x - h)) / (2 * h)],
    "Does not undo the nudge: An entry stays nudged after its turn, so later slopes are measured "
    "elsewhere.":
        [lambda f, x, h: _differences(f, x, h, -h, left=-h) / (2 * h),
         lambda f, x, h: _differences(f, x, h, -h, left=h) / (2 * h)],
    "All slopes are zero: Every slope is 0, so `f` sees the same point twice, or the slopes are "
    "never stored. Two names for one array are not two copies.": lambda f, x, h: 0.0 * x,
}  # fmt: skip
NUMERICAL_GRADIENT = Exercise(
    numerical_gradient,
    on_scores(_with_function, extreme=False),
    likes(_WRONG_NUMERICAL_GRADIENT),
    hints=[
        "Do for every entry what the lesson did for one: nudge it up, nudge it down, and compare.",
        "`for index in np.ndindex(x.shape)` visits every entry. An array of zeros with h at that "
        "one index is a nudge that you can add to `x` and subtract from it, without changing `x`.",
        "Start from `np.zeros(x.shape)`. For each index, build the nudge, call `f` on both sides, "
        "and store the difference divided by the distance between the two points.",
    ],
    tolerance=1e-8,  # right ways to nudge differ by rounding, which the division by h magnifies
)

_SIGNALS = {
    "Does not divide by N: Your gradient is <N> times too large, and this batch has <N> rows. You "
    "do not divide by N, though the loss is a mean.": lambda p, t: (p - t) * len(p),
    "Divides by N twice: Your gradient is <N> times too small, and this batch has <N> rows. You "
    "divide by N twice, so the steps shrink as the batch grows.": lambda p, t: (p - t) / len(p),
    "Divides by the number of classes: You divide by the number of classes C (<C> here). The loss "
    "is a mean over the N rows (<N> here).": lambda p, t: (p - t) * len(p) / p.shape[1],
    "Divides by the number of entries: Your gradient is <C> times too small: you divide by all N × "
    "C entries, not by the N rows.": lambda p, t: (p - t) / p.shape[1],
    "Wrong sign: The sign is reversed: you compute target minus probability. The gradient points "
    "uphill; descent supplies the minus.": lambda p, t: t - p,
    "Divides only one term by N: Only one of the two terms is divided by N, as when you divide "
    "before subtracting.": [lambda p, t: p - t * len(p), lambda p, t: p * len(p) - t],
    "Averages the rows together: You average or sum the rows into one. Every score has its own "
    "slope.": [lambda p, t: (p - t).sum(0), lambda p, t: (p - t).sum(0) * len(p)],
    "Never subtracts the target: The target is never subtracted, or only from a copy, such as "
    "`a[rows][...]` or `ravel` can make.": lambda p, t: p,
    "Only the target's entry: Classes with a target of 0 get a slope of 0. But every score is in "
    "the softmax's sum.": lambda p, t: t * (p - 1),
    "Gradient with respect to the probabilities: This is the derivative with respect to the "
    "probabilities, not the scores.": lambda p, t: -t / p,
    "Extra factor p(1 − p): You multiply by p(1 − p) as well. The softmax's derivative is already "
    "inside p − Y.": lambda p, t: (p - t) * p * (1 - p),
    "Divides by a probability: Your chain rule divides by a probability, which can underflow to 0. "
    "Simplify on paper first.": [lambda p, t: p * (total(t / p * p) - t / p)],
    "Scores instead of probabilities: You subtract the target from log-probabilities, not from p.":
        lambda p, t: np.log(p) - t,
}  # fmt: skip


def _wrong_signal(targets: Model) -> list[Rule]:
    """The mistakes that do not depend on how the targets are given."""

    def averaged(signal: Model, probabilities: Model = softmax) -> Model:
        return lambda z, y: signal(probabilities(z), targets(z, y)) / len(z)

    from_p = averaged(np.subtract, lambda p: p)
    raw = like("No softmax", "You subtract the target from the raw scores, not from p.", from_p)
    shifts = wrong_shift(averaged(np.subtract, naive))
    return [*likes(_SIGNALS, averaged), raw, *inherited(WRONG_SOFTMAX, from_p), *shifts]


def _gradient_scale(expected: Array, z: Array, y: Array) -> Array:
    """p - 1 loses its relative accuracy near p = 1, so the label's entry has an absolute one."""
    return np.where(one_hot(y, z.shape[1]).ravel(), 1 / len(z), np.maximum(abs(expected), 1e-200))


def soft_gradient(logits: Array, targets: Array) -> Array:
    return (softmax(logits) - targets) / len(logits)


_LABELS = {
    "Subtracts in whole columns: Indexing with `[:, labels]` subtracts 1 in every row, at every "
    "label of the batch.": lambda z, y: soft_gradient(z, one_hot(y, z.shape[1]).max(0)),
    "Uses the prediction: You subtract 1 at the predicted class, not at the label.":
        lambda z, y: logit_gradient(z, z.argmax(1)),
    "Subtracts the labels themselves: You subtract the label numbers. A label says in which column "
    "to subtract 1.":
        [lambda z, y: soft_gradient(z, y[:, None]), soft_gradient,
         np.subtract, lambda z, y: (z - y) / len(z)],
    "One-hot as wide as the largest label: Your one-hot takes its width from the labels, so it is "
    "too narrow when a class does not occur.":
        [lambda z, y: soft_gradient(z, one_hot(y, y.max() + 1)),
         lambda z, y: soft_gradient(z, one_hot(y, len(set(y))))],
}  # fmt: skip
LOGIT_GRADIENT = Exercise(
    logit_gradient,
    on_scores(lambda z, y: (z, y)),
    [has_floor, *_wrong_signal(lambda z, y: one_hot(y, z.shape[1])), *likes(_LABELS)],
    hints=[
        "Start from the probabilities. How does the gradient differ from them, and where?",
        "`softmax` gives you a new array, which you are free to change. Indexing with the row "
        "numbers and the labels reaches one entry in each row, for writing as well as reading.",
        "Compute p. Subtract 1 at each row's label. Divide everything by the number of rows, once.",
    ],
    points=4,
    scale=_gradient_scale,
    uses=[SOFTMAX, LOG_SOFTMAX, LOGSUMEXP],
    axes="NC N",
)

SOFT_GRADIENT = Exercise(
    soft_gradient,
    on_scores(lambda z, y: (z, soft_targets(z, y))),
    [
        *_wrong_signal(lambda z, t: t),
        like(
            "Hardens the targets",
            "You keep only each row's most likely target. Every one counts.",
            lambda z, t: logit_gradient(z, t.argmax(1)),
        ),
    ],
    hints=[
        "Repeat the derivation. Write each ln p as a score minus the log-sum-exp, and multiply "
        "out.",
        "The targets of a row sum to 1, so the log-sum-exp appears exactly once. What is the slope "
        "of the other term, the sum of target times score?",
        "The targets take the place of the one-hot rows, and nothing else changes. The loss is "
        "still a mean.",
    ],
    uses=[SOFTMAX],
    axes="NC NC",
)


def descent_step(logits: Array, labels: Array, learning_rate: float) -> Array:
    return logits - learning_rate * logit_gradient(logits, labels)


def descent_draft(logits: Array, labels: Array, learning_rate: float) -> Array:
    scores = np.asarray(logits, dtype=float)
    scores -= learning_rate * logit_gradient(scores, labels) / len(labels)
    return scores


_WRONG_DESCENT_STEP = {
    "Divides by N twice: Your step is <N> times too small, and this batch has <N> rows. The "
    "gradient is averaged already.": lambda z, y, rate: descent_step(z, y, rate / len(z)),
}  # fmt: skip
DESCENT_STEP = Exercise(
    descent_step,
    on_scores(lambda z, y: (z, y, 0.5 + y.sum() % 3 * 0.7), extreme=False),
    likes(_WRONG_DESCENT_STEP),
    hints=[
        "Run the draft on one row, then on two. Compare each step with the learning rate times the "
        "gradient. Then look at the array that you passed in.",
        "There are two bugs. One is about who averages, the other about whose array is changed.",
        "`logit_gradient` has divided by N already. And `-=` writes into the caller's array, where "
        "`-` makes a new one.",
    ],
    uses=[LOGIT_GRADIENT, SOFTMAX],
    draft=descent_draft,
    axes="NC N",
)

LESSON = Lesson(
    "04_gradient", "The gradient", [NUMERICAL_GRADIENT, LOGIT_GRADIENT, SOFT_GRADIENT, DESCENT_STEP]
)
