"""`softmax-course grade`: from downloads to a folder of results."""

import argparse
import secrets
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from tqdm import tqdm

from ..course import Refusal, chosen_lessons, require_unused
from . import Reason
from .intake.agreement import agreed, lessons_of
from .intake.layouts import LAYOUTS
from .intake.students import Student, gather, picked, read_sources
from .marking.work import Marking
from .output import pages
from .output.gradebook import Filling, fill, read_gradebook, replaceable
from .output.results import Result, max_score, result_of, write_grades
from .sandbox.confine import Limits
from .sandbox.pool import confinement_fault, workers


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exits with 0 if all is done, 1 if something needs you, 2 if nothing was done."
    add = parser.add_argument
    add("sources", nargs="+", type=Path, metavar="SUBMISSIONS", help="zips, folders or notebooks")
    add("--out", type=Path, required=True, metavar="DIR", help="a new folder for the results")
    add("--lessons", metavar="02,03", help="default: those on which the class agrees")
    add("--layout", type=str.lower, choices=LAYOUTS, help="default: told from the files' names")
    add("--gradebook", type=Path, metavar="FILE", help="a Canvas export or Moodle worksheet")
    add("--assignment", metavar="TITLE", help="the Canvas assignment to fill, by title or id")
    add("--replace", nargs="*", metavar="STUDENT", help="overwrite these, or all, old grades")
    add("--last", nargs="*", metavar="STUDENT", help="count their last copy, not their best")
    add("--seed", type=int, help="repeat an earlier run; default: a new secret seed")
    add("--unconfined", action="store_true", help="give students' code your files and network")


def main(args: argparse.Namespace) -> int:
    _check_arguments(args)
    column = read_gradebook(args.gradebook, args.assignment) if args.gradebook else None
    not_work = args.gradebook.resolve() if column else None
    uploads, remarks = read_sources(args.sources, args.layout, not_work)
    _say(remarks)
    students = gather(uploads, column.lms, column.persons) if column else gather(uploads)
    for student in students if args.layout == "canvas" else []:
        student.is_guessed = False
    for student in picked("--last", args.last, students):
        student.last_counts = True
    replace = replaceable(args.replace, students)

    with workers(len(students)) as pool, _draft_of(args.out) as draft:
        marking = _marking(args, students, pool)
        results = _mark_class(marking, students, pool, draft / "students")
        lessons, filling = marking.lessons, Filling()
        if column:
            filling = fill(column, results, max_score(lessons), replace)
            column.sheet.write(draft / "gradebook.csv")
        afterwards = [*filling.problems, *filling.remarks, *pages.write_feedback(draft, results)]
        write_grades(draft / "grades.csv", results, lessons)
        report = draft / "report.html"
        pages.write_class_report(report, results, lessons, marking.seed, remarks + afterwards)
        (draft / "seed.txt").write_text(f"{marking.seed}\n")

    review = [one for one in results if one.causes]
    alerted = [one for one in results if one.alerts and not one.causes]
    done = f"{len(results) - len(review)} of {len(results)} students"
    _say([f"Graded {done} on {', '.join(marking.numbers)}. Open {args.out / 'report.html'}"])
    _say([f"Needs review: {one.student.label}: {one.note}" for one in review])
    if any(cause.reason == Reason.WHICH for one in review for cause in one.causes):
        _say(["Put the copy that should count into a later source. If it earns less, add --last."])
    _say([f"Worth a look: {one.student.label}: {'; '.join(one.alerts)}" for one in alerted])
    _say(afterwards)
    return 1 if review or filling.problems else 0


def _check_arguments(args: argparse.Namespace) -> None:
    if not args.gradebook and (args.assignment or args.replace is not None):
        raise Refusal("--assignment and --replace are about the file given with --gradebook.")
    if args.seed is not None and args.seed < 0:
        raise Refusal("--seed takes a whole number from 0 up.")
    chosen_lessons(args.lessons)
    require_unused(args.out)


def _marking(args: argparse.Namespace, students: list[Student], pool: Executor) -> Marking:
    if not args.unconfined and (fault := pool.submit(confinement_fault).result()):
        raise Refusal(
            f"Students' code cannot be confined here. {fault}. Or use Gradescope (see `softmax-"
            "course release`), or pass --unconfined to give that code your files and network."
        )
    numbers = args.lessons
    if numbers is None:
        numbers = ",".join(agreed(list(pool.map(lessons_of, students, chunksize=8))))
    graded = [lesson.number for lesson in chosen_lessons(numbers) if lesson.exercises]
    if not graded:
        raise Refusal(f"Lesson {numbers} has no exercises to grade.")
    seed = secrets.randbits(63) if args.seed is None else args.seed
    return Marking(graded, seed, Limits(confined=not args.unconfined))


def _mark_class(
    marking: Marking, students: list[Student], pool: Executor, folder: Path
) -> list[Result]:
    folder.mkdir()
    paths = [folder / name for name in pages.page_names(students)]
    marked = pool.map(partial(_mark_student, marking), students, paths)
    results = list(tqdm(marked, "Grading", len(students), unit=" students", disable=None))
    merged = [cause for one in results for cause in one.causes[:1] if cause.reason == Reason.WHO]
    if len(merged) > len(results) / 2:
        raise Refusal(
            f"The layout does not fit, so nothing was written. In {merged[0].text}. "
            f"Name it with --layout: {', '.join(LAYOUTS)}."
        )
    return results


def _mark_student(marking: Marking, student: Student, page: Path) -> Result:
    marks = marking.mark(student)
    pages.write_student_page(page, student, marks, marking.lessons)
    return result_of(student, page.name, marks)


@contextmanager
def _draft_of(out: Path) -> Iterator[Path]:
    """A folder whose files reach `out` only if all goes well. `out` may be a mount point."""
    is_new = not out.exists()
    out.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(".draft", ".", out, ignore_cleanup_errors=True) as draft:
            yield Path(draft).resolve()
            for path in Path(draft).iterdir():
                path.rename(out / path.name)
    finally:
        if is_new:
            with suppress(OSError):  # it holds the results
                out.rmdir()


def _say(lines: Sequence[str]) -> None:
    for line in lines:
        print("".join(character if character.isprintable() else "?" for character in line))
