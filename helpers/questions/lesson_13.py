"""Questions for "A real language model"."""

from math import exp, log

from . import Choice, Number, Written

QUESTIONS = [
    Number(
        "recall_one_in_forty",
        40,
        "Each loss is ln 40, and the perplexity is e to the mean loss. The model is as unsure as "
        "someone who guesses among 40 tokens.",
        wrong=[
            (log(40), "That is the loss. The perplexity turns it back into a number of choices."),
            (1 / 40, "That is the probability. A perplexity is never below 1."),
        ],
    ),
    Choice(
        "recall_one_more_token",
        right="a",
        replies={
            "a": "The mask gives a later token no share at all, so no earlier output can depend "
            "on it. We will use this to write faster.",
            "b": "That would happen with no mask, or with a mask after the softmax. A masked "
            "score is −∞, and adds nothing to the total.",
            "c": "The token just before it has to predict the new one, so it must not see it.",
        },
    ),
    Choice(
        "shape_of_the_logits",
        right="b",
        replies={
            "a": "That is all that we need in order to write. But look at the code: `x` keeps a "
            "row for every token, right to the end.",
            "b": "It is our usual (N, C) batch. Thanks to the mask, each row is an honest "
            "prediction, so in training one text gives N examples at once.",
            "c": "That is the shape of the scores inside one head. The final scores are for the "
            "classes, and any token of the vocabulary could come next.",
        },
    ),
    Number(
        "parcel_against_parcels",
        exp(1.6),
        "Only differences matter, as in lesson 1. The lead is 1.6, so the ratio is e to the 1.6, "
        "about 5. That the scores are near −60 means nothing.",
        wrong=[
            (1.6, "That is the difference of the scores, which is the logarithm of the ratio."),
            (62 / 60.4, "That divides one score by the other. Only their difference matters."),
            (exp(-1.6), 'That is the other way round: "parcel" has the higher score.'),
        ],
        tolerance=0.1,
    ),
    Choice(
        "most_surprising_word",
        right="d",
        replies={
            "a": 'It is one token, however long it is. And what else could follow "Your parcel '
            'could not be"?',
            "b": 'More text before a word usually makes it easier. What could follow "the post"?',
            "c": 'The loss measures how hard a word is to guess. After "could not", "be" is easy.',
            "d": 'After "Your", nearly any noun could come, and this one is rare. It costs even '
            "more than a blind guess. Once the model knows the topic, the rest is cheaper.",
        },
    ),
    Choice(
        "a_bug_that_looks_good",
        right="c",
        replies={
            "a": "No bug will make it a better writer. But we measure on a text that is already "
            "there, labels and all. Could a bug let the model use that?",
            "b": "That makes every head choose more sharply than it was trained to, which usually "
            "hurts. It gives the model no new information.",
            "c": "Each token can then see its own label. This model was never trained to cheat, "
            "but it favours tokens that it sees in the text. On a short text that is enough.",
        },
    ),
    Choice(
        "real_logits_unshifted",
        right="b",
        replies={
            "a": "Nothing overflows, but there is a cliff on the other side too. What is the "
            "total of a row whose top score is −60?",
            "b": "If even the largest exponential of a row is 0, softmax computes 0/0. Only the "
            "row whose top is −12 escapes.",
            "c": "The exponentials are all equal, but they are equal to 0. What is 0 divided by 0?",
        },
    ),
    Choice(
        "cache_needs_no_mask",
        right="a",
        replies={
            "a": "The one query belongs to the newest token, which may see everything so far. And "
            "each earlier key was made before any later token existed.",
            "b": "We have just switched it off in this trained model, and the perplexity went from "
            "41 to 92.",
            "c": "They tell the model where a token is, but they forbid nothing. They were there "
            "too when we switched the mask off, and the result changed.",
        },
    ),
    Choice(
        "capital_of_france",
        right="c",
        replies={
            "a": "A temperature never changes the order of the tokens. A lower one would only make "
            '"the" more likely.',
            "b": "Our softmax shifts the scores, so their size does no harm. And underflow would "
            "hit the unlikely tokens, not reorder the likely ones.",
            "c": 'The loss rewards whatever tends to come next, and "is the largest city in …" is '
            "a fine way to go on. A model this small also knows few facts. Try it in the chart.",
        },
    ),
    Choice(
        "detecting_a_machine",
        right="b",
        replies={
            "a": "At that temperature most tokens come from the tail. When the model reads them "
            "at temperature 1, each is a great surprise.",
            "b": "Every token of it was the model's own favourite, so its loss is very low. The "
            "hot text would pass as human, and a person's plain, predictable text may not.",
            "c": "The model does not remember what it wrote. It only gives each token a "
            "probability, and the two rules chose tokens with very different probabilities.",
        },
    ),
    Written(
        "explain_a_language_model",
        "The text is cut into tokens, and each token becomes a vector. In every head, a token's "
        "query scores the keys so far, and a softmax makes those tokens compete for its attention. "
        'That is how the last "your" gets information about "parcel". After six layers, the last '
        "vector gives a score to each of the 50,257 tokens. A second softmax makes the whole "
        'vocabulary compete, and gives "parcel" about a quarter. Then we cut off the tail and draw '
        'one token, so "parcel" is likely but not certain.',
    ),
]
