"""A solved notebook as the source of an nbgrader assignment."""

import re
from typing import Any

from nbformat import NotebookNode

from ..copies import without_outputs
from ..exercises import find
from . import marked
from .build import CHECK

PLAIN = {"schema_version": 3, "grade": False, "solution": False, "locked": False, "task": False}


def for_nbgrader(notebook: NotebookNode, name: str) -> NotebookNode:
    for cell in notebook.cells:
        flags = _flags(cell)  # what the author has set by hand stands
        if flags and "nbgrader" not in cell.metadata:
            cell.metadata["nbgrader"] = PLAIN | flags
        if cell.cell_type == "code":
            cell.source = _code(cell, name)
    without_outputs(notebook)
    return notebook


def _flags(cell: NotebookNode) -> dict[str, Any]:
    """nbgrader refuses a marked region in a cell of the wrong kind."""
    check = CHECK.match(cell.source.strip())
    if check:
        name = check[1]
        points = find(name).points
        return {"grade": True, "locked": True, "grade_id": f"check_{name}", "points": points}
    is_answer = marked.is_answer(cell)
    is_task = bool(marked.MARK_SCHEME.search(cell.source))
    is_test = bool(marked.HIDDEN_TESTS.search(cell.source))
    is_essay = is_answer and cell.cell_type == "markdown"
    flags = {"solution": is_answer, "task": is_task, "grade": is_test or is_essay}
    if not any(flags.values()):
        return {}
    no_points = {"points": 0} if is_task or flags["grade"] else {}
    return flags | no_points | {"locked": not is_answer, "grade_id": f"answer_{cell.id}"}


def _code(cell: NotebookNode, name: str) -> str:
    check = CHECK.match(cell.source.strip())
    if check:  # nbgrader gives a cell full marks unless it raises
        raising = f"verdict = {check[0]}\ndisplay(verdict)\nassert verdict, verdict.message"
        return cell.source.replace(check[0], raising, 1)
    if marked.question_in(cell.source):
        return marked.for_students(cell, name)
    return marked.SOLUTION.sub(_draft_above, cell.source)


def _draft_above(solution: re.Match[str]) -> str:
    """nbgrader empties the solution, so a bug hunt's draft moves out of it, as a comment."""
    draft = [f"{margin}# {code}" for margin, code in marked.DRAFT.findall(solution[0])]
    if not draft:
        return solution[0]
    rest = [line for line in solution[0].splitlines() if not marked.DRAFT.match(line)]
    return "\n".join([f"{solution['indent']}# The draft to mend:", *draft, *rest])
