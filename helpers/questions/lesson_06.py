"""Questions for "A message filter"."""

import numpy as np

from ..checking.exercise import Array
from ..exercises.lesson_06 import confusion_draft
from . import Choice, Counterexample, Number, Written

MAX_CLASSES = 20


def _all_are_classes(labels: Array, predictions: Array, classes: int) -> bool:
    both = np.concatenate([labels, predictions])
    return bool(both.min() >= 0 and both.max() < classes <= MAX_CLASSES)


QUESTIONS = [
    Number(
        "recall_row_of_a_batch",
        [0.1, 0.25, -0.35],
        "p − Y is [0.2, 0.5, −0.7], and this message is one half of the mean.",
        wrong=[
            ([0.2, 0.5, -0.7], "That is p − Y. How much of the mean loss is this message?"),
            ([-0.1, -0.25, 0.35], "That points downhill. The gradient is prediction minus truth."),
            ([0.1, -0.25, 0.15], "Labels count from 0, so the label 2 is the last class."),
        ],
    ),
    Choice(
        "recall_same_probabilities",
        right="c",
        replies={
            "a": "Doubling keeps the order, but doubles the differences, like a low temperature.",
            "b": "The winner is the same, but its lead has grown.",
            "c": "Every score has risen by 2, and only differences matter.",
        },
    ),
    Number(
        "loss_at_zero_weights",
        np.log(3),
        "All scores are 0, so every class gets a third, and every message costs ln 3.",
        wrong=[
            (0, "The scores are 0. But what probabilities does softmax make of them?"),
            (1 / 3, "That is the probability of the right label. The loss is −ln of it."),
            (np.log(2), "That is the price of guessing between two classes. We have three."),
            (182 * np.log(3), "That is the sum over the messages. The loss is their mean."),
            (np.inf, "A score of 0 is not a probability of 0. Its exponential is 1."),
        ],
    ),
    Number(
        "gradient_of_a_word",
        [0, -0.5, 0.5],
        "It is 1 × the first signal + 2 × the second. We step against the gradient, so the word "
        "becomes a vote for advert and against phishing.",
        wrong=[
            (
                [-1 / 6, -1 / 6, 1 / 3],
                "That is the plain sum. A feature of 2 has twice the effect.",
            ),
            ([0, -0.25, 0.25], "You averaged. The signal has been divided by N already."),
            ([0, 0.5, -0.5], "That is the direction of the step. The gradient is its opposite."),
            ([1 / 3, -2 / 3, 1 / 3], "That is the second message's part. Add the first one's."),
        ],
    ),
    Choice(
        "validation_loss",
        right="b",
        replies={
            "a": "That would need a filter that is right and sure about every new message. With "
            "863 words for 182 messages, it can reach a low loss by memorising.",
            "b": "First it learns words that matter in new messages too. Later it only grows "
            "surer of accidents in the training set, and new messages gain nothing from that.",
            "c": "They share many words with the training messages, and so they share weights.",
        },
    ),
    Choice(
        "validation_accuracy",
        right="a",
        replies={
            "a": "Here it is exactly the same. The filter makes as many mistakes as before, but "
            "is surer of them, and that raises the loss. Only its confidence went bad.",
            "b": "The loss can rise without one more mistake. What else does the loss measure?",
            "c": "At the dot, the training messages are already right. Later steps mostly "
            "make the scores larger, and that changes few winners.",
        },
    ),
    Counterexample(
        "expose_confusion_matrix",
        "confusion_matrix",
        confusion_draft,
        "It shows when the same pair of label and prediction occurs twice. With index arrays, "
        "`+=` reads all the entries, adds 1, and writes them back, so no count passes 1.",
        requires=[
            (
                _all_are_classes,
                f"every value is from 0 to `classes` − 1. Use up to {MAX_CLASSES} classes.",
            )
        ],
    ),
    Choice(
        "spread_of_splits",
        right="c",
        replies={
            "a": "The data are the same, but other messages land in the test set each time.",
            "b": "With 82 test messages, a single message is already worth 1.2 points.",
            "c": "One of 82 test messages is worth 1.2 points, and a split can easily hold eight "
            "more hard ones than another. So one split's accuracy says little.",
            "d": "That would be 25 more mistakes in 82 messages. Chance is rarely so uneven.",
        },
    ),
    Number(
        "precision_and_recall",
        [0.3, 0.75],
        "Of the 50 that it stopped, 15 are fraud. Of the 20 frauds, it found 15. Its accuracy is "
        "96%, which is lower than the 98% of a model that stops nothing.",
        wrong=[
            ([0.75, 0.3], "They are swapped. Precision starts from what the model predicted."),
            ([0.96, 0.75], "0.96 is the accuracy. Precision looks only at the 50 that it stopped."),
            ([30, 75], "Those are the right numbers in per cent. Give them as fractions of 1."),
        ],
    ),
    Choice(
        "best_of_forty",
        right="d",
        replies={
            "a": "Its weights never saw them, but your friend's choice did. Choosing fits too.",
            "b": "It may be the best of them. But did it win by skill alone, on a small test set?",
            "c": "It learned from the training set as usual. Only the measurement is spoilt.",
            "d": "The winner of 40 noisy measurements is usually a lucky one. Choose on "
            "validation data, and keep the test set for the report.",
        },
    ),
    Written(
        "explain_a_weight",
        "A word's gradient is its feature times the signal, summed over the messages. Only "
        'messages with "password" count, and all are phishing. Their p − Y is negative for '
        "phishing and positive for normal, and descent steps the opposite way. As the filter "
        "gets those messages right, p comes near Y, so the signal and the steps shrink.",
    ),
]
