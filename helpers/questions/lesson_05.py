"""Questions for "CAN, step by step"."""

import numpy as np

from ..checking.exercise import Array
from ..exercises.lesson_05 import round_draft
from . import Choice, Counterexample, Number, Written


def are_distributions(rows: Array) -> bool:
    return bool((rows >= 0).all() and np.allclose(rows.sum(axis=-1), 1, atol=1e-3))


QUESTIONS = [
    Number(
        "recall_half_temperature",
        [0.1, 0.9],
        "Dividing by ½ doubles the scores, to [0, ln 9]. The exponentials are 1 and 9. So this "
        "temperature squares each probability, and then rescales the row.",
        wrong=[
            ([0.25, 0.75], "Adding to the scores changes nothing, but dividing them does."),
            (
                [1 / (1 + 3**0.5), 3**0.5 / (1 + 3**0.5)],
                "You halved the scores. They are divided by the temperature, and that is ½.",
            ),
            ([1 / 7, 6 / 7], "Twice ln 3 is not ln 6. What does doubling do to an exponential?"),
            ([1 / 8, 7 / 8], "A temperature divides the scores, not the probabilities."),
            ([1 / 16, 9 / 16], "Squaring is the right idea, but these do not sum to 1 yet."),
        ],
    ),
    Choice(
        "recall_possible_gradient",
        right="b",
        replies={
            "a": "That is the direction of a step downhill. The gradient points uphill.",
            "b": "It is p − Y for p = [0.4, 0.4, 0.2]: negative at the label, with a sum of 0.",
            "c": "The other scores affect the loss too, through the total. Add up the row.",
            "d": "The signs and the sum fit. But which probability, minus 1, would give −1.4?",
        },
    ),
    Choice(
        "can_breaks_the_tie",
        right="c",
        replies={
            "a": "That would trust the filter more than the prior. Only one message in ten is "
            "phishing, so all those votes suggest that the filter says it too easily.",
            "b": "Advert has received too little. But this row gives it 0, so it is not in the "
            "tie, and multiplying can never change a 0.",
            "c": "Normal should have 80% of the probability, and has 40%. Phishing should have "
            "10%, and has 57.5%. So this filter's votes for phishing are worth less.",
        },
    ),
    Number(
        "prior_alone",
        8 / 9,
        "The product is [0.4, 0, 0.05], and 0.4 / 0.45 is about 89%. CAN reached 92%. The extra "
        "push came from the confident rows, which showed that the filter favours phishing.",
        wrong=[
            (0.4, "That is the product. Now divide it by the row's sum."),
            (0.8, "That is the prior. The row also rules out advert, which changes the sum."),
            (0.92, "That is CAN's result, with the column step. Leave that step out."),
        ],
    ),
    Counterexample(
        "expose_can_round",
        "can_round",
        round_draft,
        "An uneven prior shows it. The draft multiplies a column by its prior and then divides "
        "it by its sum, so the prior cancels. The order of the steps matters.",
        requires=[
            (lambda stack, prior, alpha: are_distributions(stack), "each row is a distribution."),
            (lambda stack, prior, alpha: (prior > 0).all(), "the prior must be positive."),
            (lambda stack, prior, alpha: alpha > 0, "`alpha` must be positive."),
        ],
    ),
    Choice(
        "which_has_more_entropy",
        right="b",
        replies={
            "a": "Its winner is the least clear. But it has almost ruled out one class, so its "
            "entropy is only about ln 2. Entropy looks at all three.",
            "b": "It has a clear winner, but it rules out no class. So plain entropy can miss a "
            "near-tie like the first row, which is just the kind of row that CAN could help.",
            "c": "The log of 0.001 is large in size, but it is multiplied by 0.001.",
        },
    ),
    Choice(
        "empty_column",
        right="a",
        replies={
            "a": "The 0.001 is alone in its column, so step 1 turns it into 1, and advert wins. "
            "CAN takes a small column sum as proof that the filter neglects a class. With few or "
            "unusual confident rows, it corrects a fault that is not there.",
            "b": "Advert has 0.2 after step 2. But the row's other entries are then small, and "
            "step 3 divides by the row's sum.",
            "c": "Step 1 divides that 0.001 by its column's sum. What else is in the column?",
            "d": "The confident rows do not vote. They only add to the sums that we divide by.",
        },
    ),
    Choice(
        "many_rounds",
        right="d",
        replies={
            "a": "The steps get smaller as the columns come nearer to the prior. And what can "
            "scaling do to the row [0, 0, 1]?",
            "b": "That is what the rounds aim for. But follow the row [0, 0, 1] through a round.",
            "c": "Step 1 does make them equal, and step 2 then multiplies them by the prior.",
            "d": "Scaling never changes a zero, so [0, 0, 1] stays pure phishing, and it is one "
            "row in four. Without zeros, the means do reach the prior. The next cell shows both.",
        },
    ),
    Number(
        "can_by_hand",
        [0.25, 0.75],
        "The stack's column sums are 3 and 1, so the row becomes [1/6, 1/2]. An even prior "
        "changes no ratio, and rescaling gives [1/4, 3/4]: away from the filter's favourite.",
        wrong=[
            ([0.5, 0.5], "An even prior does nothing in step 2. But step 1 still acts."),
            ([1 / 6, 5 / 6], "The uncertain row is in the stack too, so it adds to the sums."),
            ([0.75, 0.25], "You multiplied by the column sums. Step 1 divides by them."),
            ([1 / 6, 0.5], "That is the row after step 1. It must end with a sum of 1."),
        ],
    ),
    Choice(
        "scale_each_message",
        right="a",
        replies={
            "a": "A message is a row, and a diagonal matrix on the left scales the rows. With "
            "broadcasting, `[:, None]` does the same.",
            "b": "On the right it scales the columns, which gives each class a temperature.",
            "c": "`*` multiplies entry by entry, so everything off the diagonal becomes 0.",
            "d": "Broadcasting lines the temperatures up with the columns. It runs only because 3 "
            "= 3.",
        },
    ),
    Written(
        "explain_can",
        "CAN divides each class by its total in that day's confident rows, so the answer depends "
        "on the other messages. If Monday had many confident scams, CAN concluded that the filter "
        "says phishing too easily, and lowered it. That helps if the filter really has this "
        "fault. It is a mistake if Monday really had more scams, so that the prior was false.",
    ),
]
