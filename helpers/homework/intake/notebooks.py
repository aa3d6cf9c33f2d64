"""Read a handed-in notebook: its code, and which lessons it holds. Its name does not matter."""

import json
import re
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from ...course import NOTEBOOKS
from ...exercises import Lesson, lessons
from .. import unreadable
from .files import MB, Entry

MAX_CODE = 1 * MB
SUFFIXES = (".ipynb", ".json", ".ipynb.txt")  # browsers add the last two
DEFINITION = re.compile(r"^[ \t]*def +(\w+)", re.MULTILINE)
FUNCTION = re.compile(r"^[ \t]*def +(\w+)(.*(?:\n+[ \t].*)*)", re.MULTILINE)
STUB = re.compile(r"^def +(\w+).*\n\s*raise NotImplementedError", re.MULTILINE)
CHECK = re.compile(r"""\bcheck\(\s*(?:name *= *)?["'](\w+)""")
PASSED, FAILED = re.compile(r"\b(\w+): passed"), re.compile(r"\b(\w+): not right yet")


@dataclass(frozen=True)
class Notebook:
    code: tuple[str, ...]  # the source of each code cell
    prose: tuple[str, ...] = ()  # and of each Markdown or raw cell
    passed: frozenset[str] = frozenset()  # the exercises whose stored card says so
    failed: frozenset[str] = frozenset()
    unparsed: frozenset[str] = frozenset()  # the cells that stored a syntax error
    python: int | None = None  # the minor version that it was written with

    @cached_property
    def names(self) -> set[str]:
        """Of the functions that it defines or checks."""
        text = "\n".join(self.code)
        return {*DEFINITION.findall(text), *CHECK.findall(text)}

    @cached_property
    def copy_of(self) -> list[Lesson]:
        """The lessons whose title it has; with no title, the one most of whose exercises it has."""
        headings = [text.partition("\n")[0].strip() for text in self.prose if text[:2] == "# "]
        titled = [one for one in lessons() if any(line.endswith(one.title) for line in headings)]
        # A tie goes to the later lesson, since students paste earlier answers into later ones.
        likeliest = max(reversed(lessons()), key=self.share)
        return titled or ([likeliest] if self.share(likeliest) > 0.5 else [])

    @cached_property
    def lessons(self) -> list[Lesson]:
        """Those that it is a copy of, or has an answer to."""
        answered = [one for one in lessons() if self.own_names & {e.name for e in one.exercises}]
        return [lesson for lesson in lessons() if lesson in self.copy_of or lesson in answered]

    @cached_property
    def own_names(self) -> set[str]:
        """The `names` that did not come with the lesson."""
        return self.names.difference(*(handed_out(lesson).names for lesson in self.copy_of))

    @cached_property
    def functions_in_prose(self) -> set[tuple[str, str]]:
        """The name and the rest of each. A bug hunt shows its draft in this way."""
        return {found for text in self.prose for found in FUNCTION.findall(text)}

    def share(self, lesson: Lesson) -> float:
        """How much of the lesson's exercises it names."""
        named = [exercise.name in self.names for exercise in lesson.exercises]
        return sum(named) / max(len(named), 1)

    def only_borrows_from(self, lesson: Lesson) -> bool:
        """Is it another lesson, into which an answer or two were pasted to be called?"""
        checked = set(CHECK.findall("\n".join(self.code)))
        is_checked = any(exercise.name in checked for exercise in lesson.exercises)
        is_another = bool(self.copy_of) and lesson not in self.copy_of
        return is_another and not is_checked and self.share(lesson) < 1

    def is_worked(self, lesson: Lesson) -> bool:
        """Is one of the lesson's stubs replaced, or defined a second time?"""
        text = "\n".join(self.code)
        stubs, defined = STUB.findall(text), DEFINITION.findall(text)
        names = self.names & {exercise.name for exercise in lesson.exercises}
        return any(name not in stubs or defined.count(name) > stubs.count(name) for name in names)


def read_notebook(entry: Entry) -> Notebook:
    data = entry.read()
    if not data.strip():
        raise unreadable("is an empty file")
    if data.startswith(b"%PDF"):
        raise unreadable("is a PDF, not a notebook")
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise unreadable("is not valid JSON: it is truncated, damaged or not a notebook") from error
    try:
        notebook = _parsed(document)
    except (AttributeError, KeyError, TypeError, RecursionError) as error:
        raise unreadable("is JSON, but has no readable list of notebook cells") from error
    if sum(map(len, notebook.code)) > MAX_CODE:
        raise unreadable(f"holds more than the limit of {MAX_CODE // MB} MB of code")
    return notebook


def _parsed(document: dict[str, Any]) -> Notebook:
    code, prose, unparsed, cards = [], [], set(), ""
    for cell in document["cells"]:
        source = "".join(cell.get("source") or "").replace("\r\n", "\n")
        if cell.get("cell_type", "code") != "code":
            prose.append(source)
            continue
        code.append(source)
        stored = str(cell.get("outputs"))
        if "'SyntaxError'" in stored or "'IndentationError'" in stored:
            unparsed.add(source)
        if ": passed" in stored or ": not right yet" in stored:
            cards += stored
    version = re.search(r"'version': '3\.(\d\d?)", str(document.get("metadata")))
    return Notebook(
        tuple(code),
        tuple(prose),
        passed=frozenset(PASSED.findall(cards)),
        failed=frozenset(FAILED.findall(cards)),
        unparsed=frozenset(unparsed),
        python=int(version[1]) if version else None,
    )


@cache
def handed_out(lesson: Lesson) -> Notebook:
    path = NOTEBOOKS / f"{lesson.notebook}.ipynb"
    return read_notebook(Entry((path.name,), path)) if path.exists() else Notebook(())
