"""What an exercise is: a right answer, inputs grouped by the property they test, known mistakes and hints."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .outcome import Outcome, call

if TYPE_CHECKING:
    from .evidence import Rule

Array = NDArray[Any]
Args = tuple[Any, ...]
Draw = Callable[["np.random.Generator"], Args]
DRAWS = 3  # random cases per property and seed


@dataclass(frozen=True)
class Property:
    """One line of the card. Lists among the `fixed` arguments become arrays; `draw` makes one random case."""

    title: str
    fixed: Sequence[Args] = ()
    draw: Draw | None = None
    weight: int = 1  # in partial credit


def at_least_one(expected: Array, *args: Any) -> Array:
    """Errors are relative for large values and absolute for small ones."""
    return np.maximum(abs(expected), 1)


def relative(expected: Array, *args: Any) -> Array:
    """Errors are relative, down to where right methods differ in how they underflow."""
    return np.maximum(abs(expected), 1e-250)


@dataclass(frozen=True, eq=False)
class Exercise:
    solution: Callable[..., Any]  # also gives the exercise its name and its parameters
    properties: Sequence[Property]  # the first is ordinary input: an answer that fails it earns nothing
    mistakes: Sequence["Rule"]  # the first that fits is reported
    hints: Sequence[str]  # from a nudge to an outline
    points: int = 2
    scale: Callable[..., Array] = at_least_one  # (flat expected values, *args) -> what an error is divided by
    tolerance: float = 1e-10
    uses: Sequence["Exercise"] = ()  # earlier exercises that an answer is likely to call
    ready_made: Sequence[str] = ()  # library functions, besides its namesake, that would do the work for the student

    @property
    def name(self) -> str:
        return self.solution.__name__

    @cached_property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.solution).parameters)


@dataclass(frozen=True, eq=False)
class Case:
    exercise: Exercise
    title: str  # of the property it tests
    args: Args
    secret: bool = False

    @cached_property
    def expected(self) -> Outcome:
        outcome = call(self.exercise.solution, self.args)
        if outcome.error or not np.isfinite(outcome.values).all():
            raise RuntimeError(f"the solution of {self.exercise.name} fails on its case {self.args}: {outcome}")
        return outcome

    @cached_property
    def size(self) -> int:
        return sum(np.size(arg) for arg in self.args)


@lru_cache(maxsize=256)
def cases(exercise: Exercise, seed: int | None = None) -> tuple[Case, ...]:
    """The cases that every notebook tries, followed by the secret ones that `seed` adds for homework."""
    rng = np.random.default_rng([0] if seed is None else [1, seed])
    found = [] if seed is None else list(cases(exercise))
    for item in exercise.properties:
        fixed = item.fixed if seed is None else ()
        for args in [*fixed, *(item.draw(rng) for _ in range(DRAWS) if item.draw)]:
            arrays = tuple(np.array(arg) if isinstance(arg, list) else arg for arg in args)
            found.append(Case(exercise, item.title, arrays, secret=seed is not None))
    return tuple(found)
