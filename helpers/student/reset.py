"""`softmax-course reset`: a fresh copy of a lesson, with the old one kept as a backup."""

import argparse
import itertools
import os
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from .. import copies
from ..course import NOTEBOOKS, Refusal
from ..exercises import lessons
from ..notebook.cells import defines
from .folder import add_folder_argument, work_folder
from .merge import with_work_of


def _set_aside(target: Path) -> Path | None:
    """Returns the backup, if there was a copy to keep."""
    if not os.path.lexists(target):
        return None
    return target.rename(next(path for path in _backup_names(target) if not os.path.lexists(path)))


def _with_work(target: Path, fresh: copies.Notebook) -> copies.Notebook:
    old = copies.load(target)
    if old is None:
        advice = "For a fresh copy, leave out --keep."
        raise Refusal(f"{target} is missing, or cannot be read as a notebook. {advice}")
    if not copies.given_cells(old):
        advice = "Leave out --keep: you get a backup, and your answers are printed."
        raise Refusal(f"There is no telling what you have typed in {target}. {advice}")
    return with_work_of(old, fresh)


def _backup_names(notebook: Path) -> Iterator[Path]:
    """Grading leaves out every file that ends in .bak."""
    stem = f"{notebook.name}.{date.today()}"
    yield notebook.with_name(f"{stem}.bak")
    for number in itertools.count(2):
        yield notebook.with_name(f"{stem}-{number}.bak")


def _source(lesson: str) -> Path:
    """From a number such as 2 or 02, or from the notebook's name."""
    held = {copies.number_of(path.name): path for path in NOTEBOOKS.glob("*.ipynb")}
    number = copies.number_of(Path(lesson).name).zfill(2)
    if not lesson or number not in held:
        raise Refusal(f"There is no lesson {lesson!r} here. Choose from {', '.join(sorted(held))}.")
    return held[number]


def _answers(backup: Path, source: Path) -> list[str]:
    """JupyterLab opens a backup as raw JSON, so the student gets the answers in it to paste."""
    old = copies.load(backup)
    untouched = {cell["source"] for cell in copies.fresh(source)["cells"]}
    lesson = next((lesson for lesson in lessons() if lesson.notebook == source.stem), None)
    if old is None or lesson is None:
        return []
    code = [cell["source"] for cell in old["cells"] if cell.get("cell_type") == "code"]
    typed = [text for text in code if text not in untouched]
    names = [exercise.name for exercise in lesson.exercises]
    return [text for text in typed if any(defines(text, name) for name in names)]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lesson", metavar="LESSON", help="its number, such as 02")
    add_folder_argument(parser)
    parser.add_argument("--keep", action="store_true", help="take along all that you have typed")


def main(args: argparse.Namespace) -> int:
    folder = work_folder(args.dir)
    if not folder.is_dir():
        advice = "Name your work folder, or run `softmax-course start` first."
        raise Refusal(f"There is no {folder}. {advice}")
    source = _source(args.lesson)
    target = folder / source.name
    fresh = copies.fresh(source)
    data = copies.encoded(_with_work(target, fresh) if args.keep else fresh)
    backup = _set_aside(target)
    copies.save(target, data)
    if args.keep:
        print(f"{target} is the newest version, with all that you have typed.")
    else:
        answers = _answers(backup, source) if backup else []
        if answers:
            print("Your answers so far, to paste into the new copy:", *answers, sep="\n\n")
            print()
        print(f"{target} is a fresh copy.")
    if backup:
        print(f"The old one is now {backup.name}, which is never graded.")
        print("If the lesson is open in JupyterLab, choose File ▸ Reload Notebook from Disk.")
    return 0
