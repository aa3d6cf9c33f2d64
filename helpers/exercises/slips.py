"""Ways to get a softmax wrong, which every exercise built on softmax inherits."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..checking.evidence import Rule, like
from ..checking.exercise import Array
from ..reference import softmax

Formula = Callable[..., Any]
Step = Callable[[Array], Array]


def top(z: Array) -> Array:
    return z.max(axis=1, keepdims=True)


def total(w: Array) -> Array:
    return w.sum(axis=1, keepdims=True)


def naive(z: Array) -> Array:
    return np.exp(z) / total(np.exp(z))


def _through(steps: list[Step], formulas: tuple[Formula, ...]) -> list[Formula]:
    return [lambda z, *rest, s=step, f=formula: f(s(z), *rest) for step in steps for formula in formulas]


_HEADROOM = "Only the row's maximum guarantees that no exponent is above 0 and that one is exactly 0."
_SHIFTS: list[tuple[str, str, list[Step]]] = [
    (
        "No shift",
        "The scores reach exp with no shift, or none that follows their size. So exp overflows to infinity above about "
        "709, and a row below about −745 underflows to 0/0. Subtract each row's maximum (its value, not its position).",
        [lambda z: z],
    ),
    (
        "Shifts by the batch's maximum",
        "You subtract the maximum of the whole batch, not each row's own maximum. A row far below that global "
        "maximum underflows to all zeros, and gives 0/0. Look at the `axis` of your maximum.",
        [lambda z: z - z.max()],
    ),
    (
        "Shifts by the mean",
        f"You subtract the row's mean, so a score far above the mean still overflows. {_HEADROOM}",
        [lambda z: z - z.mean(axis=1, keepdims=True)],
    ),
    (
        "Shifts by the minimum",
        f"You subtract the row's minimum, so every exponent is 0 or more and a wide row overflows. {_HEADROOM}",
        [lambda z: z + top(-z)],
    ),
    (
        "Adds the maximum",
        "You add the row's maximum instead of subtracting it. That cancels too, but it doubles large scores, so "
        "they overflow sooner. Look at the sign of your shift.",
        [lambda z: z + top(z)],
    ),
    (
        "Shifts by one column",
        f"You subtract the first (or last) score of the row, so a much larger score still overflows. {_HEADROOM}",
        [lambda z: z - z[:, :1], lambda z: z - z[:, -1:]],
    ),
    (
        "Shifts by the largest absolute value",
        f"You subtract the largest absolute value, so a very negative score makes its whole row underflow. {_HEADROOM}",
        [lambda z: z - top(abs(z))],
    ),
    (
        "Shifts only large rows",
        "Only rows with large positive scores are shifted. A very negative row is left as it is, underflows to all "
        "zeros and gives 0/0. Shift every row, whatever its maximum.",
        [lambda z: z - np.maximum(top(z), 0), lambda z: z - max(z.max(), 0)],
    ),
]


def wrong_shift(*formulas: Formula) -> list[Rule]:
    """Each formula takes shifted scores, then the exercise's other arguments."""
    hidden = (
        " Something then hides the NaN (`nan_to_num`, an epsilon, a clip or a floor on the sum), but the numbers are "
        "still wrong."
    )

    def far_out(z: Array, *_: Any) -> bool:
        return bool(((abs(z) > 900) & (abs(z) < 1100)).all() and len(z) == 1 and z.shape[1] == 3)

    return [
        *(like(name, message, _through(steps, formulas)) for name, message, steps in _SHIFTS),
        like(
            "Clips the scores",
            "Large scores are clipped to a limit instead of shifted. Scores beyond the limit all become equal, and "
            "their differences, which are all that matters, are lost. A shift keeps them.",
            _through([np.sign], formulas),
            where=far_out,
        ),
        like(
            "Divides by the maximum",
            "Large rows are divided by their maximum instead of having it subtracted. Dividing shrinks the "
            "differences between scores and so changes the probabilities; a shift keeps them.",
            _through([lambda z: z / top(abs(z))], formulas),
            where=far_out,
        ),
        *(
            like(f"{name}, hidden", message + hidden, _through(steps, formulas), hidden=True)
            for name, message, steps in _SHIFTS[:2]
        ),
    ]


def _weights(z: Array) -> Array:
    return np.exp(z - top(z))


def _sigmoid(z: Array) -> Array:
    return 1 / (1 + np.exp(-z))


KEEPDIMS = (
    "An array with one number per row, such as the row maxima or sums, has shape (N,), so broadcasting lines it up "
    "with the columns. That is an error on most batches, and silently wrong on a square one. It needs to be an (N, 1) "
    "column: see `keepdims`, or `[:, None]`."
)
_SOFTMAXES: list[tuple[str, str, list[Step]]] = [
    (
        "Normalises the columns",
        "Your softmax runs down the columns (axis 0), so different messages compete with each other. The classes "
        "within one row should share the probability. Look at the `axis` of your sum and maximum.",
        [lambda z: softmax(z.T).T, lambda z: _weights(z) / _weights(z).sum(axis=0)],
    ),
    (
        "Divides by the whole batch's sum",
        "You divide by the sum over the whole batch, so all entries together sum to 1 instead of each row. "
        "Your sum needs an `axis`.",
        [lambda z: np.exp(z) / np.exp(z).sum(), lambda z: _weights(z) / _weights(z).sum()],
    ),
    (
        "No keepdims",
        KEEPDIMS,
        [
            lambda z: np.exp(z) / np.exp(z).sum(axis=1),
            lambda z: _weights(z) / _weights(z).sum(axis=1),
            lambda z: naive(z - z.max(axis=1)),
            lambda z: np.exp(z - z.max(axis=1)) / np.exp(z - z.max(axis=1)).sum(axis=1),
        ],
    ),
    (
        "Shifts by the column's maximum",
        "You subtract each column's maximum (axis 0). That moves the scores of a row by different amounts, which "
        "changes the probabilities. A shift must be one number for the whole row.",
        [lambda z: naive(z - z.max(axis=0))],
    ),
    (
        "Does not normalise",
        "The exponentials are never divided by their row's sum, so they are weights, not probabilities.",
        [np.exp, _weights],
    ),
    (
        "Divides by the sum of the scores",
        "You divide the exponentials by the sum of the raw scores. The denominator must be the sum of those same "
        "exponentials, or the row does not sum to 1.",
        [lambda z: np.exp(z) / total(z), lambda z: _weights(z) / total(z), lambda z: _weights(z) / total(z - top(z))],
    ),
    (
        "Sums before the exponential",
        "Your denominator is the exponential of the sum. It must be the sum of the exponentials.",
        [lambda z: np.exp(z) / np.exp(total(z)), lambda z: _weights(z) / np.exp(total(z - top(z)))],
    ),
    (
        "Shifts only half of the fraction",
        "Only one of numerator and denominator is shifted, so the common factor does not cancel. Both must come from "
        "the same shifted scores.",
        [lambda z: _weights(z) / total(np.exp(z)), lambda z: np.exp(z) / total(_weights(z))],
    ),
    (
        "No exponential",
        "You divide the scores by their sum without exponentiating them. Scores can be negative or sum to 0; "
        "exp is what makes them positive weights.",
        [lambda z: z / total(z), lambda z: (z - top(z)) / total(z - top(z)), lambda z: abs(z) / total(abs(z))],
    ),
    (
        "Sigmoid instead of softmax",
        "You apply the sigmoid (logistic function) to each score, where softmax takes the exponential. Even when "
        "normalised afterwards, sigmoids give other probabilities.",
        [_sigmoid, lambda z: _sigmoid(z) / total(_sigmoid(z))],
    ),
    (
        "Wrong base",
        "You raise 2 (or 10) to the power of the scores. Softmax uses base e; another base acts like a temperature.",
        [lambda z: softmax(z * np.log(2)), lambda z: softmax(z * np.log(10))],
    ),
    (
        "Negates the scores",
        "The sign in the exponent is reversed, so the lowest score gets the highest probability. Check the order of "
        "your subtraction.",
        [lambda z: softmax(-z)],
    ),
    (
        "Softmax twice",
        "Softmax is applied twice: probabilities are fed back in as if they were scores. They differ by at most 1, "
        "so the result can never be confident.",
        [lambda z: softmax(softmax(z))],
    ),
    (
        "Divides by the maximum",
        "You divide the scores by their maximum instead of subtracting it. Dividing changes the differences between "
        "scores, and so the probabilities; a shift keeps them.",
        [lambda z: naive(z / top(z)), lambda z: naive(z / top(abs(z))), lambda z: naive(z / z.max())],
    ),
    (
        "Drops tied maxima",
        "When the top score is tied, your sum counts it only once, so the row sums to more than 1. Every tied "
        "maximum belongs in the denominator.",
        [lambda z: _weights(z) / (1 + total(_weights(z) * (z < top(z))))],
    ),
]


def wrong_softmax(*formulas: Formula) -> list[Rule]:
    """Each formula takes probabilities, then the exercise's other arguments."""
    return [like(name, message, _through(steps, formulas)) for name, message, steps in _SOFTMAXES]
