"""grades.csv, a page for each student, and the class report."""

import csv
import re
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import jinja2

from ..exercises import Lesson
from .layouts import Student
from .marking import Marks


@dataclass(frozen=True)
class Row:
    """All that is kept of a student once the page is written."""

    student: str
    page: str
    score: float | None
    note: str
    results: dict[str, tuple[float, str, str]]  # exercise -> points, status, mistake


def max_score(lessons: Sequence[Lesson]) -> int:
    return sum(exercise.points for lesson in lessons for exercise in lesson.exercises)


def page_names(students: Sequence[Student]) -> list[str]:
    """File names that are harmless and distinct, also where letter case is ignored."""
    taken: set[str] = set()
    names: list[str] = []
    for student in students:
        name = re.sub(r"[^\w-]+", "_", student.name).strip("_-")[:50] or "student"
        while name.casefold() in taken:
            name += f"_{len(names)}"
        taken.add(name.casefold())
        names.append(f"{name}.html")
    return names


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True)
    environment.filters["number"] = lambda value: f"{round(value, 2):g}"
    return environment


def _render(template: str, path: Path, **values: object) -> None:
    path.write_text(_templates().get_template(template).render(values), "utf-8", errors="replace")


def write_student_page(path: Path, student: Student, marks: Marks, lessons: Sequence[Lesson]) -> Row:
    _render("student.html", path, title=student.name, marks=marks, max_score=max_score(lessons))
    results = {v.exercise: (v.score, v.status.value, v.mistake) for group in marks.verdicts.values() for v in group}
    return Row(student.name, path.name, marks.score, "; ".join(marks.causes + marks.notes), results)


def _inert(text: str) -> str:
    """A spreadsheet would run text that starts like a formula, even after a separator that it mistakes for ours."""
    return re.sub(r"(^|[;\t\r\n])(\s*[=+\-@])", r"\1'\2", text)


def write_grades(path: Path, rows: Sequence[Row], lessons: Sequence[Lesson]) -> None:
    names = [exercise.name for lesson in lessons for exercise in lesson.exercises]
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        table = csv.writer(file)
        table.writerow(["student", "status", "score", "max_score", *names, "note"])
        for row in rows:
            status, score = ("needs_review", "") if row.score is None else ("graded", f"{row.score:g}")
            points = [f"{row.results[name][0]:g}" if name in row.results else "" for name in names]
            table.writerow([_inert(row.student), status, score, max_score(lessons), *points, _inert(row.note)])


def write_class_report(
    path: Path, rows: Sequence[Row], lessons: Sequence[Lesson], seed: int, remarks: list[str]
) -> None:
    graded = [row for row in rows if row.score is not None]
    scores, most = [row.score or 0 for row in graded], max_score(lessons)
    bands = Counter(int(round(10 * score / most, 6)) for score in scores)
    exercises = []
    for name in (exercise.name for lesson in lessons for exercise in lesson.exercises):
        statuses = Counter(row.results[name][1] for row in graded)
        mistakes = Counter(row.results[name][2] for row in graded if row.results[name][2])
        exercises.append({"name": name, "statuses": statuses, "mistakes": mistakes.most_common(5)})
    _render(
        "class.html",
        path,
        title="Class report",
        rows=rows,
        graded=len(graded),
        lessons=lessons,
        seed=seed,
        remarks=remarks,
        max_score=most,
        mean=statistics.mean(scores or [0]),
        median=statistics.median(scores or [0]),
        bands=[
            ("100%" if band == 10 else f"{10 * band} to {10 * band + 9}%", bands[band]) for band in range(10, -1, -1)
        ],
        exercises=exercises,
    )
