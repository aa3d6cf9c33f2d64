"""Questions for "Likelihood and information"."""

import numpy as np

from ..exercises.lesson_09 import smooth_labels_draft
from . import Choice, Counterexample, Number, Written

QUESTIONS = [
    Number(
        "recall_lead_of_three_to_one",
        np.log(3),
        "A difference of scores is the logarithm of the ratio of the probabilities: ln 3.",
        wrong=[
            (3, "That is the ratio of the exponentials. Which lead has the exponential 3?"),
            (0.5, "That is the difference of the probabilities. Scores decide their ratio."),
        ],
    ),
    Choice(
        "recall_gradient_for_soft_label",
        right="b",
        replies={
            "a": "That is the way downhill. The gradient points uphill.",
            "b": "Prediction minus truth, as for a one-hot label. It is zero exactly when p = t.",
            "c": "That is the gradient for the probabilities. We will meet it later in this "
            "lesson, but the question asks about the scores.",
        },
    ),
    Choice(
        "most_likely_guess",
        right="c",
        replies={
            "a": "It is perfect on the two adverts. But the likelihood is a product, and what does "
            "this filter give to the other two labels?",
            "b": "That gives (⅓)⁴ = 1/81. Advert occurs twice in the product, so it pays to move "
            "some probability there.",
            "c": "It gives ¼ × ½ × ½ × ¼ = 1/64, against 1/81 for the even guess and 0 for the "
            "sure one. No distribution does better than the labels' own frequencies.",
        },
    ),
    Number(
        "questions_with_the_wrong_plan",
        1.75,
        "Normal takes 1 question, and the other two take 2. The labels still come with their true "
        "frequencies: ¼ × 1 + ½ × 2 + ¼ × 2 = 1.75.",
        wrong=[
            (1.5, "That is what your friend expects. But how often does normal really come?"),
            (
                5 / 3,
                "The three labels are not equally frequent. Weight each by how often it comes.",
            ),
            (2, "Not every label takes two questions. A normal message takes only one."),
        ],
    ),
    Choice(
        "worse_direction",
        right="a",
        replies={
            "a": "Half of the labels are ones that this filter called impossible, so its "
            "divergence is infinite. The other filter wastes half of its probability, and pays "
            "only ln 2. The order of the arguments matters: KL is not a distance.",
            "b": "It gives ½ to every label that comes, and pays ln 2 each time. What does the "
            "other filter pay when a phishing message comes?",
            "c": "A distance would be the same both ways. But the average is taken over the labels "
            "that really come, and those differ in the two cases.",
        },
    ),
    Number(
        "lead_with_smoothing",
        np.log(8),
        "Training stops at p = t, where the label is 0.8 / 0.1 = 8 times as likely as another "
        "class. That is a lead of ln 8 = 2.08. A one-hot target would ask for an infinite lead.",
        wrong=[
            (np.inf, "That is so for a one-hot target. Here the gradient p − t can reach zero."),
            (0.7, "That is the difference of the probabilities. A lead is the log of their ratio."),
            (8, "That is the ratio of the probabilities. Which lead gives that ratio?"),
            (np.log(4), "Compare the label with one other class, not with both together."),
        ],
    ),
    Counterexample(
        "expose_smooth_labels",
        "smooth_labels",
        smooth_labels_draft,
        "The draft is right only when every class occurs equally often in the batch. With the "
        "single label `[1]` it smooths nothing at all. Which line looks at the other messages?",
        requires=[
            (lambda labels, classes, amount: 2 <= classes <= 50, "use from 2 to 50 classes."),
            (
                lambda labels, classes, amount: labels.min() >= 0 and labels.max() < classes,
                "each label lies from 0 to `classes` − 1.",
            ),
            (lambda labels, classes, amount: 0 <= amount <= 1, "`amount` lies from 0 to 1."),
        ],
    ),
    Number(
        "sum_of_a_jacobian_column",
        0,
        "The probabilities sum to 1 before the nudge and after it. What advert gains, the other "
        "two lose.",
        wrong=[
            (1, "The probabilities sum to 1. The question is about how they change."),
            (0.25, "That is the slope for advert alone. What happens to the other two?"),
        ],
    ),
    Choice(
        "why_no_stall",
        right="c",
        replies={
            "a": "The Jacobian belongs to softmax and depends only on p. It is the same for both.",
            "b": "Each sum has only three terms, and their signs differ. What is each entry "
            "multiplied by?",
            "c": "The signal that it sends is −1/p at the label, and the label's row of the "
            "Jacobian has the factor p. The two cancel, however small p is. Squared error sends "
            "back at most 1, which the Jacobian shrinks to almost nothing.",
        },
    ),
    Number(
        "starting_bias",
        np.log(99),
        "With no evidence, the best prediction is the frequencies, [0.99, 0.01]. That is a lead of "
        "ln 99 = 4.6. Starting a bias there saves the first steps of training.",
        wrong=[
            (0, "That predicts a half each. Which prediction makes these labels most likely?"),
            (99, "That is the ratio of the probabilities. Which lead gives that ratio?"),
            (
                0.98,
                "That is the difference of the probabilities. A lead is the log of their ratio.",
            ),
        ],
        tolerance=0.1,
    ),
    Choice(
        "loss_after_smoothing",
        right="b",
        replies={
            "a": "The two losses are measured against different targets. What would a perfect "
            "filter pay against [0.8, 0.1, 0.1]?",
            "b": "The entropy of [0.8, 0.1, 0.1] is 0.639, so only 0.011 of the 0.65 is the "
            "filter's fault. To compare the two filters, measure both against the same validation "
            "labels.",
            "c": "No amount of training can bring the loss below the entropy of the targets. Work "
            "that out with your `entropy`.",
        },
    ),
    Written(
        "explain_loss_floor",
        "The loss is the entropy of the labels plus the KL divergence from them to the filter. If "
        "messages that look alike have different labels, the entropy is above 0, and even a filter "
        "that gives the true probabilities pays it. Training can remove only the divergence. To "
        "lower the entropy, the filter needs features that tell those messages apart.",
    ),
]
