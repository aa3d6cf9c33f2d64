"""Questions for "Attention"."""

from ..exercises.lesson_12 import leaking_draft
from . import Choice, Counterexample, Number, Written

QUESTIONS = [
    Number(
        "recall_minus_infinity",
        [1 / 3, 2 / 3, 0],
        "The exponentials are 1, 2 and 0, and their sum is 3. A score of −∞ takes a class out of "
        "the contest, and the others share everything.",
        wrong=[
            (
                [1 / 4, 1 / 2, 0],
                "Those sum to ¾. The third exponential is 0, so it leaves the total as well.",
            ),
            (
                [1 / 4, 1 / 2, 1 / 4],
                "That is the softmax of [0, ln 2, 0]. What is the exponential of −∞?",
            ),
        ],
    ),
    Choice(
        "recall_scores_times_ten",
        right="c",
        replies={
            "a": "Adding the same number to every score changes nothing. Multiplying is different: "
            "it changes the gaps between the scores.",
            "b": "That is what dividing by 10 does, which is a high temperature.",
            "c": "Every gap becomes ten times as wide, as with a temperature of 0.1. The "
            "exponentials 1, 2, 1 become 1, 1024, 1.",
        },
    ),
    Number(
        "blend_of_values",
        [4, 10],
        "1/6 × [12, 0] + 4/6 × [0, 12] + 1/6 × [12, 12] = [2, 0] + [0, 8] + [2, 2]. It is mostly "
        'the value of "parcel", with a little of the others.',
        wrong=[
            ([0, 12], "That is the best key's value alone. Here every word gives its share."),
            ([8, 8], "That is the plain mean. The three words do not have equal shares."),
            ([24, 60], "You used the exponentials 1, 4 and 1. Divide by their sum to get shares."),
        ],
    ),
    Choice(
        "reach_the_origin",
        right="d",
        replies={
            "a": "A query of zeros gives three equal scores. Equal scores give a third each, not "
            "nothing, so the output is the mean of the values, [8, 8].",
            "b": "Only differences between scores matter. However low they all are, the shares "
            "still sum to 1.",
            "c": 'Then "parcel" gets only 1/9, and the other two share the rest. The output moves '
            "towards the edge between their values.",
            "d": "Shares are never negative and always sum to 1, so the output stays inside the "
            'triangle of the values. Attention can blend, but it cannot say "none of these".',
        },
    ),
    Choice(
        "wide_vectors",
        right="b",
        replies={
            "a": "That would happen if the 1,024 products were averaged. They are added, and the "
            "positive and negative ones do not cancel exactly.",
            "b": "A sum of more random terms strays further from 0. The scores end up tens apart, "
            "and a lead of only 5 already means 148 times the share.",
            "c": "Each product is the same size as before, but a score now adds up 256 times as "
            "many of them. Think about how far apart the scores will be.",
        },
    ),
    Number(
        "divisor_for_400",
        20,
        "The widths 4, 16, 64, 256 and 1024 need 2, 4, 8, 16 and 32: the square root of d.",
        wrong=[
            (400, "Try d = 256 divided by 256 above. All the shares are nearly equal: too flat."),
            (200, "That fits d = 4, where the divisor is 2. Try it on d = 64."),
            (100, "That fits d = 16, where the divisor is 4. Try it on d = 256."),
            (16, "That fits d = 256, and 400 needs more. How do you get from 16 to 256?"),
            (32, "That fits d = 1024, and 400 needs less. How do you get from 32 to 1024?"),
        ],
    ),
    Choice(
        "guess_after_late",
        right="a",
        replies={
            "a": 'The key of "please" says "I come after late", and nothing stops the query from '
            "reading it. The model is not predicting the next word. It is copying it.",
            "b": 'The key of "late" holds the word before it, "is". Which word has "late" as its '
            "key?",
            "c": 'That would be honest, since no earlier word came after "late". But does the '
            "formula look only at earlier words?",
        },
    ),
    Number(
        "masked_blend",
        [4, 8],
        "The scores [0, ln 2, −∞] give the shares [⅓, ⅔, 0], and ⅓ × [12, 0] + ⅔ × [0, 12] = [4, "
        '8]. The word "arrived" plays no part at all.',
        wrong=[
            (
                [3, 6],
                'You kept the shares ¼ and ½, so "arrived" still counts in the total. Mask the '
                "scores first, and then take the softmax.",
            ),
            ([6, 9], 'That is the output with no mask. It includes "arrived", which comes later.'),
            ([12, 0], 'That is "your" alone. A token may also look at itself.'),
            ([2.4, 9.6], "You used the scores before they were divided by √d."),
        ],
    ),
    Choice(
        "words_in_another_order",
        right="c",
        replies={
            "a": "The output has one row for each query, not for each key. Its columns are the "
            "columns of the values, and those have not moved.",
            "b": "Look at the formula: where could the position of a key enter it?",
            "c": "Each key keeps its score and its value, and a sum does not depend on its order. "
            "Attention knows nothing of position, so real models add a vector for the position to "
            "each token.",
        },
    ),
    Number(
        "parcel_said_twice",
        2 / 3,
        "The exponentials are 1, 2, 1 and 2, so the two copies hold 4 of 6. A repeated word gains "
        "share, and every other word loses some: the longer the text, the harder the contest.",
        wrong=[
            (1, "The shares of ½ cannot simply be added, because the total has grown too."),
            (1 / 2, "The copies do not split the old share. Each brings its own exponential."),
            (1 / 3, "That is one copy's share. Add the other's."),
            (0.8, "Use the scores after the division by √d: [0, ln 2, 0, ln 2]."),
        ],
    ),
    Written(
        "why_a_soft_lookup",
        "If only the best key counts, a small change to a query or a key almost never changes "
        "which one is best. So the output stays the same, the gradient is 0, and training cannot "
        "learn where to look. With softmax, every nudge moves the shares a little. Without the "
        "division by √d, wide vectors give scores so far apart that softmax acts like that hard "
        "choice again, and the gradient nearly vanishes.",
    ),
    Counterexample(
        "expose_self_attention",
        "self_attention",
        leaking_draft,
        "Now see the leak itself. Delete the `raise` line below and run that cell. Then run "
        "`movement(self_attention)` in a new cell. Which line lets the last token reach an "
        "earlier one?",
    ),
    Number(
        "share_of_a_block",
        0.75,
        "B's total was measured from 0. From the new top, ln 2, it is 1 × exp(0 − ln 2) = 0.5. So "
        "the new total is 1.5 + 0.5 = 2, and A has 1.5 / 2 of it: the ¼ + ½ of its two words.",
        wrong=[
            (0.5, "Each block's shares sum to 1, but the blocks are not equally good matches."),
            (2 / 3, "A has two of the three words, but words do not count equally."),
            (
                0.6,
                "That is 1.5 / (1.5 + 1). But the two totals were measured from different top "
                "scores. What would B's total be, measured from ln 2?",
            ),
        ],
    ),
    Written(
        "why_not_average_blocks",
        "Inside each block the shares sum to 1, however badly its keys match. In a plain mean, a "
        "block of poor matches would count as much as the block with the best key. A block must "
        "count by its part of the sum of all the exponentials. Its total is that part, measured "
        "from its own top so that nothing overflows. The tops let us bring the totals to one "
        "scale. In the hand example A gets ¾, and not ½.",
    ),
]
