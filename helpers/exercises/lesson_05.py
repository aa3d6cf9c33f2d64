"""CAN, step by step."""

from functools import reduce

import numpy as np

from ..checking.evidence import Model, likes, when
from ..checking.exercise import Args, Array, Exercise, Property, relative
from ..reference import ambiguity, can, softmax
from . import Lesson
from .batches import ORDINARY, SHAPES, Rng, draw, on_scores, shares

CONFIDENT = [[0.2, 0, 0.8], [0.9, 0.1, 0], [0, 0, 1]]
UNCERTAIN = [[0.5, 0, 0.5]]
PRIOR = [0.8, 0.1, 0.1]
EMPTY_COLUMN = [[0.9, 0, 0.1], [0.2, 0, 0.8]]
ZERO_BY_ZERO = (
    "Zero by zero: An all-zero column is divided by its sum, and 0/0 is NaN. Such a column must "
    "stay zero."
)


def _prior(rng: Rng, classes: int) -> Array:
    return shares(rng.integers(1, 10, classes) + np.arange(classes) / 2, 0)


def normalize_columns(matrix: Array) -> Array:
    sums = matrix.sum(axis=0)
    return matrix / np.where(sums == 0, 1, sums)


TINY = Property("Tiny columns", [([[1e-12, 0.5], [3e-12, 0.25]],), ([[1e-100, 1], [1e-100, 0]],)])
NORMALIZE_COLUMNS = Exercise(
    normalize_columns,
    [
        *on_scores(lambda z, y: (abs(z) + 1,), extreme=False),
        Property("All-zero columns", [(EMPTY_COLUMN,), ([[0, 2]],), ([[0.0, 0], [0, 0]],)]),
        Property("Zeros among other entries", [(CONFIDENT,), ([[0.0, 2], [4, 3], [1, 0]],)]),
        TINY,
    ],
    [
        *likes({ZERO_BY_ZERO: lambda m: shares(m, 0)}),
        when(
            "Treats a small sum as zero",
            "A column with a tiny sum does not sum to 1. An epsilon, a floor or `isclose` guards "
            "against more than zero.",
            lambda e: e.fails(TINY),
        ),
    ],
    scale=relative,
    hints=[
        "Without the zero rule this is one sum and one division. Which axis does a column's sum "
        "run along?",
        "An all-zero column stays zero whatever you divide it by, as long as that is not 0.",
        "Compute the column sums. Use `np.where` to replace the sums that are exactly 0 by 1. Then "
        "divide.",
    ],
)


def can_round(stack: Array, prior: Array, alpha: float) -> Array:
    return shares(normalize_columns(stack**alpha) * prior)


def _round_arguments(z: Array, rng: Rng, alpha: float) -> Args:
    return softmax(z / 2), _prior(rng, z.shape[1]), alpha


_ROUNDS = {
    ZERO_BY_ZERO: lambda m, q, a: shares(shares(m**a, 0) * q),
    "The prior has no effect: The prior has no effect. Applied before the columns are normalised, "
    "it cancels.": lambda m, q, a: shares(normalize_columns(m**a)),
    "Power in the wrong place: The power is taken too late. The column sums are sums of the "
    "powers.":
        [lambda m, q, a: shares(normalize_columns(m)**a * q),
         lambda m, q, a: shares((normalize_columns(m) * q)**a)],
    "Does not normalise the rows: Your rows do not sum to 1. Normalising them is a round's last "
    "step.":
        [lambda m, q, a: normalize_columns(m**a) * q,
         lambda m, q, a: shares(normalize_columns(m**a)) * q],
    "Does not normalise the columns: You only re-weight by the prior. The columns are never "
    "divided by their sums.": lambda m, q, a: shares(m**a * q),
}  # fmt: skip


def round_draft(stack: Array, prior: Array, alpha: float) -> Array:
    scaled = normalize_columns(stack**alpha * prior)
    return scaled / scaled.sum(axis=1, keepdims=True)


CAN_ROUND = Exercise(
    can_round,
    [
        Property(
            "Ordinary stacks",
            [
                _round_arguments(np.array(z), np.random.default_rng(i), (2, 0.5, 1)[i % 3])
                for i, (z, _) in enumerate(ORDINARY)
            ],
            lambda rng: _round_arguments(draw(rng)[0], rng, rng.integers(2, 12) / 4),
        ),
        Property(
            "Zeros, and all-zero columns",
            [(CONFIDENT + UNCERTAIN, PRIOR, 1), (EMPTY_COLUMN, PRIOR, 2)],
        ),
    ],
    likes(_ROUNDS),
    uses=[NORMALIZE_COLUMNS],
    draft=round_draft,
    axes="NC C",
    hints=[
        "Run the draft with two very different priors. How much does the result change?",
        "Multiply a column by 0.8, then divide it by its sum. What is left of the 0.8?",
        "The order is: power, columns, prior, rows. Move the prior to after the column step.",
    ],
)


def _entropy(p: Array) -> Array:
    return -(p * np.log(np.where(p > 0, p, 1))).sum(axis=1)


def _evenness(best: Array, k: int) -> Array:
    return _entropy(shares(best)) / np.log(k)


def _over_k(p: Array, measure: Model = _evenness, ranked: bool = True) -> Array:
    """One row of measures for each k, from 2 to C."""
    p = -np.sort(-p) if ranked else p
    return np.array([measure(p[:, :k], k) for k in range(2, p.shape[1] + 1)])


_WRONG_AMBIGUITY = {
    "Uses only k = C: You get the whole row's entropy over ln C. Either only k = C is tried, or "
    "every k's entropy is divided by ln C.": lambda p: _over_k(p)[-1],
    "Leaves out some k: Not every k from 2 to C is tried.":
        [lambda p: _over_k(p)[0], lambda p: _over_k(p)[:2][-1],
         lambda p: _over_k(p)[:-1].max(0, initial=0)],
    "Does not renormalise: The top k probabilities sum to less than 1, so they are no distribution "
    "yet.": lambda p: _over_k(p, lambda best, k: _entropy(best) / np.log(k)).max(0),
    "Does not divide by ln k: Each entropy must be divided by its own largest possible value, so "
    "that an even split gives 1.":
        [_entropy, lambda p: _over_k(p, lambda best, k: _entropy(shares(best))).max(0)],
    "Takes the wrong k classes: You take the first k columns, or the k smallest, instead of the k "
    "largest.":
        [lambda p: _over_k(p, ranked=False).max(0),
         lambda p: _over_k(np.sort(p), ranked=False).max(0)],
    "Log of zero: A probability of 0 has log −inf, and 0 × −inf is NaN. Such a term counts as 0.":
        lambda p: ambiguity(p) + 0 * np.log(p).sum(1),
}  # fmt: skip
AMBIGUITY = Exercise(
    ambiguity,
    [
        Property(
            "Ordinary batches",
            [([[0.5, 0.1, 0.4], [0.25, 0.5, 0.25]],), *((softmax(z),) for z, _ in ORDINARY)],
            lambda rng: (softmax(draw(rng)[0] / 2),),
        ),
        Property("Any shape, and ties", [(softmax(z),) for z, _ in SHAPES]),
        Property("Probabilities of zero", [(UNCERTAIN,), (CONFIDENT,), ([[0.0, 1]],)]),
    ],
    likes(_WRONG_AMBIGUITY),
    axes="NC",
    hints=[
        "Sort each row once, largest first. The top k are then simply the first k columns.",
        "Loop over k and handle all rows at once. For 0 · ln 0, take the log of a copy in which "
        "zeros are replaced by 1, whose log is 0.",
        "For k from 2 to C: slice the top k, divide by their row sums, compute the entropy of each "
        "row and divide by ln k. Keep a running `np.maximum` of shape (N,).",
    ],
)


def _rounds(stack: Array, q: Array, alphas: list[float], one_round: Model = can_round) -> Array:
    return reduce(lambda so_far, alpha: one_round(so_far, q, alpha), alphas, stack)


def _with_round(one_round: Model) -> Model:
    def model(a: Array, b: Array, q: Array, alpha: float, depth: int) -> Array:
        stacks = [np.vstack([a, row]) for row in b]
        return np.array([_rounds(stack, q, [alpha] * depth, one_round)[-1] for stack in stacks])

    return model


def _carries_over(a: Array, b: Array, q: Array, alpha: float, depth: int) -> Array:
    adjusted = []
    for row in b:
        *a, last = _rounds(np.vstack([a, row]), q, [alpha] * depth)  # type: ignore[assignment]
        adjusted.append(last)
    return np.array(adjusted)


def _can_arguments(rng: Rng, alpha: float, depth: int) -> Args:
    z = draw(rng)[0]
    uncertain = softmax(rng.uniform(-1, 1, (rng.integers(2, 4), z.shape[1])))
    return softmax(z / 2), uncertain, _prior(rng, z.shape[1]), alpha, depth


_WRONG_CAN = {
    "Stacks all uncertain rows together: All uncertain rows are in one stack, so they enter each "
    "other's column sums.":
        lambda a, b, q, alpha, depth: _rounds(np.vstack([a, b]), q, [alpha] * depth)[len(a):],
    "Carries the stack over: The confident rows stay adjusted from one uncertain row to the next.":
        _carries_over,
    "One round only: Only one round takes effect. Does each start from the last one's result?":
        lambda a, b, q, alpha, depth: can(a, b, q, alpha, 1),
    "Power in the first round only: You raise to the power `alpha` only once. It belongs to every "
    "round.": lambda a, b, q, alpha, depth: _with_round(can_round)(a**alpha, b**alpha, q, 1, depth),
    "Resets the confident rows: Each round starts from the original confident rows. Within one "
    "row's rounds, the whole stack carries on.":
        _with_round(lambda m, q, alpha: np.vstack([m[:-1], can_round(m, q, alpha)[-1]])),
}  # fmt: skip
CAN = Exercise(
    can,
    [
        Property(
            "Ordinary input",
            [
                ([[0.9, 0.1]], [[0.5, 0.5], [0.4, 0.6]], [0.75, 0.25], 1, 1),
                ([[0.9, 0.1], [0.2, 0.8]], [[0.5, 0.5], [0.4, 0.6]], [0.75, 0.25], 2, 2),
                _can_arguments(np.random.default_rng(0), 0.5, 3),
                _can_arguments(np.random.default_rng(1), 2, 3),
            ],
            lambda rng: _can_arguments(rng, rng.integers(2, 8) / 4, int(rng.integers(1, 4))),
        ),
        Property("One uncertain row", [([[0.1, 0.9]], [[0.5, 0.5]], [0.5, 0.5], 1, 1)]),
        Property(
            "Zeros, and all-zero columns",
            [(CONFIDENT, UNCERTAIN, PRIOR, 1, 2), (EMPTY_COLUMN, UNCERTAIN, PRIOR, 2, 2)],
        ),
    ],
    [*likes(_WRONG_CAN), *likes(_ROUNDS, _with_round)],
    points=4,
    uses=[CAN_ROUND, NORMALIZE_COLUMNS],
    axes="nC mC C",
    hints=[
        "You have one round already. What is left is two loops: over the uncertain rows, and over "
        "the rounds.",
        "`np.vstack([confident, row])` makes a fresh stack. Each round replaces the whole stack, "
        "and only its last row is kept at the end.",
        "For each uncertain row: build its stack, apply `can_round` to it `depth` times, and "
        "append the last row to a list. Turn the list into an array.",
    ],
)

LESSON = Lesson(
    "05_can_walkthrough", "CAN, step by step", [NORMALIZE_COLUMNS, CAN_ROUND, AMBIGUITY, CAN]
)
