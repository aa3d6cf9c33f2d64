"""Run an answer on its cases. This is the only place that touches a student's function."""

import io
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from numpy import errstate, ndarray

from .exercise import Args, Exercise, cases
from .outcome import MAX_TEXT, Outcome, call, is_students

Function = Callable[..., Any]


@dataclass
class Run:
    """Everything that the judge gets to know."""

    outcomes: list[Outcome] = field(default_factory=list)  # one for each case
    again: Outcome = field(default_factory=Outcome)  # the first case once more, after all the others
    stopped: str = ""  # why there are no outcomes: "too slow", "crashed" or "not a function"
    borrowed: str = ""  # a library function that did the exercise for the student
    reads: dict[str, bool] = field(default_factory=dict)  # notebook variables it depends on -> is it an array?
    helpers: dict[str, "Run"] = field(default_factory=dict)  # the student's earlier answers that it calls
    mended: dict[str, list[Outcome]] = field(default_factory=dict)  # its outcomes with each of those put right


def run(exercise: Exercise, function: object, inputs: Sequence[Args], seconds: float) -> Run:
    """Call `function` on every input, within `seconds` of processor time in all."""
    if not callable(function):
        return Run(stopped="not a function")
    result = Run(stopped="too slow")
    with suppress(_OutOfTime), _time_limit(seconds), warnings.catch_warnings(action="ignore"), errstate(all="ignore"):
        result, watcher = _observe(exercise, function, inputs)
        _probe_namespace(result, watcher, function, inputs)  # only explains a failure, so it may run out of time
    return result


def _observe(exercise: Exercise, function: Function, inputs: Sequence[Args]) -> tuple[Run, "_Watcher"]:
    with _Watcher(exercise) as watcher:
        *outcomes, again = _call_each(function, [*inputs, inputs[0]])
    result = Run(outcomes, again)
    if watcher.borrowed:
        # Comparing one's own result with a library's is fine. It was borrowed if spoiling the library's spoils it.
        with _Watcher(exercise, spoil=True):
            spoiled = _call_each(function, inputs)
        if any(_differ(a, b) and b.error != "AssertionError" for a, b in zip(outcomes, spoiled, strict=True)):
            result.borrowed = watcher.borrowed
    return result, watcher


def _probe_namespace(result: Run, watcher: "_Watcher", function: Function, inputs: Sequence[Args]) -> None:
    """Find which of the notebook's variables and earlier answers the function leans on, by swapping each out."""
    earlier = {helper.name: helper for helper in watcher.exercise.uses}
    for name, namespace in sorted(watcher.names.items()):
        value = namespace.get(name)
        if isinstance(value, ndarray | list | int | float):
            with _swapped(namespace, name, None):
                if _differ(_call_each(function, inputs[:1])[0], result.again):
                    result.reads[name] = isinstance(value, ndarray)
        elif name in earlier and watcher.saw(value) and value is not earlier[name].solution:
            helper = earlier[name]
            own, _ = _observe(helper, namespace[name], [case.args for case in cases(helper)])
            with _swapped(namespace, name, helper.solution):
                result.mended[name] = _call_each(function, inputs)
            result.helpers[name] = own


def _call_each(function: Function, inputs: Sequence[Args]) -> list[Outcome]:
    outcomes: list[Outcome] = []
    earlier: list[Any] = []
    for args in inputs:
        with redirect_stdout(io.StringIO()) as printed, redirect_stderr(printed):
            outcomes.append(call(function, args, earlier))
        outcomes[-1].printed = printed.getvalue()[:MAX_TEXT]
    return outcomes


def _differ(a: Outcome, b: Outcome) -> bool:
    return (a.error, a.error_text, repr(a.values)) != (b.error, b.error_text, repr(b.values))


class _Watcher:
    """Notes the global names in the student's code as it runs, and calls to a ready-made answer."""

    def __init__(self, exercise: Exercise, spoil: bool = False) -> None:
        self.exercise, self.spoil = exercise, spoil
        self.ready_made = {exercise.name, *exercise.ready_made}
        self.borrowed = ""
        self.names: dict[str, dict[str, Any]] = {}
        self.seen: set[object] = set()

    def __enter__(self) -> "_Watcher":
        self.previous = sys.getprofile()
        sys.setprofile(self.notice)
        return self

    def __exit__(self, *_: object) -> None:
        sys.setprofile(self.previous if callable(self.previous) else None)

    def saw(self, function: object) -> bool:
        """Was it called? A name in the code may be a mere attribute, as in `reference.softmax`."""
        return getattr(function, "__code__", None) in self.seen

    def notice(self, frame: FrameType, event: str, _: object) -> None:
        if event != "call" or (code := frame.f_code) in self.seen:
            return
        if is_students(frame):
            self.names.update(dict.fromkeys(code.co_names, frame.f_globals))
        elif code.co_name in self.ready_made:
            self.borrowed = f"{frame.f_globals['__name__'].partition('.')[0]}.{code.co_name}"
            if self.spoil:
                first = code.co_varnames[0]
                frame.f_locals[first] = 0.5 * frame.f_locals[first] + 1
            return
        self.seen.add(code)


@contextmanager
def _swapped(namespace: dict[str, Any], name: str, stand_in: object) -> Iterator[None]:
    original = namespace[name]
    try:
        namespace[name] = stand_in
        yield
    finally:
        namespace[name] = original


class _OutOfTime(BaseException):
    """Not an Exception, so that an answer's `except Exception` lets it through."""


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Counts processor time, which a busy machine does not use up. Windows has no such timer."""
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return

    def stop(*_: object) -> None:
        raise _OutOfTime

    previous = signal.signal(signal.SIGPROF, stop)
    try:
        signal.setitimer(signal.ITIMER_PROF, seconds, 0.2)
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)
