"""A bug hunt's first step: find an input on which the draft goes wrong."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from .. import exercises
from ..checking.exercise import Args, Exercise, cases
from ..checking.outcome import Outcome, as_stored, broke, call
from ..reference.inputs import as_labels
from .kinds import Array, Misfit, Reply
from .literals import MAX_NUMBERS, Unreadable, numbers, parse, written_out

MAX_WHOLE = 100  # a label, or a number of classes or steps
VISIBLE = 1e-6  # a smaller relative difference is rounding, not the bug
FORMS = ("one number", "a flat list, such as `[1, 0]`", "a list of rows, such as `[[1, 0]]`")


@dataclass(frozen=True, eq=False)
class Counterexample:
    """The exercise's own cases tell the arguments' dimensions and types, and which sizes agree.

    `requires` holds the rest of the contract: a test of the arguments, and the rule in words.
    """

    name: str
    exercise: str
    draft: Callable[..., Any]
    explanation: str
    requires: Sequence[tuple[Callable[..., Any], str]] = ()

    @property
    def how(self) -> str:
        parameters = exercises.find(self.exercise).parameters
        listed = ", ".join(parameters)
        form = f"({listed})" if len(parameters) > 1 else listed
        return f"Replace the dots with your input, `{form}`. Write arrays as lists."

    @property
    def solution(self) -> str:
        return self.explanation

    @np.errstate(all="ignore")
    def reply(self, answer: object) -> Reply:
        exercise = exercises.find(self.exercise)
        args = self._arguments(exercise, answer)
        right, draft = call(exercise.solution, args), call(self.draft, args)
        if not right.error and not right.values:
            raise Misfit("That makes a very large result. A small input is enough.")
        if broke(right):
            raise _outside("even a right function has no answer for it.")
        results = dict(zip(exercise.parameters, map(_listed, args), strict=True))
        results |= {"the draft": _in_words(draft), "a right function": _in_words(right)}
        shown = _signs(draft, right)
        if not shown:
            text = "The draft is right on this input. What does it take for granted?"
            heading = "No bug shows yet"
            return Reply("does not expose the bug", False, heading, text, self.solution, results)
        if shown < self._all_signs:
            text = "The draft has another bug, which does not show on this input."
            heading = "That input exposes one of two bugs"
            return Reply("exposes one of two bugs", False, heading, text, self.solution, results)
        bugs = "both bugs" if len(self._all_signs) > 1 else "the bug"
        heading = f"That input exposes {bugs}"
        return Reply(f"exposes {bugs}", True, heading, self.explanation, results=results)

    @cached_property
    def _all_signs(self) -> set["_Sign"]:
        """The ways in which the draft goes wrong on the exercise's own cases."""
        tried = cases(exercises.find(self.exercise))
        return {
            sign for case in tried for sign in _signs(call(self.draft, case.args), case.expected)
        }

    def _arguments(self, exercise: Exercise, answer: object) -> Args:
        examples = [case.args for case in cases(exercise)]
        typed = self._split(answer, len(exercise.parameters))
        columns = zip(*examples, strict=True)
        args = tuple(map(_converted, exercise.parameters, typed, columns))
        _require_matching_sizes(exercise.parameters, args, examples)
        named = dict(zip(exercise.parameters, args, strict=True))
        if "labels" in named and "logits" in named:
            try:
                as_labels(named["labels"], named["logits"])
            except ValueError as problem:
                raise _outside(f"{problem}.") from None
        for holds, rule in self.requires:
            if not holds(*args):
                raise _outside(rule)
        return args

    def _split(self, answer: object, count: int) -> Sequence[object]:
        try:
            typed = parse(answer) if isinstance(answer, str) else answer
        except Unreadable:
            raise Misfit(f"This question takes an input, not words. {self.how}") from None
        if count == 1 and not (isinstance(typed, tuple) and len(typed) == 1):
            return [typed]
        if not isinstance(typed, tuple | list) or len(typed) != count:
            raise Misfit(f"`{self.exercise}` takes {count} arguments. {self.how}")
        return typed


def _outside(rule: str) -> Misfit:
    return Misfit(f"That input is outside the contract, so it cannot show a bug: {rule}")


def _converted(name: str, typed: object, examples: Sequence[Any]) -> Any:
    """`typed` as the type that the exercise's `examples` of this argument have."""
    try:
        values = numbers(typed)
    except Unreadable:
        raise _outside(f"`{name}` must hold numbers, in rows of equal length.") from None
    dimensions = {np.ndim(example) for example in examples}
    if values.ndim not in dimensions:
        fewest = min(dimensions)
        form = FORMS[fewest] if fewest < len(FORMS) else f"an array with {fewest} axes"
        raise _outside(f"`{name}` must be {form}.")
    if not 0 < values.size <= MAX_NUMBERS:
        raise Misfit(f"Give `{name}` from 1 to {MAX_NUMBERS} numbers. A small input is enough.")
    if not np.isfinite(values).all() and all(np.isfinite(numbers(e)).all() for e in examples):
        raise _outside(f"`{name}` must be finite.")
    types = {np.asarray(example).dtype.kind for example in examples}
    if types == {"b"}:
        values = _as_booleans(name, values)
    elif types <= {"i", "u"}:
        values = _as_integers(name, values)
    return values if values.ndim else values.item()


def _as_booleans(name: str, values: Array) -> Array:
    if not np.isin(values, (0, 1)).all():
        raise _outside(f"`{name}` must hold only `True` and `False`.")
    return values.astype(bool)


def _as_integers(name: str, values: Array) -> Array:
    if (values != np.round(values)).any():
        raise _outside(f"`{name}` must hold whole numbers.")
    if abs(values).max() > MAX_WHOLE:
        raise Misfit(f"Keep `{name}` within {MAX_WHOLE}. A small input is enough.")
    return values.astype(int)


def _require_matching_sizes(names: Sequence[str], args: Args, examples: Sequence[Args]) -> None:
    """Two axes that are equally long in every example must be so in `args`."""
    axes = [(place, axis) for place, arg in enumerate(args) for axis in range(np.ndim(arg))]
    alike = [e for e in examples if list(map(np.ndim, e)) == list(map(np.ndim, args))]
    for (first, first_axis), (second, second_axis) in combinations(axes, 2):
        *usual, agrees = (
            np.shape(given[first])[first_axis] == np.shape(given[second])[second_axis]
            for given in [*alike, args]
        )
        if all(usual) and not agrees:
            one, other = (f"`{names[at]}` of shape {np.shape(args[at])}" for at in (first, second))
            raise _outside(f"{one} does not go with {other}.")


def _listed(value: Any) -> str:
    array = np.asarray(value)
    return str(array.tolist()) if array.dtype == bool else written_out(array)


class _Sign(Enum):
    WRONG_RESULT = auto()
    CHANGED_INPUT = auto()


def _signs(draft: Outcome, right: Outcome) -> set[_Sign]:
    signs = {_Sign.CHANGED_INPUT} if draft.changed else set()
    same_shape = draft.shapes == right.shapes
    if not same_shape or not np.allclose(draft.values, right.values, rtol=VISIBLE, atol=1e-12):
        signs.add(_Sign.WRONG_RESULT)
    return signs


def _in_words(outcome: Outcome) -> str:
    lines = [_listed(part) for part in as_stored(outcome)]
    if outcome.error:
        lines = [f"raises {outcome.error}: {outcome.error_text}"]
    if outcome.changed:
        lines.append("and it changed its input")
    return "\n".join(lines)
