"""Questions for "Training in practice"."""

from ..exercises.lesson_10 import penalised_gradients_draft
from . import Choice, Counterexample, Number, Written

QUESTIONS = [
    Choice(
        "recall_who_chooses_settings",
        right="b",
        replies={
            "a": "The training messages favour whatever setting memorises them best.",
            "b": "The weights have never seen them, and the test messages stay unused for the "
            "final report.",
            "c": "Once the test messages have made a choice, they no longer give an honest result.",
        },
    ),
    Number(
        "recall_smoothed_target",
        [0.85, 0.05, 0.05, 0.05],
        "The label keeps 0.8, and all four classes get 0.2 / 4, the label included.",
        wrong=[
            ([0.8, 0.05, 0.05, 0.05], "That sums to 0.95. The label gets an even share too."),
            (
                [0.8, *[0.2 / 3] * 3],
                "We share the amount among all the classes, the label included.",
            ),
        ],
    ),
    Number(
        "gradient_of_a_minibatch",
        [-1 / 4, 0, 1 / 4],
        "It is the mean of the first two rows. The other minibatch gives [¼, 0, −¼]. Each is wrong "
        "alone, and together they average to the true gradient, 0.",
        wrong=[
            ([0, 0, 0], "That is the mean of all four rows. This minibatch sees only two."),
            ([-1 / 2, 0, 1 / 2], "That is the sum. A minibatch's loss is a mean too."),
            ([-1 / 8, 0, 1 / 8], "Divide by the size of the minibatch, not of the data set."),
        ],
    ),
    Choice(
        "ten_epochs",
        right="a",
        replies={
            "a": "It takes 300 steps, and the whole batch takes 10. Many rough steps beat a few "
            "exact ones.",
            "b": "Its steps are exact, but how many does it take in ten epochs?",
            "c": "They read the same messages equally often. But each minibatch starts from "
            "weights that the one before it has already improved.",
        },
    ),
    Choice(
        "after_every_message_is_right",
        right="c",
        replies={
            "a": "That would be so if we trained on accuracy. Is p − Y zero for a message that is "
            "right with a probability of 0.9?",
            "b": "They would if the loss had a lowest point. What does doubling every score do to "
            "the loss, when every message is already right?",
            "c": "Once every message is right, making all the weights larger always lowers the "
            "loss. So the loss has no lowest point. The growth slows down, but never ends.",
        },
    ),
    Number(
        "decay_factor",
        0.8,
        "The step is W − 2 × 0.1 × W. Every step shrinks the weights by the same factor, unless "
        "the messages push back. That is why the L2 penalty is also called weight decay.",
        wrong=[
            (1, "The messages' gradient is 0, but the penalty has a gradient of its own."),
            (0.9, "The penalty's gradient is multiplied by the learning rate too."),
            (0.2, "That is the share that the step takes away. What is left?"),
            (0.6, "The ½ in the penalty cancels the 2 from the square."),
            (1.2, "A step subtracts the gradient."),
        ],
    ),
    Counterexample(
        "expose_penalised_gradients",
        "penalised_gradients",
        penalised_gradients_draft,
        "It takes two things at once: more than one message, and weights that are not zero. A "
        "test that starts from zero weights can never see a bug in the penalty. Compare the two "
        "results: how much of the penalty is left in the draft's?",
        requires=[
            (lambda x, y, w, b, strength: len(b) >= 2, "there are at least two classes."),
            (
                lambda x, y, w, b, strength: y.min() >= 0 and y.max() < len(b),
                "each label lies from 0 to C − 1.",
            ),
            (lambda x, y, w, b, strength: strength >= 0, "`strength` is 0 or more."),
        ],
    ),
    Number(
        "library_strength",
        0.5,
        "Divide their objective by `C` × N. It becomes the mean loss plus ½‖W‖² / (`C` × N), and "
        "its lowest point does not move. So λ = 1 / (`C` × N), and `C` = 1 / (0.01 × 200).",
        wrong=[
            (100, "That would be right if they took the mean of the losses. They take the sum."),
            (0.01, "Their `C` multiplies the losses, so a larger one means a weaker penalty."),
            (2, "That is λ × N. A stronger penalty needs a smaller `C`."),
        ],
    ),
    Choice(
        "three_bugs",
        right="b",
        replies={
            "a": "Look at where each curve starts. Which bug turns a choice among 3 classes into a "
            "choice among 240 messages?",
            "b": "A: old gradients pile up and keep pushing, so the weights swing past the lowest "
            "point again and again. B: probabilities used as scores give a lead of at most 1, so "
            "the loss cannot go below 0.551. C: a softmax down the columns chooses among 240 "
            "messages, so the loss starts at ln 240 = 5.48.",
            "c": "One bug puts a floor under the loss, because the scores stay between 0 and 1. "
            "Which curve never gets low?",
            "d": "A right loss starts at ln 3. Probabilities used as scores are all equal at "
            "first, so that bug starts there too. Which bug changes the starting loss?",
        },
    ),
    Number(
        "weighted_divisor",
        8,
        "The four messages count 1 + 1 + 1 + 5 times. So the loss is 14 ln 2 / 8, and "
        "doubling all the class weights changes nothing.",
        wrong=[
            (4, "That is the number of rows. But the phishing message now counts as five."),
            (7, "That adds one weight for each class. Add one for each message instead."),
        ],
    ),
    Number(
        "gradient_of_a_weighted_row",
        [1.25, 2.5, -3.75],
        "Five times the loss has five times the gradient: 5 × (p − Y), which is 5p − t. So p − t "
        "holds only for a row of targets that sums to 1.",
        wrong=[
            (
                [0.25, 0.5, -4.75],
                "That is p − t. But a gradient for the scores always sums to 0. What does "
                "multiplying a loss by 5 do to each of its slopes?",
            ),
            ([0.25, 0.5, -0.75], "That is the gradient with no class weight. It now counts five."),
            ([0.25, 0.5, -3.75], "The 5 multiplies the whole loss, and so all three slopes."),
            ([5 / 32, 10 / 32, -15 / 32], "That is after dividing by 8. Give it before that."),
        ],
    ),
    Choice(
        "ten_times_the_data",
        right="a",
        replies={
            "a": "λ = 1 / (`C` × N), so ten times the messages give a tenth of the penalty. That "
            "is sensible: more evidence needs less holding back.",
            "b": "Their `C` stays the same, but it multiplies a sum, which now has ten times the "
            "terms.",
            "c": "The sum of the losses grows, and the penalty does not. Which of them gains?",
        },
    ),
    Choice(
        "loss_that_will_not_settle",
        right="c",
        replies={
            "a": "A minibatch's gradient is not zero even at the best weights, as in the hand "
            "example. More steps of the same size keep jumping around them.",
            "b": "A smaller minibatch has a noisier gradient, so the jumps grow.",
            "c": "Near the lowest point, the steps are mostly the minibatches' noise. Smaller "
            "steps average it out. That is why real training lowers the learning rate towards the "
            "end.",
        },
    ),
    Written(
        "explain_matching_weights",
        "When every training message can be made right, larger weights always give a lower loss. "
        "There is no lowest point, so the weights depend on when and how each program stops. The "
        "penalty grows with the weights, and gives the objective exactly one best set of them. Any "
        "correct method must find that one, so a difference would reveal a bug.",
    ),
]
