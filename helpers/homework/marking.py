"""Mark one student: choose the notebook for each lesson, grade it, and decide whether a person must look."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..checking.judge import not_attempted
from ..checking.verdict import Verdict
from ..exercises import Lesson
from . import Ungradable
from .layouts import Student, Upload
from .plan import written
from .reading import Notebook, read_notebook
from .session import Session

MAX_NOTEBOOKS = 100
NOTEBOOK_NAMES = (".ipynb", ".json", ".ipynb.txt")  # browsers add the last two
Found = list[tuple[Upload, Notebook]]


@dataclass
class Marks:
    verdicts: dict[Lesson, list[Verdict]] = field(default_factory=dict)  # of the lessons that could be graded
    absent: list[Lesson] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    causes: list[str] = field(default_factory=list)  # why a person must look

    @property
    def score(self) -> float | None:
        return None if self.causes else _total([v for verdicts in self.verdicts.values() for v in verdicts])


def _total(verdicts: list[Verdict]) -> float:
    return round(sum(verdict.score for verdict in verdicts), 2)


def read_uploads(student: Student) -> tuple[Found, dict[Upload, str]]:
    """The student's notebooks, and what is wrong with each file that should have been one."""
    uploads = [u for u in student.uploads if u.entry.has_suffix(*NOTEBOOK_NAMES) or u.entry.problem]
    if len(uploads) > MAX_NOTEBOOKS:
        return [], {uploads[0]: f"there are more than the limit of {MAX_NOTEBOOKS} notebooks"}
    found, broken = [], {}
    for upload in uploads:
        try:
            found.append((upload, read_notebook(upload.entry)))
        except Ungradable as cause:
            broken[upload] = f"{upload.entry.name} {cause}"
    return found, broken


def mark(student: Student, lessons: Sequence[Lesson], seed: int, confined: bool) -> Marks:
    found, broken = read_uploads(student)
    marks = Marks()
    used: list[Upload] = []
    for lesson in lessons:
        candidates = [item for item in found if item[1].lessons[0] is lesson]
        candidates = candidates or [item for item in found if lesson in item[1].lessons]
        if not candidates:
            marks.absent.append(lesson)
            marks.verdicts[lesson] = [not_attempted(exercise) for exercise in lesson.exercises]
            continue
        latest = _latest(candidates, lesson)
        used += [upload for upload, _ in latest]
        try:
            marks.verdicts[lesson] = _grade(latest, lesson, seed, confined)
        except Ungradable as cause:
            marks.causes.append(f"lesson {lesson.number}: {cause}")
        if len(candidates) > 1:
            counted = "/".join(latest[0][0].entry.parts)
            marks.notes.append(f"lesson {lesson.number}: {len(candidates)} attempts; the latest counts ({counted})")
    _account_for_the_rest(marks, student, used, broken)
    return marks


def _latest(candidates: Found, lesson: Lesson) -> Found:
    """The last attempt, or several if nothing tells them apart. An untouched copy never displaces a worked one."""
    candidates = [item for item in candidates if written(item[1].cells, lesson)] or candidates
    last = max(upload.order for upload, _ in candidates)
    candidates = [item for item in candidates if item[0].order == last]
    newest = max(upload.entry.saved for upload, _ in candidates)
    # Unpacking or zipping stamps files within moments of each other, which says nothing about their order.
    return list({item[1].cells: item for item in candidates if item[0].entry.saved > newest - 30}.values())


def _grade(latest: Found, lesson: Lesson, seed: int, confined: bool) -> list[Verdict]:
    results = []
    for upload, notebook in latest:
        try:
            results.append(Session(notebook, lesson, seed, confined).verdicts())
        except Ungradable as cause:
            raise Ungradable(f"{upload.entry.name} {cause}") from cause
        except Exception as error:  # above all, a reply that the student's code has tampered with
            raise Ungradable(f"{upload.entry.name} gave results that could not be judged ({error!r:.200})") from error
    if len({_total(verdicts) for verdicts in results}) > 1:
        scores = ", ".join(f"{u.entry.name} earns {_total(v):g}" for (u, _), v in zip(latest, results, strict=True))
        raise Ungradable(f"nothing shows which of several attempts is the latest: {scores}")
    return results[0]


def _account_for_the_rest(marks: Marks, student: Student, used: list[Upload], broken: dict[Upload, str]) -> None:
    """A lesson earns 0 for being absent only if no other file could be that lesson."""
    for upload, problem in broken.items():
        superseded = bool(used) and upload.order < min(u.order for u in used)
        unrelated = "none of this course" in problem or upload.entry.has_suffix(".json")
        harmless = used and not marks.absent and (superseded or unrelated)
        (marks.notes if harmless else marks.causes).append(problem)
    if not marks.absent and used:
        return
    others = [u.entry for u in student.uploads if not (u.entry.is_folder or u.entry.has_suffix(*NOTEBOOK_NAMES))]
    others = [e for e in others if not e.problem and not (student.layout == "Blackboard" and e.has_suffix(".txt"))]
    suspects = [e for e in others if not used or e.has_suffix(".pdf", ".html", ".docx", ".rar", ".7z", ".gz")]
    marks.causes += [f"{e.name} is {'a PDF, ' * e.has_suffix('.pdf')}not a notebook" for e in suspects[:3]]
    numbers = ", ".join(lesson.number for lesson in marks.absent)
    if not used and not marks.causes:
        marks.causes.append(
            f"no notebook for lesson {numbers} was handed in" if numbers else "no notebook was handed in"
        )
    elif marks.causes:
        for lesson in marks.absent:
            del marks.verdicts[lesson]
    else:
        marks.notes.append(f"lesson {numbers} is missing (not handed in), and earns 0")
    if not used:
        marks.verdicts.clear()
