"""An exercise: a right answer, inputs grouped by the property they test, mistakes and hints."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .outcome import Outcome, call

Array = NDArray[Any]
Args = tuple[Any, ...]
Draw = Callable[["np.random.Generator"], Args]
EXTREME = 300  # a number whose exponential is near the ends of the floats
LARGE = 150  # numbers in a case
DRAWS = 3  # random cases per property and seed


@dataclass(frozen=True)
class Property:
    """One line of the card. Lists among the arguments become arrays."""

    title: str
    fixed: Sequence[Args] = ()
    draw: Draw | None = None  # makes one random case
    weight: int = 1  # in partial credit
    tolerance: float | None = None  # in place of the exercise's


def at_least_one(expected: Array, *args: Any) -> Array:
    """Errors are relative for large values and absolute for small ones."""
    return np.maximum(abs(expected), 1)


def relative(expected: Array, *args: Any) -> Array:
    """Errors are relative, down to where right methods differ in how they underflow."""
    return np.maximum(abs(expected), 1e-250)


@dataclass(frozen=True, eq=False)
class Exercise:
    solution: Callable[..., Any]  # also gives the exercise its name and its parameters
    properties: Sequence[Property]  # the first is ordinary input, without which nothing is earned
    mistakes: Sequence[Callable[..., Any]]  # made by `like` or `when`; the first that fits speaks
    hints: Sequence[str]  # from a nudge to an outline
    points: int = 2
    scale: Callable[..., Array] = at_least_one  # (flat expected values, *args) -> error's divisor
    tolerance: float = 1e-10
    uses: Sequence["Exercise"] = ()  # earlier exercises that an answer is likely to call
    ready_made: Sequence[str] = ()  # library functions, besides its namesake, that do the work
    draft: Callable[..., Any] | None = None  # a bug hunt's code, as the notebook has it
    axes: str = ""  # a word for each parameter and a letter for each axis, as "NC N"; "-" for none
    parts: Sequence[str] = ()  # what the members of a tuple result are called
    integers: bool = False  # the result must be stored as integers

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
    tolerance: float
    secret: bool = False

    @cached_property
    def expected(self) -> Outcome:
        outcome = call(self.exercise.solution, self.args)
        if outcome.error or np.isnan(outcome.values).any():
            raise RuntimeError(f"{self.exercise.name} fails its case {self.args}: {outcome}")
        return outcome

    @cached_property
    def values(self) -> Array:
        return np.array(self.expected.values)

    @cached_property
    def scale(self) -> Array:
        finite = np.nan_to_num(self.values, posinf=1, neginf=1)
        return np.broadcast_to(self.exercise.scale(finite, *self.args), finite.shape)

    @cached_property
    def arrays(self) -> list[Array]:
        return [arg for arg in self.args if isinstance(arg, np.ndarray) and arg.ndim and arg.size]

    @cached_property
    def batch(self) -> Array:
        """The first array among the arguments, as a matrix."""
        first = self.arrays[0] if self.arrays else np.zeros(1)
        return first if first.ndim == 2 else first.reshape(len(first), -1)

    @cached_property
    def is_extreme(self) -> bool:
        return abs(self.batch).max() > EXTREME

    @cached_property
    def sizes(self) -> dict[str, int]:
        """The length of each axis that the exercise names."""
        sizes: dict[str, int] = {}
        for letters, arg in zip(self.exercise.axes.split(), self.args, strict=False):
            if isinstance(arg, np.ndarray) and len(letters) == arg.ndim:
                sizes.update(zip(letters, arg.shape, strict=True))
        return sizes

    @cached_property
    def sizes_differ(self) -> bool:
        """No axis can be mistaken for another, or broadcast along one."""
        shapes = [self.sizes.values()] if self.sizes else [array.shape for array in self.arrays]
        return all(len({*shape, 1}) == len(shape) + 1 for shape in shapes)

    @cached_property
    def numbers(self) -> int:
        return sum(array.size for array in self.arrays)

    @property
    def bulk(self) -> tuple[bool, bool, int]:
        """The case with the least of it makes the best example."""
        is_telling = self.sizes_differ or self.is_extreme
        return self.numbers > LARGE, not is_telling, self.numbers


@lru_cache(maxsize=256)
def cases(exercise: Exercise, seed: int | None = None) -> tuple[Case, ...]:
    """The cases that every notebook tries, then the secret ones that `seed` adds for homework."""
    secret = seed is not None
    rng = np.random.default_rng([0] if seed is None else [1, seed])
    found = list(cases(exercise)) if secret else []
    for item in exercise.properties:
        fixed = () if secret else item.fixed
        drawn = [item.draw(rng) for _ in range(DRAWS)] if item.draw else []
        tolerance = item.tolerance or exercise.tolerance
        for args in [*fixed, *drawn]:
            arrays = tuple(np.array(arg) if isinstance(arg, list) else arg for arg in args)
            found.append(Case(exercise, item.title, arrays, tolerance, secret))
    return tuple(found)
