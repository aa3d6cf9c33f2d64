"""The `softmax-course` command.

Each subcommand is a module with `add_arguments(parser)` and `main(args) -> exit code`. Only the
one that is asked for is imported, so that none pays for another.
"""

import argparse
import io
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from .course import PACKAGE, Refusal

COMMANDS = {
    "student.start": "copy the notebooks to a work folder, and open JupyterLab there",
    "student.status": "grade your saved notebooks, and show your progress",
    "student.reset": "get a fresh copy of a lesson, and keep the old one as a backup",
    "publish.build": "make notebooks/ from solutions/, and run both",
    "publish.release": "write a student zip, a Gradescope autograder and nbgrader sources",
    "publish.quiz": "write paper quizzes in several versions, with a mark scheme",
    "publish.site": "write a website on which the lessons can be read and run",
    "homework.grade": "grade a download of submissions",
}


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    about = "Take the course, or teach it."
    parser = argparse.ArgumentParser(prog="softmax-course", description=about)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for path, summary in COMMANDS.items():
        package, _, name = path.partition(".")
        if not (PACKAGE / package).is_dir():  # a hand-out leaves out what is for instructors
            continue
        command = commands.add_parser(name, help=summary, description=summary)
        if name in argv[:1]:
            module = import_module(f"helpers.{path}")
            module.add_arguments(command)
            command.set_defaults(main=module.main)
    return parser.parse_args(argv)


def main(argv: Sequence[str] | None = None) -> int:
    # Or jsonschema spends over a second on parsers for IRIs, which no schema of Jupyter's uses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    args = _parse(sys.argv[1:] if argv is None else argv)
    for number in (signal.SIGINT, signal.SIGTERM):  # either one unwinds, and so cleans up
        signal.signal(number, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # also in a pipe on Windows
    try:
        return args.main(args)
    except (Refusal, OSError) as problem:
        print(f"softmax-course: {problem}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("softmax-course: interrupted.", file=sys.stderr)
        return 130
