"""From scores to probabilities, a loss and its gradient.

These are the lessons' formulas with one refinement, which the exercises do not ask for: a tiny
number is never added to 1 and taken off again, so a confident row keeps all its digits (Blanchard,
Higham and Higham, doi:10.1093/imanum/draa038). A score of -inf marks a class as impossible.
"""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Array, as_batch, as_labels

BLOCK = 2**15  # numbers; so many stay in the processor's cache from the first step to the last
# Rounding to 0, or a gap beyond 1.8e308, already gives the nearest answer that a float can hold.
quietly = np.errstate(under="ignore", over="ignore")
_ones = lru_cache(maxsize=8)(np.ones)
_row_starts = lru_cache(maxsize=8)(np.arange)


@quietly
def softmax(logits: ArrayLike) -> Array:
    """(N, C) scores -> (N, C) probabilities; every row sums to 1."""
    z = as_batch(logits, "logits")
    probabilities = np.empty(z.shape)
    for _, shifted, _, _ in _blocks(z, probabilities):
        exponentials = np.exp(shifted, out=shifted)
        exponentials /= _row_sums(exponentials)[:, None]
    return probabilities


@quietly
def logsumexp(logits: ArrayLike) -> Array:
    """(N, C) scores -> (N,) values of ln(sum(exp(row)))."""
    z = as_batch(logits, "logits")
    parts = [top + _log_total(shifted, at_top) for _, shifted, top, at_top in _blocks(z)]
    return np.concatenate(parts)


@quietly
def log_softmax(logits: ArrayLike) -> Array:
    """(N, C) scores -> (N, C) logarithms of their probabilities."""
    z = as_batch(logits, "logits")
    logarithms = np.empty(z.shape)
    for _, shifted, _, at_top in _blocks(z, logarithms):
        shifted -= _log_total(shifted, at_top)[:, None]
    return logarithms


@quietly
def cross_entropy(logits: ArrayLike, labels: ArrayLike) -> float:
    """The batch's mean of -ln(probability of the right label)."""
    z = as_batch(logits, "logits")
    y, loss = as_labels(labels, z), 0.0
    for rows, shifted, _, at_top in _blocks(z):
        at_label = _places(shifted, y[rows])
        losses = _log_total(shifted, at_top) - shifted.take(at_label)
        loss += np.add.reduce(losses / len(z))  # divided first, since the sum could overflow
    return float(loss)


@quietly
def logit_gradient(logits: ArrayLike, labels: ArrayLike) -> Array:
    """The gradient of `cross_entropy` with respect to the scores: (p - Y) / N."""
    z = as_batch(logits, "logits")
    y, gradient = as_labels(labels, z), np.empty(z.shape)
    for rows, shifted, _, _ in _blocks(z, gradient):
        at_label = _places(shifted, y[rows])
        exponentials = np.exp(shifted, out=shifted)
        totals = _row_sums(exponentials)
        exponentials.put(at_label, 0.0)
        exponentials.put(at_label, -_row_sums(exponentials))  # p - 1 is minus the others' sum
        exponentials /= totals[:, None] * len(z)
    return gradient


def _blocks(z: Array, out: Array | None = None) -> Iterator[tuple[slice, Array, Array, Array]]:
    """A few rows at a time: which rows, their shifted scores, their maxima, and where those lie.

    The shifted scores are written to `out`, if there is one.
    """
    height = BLOCK // z.shape[1] or 1
    if len(z) > height:  # `quietly` puts it back
        np.setbufsize(256)  # or NumPy copies rows into a buffer, to broadcast along them
    for start in range(0, len(z), height):
        rows = slice(start, start + height)
        block = z[rows]
        at_top = _places(block, block.argmax(axis=1))
        top = block.take(at_top)
        if not math.isfinite(top.dot(top)):  # the quickest look at all of them
            _require_finite(top, start)
        shifted = np.subtract(block, top[:, None], out=None if out is None else out[rows])
        yield rows, shifted, top, at_top


def _places(block: Array, columns: Array) -> Array:
    """Where one column of each row lies, counted through the block, as `take` and `put` want."""
    return _row_starts(0, block.size, block.shape[1]) + columns


def _require_finite(top: Array, first_row: int) -> None:
    for row in np.flatnonzero(~np.isfinite(top)):
        value = "NaN" if np.isnan(top[row]) else top[row]
        raise ValueError(f"row {first_row + row} of logits holds {value}: it must be finite")


def _row_sums(block: Array) -> Array:
    return block.dot(_ones(block.shape[1]))  # several times quicker than `sum` on short rows


def _log_total(shifted: Array, at_top: Array) -> Array:
    """ln(sum(exp(row))), as log1p of everything but the maximum's own 1."""
    exponentials = np.exp(shifted)
    exponentials.put(at_top, 0.0)
    return np.log1p(_row_sums(exponentials))
