"""What was not marked: files that are no notebooks, and lessons with no worked notebook."""

from collections.abc import Iterable

from ...exercises import Lesson
from .. import Reason, Review
from ..intake.layouts import Upload
from .marks import Found, Marks, Work

DOCUMENTS = (".pdf", ".html", ".docx", ".rar", ".7z", ".gz", ".icloud")


def _is_handed_in(work: Work) -> bool:
    """An answer pasted into a later lesson earns its points, but is not the lesson."""
    return work.is_full or (work.is_copy and not work.is_untouched)


def account_for_other_files(marks: Marks, found: Found, others: dict[Upload, Review]) -> None:
    """Such a file needs a look if it could be a missing lesson, or a better attempt."""
    worked = list(filter(_is_handed_in, marks.counted.values()))
    is_lacking = bool(marks.absent) or len(worked) < len(marks.counted)
    code = "\n".join(cell for notebook in found.values() for cell in notebook.code)
    for upload, cause in others.items():
        is_broken = cause.reason == Reason.UNREADABLE and not upload.entry.has_suffix(".json")
        if not is_lacking:
            needs_a_look = _may_be_better(upload, is_broken, worked)
        elif upload.entry.has_suffix(".py") and f"{upload.stem} import" in code:
            needs_a_look = False
        else:
            twins = [work.upload for work in worked if work.upload.stem == upload.stem]
            is_covered = any(not is_broken or upload.is_before(twin) for twin in twins)
            may_be_work = is_broken or upload.entry.has_suffix(*DOCUMENTS) or bool(marks.absent)
            needs_a_look = may_be_work and not is_covered
        if needs_a_look:
            marks.causes.append(cause)
        elif is_broken:
            marks.notes.append(cause.text)


def _may_be_better(upload: Upload, is_broken: bool, worked: list[Work]) -> bool:
    if any(work.upload.source > upload.source for work in worked):  # it has been repaired
        return False
    short = [work.upload for work in worked if not work.is_full]
    if is_broken:
        return not all(upload.is_before(counted) for counted in short)
    return any(upload.attempt > counted.attempt for counted in short)


def account_for_backups(marks: Marks, uploads: list[Upload]) -> None:
    """A student may have reset a lesson, and forgotten to paste their answers back."""
    untouched = [lesson for lesson, work in marks.counted.items() if work.is_untouched]
    beginnings = tuple(lesson.notebook for lesson in untouched + marks.absent)
    for upload in uploads:
        if upload.is_backup and upload.parts[-1].startswith(beginnings):
            cure = "to have it marked, take .bak and the date off its name"
            marks.alerts.append(f"the backup {upload.path} was not read; {cure}")


def listed(lessons: Iterable[Lesson]) -> str:
    return ", ".join(sorted(lesson.number for lesson in lessons))


def account_for_absence(marks: Marks, found: Found, chosen: list[Lesson]) -> None:
    worked = {one for book in found.values() for one in book.copy_of if book.is_worked(one)}
    unasked = listed(worked - set(chosen))
    instead = f"; there is work on lesson {unasked}, which was not set" if unasked else ""
    if marks.causes and marks.counted:
        marked = listed(marks.counted)
        marks.notes.append(f"lesson {marked} could be marked: {marks.so_far:g} points")
    if chosen and not marks.counted and not marks.causes:
        text = f"no notebook for lesson {listed(chosen)} was handed in{instead}"
        marks.causes.append(Review(Reason.MISSING, text))
    if marks.absent and not marks.causes:
        marks.alerts.append(f"lesson {listed(marks.absent)} is missing, and earns 0{instead}")
    if untouched := [lesson for lesson, work in marks.counted.items() if work.is_untouched]:
        marks.alerts.append(f"lesson {listed(untouched)} was handed in untouched{instead}")
    for lesson, work in marks.counted.items():
        if not work.is_untouched and not _is_handed_in(work):
            only = f"only the answers to it in {work.upload.entry.name} count"
            marks.alerts.append(f"lesson {lesson.number} is missing or untouched, so {only}")
