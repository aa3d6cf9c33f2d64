"""Make notebooks/ from solutions/, and run both."""

import argparse
import copy
import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from .. import pretrained
from ..copies import STAMP, WIDGET_VIEW, fingerprint, is_worked, save
from ..course import ONE_THREAD, Refusal, checkout, chosen_lessons
from . import marked

CHECK = re.compile(r'check\("(\w+)", \1\)')
METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
AUTHORS_METADATA = ("tags", "nbgrader")  # of a cell
NEEDS_MODEL = "nbval-skip"  # the tag of a cell that runs the pretrained model
MAX_KERNELS = 4


def build(root: Path, check_only: bool, numbers: Sequence[str] = ()) -> list[Path]:
    """Return the files that are out of date, and unless `check_only`, write them."""
    solved: dict[Path, NotebookNode] = {}
    blank: dict[Path, NotebookNode] = {}
    for source in sorted((root / "solutions").glob("*.ipynb")):
        if not numbers or source.name[:2] in numbers:
            solved[source] = tidy(read(source))
            blank[root / "notebooks" / source.name] = for_students(solved[source], source.name)
    wanted = solved | blank
    if not check_only:
        _protect_work(blank)
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_KERNELS)) as pool:
        list(pool.map(_execute, wanted.values(), wanted))  # an error cancels those not yet begun
    if check_only:
        return _orphans(root) + [path for path in wanted if _has_drifted(path, wanted[path])]
    _protect_work(blank)  # again, as someone may have saved while the notebooks ran
    return [path for path in wanted if _write_if_changed(path, wanted[path])]


def read(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text("utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise Refusal(f"{path} cannot be read as a notebook: {error}") from error


def tidy(notebook: NotebookNode) -> NotebookNode:
    """Drop what an editor adds, and protect the exercises."""
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        kept = {key: cell.metadata[key] for key in AUTHORS_METADATA if cell.metadata.get(key)}
        cell.metadata = nbformat.from_dict(kept)
        if CHECK.fullmatch(cell.source.strip()):
            cell.metadata.update(editable=False, deletable=False)
        elif marked.is_answer(cell):
            cell.metadata.update(deletable=False)
    return notebook


def for_students(solved: NotebookNode, name: str) -> NotebookNode:
    """No answers, no cell that a key press can delete, and no text that one can overwrite."""
    notebook = copy.deepcopy(solved)
    for cell in notebook.cells:
        is_text = cell.cell_type != "code" and not marked.is_answer(cell)
        cell.source = marked.for_students(cell, name)
        cell.metadata.pop("nbgrader", None)
        cell.metadata.update(deletable=False)
        if is_text:
            cell.metadata.update(editable=False)
        _drop_unused_attachments(cell)
    notebook.cells = [cell for cell in notebook.cells if cell.source.strip()]
    notebook.metadata[STAMP] = {"fingerprint": fingerprint(notebook)}
    return notebook


def _drop_unused_attachments(cell: NotebookNode) -> None:
    """A picture that was pasted into a solution is part of it."""
    for name in list(cell.get("attachments", ())):
        if f"attachment:{name}" not in unquote(cell.source):
            del cell.attachments[name]


def _protect_work(blank: dict[Path, NotebookNode]) -> None:
    for path in filter(Path.exists, blank):
        found = read(path)
        if is_worked(found) and fingerprint(found) != fingerprint(blank[path]):
            advice = "Move it away, and build again."
            raise Refusal(f"Someone has worked in {path}, so nothing was written. {advice}")


def _execute(notebook: NotebookNode, path: Path) -> None:
    # With no kernel folders to search, "python3" is this very interpreter.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        notebook, manager, record_timing=False, store_widget_state=False, coalesce_streams=True
    )
    client.extra_arguments = ["--log-level=ERROR"]
    path.parent.mkdir(exist_ok=True)
    client.resources = {"metadata": {"path": str(path.parent)}}  # where nbval and an editor run it
    if not pretrained.is_ready():
        client.skip_cells_with_tag = NEEDS_MODEL  # they keep their stored outputs
    try:
        client.execute(cleanup_kc=True, env=os.environ | ONE_THREAD)
    except CellExecutionError as error:
        raise Refusal(f"{path} fails, so nothing was written.\n{error}") from error
    notebook.metadata.update(nbformat.from_dict(METADATA))
    _number_cells(notebook)
    for data in _displays(notebook):
        data.pop(WIDGET_VIEW, None)  # with no kernel it would show as an error


def _number_cells(notebook: NotebookNode) -> None:
    """The same counts whether or not some cells were skipped."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    for count, cell in enumerate(code, 1):
        for part in (cell, *cell.outputs):
            if "execution_count" in part:
                part.execution_count = count


def _displays(notebook: NotebookNode) -> list[dict[str, Any]]:
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return [output.data for output in outputs if "data" in output]


def _orphans(root: Path) -> list[Path]:
    built = (root / "notebooks").glob("*.ipynb")
    return [path for path in built if not (root / "solutions" / path.name).exists()]


def _has_drifted(path: Path, wanted: NotebookNode) -> bool:
    return not path.exists() or _without_pixels(read(path)) != _without_pixels(wanted)


def _without_pixels(notebook: NotebookNode) -> NotebookNode:
    """Pictures differ between systems and versions of matplotlib, which is not drift."""
    for data in _displays(notebook):
        if "image/png" in data:
            data["image/png"] = ""
    return notebook


def _write_if_changed(path: Path, notebook: NotebookNode) -> bool:
    text = nbformat.writes(notebook) + "\n"
    if path.exists() and path.read_text("utf-8") == text:
        return False
    save(path, text.encode())
    return True


def add_arguments(parser: argparse.ArgumentParser) -> None:
    about_check = "write nothing; exit with 1 if a file is out of date"
    parser.add_argument("--check", action="store_true", help=about_check)
    parser.add_argument("--lessons", metavar="02,03", help="default: all")


def main(args: argparse.Namespace) -> int:
    root = checkout()
    chosen = chosen_lessons(args.lessons) if args.lessons else []
    for lesson in chosen:
        if not (root / "solutions" / f"{lesson.notebook}.ipynb").exists():
            raise Refusal(f"There is no solutions/{lesson.notebook}.ipynb, which `LESSON` names.")
    stale = build(root, args.check, [lesson.number for lesson in chosen])
    for path in stale:
        print("Out of date:" if args.check else "Wrote", path.relative_to(root))
    if not stale:
        print("Everything is up to date.")
    return int(args.check and bool(stale))
