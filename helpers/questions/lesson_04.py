"""Questions for "The gradient"."""

import numpy as np

from ..exercises.lesson_04 import descent_draft
from . import Choice, Counterexample, Number, Written

QUESTIONS = [
    Number(
        "recall_equal_scores",
        np.log(5),
        "Each class gets 1/5, so each message costs ln 5. The mean of eight equal losses is the "
        "same number.",
        wrong=[
            (8 * np.log(5), "That is the sum of the losses. L is their mean."),
            (np.log(8), "The probability is shared among the classes, not among the messages."),
            (0, "Scores of 0 give equal probabilities. A loss of 0 needs a probability of 1."),
            (np.log(5) / 8, "The mean adds all eight losses before it divides by 8."),
            (0.2, "That is the label's probability. The loss is −ln of it."),
        ],
    ),
    Number(
        "recall_shifted_loss",
        0.4,
        "The differences between the scores are the same, so the probabilities and the loss are "
        "too.",
        wrong=[
            (
                3.4,
                "The log-sum-exp does rise by 3. But so does the label's score, which is "
                "subtracted from it.",
            ),
            (
                -2.6,
                "The label's score does rise by 3, but so do all the others. And a loss is never "
                "negative.",
            ),
        ],
    ),
    Choice(
        "which_wrong_score",
        right="a",
        replies={
            "a": "Lowering either score by 0.01 shrinks its exponential by about 1%. The "
            "exponential for normal is seven times as large, so the total falls seven times as "
            "much, and so does the loss.",
            "b": "Phishing has very little probability to give up. Which class is taking the most "
            "away from advert?",
            "c": "Each exponential shrinks by the same 1%. But are the two exponentials the same "
            "size?",
            "d": "The loss mentions only the label's probability. But that is a fraction, and "
            "every score is in its denominator.",
        },
    ),
    Number(
        "guess_the_gradient",
        [0.6, 0.3, -0.9],
        "A wrong class's slope is its probability. The label's slope is its probability minus 1. "
        "After the next exercise we will see why.",
        wrong=[
            (
                [0.6, 0.3, -0.1],
                "Minus p fits the label advert, but not the label normal. There p is 0.25, and "
                "the slope is −0.75.",
            ),
            (
                [-0.6, -0.3, 0.9],
                "That is the way that the scores should move. The slopes have the opposite signs: "
                "raising a wrong score raises the loss.",
            ),
            (
                [0.6, -0.7, 0.1],
                "That is the gradient for the label advert. This message is phishing, the last "
                "class.",
            ),
            (
                [0.45, 0.45, -0.9],
                "The label's slope is right. But the wrong classes do not share equally: the "
                "likelier one matters more.",
            ),
            (
                [0, 0, -0.9],
                "The label's slope is right. But the wrong classes had slopes too, in the hand "
                "example.",
            ),
        ],
    ),
    Choice(
        "a_tiny_nudge",
        right="d",
        replies={
            "a": "On paper, a smaller h is always better. But a float keeps only about 16 digits. "
            "What is 0.693 + 1e-20 in floats?",
            "b": "We do divide by a tiny number. But look at the top of the fraction: are the two "
            "losses different at all?",
            "c": "That would need 0 / 0. A float can hold 2e-20 by itself, so the bottom of the "
            "fraction is not 0.",
            "d": "A float keeps about 16 digits, so 0.693 + 1e-20 is stored as 0.693. The two "
            "losses are identical, and their difference is 0. Long before that, rounding starts "
            "to spoil the slope.",
        },
    ),
    Number(
        "slope_in_a_batch",
        -0.1,
        "L is the mean of five losses, and this score affects only one of them. So its slope is "
        "divided by 5.",
        wrong=[
            (-0.5, "That is the slope of this message's own loss, or of a sum. L is a mean."),
            (-0.125, "With four other messages, the batch has five."),
            (-2.5, "In a larger batch, one message counts for less, not for more."),
            (0.1, "The size is right. But raising the label's score still lowers the loss."),
        ],
    ),
    Counterexample(
        "expose_descent_step",
        "descent_step",
        descent_draft,
        "There are two bugs, so look for two signs: the draft changed its input, and its result "
        "differs from the right one. (This cell always passes the scores as floats.)",
        requires=[(lambda logits, labels, rate: rate > 0, "the learning rate is positive.")],
    ),
    Choice(
        "squared_error_when_wrong",
        right="b",
        replies={
            "a": "The lead is four times as large, but the squared error sees only probabilities. "
            "How much does p move when you change a score that leads by 8?",
            "b": "With a lead of 8, softmax is almost flat: moving a score hardly moves p, so it "
            "hardly moves the squared error. Learning stops just when the filter is most wrong. "
            "The logarithm in cross-entropy undoes that flatness.",
            "c": "Cross-entropy's gradient does that. The squared error does grow, but the "
            "question is its slope. How much does p move when you change a score that leads by 8?",
        },
    ),
    Choice(
        "a_possible_gradient",
        right="c",
        replies={
            "a": "Add up the three slopes. What must they sum to?",
            "b": "It sums to 0. But the label's slope is p − 1. Which probability would give −1.5?",
            "c": "It is p − Y for p = [0.1, 0.6, 0.3] and the label advert. It sums to 0, only "
            "the label's slope is negative, and none is beyond ±1.",
            "d": "It sums to 0. But a wrong class's slope is a probability. How many slopes can "
            "be negative?",
        },
    ),
    Number(
        "read_a_gradient",
        [0.2, 0.2, 0.6],
        "Multiply by N = 4 to get p − Y = [0.2, −0.8, 0.6]. The negative entry marks the label, "
        "so add 1 there.",
        wrong=[
            (
                [0.05, 0.8, 0.15],
                "That would be right for a batch of one. This row has been divided by N.",
            ),
            ([0.2, -0.8, 0.6], "That is p − Y. One step is left: add Y back."),
            ([0.2, 0.8, 0.6], "These sum to more than 1. The label's entry is p − 1, not −p."),
        ],
    ),
    Written(
        "why_wrong_scores_move",
        "The label's probability is its exponential divided by the total, and every score is in "
        "that total. So lowering a wrong score raises the label's probability. A wrong class's "
        "slope is its own probability, so the wrong class that the filter believed most moves "
        "down most. A class that is already near 0 hardly moves.",
    ),
]
