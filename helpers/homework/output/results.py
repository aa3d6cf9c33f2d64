"""What is kept of a student once their page is written, and grades.csv."""

import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...checking.verdict import Verdict
from ...exercises import Lesson
from ...questions.saved import Answer, assess, responses
from .. import Review
from ..intake.students import Student
from ..marking.marks import Marks

MAX_CAUSES, MAX_WRITTEN = 5, 2_000


@dataclass(frozen=True)
class Result:
    student: Student
    page: str
    score: float | None
    verdicts: dict[str, Verdict]  # with nothing but the status, the score and the mistake's name
    answers: dict[str, Answer]  # to the lessons' questions
    causes: list[Review]
    alerts: list[str]
    note: str
    late: bool
    handed_in: str


def result_of(student: Student, page: str, marks: Marks) -> Result:
    works = marks.counted.values()
    verdicts = [answer.verdict for work in works for answer in work.answers]
    bare = {verdict.exercise: _bare(verdict) for verdict in verdicts}
    answers = _answers(cell for work in works for cell in work.notebook.code)
    causes = marks.causes[:MAX_CAUSES]
    note = "; ".join([*(cause.text for cause in causes), *marks.alerts, *marks.notes])
    uploads = [work.upload for work in works] or student.uploads
    last = max(uploads, key=lambda upload: upload.attempt)
    late = any(upload.late for upload in uploads)
    handed_in = str(last.time or last.when)
    if student.person and not handed_in:
        late = late or student.person.late
        handed_in = student.person.handed_in
    return Result(
        student, page, marks.score, bare, answers, causes, marks.alerts, note, late, handed_in
    )


def _bare(full: Verdict) -> Verdict:
    return Verdict(full.exercise, full.status, "", full.score, full.max_score, mistake=full.mistake)


def _answers(cells: Iterable[str]) -> dict[str, Answer]:
    said = {}
    for cell in cells:
        said.update(responses(cell))
    answers = {}
    for name, response in said.items():
        if answer := assess(name, response):
            answers[name] = replace(answer, label=answer.label[:MAX_WRITTEN])
    return answers


def max_score(lessons: Sequence[Lesson]) -> int:
    return sum(exercise.points for lesson in lessons for exercise in lesson.exercises)


def inert(text: str) -> str:
    """A spreadsheet runs text that starts like a formula, even after another separator."""
    return re.sub(r"(^|[;\t\r\n])(\s*[=+\-@])", r"\1'\2", text)


def write_grades(path: Path, results: Sequence[Result], lessons: Sequence[Lesson]) -> None:
    names = [exercise.name for lesson in lessons for exercise in lesson.exercises]
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        table = csv.writer(file)
        details = ["note", "name", "late", "handed_in"]
        table.writerow(["student", "status", "score", "max_score", *names, *details])
        for one in results:
            total = ["needs_review", ""] if one.score is None else ["graded", f"{one.score:g}"]
            missing = "" if one.score is None else "0"
            scores = {name: f"{verdict.score:g}" for name, verdict in one.verdicts.items()}
            points = [scores.get(name, missing) for name in names]
            details = [one.note, one.student.name, "late" if one.late else "", one.handed_in]
            label = inert(one.student.label)
            table.writerow([label, *total, max_score(lessons), *points, *map(inert, details)])
