"""Questions for "From scores to a distribution"."""

import numpy as np

from ..exercises.lesson_01 import tempered_draft
from . import Choice, Counterexample, Number, Written

QUESTIONS = [
    Choice(
        "divide_by_the_total",
        right="c",
        replies={
            "a": "That is what we would want. But the total is −8. What does dividing by a "
            "negative number do to the order?",
            "b": "The scores are negative, but so is their total, −8. What is the sign of −1 / −8?",
            "c": "The total is −8, so we get [1/8, 2/8, 5/8]. It looks like a good distribution, "
            "but the lowest score has won. Other scores give negative shares, or a total of 0.",
        },
    ),
    Number(
        "raise_another_score",
        1 / 8,
        "The exponentials are now [5, 2, 1], with the total 8. The score for phishing did not "
        "move, but its probability was halved: the classes compete for a total of 1.",
        wrong=[
            (
                1 / 4,
                "Its exponential is still 1. But it is divided by the total, and the total has "
                "changed.",
            ),
            (0, "A score of 0 does not mean impossible. Its exponential is 1."),
            (
                1 / 9,
                "The new exponential for normal, 5, replaces the old one. It is not added to it.",
            ),
            (5 / 8, "That is the probability of normal. Phishing is the last class."),
        ],
    ),
    Choice(
        "forget_keepdims",
        right="a",
        replies={
            "a": "The row totals form a flat array of shape (3,). NumPy lines shapes up from the "
            "right, so it pairs them with the columns. There is no error, and the numbers are "
            "wrong. With a (2, 3) batch you would get an error.",
            "b": "That is what we meant. But the totals have shape (3,), and nothing in that "
            "shape says that they came from rows. NumPy lines shapes up from the right.",
            "c": "`axis=1` still adds along each row, so these are row totals. The question is "
            "where NumPy puts them.",
            "d": "Shapes may differ, if they match from the right. A (2, 3) batch has 2 totals "
            "for 3 columns, and fails. How many totals and columns are there here?",
        },
    ),
    Choice(
        "surest_filter",
        right="b",
        replies={
            "a": "These are the largest scores, but the other classes have large scores too. How "
            "far ahead is normal?",
            "b": "Normal leads by 3 here, and by only 1 and 2 in the other rows. Its "
            "probabilities are 0.58 in a, 0.91 in b and 0.79 in c. The size and sign of one score "
            "tell you nothing.",
            "c": "A score of 0 is not a probability of 0, and a negative score is not a bad one. "
            "Compare how far normal is ahead in each row.",
        },
    ),
    Choice(
        "accuracy_when_hot",
        right="d",
        replies={
            "a": "Each probability does come close to a third. But the filter does not choose at "
            "random: it takes the largest, however small its lead.",
            "b": "For a prediction to change, one score must pass another. Can dividing both by "
            "100 do that?",
            "c": "The filter becomes less sure, but it has no new evidence. Does any score pass "
            "another?",
            "d": "Dividing by a positive number keeps the scores in order, so every argmax stays "
            "the same. Temperature changes only how sure the filter claims to be.",
        },
    ),
    Number(
        "cold_tie",
        [0.5, 0.5, 0],
        "The gap to phishing grows without limit, so its share goes to 0. The gap between the "
        "first two is 0 at every temperature, so they share the rest equally.",
        wrong=[
            (
                [1, 0, 0],
                "`np.argmax` would take the first of a tie. Softmax always gives equal scores "
                "equal shares.",
            ),
            (
                [1 / 3, 1 / 3, 1 / 3],
                "That happens when T is very high. Dividing by a small T makes the gaps larger.",
            ),
            ([1, 1, 0], "Both top scores win, but the probabilities must still sum to 1."),
        ],
    ),
    Counterexample(
        "expose_tempered",
        "tempered",
        tempered_draft,
        "With two or more messages and different temperatures, the draft fails or gives wrong "
        "numbers. A square batch is the dangerous case: it runs, and every row sums to 1. Which "
        "scores does each temperature divide?",
        requires=[
            (lambda logits, temperatures: np.all(temperatures > 0), "temperatures are positive.")
        ],
    ),
    Number(
        "share_what_is_left",
        0.2,
        "The first two scores did not move, so normal is still twice as likely as advert. They "
        "share the remaining 0.3 in that ratio: 0.2 and 0.1.",
        wrong=[
            (0.6, "Its score is the same, but the total has grown. And 0.6 + 0.7 is more than 1."),
            (
                0.3,
                "The two classes do not lose equal amounts. The difference of their scores is "
                "fixed. What does that fix?",
            ),
            (0.15, "They do share 0.3, but not equally. Normal still has the higher score."),
            (0, "Normal does not pay for all of it. No finite score has a probability of 0."),
        ],
    ),
    Choice(
        "task_for_softmax",
        right="a",
        replies={
            "a": "Exactly one word comes next, so the words should compete for a total of 1. The "
            "number of classes does not matter. Language models do just this.",
            "b": "A photo can show a beach and a dog, and both should then be near 1. Softmax "
            "would make them compete. This is multi-label classification, which uses one sigmoid "
            "for each tag.",
            "c": "Softmax must give all its probability to the five illnesses, even for a healthy "
            "patient. And a patient can have two. It needs exactly one right class.",
        },
    ),
    Written(
        "one_score_alone",
        "One score alone says nothing, because adding the same number to every score leaves the "
        "probabilities unchanged. I would ask for the other two scores. With [0, 0, 9] phishing "
        "is almost certain, and with [15, 0, 9] it is very unlikely. Even then, only data can "
        "show whether the filter deserves to be so sure.",
    ),
]
