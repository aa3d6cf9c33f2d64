"""Work out from the names in a download whose file is which, and from which attempt."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import PurePath

from . import Ungradable
from .files import Entry
from .reading import read_notebook

PATTERNS = {
    "Moodle": r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_",
    "Blackboard": r"(?P<name>.+?)_attempt_(?P<when>\d{4}(-\d\d){5})",
    "Brightspace": r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<when>[^-]*\d{4}[^-]*?)( - |$)",
    "Canvas": r"(LATE_)?(?P<name>.+?)(_LATE|_late)?_(?P<id>[1-9]\d*)_((?P<when>[1-9]\d*)_|(text|link)\.html$)",
    "anonymous Canvas": r"(LATE_)?(?P<name>anon)_(?P<id>[^_]+)_((?P<when>\d+)_)?",
}
COPY = re.compile(r"( ?\((?P<number>\d+)\)|-Copy\d+)$")  # as browsers and JupyterLab name a second file


@dataclass(frozen=True)
class Upload:
    entry: Entry
    attempt: float = 0  # larger is later; 0 where the layout does not say

    @property
    def order(self) -> tuple[float, int]:
        copy = COPY.search(PurePath(self.entry.name).stem)
        return self.attempt, int(copy["number"] or 0) if copy else 0


@dataclass(frozen=True)
class Student:
    name: str  # unique within the class
    uploads: Sequence[Upload]
    layout: str = "plain"
    id: str = ""


def students(entries: list[Entry]) -> list[Student]:
    while _has_wrapper(entries):
        entries = [replace(entry, parts=entry.parts[1:]) for entry in entries if len(entry.parts) > 1]
    found: dict[tuple[str, str, str], list[Upload]] = defaultdict(list)
    for entry in entries:
        if known := _match(entry.parts[0]):
            layout, fields = known
            found[layout, fields["name"], fields.get("id", "")].append(Upload(entry, _time(fields.get("when") or "")))
        elif entry.parts != ("index.html",):  # Brightspace's own list of the download
            found["plain", _plain_name(entry), ""].append(Upload(entry))
    # Blackboard puts the assignment before the user name, and either may hold an underscore.
    shared = os.path.commonprefix([name for layout, name, _ in found if layout == "Blackboard"]).rfind("_") + 1
    named = []
    for (layout, name, number), uploads in found.items():
        name = name[shared:] if layout == "Blackboard" else name
        named.append(Student(f"{name} ({number})" if number else name, uploads, layout, number))
    return sorted(named, key=lambda student: student.name.casefold())


def _match(name: str) -> tuple[str, dict[str, str]] | None:
    matches = ((layout, re.match(pattern, name)) for layout, pattern in PATTERNS.items())
    found = next(((layout, match.groupdict()) for layout, match in matches if match), None)
    return ("anonymous Canvas", found[1]) if found and found[1]["name"] == "anon" else found


def _plain_name(entry: Entry) -> str:
    is_folder = entry.is_folder or len(entry.parts) > 1
    return (
        entry.parts[0] if is_folder and not entry.parts[0].lower().endswith(".zip") else PurePath(entry.parts[0]).stem
    )


def _time(text: str) -> float:
    if re.fullmatch(r"[\d-]+", text):
        return int(text.replace("-", ""))
    text = re.sub(r"\b(\d{3} ?[AP]M)", r"0\1", text.replace(",", ""))  # 112 PM is 1:12, not 11:02
    for day in ("%b %d %Y", "%B %d %Y", "%d %B %Y", "%d %b %Y"):
        for clock in ("%I%M %p", "%H%M"):
            with suppress(ValueError):
                return datetime.strptime(text, f"{day} {clock}").timestamp()
    return 0


def _has_wrapper(entries: list[Entry]) -> bool:
    """Is everything inside one folder that holds the class, rather than one student's work?"""
    inside = [entry for entry in entries if len(entry.parts) > 1]
    if len({entry.parts[0] for entry in entries}) != 1 or not inside or _match(inside[0].parts[0]):
        return False
    if any(_match(part) for entry in inside for part in entry.parts[1:]):
        return True
    notebooks = [entry for entry in inside if entry.has_suffix(".ipynb")]
    if len({entry.parts[1:-1] for entry in notebooks}) > 1:
        return True
    # One student's differently named notebooks are different lessons.
    distinct = {COPY.sub("", PurePath(entry.name).stem): entry for entry in notebooks}
    seen = set()
    for entry in distinct.values():
        try:
            lesson = read_notebook(entry).lessons[0]
        except Ungradable:
            return len(distinct) > 1 and not all(name[:2].isdigit() for name in distinct)
        if lesson in seen:
            return True
        seen.add(lesson)
    return False
