"""Rules for patterns in wrong numbers that mean the same in any exercise."""

from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from .evidence import Attempt, Diagnosis, Evidence, Model, close, like
from .exercise import Case
from .outcome import broke, parts
from .verdict import written


class Factor(NamedTuple):
    """What a misplaced average or logarithm multiplies a result by."""

    value: float
    cause: str


def _factors(case: Case) -> dict[str, Factor]:
    factors = {"1": Factor(1, "")}
    for letter, size in (case.sizes or {"N": len(case.batch)}).items():
        counted = f"{letter} (here {size})"
        factors[letter] = Factor(size, f"a division by {counted} is missing")
        factors[f"1/{letter}"] = Factor(1 / size, f"you divide by {counted} once too often")
    for base in (2, 10):
        factors[f"1/ln {base}"] = Factor(1 / np.log(base), "the logarithm is not the natural one")
    return factors


def _ratio(attempt: Attempt, at: int) -> float:
    """By which this part of the result is a multiple of the right one; 0 if it is none."""
    if not attempt.fits or broke(attempt.outcome) or not attempt.got.size:
        return 0
    got, wanted = parts(attempt.outcome)[at], parts(attempt.case.expected)[at]
    ratio = np.vdot(got, wanted) / np.vdot(wanted, wanted)
    return ratio if close(got, ratio * wanted) else 0


def constant_ratio(e: Evidence) -> Diagnosis | None:
    ratios = np.array([_ratio(a, at) for at in e.wrong_parts[:1] for a in e.focus])
    if len(ratios) < 3 or not ratios.all():
        return None
    lead = f"{_right_parts(e)}Your {e.part(e.wrong_parts[0])} is always the right one times"
    sign, reversal = ("−", "the sign is reversed") if (ratios < 0).all() else ("", "")
    each_case = [_factors(a.case) for a in e.focus]
    for name, factor in _factors(e.example().case).items():
        values = [factors[name].value if name in factors else 0 for factors in each_case]
        if np.allclose(-ratios if sign else ratios, values, rtol=1e-5):
            causes = ", and ".join(filter(None, [reversal, factor.cause]))
            title = "Wrong sign" if name == "1" else f"Off by a factor of {sign}{name}"
            return e.found(title, f"{lead} {sign}{name}: {causes}.") if causes else None
    ratio = ratios.mean()
    if np.allclose(ratios, ratio, rtol=1e-6) and abs(ratio - 1) > 0.01:
        return e.found("Off by a constant factor", f"{lead} {ratio:.4g}.")
    return None


def ignores_argument(e: Evidence, at: int | None) -> Diagnosis | None:
    if at is None or at >= len(e.exercise.parameters):
        return None
    if len(e.exercise.parameters) == 1 and not e.example().fits:
        return None  # its exception, type or shape says more
    name = e.exercise.parameters[at]
    return e.found(f"Ignores {name}", f"Your function never uses `{name}`, so that has no effect.")


MISREADINGS: dict[str, dict[str, Any]] = {  # for each of NumPy's kinds of dtype
    "f": {
        "had the opposite sign: look for a + that should be a −, or the reverse": np.negative,
        "were its reciprocal: it multiplies where it should divide, or the reverse":
            lambda x: 1 / x if np.all(x) else None,
    },
    "i": {
        "were 1 less: look at where your counting starts and ends": lambda x: x - 1,
        "were 1 more: look at where your counting starts and ends": lambda x: x + 1,
    },
    "b": {"were inverted, with True and False changing places": np.logical_not},
}  # fmt: skip


@cache
def _misreadings(case: Case) -> list[like]:
    """The right answer, given one argument wrongly or two in each other's place."""
    solution, names = case.exercise.solution, case.exercise.parameters
    positions, rules = range(len(case.args)), []

    def with_change(at: int, change: Model) -> Model:
        return lambda *args: solution(*args[:at], change(args[at]), *args[at + 1 :])

    def with_order(order: dict[int, int]) -> Model:
        return lambda *args: solution(*(args[order.get(at, at)] for at in positions))

    for a, b in combinations(positions, 2):
        message = f"Your function acts as if `{names[a]}` and `{names[b]}` had changed places."
        rules.append(like(f"Swaps {names[a]} and {names[b]}", message, with_order({a: b, b: a})))
    for at, arg in enumerate(case.args):
        is_numeric = isinstance(arg, np.ndarray | np.number | int | float)
        kind = np.asarray(arg).dtype.kind if is_numeric else ""
        for words, change in MISREADINGS.get(kind, {}).items():
            message = f"Your function acts as if `{names[at]}` {words}."
            rules.append(like(f"Misuses {names[at]}", message, with_change(at, change)))
    return rules


def misreads_argument(e: Evidence) -> Diagnosis | None:
    if e.ordinary_holds or any(broke(a.outcome) for a in e.ordinary) or constant_ratio(e):
        return None
    return next(filter(None, (rule(e) for rule in _misreadings(e.ordinary[-1].case))), None)


def scope(e: Evidence) -> str:
    """Which inputs go wrong, where that says something."""
    if e.focus == e.ordinary:
        return ""
    return f"Ordinary input is right, but “{e.focus[0].case.title}” does not hold. "


def _right_parts(e: Evidence) -> str:
    count = len(e.attempts[0].case.expected.shapes)
    right = [e.part(at) for at in range(count) if at not in e.wrong_parts]
    if len(right) > 2:
        return f"{len(right)} of your {count} results are right. "
    verb = "is" if len(right) == 1 else "are"
    return f"Your {' and your '.join(right)} {verb} right. " if right and e.wrong_parts else ""


def observed(e: Evidence, briefly: bool) -> Diagnosis:
    """No rule fits, so say only what happened."""
    example = e.example()
    if example.outcome.error:
        return e.found(f"Raises {example.outcome.error}", "")
    message = scope(e) + _right_parts(e) + _largest_gap(e, example)
    given = zip(e.exercise.parameters, example.case.args, strict=False)
    inputs = ", ".join(f"{name} = {written(arg)}" for name, arg in given)
    inputs = " ".join(inputs.split()).replace("[ ", "[")
    if not briefly and len(inputs) < 150:
        message += f", for {inputs}"
    name = "Gives NaN or infinity" if broke(example.outcome) else "Other wrong result"
    return e.found(name, message + ".")


def _largest_gap(e: Evidence, a: Attempt) -> str:
    at = next((at for at in e.wrong_parts if at in a.wrong_parts), 0)
    comparable = a.got.size and a.outcome.shapes[at : at + 1] == a.case.expected.shapes[at : at + 1]
    if not comparable or a.outcome.text != a.case.expected.text:
        return "Your result is not the expected one"
    got, wanted = parts(a.outcome)[at].ravel(), parts(a.case.expected)[at].ravel()
    scale = a.case.scale if a.fits and a.got.size == got.size else 1
    gaps = np.nan_to_num(abs(got - wanted) / scale, nan=np.inf)
    worst = np.where(got == wanted, 0, gaps).argmax()
    digits = 6 if a.gap > 1e-3 else 15
    yours, right = (f"{values[worst] + 0:.{digits}g}" for values in (got, wanted))
    return f"Your {e.part(at)} has {yours} where {right} is expected"
