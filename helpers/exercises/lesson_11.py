"""The next token."""

import numpy as np

from ..checking.evidence import likes
from ..checking.exercise import Args, Array, Exercise, Property
from . import Lesson
from .batches import Rng

BELOW_ONE = 1 - 1e-9  # any nearer is rounding, which the contract lets an answer ignore
LARGE = 300  # tokens: more than a byte counts, and few enough for a loop over every pair


def _distinct_shares(rng: Rng, size: int) -> Array:
    """A distribution in no particular order, of which no two entries are equal."""
    amounts = rng.permutation(size) + rng.uniform(0.1, 0.9, size)
    return amounts**2 / (amounts**2).sum()


def _small_row(rng: Rng) -> Array:
    return _distinct_shares(rng, int(rng.integers(5, 10)))


def _large_row() -> Array:
    return _distinct_shares(np.random.default_rng(11), LARGE)


def perplexity(probabilities: Array) -> float:
    return float(np.exp(-np.log(probabilities).mean()))


def _draw_text(rng: Rng) -> Args:
    return (rng.uniform(0.02, 0.9, int(rng.integers(3, 9))).round(2),)


_WRONG_PERPLEXITY = {
    "Returns the loss: This is the mean loss. Perplexity is a number of choices, not a number of "
    "nats.": [lambda p: -np.log(p).mean(), lambda p: -np.log2(p).mean()],
    "No minus sign: This is the typical probability, which is at most 1. A perplexity is at least "
    "1. What sign does a loss have?": lambda p: 1 / perplexity(p),
    "Averages outside the logarithms: You average the probabilities, or 1 divided by each. "
    "Perplexity rests on the average of the losses.":
        [lambda p: 1 / p.mean(), lambda p: (1 / p).mean()],
    "Mixes two bases: Your logarithm and your power have different bases, so one does not undo the "
    "other.": [lambda p: 2 ** -np.log(p).mean(), lambda p: np.exp(-np.log2(p).mean())],
    "Weights each loss by its probability: You multiply each logarithm by its probability. These "
    "numbers are not one distribution: each belongs to a token that really came, so each counts "
    "once.": [lambda p: np.exp(-(p * np.log(p)).sum()), lambda p: np.exp(-(p * np.log(p)).mean())],
    "Multiplies the probabilities: The product of many probabilities, or of a few tiny ones, "
    "underflows to 0.": lambda p: p.prod() ** (-1 / len(p)),
}  # fmt: skip
PERPLEXITY = Exercise(
    perplexity,
    [
        Property(
            "Short texts",
            [([0.5, 0.1],), ([1.0, 0.25],), ([0.2, 0.9, 0.05],), ([0.3],), ([0.1] * 4,)],
            _draw_text,
        ),
        Property("Tiny probabilities", [([1e-30, 0.5],), ([1e-200, 1e-150, 0.9],)]),
        Property("Long texts", [(np.tile([0.5, 0.02, 0.2], 700),)], weight=2),
    ],
    axes="N",
    mistakes=likes(_WRONG_PERPLEXITY),
    hints=[
        "What did one prediction cost in lesson 3, and how did we combine the costs of a batch?",
        "Each probability has a loss, minus its logarithm. Perplexity is e to the mean loss.",
        "Take `np.log` of the array, then the mean, change the sign, and apply `np.exp`. Never "
        "multiply the probabilities together.",
    ],
)


def sample(p: Array, u: Array) -> Array:
    totals = np.cumsum(p)
    return np.searchsorted(totals, u * totals[-1], side="right")  # the last total may round below 1


def _draw_numbers(rng: Rng) -> Args:
    return _small_row(rng), rng.random(int(rng.integers(2, 12)))


_WRONG_SAMPLE = {
    "Gives a border to the token before it: A number exactly on a border goes to the token on its "
    "left, so u = 0 can even pick a token of probability 0.":
        lambda p, u: np.searchsorted(np.cumsum(p), u),
    "No running total: You compare u with the probabilities themselves. But a token's piece starts "
    "where the one before it ends.":
        [lambda p, u: np.searchsorted(p, u, side="right"),
         np.searchsorted,
         lambda p, u: (p > u[:, None]).argmax(axis=1),
         lambda p, u: (p <= u[:, None]).sum(axis=1)],
    "Off by one: Every token is one place away from the right one. Where does token 0's piece end?":
        [lambda p, u: sample(p, u) + 1, lambda p, u: sample(p, u) - 1],
    "Returns probabilities: These are the probabilities of the chosen tokens, not their positions.":
        lambda p, u: p[sample(p, u)],
}  # fmt: skip
SAMPLE = Exercise(
    sample,
    [
        Property(
            "Ordinary draws",
            [
                ([0.25, 0.5, 0.25], [0.1, 0.8, 0.6, 0.3]),
                ([0.1, 0.2, 0.7], [0.95, 0.05, 0.25]),
                ([0.6, 0.4], [0.7]),
            ],
            _draw_numbers,
            weight=2,
        ),
        # These are exact in binary, so every way of adding them gives the same borders.
        Property(
            "Numbers on a border",
            [([0.25, 0.5, 0.25], [0.25, 0.75, 0.0]), ([0.5, 0.5], [0.5])],
        ),
        Property(
            "Tokens of probability 0",
            [([0.0, 1.0], [0.0, 0.9]), ([0.5, 0, 0, 0.5, 0], [0.4, 0.5, BELOW_ONE])],
        ),
        Property("A large vocabulary", [(_large_row(), [0.0003, 0.41, 0.9999])]),
    ],
    axes="V M",
    integers=True,
    mistakes=likes(_WRONG_SAMPLE),
    hints=[
        "Where does each token's piece of the line end? `np.cumsum` gives all the ends at once.",
        "For one number u, count the pieces that end at u or before it. What is that count?",
        "Compare the (V,) running totals with `u[:, None]`, which gives an (M, V) table, and count "
        "along each row. A loop over `u` is fine too. Use no random numbers of your own.",
    ],
)


def _ranks(values: Array) -> Array:
    """0 for the largest, 1 for the next, and so on."""
    return np.argsort(np.argsort(-values, kind="stable"))


def top_k(logits: Array, k: int) -> Array:
    return _ranks(logits) < k


def _draw_logits(rng: Rng) -> Args:
    logits = np.log(_small_row(rng)) + 3
    return logits, int(rng.integers(2, len(logits)))


_WRONG_TOP_K = {
    "Keeps the smallest: You keep the k smallest scores. NumPy sorts from small to large.":
        lambda z, k: top_k(-z, k),
    "Takes positions for ranks: `np.argsort` says which token is in each place, not which place "
    "each token has.": [lambda z, k: np.argsort(-z) < k, lambda z, k: np.argsort(z) >= len(z) - k],
    "Returns positions: These are the positions of the k largest scores, not a mask.":
        [lambda z, k: np.argsort(-z)[:k], lambda z, k: np.argsort(z)[-k:]],
    "Fails when k is above V: When k is larger than the vocabulary there is no k-th largest score, "
    "and every token should stay.":
        [lambda z, k: z >= np.sort(z)[-k],
         lambda z, k: z >= np.partition(z, -k)[-k],
         lambda z, k: np.isin(np.arange(len(z)), np.argsort(z)[len(z) - k :])],
}  # fmt: skip
TOP_K = Exercise(
    top_k,
    [
        Property(
            "Ordinary scores",
            [([1.0, 3, 0, 2], 2), ([0.5, -1, 2], 1), ([2.0, -3, 0.5, 4, 1], 3)],
            _draw_logits,
            weight=2,
        ),
        Property(
            "Negative scores",
            [([-3.0, -1, -2], 1), ([-900.0, -2000, -800, -1500], 3), ([-3e99, -1e99, -2e99], 2)],
        ),
        # None compete for the last place, where any choice is right.
        Property("Equal scores", [([2.0, 0, 2, 1], 2), ([1.0, 3, 0, 1, 0], 3)]),
        Property("k is V or more", [([1.0, 3, 2], 3), ([1.0, 3, 2], 4), ([2.0, 0], 50)]),
        Property("A large vocabulary", [(np.log(_large_row()), 40)]),
    ],
    axes="V -",
    mistakes=likes(_WRONG_TOP_K),
    hints=[
        "Try `np.argsort` on the example. What does each number in its result mean?",
        "`np.argsort` lists the positions from the smallest score to the largest. Which part of "
        "that list do you need?",
        "Start with a mask that is all False: `np.zeros(len(logits), dtype=bool)`. Set it to True "
        "at the last k positions of the sorted list. A slice may be longer than its array.",
    ],
)


def _sorted_totals(p: Array) -> Array:
    return np.cumsum(np.sort(p)[::-1])


def _stays_in_sorted_order(p: Array, threshold: float) -> Array:
    total_before = np.append(0, _sorted_totals(p)[:-1])
    return total_before < threshold


def top_p(p: Array, threshold: float) -> Array:
    return _stays_in_sorted_order(p, threshold)[_ranks(p)]


def top_p_draft(p: Array, threshold: float) -> Array:
    order = np.argsort(-p)
    totals = np.cumsum(p[order])
    stays = np.append(0, totals[:-1]) < threshold
    return stays[order]


def _draw_threshold(rng: Rng) -> Args:
    return _small_row(rng), float(rng.uniform(0.3, 0.95))


_WRONG_TOP_P = {
    "Sorts the mask a second time: The right number of tokens stay, but not the right ones. The "
    "mask is in sorted order, and reading it at `order` shuffles it again instead of undoing that.":
        top_p_draft,
    "Leaves the mask in sorted order: The mask is still in sorted order, so it always keeps the "
    "first tokens of the vocabulary.": _stays_in_sorted_order,
    "Drops the token that crosses the threshold: The tokens that stay add up to less than the "
    "threshold, and sometimes none stays.":
        [lambda p, t: (_sorted_totals(p) <= t)[_ranks(p)],
         lambda p, t: (_sorted_totals(p) < t)[_ranks(p)]],
    "Does not sort: You add up the probabilities in the order of the vocabulary, not from the most "
    "likely token down.": lambda p, t: np.cumsum(p) - p < t,
    "Compares each probability with the threshold: The threshold is for the total of the tokens "
    "that stay, not for each one alone.": [lambda p, t: p >= t, lambda p, t: p >= 1 - t],
}  # fmt: skip
TOP_P = Exercise(
    top_p,
    [
        Property(
            "Tokens in any order",
            [
                ([0.3, 0.1, 0.6], 0.8),
                ([0.1, 0.6, 0.3], 0.7),
                ([0.6, 0.3, 0.1], 0.8),
                ([0.15, 0.5, 0.05, 0.3], 0.9),
            ],
            _draw_threshold,
            weight=2,
        ),
        Property("One token is enough", [([0.03, 0.95, 0.02], 0.9), ([0.4, 0.6], 0.01)]),
        # These are exact in binary, so every way of adding them gives the same totals.
        Property(
            "A total equal to the threshold",
            [([0.25, 0.0625, 0.5, 0.1875], 0.75), ([0.125, 0.5, 0.375], 0.5)],
        ),
        Property("Equal tokens", [([0.4, 0.05, 0.4, 0.15], 0.7), ([0.2, 0.5, 0.1, 0.2], 0.8)]),
        Property("Tokens of probability 0", [([0.0, 0.7, 0, 0.3], 0.99)]),
        Property("A large vocabulary", [(_large_row(), 0.9)]),
    ],
    uses=[TOP_K],
    draft=top_p_draft,
    axes="V -",
    mistakes=likes(_WRONG_TOP_P),
    hints=[
        "Print `order` and `stays` for three tokens, in several orders. For which orders does the "
        "draft keep the wrong token?",
        "`stays[0]` is about the most likely token, whose number is `order[0]`. Where in the "
        "result does it belong, and where does the draft put it?",
        "Make an empty mask, and put `order` on the left of the assignment: write into the mask at "
        "those positions. Or count the tokens that stay, and call your `top_k`.",
    ],
)

LESSON = Lesson("11_next_token", "The next token", [PERPLEXITY, SAMPLE, TOP_K, TOP_P])
