"""Likelihood and information."""

import numpy as np

from .. import reference
from ..checking.evidence import Evidence, likes, when
from ..checking.exercise import Args, Array, Exercise, Property, relative
from ..reference import entropy, softmax
from . import Lesson
from .batches import Rng, draw, one_hot

HAND = [0.25, 0.5, 0.25]


def _draw_distributions(rng: Rng) -> Args:
    logits, _ = draw(rng)
    return (softmax(logits / 2),)


def _draw_pair(rng: Rng) -> Args:
    (first,) = _draw_distributions(rng)
    return first, softmax(rng.uniform(-2, 2, first.shape))


def _only_tiny_errors(evidence: Evidence) -> bool:
    """Ordinary input is right, and elsewhere the errors are of an epsilon's size."""
    if not evidence.ordinary_holds:
        return False
    return all(a.fits and abs(a.got - a.expected).max() < 1e-5 for a in evidence.attempts)


_WRONG_ENTROPY = {
    "Zero times infinity: A probability of 0 gives NaN: its logarithm is −inf, and 0 times that is "
    "NaN. On paper such a term is 0.": lambda p: -(p * np.log(p)).sum(axis=1),
    "Does not weight the surprises: Every class counts equally in your average, but a surprise "
    "counts as often as it happens.":
        [lambda p: -np.log(p).sum(axis=1), lambda p: -np.log(p).mean(axis=1)],
    "Sums along the wrong axis: You sum down the columns or over the whole batch. Each row has its "
    "own entropy.": [lambda p: -(p * np.log(p)).sum(axis=0), lambda p: entropy(p).sum()],
}  # fmt: skip
ENTROPY = Exercise(
    entropy,
    [
        Property(
            "Ordinary distributions",
            [
                ([HAND, [0.7, 0.2, 0.1]],),
                ([[0.9, 0.1]],),
                ([HAND, [0.1, 0.1, 0.8], [0.6, 0.3, 0.1]],),
            ],
            _draw_distributions,
        ),
        Property("Zeros", [([[0.5, 0, 0.5]],), ([[0.0, 1, 0], HAND],)]),
        Property("Tiny probabilities", [([[1, 1e-30]],), ([[1e-200, 1, 1e-190]],)]),
    ],
    scale=relative,
    axes="NC",
    mistakes=[
        when(
            "Guards the logarithm with a small number",
            "Your result is slightly off for zeros or tiny probabilities. An epsilon, a clip or a "
            "threshold changes more than the exact zeros.",
            _only_tiny_errors,
        ),
        *likes(_WRONG_ENTROPY),
    ],
    hints=[
        "First write it for probabilities above 0. Then try a row with a 0. Which step goes wrong?",
        "A class of probability 0 should add 0. The logarithm of which number is 0?",
        "Use `np.where` to make a copy with 1 in place of each 0. Take the logarithm of that copy, "
        "multiply by the original, sum each row, and change the sign.",
    ],
)


def kl_divergence(targets: Array, predictions: Array) -> Array:
    return reference.kl_divergence(targets, predictions)


def _cross_entropy(t: Array, p: Array) -> Array:
    return -(t * np.log(p)).sum(axis=1)


_WRONG_KL_DIVERGENCE = {
    "Arguments swapped: This is KL(p ‖ t), the other direction. Which of the two says how often "
    "each label comes?": lambda t, p: kl_divergence(p, t),
    "Returns the cross-entropy: This is the whole cross-entropy, with the part that nobody can "
    "avoid. A perfect prediction should give 0.": _cross_entropy,
    "Takes off the wrong entropy: You subtract the entropy of the predictions. Which part of the "
    "loss can no prediction avoid?": lambda t, p: _cross_entropy(t, p) - entropy(p),
    "Zero times infinity: A target of 0 gives NaN: its logarithm is −inf, and 0 times that is NaN. "
    "On paper such a term is 0.": lambda t, p: (t * np.log(t / p)).sum(axis=1),
    "Fails where both are zero: You handle a 0 in the targets, but the prediction may be 0 there "
    "too. Its logarithm, or a division by it, still gives NaN.":
        lambda t, p: _cross_entropy(t, p) - entropy(t),
}  # fmt: skip
KL_DIVERGENCE = Exercise(
    kl_divergence,
    [
        Property(
            "Ordinary distributions",
            [
                ([HAND, [0.7, 0.2, 0.1]], [[0.5, 0.25, 0.25], [0.2, 0.3, 0.5]]),
                ([[0.5, 0.5]], [[0.9, 0.1]]),
                ([[0.2, 0.8], [0.6, 0.4]], [[0.2, 0.8], [0.1, 0.9]]),
            ],
            _draw_pair,
        ),
        Property("Zeros in the targets", [([[0.0, 1, 0]], [HAND]), ([[0.5, 0, 0.5]], [HAND])]),
        Property("Zeros in both", [([[0.5, 0, 0.5]], [[0.2, 0, 0.8]]), ([[0.0, 1]], [[0.0, 1]])]),
        Property(
            "Tiny probabilities",
            [([[0.5, 0.5]], [[1, 1e-30]]), ([[0.75, 0.25]], [[1e-200, 1]])],
        ),
    ],
    uses=[ENTROPY],
    axes="NC NC",
    mistakes=likes(_WRONG_KL_DIVERGENCE),
    hints=[
        "Which terms of the sum should be 0, whatever the prediction is?",
        "Where a target is 0, both the target and the prediction must be kept away from the "
        "logarithm, and from any division.",
        "Use `np.where(targets > 0, ..., 1)` on both arrays. Take the logarithm of their ratio, "
        "multiply by the original targets, and sum each row.",
    ],
)


def softmax_backward(upstream: Array, probabilities: Array) -> Array:
    average = (probabilities * upstream).sum(axis=1, keepdims=True)
    return probabilities * (upstream - average)


def _draw_upstream(rng: Rng) -> Args:
    (p,) = _draw_distributions(rng)
    return rng.uniform(-3, 3, p.shape).round(2), p


_WRONG_SOFTMAX_BACKWARD = {
    "Uses only the diagonal: You use p(1 − p), the effect of a score on its own probability. A "
    "score also lowers every other probability, and those paths to the loss count too.":
        lambda g, p: g * p * (1 - p),
    "Forgets the competition: You have only the first part of the Jacobian, diag(p). Every row of "
    "the result should sum to 0, because a common shift of the scores changes nothing.":
        lambda g, p: g * p,
    "Takes a plain sum or mean: What you subtract from the signal counts every class "
    "equally. In the Jacobian, likely classes count for more.":
        [lambda g, p: p * (g - g.sum(axis=1, keepdims=True)),
         lambda g, p: p * (g - g.mean(axis=1, keepdims=True))],
}  # fmt: skip
SOFTMAX_BACKWARD = Exercise(
    softmax_backward,
    [
        Property(
            "Ordinary batches",
            [
                ([[0.0, -2, 0], [1, 0.5, -1]], [HAND, [0.7, 0.2, 0.1]]),
                ([[1.0, 3], [2, -1]], [[0.9, 0.1], [0.4, 0.6]]),
            ],
            _draw_upstream,
            weight=2,
        ),
        Property("One row", [([[0.0, -2, 0]], [HAND]), ([[1.0, 2]], [[0.2, 0.8]])]),
    ],
    points=3,
    axes="NC NC",
    mistakes=likes(_WRONG_SOFTMAX_BACKWARD),
    hints=[
        "Start with one row. Build its Jacobian with `np.diag` and `np.outer`, and multiply the "
        "signal by it. A loop over the rows is fine.",
        "For the short way, write out entry k of that product: the sum over j of g[j] times "
        "J[j, k]. The diagonal gives one term, and the rest has a common factor p[k].",
        "Entry k is p[k] times (g[k] minus one number). That number is the same for the whole "
        "row: the average of g, weighted by p.",
    ],
)


def smooth_labels(labels: Array, classes: int, amount: float) -> Array:
    return (1 - amount) * one_hot(labels, classes) + amount / classes


def smooth_labels_draft(labels: Array, classes: int, amount: float) -> Array:
    hard = np.eye(classes)[labels]
    even = hard.mean(axis=0)
    return (1 - amount) * hard + amount * even


def _draw_labels(rng: Rng) -> Args:
    logits, labels = draw(rng)
    return labels, logits.shape[1], round(rng.uniform(0.05, 0.6), 2)


_WRONG_SMOOTH_LABELS = {
    "Spreads by the batch's frequencies: The amount is shared out by how often each class occurs "
    "in this batch. So one message's target depends on the others, and a missing class gets 0.":
        smooth_labels_draft,
    "Spreads over the other classes only: You share the amount among the C − 1 wrong classes. Some "
    "books do, but this contract, like PyTorch, includes the label's own.":
        lambda y, c, amount: np.where(one_hot(y, c), 1 - amount, amount / (c - 1)),
    "The label misses its share: Your rows sum to less than 1: the label's own class gets none of "
    "what is shared out.": lambda y, c, amount: np.where(one_hot(y, c), 1 - amount, amount / c),
    "Takes nothing from the label: Your rows sum to more than 1. Where does the amount that is "
    "shared out come from?": lambda y, c, amount: one_hot(y, c) + amount / c,
}  # fmt: skip
SMOOTH_LABELS = Exercise(
    smooth_labels,
    [
        Property(
            "Any mix of labels",
            [([0, 0, 1], 2, 0.2), ([0, 1, 2], 3, 0.3), ([2, 1, 1, 0], 3, 0.1)],
            _draw_labels,
            weight=2,
        ),
        Property("A class that does not occur", [([1], 3, 0.3), ([0, 0], 4, 0.2)]),
        Property("Amounts of 0 and 1", [([1, 0, 1], 3, 0.0), ([1, 0, 1], 3, 1.0)]),
    ],
    draft=smooth_labels_draft,
    axes="N - -",
    mistakes=likes(_WRONG_SMOOTH_LABELS),
    hints=[
        "Should the target of one message depend on the other messages in its batch?",
        "Print `even` for the labels [0, 1, 2], and then for [0, 0, 1]. What should it be?",
        "An even spread gives each class 1 divided by the number of classes, whatever the labels.",
    ],
)

LESSON = Lesson(
    "09_likelihood_and_information",
    "Likelihood and information",
    [ENTROPY, KL_DIVERGENCE, SMOOTH_LABELS, SOFTMAX_BACKWARD],
)
