"""Rules for patterns in wrong numbers that mean the same in any exercise."""

from collections.abc import Callable

import numpy as np

from .contract import exception_in_words
from .evidence import ROUGH, Attempt, Diagnosis, Evidence, broke, distance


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
