"""Mark one student: grade the notebook for each lesson, and decide whether a person must look."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..checking.judge import not_attempted
from ..checking.verdict import Verdict
from ..exercises import Lesson
from . import Ungradable
from .attempts import Found, candidates, contenders
from .layouts import Student, Upload
from .plan import is_worked
from .reading import FOREIGN, read_notebook
from .session import Session

MAX_NOTEBOOKS = 100
NOTEBOOK_NAMES = (".ipynb", ".json", ".ipynb.txt")  # browsers add the last two
DOCUMENTS = (".pdf", ".html", ".docx", ".rar", ".7z", ".gz")


@dataclass
class Marks:
    verdicts: dict[Lesson, list[Verdict]] = field(default_factory=dict)  # of the lessons that could be graded
    absent: list[Lesson] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    causes: list[str] = field(default_factory=list)  # why a person must look

    @property
    def score(self) -> float | None:
        return None if self.causes else total([v for verdicts in self.verdicts.values() for v in verdicts])


def total(verdicts: list[Verdict]) -> float:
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
    worked: dict[Lesson, Upload] = {}  # the lessons that have a worked notebook of their own
    for lesson in lessons:
        if not (among := candidates(found, lesson)):
            marks.absent.append(lesson)
            continue
        try:
            latest, rivals = contenders(among, lesson, may_be_a_class=student.layout in ("plain", "Canvas"))
            upload, notebook = latest[0]
            if notebook.lessons[0] is lesson and is_worked(notebook.cells, lesson):
                worked[lesson] = upload
            marks.verdicts[lesson] = _grade(latest, rivals, lesson, seed, confined)
        except Ungradable as cause:
            marks.causes.append(f"lesson {lesson.number}: {cause}")
            continue
        if notebook.lessons[0] is not lesson:
            marks.notes.append(f"lesson {lesson.number} is missing, but the answers to it in {upload.entry.name} count")
        elif len(among) > 1:
            marks.notes.append(f"lesson {lesson.number}: {len(among)} attempts; the latest counts ({upload.path})")
    _account_for_other_files(marks, student, lessons, worked, broken)
    _account_for_absence(marks)
    return marks


def _grade(latest: Found, rivals: Found, lesson: Lesson, seed: int, confined: bool) -> list[Verdict]:
    """The latest notebook's verdicts, unless another notebook with as good a claim would change the score."""
    results = {}
    for upload, notebook in latest + rivals:
        try:
            results[upload] = Session(notebook, lesson, seed, confined).verdicts()
        except Ungradable as cause:
            raise Ungradable(f"{upload.entry.name} {cause}") from cause
        except Exception as error:  # above all, a reply that the student's code has tampered with
            raise Ungradable(f"{upload.entry.name} gave results that could not be judged ({error!r:.200})") from error
    best = max(map(total, results.values()))
    if any(total(results[upload]) < best for upload, _ in latest):
        scores = ", ".join(f"{upload.path} earns {total(verdicts):g}" for upload, verdicts in results.items())
        raise Ungradable(f"it is not clear which of several attempts is meant, so keep just one: {scores}")
    return results[latest[0][0]]


def _account_for_other_files(
    marks: Marks, student: Student, lessons: Sequence[Lesson], worked: dict[Lesson, Upload], broken: dict[Upload, str]
) -> None:
    """A file that was not graded needs a look if it could be a missing lesson, or a later attempt."""
    lacking = [lesson for lesson in lessons if lesson not in worked]
    for upload, problem in broken.items():
        superseded = all((upload.attempt, upload.order) < (used.attempt, used.order) for used in worked.values())
        unrelated = problem.endswith(FOREIGN) or upload.entry.has_suffix(".json")
        (marks.notes if worked and not lacking and (superseded or unrelated) else marks.causes).append(problem)

    last_graded = max((upload.attempt for upload in worked.values()), default=0)
    suspects = []
    for upload in student.uploads:
        entry = upload.entry
        if entry.is_folder or entry.problem or entry.has_suffix(*NOTEBOOK_NAMES) or upload.is_receipt:
            continue
        is_printout = upload.base_name in {used.base_name for used in worked.values()}
        looks_like_work = entry.has_suffix(*DOCUMENTS) or any(lesson.notebook in entry.name for lesson in lacking)
        could_be_missing = marks.absent or not lessons or (lacking and looks_like_work)
        if (could_be_missing and not is_printout) or (worked and upload.attempt > last_graded):
            suspects.append(f"{entry.name} is {'a PDF, ' * entry.has_suffix('.pdf')}not a notebook")
    marks.causes += suspects[:3]


def _account_for_absence(marks: Marks) -> None:
    numbers = ", ".join(lesson.number for lesson in marks.absent)
    if marks.causes:
        return
    if not marks.verdicts:
        marks.causes.append(f"no notebook{f' for lesson {numbers}' * bool(numbers)} was handed in")
    elif marks.absent:
        marks.notes.append(f"lesson {numbers} is missing (not handed in), and earns 0")
        marks.verdicts |= {lesson: list(map(not_attempted, lesson.exercises)) for lesson in marks.absent}
