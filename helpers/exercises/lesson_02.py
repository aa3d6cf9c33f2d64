"""Stable shifting."""

from dataclasses import replace

import numpy as np

from ..checking.evidence import Diagnosis, Evidence, Model, Rule, like, likes
from ..checking.exercise import Array, Exercise, relative
from ..reference import log_softmax, logsumexp, softmax
from . import Lesson
from .batches import on_scores, shares
from .lesson_01 import WRONG_SOFTMAX, inherited, naive, top

NO_EPSILON = 5e-14  # on moderate scores, a tolerance that shows up an epsilon of 1e-12
NO_SHIFT = (
    "No shift: The scores reach exp with no shift that follows their size, so it overflows to "
    "infinity above about 709, and a row below about −745 underflows to all zeros."
)
BATCH_SHIFT = (
    "Shifts by the batch's maximum: You subtract the maximum of the whole batch, not each row's "
    "own. A row far below that global maximum underflows to all zeros."
)
_SHIFTS = {
    NO_SHIFT: lambda z: z,
    BATCH_SHIFT: lambda z: z - z.max(),
    "Shifts by the mean: You subtract the row's mean, so a score far above the mean still "
    "overflows.": lambda z: z - z.mean(axis=1, keepdims=True),
    "Shifts by the minimum: You subtract the row's minimum, so every exponent is 0 or more and a "
    "wide row overflows.": lambda z: z + top(-z),
    "Adds the maximum: You add the row's maximum instead of subtracting it. That cancels too, but "
    "large scores overflow sooner.": lambda z: z + top(z),
    "Shifts by one column: You subtract the row's first or last score, so a much larger one still "
    "overflows.": [lambda z: z - z[:, :1], lambda z: z - z[:, -1:]],
    "Shifts by the largest absolute value: You subtract the largest absolute value, so a very "
    "negative score makes its whole row underflow.": lambda z: z - top(abs(z)),
    "Shifts only large rows: Only large positive scores are shifted, so a very negative row "
    "underflows to all zeros.":
        [lambda z: z - np.maximum(top(z), 0), lambda z: z - max(z.max(), 0)],
}  # fmt: skip


def wrong_shift(*formulas: Model) -> list[Rule]:
    """Each formula takes shifted scores, then the exercise's other arguments."""

    def far_out(z: Array, *_: object) -> bool:
        """Rows that any clip would flatten."""
        return len(z) == 1 and bool((abs(z) > 900).all()) and np.ptp(z) < 10

    guarded = " An epsilon, a clip or `nan_to_num` then hides the NaN, but not the error."
    clips = (
        "Clips the scores: Large scores are clipped, not shifted, so their differences are lost."
    )
    shifts = inherited(_SHIFTS, *formulas)
    hidden = [
        like(f"{rule.name}, hidden", rule.message + guarded, rule.models, covered_up=True)
        for rule in shifts[:2]
    ]
    [clipping] = inherited({clips: np.sign}, *formulas)
    return [*shifts, replace(clipping, where=far_out), *hidden]


def has_floor(e: Evidence) -> Diagnosis | None:
    """In rows whose values should be all but 0, they sit at one small number."""
    rows = [a for a in e.attempts if a.wrong and a.fits and len(a.batch) == 1]
    floors = np.hstack([[], *(a.got[abs(a.expected) < 1e-150] for a in rows)])
    floors = floors[floors > 0]
    if len(floors) < 2 or floors[0] > 0.01 or not np.allclose(floors / floors[0], 1, rtol=1e-3):
        return None
    message = (
        f"Your small values never fall below {floors[0]:.3g}. A clip, a floor or an epsilon holds "
        "the probabilities up, which makes the tiny ones wrong."
    )
    return e.found("Floors the probabilities", message, rows)


SOFTMAX = Exercise(
    softmax,
    on_scores(lambda z, y: (z,), tolerance=NO_EPSILON),
    [
        has_floor,
        *likes(WRONG_SOFTMAX),
        *wrong_shift(naive),
        like("Returns log-probabilities", "These are the probabilities' logarithms.", log_softmax),
    ],
    hints=[
        "It is last lesson's softmax with one step in front. Which number do you take off a row so "
        "that no exponential can be above 1?",
        "Each row needs its own maximum, in a shape that lines up with the rows. `max` takes "
        "`axis` and `keepdims`, just as `sum` does.",
        "Find the row maxima as an (N, 1) column. Subtract them with `-`, not `-=`. Exponentiate, "
        "and divide by the row sums of those same exponentials.",
    ],
    points=4,
    scale=relative,
    ready_made=["to_probabilities"],
    axes="NC",
)


def _log_sum(z: Array) -> Array:
    return np.log(np.exp(z).sum(axis=1))


_WRONG_LOGSUMEXP = {
    NO_SHIFT: _log_sum,
    BATCH_SHIFT: lambda z: _log_sum(z - z.max()) + z.max(),
    "Does not add the maximum back: Your result is too small by the row's maximum. Here no "
    "fraction cancels the shift.": lambda z: logsumexp(z) - z.max(1),
    "Log inside the sum: The log is inside the sum, where it merely undoes exp.":
        [lambda z: z.sum(1), lambda z: (z - top(z)).sum(1) + z.max(1)],
    "No logarithm: You sum the exponentials, but never take the log of that sum.":
        [lambda z: np.exp(z).sum(1), lambda z: np.exp(z - top(z)).sum(1) + z.max(1)],
}  # fmt: skip
LOGSUMEXP = Exercise(
    logsumexp,
    on_scores(lambda z, y: (z,)),
    likes(_WRONG_LOGSUMEXP),
    hints=[
        "Write each score as m + (score − m), where m is the row's maximum. What can you factor "
        "out of the sum?",
        "The sum is exp(m) times the sum of the shifted exponentials, and the log of a product is "
        "a sum of logs.",
        "Shift by the row maxima, exponentiate, sum each row, take the log, then add the maxima "
        "back. The last addition needs two arrays of shape (N,).",
    ],
    uses=[SOFTMAX],
    axes="NC",
)


def masked_softmax(logits: Array, allowed: Array) -> Array:
    return softmax(np.where(allowed, logits, -np.inf))


def masked_draft(logits: Array, allowed: Array) -> Array:
    kept = softmax(logits) * allowed
    return kept / kept.sum(axis=1, keepdims=True)


def _with_mask(z: Array, y: Array) -> tuple[Array, Array]:
    """The label's class is allowed, and every third class from the next one on is not."""
    return z, (np.arange(z.shape[1]) - y[:, None]) % z.shape[1] % 3 != 1


def _filling(score: float) -> Model:
    return lambda z, ok: softmax(np.where(ok, z, score))


_WRONG_MASKED_SOFTMAX = {
    "Masks too late: A forbidden class still decides the shift. When its score is far above the "
    "others, every allowed exponential underflows to 0.":
        [masked_draft, lambda z, ok: np.nan_to_num(masked_draft(z, ok))],
    "Does not renormalise: Forbidden classes get 0, but their probability is thrown away, so rows "
    "sum to less than 1.": lambda z, ok: softmax(z) * ok,
    "Sets the score to zero: Forbidden scores are set to 0, but exp(0) is 1. Which score has an "
    "exponential of 0?": _filling(0),
    "Masks with a finite number: Forbidden scores become a large negative number, but an allowed "
    "score can be lower still.":
        [*map(_filling, (-1e9, -1e30, -1e3, -100)), lambda z, ok: softmax(z - 1e9 * ~ok)],
    NO_SHIFT: [lambda z, ok: naive(np.where(ok, z, -np.inf)), lambda z, ok: shares(np.exp(z) * ok)],
    "Multiplies zero by infinity: A forbidden score far above the others overflows in exp, and "
    "infinity times 0 is NaN.":
        lambda z, ok: shares(np.exp(z - top(np.where(ok, z, -np.inf))) * ok),
}  # fmt: skip
MASKED_SOFTMAX = Exercise(
    masked_softmax,
    on_scores(_with_mask),
    likes(_WRONG_MASKED_SOFTMAX),
    hints=[
        "Try the draft on the scores [[1000, 0, 0]] with the first class forbidden. What is left "
        "after masking?",
        "The mask has to act on the scores, before the shift. Which score has an exponential of "
        "exactly 0?",
        "Use `np.where` to build new scores in which forbidden entries are `-np.inf`, and take the "
        "softmax of those.",
    ],
    scale=relative,
    uses=[SOFTMAX, LOGSUMEXP],
    draft=masked_draft,
    axes="NC NC",
)

LESSON = Lesson("02_stable_shifting", "Stable shifting", [SOFTMAX, LOGSUMEXP, MASKED_SOFTMAX])
