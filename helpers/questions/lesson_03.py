"""Questions for "Cross-entropy"."""

import numpy as np

from ..exercises.lesson_03 import loss_draft
from . import Choice, Counterexample, Number, Written

QUESTIONS = [
    Number(
        "recall_a_lead",
        0.8,
        "A lead of ln 4 means four times as likely. The exponentials are in the ratio 4 to 1, so "
        "the first class gets 4/5.",
        wrong=[
            (0.75, "That is three times as likely as the other class. The ratio must be 4 to 1."),
            (
                0.25,
                "The class that leads has more than a half. A lead of ln 4 means four times as "
                "likely.",
            ),
            (0.2, "That is the probability of the class that is behind."),
            (4, "That is the ratio of the two probabilities. They must also sum to 1."),
        ],
    ),
    Number(
        "recall_the_shift",
        [0, -2, -5],
        "It subtracts the maximum, −900. The largest exponential is then exactly 1.",
        wrong=[
            (
                [5, 3, 0],
                "That subtracts −905, the minimum. It works here, but overflows on a wider row.",
            ),
            (
                [-900, -902, -905],
                "All three of those would underflow to 0. Negative rows need the shift too.",
            ),
            ([-1800, -1802, -1805], "The maximum is −900, and subtracting it adds 900."),
            ([0, 2, 5], "Check the signs. After the shift, no score is above 0."),
        ],
    ),
    Number(
        "loss_of_one_message",
        -np.log(0.2),
        "Label 2 is phishing, the last class, so the loss is −ln 0.2. The other two probabilities "
        "do not appear in it.",
        wrong=[
            (
                -np.log(0.7),
                "That uses 0.7, the filter's favourite. The loss uses the label's probability, "
                "and labels count from 0.",
            ),
            (
                np.log(0.2),
                "The log of a probability is negative. The minus sign makes the loss positive.",
            ),
            (0.8, "That is 1 − p. This loss takes a logarithm."),
            (-np.log10(0.2), "That is the logarithm to base 10. We use the natural one, `np.log`."),
            (
                -np.log(0.1 * 0.7 * 0.2),
                "That adds the losses of all three classes. Only one label really happened.",
            ),
        ],
    ),
    Number(
        "one_bad_prediction",
        10,
        "1/1024 is ten halves multiplied together, so it has the same likelihood, and the same "
        "loss, as ten predictions of 1/2. Each halving adds ln 2 to the loss, with no upper "
        "limit.",
        wrong=[
            (
                512,
                "The probability is 512 times smaller, but the loss is its logarithm. How many "
                "halves multiply to 1/1024?",
            ),
            (1024, "The loss is not 1/p. How many halves multiply to 1/1024?"),
            (2, "That would be about right if the loss were 1 − p. A logarithm has no such limit."),
            (
                np.log(1024),
                "That is the bad prediction's loss. How many times does ln 2 fit into it?",
            ),
        ],
    ),
    Number(
        "the_cheapest_bet",
        0.85,
        "The best bet is the true rate, 17 of 20. A higher bet saves a little on 17 messages, but "
        "loses more on the other three. A lower bet saves on those three, but loses more on the "
        "17. So this loss rewards honest probabilities.",
        wrong=[
            (
                1,
                "Phishing is the best single guess. But three messages are not phishing, and you "
                "gave them a probability of 0. What do they cost?",
            ),
            (
                0.99,
                "You save a little on 17 messages, but each of the other three costs −ln 0.01, "
                "which is 4.6.",
            ),
            (
                0.5,
                "That is safe, but it ignores what you know. You pay ln 2 on every message, and "
                "you can pay less.",
            ),
            (
                0.15,
                "That is the rate of the other messages. The bet is your probability of phishing.",
            ),
            (85, "That is in per cent. Write it as a probability, from 0 to 1."),
        ],
        tolerance=0.005,
    ),
    Number(
        "loss_far_behind",
        850,
        "The label is 850 behind, so its probability is about `exp(-850)`, and −ln of that is "
        "850. For a bad prediction, the loss is about the gap to the leader.",
        wrong=[
            (
                np.inf,
                "The probability is tiny, but on paper it is not 0. Write it as an exponential, "
                "then take its log.",
            ),
            (
                550,
                "One score alone tells you nothing. How far is the label behind the other class?",
            ),
            (
                0,
                "That is the loss for label 0. Labels count from 0, so label 1 has the score −550.",
            ),
            (-850, "That is ln p. The loss has a minus sign in front."),
            (250, "The gap between 300 and −550 is larger than that."),
        ],
        tolerance=0.5,
    ),
    Choice(
        "a_colon_for_the_rows",
        right="c",
        replies={
            "a": "That is what we need, but `:` does not pair rows with labels. It means every "
            "row, for each label.",
            "b": "`y` does not keep the three columns. It lists which columns to take, and it has "
            "five entries.",
            "c": "It takes all five labels' columns from every row. There is no error, and the "
            "mean even looks like a loss. To get one entry from each row, use two index arrays, "
            "which are read in pairs: the row numbers, and `y`.",
            "d": "Each label is 0, 1 or 2, so each is a real column, and NumPy lets you take a "
            "column more than once.",
        },
    ),
    Counterexample(
        "expose_filter_loss",
        "filter_loss",
        loss_draft,
        "A good test is a filter that is sure and right, whose loss should be almost 0. The "
        "draft's loss stays far above that. Follow such an input through both lines: what does "
        "each function take, and what does it give?",
    ),
    Number(
        "lowest_loss_of_the_draft",
        np.log(np.e + 9) - 1,
        "The draft applies softmax twice. At best the first gives [1, 0, …, 0], and the second "
        "reads those as scores with a lead of only 1. Their exponentials are e and nine ones, so "
        "the loss is ln(e + 9) − 1. PyTorch's cross-entropy also expects scores, and this bug is "
        "common there.",
        wrong=[
            (
                np.log(np.e + 2) - 1,
                "That is the limit for three classes. Write down the row that `softmax` gives for "
                "ten, and work out its loss by hand.",
            ),
            (
                np.log(np.e + 10) - 1,
                "One of the ten classes is the right one, and it gives the e. How many are left?",
            ),
            (
                np.log(10),
                "That is the loss for equal scores. The draft can do a little better: what is the "
                "best row that it can pass on?",
            ),
            (
                0,
                "A right function can get near 0. In the draft, how far ahead can the label be in "
                "`predictions`?",
            ),
        ],
    ),
    Choice(
        "read_a_loss",
        right="b",
        replies={
            "a": "The loss is not a percentage. It is −ln p, so a typical p is `exp(-6.9)`.",
            "b": "Equal probabilities cost ln C, and ln 1000 is 6.9. Always compare a loss with "
            "ln C. By this measure, the model has gained nothing.",
            "c": "The loss has no special limit at 1. What would a model that knows nothing pay, "
            "with 1,000 classes?",
            "d": "That would be true of a sum. This loss is a mean, so it does not grow with the "
            "batch.",
        },
    ),
    Written(
        "why_minus_log",
        "A good filter gives a high probability to the labels that really happened. For many "
        "messages that probability, the likelihood, is a product. The logarithm turns it into a "
        "sum, which does not underflow and has one term for each message. The minus sign makes "
        "lower better: the loss is 0 for a sure, right prediction, and grows without limit for a "
        "sure, wrong one.",
    ),
]
