"""Run an answer on its cases, and keep all that a score depends on."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from numpy import errstate

from .exercise import Args, Exercise
from .outcome import MAX_TEXT, Function, Outcome, call, identical
from .watch import OutOfTime, Watch


class Stop(StrEnum):
    TOO_SLOW = "too slow"
    CRASHED = "crashed"
    NOT_A_FUNCTION = "not a function"


@dataclass
class Run:
    outcomes: list[Outcome] = field(default_factory=list)  # one for each case
    again: Outcome = field(default_factory=Outcome)  # the first case once more, after the others
    stopped: Stop | None = None  # why there are no outcomes
    borrowed: str = ""  # a library function that did the exercise for the student


def run(exercise: Exercise, function: object, inputs: Sequence[Args], seconds: float) -> Run:
    """Call `function` on every input, within `seconds` of processor time in all."""
    if not callable(function):
        return Run(stopped=Stop.NOT_A_FUNCTION)
    watch = Watch(seconds, ready_made={exercise.name, *exercise.ready_made})
    try:
        *outcomes, again = call_each(watch.over(function), [*inputs, inputs[0]])
        if not watch.borrowed:
            return Run(outcomes, again)
        watch.spoil = True
        spoiled = call_each(watch.over(function), inputs)
    except OutOfTime:
        return Run(stopped=Stop.TOO_SLOW)
    # An answer that only compares itself with a spoiled library stays the same, or raises.
    pairs = zip(outcomes, spoiled, strict=True)
    follows = any(not after.error and not identical(before, after) for before, after in pairs)
    return Run(outcomes, again, borrowed=watch.borrowed if follows else "")


def call_each(function: Function, inputs: Sequence[Args]) -> list[Outcome]:
    outcomes = []
    earlier: list[Any] = []
    with silenced() as printed:
        for args in inputs:
            start = printed.tell()
            outcome = call(function, args, earlier)
            printed.seek(start)
            outcome.printed = printed.read()[:MAX_TEXT]
            outcomes.append(outcome)
    return outcomes


@contextmanager
def silenced() -> Iterator[io.StringIO]:
    with (
        warnings.catch_warnings(action="ignore"),
        errstate(all="ignore"),
        redirect_stdout(io.StringIO()) as printed,
        redirect_stderr(printed),
    ):
        yield printed
