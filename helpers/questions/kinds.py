"""The kinds of question, and what each says to an answer."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .literals import Unreadable, numbers, written_out

Array = NDArray[Any]


class Misfit(Exception):
    """The answer is not of the kind that the question takes. The message says what is."""


@dataclass(frozen=True)
class Reply:
    label: str  # what was answered, alike for answers that are alike
    right: bool | None  # None for an answer that is not judged
    heading: str
    text: str
    folded: str = ""  # the explanation, for a student who does not want another try
    results: Mapping[str, str] = field(default_factory=dict)  # shown side by side


class Question(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def how(self) -> str:
        """How to type an answer. It gives nothing away."""

    @property
    def solution(self) -> str:
        """The right answer and the reason for it."""

    def reply(self, answer: object) -> Reply:
        """Raises Misfit for an answer of the wrong kind."""


@dataclass(frozen=True)
class Choice:
    name: str
    right: str
    replies: Mapping[str, str]  # for every letter; the right one's is the explanation

    @property
    def how(self) -> str:
        *others, last = (f'`"{letter}"`' for letter in self.replies)
        return f"Replace the dots with {', '.join(others)} or {last}, quotes included."

    @property
    def solution(self) -> str:
        return f"The answer is {self.right}. {self.replies[self.right]}"

    def reply(self, answer: object) -> Reply:
        letter = re.sub(r"[\W_]", "", answer).lower() if isinstance(answer, str) else ""
        if letter not in self.replies:
            raise Misfit(f"This question takes the letter of one option. {self.how}")
        if letter == self.right:
            return Reply(letter, True, f"Right: {letter}", self.replies[letter])
        return Reply(letter, False, f"Not {letter}", self.replies[letter], self.solution)


class _Known(NamedTuple):
    value: Array
    text: str


@dataclass(frozen=True, eq=False)
class Number:
    name: str
    value: ArrayLike
    explanation: str
    wrong: Sequence[tuple[ArrayLike, str]] = ()  # a known wrong value, and the reply to it
    tolerance: float | None = None  # absolute; None allows for ordinary rounding

    @property
    def how(self) -> str:
        return f"Replace the dots with {self._form}."

    @property
    def solution(self) -> str:
        return f"The answer is `{written_out(self.value)}`. {self.explanation}"

    @cached_property
    def _right(self) -> Array:
        return numbers(self.value).squeeze()

    @cached_property
    def _known(self) -> list[_Known]:
        wrong = [_Known(numbers(value).squeeze(), text) for value, text in self.wrong]
        return [_Known(self._right, self.explanation), *wrong]

    @property
    def _form(self) -> str:
        match self._right.shape:
            case [count]:
                return f"a list of {count} numbers, in square brackets"
            case [rows, columns]:
                return f"a list of {rows} rows, each a list of {columns} numbers"
        return "one number"

    def reply(self, answer: object) -> Reply:
        given = self._read(answer)
        typed = written_out(given)
        fitting = [known for known in self._known if self._fits(given, known.value)]
        if not fitting:
            if self._is_in_per_cent(given):
                advice = 'If you mean per cent, divide by 100, or write it like `"50%"`.'
                raise Misfit(f"This question takes plain numbers. {advice}")
            text = "Work through it once more, one step at a time."
            if self._may_be_rough(given):
                text = "If you rounded, give more digits or a fraction. If not, check each step."
            return Reply(typed, False, f"Not {typed}", text, self.solution)
        value, text = min(fitting, key=lambda known: _distance(given, known.value))
        if value is self._right:
            return Reply(written_out(value), True, f"Right: {written_out(value)}", text)
        return Reply(written_out(value), False, f"Not {typed}", text, self.solution)

    def _read(self, answer: object) -> Array:
        if isinstance(answer, str) and "%" in answer and (abs(self._right) > 1).any():
            raise Misfit(f"This question takes {self._form}, with no % sign.")
        try:
            given = numbers(answer).squeeze()
        except Unreadable:
            advice = "Write numbers as Python does: `1.5`, `3/7`, `np.log(5)`."
            raise Misfit(f"This question takes {self._form}. {advice}") from None
        if given.shape not in [value.shape for value, _ in self._known]:
            advice = "Decimals are written with a point, and commas go between numbers."
            raise Misfit(f"This question takes {self._form}. {advice}")
        return given

    def _is_in_per_cent(self, given: Array) -> bool:
        """A known wrong value counts too, so that the advice does not tell who is right."""
        shares = [value for value, _ in self._known if (abs(value) <= 1).all()]
        return any(self._fits(given / 100, value) for value in shares)

    def _may_be_rough(self, given: Array) -> bool:
        if given.shape != self._right.shape or (self._right == self._right.round()).all():
            return False
        return np.allclose(given, self._right, rtol=0.1)

    @np.errstate(all="ignore")
    def _fits(self, given: Array, value: Array) -> bool:
        if given.shape != value.shape:
            return False
        noise = np.where(value == 0, 1e-12, 0)
        same = np.isclose(given, value, rtol=1e-9, atol=noise, equal_nan=True)
        if self.tolerance is None:
            return bool((same | _is_rounding(given, value)).all())
        return bool((same | (abs(given - value) <= self.tolerance + 1e-12)).all())


def _is_rounding(given: Array, value: Array) -> Array:
    """Two decimals will do, rounded or cut, and from 10 upward one. Only 0 stands for 0."""
    error = abs(given - value) - 1e-9 * abs(value)  # a half may be rounded either way
    near = error <= np.minimum(0.005, 0.05 * abs(value))
    scale = np.where(abs(value) < 10, 100, 10)
    rounded = (given == np.round(given * scale) / scale) & (error <= 0.5 / scale)
    cut = given == np.trunc(np.round(value * scale, 6)) / scale
    close = near | rounded | (cut & (abs(value) >= 0.1))
    return close & (given != 0) & np.isfinite(value)


@np.errstate(all="ignore")
def _distance(given: Array, value: Array) -> float:
    return float(np.nansum(abs(given - value)))


@dataclass(frozen=True)
class Written:
    name: str
    model: str

    @property
    def how(self) -> str:
        return 'Replace the dots with a few sentences, between triple quotes: `"""like this"""`.'

    @property
    def solution(self) -> str:
        return self.model

    def reply(self, answer: object) -> Reply:
        if not isinstance(answer, str):
            raise Misfit(f"This question takes words. {self.how}")
        return Reply(answer.strip(), None, "Compare yours with this answer", self.model)
