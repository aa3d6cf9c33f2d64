"""A page for each student, the zip that takes those back to the LMS, and the class report."""

import re
import statistics
import zipfile
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from ... import copies
from ...checking.card import prose
from ...checking.verdict import Status
from ...course import NOTEBOOKS
from ...exercises import Lesson
from ...questions import Written, of_lesson
from ...questions.saved import prompts
from ..intake.students import Student
from ..marking.marks import Marks
from . import canvas, moodle
from .results import Result, max_score

FEEDBACK_NAMES = {"canvas": canvas.feedback_name, "moodle": moodle.feedback_name}


def page_names(students: Sequence[Student]) -> list[str]:
    """File names that are harmless and distinct, also where letter case is ignored."""
    names: dict[str, str] = {}
    for student in students:
        name = re.sub(r"[^\w-]+", "_", student.label).strip("_-")[:50] or "student"
        while name.casefold() in names:
            name += f"_{len(names)}"
        names[name.casefold()] = f"{name}.html"
    return list(names.values())


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True)
    environment.filters["number"] = lambda value: f"{round(value, 2):g}"
    return environment


def _render(template: str, path: Path, **values: object) -> None:
    path.write_text(_templates().get_template(template).render(values), "utf-8", errors="replace")


def write_student_page(path: Path, student: Student, marks: Marks, lessons: list[Lesson]) -> None:
    most = max_score(lessons)
    _render("student.html", path, title=student.name, marks=marks, lessons=lessons, most=most)


def write_feedback(folder: Path, results: Sequence[Result]) -> list[str]:
    """Returns remarks for the instructor."""
    taken = [one for one in results if one.student.layout in FEEDBACK_NAMES]
    graded = [one for one in taken if one.score is not None]
    names = [FEEDBACK_NAMES[one.student.layout](one.student) for one in graded]
    if any(names):
        with zipfile.ZipFile(folder / "feedback.zip", "x", zipfile.ZIP_DEFLATED) as archive:
            for name, result in zip(names, graded, strict=True):
                if name:
                    archive.write(folder / "students" / result.page, name)
    elif any(one.student.layout == "moodle" for one in graded):
        return ["For Moodle's feedback.zip, pass the grading worksheet as --gradebook."]
    left = [one.student.name for one, name in zip(graded, names, strict=True) if not name]
    return [f"Not in feedback.zip, for want of the LMS's ids: {'; '.join(left)}."] if left else []


def write_class_report(
    path: Path, results: Sequence[Result], lessons: list[Lesson], seed: int, remarks: list[str]
) -> None:
    graded = [result for result in results if result.score is not None]
    scores = [result.score or 0 for result in graded]
    most = max_score(lessons)
    tenths = Counter(int(round(10 * score / max(most, 1), 6)) for score in scores)
    bands = {f"{10 * tenth} to {10 * tenth + 9}%": tenths[tenth] for tenth in range(9, -1, -1)}
    exercises = [_exercise(one.name, graded) for lesson in lessons for one in lesson.exercises]
    _render(
        "class.html",
        path,
        title="Class report",
        results=results,
        graded=len(graded),
        lessons=lessons,
        seed=seed,
        remarks=remarks,
        most=most,
        mean=statistics.mean(scores or [0]),
        median=statistics.median(scores or [0]),
        bands={"100%": tenths[10]} | bands,
        exercises=sorted(exercises, key=lambda exercise: exercise["passed"]),
        questions=[question for lesson in lessons for question in _questions(lesson, results)],
    )


def _exercise(name: str, graded: list[Result]) -> dict[str, Any]:
    verdicts = [result.verdicts[name] for result in graded if name in result.verdicts]
    statuses = Counter(verdict.status for verdict in verdicts)
    mistakes = Counter(verdict.mistake for verdict in verdicts if verdict.mistake)
    skipped = len(graded) - statuses[Status.PASSED] - statuses[Status.FAILED]
    passed = statuses[Status.PASSED]
    return {"name": name, "passed": passed, "skipped": skipped, "mistakes": mistakes.most_common(5)}


def _questions(lesson: Lesson, results: Sequence[Result]) -> list[dict[str, Any]]:
    """Those that someone answered."""
    notebook = copies.load(NOTEBOOKS / f"{lesson.notebook}.ipynb")
    asked = prompts(notebook["cells"]) if notebook else {}
    found = []
    for question in of_lesson(lesson.number):
        name = question.name
        said = [(one.student.name, one.answers[name]) for one in results if name in one.answers]
        if not said:
            continue
        plain_prompt = re.sub(r"(?m)^#.*|\*\*", "", asked.get(name, ""))
        found.append(
            {
                "lesson": lesson.number,
                "name": name,
                "prompt": prose(plain_prompt.replace("\n\n", "\n").strip()),
                "total": len(said),
                "counts": Counter(answer for _, answer in said).most_common(6),
                "texts": said if isinstance(question, Written) else [],
            }
        )
    return found
