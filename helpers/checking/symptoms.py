"""Rules for patterns in wrong numbers that mean the same in any exercise."""

from collections.abc import Callable

import numpy as np

from .contract import exception_in_words
from .evidence import ROUGH, Attempt, Diagnosis, Evidence, broke, distance


def _nearly_right(e: Evidence, within: float) -> bool:
    """On ordinary input, where the expected values have fractions to lose."""
    return any((a.expected % 1).any() for a in e.ordinary) and all(
        a.fits and abs(a.got - a.expected).max() <= within for a in e.ordinary
    )


def rounds(e: Evidence) -> Diagnosis | None:
    if not _nearly_right(e, 0.06) or all(abs(a.got - a.expected).max() < 3e-15 for a in e.ordinary):
        return None
    got = np.concatenate([a.got for a in e.ordinary])
    for decimals in range(1, 15):
        if (got == got.round(decimals)).all():
            message = (
                f"Your result is rounded to {decimals} decimals. That turns small values into 0, and later steps need "
                "them. Round only what you print."
            )
            return e.found("Rounds the result", message)
    return None


def is_float32(e: Evidence) -> Diagnosis | None:
    if _nearly_right(e, 0.05) and all((a.got == a.got.astype("f")).all() for a in e.ordinary):
        message = (
            "Your numbers have the precision of float32 or less: about 7 digits, where float64 keeps 16. "
            "Look for a conversion to a smaller dtype, and stay in float64."
        )
        return e.found("Computes in float32", message)
    return None


def has_floor(e: Evidence) -> Diagnosis | None:
    """Values that should be all but 0 sit at one small number."""
    floors = [(a, a.got[(abs(a.expected) < 1e-150) & (a.got > 0)]) for a in e.attempts if a.fits and len(a.batch) == 1]
    floors = [(a, values) for a, values in floors if a.wrong and values.size and not broke(a.outcome)]
    if len(floors) < 2 or not _nearly_right(e, 0.01):
        return None
    level = floors[0][1][0]
    if not (0 < level < 0.01 and all(np.allclose(values, level, rtol=1e-3, atol=0) for _, values in floors)):
        return None
    message = (
        f"Your small values never fall below {level:.3g}. A clip, a floor or an added epsilon is holding the "
        "probabilities up, which makes the tiny ones wrong. Done stably, nothing here needs that guard."
    )
    return e.found("Floors the probabilities", message, [a for a, _ in floors])


def has_cap(e: Evidence) -> Diagnosis | None:
    """Values that should be huge, and differ, all stop at one number."""
    huge = [a for a in e.attempts if a.fits and len(a.batch) == 1 and abs(a.expected).max() > 750]
    if len(huge) < 2 or not _nearly_right(e, 0.5):
        return None
    level = abs(huge[0].got).max()
    if not (5 < level < 750 and all(abs(abs(a.got).max() / level - 1) < 1e-3 for a in huge)):
        return None
    message = (
        f"Your result is capped: its size stops at {level:.4g}, however confidently wrong the scores are. That is "
        f"−ln({np.exp(-level):.1g}), so an epsilon added inside the log, or a clip, is hiding a probability that "
        "rounds to 0. The worst errors then all look alike. Work from the shifted scores, with no guard."
    )
    return e.found("Caps the loss with an epsilon or a clip", message, huge)


def constant_ratio(e: Evidence) -> Diagnosis | None:
    attempts = [a for a in e.focus if not a.outcome.error]
    if not any(a.wrong for a in attempts) or not all(a.fits for a in attempts):
        return None
    for key in attempts[0].factors():
        if all(distance(a.case, a.outcome, a.case.expected, a.factors()[key]) < ROUGH for a in attempts):
            causes = ["the sign is reversed"] if key.startswith("−") else []
            causes += ["the logarithm is not the natural one"] if "ln" in key else []
            if "N" in key or "C" in key:
                verb = "once too often" if "/" in key else "once too seldom"
                causes += [
                    f"you divide by {key.strip('−1/()')} {verb} (here there are N = <N> rows and C = <C> columns)"
                ]
            message = f"Your result is always the right one times {key}" + (
                f": {', and '.join(causes)}." if causes else "."
            )
            return e.found("Wrong sign" if key == "−1" else f"Off by a factor of {key}", message, attempts)
    ratios = np.concatenate([a.got[a.expected != 0] / a.expected[a.expected != 0] for a in attempts])
    if (
        len(attempts) > 2
        and ratios[0]
        and abs(ratios[0] - 1) > 0.01
        and np.allclose(ratios, ratios[0], rtol=1e-6, atol=0)
    ):
        return e.found(
            "Off by a constant factor", f"Your result is always the right one times {ratios[0]:.4g}.", attempts
        )
    return None


def truncates(e: Evidence) -> Diagnosis | None:
    failures = [a for a in e.focus if a.wrong]
    if not failures or not all(a.fits and not broke(a.outcome) and (a.expected % 1).any() for a in failures):
        return None
    cut_off = all((a.got == np.trunc(a.expected)).all() for a in failures)
    # The fractions may also be lost before a division by N.
    whole = all(a.batch.dtype.kind == "i" and not ((a.got * len(a.batch)).round(9) % 1).any() for a in failures)
    message = (
        "The fractions are lost, as when floats are stored in an integer array. An array made with `zeros_like`, "
        "`empty_like` or `copy` keeps its model's dtype, which may be integer. Make it a float array."
    )
    return e.found("Stores fractions in an integer array", message) if cut_off or whole else None


def does_one_row(e: Evidence) -> Diagnosis | None:
    batches = [a for a in e.ordinary if len(a.batch) > 1 and a.case.expected.shapes[0][:1] == [len(a.batch)]]
    for row, which in ((0, "first"), (-1, "last")):
        if batches and all(_only_row_is_right(a, row) for a in batches):
            message = (
                f"Only the {which} row is worked out; the other rows are missing or left as they were. Check the "
                "indentation: is the `return` inside the loop over rows, or the work outside it?"
            )
            return e.found(f"Handles only the {which} row", message, batches)
    return None


def _only_row_is_right(a: Attempt, row: int) -> bool:
    wanted = a.expected.reshape(len(a.batch), -1)
    if not a.fits:
        return a.got.shape == wanted[row].shape and np.allclose(a.got, wanted[row])
    got = a.got.reshape(wanted.shape)
    rest = np.delete(got, row, axis=0)
    untouched = not rest.any() or np.array_equal(rest, np.delete(a.batch, row, axis=0))
    return a.wrong and untouched and np.allclose(got[row], wanted[row])


def carries_over_rows(e: Evidence) -> Diagnosis | None:
    batches = [a for a in e.ordinary if a.case.expected.shapes == [list(a.batch.shape)] and len(a.batch) > 1]
    right = [np.isclose(a.got, a.expected).reshape(a.batch.shape) for a in batches if a.fits]
    if len(right) < 4 or not all(rows[0].all() for rows in right) or np.mean([rows[-1].all() for rows in right]) > 0.3:
        return None
    message = (
        "The first row is always right and later rows are not, so a row depends on the ones before it. Is a total or "
        "a buffer set up once, outside your loop, instead of afresh for each row?"
    )
    return e.found("Carries something over between rows", message, batches)


def loses_tiny_values(e: Evidence) -> Diagnosis | None:
    if not any(a.wrong for a in e.focus) or not all(a.fits and abs(a.got - a.expected).max() < 1e-7 for a in e.focus):
        return None
    message = (
        "Large values are right, but tiny ones lose their digits or become 0. That happens when small terms are cut "
        "off at a threshold, or a small probability is found by subtracting from 1. Compute each one directly."
    )
    return e.found("Loses tiny values", message)


def overflows(e: Evidence) -> Diagnosis | None:
    failures = [a for a in e.focus if a.wrong]
    if not failures or not all(abs(a.batch).max() > 300 and not a.outcome.error for a in failures):
        return None
    if broken := [a for a in failures if broke(a.outcome)]:
        message = (
            "Your function is right for moderate scores, but very large or very negative ones give NaN or infinity: "
            "something overflows or underflows. Is every row always shifted by its own true maximum? Is a probability "
            "that has rounded to 0 divided by, or put into a log?"
        )
        return e.found("Overflows or underflows", message, broken)
    return None


def ignores_input(e: Evidence) -> Diagnosis | None:
    if e.ordinary[0].outcome.values and all(a.outcome.values == e.ordinary[0].outcome.values for a in e.ordinary):
        message = "Your function returns the same numbers whatever it is given. Compute them from its arguments."
        return e.found("Ignores its input", message)
    return None


CONDITIONS: dict[str, tuple[Callable[[np.ndarray], object], str]] = {
    "for one row": (
        lambda z: len(z) == 1,
        "With more rows, one row affects another, or the rows are combined wrongly. Check each `axis`, index and loop.",
    ),
    "for square batches": (
        lambda z: len(z) == z.shape[1],
        "Somewhere the number of rows N and the number of classes C have changed places.",
    ),
    "for one row or a square batch": (
        lambda z: len(z) in (1, z.shape[1]),
        "Somewhere rows and columns are mixed up. Print the shapes of your intermediate arrays.",
    ),
    "for three classes": (lambda z: z.shape[1] == 3, "Is a 3 written into it? Take the number from the input's shape."),
    "for two classes": (lambda z: z.shape[1] == 2, "It must work for any number of classes."),
    "for more than one row": (lambda z: len(z) > 1, "A batch of one row is still a batch."),
    "for floats": (lambda z: z.dtype.kind == "f", "It fails on integer input. Convert to float first."),
    "for row-major arrays": (
        lambda z: z.flags.c_contiguous,
        "It fails on a transposed, column-major view. There `ravel` and `reshape` return a copy, so what you write "
        "into it is lost. Index by row and column.",
    ),
}


def right_only_when(e: Evidence) -> Diagnosis | None:
    """One feature of the batch separates the right results from the wrong ones."""
    moderate = [a for a in e.attempts if a in e.focus or abs(a.batch).max() < 30]
    if len(moderate) < 15:  # too few to tell a pattern from chance
        return None
    for condition, (holds, advice) in CONDITIONS.items():
        inside = [a for a in moderate if holds(a.batch)]
        outside = [a for a in moderate if not holds(a.batch)]
        if (
            len(inside) > 1
            and len(outside) > 1
            and not any(a.wrong for a in inside)
            and np.mean([a.wrong for a in outside]) > (0.8 if len(inside) < 7 else 0.5)
        ):
            return e.found(f"Right only {condition}", f"Your function is right only {condition}. {advice}")
    return None


def slightly_off(e: Evidence) -> Diagnosis | None:
    worst = max(a.error for a in e.ordinary)
    if not e.exercise.tolerance < worst < 1e-3:
        return None
    digits = f"Your result is right to only about {-np.log10(worst):.0f} digits"
    gaps = np.concatenate([(a.got - a.expected)[abs(a.got - a.expected) > 1e-15] for a in e.ordinary])
    if gaps.size > 5 and ((gaps > 0).all() or (gaps < 0).all()):
        message = (
            f"{digits}, and is always a little too {'large' if gaps[0] > 0 else 'small'}. The usual cause is an "
            "epsilon added inside a log or to a denominator. It changes every result, and is not needed here."
        )
        return e.found("Adds an epsilon", message, e.ordinary)
    message = (
        f"{digits}. Precision is lost on the way: look for a step done in float32, a rounded value or constant, "
        "an epsilon, or a numerical estimate in place of an exact formula."
    )
    return e.found("Loses precision", message, e.ordinary)


def observed(e: Evidence) -> Diagnosis:
    """No rule fits, so say only what happened."""
    example = e.found("", "").example
    assert example
    basic = example in e.ordinary
    lead = "" if basic else f"Ordinary input is right, but “{example.case.title}” does not hold. "
    if example.outcome.error:
        return e.found(f"Raises {example.outcome.error}", lead + exception_in_words([example]), [example])
    shown = ", ".join(
        f"{name} = {_brief(arg)}" for name, arg in zip(e.exercise.parameters, example.case.args, strict=True)
    )
    name = "Gives NaN or infinity" if broke(example.outcome) else "Other wrong result"
    return e.found(name, f"{lead}{_largest_gap(example)}, for {shown}.", [example])


def _largest_gap(a: Attempt) -> str:
    if not a.fits:
        return "Your result is not the expected one"
    at = int(np.nan_to_num(abs(a.got - a.expected), nan=np.inf).argmax())
    ends = np.cumsum([np.prod(shape) for shape in a.outcome.shapes])
    whose = f"Array {np.sum(ends <= at) + 1} of your {len(ends)}" if len(ends) > 1 else "Your result"
    return f"{whose} has {a.got[at]:.10g} where {a.expected[at]:.10g} is expected"


def _brief(arg: object) -> str:
    if not isinstance(arg, np.ndarray):
        return str(arg.__doc__ if callable(arg) else arg)
    if arg.size > 9:
        return f"an array of shape {arg.shape}"
    return " ".join(np.array2string(arg, separator=", ", formatter={"float_kind": "{:.5g}".format}).split())
