"""The pages to read, which Sphinx makes from the students' notebooks."""

import copy
import re
import shutil
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import nbformat
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from ... import questions
from ...checking.card import prose
from ...course import Refusal
from ...exercises import Lesson
from ...questions.saved import responses
from ..handout import link_only_to
from .tools import SOURCE, run

TEMPLATES = Environment(loader=FileSystemLoader(SOURCE / "templates"), undefined=StrictUndefined)
NEEDS_A_KERNEL = re.compile(r"(check|hint|progress)\(.*\)")
ONLY_A_FIGURE = re.compile(r"explore\.\w+\(.*\)")
HEADING = re.compile(r"^#+ ", re.MULTILINE)
OPENING_QUESTION = re.compile(r"^\*\*(?P<question>.+)\*\*$", re.MULTILINE)
# Its packages and its model cannot be had in a browser.
PRETRAINED = re.compile(r"^(from|import) helpers\b.*\bpretrained\b", re.MULTILINE)


def write(built: Mapping[Lesson, NotebookNode], work: Path, out: Path, url: str | None) -> None:
    shutil.copytree(SOURCE, work, ignore=shutil.ignore_patterns("lite", "templates"))
    held = list(built)
    pages = {lesson.notebook: reading_page(lesson, notebook) for lesson, notebook in built.items()}
    openings = {lesson.notebook: _opening(notebook) for lesson, notebook in built.items()}
    for name in ("index", "notation"):
        text = TEMPLATES.get_template(f"{name}.md").render(openings=openings)
        pages[name] = new_notebook(cells=[new_markdown_cell(text)])
    for name, page in pages.items():
        nbformat.write(link_only_to(held, page), work / f"{name}.ipynb")
    options = ["--quiet", "--doctree-dir", "_doctrees", "--define", f"html_baseurl={url or ''}"]
    run("sphinx", *options, ".", str(out), folder=work)


def _opening(notebook: NotebookNode) -> str:
    """The question in bold with which a lesson opens, if it has one."""
    found = OPENING_QUESTION.search(notebook.cells[0].source)
    return found["question"] if found else ""


def reading_page(lesson: Lesson, notebook: NotebookNode) -> NotebookNode:
    page = copy.deepcopy(notebook)
    _fold_predicted_outputs(page.cells)
    page.cells = [shown for cell in page.cells if (shown := _for_reading(cell))]
    buttons = TEMPLATES.get_template("buttons.html").render(
        notebook=f"{lesson.notebook}.ipynb", in_browser=_runs_in_browser(notebook.cells)
    )
    title, _, opening = page.cells[0].source.partition("\n")
    page.cells[0].source = f"{title}\n\n{buttons}\n\n{opening}"
    return page


def _runs_in_browser(cells: Sequence[NotebookNode]) -> bool:
    return not any(PRETRAINED.search(cell.source) for cell in cells)


def _fold_predicted_outputs(cells: Sequence[NotebookNode]) -> None:
    """What the section's next cell prints would give a question's answer away. So would a figure,
    unless words come first and set a task for it."""
    is_asked = False
    for before, cell in pairwise(cells):
        if cell.cell_type != "code":
            is_asked = is_asked and not HEADING.search(cell.source)
            continue
        has_own_task = _pictures(cell) and before.cell_type != "code"
        if is_asked and cell.outputs and not has_own_task:
            cell.metadata["tags"] = ["hide-output"]
        is_asked = bool(responses(cell.source))


def _pictures(cell: NotebookNode) -> list[NotebookNode]:
    return [output.data for output in cell.outputs if "image/png" in output.get("data", {})]


def _for_reading(cell: NotebookNode) -> NotebookNode | None:
    if cell.cell_type != "code":
        return cell
    if NEEDS_A_KERNEL.fullmatch(cell.source.strip()):
        return None
    if asked := responses(cell.source):
        return new_markdown_cell("\n\n".join(map(_folded_answer, asked)))
    if pictures := _pictures(cell):
        description = " ".join(picture.get("text/plain", "") for picture in pictures)
        cell.metadata["mystnb"] = {"image": {"alt": description}}
    if ONLY_A_FIGURE.fullmatch(cell.source.strip()):
        cell.metadata["tags"] = [*cell.metadata.get("tags", []), "remove-input"]
    return cell


def _folded_answer(name: str) -> str:
    question = questions.find(name)
    if question is None:
        raise Refusal(f"A notebook asks the question {name!r}, which helpers/questions/ lacks.")
    # A blank line would end the HTML, and Markdown would read the rest.
    answer = prose(question.solution.strip()).replace("\n", "&#10;")
    return TEMPLATES.get_template("answer.html").render(answer=answer)
