"""The result of judging one answer."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from . import card
from .contract import exception_in_words
from .evidence import Attempt
from .outcome import Outcome


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_ATTEMPTED = "not_attempted"


@dataclass(frozen=True)
class Example:
    """A failing case, written out."""

    inputs: dict[str, str]
    results: dict[str, str]

    @classmethod
    def of(cls, attempt: Attempt, message: str) -> "Example":
        case, outcome = attempt.case, attempt.outcome
        digits = 15 if attempt.inaccurate and attempt.error < 1e-3 else 6
        inputs = {name: _written(arg, 6) for name, arg in zip(case.exercise.parameters, case.args, strict=True)}
        yours = _result(outcome, digits)
        if outcome.error:
            raised = exception_in_words([attempt])
            yours = outcome.error if raised in message else raised.replace("`", "")
        results = {"expected": _result(case.expected, digits), "yours": yours}
        return cls(inputs, results | ({"you printed": outcome.printed} if outcome.printed else {}))


def _result(outcome: Outcome, digits: int) -> str:
    if not outcome.values:
        return outcome.form
    flat = np.split(np.array(outcome.values), np.cumsum([np.prod(shape, dtype=int) for shape in outcome.shapes])[:-1])
    return "\n".join(_written(part.reshape(shape), digits) for part, shape in zip(flat, outcome.shapes, strict=True))


def _written(value: object, digits: int) -> str:
    if not isinstance(value, np.ndarray):
        return str(value.__doc__ if callable(value) else value)

    def number(x: np.floating) -> str:
        text = f"{x:.{digits}g}"
        return f"{text}.0" if text.lstrip("-").isdigit() else text

    text = np.array2string(value, 100, separator=", ", formatter={"float_kind": number}, threshold=40, edgeitems=3)
    return text if value.flags.c_contiguous else f"{text}\n(a transposed view)"


@dataclass(frozen=True, repr=False)
class Verdict:
    exercise: str
    status: Status
    message: str
    score: float
    max_score: int
    properties: dict[str, bool | None] = field(default_factory=dict)
    mistake: str = ""  # a short name, under which the class report counts it
    example: Example | None = None

    def __bool__(self) -> bool:
        return self.status == Status.PASSED

    def __repr__(self) -> str:
        return f"{self.exercise}: {card.LOOKS[self.status].words}. {self.message}"

    def _repr_html_(self) -> str:
        return card.verdict(self)
