"""Entropy and the Kullback–Leibler divergence, in nats. A class of probability 0 adds nothing."""

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Array, as_floats, require_probabilities

SMALLEST = np.finfo(float).smallest_subnormal


@np.errstate(under="ignore")
def entropy(p: ArrayLike) -> Array:
    """(N, C) distributions -> (N,) values of -sum(p ln p). One (C,) distribution -> one number."""
    rows = _as_distributions(p, "p")
    return 0.0 - np.vecdot(rows, _finite_log(rows))  # a bare minus would print certainty as -0


@np.errstate(under="ignore")
def kl_divergence(p: ArrayLike, q: ArrayLike) -> Array:
    """KL(p ‖ q) = sum(p ln(p / q)) for each row. Infinite where q rules out a class that p has."""
    truth, model = _as_distributions(p, "p"), _as_distributions(q, "q")
    if truth.shape != model.shape:
        raise ValueError(f"p and q must have the same shape, not {truth.shape} and {model.shape}")
    log_ratios = _finite_log(truth)
    log_ratios -= _finite_log(model)  # p / q could overflow
    log_ratios[(truth > 0) & (model == 0)] = np.inf
    return np.vecdot(truth, log_ratios)


def _as_distributions(values: ArrayLike, name: str) -> Array:
    rows = as_floats(values, name)
    if rows.ndim not in (1, 2) or not rows.size:
        raise ValueError(f"{name} must have shape (N, C) or (C,), and not be empty: {rows.shape}")
    require_probabilities(rows, name)
    return rows


def _finite_log(p: Array) -> Array:
    """ln p, but finite where p is 0, so that 0 times it is 0."""
    raised = np.maximum(p, SMALLEST)
    return np.log(raised, out=raised)
