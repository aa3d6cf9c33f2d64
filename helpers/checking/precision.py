"""Rules for numbers that their storage has spoiled: rounded, truncated or overflowed."""

import numpy as np

from .evidence import Diagnosis, Evidence
from .outcome import broke


def rounds(e: Evidence) -> Diagnosis | None:
    if not all(a.fits for a in e.ordinary) or not any(a.inaccurate for a in e.ordinary):
        return None
    got = np.concatenate([a.got for a in e.ordinary])
    expected = np.concatenate([a.expected for a in e.ordinary])
    for decimals in range(1, 14):
        is_rounded = np.array_equal(got.round(decimals), got)
        if is_rounded and np.allclose(got, expected, rtol=0, atol=0.1**decimals):
            message = f"Your result is rounded to {decimals} decimals. Round only what you print."
            return e.found("Rounds the result", message, e.ordinary)
    if np.array_equal(got.astype("f"), got) and np.allclose(got, expected, 0.01, 0.01):
        message = "Your numbers have the precision of float32 or less. Stay in float64."
        return e.found("Computes in float32", message, e.ordinary)
    return None


def depends_on_storage(e: Evidence) -> Diagnosis | None:
    """Only arrays that are stored unlike the ordinary ones go wrong."""
    failures = [a for a in e.focus if a.wrong]
    usual = all(a.batch.dtype.kind == "f" and a.batch.flags.c_contiguous for a in e.ordinary)
    if not usual or len(failures) < 2 or not all(a.fits for a in failures):
        return None
    if all(a.batch.dtype.kind == "i" for a in failures):
        message = (
            "Your function is right for floats, but not for integer input. An array made with "
            "`zeros_like`, `empty_like` or `copy` has the original's dtype, and loses fractions."
        )
        return e.found("Stores fractions in an integer array", message)
    if not any(a.batch.flags.c_contiguous for a in failures):
        message = (
            "Your function is wrong only for a transposed, column-major input. There `ravel` and "
            "`reshape` return a copy, so what is written into that is lost."
        )
        return e.found("Fails on a transposed view", message)
    return None


def overflows(e: Evidence) -> Diagnosis | None:
    failures = [a for a in e.focus if a.wrong]
    broken = [a for a in failures if broke(a.outcome) and not a.outcome.error]
    if not broken or not all(a.case.is_extreme for a in failures):
        return None
    message = (
        "Your function is right for moderate numbers, but very large or very negative ones give "
        "NaN or infinity: something overflows, or underflows to 0."
    )
    return e.found("Overflows or underflows", message, broken)


def slightly_off(e: Evidence) -> Diagnosis | None:
    worst = max(a.gap for a in e.ordinary)
    finite = not any(broke(a.outcome) for a in e.focus)
    if finite and e.ordinary[0].case.tolerance < worst < 1e-3:
        message = (
            f"Your result is right to only about {-np.log10(worst):.0f} digits, as after an "
            "epsilon, a step in float32 or a numerical estimate."
        )
        return e.found("Loses precision", message, e.ordinary)
    return None
