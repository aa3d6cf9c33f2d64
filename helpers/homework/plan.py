"""Decide what to run of a notebook, and when to try each answer.

Whatever the student wrote is run. The lesson's own unchanged statements, its plots and experiments, are run only if
the student's code needs them. An answer is tried each time that it, or something it needs, has been defined.
"""

import builtins
from collections.abc import Iterable, Iterator, Sequence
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
    needs: frozenset[str]  # every name that the answer depends on, directly or not
    is_new: bool = False  # the answer itself has just been defined
    was_checked: bool = False  # try the function that `check` has just been given, whatever its name


@cache
def handed_out(lesson: Lesson) -> tuple[tuple[Statement, ...], ...]:
    """The statements of the student notebook, cell by cell."""
    path = NOTEBOOKS / f"{lesson.notebook}.ipynb"
    return tuple(map(statements, read_notebook(Entry((path.name,), path)).cells)) if path.exists() else ((),)


def written(cells: Sequence[str], lesson: Lesson) -> list[Statement]:
    """The statements that are the student's own."""
    given = {statement.code for cell in handed_out(lesson) for statement in cell}
    return [s for cell in cells for s in statements(cell) if s.code not in given and not s.is_stub]


def is_worked(cells: Sequence[str], lesson: Lesson) -> bool:
    """Has the student defined an answer, or checked a function of another name?"""
    names = {exercise.name for exercise in lesson.exercises}
    return any(s.binds & names or (s.calls_check and not s.needs & names) for s in written(cells, lesson))


def plan(cells: Sequence[str], lesson: Lesson) -> list[Statement | Trial]:
    # The lesson's setup comes first, in case it was deleted or moved.
    everything = [*handed_out(lesson)[0], *(statement for cell in cells for statement in statements(cell))]
    own = set(written(cells, lesson))
    needs = {exercise: _closure([exercise.name], everything) for exercise in lesson.exercises}
    needed = _closure((name for s in own for name in s.needs), everything).union(*needs.values())

    steps: list[Statement | Trial] = []
    defined: set[str] = set()
    for statement in everything:
        if statement.is_stub and statement.binds & defined:  # a stub never hides an answer
            continue
        if statement in own or statement.changes & needed:
            steps.append(statement)
            defined |= statement.binds
            for exercise, depends in needs.items():
                if statement.changes & depends and exercise.name in defined:
                    steps.append(Trial(exercise, depends, is_new=exercise.name in statement.binds))
                if statement.calls_check:
                    steps.append(Trial(exercise, _closure(statement.needs, everything), True, was_checked=True))
    # Last, every answer as it stands: one may have come from `exec`, or lean on what a function call has set up.
    last = [Trial(exercise, depends) for exercise, depends in needs.items()]
    repairs = list(_unshadow([step for step in steps if isinstance(step, Statement)], set().union(*needs.values())))
    return [*steps, *last, *repairs, *(last if repairs else [])]


def _unshadow(ran: list[Statement], needed: set[str]) -> Iterator[Statement]:
    """Undo a scratch cell's `max = ...` or `softmax = ...`, which the student may have run later, or never."""
    definitions = {name: statement for statement in ran if statement.is_definition for name in statement.binds}
    for name in sorted(needed & {name for s in ran if not s.is_definition for name in s.binds}):
        if name in definitions:
            yield definitions[name]
        elif hasattr(builtins, name):
            yield Statement(f"del {name}")


def _closure(names: Iterable[str], everything: Sequence[Statement]) -> frozenset[str]:
    found = {*names, "*"}
    while more := {name for s in everything if s.changes & found for name in s.needs} - found:
        found |= more
    return frozenset(found)
