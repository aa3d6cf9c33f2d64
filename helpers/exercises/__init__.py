"""The hidden tests. A module `lesson_NN` here defines the `LESSON` of that notebook."""

import pkgutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module

from ..checking.exercise import Exercise


@dataclass(frozen=True, eq=False)
class Lesson:
    notebook: str  # the file's name, without .ipynb
    title: str
    exercises: Sequence[Exercise]

    @property
    def number(self) -> str:
        return self.notebook.partition("_")[0]


@cache
def lesson_modules() -> list[str]:
    names = sorted(module.name for module in pkgutil.iter_modules(__path__))
    return [f"{__name__}.{name}" for name in names if name.startswith("lesson_")]


def _one_by_one() -> Iterator[Lesson]:
    return (import_module(name).LESSON for name in lesson_modules())


@cache
def lessons() -> tuple[Lesson, ...]:
    return tuple(_one_by_one())


@cache
def by_name() -> dict[str, Exercise]:
    return {exercise.name: exercise for lesson in lessons() for exercise in lesson.exercises}


@cache
def find(name: str) -> Exercise:
    if not isinstance(name, str):
        raise TypeError('Give the name of the exercise in quotes, as in hint("softmax").')
    for lesson in _one_by_one():  # a first check need not wait for the later lessons to load
        for exercise in lesson.exercises:
            if exercise.name == name:
                return exercise
    known = ", ".join(by_name())
    raise ValueError(f"There is no exercise called {name!r}. The exercises are: {known}.")
