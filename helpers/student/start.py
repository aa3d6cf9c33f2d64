"""`softmax-course start`: bring the work folder up to date, and open JupyterLab in it."""

import argparse
import os
from pathlib import Path

from .. import copies
from ..course import NOTEBOOKS
from ..exercises import lessons
from .folder import ORIGINALS, add_folder_argument, work_folder
from .handouts import carry_over, hand_over, remember


def update(folder: Path) -> list[str]:
    """Add missing lessons, and refresh untouched ones. Returns what there is to say."""
    (folder / ORIGINALS).mkdir(parents=True, exist_ok=True)
    added, refreshed, news = [], [], []
    for source in sorted(NOTEBOOKS.glob("*.ipynb")):
        target = folder / source.name
        fresh = copies.fresh(source)
        data = copies.encoded(fresh)
        copies.save(folder / ORIGINALS / f"{source.stem}.json", data)
        if not os.path.lexists(target):
            copies.save(target, data)
            added.append(source.name)
            continue
        copy = copies.load(target)
        if copy is None:
            news.append(f"{target.name} cannot be read. For a fresh copy, {_reset(target)}.")
        elif copies.is_worked(copy) or target.is_symlink():
            news.append(copies.news(source.name, copy))
        elif copies.fingerprint(copy) != copies.fingerprint(fresh):
            copies.save(target, data)
            refreshed.append(source.name)
    lines = [f"Your notebooks are in {folder} ({len(added)} newly copied)."]
    if refreshed:
        numbers = ", ".join(name.partition("_")[0] for name in refreshed)
        lines.append(f"Updated, as you had not typed in them: {numbers}.")
    return lines + [line for line in news if line] + _beyond_this_handout(folder)


def _beyond_this_handout(folder: Path) -> list[str]:
    known = {lesson.notebook for lesson in lessons()}
    had = sorted(path.stem for path in (folder / ORIGINALS).glob("*.json"))
    advice = "To work on it, run `softmax-course start DIR` in that hand-out's folder."
    return [f"{name} needs another hand-out. {advice}" for name in had if name not in known]


def _reset(notebook: Path) -> str:
    return f"run `softmax-course reset {notebook.name.partition('_')[0]}`"


def left_off_at(folder: Path) -> str:
    """The notebook that the student saved last, or else the first."""
    newest_first = sorted(_notebooks(folder), key=os.path.getmtime, reverse=True)
    for path in newest_first:
        notebook = copies.load(path)
        if notebook and copies.was_opened(notebook):
            return path.name
    return min(NOTEBOOKS.glob("*.ipynb")).name


def _notebooks(folder: Path) -> list[Path]:
    return [path for path in folder.glob("[!.]*.ipynb") if path.is_file()]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_folder_argument(parser)
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def main(args: argparse.Namespace) -> int:
    newer_start = hand_over()
    if newer_start:
        return newer_start(args)
    folder = work_folder(args.dir)
    carried = carry_over(folder) if args.dir is None else []
    print(*carried, *update(folder), "Press Ctrl-C here to stop.", sep="\n", flush=True)
    remember(folder)

    from .lab import serve  # which takes a second or two to import

    serve(folder, left_off_at(folder), browser=not args.no_browser)
    return 0
