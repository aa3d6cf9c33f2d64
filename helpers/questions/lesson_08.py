"""Questions for "Calibration and priors"."""

from ..exercises.lesson_08 import apply_draft
from ..reference import ambiguity
from . import Choice, Counterexample, Number, Written
from .lesson_05 import are_distributions

QUESTIONS = [
    Choice(
        "recall_temperature_and_accuracy",
        right="d",
        replies={
            "a": "It becomes surer. But can dividing by a positive number change the winner?",
            "b": "Dividing by 0.5 doubles the scores, and the differences between them.",
            "c": "Dividing by 0.5 doubles the scores. And does that change their order?",
            "d": "The differences double, so the winner gets more. It is still the same winner.",
        },
    ),
    Number(
        "recall_missed_scams",
        5,
        "The last row holds the 20 phishing messages. It called 3 normal and 2 advert.",
        wrong=[
            (2, "The last column holds false alarms. The right labels are the rows."),
            (3, "Those were called normal. A scam that is called an advert is missed too."),
            (15, "Those are on the diagonal: the ones that it found."),
            (13, "Those are all its mistakes. Count only the messages that are phishing."),
        ],
    ),
    Choice(
        "how_sure_is_the_filter",
        right="a",
        replies={
            "a": "It is about as sure as on lesson 6's validation messages, and far less sure "
            "than it is right. Part of the gap to 87.8% is this split's luck. We will soon "
            "measure how much is left.",
            "b": "The filter never sees the test labels. How could it know that it was lucky?",
            "c": "Many models are too sure. But we stopped this one early, before it grew too "
            "sure.",
        },
    ),
    Choice(
        "temperature_for_the_digits",
        right="c",
        replies={
            "a": "The training digits would choose that. On new digits it does make mistakes.",
            "b": "Training lowers the loss of the 100 training digits. What did the validation "
            "loss do in lesson 6?",
            "c": "Once all 100 are right, the only way to lower the loss is to be surer. It is "
            "then too sure on new digits, and a high temperature shrinks its scores again.",
        },
    ),
    Number(
        "when_to_block",
        1 / 11,
        'Saying "normal" costs 10p on average, and saying "phishing" costs 1 − p. They are equal '
        "at p = 1/11. So it can be right to block a message that is probably harmless.",
        wrong=[
            (0.5, "That is the rule when both mistakes cost the same."),
            (0.1, "Nearly. A false alarm costs 1 only if the message is normal: 1 − p on average."),
            (0.9, "At 0.5, a miss already costs 5 on average, and a false alarm only 0.5."),
            (10 / 11, "That would suit an expensive false alarm. Here the miss is expensive."),
        ],
        tolerance=0.002,
    ),
    Number(
        "rarer_scams",
        4 / 13,
        "0.2 × 0.9 = 0.18 for normal, and 0.8 × 0.1 = 0.08 for phishing. Then 0.08 / 0.26 is "
        "about 31%. The words favour phishing 4 to 1, but normal is 9 times as common.",
        wrong=[
            (0.8, "That holds where both classes are equally common. Your phone is different."),
            (0.1, "That is the prior alone. The words are still evidence."),
            (0.08, "That is the product. Do the same for normal, and rescale the two."),
            (0.16, "You exchanged the priors. Do the same for normal, and rescale the two."),
            (9 / 13, "That is the probability of normal."),
        ],
    ),
    Counterexample(
        "expose_apply_can",
        "apply_can",
        apply_draft,
        "It shows when an uncertain row comes before a confident one. Every row's numbers are "
        "right, but the draft moves the uncertain rows to the end, away from their labels.",
        requires=[
            (lambda p, prior, threshold: are_distributions(p), "each row is a distribution."),
            (lambda p, prior, threshold: p.shape[1] > 1, "there are two classes or more."),
            (lambda p, prior, threshold: (prior > 0).all(), "the prior must be positive."),
            (
                lambda p, prior, threshold: (ambiguity(p) < threshold).any(),
                "at least one row must be confident, such as `[0.05, 0.95]` at the threshold 0.75.",
            ),
        ],
    ),
    Choice(
        "stale_prior",
        right="b",
        replies={
            "a": "The given prior equals the training prior. But CAN never sees the training "
            "prior. What does it divide by?",
            "b": "Re-weighting multiplies and divides by the same prior. CAN sees many confident "
            "0s and few 9s, blames the model, and pushes uncertain rows towards the rare digits.",
            "c": "Re-weighting compares the given prior with the training prior. Do they differ?",
            "d": "CAN does. But by which factor does re-weighting multiply each class here?",
        },
    ),
    Choice(
        "filter_that_reads_nothing",
        right="a",
        replies={
            "a": 'It always says "normal" with the confidence 0.46, and is right 46% of the time. '
            "It is calibrated, and useless. So report the loss or the accuracy beside the ECE.",
            "b": "That is its distance from a third. The ECE compares confidence with accuracy.",
            "c": "That is its confidence. The ECE is the gap between that and its accuracy.",
            "d": "That is how often it is wrong. But does it claim to be right more often?",
        },
    ),
    Choice(
        "winter_clinic",
        right="c",
        replies={
            "a": "A temperature favours no class. Its negative answers would become surer too.",
            "b": "The factor belongs on the probability. On a score it would be + ln 5, and a "
            "negative score times 5 even falls.",
            "c": "This is label shift: only the classes' frequencies have changed. Divide by the "
            "summer prior, multiply by the winter one, and rescale.",
            "d": "The same cough is more likely to be flu when more people have flu.",
        },
    ),
    Written(
        "explain_calibration",
        "If all mistakes cost the same, the best decision is the likeliest class, and a "
        "temperature never changes which class that is. Then the friend is right. If costs "
        "differ, the decision depends on whether a probability passes some value, such as 1/11. "
        "An overconfident filter that says 2% when the truth is 15% then lets scams through.",
    ),
]
