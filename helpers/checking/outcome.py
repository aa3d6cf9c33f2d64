"""Call a function once and record what happened, as plain data."""

import math
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy import array, generic, may_share_memory, ndarray

Function = Callable[..., Any]
LIBRARIES = {"helpers", "numpy", "scipy", "sklearn", "IPython", "ipykernel", "pyodide_kernel"}
LIBRARIES |= sys.stdlib_module_names - {"__main__"}
MAX_VALUES = 5_000  # far more than any exercise returns; of a larger result only the shape is kept
MAX_PARTS = 8
MAX_TEXT = 300


@dataclass
class Outcome:
    """A result has one part, or one for each member of a tuple."""

    form: str = ""  # the result's type, in words: "an array", "a number", "None"
    shapes: list[list[int]] = field(default_factory=list)  # of each part
    values: list[float] = field(default_factory=list)  # every number in the result, flattened
    kinds: str = ""  # how each part was stored, in NumPy's letters: "f", "i", "u" or "b"
    text: str = ""  # a result that is not numbers, written out
    error: str = ""  # the exception's nearest builtin class
    error_text: str = ""
    error_in: str = ""  # the student's function that raised it
    refused_by: str = ""  # the course's function that raised it when the student's called it
    changed: list[int] = field(default_factory=list)  # positions of the arguments that changed
    aliased: bool = False  # the result shares memory with an argument or an earlier result
    printed: str = ""


def parts(outcome: Outcome) -> list[ndarray]:
    sizes = [math.prod(shape) for shape in outcome.shapes]
    if sum(sizes) != len(outcome.values):
        return []
    values, found = array(outcome.values), []
    for size, shape in zip(sizes, outcome.shapes, strict=True):
        found.append(values[:size].reshape(shape))
        values = values[size:]
    return found


def as_stored(outcome: Outcome) -> list[ndarray]:
    """The parts, with integers and booleans as such."""
    types = {"i": int, "u": int, "b": bool}
    pairs = zip(parts(outcome), outcome.kinds, strict=False)
    return [part.astype(types.get(kind, float)) for part, kind in pairs]


def broke(outcome: Outcome) -> bool:
    return bool(outcome.error) or not all(map(math.isfinite, outcome.values))


def identical(a: Outcome, b: Outcome) -> bool:
    return (a.error, a.text, repr(a.values)) == (b.error, b.text, repr(b.values))


def is_students(namespace: dict[str, Any]) -> bool:
    return str(namespace.get("__name__")).partition(".")[0] not in LIBRARIES


def disturbed(value: Any) -> ndarray:
    """Other numbers of the same kind: labels stay labels, and distributions stay distributions."""
    numbers = np.asarray(value)
    if numbers.dtype.kind != "f":
        return np.roll(numbers, 1)
    return 0.75 * numbers + 0.25 * np.roll(numbers, 1, axis=-1 if numbers.ndim else None)


def call(function: Function, args: tuple[Any, ...], earlier: list[Any] | None = None) -> Outcome:
    """Call `function` on copies of `args`. Array results are added to the `earlier` ones."""
    given = _copied(args)
    outcome = Outcome()
    try:
        result = function(*given)
    except (Exception, SystemExit) as error:
        _record_error(outcome, error)
    else:
        _record_result(outcome, result)
        if earlier is not None:
            arrays, others = _arrays(result), _arrays(given) + earlier
            outcome.aliased = any(may_share_memory(new, old) for new in arrays for old in others)
            earlier += arrays
    outcome.changed = [at for at, arg in enumerate(args) if _bits(arg) != _bits(given[at])]
    return outcome


def _arrays(value: object) -> list[ndarray]:
    if isinstance(value, tuple):
        return [found for member in value for found in _arrays(member)]
    return [value] if isinstance(value, ndarray) else []


def _copied(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_copied, value))
    return value.copy(order="K") if isinstance(value, ndarray) else value


def _bits(value: object) -> list[Any]:
    return [(found.shape, found.dtype, found.tobytes()) for found in _arrays(value)]


def _form(value: object) -> str:
    if value is None:
        return "None"
    if type(value) is ndarray:
        if value.dtype.kind == "c":
            return "a complex array"
        return "an array" if value.ndim else "a 0-d array"
    if isinstance(value, bool | np.bool_):
        return "a bool"
    if isinstance(value, float | int | np.integer):
        return "a number"
    if isinstance(value, str):
        return "a str"
    if isinstance(value, tuple):
        return f"a tuple ({', '.join(map(_form, value[:MAX_PARTS]))})"
    article = "a NumPy" if isinstance(value, generic | ndarray) else "a"
    return f"{article} {type(value).__name__}"


def _record_result(outcome: Outcome, result: object) -> None:
    outcome.form = _form(result)[:MAX_TEXT]
    members = result if isinstance(result, tuple) else (result,)
    if len(members) > MAX_PARTS or any(member is None for member in members):
        return
    try:
        arrays = [np.asarray(member) for member in members]
        words = [str(part.tolist()) for part in arrays if part.dtype.kind in "US"]
        numeric = [part for part in arrays if part.dtype.kind not in "US"]
        numbers = [part.astype(float) for part in numeric]
    except Exception:  # an object of the student's own may raise anything
        return
    outcome.text = ", ".join(words)[:MAX_VALUES]
    outcome.kinds = "".join(part.dtype.kind for part in numeric)
    outcome.shapes = [list(part.shape) for part in numbers]
    if sum(part.size for part in numbers) <= MAX_VALUES:
        outcome.values = [value for part in numbers for value in part.ravel().tolist()]


def _record_error(outcome: Outcome, error: BaseException) -> None:
    builtin = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
    outcome.error = builtin.__name__
    outcome.error_text = str(error).strip()[:MAX_TEXT]
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if is_students(frame.f_globals):  # the innermost one wins
            outcome.error_in, outcome.refused_by = frame.f_code.co_name[:MAX_TEXT], ""
        elif outcome.error_in and frame.f_globals["__name__"].startswith("helpers.reference"):
            outcome.refused_by = outcome.refused_by or frame.f_code.co_name
