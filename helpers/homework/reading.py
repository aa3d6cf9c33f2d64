"""Read a handed-in notebook: its code, and which lesson it is. Names, metadata and outputs do not matter."""

import json
import re
import sys
from dataclasses import dataclass

from ..exercises import Lesson, lessons
from . import Ungradable
from .files import MB, Entry

MAX_CODE = 1 * MB
FOREIGN = "has none of this course's exercises"
DEFINITION = re.compile(r"^[ \t]*def +(\w+)|^(\w+) *=(?!=)", re.MULTILINE)
CHECK = re.compile(r"""\bcheck\(\s*["'](\w+)""")


@dataclass(frozen=True)
class Notebook:
    cells: tuple[str, ...]  # the source of each code cell
    lessons: tuple[Lesson, ...]  # the lesson that it is, then any others whose exercises it names
    is_whole: bool  # it names most of its lesson's exercises, as a scratch notebook would not
    newer_python: bool  # it was written with a Python whose syntax ours may lack


def read_notebook(entry: Entry) -> Notebook:
    data = entry.read()
    if not data.strip():
        raise Ungradable("is an empty file")
    if data.startswith(b"%PDF"):
        raise Ungradable("is a PDF, not a notebook")
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise Ungradable("is not valid JSON: it is truncated, damaged or not a notebook") from error
    try:
        cells = [(cell.get("cell_type", "code"), "".join(cell.get("source") or "")) for cell in document["cells"]]
    except (AttributeError, KeyError, TypeError) as error:
        raise Ungradable("is JSON, but has no readable list of notebook cells") from error
    code = tuple(source for kind, source in cells if kind == "code")
    if sum(map(len, code)) > MAX_CODE:
        raise Ungradable(f"holds more than the limit of {MAX_CODE // MB} MB of code")
    headings = [source.partition("\n")[0] for kind, source in cells if kind == "markdown" and source.startswith("# ")]
    text = "\n".join(code)
    defined, checked = {a or b for a, b in DEFINITION.findall(text)}, set(CHECK.findall(text))
    if not (found := _identify(defined, checked, headings)):
        raise Ungradable(FOREIGN)
    version = re.search(r"'version': '3\.(\d\d)", str(document.get("metadata")))
    named = [exercise.name in defined | checked for exercise in found[0].exercises]
    return Notebook(
        code, found, 2 * sum(named) > len(named), bool(version and int(version[1]) > sys.version_info.minor)
    )


def _identify(defined: set[str], checked: set[str], headings: list[str]) -> tuple[Lesson, ...]:
    def likeness(lesson: Lesson) -> int:
        names = {exercise.name for exercise in lesson.exercises}
        titled = any(heading.endswith(lesson.title) for heading in headings)
        return len(names & defined) + 2 * len(names & checked) + 10 * titled

    # A tie goes to the later lesson, since students paste earlier answers into later notebooks.
    return tuple(sorted(filter(likeness, reversed(lessons())), key=likeness, reverse=True))
