"""Outcomes set beside the expected results, and the two ways to recognise a mistake in them."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from .exercise import Array, Case, Exercise, Property, cases
from .outcome import Outcome, broke, call, parts

ROUGH = 1e-5  # a gap above this is a wrong value; from here to the tolerance, an inaccurate one
SECRET_SLACK = 100  # so that an answer at the edge of a tolerance never loses points by luck


def _largest_gap(got: Array, wanted: Array, scale: Array) -> float:
    gaps = abs(got - wanted) / scale
    gaps[got == wanted] = 0  # equal infinities
    largest = float(gaps.max(initial=0))
    return math.inf if math.isnan(largest) else largest


def distance(case: Case, got: Outcome, target: Outcome, factor: float = 1) -> float:
    """The largest scaled gap between `got` and `factor` times `target`; infinite if unlike."""
    if got.error or target.error or got.text != target.text:
        return math.inf
    if got.shapes != target.shapes or len(got.values) != len(target.values):
        return math.inf
    values = np.array(got.values) / factor
    if target is case.expected:
        return _largest_gap(values, case.values, case.scale)
    wanted = np.array(target.values)
    if target.shapes != case.expected.shapes:
        return _largest_gap(values, wanted, 1 + abs(wanted))
    return _largest_gap(values, wanted, case.exercise.scale(wanted, *case.args))


@dataclass(eq=False)
class Attempt:
    case: Case
    outcome: Outcome

    def __post_init__(self) -> None:
        self.batch, self.expected = self.case.batch, self.case.values
        self.gap = distance(self.case, self.outcome, self.case.expected)
        if self.case.secret:
            self.gap /= SECRET_SLACK
        self.wrong = self.gap > ROUGH
        self.inaccurate = self.gap > self.case.tolerance

    @cached_property
    def got(self) -> Array:
        return np.array(self.outcome.values)

    @property
    def fits(self) -> bool:
        """There are as many numbers as expected, in the expected shape."""
        same_shapes = self.outcome.shapes == self.case.expected.shapes
        return same_shapes and self.got.size == self.expected.size

    @property
    def mistyped(self) -> bool:
        fractional = self.case.exercise.integers and not set(self.outcome.kinds) <= set("iu")
        other_form = self.outcome.form != self.case.expected.form
        return (fractional or other_form) and not self.outcome.error

    @property
    def impure(self) -> bool:
        return bool(self.outcome.changed) or self.outcome.aliased

    @property
    def faultless(self) -> bool:
        return not (self.inaccurate or self.mistyped or self.impure)

    @cached_property
    def wrong_parts(self) -> set[int]:
        """Each member of a tuple is judged on its own."""
        count = max(len(self.case.expected.shapes), 1)
        if not self.wrong:
            return set()
        if count == 1 or len(got := parts(self.outcome)) != count:
            return set(range(count))
        pairs = enumerate(zip(got, parts(self.case.expected), strict=True))
        return {at for at, (part, wanted) in pairs if not close(part, wanted)}


def close(got: Array, wanted: Array) -> bool:
    allowed = ROUGH * abs(wanted) + 1e-9
    return got.shape == wanted.shape and bool((abs(got - wanted) <= allowed).all())


def faults(attempts: Sequence[Attempt]) -> list[int]:
    """How much is wrong, from the most basic property to the finest."""
    wrong: dict[str, set[int]] = {}
    for attempt in attempts:
        wrong.setdefault(attempt.case.title, set()).update(attempt.wrong_parts)
    inaccurate = any(a.inaccurate for a in attempts)
    mistyped, impure = any(a.mistyped for a in attempts), any(a.impure for a in attempts)
    return [*map(len, wrong.values()), inaccurate, impure, mistyped]


@dataclass(frozen=True)
class Diagnosis:
    name: str  # a few words, the same for every student who makes this mistake
    message: str
    example: Attempt | None = None


@dataclass
class Evidence:
    exercise: Exercise
    attempts: list[Attempt]
    # Members of a tuple that another message will be about.
    leave_aside: Collection[int] = field(default=(), kw_only=True)

    @classmethod
    def of(cls, exercise: Exercise, outcomes: Sequence[Outcome]) -> "Evidence":
        """On the public cases, which come first among the outcomes."""
        return cls(exercise, list(map(Attempt, cases(exercise), outcomes)))

    @cached_property
    def faults(self) -> list[int]:
        return faults(self.attempts)

    @property
    def likes(self) -> list["like"]:
        return [rule for rule in self.exercise.mistakes if isinstance(rule, like)]

    def beside_draft(self) -> list[tuple[Attempt, Attempt]]:
        draft = self.exercise.draft
        return [(a, modelled(draft, a.case)) for a in self.attempts if draft and not a.case.secret]

    @cached_property
    def ordinary(self) -> list[Attempt]:
        return self._beside(self.attempts[0])

    @property
    def ordinary_holds(self) -> bool:
        return not any(a.wrong for a in self.ordinary)

    @cached_property
    def focus(self) -> list[Attempt]:
        """The attempts at the most basic property that fails."""
        failures = [a for a in self.attempts if a.wrong]
        failures = failures or [a for a in self.attempts if a.inaccurate]
        return self._beside(failures[0]) if failures else []

    @cached_property
    def wrong_parts(self) -> list[int]:
        """The first is the one that a message is about."""
        wrong = {at for a in self.focus for at in a.wrong_parts}
        return sorted(wrong, key=lambda at: (at in self.leave_aside, at))

    def fails(self, first: Property) -> bool:
        """Whether this is the most basic property that fails."""
        return any(a.case.title == first.title for a in self.focus)

    def part(self, at: int) -> str:
        """What a member of the result is called."""
        if self.exercise.parts:
            return self.exercise.parts[at]
        return f"result {at + 1}" if len(self.attempts[0].case.expected.shapes) > 1 else "result"

    def _beside(self, attempt: Attempt) -> list[Attempt]:
        return [a for a in self.attempts if a.case.title == attempt.case.title]

    def example(self, among: Sequence[Attempt] = ()) -> Attempt:
        """The smallest of the worst."""
        among = among or self.focus or self.attempts
        return min(among, key=lambda a: (not a.wrong, not a.inaccurate, a.faultless, a.case.bulk))

    def found(self, name: str, message: str, among: Sequence[Attempt] = ()) -> Diagnosis:
        """In the message, the example's numbers of rows and columns replace <N> and <C>."""
        example = self.example(among)
        rows, columns = example.batch.shape
        message = message.replace("<N>", str(rows)).replace("<C>", str(columns))
        return Diagnosis(name, message, example)


Rule = Callable[[Evidence], Diagnosis | None]
Model = Callable[..., Any]


def when(name: str, message: str, test: Callable[[Evidence], object]) -> Rule:
    """The mistake of an answer for which `test` holds."""
    return lambda evidence: evidence.found(name, message) if test(evidence) else None


@dataclass(frozen=True)
class like:
    """The mistake of an answer that acts as one of the `models`, up to the property that fails."""

    name: str
    message: str
    models: Model | Sequence[Model]
    where: Model | None = None  # compare only on the cases whose arguments pass this
    covered_up: bool = False  # the answer returns finite numbers where the model gives NaN

    @property
    def each_model(self) -> Sequence[Model]:
        return [self.models] if callable(self.models) else self.models

    def __call__(self, evidence: Evidence) -> Diagnosis | None:
        attempts = evidence.attempts[: evidence.attempts.index(evidence.focus[-1]) + 1]
        attempts = [a for a in attempts if not self.where or self.where(*a.case.args)]
        failures_first = sorted(attempts, key=lambda a: not a.wrong)  # they rule most models out
        for model in self.each_model:
            agrees = all(self._agrees(modelled(model, a.case), a) for a in failures_first)
            if agrees and self._singled_out(model, attempts):
                return evidence.found(self.name, self.message, attempts)
        return None

    def _agrees(self, model: Attempt, answer: Attempt) -> bool:
        got = answer.outcome
        if model.outcome.error:
            return got.error == model.outcome.error
        if broke(model.outcome) and self.covered_up:
            return not broke(got)
        if not broke(model.outcome) or not broke(got):
            return distance(answer.case, got, model.outcome) < ROUGH
        if not got.error:
            return got.shapes == model.outcome.shapes
        # Where NumPy gives NaN or inf, the math module raises.
        return got.error in ("OverflowError", "ZeroDivisionError") or "math" in got.error_text

    def _singled_out(self, model: Model, attempts: list[Attempt]) -> bool:
        """Where the model first goes wrong so does the answer, and not just by any exception."""
        slips = [a for a in attempts if modelled(model, a.case).wrong]
        if not slips or not slips[0].wrong:
            return False
        errors = [(modelled(model, a.case).outcome.error_text, a.outcome.error_text) for a in slips]
        return any(theirs.startswith(ours) for ours, theirs in errors)


def likes(table: dict[str, Any], *wrappers: Callable[[Model], Model]) -> list[like]:
    """A `like` for each entry of a table from "Name: message" to the models.

    Where those are models of one step, each wrapper makes them into a whole answer.
    """
    rules = []
    for words, models in table.items():
        name, _, message = words.partition(": ")
        steps = [models] if callable(models) else models
        wrapped = [wrap(step) for step in steps for wrap in wrappers]
        rules.append(like(name, message, wrapped or steps))
    return rules


@lru_cache(maxsize=20_000)
def modelled(model: Model, case: Case) -> Attempt:
    return Attempt(case, call(model, case.args))
