"""The result of judging one answer, and its card."""

from dataclasses import dataclass, field
from enum import StrEnum
from html import escape
from typing import Any

import numpy as np

from . import card
from .clues import Spot
from .evidence import Attempt
from .outcome import Outcome, as_stored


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
    def of(cls, attempt: Attempt) -> "Example":
        case, outcome = attempt.case, attempt.outcome
        inputs = dict(zip(case.exercise.parameters, map(written, case.args), strict=False))
        digits = 15 if attempt.inaccurate and attempt.gap < 1e-3 else 6
        names = [name.replace("`", "") for name in case.exercise.parts]
        results = {
            "expected": _result(case.expected, digits, names),
            "yours": outcome.error or _result(outcome, digits, names),
        }
        if outcome.printed:
            results["you printed"] = outcome.printed
        return cls(inputs, results)


def _result(outcome: Outcome, digits: int, names: list[str]) -> str:
    texts = [written(part, digits) for part in as_stored(outcome)]
    if len(texts) == len(names):
        texts = [f"{name}:\n{text}" for name, text in zip(names, texts, strict=True)]
    return "\n".join(filter(None, [outcome.text, *texts])) or outcome.form


def written(value: object, digits: int = 6) -> str:
    if not isinstance(value, np.ndarray):
        return str(value.__doc__ if callable(value) else value)

    def number(x: np.floating) -> str:
        text = f"{x:.{digits}g}"
        return f"{text}.0" if text.lstrip("-").isdigit() else text

    is_table = value.ndim > 1 and value.dtype.kind == "f"
    width = max(map(len, map(number, value.flat)), default=0) if is_table else 0
    formatter: Any = {"float_kind": lambda x: number(x).rjust(width)}  # so that columns line up
    with np.printoptions(formatter=formatter, threshold=40, edgeitems=3):
        text = np.array2string(value, 100, separator=", ")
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
    spots: list[Spot] = field(default_factory=list)

    @property
    def lines(self) -> list[int]:
        """The lines that the card marks, within the cell of the function that it shows."""
        return sorted({line for spot in self.spots for line in spot.lines})

    def __bool__(self) -> bool:
        return self.status == Status.PASSED

    def __repr__(self) -> str:
        return f"{self.exercise}: {card.LOOKS[self.status].words}. {self.message}"

    def _repr_html_(self) -> str:
        look = card.LOOKS[self.status]
        body = f"<b>{look.mark} {escape(self.exercise)}: {look.words}</b>"
        body += f"<div>{card.prose(self.message)}</div>"
        for listing in {spot.listing.name: spot.listing for spot in self.spots}.values():
            marked = {line for spot in self.spots if spot.listing == listing for line in spot.lines}
            body += card.code(listing.lines, listing.first, marked)
        if self.example:
            is_long = sum(map(len, self.example.inputs.values())) > 250
            body += f'<{"details" if is_long else "details open"} style="margin-top:10px">'
            body += "<summary><b>A small input that shows it</b></summary>"
            body += f"<div>{card.side_by_side(self.example.inputs)}</div>"
            body += f"<div>{card.side_by_side(self.example.results)}</div></details>"
        if self.properties:
            body += card.footnote(card.ticks(self.properties))
        if self.status == Status.FAILED:
            body += card.footnote(card.prose(f'Stuck? Try `hint("{self.exercise}")`.'))
        return card.box(look.rgb, body)
