"""Fill in a copy of the instructor's gradebook. What a cell already holds stays, unless asked."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...course import Refusal
from ..intake.students import Person, Student, picked
from . import canvas, moodle
from .results import Result
from .sheet import Cells, Column, amount, readings

EVERYONE = "*"


@dataclass
class Filling:
    remarks: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # that the instructor must settle


def read_gradebook(path: Path, assignment: str | None) -> Column:
    for sheet in readings(path):
        if column := canvas.read(sheet, assignment) or moodle.read(sheet):
            return column
    raise Refusal(
        f"{path} is neither a Canvas gradebook export (it has no columns Student and ID) nor a "
        "Moodle grading worksheet (it has no Identifier column first). Use the CSV file as the LMS "
        "exports it, in UTF-8."
    )


def replaceable(names: Sequence[str] | None, students: Sequence[Student]) -> set[str]:
    """The ids for which --replace was given."""
    enrolled = [one for one in students if one.person]
    return {EVERYONE} if names == [] else {one.id for one in picked("--replace", names, enrolled)}


def fill(column: Column, results: Sequence[Result], most: int, replace: set[str]) -> Filling:
    filling = Filling([f"gradebook.csv is for {column.lms.title()}, column {column.title!r}."])
    if column.is_new:
        filling.remarks.append("That is a new assignment. To fill an old one, pass --assignment.")
    scale = _scale(column, most, EVERYONE in replace, filling)
    scores = {one.student.id: one.score for one in results if one.student.person}
    for person, row in column.people:
        if (score := scores.get(person.id)) is not None:
            may_replace = bool(replace & {person.id, EVERYONE})
            _enter(column, row, person, score * scale, may_replace, filling)
    if unmatched := [one.student.label for one in results if not one.student.person]:
        filling.problems.append(f"No row in the gradebook: {'; '.join(unmatched)}.")
    idle = [one.name or one.id for one, _ in column.people if one.id not in scores]
    if idle:
        filling.remarks.append(f"With no submission, left as they were: {'; '.join(idle)}.")
    return filling


def _scale(column: Column, most: int, may_replace: bool, filling: Filling) -> float:
    out_of = amount(column.out_of)
    if out_of and out_of != most:
        filling.remarks.append(f"Scores out of {most} are scaled to its maximum of {out_of:g}.")
        return out_of / max(most, 1)
    if out_of == 0 and not may_replace:
        filling.problems.append(f"Kept: Points Possible has {column.out_of}, new {most}.")
    elif not out_of and column.maxima:
        column.maxima[column.position] = str(most)
    return 1


def _enter(
    column: Column, row: Cells, person: Person, grade: float, may_replace: bool, filling: Filling
) -> None:
    old, new = row[column.position].strip(), f"{grade:.2f}"
    if amount(old) == float(new):
        return
    is_locked = person.id in column.locked
    held = f"{old or 'no grade'}{' (locked)' if is_locked else ''}"
    change = f"{person.name} ({person.id}) has {held}, new {new}".strip()
    if is_locked or old not in ("", "-"):
        if not may_replace:
            filling.problems.append(f"Kept: {change}. To change it: --replace {person.id}")
            return
        filling.remarks.append(f"Replaced: {change}.")
    row[column.position] = new.replace(".", ",") if "," in column.out_of else new
