"""Turn arguments into arrays, or say what is wrong with them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def as_floats(values: ArrayLike, name: str) -> Array:
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers, not {array.dtype}")
    return array.astype(float, copy=False)


def as_batch(values: ArrayLike, name: str, may_be_empty: bool = False) -> Array:
    batch = as_floats(values, name)
    shape = batch.shape
    if not may_be_empty and shape[:1] == (0,):
        raise ValueError(f"{name} is empty (shape {shape}): at least one row is needed")
    if len(shape) != 2 or shape[1] < 2:
        wanted = "shape (N, C), with at least 2 classes"
        raise ValueError(f"{name} must have {wanted}, not shape {shape}")
    return batch


def as_labels(values: ArrayLike, batch: Array) -> Array:
    labels, (rows, classes) = np.asarray(values), batch.shape
    if labels.shape != (rows,):
        wanted = f"shape ({rows},), one per row of logits"
        raise ValueError(f"labels must have {wanted}, not shape {labels.shape}")
    if labels.dtype.kind not in "iu":
        raise ValueError(f"labels must be integers, not {labels.dtype}")
    for label in (labels.item(labels.argmin()), labels.item(labels.argmax())):  # beats min and max
        if not 0 <= label < classes:
            allowed = f"with {classes} classes, labels are 0 to {classes - 1}"
            raise ValueError(f"label {label} is out of range: {allowed}")
    return labels.astype(np.intp, copy=False)


def require_probabilities(p: Array, name: str) -> None:
    """Every row must sum to 1, to within what rounding a printed table would cost."""
    lowest = p.min(initial=0)
    if not lowest >= 0:
        found = "NaN" if np.isnan(lowest) else "a negative number"
        raise ValueError(f"{name} holds {found}, which is no probability")
    sums = np.einsum("...c->...", np.atleast_2d(p))
    if (off := np.flatnonzero(abs(sums - 1) > 1e-3)).size:
        what = f"row {off[0]} of {name}" if p.ndim == 2 else name
        raise ValueError(f"{what} must sum to 1, but sums to {sums[off[0]]:.6g}")
