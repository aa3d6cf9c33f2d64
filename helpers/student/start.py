"""`softmax-course start`: bring the work folder up to date, and open JupyterLab in it."""

import argparse
import os
from pathlib import Path

from .. import copies
from ..course import NOTEBOOKS
from .folder import STATE, add_folder_argument, work_folder
from .handouts import carry_over, hand_over, keep_spares, remember


def update(folder: Path) -> list[str]:
    """Add missing lessons, and refresh untouched ones. Returns what there is to say."""
    (folder / STATE).mkdir(parents=True, exist_ok=True)
    added, corrected, news = [], [], []
    for source in sorted(NOTEBOOKS.glob("*.ipynb")):
        number = copies.number_of(source.name)
        target = folder / source.name
        fresh = copies.fresh(source)
        is_earlier = copies.stamp(fresh).get("earlier")
        copy = copies.load(target)
        if not os.path.lexists(target):
            if not is_earlier:
                copies.save(target, copies.encoded(fresh))
                added.append(number)
        elif copy is None:
            advice = f"For a fresh copy, run `softmax-course reset {number}`."
            news.append(f"{target.name} cannot be read. {advice}")
        elif copies.is_worked(copy) or target.is_symlink():
            news.append(copies.news(source.name, copy))
        elif copies.edition(copy) != copies.edition(fresh):
            copies.save(target, copies.encoded(fresh))
            corrected.append(number)
        elif copies.stamp(copy) != copies.stamp(fresh) and not is_earlier:
            copies.save(target, copies.encoded(fresh))  # for its links to this week's lessons
    lines = [f"Your notebooks are in {folder} ({len(added)} newly copied)."]
    if corrected:
        lines.append(f"Updated, as you had not typed in them: {', '.join(corrected)}.")
    return lines + [line for line in news if line] + _beyond_this_handout(folder)


def _beyond_this_handout(folder: Path) -> list[str]:
    last = copies.number_of(max(NOTEBOOKS.glob("*.ipynb")).name)
    numbered = sorted(folder.glob("[0-9][0-9]_*.ipynb"))
    later = [path for path in numbered if copies.number_of(path.name) > last]
    loaded = {path.name: copies.load(path) for path in later}
    ours = [name for name, copy in loaded.items() if copy and copies.stamp(copy)]
    if not ours:
        return []
    advice = f'In a later one\'s folder, run `softmax-course start "{folder.resolve()}"`.'
    return [f"This hand-out ends at lesson {last}, and cannot run {', '.join(ours)}. {advice}"]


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
    keep_spares(*folder.glob("*.ipynb"))

    from .lab import serve  # which takes a second or two to import

    serve(folder, left_off_at(folder), browser=not args.no_browser)
    return 0
