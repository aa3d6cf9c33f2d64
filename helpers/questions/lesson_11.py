"""Questions for "The next token"."""

import numpy as np

from ..exercises.lesson_11 import top_p, top_p_draft
from . import Choice, Counterexample, Number, Written


def _ties_do_not_matter(p: np.ndarray, threshold: float) -> bool:
    stays = top_p(p, threshold)
    return p[stays].min() not in p[~stays]


def _rounding_does_not_matter(p: np.ndarray, threshold: float) -> bool:
    shortfalls = threshold - np.cumsum(np.sort(p)[::-1])
    return not ((shortfalls > 0) & (shortfalls < 1e-9)).any()


QUESTIONS = [
    Number(
        "recall_gradient_of_a_guess",
        [1 / 3, -2 / 3, 1 / 3],
        "The gradient is p − Y: a third for each class, minus 1 at the label.",
        wrong=[
            (
                [-1 / 3, 2 / 3, -1 / 3],
                "That is Y − p, the way downhill. The gradient points uphill.",
            ),
            ([0, -2 / 3, 0], "The other scores matter too: they take probability from the label."),
            ([-2 / 3, 1 / 3, 1 / 3], "Labels count from 0, so label 1 is the middle class."),
        ],
    ),
    Choice(
        "recall_ruling_out",
        right="c",
        replies={
            "a": "A score of 0 has the exponential 1, so the class keeps a share.",
            "b": "Then the class is gone, but the row no longer sums to 1.",
            "c": "Its exponential is exactly 0, and softmax shares everything among the others. "
            "In this lesson we use this to stop a model from writing nonsense.",
        },
    ),
    Number(
        "after_a",
        [1 / 4, 1 / 2, 1 / 4],
        "The letter `a` occurs four times. Once it is followed by a space, twice by `n`, and once "
        "by the full stop. It is the hand example of lesson 1 again.",
        wrong=[
            ([1, 2, 1], "Those are the counts. Divide by their total to get probabilities."),
            (
                [1 / 9, 2 / 9, 1 / 9],
                "Divide by how often `a` occurs, not by the length of the text.",
            ),
            ([0, 2 / 3, 1 / 3], "The first word, `a`, counts too. A space follows it."),
            ([1 / 3, 1 / 3, 1 / 3], "All three occur, but one of them occurs twice."),
        ],
    ),
    Choice(
        "slowest_row",
        right="b",
        replies={
            "a": "Many characters can follow a space, but that row has thousands of examples, and "
            "each adds to its gradient.",
            "b": "A row gets gradient only from its own examples, and `q` has very few. Its goal "
            "is also out of reach: softmax gives a probability of 1 only for an infinite lead.",
            "c": "They share a learning rate, but a row gets gradient only from its own examples. "
            "Do all rows have equally many?",
        },
    ),
    Choice(
        "unseen_pair",
        right="b",
        replies={
            "a": "The best possible perplexity is 1. If you found a probability of 0, what loss "
            "does that give?",
            "b": "In the training text, `n` is always followed by `a`. So the full stop after `n` "
            "has probability 0, and its loss is infinite. One such token ruins the mean, however "
            "long the text is.",
            "c": "That gives the last step a loss of 0. How often does a full stop follow `n`?",
            "d": "Look at the last step. How often does a full stop follow `n` in the training "
            "text?",
        },
    ),
    Choice(
        "longer_context",
        right="a",
        replies={
            "a": "A longer context tells the model more, but each context is seen less often. "
            "Soon many contexts in new text were never seen at all, and the model can only guess.",
            "b": "It falls far on the training text, which the table can memorise. But how many "
            "of the contexts in a new message will it have seen?",
            "c": "It would, if the model could ignore the part of a context that does not help. A "
            "table cannot: one different character means a different row.",
        },
    ),
    Choice(
        "greedy_banana",
        right="c",
        replies={
            "a": "The model does not remember the message. After `a` it always makes the same "
            "choice.",
            "b": "That is the most likely whole message, with probability ¼. But greedy decoding "
            "looks only one step ahead, and after `a` the full stop is not the favourite.",
            "c": "After `a` the favourite is `n`, and after `n` it is `a`. The full stop never "
            "wins, so the message never ends. Large models fall into such loops too.",
        },
    ),
    Number(
        "tokens_in_the_nucleus",
        2,
        "The `n` alone has ½, which is not enough. One more token brings the total to ¾. The token "
        "that crosses the threshold stays, so at least one token always does.",
        wrong=[
            (1, "The `n` alone has ½. The tokens that stay must reach 0.6 together."),
            (0, "The threshold is for the total, not for each token alone."),
            (3, "Stop as soon as the total reaches 0.6. What do the two largest add up to?"),
        ],
    ),
    Counterexample(
        "expose_top_p",
        "top_p",
        top_p_draft,
        "The draft keeps the right number of tokens, but not the right ones. With `[0.3, 0.1, "
        "0.6]` and 0.5, it keeps the token of probability 0.1. Follow your input through it line "
        "by line.",
        requires=[
            (lambda p, _: (p >= 0).all() and np.isclose(p.sum(), 1), "`p` must be a distribution."),
            (lambda _, threshold: 0 < threshold < 1, "the threshold is above 0 and below 1."),
            (
                _ties_do_not_matter,
                "two equal tokens compete for the last place, so any choice is right.",
            ),
            (_rounding_does_not_matter, "a total meets the threshold, so rounding would decide."),
        ],
    ),
    Choice(
        "compare_perplexities",
        right="b",
        replies={
            "a": "It is lower per token, but its tokens are smaller. How many of its choices does "
            "it take to write one word?",
            "b": "Five characters at a perplexity of 4 each are like one choice among 4⁵ = 1,024, "
            "against 200. Perplexities compare only on the same text, cut into the same tokens.",
            "c": "The choices multiply, as their probabilities do: five choices among 4 make more "
            "than 5 × 4 possible words.",
        },
    ),
    Choice(
        "cold_nucleus",
        right="a",
        replies={
            "a": "A low temperature gives the favourites more of the probability, so fewer of them "
            "reach 0.9. Top-k would keep the same k, because the order does not change.",
            "b": "That is true of top-k, which looks only at the order. Top-p looks at the sizes.",
            "c": "The unlikely tokens do shrink, but top-p starts from the other end. What happens "
            "to the favourites?",
        },
    ),
    Written(
        "explain_decoding",
        "The model only gives a distribution, and a separate rule chooses from it. Always taking "
        "the favourite gives the same text every time, and often a loop. Sampling gives variety, "
        "but the many unlikely tokens together are drawn quite often, and each bad token becomes "
        "the context for the next. Top-p removes them, and keeps more tokens where the model is "
        "unsure. None of this changes the weights.",
    ),
]
