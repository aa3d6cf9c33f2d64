"""Mark one student: decide which notebook counts for each lesson, and whether a person must look.

The notebook that earns most counts. If a worked copy of the lesson earns less and is not known to
be older, the student goes to review. With `--last`, copies that are known to be older do not count.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath

from ...exercises import Lesson, lessons
from .. import Reason, Review, unreadable
from ..intake.files import MB
from ..intake.layouts import Upload, seem_unrelated
from ..intake.notebooks import SUFFIXES, Notebook, read_notebook
from ..intake.students import Student
from ..sandbox.confine import Limits
from .answers import Marker
from .gaps import (
    DOCUMENTS,
    account_for_absence,
    account_for_backups,
    account_for_other_files,
    listed,
)
from .marks import Found, Marks, Work

MAX_NOTEBOOKS, MAX_BESIDE = 100, 32 * MB
PASTED = "### BEGIN SOLUTION"


def read_uploads(student: Student) -> tuple[Found, dict[Upload, Review]]:
    """The course's notebooks, and what each other file is in place of one."""
    found: Found = {}
    others = {}
    for upload in (one for one in student.uploads if not one.is_backup):
        entry = upload.entry
        try:
            if entry.has_suffix(*SUFFIXES) or entry.problem:
                found[upload] = _course_notebook(upload, len(found))
            elif not entry.is_folder and not upload.is_receipt:
                kind = "a PDF, not" if entry.has_suffix(".pdf") else "not"
                raise Review(Reason.MISSING, f"is {kind} a notebook")
        except Review as cause:
            others[upload] = cause.about(entry.name)
    return found, others


def _course_notebook(upload: Upload, so_far: int) -> Notebook:
    if so_far >= MAX_NOTEBOOKS:
        raise unreadable(f"is past the limit of {MAX_NOTEBOOKS} notebooks")
    notebook = read_notebook(upload.entry)
    if not notebook.lessons:
        raise Review(Reason.MISSING, "has none of this course's exercises")
    return notebook


@dataclass(frozen=True)
class Marking:
    """What every student is marked by."""

    numbers: Sequence[str]  # of the lessons
    seed: int
    limits: Limits

    @property
    def lessons(self) -> list[Lesson]:
        return [lesson for lesson in lessons() if lesson.number in self.numbers]

    def mark(self, student: Student) -> Marks:
        found, others = read_uploads(student)
        marks = Marks(notes=list(student.notes), alerts=list(student.alerts))
        for lesson in self.lessons:
            try:
                _require_one_author(student, found, lesson)
                among = sum(lesson in notebook.lessons for notebook in found.values())
                _choose(marks, lesson, self._mark_each(student, found, lesson), among)
            except Review as cause:
                marks.causes.append(cause.about(f"lesson {lesson.number}:"))
        account_for_other_files(marks, found, others)
        account_for_absence(marks, found, self.lessons)
        account_for_backups(marks, student.uploads)
        code = {lesson: "".join(work.notebook.code) for lesson, work in marks.counted.items()}
        if pasted := [lesson for lesson in code if PASTED in code[lesson]]:
            marks.alerts.append(f"lesson {listed(pasted)} holds the line {PASTED}")
        return marks

    def _mark_each(self, student: Student, found: Found, lesson: Lesson) -> list[Work]:
        """The notebooks that hold some of the lesson, the likeliest to count first."""
        among = [upload for upload in found if lesson in found[upload].lessons]
        among.sort(key=lambda upload: (lesson in found[upload].copy_of, upload.order), reverse=True)
        works: list[Work] = []
        for upload in among:
            notebook = found[upload]
            own_copies = [work for work in works if work.is_copy and not work.is_untouched]
            final = [work for work in works if work.is_full]
            final += own_copies if student.last_counts else []
            if any(upload.is_before(work.upload) for work in final):
                continue
            if own_copies and notebook.only_borrows_from(lesson):
                continue
            marker = Marker(notebook, lesson, self.seed)
            answers = marker.mark(_beside(upload, notebook, student), self.limits)
            work = Work(upload, notebook, answers, lesson in notebook.copy_of)
            if work.is_copy or work.score or work.doubts:
                works.append(work)
        return works


def _beside(upload: Upload, notebook: Notebook, student: Student) -> dict[str, bytes]:
    """The other files in the notebook's folder, and those handed in later; modules first."""
    folder, code = PurePosixPath(*upload.parts[:-1]), "\n".join(notebook.code)
    files, room = {}, MAX_BESIDE
    for other in sorted(student.uploads, key=lambda one: not one.entry.has_suffix(".py")):
        path, entry = PurePosixPath(*other.parts), other.entry
        if path.is_relative_to(folder):
            path = path.relative_to(folder)
        elif other.source <= upload.source:
            continue
        is_work = other.is_backup or entry.has_suffix(".ipynb", *DOCUMENTS)
        is_data = not is_work or path.name in code
        is_current = other.attempt >= upload.attempt and not entry.is_folder
        if is_data and is_current and entry.size <= room:
            with suppress(Review):
                files[str(path)] = entry.read()
                room -= entry.size
    return files


def _require_one_author(student: Student, found: Found, lesson: Lesson) -> None:
    copies = [u for u, one in found.items() if lesson in one.copy_of and one.is_worked(lesson)]
    last = [upload for upload in copies if upload.source == max(one.source for one in copies)]
    if student.is_guessed and seem_unrelated(last):
        paths = ", ".join(upload.path for upload in last[:3])
        raise Review(Reason.WHO, f"unrelated names may mean several students: {paths}")


def _choose(marks: Marks, lesson: Lesson, works: list[Work], among: int) -> None:
    if not works:
        marks.absent.append(lesson)
        return
    worked = [work for work in works if not work.is_untouched]
    best = max(worked or works, key=lambda work: work.score)
    for work in [] if best.is_full else worked:
        if work.doubts and work.upload.source >= best.upload.source:
            raise Review(Reason.DOUBT, f"in {work.upload.entry.name}, {work.doubts}")
    worse = [work.upload for work in worked if work.is_copy and work.score < best.score]
    if not all(upload.is_before(best.upload) for upload in worse):
        verb = "is not" if any(map(best.upload.is_before, worse)) else "may not be"
        scores = ", ".join(f"{work.upload.path} earns {work.score:g}" for work in worked)
        raise Review(Reason.WHICH, f"the best of several attempts {verb} the last: {scores}")
    marks.counted[lesson] = best
    if among > 1 or not best.is_copy:
        marks.notes.append(f"lesson {lesson.number}: {best.upload.path} counts")
