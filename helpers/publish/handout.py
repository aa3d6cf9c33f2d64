"""What students get of the course: the chosen lessons, and nothing of later ones."""

import re
from collections.abc import Sequence
from pathlib import Path

from nbformat import NotebookNode

from ..copies import STAMP, fingerprint, without_outputs
from ..course import Refusal
from ..exercises import Lesson
from .build import for_students, read, tidy

LESSON_MODULE = re.compile(r"lesson_(\d+)")
FIRST_NEEDED = {"pretrained": "13"}  # folders of `helpers` that belong to a lesson
LINK = re.compile(r"\[(?P<text>[^\[\]]*)\]\((?:\./)?(?P<notebook>[^()\s/]+)\.ipynb(?:#[^()]*)?\)")


def package_files(root: Path, last_number: str) -> dict[str, bytes]:
    """`helpers` up to this lesson. Earlier lessons stay, so that last week's notebooks run."""
    paths = (path.relative_to(root) for path in sorted((root / "helpers").rglob("*")))
    kept = (path for path in paths if all(_is_handed_out(part, last_number) for part in path.parts))
    return {path.as_posix(): (root / path).read_bytes() for path in kept if (root / path).is_file()}


def _is_handed_out(name: str, last_number: str) -> bool:
    if name.startswith(".") or name.endswith(".pyc") or name in ("__pycache__", "publish"):
        return False
    module = LESSON_MODULE.match(name)
    number = module[1] if module else FIRST_NEEDED.get(name, "00")
    return number <= last_number


def built_notebook(root: Path, lesson: Lesson) -> NotebookNode:
    """The student notebook with its outputs, provided that it is current and holds no work."""
    name = f"{lesson.notebook}.ipynb"
    wanted = for_students(tidy(read(root / "solutions" / name)), name)
    path = root / "notebooks" / name
    built = read(path) if path.exists() else None
    if built is None or fingerprint(built) != fingerprint(wanted):
        advice = "Run `softmax-course build` first."
        raise Refusal(f"notebooks/{name} does not match its solution. {advice}")
    return built


def link_only_to(held: Sequence[Lesson], notebook: NotebookNode) -> NotebookNode:
    """Turn the links to other lessons into plain text."""
    names = {lesson.notebook for lesson in held}

    def kept(link: re.Match[str]) -> str:
        return link[0] if link["notebook"] in names else link["text"]

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = LINK.sub(kept, cell.source)
    return notebook


def notebook_for(root: Path, lesson: Lesson, held: Sequence[Lesson]) -> NotebookNode:
    """The lesson as a hand-out of the `held` lessons has it."""
    notebook = built_notebook(root, lesson)
    as_built = fingerprint(notebook)
    without_outputs(link_only_to(held, notebook))
    notebook.metadata[STAMP] = {"fingerprint": fingerprint(notebook), "edition": as_built}
    return notebook
