"""Watch a student's code as it runs: stop it when it takes too long, and notice ready-made answers.

This rests on `sys.settrace` alone, which every system has, the browser included.
"""

import math
import opcode
import sys
from collections.abc import Callable, Collection
from time import perf_counter, process_time
from types import FrameType
from typing import Any

from .outcome import disturbed, is_students

WAITING = 10  # a loop that sleeps uses no processor time, so it gets this multiple by the wall
MAX_BYTES = 50_000  # of one variable in edited code
# In Python 3.11, `while True: pass` is one jump to itself, which does not count as a line.
JUMP_TO_ITSELF = bytes([opcode.opmap["JUMP_BACKWARD"], 1])


class OutOfTime(BaseException):
    """Not an Exception, so that an answer's `except Exception` lets it through."""

    def __init__(self, watch: "Watch") -> None:
        self.watch = watch

    def __del__(self) -> None:
        # Python drops a tracer that raises. If a bare `except:` has swallowed this, start again.
        if self.watch.running:
            sys.settrace(self.watch.on_call)
            sys._getframe(1).f_trace = self.watch.on_line


class Watch:
    """Allows `seconds` of processor time, which neither a busy machine nor an import uses up."""

    def __init__(self, seconds: float, ready_made: Collection[str] = ()) -> None:
        self.cpu_limit = process_time() + seconds
        self.earliest = perf_counter() + seconds  # the processor's clock is slow to read
        self.latest = perf_counter() + WAITING * seconds
        self.ready_made = ready_made
        self.borrowed = ""  # the last of those that was called, as "library.name"
        self.spoil = False  # whether to disturb what a ready-made function is given
        self.running = False
        self.import_began: tuple[float, float] | None = None  # by both clocks

    def over(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def watched(*args: Any) -> Any:
            previous = sys.gettrace()
            self.running = True
            sys.settrace(self.on_call)
            try:
                return function(*args)
            finally:
                self.running = False
                sys.settrace(previous)

        return watched

    def on_call(self, frame: FrameType, event: str, _: object) -> Any:
        name = frame.f_code.co_name
        if is_students(frame.f_globals):
            frame.f_trace_opcodes = JUMP_TO_ITSELF in frame.f_code.co_code
            return self.on_line
        if self.import_began or name == "__del__":
            return None
        if name == "_find_and_load":
            self.import_began = process_time(), perf_counter()
            return self._on_import
        if name in self.ready_made:
            self._notice(frame)
        self.on_line(frame, event, None)
        return None

    def on_line(self, frame: FrameType, event: str, _: object) -> Any:
        if perf_counter() > self.earliest and self._is_late():
            raise OutOfTime(self)
        return self.on_line

    def _is_late(self) -> bool:
        if self.import_began:
            return False
        return process_time() > self.cpu_limit or perf_counter() > self.latest

    def _on_import(self, frame: FrameType, event: str, _: object) -> Any:
        if event == "return" and self.import_began:
            cpu, wall = self.import_began
            self.cpu_limit += process_time() - cpu
            self.latest += perf_counter() - wall
            self.import_began = None
        return self._on_import

    def _notice(self, frame: FrameType) -> None:
        library = frame.f_globals["__name__"].partition(".")[0]
        self.borrowed = f"{library}.{frame.f_code.co_name}"
        given = frame.f_locals
        first_array = next((name for name in given if hasattr(given[name], "__len__")), None)
        if self.spoil and first_array:
            given[first_array] = disturbed(given[first_array])


class Leash(Watch):
    """Edited code may loop for ever, or double an array on every turn."""

    steps = latest_line = 0  # lines and calls so far
    step_limit = math.inf

    def allow(self, steps: int) -> "Leash":
        self.step_limit = self.steps + steps
        return self

    def on_line(self, frame: FrameType, event: str, _: object) -> Any:
        self.steps += 1
        if self.steps > self.step_limit:
            raise OutOfTime(self)
        if event == "line":
            has_looped, self.latest_line = frame.f_lineno <= self.latest_line, frame.f_lineno
            sizes = map(sys.getsizeof, frame.f_locals.values()) if has_looped else ()
            if max(sizes, default=0) > MAX_BYTES:
                raise OutOfTime(self)
        return Watch.on_line(self, frame, event, _)
