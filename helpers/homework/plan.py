"""Decide what to run of a notebook, and when to try each answer.

Whatever the student wrote is run. The lesson's own unchanged statements, its plots and experiments, are run only if
the student's code needs them. An answer is tried each time that it, or something it needs, has been defined.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from ..checking.exercise import Exercise
from ..course import NOTEBOOKS
from ..exercises import Lesson
from .files import Entry
from .reading import read_notebook
from .statements import Statement, statements


@dataclass(frozen=True)
class Trial:
    exercise: Exercise
    answer: str  # an expression; nearly always the exercise's name
    needs: frozenset[str]  # every name that it depends on, directly or not
    is_new: bool  # the answer itself has just been defined


@cache
def handed_out(lesson: Lesson) -> tuple[tuple[Statement, ...], ...]:
    """The statements of the student notebook, cell by cell."""
    path = NOTEBOOKS / f"{lesson.notebook}.ipynb"
    return tuple(map(statements, read_notebook(Entry((path.name,), path)).cells)) if path.exists() else ((),)


def written(cells: Sequence[str], lesson: Lesson) -> list[Statement]:
    """The statements that are the student's own."""
    given = {statement.code for cell in handed_out(lesson) for statement in cell}
    return [s for cell in cells for s in statements(cell) if s.code not in given and not s.is_stub]


def plan(cells: Sequence[str], lesson: Lesson) -> list[Statement | Trial]:
    typed = [statement for cell in cells for statement in statements(cell)]
    # The lesson's setup comes first, in case it was deleted or moved.
    everything = [*handed_out(lesson)[0], *typed]
    own = set(written(cells, lesson))
    exercises = {exercise.name: exercise for exercise in lesson.exercises}
    answers = dict.fromkeys([(name, name) for name in exercises] + [s.checks for s in typed if s.checks])
    needs = {(name, answer): _closure(_names_in(answer), everything) for name, answer in answers if name in exercises}
    needed = _closure((name for s in own if not s.checks for name in s.needs), everything).union(*needs.values())

    steps: list[Statement | Trial] = []
    defined: set[str] = set()
    for statement in everything:
        if statement.checks or (statement.is_stub and statement.binds & defined):  # a stub never hides an answer
            continue
        if statement in own or statement.changes & needed:
            steps.append(statement)
            defined |= statement.binds
            for (name, answer), depends in needs.items():
                is_new = bool(statement.binds & _names_in(answer))
                if statement.changes & depends and (is_new or defined & _names_in(answer)):
                    steps.append(Trial(exercises[name], answer, depends, is_new))
    # Last, every answer as it stands: one may have come from `exec`, or lean on what a function call has set up.
    return steps + [Trial(exercises[name], answer, depends, False) for (name, answer), depends in needs.items()]


def _names_in(expression: str) -> frozenset[str]:
    return frozenset().union(*(statement.needs for statement in statements(expression)))


def _closure(names: Iterable[str], everything: Sequence[Statement]) -> frozenset[str]:
    found = {*names, "*"}
    while more := {name for s in everything if not s.checks and s.changes & found for name in s.needs} - found:
        found |= more
    return frozenset(found)
