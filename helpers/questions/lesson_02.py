"""Questions for "Stable shifting"."""

import numpy as np

from ..exercises.lesson_02 import masked_draft
from . import Choice, Counterexample, Number, Written

QUESTIONS = [
    Number(
        "recall_softmax_by_hand",
        [0.6, 0.2, 0.2],
        "The exponentials are [3, 1, 1], and their total is 5.",
        wrong=[
            (
                [1, 0, 0],
                "That divides the scores by their total. Take exponentials first: what is "
                "`exp(0)`?",
            ),
            ([3, 1, 1], "Those are the exponentials. One step is left, to make them sum to 1."),
            (
                [0.75, 0.25, 0.25],
                "These sum to more than 1. The total includes all three exponentials.",
            ),
        ],
    ),
    Choice(
        "recall_low_temperature",
        right="a",
        replies={
            "a": "The scores become [30, 10, 0]. A low temperature stretches the differences, so "
            "the leader takes nearly everything.",
            "b": "A high temperature does that. Dividing by 0.1 is the same as multiplying by 10.",
            "c": "Adding the same number to every score changes nothing. Dividing changes the "
            "differences.",
        },
    ),
    Choice(
        "one_huge_score",
        right="d",
        replies={
            "a": "That is the right softmax. But the computer must first form `exp(1000)`, and "
            "1000 is above the limit.",
            "b": "The first exponential is `inf`. But so is the total that it is divided by.",
            "c": "The total is `inf`, but the last two exponentials are just 1. What is 1 divided "
            "by infinity?",
            "d": "The exponentials are [inf, 1, 1], and their total is infinite too. Infinity "
            "divided by infinity has no sensible value, so it is `nan`. But 1 divided by infinity "
            "is 0.",
        },
    ),
    Choice(
        "very_negative_scores",
        right="b",
        replies={
            "a": "Its exponentials become [1, 0, 0]. Two underflow, but the total is 1, so the "
            "division works. What is the other row's total?",
            "b": "Every exponential underflows, so each probability is 0 / 0, which is `nan`. In "
            "the other row the total is 1, and [1, 0, 0] is as close to the truth as floats can "
            "get.",
            "c": "Both rows underflow, but a 0 on top of a fraction does no harm. Work out each "
            "row's total.",
            "d": "Nothing overflows here. But `exp(-800)` is stored as 0. Work out each row's "
            "total.",
        },
    ),
    Choice(
        "a_safe_shift",
        right="c",
        replies={
            "a": "That is the minimum. It leaves [1800, 0], and `exp(1800)` overflows.",
            "b": "That is the mean. It centres the row, as [900, −900], but `exp(900)` still "
            "overflows.",
            "c": "The row becomes [400, −1400]. The first exponential fits in float64, and the "
            "other underflows harmlessly. What matters is where the largest score lands: not too "
            "high, and not too low.",
            "d": "That gives [−1000, −2800]. Nothing overflows, but both exponentials underflow, "
            "and we get 0 / 0.",
        },
    ),
    Number(
        "shift_in_place",
        [-4, 0],
        "`np.asarray` does not copy an array, so `z` is another name for `mine`, and `-=` writes "
        "into it. Both are now [−2, 0]. The function's result is right, but it has damaged its "
        "caller's data. `z = z - z.max()` would make a new array.",
        wrong=[
            (
                [3, 7],
                "That would be true if `mine` were still [5, 7]. Does `np.asarray` make a copy of "
                "something that is already an array?",
            ),
            (
                [-2, 0],
                "That is `shifted`. The code prints `mine + shifted`: what is in `mine` by then?",
            ),
            ([10, 14], "`z -= z.max()` does change `z`. The question is what else it changes."),
        ],
    ),
    Number(
        "logsumexp_of_a_tie",
        20 + np.log(2),
        "The sum is `2 * exp(20)`. The log of a product is a sum of logs, so we get ln 2 + 20.",
        wrong=[
            (
                40,
                "The log does not undo each exponential separately: ln(a + b) is not ln a + ln b. "
                "Write the sum as 2 times something.",
            ),
            (20, "That is the log of one term. The sum is twice as large."),
            (np.log(40), "That is the log of the sum of the scores. Exponentiate them first."),
            (20 * np.log(2), "The log of a product is the sum of the logs, not their product."),
        ],
        tolerance=0.05,
    ),
    Counterexample(
        "expose_masked_softmax",
        "masked_softmax",
        masked_draft,
        "The draft fails when a forbidden score is far above every allowed one. Its algebra is "
        "right, and its softmax is stable. So look at `kept` for such an input: what is in it, "
        "and why?",
        requires=[
            (lambda logits, allowed: allowed.any(axis=1).all(), "each row needs a `True`."),
            (lambda logits, allowed: logits.shape[1] > 1, "a row needs two scores or more."),
        ],
    ),
    Number(
        "coldest_safe_temperature",
        3 / np.log(65504),
        "The largest score becomes 3 / T, and float16 overflows above 11.09. So T must stay above "
        "3 / 11.09. Small scores and an ordinary temperature are enough to break the naive "
        "formula.",
        wrong=[
            (
                np.log(65504) / 3,
                "That fraction is upside down. The scores are divided by T, so solve 3 / T = "
                "11.09.",
            ),
            (0.28, "That one is just safe: 3 / 0.28 is 10.7. Which T gives exactly 11.09?"),
            (3 / 709.78, "That is the limit in float64. Float16 overflows much sooner."),
            (
                4 / np.log(65504),
                "Each score is exponentiated by itself, so the largest score decides, not their "
                "sum.",
            ),
        ],
    ),
    Choice(
        "a_very_wide_row",
        right="a",
        replies={
            "a": "Every exponential is 1, but their sum, 128,000, overflows to `inf`. And `1 / "
            "inf` is 0. The shift protects the exponentials, not the sum. The cure is to add them "
            "up in float32.",
            "b": "That is the true answer. But first the computer must store the sum of the "
            "exponentials. How large is it?",
            "c": "`nan` comes from `inf / inf` or `0 / 0`. After the shift, what is on top of "
            "each fraction?",
            "d": "A float does not stop at its largest value. What does a larger result become?",
        },
    ),
    Written(
        "why_not_clip",
        "Softmax depends on the differences between scores, and clipping changes them. [60, 100] "
        "becomes [50, 50], which gives a half each, when the truth is almost [0, 1]. A shift "
        "keeps every difference, so it changes nothing. Clipping also does not help a row like "
        "[−800, −800].",
    ),
]
