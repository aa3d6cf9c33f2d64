"""A student's copies of the lessons, as plain JSON: importing nbformat takes a second.

`build` stamps a notebook with a fingerprint of its text. A copy whose text still has that
fingerprint holds nothing that the student typed. The stamp can also hold:

- `edition`: the fingerprint as built, before a hand-out dropped links to lessons that it lacks;
- `earlier`: true if the hand-out holds the lesson only for students who already have it;
- `cells`: in a work copy, a digest of each cell as it was given, by id.
"""

import hashlib
import json
from pathlib import Path
from typing import Any

from .course import NOTEBOOKS, Refusal

Notebook = dict[str, Any]
Cell = dict[str, Any]
STAMP = "softmax_course"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def number_of(name: str) -> str:
    """The lesson's, from its notebook's name."""
    return name.partition("_")[0]


def load(path: Path) -> Notebook | None:
    """None if there is no such file, or it is no notebook."""
    try:
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"])
        notebook["metadata"] = dict(notebook["metadata"])
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return notebook


def fresh(source: Path) -> Notebook:
    """A new work copy of one of the course's notebooks."""
    notebook = load(source)
    if notebook is None:
        raise Refusal(f"{source} is damaged. Download or unzip the course again.")
    given = {cell["id"]: digest(cell["source"]) for cell in notebook["cells"] if "id" in cell}
    notebook["metadata"][STAMP] = stamp(notebook) | {"cells": given}
    return without_outputs(notebook)


def encoded(notebook: Notebook) -> bytes:
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def save(path: Path, data: bytes) -> None:
    """Write the whole file or nothing."""
    draft = path.with_name(f".{path.name}.tmp")
    draft.write_bytes(data)
    draft.replace(path)


def without_outputs(notebook: Notebook) -> Notebook:
    """Stored results would give the predictions away, and make cells look run."""
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook


def fingerprint(notebook: Notebook) -> str:
    """Of what has been typed. Running a notebook, or adding an empty cell, leaves it the same."""
    typed = [cell["source"] for cell in notebook["cells"] if cell["source"].strip()]
    return digest(json.dumps(typed))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def stamp(notebook: Notebook) -> dict[str, Any]:
    return notebook["metadata"].get(STAMP, {})


def given_cells(copy: Notebook) -> dict[str, str]:
    """Empty if the copy is too old to know them, or an editor has changed every id."""
    given = stamp(copy).get("cells", {})
    return given if any(cell.get("id") in given for cell in copy["cells"]) else {}


def is_worked(notebook: Notebook) -> bool:
    return fingerprint(notebook) != stamp(notebook).get("fingerprint")


def was_opened(notebook: Notebook) -> bool:
    """Has the student saved it? An editor notes the version of the kernel's Python."""
    return is_worked(notebook) or "version" in notebook["metadata"].get("language_info", {})


def edition(notebook: Notebook) -> str | None:
    return stamp(notebook).get("edition") or stamp(notebook).get("fingerprint")


def news(name: str, copy: Notebook) -> str:
    """What to tell the owner of this copy if the course has moved on since it was made."""
    current = load(NOTEBOOKS / name)
    if current is None or edition(copy) in (None, edition(current)):
        return ""
    number = number_of(name)
    if given_cells(copy):
        how = f"To get it, with all that you have typed, run `softmax-course reset {number} --keep`"
    else:
        how = f"To get it, and keep yours as a backup, run `softmax-course reset {number}`"
    return (
        f"There is a newer version of lesson {number}. Your copy still works and is graded. "
        f"{how} in JupyterLab's terminal (File ▸ New ▸ Terminal)."
    )
