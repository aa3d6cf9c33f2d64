"""Outcomes set beside the expected results, and the two ways to write a rule that recognises a mistake in them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from .exercise import Array, Case, Exercise
from .outcome import Outcome, call
from .run import Run

ROUGH = 1e-5  # an error above this is a wrong value; between this and the tolerance, only an inaccurate one


def distance(case: Case, got: Outcome, target: Outcome, factor: float = 1) -> float:
    """The largest scaled difference between `got` and `factor` times `target`; infinite if they do not compare."""
    if got.error or target.error or got.shapes != target.shapes or len(got.values) != len(target.values):
        return np.inf
    wanted, values = np.array(target.values), np.array(got.values) / factor
    scale = case.exercise.scale(wanted, *case.args) if target.shapes == case.expected.shapes else 1 + abs(wanted)
    largest = float((abs(values - wanted) / scale).max(initial=0))
    return largest if largest >= 0 else np.inf


def broke(outcome: Outcome) -> bool:
    return bool(outcome.error) or not np.isfinite(outcome.values).all()


@dataclass(eq=False)
class Attempt:
    case: Case
    outcome: Outcome

    @cached_property
    def error(self) -> float:
        # Secret cases get some slack, so that an answer at the edge of a tolerance never loses points by luck.
        return distance(self.case, self.outcome, self.case.expected) / (100 if self.case.secret else 1)

    @property
    def inaccurate(self) -> bool:
        return self.error > self.case.exercise.tolerance

    @property
    def wrong(self) -> bool:
        return self.error > ROUGH

    @property
    def fits(self) -> bool:
        """There are as many numbers as expected, in the expected shape."""
        expected = self.case.expected
        return self.outcome.shapes == expected.shapes and len(self.outcome.values) == len(expected.values)

    @cached_property
    def got(self) -> Array:
        return np.array(self.outcome.values)

    @cached_property
    def expected(self) -> Array:
        return np.array(self.case.expected.values)

    @cached_property
    def batch(self) -> Array:
        """The first array among the arguments, as a matrix: N and C in a message are its shape."""
        first = next(arg for arg in self.case.args if isinstance(arg, np.ndarray))
        return first if first.ndim == 2 else first.reshape(len(first), -1)

    def factors(self) -> dict[str, float]:
        """What a misplaced sign, average or logarithm multiplies a result by."""
        n, c = self.batch.shape
        sizes = {"N": n, "C": c, "N·C": n * c, "ln 2": np.log(2), "ln 10": np.log(10), "2": 2, "100": 100}
        positive = {**sizes, **{f"1/({k})" if len(k) > 1 else f"1/{k}": 1 / v for k, v in sizes.items()}}
        return {"−1": -1, **positive, **{f"−{k}": -v for k, v in positive.items()}}


@dataclass(frozen=True)
class Diagnosis:
    name: str  # a few words, the same for every student who makes this mistake
    message: str
    example: Attempt | None = None


@dataclass
class Evidence:
    exercise: Exercise
    run: Run
    attempts: list[Attempt]

    @cached_property
    def ordinary(self) -> list[Attempt]:
        return self._like(self.attempts[0])

    @cached_property
    def focus(self) -> list[Attempt]:
        """The attempts at the most basic property that fails."""
        failures = [a for a in self.attempts if a.wrong] or [a for a in self.attempts if a.inaccurate]
        return self._like(failures[0]) if failures else []

    def _like(self, attempt: Attempt) -> list[Attempt]:
        return [a for a in self.attempts if a.case.title == attempt.case.title]

    def found(self, name: str, message: str, among: Sequence[Attempt] = ()) -> Diagnosis:
        """A diagnosis shown on the smallest failure, whose numbers of rows and columns replace <N> and <C>."""
        among = among or self.focus
        failures = [a for a in among if a.wrong] or [a for a in among if a.inaccurate] or among
        example = min(failures, key=lambda a: a.case.size)
        n, c = example.batch.shape
        return Diagnosis(name, message.replace("<N>", str(n)).replace("<C>", str(c)), example)


Rule = Callable[[Evidence], Diagnosis | None]


def when(name: str, message: str, test: Callable[[Evidence], object]) -> Rule:
    """The mistake of an answer for which `test` holds."""
    return lambda evidence: evidence.found(name, message) if test(evidence) else None


@dataclass(frozen=True)
class like:
    """The mistake of an answer that behaves like one of the wrong `models`, up to the first property it fails."""

    name: str
    message: str
    models: Callable[..., Any] | Sequence[Callable[..., Any]]
    where: Callable[..., Any] | None = None  # compare only on the cases whose arguments pass this
    hidden: bool = False  # the answer returns finite numbers where the model gives NaN

    def __call__(self, evidence: Evidence, rescaled: bool = False) -> Diagnosis | None:
        """With `rescaled`, the answer may also be off by one of the usual factors."""
        attempts = evidence.attempts[: evidence.attempts.index(evidence.focus[-1]) + 1]
        attempts = [a for a in attempts if not self.where or self.where(*a.case.args)]
        failures_first = sorted(attempts, key=lambda a: not a.wrong)  # they rule most models out at once
        for model in [self.models] if callable(self.models) else self.models:
            for factor in self._factors(model, failures_first) if rescaled else [None]:
                if all(self._agrees(model, a, a.factors()[factor] if factor else 1) for a in failures_first):
                    # The model must be to blame: where it first goes wrong, so does the answer.
                    slips = (a for a in attempts if Attempt(a.case, _modelled(model, a.case)).wrong)
                    if (first := next(slips, None)) and (first.wrong or rescaled):
                        return evidence.found(self.name, self.message, attempts)
        return None

    def _factors(self, model: Callable[..., Any], attempts: list[Attempt]) -> list[str]:
        for attempt in attempts:
            modelled = _modelled(model, attempt.case)
            if not broke(modelled) and (size := np.abs(modelled.values).sum()):
                ratio = abs(attempt.got).sum() / size
                return [key for key, factor in attempt.factors().items() if abs(ratio / abs(factor) - 1) < 1e-3]
        return []

    def _agrees(self, model: Callable[..., Any], attempt: Attempt, factor: float) -> bool:
        got, modelled = attempt.outcome, _modelled(model, attempt.case)
        if modelled.error:
            return got.error == modelled.error and ("broadcast" in got.error_text) == (
                "broadcast" in modelled.error_text
            )
        if not broke(modelled):
            return distance(attempt.case, got, modelled, factor) < ROUGH
        if self.hidden:
            return not broke(got)
        # Where NumPy gives NaN or inf, the math module raises, and so does a function that checks its input.
        raised = got.error in ("OverflowError", "ZeroDivisionError", "ValueError") and "shape" not in got.error_text
        return raised if got.error else broke(got)


@lru_cache(maxsize=20_000)
def _modelled(model: Callable[..., Any], case: Case) -> Outcome:
    return call(model, case.args)
