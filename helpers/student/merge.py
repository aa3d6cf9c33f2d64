"""Move what a student has typed into a newer edition of the lesson."""

from uuid import uuid4

from ..copies import Cell, Notebook, digest, given_cells


def with_work_of(old: Notebook, new: Notebook) -> Notebook:
    """Where the student and the course have both changed a cell, the student's goes below."""
    given = given_cells(old)
    current = given_cells(new)
    cells = list(new["cells"])
    place = -1  # in `cells`, of the last cell of `old` that is there
    for cell in old["cells"]:
        name = cell.get("id")
        if name in current:
            place = [other["id"] for other in cells].index(name)
        if given.get(name) == digest(cell["source"]):
            continue
        if name in current and digest(cells[place]["source"]) == given.get(name):
            cells[place] = cell
        else:
            place += 1
            cells.insert(place, _as_own(cell))
    return new | {"cells": cells}


def _as_own(cell: Cell) -> Cell:
    """One that can be deleted, with an id of the kind that an editor gives."""
    metadata = dict(cell.get("metadata", {}))
    metadata.pop("deletable", None)
    return cell | {"id": str(uuid4()), "metadata": metadata}
