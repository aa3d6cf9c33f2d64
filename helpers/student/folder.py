"""Which folder holds the student's work."""

import argparse
from pathlib import Path

from .. import copies
from ..course import NOTEBOOKS, Refusal

DEFAULT = "my-work"
STATE = ".softmax-course"  # in a work folder: what `start` keeps there. It also marks the folder.
SUCCESSOR = f"{STATE}/continued-in"  # names the next hand-out's work folder, once there is one


def add_folder_argument(parser: argparse.ArgumentParser) -> None:
    about = f"your work folder (default: {DEFAULT}, or the one that you are in)"
    parser.add_argument("dir", nargs="?", type=Path, metavar="DIR", help=about)


def work_folder(named: Path | None) -> Path:
    """The folder that was named, or else the one that is meant from here. It need not exist."""
    if named is not None:
        return named
    folder = _meant_from(Path.cwd())
    newer = successor(folder)
    if newer:
        raise Refusal(
            f"Your work has moved on to {newer}. Run this command in {newer.parent}, "
            f"or name {folder} as DIR if you want the older copy."
        )
    other = other_course()
    if other and not _editions(other / "notebooks") <= _editions(NOTEBOOKS):
        raise Refusal(
            f"This command was installed from another hand-out, with other lessons. In {other}, "
            "run `python -m pip install -e .` and try again."
        )
    return folder


def _meant_from(here: Path) -> Path:
    if not _is_work(here) and (here / DEFAULT).is_dir():
        return here / DEFAULT
    for folder in (here, *here.parents):
        if _is_work(folder):
            return folder
        if is_course(folder):
            return folder / DEFAULT
    return here / DEFAULT


def _is_work(folder: Path) -> bool:
    return folder.name == DEFAULT or (folder / STATE).is_dir()


def is_course(folder: Path) -> bool:
    """Is it a clone of the course, or an unzipped hand-out?"""
    return (folder / "helpers" / "course.py").is_file() and (folder / "notebooks").is_dir()


def named_in(note: Path) -> Path | None:
    """The folder whose path this file holds, if both still exist."""
    name = note.read_text("utf-8") if note.is_file() else ""
    return Path(name) if name and Path(name).is_dir() else None


def successor(folder: Path) -> Path | None:
    newer = named_in(folder / SUCCESSOR)
    if newer is None or newer.resolve() == folder.resolve():  # the student has moved it there
        return None
    return newer


def other_course() -> Path | None:
    """The course that we are standing in, unless it is the installed one or the first release."""
    here = Path.cwd()
    local = next(filter(is_course, (here, *here.parents)), None)
    if local is None or (local / "notebooks").resolve() == NOTEBOOKS:
        return None
    return local if (local / "helpers" / "student").is_dir() else None


def _editions(folder: Path) -> set[str | None]:
    notebooks = map(copies.load, folder.glob("*.ipynb"))
    return {copies.edition(notebook) for notebook in notebooks if notebook}
