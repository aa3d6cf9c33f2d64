"""Call a function once and record what happened, as plain data."""

import linecache
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from numpy import array, generic, may_share_memory, ndarray

LIBRARIES = {"helpers", "numpy", "scipy", "sklearn", "IPython", "ipykernel"} | sys.stdlib_module_names
MAX_VALUES = 5_000  # far more than any exercise returns; of a larger result only the shape is kept
MAX_TEXT = 300


@dataclass
class Outcome:
    form: str = ""  # the result's type, in words: "an array", "a float", "None"
    shapes: list[list[int]] = field(default_factory=list)  # one for each member of a tuple, otherwise just one
    values: list[float] = field(default_factory=list)  # every number in the result, flattened
    error: str = ""  # the exception's class
    error_text: str = ""
    error_in: str = ""  # the student's function that raised it
    error_line: str = ""
    changed: list[int] = field(default_factory=list)  # positions of the arguments that the call changed
    aliased: bool = False  # the result shares memory with an argument or an earlier result
    printed: str = ""


def is_students(frame: FrameType) -> bool:
    module = str(frame.f_globals.get("__name__", "__main__"))
    return module == "__main__" or module.partition(".")[0] not in LIBRARIES


def call(function: Callable[..., Any], args: tuple[Any, ...], earlier: list[Any] | None = None) -> Outcome:
    """Call `function` on copies of `args`. Array results are compared with, then added to, the `earlier` ones."""
    given = [arg.copy(order="K") if isinstance(arg, ndarray) else arg for arg in args]
    outcome = Outcome()
    try:
        result = function(*given)
    except (Exception, SystemExit) as error:
        _record_error(outcome, error)
    else:
        parts = result if isinstance(result, tuple) else (result,)
        _record_result(outcome, result, parts)
        if earlier is not None:
            arrays = [part for part in parts if isinstance(part, ndarray)]
            others = [arg for arg in given if isinstance(arg, ndarray)] + earlier
            outcome.aliased = any(may_share_memory(new, old) for new in arrays for old in others)
            earlier += arrays
    outcome.changed = [i for i, arg in enumerate(args) if isinstance(arg, ndarray) and _bits(arg) != _bits(given[i])]
    return outcome


def _bits(values: ndarray) -> tuple[Any, ...]:
    return values.shape, values.dtype, values.tobytes()


def _form(value: object) -> str:
    if value is None:
        return "None"
    if type(value) is ndarray:
        return "a complex array" if value.dtype.kind == "c" else "an array" if value.ndim else "a 0-d array"
    if isinstance(value, float) or type(value) is int:
        return "a float"
    if isinstance(value, tuple):
        return f"a tuple ({', '.join(map(_form, value[:4]))})"
    return f"{'a NumPy' if isinstance(value, generic | ndarray) else 'a'} {type(value).__name__}"


def _record_result(outcome: Outcome, result: object, parts: tuple[Any, ...]) -> None:
    outcome.form = _form(result)[:MAX_TEXT]
    if len(parts) > 4 or any(part is None or isinstance(part, str | bytes) for part in parts):
        return
    try:
        arrays = [array(part, dtype=float) for part in parts]
    except (TypeError, ValueError, OverflowError):
        return
    outcome.shapes = [list(part.shape) for part in arrays]
    if sum(part.size for part in arrays) <= MAX_VALUES:
        outcome.values = [value for part in arrays for value in part.ravel().tolist()]


def _record_error(outcome: Outcome, error: BaseException) -> None:
    outcome.error = next(kind.__name__ for kind in type(error).__mro__ if kind.__module__ == "builtins")
    outcome.error_text = str(error).strip()[:MAX_TEXT]
    for frame, number in traceback.walk_tb(error.__traceback__):
        if is_students(frame):  # the innermost one wins
            text = linecache.getline(frame.f_code.co_filename, number).strip()
            outcome.error_in = frame.f_code.co_name[:MAX_TEXT]
            outcome.error_line = f"line {number}" + (f", `{text[:120]}`" if text else "")
