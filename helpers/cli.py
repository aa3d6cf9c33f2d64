"""The `softmax-course` command. Each subcommand imports what it needs, so that none pays for another."""

import argparse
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


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="softmax-course", description="Take the course, or teach it.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    start = commands.add_parser("start", help="copy the notebooks to a work folder, and open JupyterLab there")
    start.add_argument("dir", nargs="?", type=Path, default=Path("my-work"), metavar="DIR", help="default: my-work")
    start.add_argument("--no-browser", action="store_true", help="only print the address")
    start.set_defaults(run=_start)

    build = commands.add_parser("build", help="make notebooks/ from solutions/, and run both")
    build.add_argument("--check", action="store_true", help="write nothing; exit with 1 if a file is out of date")
    build.add_argument("--lessons", metavar="02,03", help="default: all")
    build.set_defaults(run=_build)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    try:
        return args.run(args)
    except (Refusal, OSError) as problem:
        print(f"softmax-course: {problem}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("softmax-course: interrupted.", file=sys.stderr)
        return 130
