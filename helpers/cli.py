"""The `softmax-course` command. Each subcommand imports what it needs, so that none pays for another."""

import argparse
import io
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from .course import Refusal, checkout, chosen_lessons


def _start(args: argparse.Namespace) -> int:
    from .start import start

    start(args.dir, browser=not args.no_browser)
    return 0


def _build(args: argparse.Namespace) -> int:
    from .build import build

    root = checkout()
    stale = build(root, args.check, [lesson.number for lesson in chosen_lessons(args.lessons)] if args.lessons else [])
    for path in stale:
        print("Out of date:" if args.check else "Wrote", path.relative_to(root))
    if not stale:
        print("Everything is up to date.")
    return int(args.check and bool(stale))


def _status(args: argparse.Namespace) -> int:
    from .homework.status import status

    return int(not status(args.dir))


def _grade(args: argparse.Namespace) -> int:
    from .homework.grade import grade

    if args.assignment and not args.gradebook:
        raise Refusal("--assignment names a column of the file given with --gradebook.")
    if args.seed is not None and args.seed < 0:
        raise Refusal("--seed takes a whole number from 0 up.")
    options = args.lessons, args.seed, args.gradebook, args.assignment
    return int(not grade(args.submissions, args.out, *options, confined=not args.unconfined))


def _release(args: argparse.Namespace) -> int:
    from .homework.release import release

    for path in release(checkout(), chosen_lessons(args.lessons), args.out):
        print("Wrote", path)
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="softmax-course", description="Take the course, or teach it.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    start = commands.add_parser("start", help="copy the notebooks to a work folder, and open JupyterLab there")
    start.add_argument("dir", nargs="?", type=Path, default=Path("my-work"), metavar="DIR", help="default: my-work")
    start.add_argument("--no-browser", action="store_true", help="only print the address")
    start.set_defaults(run=_start)

    status = commands.add_parser("status", help="grade your saved notebooks, and show your progress")
    status.add_argument("dir", nargs="?", type=Path, default=Path("my-work"), metavar="DIR", help="default: my-work")
    status.set_defaults(run=_status)

    build = commands.add_parser("build", help="make notebooks/ from solutions/, and run both")
    build.add_argument("--check", action="store_true", help="write nothing; exit with 1 if a file is out of date")
    build.add_argument("--lessons", metavar="02,03", help="default: all")
    build.set_defaults(run=_build)

    release = commands.add_parser("release", help="write a student zip, a Gradescope autograder and nbgrader sources")
    release.add_argument("--lessons", metavar="02,03", help="default: all")
    release.add_argument("--out", type=Path, default=Path("release"), metavar="DIR", help="default: release")
    release.set_defaults(run=_release)

    grade = commands.add_parser(
        "grade",
        help="grade a download of submissions",
        epilog="Exits with 0 if all is graded, 1 if something needs review, and 2 if nothing could be done.",
    )
    grade.add_argument("submissions", type=Path, metavar="SUBMISSIONS", help="a zip, a folder or one notebook")
    grade.add_argument("--out", type=Path, required=True, metavar="DIR", help="a new folder for the results")
    grade.add_argument("--lessons", metavar="02,03", help="default: those that anyone handed in")
    grade.add_argument("--gradebook", type=Path, metavar="FILE", help="a Canvas export or Moodle worksheet to fill in")
    grade.add_argument("--assignment", metavar="TITLE", help="the Canvas assignment to fill in, by title or id")
    grade.add_argument("--seed", type=int, help="repeat an earlier run; default: a new secret seed")
    grade.add_argument("--unconfined", action="store_true", help="give students' code your files and network")
    grade.set_defaults(run=_grade)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    for number in (signal.SIGINT, signal.SIGTERM):  # either one unwinds, and so cleans up
        signal.signal(number, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        return args.run(args)
    except (Refusal, OSError) as problem:
        print(f"softmax-course: {problem}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("softmax-course: interrupted.", file=sys.stderr)
        return 130
