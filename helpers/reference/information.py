"""Entropy and the Kullback–Leibler divergence, in nats. A class of probability 0 adds nothing."""

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Array, as_floats, require_probabilities


@np.errstate(under="ignore")
def entropy(p: ArrayLike) -> Array:
    """(N, C) distributions -> (N,) values of -sum(p ln p). One (C,) distribution -> one number."""
    rows = _as_distributions(p, "p")
    terms = rows * _log_or_zero(rows)
    return 0.0 - terms.sum(axis=-1)  # a bare minus would print certainty as -0


@np.errstate(under="ignore")
def kl_divergence(p: ArrayLike, q: ArrayLike) -> Array:
    """KL(p ‖ q) = sum(p ln(p / q)) for each row. Infinite where q rules out a class that p has."""
    truth, model = _as_distributions(p, "p"), _as_distributions(q, "q")
    if truth.shape != model.shape:
        raise ValueError(f"p and q must have the same shape, not {truth.shape} and {model.shape}")
    terms = truth * (_log_or_zero(truth) - _log_or_zero(model))  # p / q could overflow
    terms[(truth > 0) & (model == 0)] = np.inf
    return terms.sum(axis=-1)


def _as_distributions(values: ArrayLike, name: str) -> Array:
    rows = as_floats(values, name)
    if rows.ndim not in (1, 2) or not rows.size:
        raise ValueError(f"{name} must have shape (N, C) or (C,), and not be empty: {rows.shape}")
    require_probabilities(rows, name)
    return rows


def _log_or_zero(p: Array) -> Array:
    return np.log(np.where(p > 0, p, 1))
