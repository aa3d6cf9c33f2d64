"""The reference against SciPy, and `can` against the loop of lesson 05."""

from functools import partial

import numpy as np
from scipy import special, stats

from helpers import reference
from tests.benchmarks.measure import row, seconds, table


def scipy_gradient(z, y):
    p = special.softmax(z, axis=1)
    p[np.arange(len(y)), y] -= 1
    p /= len(y)
    return p


def scipy_loss(z, y):
    return -special.log_softmax(z, axis=1)[np.arange(len(y)), y].mean()


PEERS = {  # each function's arguments, and its counterpart
    "softmax": ("z", partial(special.softmax, axis=1)),
    "log_softmax": ("z", partial(special.log_softmax, axis=1)),
    "logsumexp": ("z", partial(special.logsumexp, axis=1)),
    "cross_entropy": ("zy", scipy_loss),
    "logit_gradient": ("zy", scipy_gradient),
    "entropy": ("p", partial(stats.entropy, axis=1)),
    "kl_divergence": ("pq", partial(stats.entropy, axis=1)),
}
SHAPES = [(32, 10), (10**6, 3), (10**4, 1000), (200, 50257)]
CAN_SETTINGS = {(50, 10, 3): [(1, 1)], (5000, 1000, 100): [(1, 1), (2, 1), (1, 3), (2, 3)]}


def can_by_loop(confident, uncertain, prior, alpha, depth):
    adjusted = []
    for b in uncertain:
        stack = np.vstack([confident, b])
        for _ in range(depth):
            stack = stack**alpha
            stack = stack / stack.sum(axis=0) * prior
            stack = stack / stack.sum(axis=1, keepdims=True)
        adjusted.append(stack[-1].copy())
    return np.array(adjusted)


def speed_up(ours, peer, args, repeats):
    """The two take turns, so that a slow spell of the machine falls on both."""
    np.testing.assert_allclose(ours(*args), peer(*args), atol=1e-10)
    turns = [[seconds(partial(one, *args)) for one in (ours, peer)] for _ in range(repeats)]
    mine, theirs = np.min(turns, axis=0)
    return theirs / mine


def against_scipy(rng, shape):
    rows, classes = shape
    z, other = rng.normal(0, 3, (2, *shape))
    p, q = reference.softmax(z), reference.softmax(other)
    inputs = {"z": z, "y": rng.integers(classes, size=rows), "p": p, "q": q}
    repeats = 1000 if z.size < 1000 else 15
    for name, (letters, peer) in PEERS.items():
        args = [inputs[letter] for letter in letters]
        yield speed_up(getattr(reference, name), peer, args, repeats)


def main():
    rng = np.random.default_rng(1)
    table("times faster than SciPy", *PEERS)
    for shape in SHAPES:
        row(shape, *against_scipy(rng, shape))

    table("can: confident, uncertain, classes", "α", "depth", "times faster than the loop")
    for sizes, settings in CAN_SETTINGS.items():
        n, m, classes = sizes
        confident, uncertain = rng.dirichlet([0.3] * classes, n), rng.dirichlet([3] * classes, m)
        prior = rng.dirichlet([3] * classes)
        for alpha, depth in settings:
            args = confident, uncertain, prior, alpha, depth
            repeats = 100 if n < 100 else 1
            row(sizes, alpha, depth, speed_up(reference.can, can_by_loop, args, repeats))
