"""Likelihood, entropy, the KL divergence and softmax's Jacobian."""

from random import Random

import numpy as np

from .bugs import Slip, find_the_bug
from .charts import chart
from .exact import Array, ln, one_hot, shares, show, small, tenths
from .item import Item, Kinds, choice

# Amounts whose shares are powers of a half, so that every surprise is a whole number of bits.
HALVINGS = [(4, 2, 1, 1), (2, 1, 1, 0), (1, 1, 1, 1), (1, 1, 0, 0)]


def _halvings(rng: Random, among: int = len(HALVINGS)) -> Array:
    return shares(rng.sample(rng.choice(HALVINGS[:among]), 4))


def _bits(p: Array) -> Array:
    """The surprise of each class, with 0 for one that never comes."""
    return np.array([share.denominator.bit_length() - 1 for share in p])


def likelihood_of_labels(rng: Random) -> Item:
    p, labels = tenths(rng), rng.choices(range(3), k=3)
    text = "A filter predicts p for each of three messages. Find the likelihood of their labels."
    working = " × ".join(map(show, p[labels]))
    return Item(text, {"p": p, "y": labels}, {"likelihood": p[labels].prod()}, working)


def most_likely_bias(rng: Random) -> Item:
    counts = small(rng)
    p = shares(counts)
    text = (
        "A filter has only a bias. It is trained to the lowest loss on labels with these counts. "
    )
    text += "Find its prediction, and by how much class 0's bias leads class 1's."
    key = {"p": p, "b_{0} − b_{1}": ln(p[0] / p[1])}
    working = "It learns the frequencies. A lead is the logarithm of their ratio."
    return Item(text, {"counts": counts}, key, working)


def entropy_in_bits(rng: Random) -> Item:
    t = _halvings(rng)
    working = f"The surprises are {show(_bits(t))} bits. Weight them by t. A 0 in t adds nothing."
    return Item("Find the entropy, in bits.", {"t": t}, {"H(t)": t @ _bits(t)}, working)


def split_the_loss(rng: Random) -> Item:
    t, p = _halvings(rng, among=2), _halvings(rng, among=1)
    loss, floor = t @ _bits(p), t @ _bits(t)
    text = "Labels come from t, and a filter predicts p. Find its average loss, and the part that "
    text += "training could remove, both in bits."
    working = f"Weight the surprises {show(_bits(p))} by t. Then take off H(t) = {show(floor)}."
    return Item(text, {"t": t, "p": p}, {"H(t, p)": loss, "KL(t ‖ p)": loss - floor}, working)


def smoothed_target(rng: Random) -> Item:
    classes, amount = rng.choice([(4, 0.2), (4, 0.4), (3, 0.3), (3, 0.6), (5, 0.5)])
    label = rng.randrange(classes)
    target = (1 - amount) * one_hot(label, classes) + amount / classes
    ratio = round(target.max() / target.min())
    text = "Smooth this label over all C classes. Trained on that target, by how much will the "
    text += "label's score lead each of the others?"
    given = {"y": label, "C": classes, "amount": amount}
    working = (
        f"Training stops at p = t, where the label is {ratio} times as likely as another class."
    )
    return Item(text, given, {"t": target, "lead": ln(ratio)}, working)


def nudge_one_score(rng: Random) -> Item:
    p, k = tenths(rng), rng.randrange(3)
    text = "Softmax gives p. Find the slope of each probability with respect to the score z_{k}."
    working = "This is column k of diag(p) − pp^{T}. It sums to 0."
    return Item(text, {"p": p, "k": k}, {"slopes": p[k] * (one_hot(k) - p)}, working)


def back_through_softmax(rng: Random) -> Item:
    p, signal = tenths(rng), 10 * np.array(rng.sample([0, 1, rng.choice([-1, 2])], 3))
    average = p @ signal
    text = "Some loss has the gradient g for the probabilities p. Find its gradient for the scores."
    working = (
        f"The average of g, weighted by p, is {show(average)}. Take it off g, and multiply by p."
    )
    return Item(text, {"p": p, "g": signal}, {"gradient": p * (signal - average)}, working)


def impossible_report(rng: Random) -> Item:
    floors = rng.sample([0.4, 0.6, 0.8, 1.2, 1.4], 4)
    possible = [[floor, floor + extra] for floor, extra in zip(floors, [0, 0.3, 2], strict=False)]
    flaws = [
        ([floors[3], floors[3] - 0.3], "The loss is H(t) + KL, and KL is never negative."),
        ([2 + floors[3], 2.5 + floors[3]], "Four classes have at most 2 bits of entropy."),
    ]
    impossible, working = rng.choice(flaws)
    text = "Each pair is [H(t), H(t, p)] in bits, for four classes. Which pair is impossible?"
    return choice(rng, text, {}, impossible, possible, working)


def curve_and_floor(rng: Random) -> Item:
    t = shares(rng.sample(rng.choice([(2, 1, 1, 0), (1, 1, 0, 0)]), 4))
    floor = float(t @ _bits(t))
    cases = {
        "No filter can do better on these features.": (0, "The curve ends at H(t), so KL is 0."),
        "A better filter could do better.": (0.25, "The curve ends above H(t). The rest is KL."),
        "There is a bug in the loss.": (-0.5, "No prediction can cost less than H(t)."),
    }
    right, *wrong = rng.sample(list(cases), len(cases))
    gap, working = cases[right]
    steps = np.arange(41)
    losses = floor + gap + (2 - floor - gap) * np.exp(-steps / 5)
    figure = chart(steps, {"loss in bits": losses}, "step", range(0, 41, 10), [0, 0.5, 1, 1.5, 2])
    text = (
        "All the training messages have the same features, and their labels have the frequencies "
    )
    text += "t. What does this curve of the training loss tell you?"
    return choice(rng, text, {"t": t}, right, wrong, f"H(t) = {show(floor)}. {working}", figure)


def bug_in_entropy(rng: Random) -> Item:
    source = """
    def entropy(p):
        safe = np.where(p > 0, p, 1)
        surprises = -np.log(safe)
        terms = p * surprises
        return terms.sum(axis=1)
    """
    slips = [
        Slip("p, 1)", "p, 0)", "The logarithm of 0 is −inf, and 0 times that is NaN."),
        Slip("-np.log", "np.log", "A surprise is minus the logarithm. Entropy is never negative."),
        Slip("p * surprises", "surprises", "Each surprise counts as often as it happens."),
        Slip("terms.sum", "terms.mean", "The weights sum to 1, so the sum is already an average."),
    ]
    purpose = "This should give the entropy of each row, in nats."
    return find_the_bug(rng, purpose, source, {"p": [[0.5, 0, 0.5]]}, slips)


KINDS = Kinds(
    [
        likelihood_of_labels,
        most_likely_bias,
        entropy_in_bits,
        split_the_loss,
        smoothed_target,
        nudge_one_score,
        back_through_softmax,
    ],
    [impossible_report, curve_and_floor],
    [bug_in_entropy],
)
