"""The hidden tests. A module `lesson_NN` here defines the `LESSON` of the notebook with that number."""

import pkgutil
from collections.abc import Sequence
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
def lessons() -> tuple[Lesson, ...]:
    names = sorted(module.name for module in pkgutil.iter_modules(__path__) if module.name.startswith("lesson_"))
    return tuple(import_module(f"{__name__}.{name}").LESSON for name in names)


@cache
def by_name() -> dict[str, Exercise]:
    return {exercise.name: exercise for lesson in lessons() for exercise in lesson.exercises}


def find(name: str) -> Exercise:
    if not isinstance(name, str):
        raise TypeError('Give the name of the exercise in quotes, as in check("softmax", softmax) or hint("softmax").')
    if name not in by_name():
        raise ValueError(f"There is no exercise called {name!r}. The exercises are: {', '.join(by_name())}.")
    return by_name()[name]
