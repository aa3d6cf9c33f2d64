"""From scores to probabilities, a loss and its gradient.

These are the lessons' formulas with one refinement, which the exercises do not ask for: a tiny number is never added
to 1 and taken off again, so a confident row keeps all its digits (Blanchard, Higham and Higham,
doi:10.1093/imanum/draa038). A score of -inf marks a class as impossible.
"""

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Array, as_batch, as_labels

# Rounding to 0, or a gap between two scores beyond 1.8e308, already gives the nearest answer that a float can hold.
quietly = np.errstate(under="ignore", over="ignore")


@quietly
def softmax(logits: ArrayLike) -> Array:
    """(N, C) scores -> (N, C) probabilities; every row sums to 1."""
    shifted, _ = _shift(logits)
    weights = np.exp(shifted, out=shifted)
    weights /= weights.sum(axis=1, keepdims=True)
    return weights


@quietly
def logsumexp(logits: ArrayLike) -> Array:
    """(N, C) scores -> (N,) values of ln(sum(exp(row)))."""
    shifted, top = _shift(logits)
    return top + _log_total(shifted, scratch=shifted)


@quietly
def log_softmax(logits: ArrayLike) -> Array:
    """(N, C) scores -> (N, C) logarithms of their probabilities."""
    shifted, _ = _shift(logits)
    shifted -= _log_total(shifted)[:, None]
    return shifted


@quietly
def cross_entropy(logits: ArrayLike, labels: ArrayLike) -> float:
    """The batch's mean of -ln(probability of the right label)."""
    shifted, _ = _shift(logits)
    right = shifted[np.arange(len(shifted)), as_labels(labels, shifted)]
    losses = _log_total(shifted, scratch=shifted)
    losses -= right
    losses /= len(losses)  # before the sum, which could overflow
    return float(losses.sum())


@quietly
def logit_gradient(logits: ArrayLike, labels: ArrayLike) -> Array:
    """The gradient of `cross_entropy` with respect to the scores: (p - Y) / N."""
    gradient = softmax(logits)
    right = np.arange(len(gradient)), as_labels(labels, gradient)
    gradient[right] = 0
    gradient[right] -= gradient.sum(axis=1)  # p - 1 is minus the sum of the other probabilities
    gradient /= len(gradient)
    return gradient


def _shift(logits: ArrayLike) -> tuple[Array, Array]:
    """A new array of the scores minus their row's maximum, and those maxima."""
    z = as_batch(logits, "logits")
    # NumPy reduces many short rows far faster when they are stored column by column.
    copy = np.array(z, order="F") if z.shape[1] <= 16 and len(z) > 100 else None
    z = z if copy is None else copy
    top = z.max(axis=1)
    if not np.isfinite(top).all():
        row = np.isfinite(top).argmin()
        raise ValueError(f"row {row} of logits holds {'NaN' if np.isnan(top[row]) else top[row]}: it must be finite")
    return np.subtract(z, top[:, None], out=copy), top


def _log_total(shifted: Array, scratch: Array | None = None) -> Array:
    """ln(sum(exp(row))) as log1p of everything but the maximum's own 1. Overwrites `scratch`, to save an array."""
    is_top = shifted == 0
    weights = np.exp(shifted, out=scratch)
    weights -= is_top
    rest = weights.sum(axis=1)
    if np.count_nonzero(is_top) > len(is_top):  # of tied maxima, all but one belong to the rest
        rest += is_top.sum(axis=1) - 1
    return np.log1p(rest, out=rest)
