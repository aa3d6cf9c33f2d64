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
    "Canvas": r"(LATE_)?(?P<name>.*?)(_LATE|_late)?_(?P<id>[1-9]\d*)_((?P<file>[1-9]\d*)_|(text|link)\.html$)",
    "anonymous Canvas": r"(LATE_)?(?P<name>anon)_(?P<id>[^_]+)_((?P<file>\d+)_)?",
}
COPY = re.compile(r"( ?\((?P<number>\d+)\)|-Copy\d+)$")  # as browsers and JupyterLab name a second file


@dataclass(frozen=True)
class Upload:
    entry: Entry
    attempt: float = 0  # the LMS's time of handing in; 0 where the layout has none
    file_id: int = 0  # Canvas's, which grows with every upload
    prefix: str = ""  # what the LMS has put before the file's own name

    @property
    def path(self) -> str:
        return "/".join(self.entry.parts)

    @property
    def base_name(self) -> str:
        """What the versions of one file have in common."""
        stem = COPY.sub("", PurePath(self.entry.name.removeprefix(self.prefix)).stem)
        return re.sub(r"-\d$", "", stem) if self.file_id else stem  # Canvas numbers a file that is handed in again

    @property
    def order(self) -> tuple[int, int]:
        """Within one attempt."""
        copy = COPY.search(PurePath(self.entry.name).stem)
        return self.file_id, int(copy["number"] or 0) if copy else 0

    @property
    def is_receipt(self) -> bool:
        """Blackboard adds one to every attempt."""
        return bool(self.attempt) and self.entry.name == f"{self.prefix}.txt"


@dataclass(frozen=True)
class Student:
    name: str  # unique within the class
    uploads: Sequence[Upload]
    layout: str = "plain"
    id: str = ""


def students(entries: list[Entry]) -> list[Student]:
    found: dict[tuple[str, str, str], list[Upload]] = defaultdict(list)
    for entry in _unwrapped(entries):
        if known := _match(entry.parts[0]):
            layout, match = known
            fields = match.groupdict("")
            upload = Upload(entry, _time(fields.get("when", "")), int(fields.get("file") or 0), match[0])
            found[layout, fields["name"], fields.get("id", "")].append(upload)
        elif entry.parts != ("index.html",):  # Brightspace's own list of the download
            found["plain", _plain_name(entry), ""].append(Upload(entry))
    # Blackboard puts the assignment before the user name, and either may hold an underscore.
    shared = os.path.commonprefix([name for layout, name, _ in found if layout == "Blackboard"]).rfind("_") + 1
    named = []
    for (layout, name, number), uploads in found.items():
        name = name[shared:] if layout == "Blackboard" else name
        if layout == "Brightspace" and not all(upload.attempt for upload in uploads):  # a date that we cannot read
            uploads = [replace(upload, attempt=0, entry=replace(upload.entry, saved=0)) for upload in uploads]
        named.append(Student(f"{name} ({number})".strip() if number else name, uploads, layout, number))
    return sorted(named, key=lambda student: student.name.casefold())


def _match(name: str) -> tuple[str, re.Match[str]] | None:
    matches = ((layout, re.match(pattern, name)) for layout, pattern in PATTERNS.items())
    found = next(((layout, match) for layout, match in matches if match), None)
    return ("anonymous Canvas", found[1]) if found and found[1]["name"] == "anon" else found


def _plain_name(entry: Entry) -> str:
    is_folder = entry.is_folder or len(entry.parts) > 1
    return (
        entry.parts[0] if is_folder and not entry.parts[0].lower().endswith(".zip") else PurePath(entry.parts[0]).stem
    )


def _time(text: str) -> float:
    if re.fullmatch(r"[\d-]+", text):
        return int(text.replace("-", ""))
    text = re.sub(
        r"\b(\d{3} ?[AP]M)", r"0\1", text.replace(",", "").replace("Sept ", "Sep ")
    )  # 112 PM is 1:12, not 11:02
    for day in ("%b %d %Y", "%B %d %Y", "%d %B %Y", "%d %b %Y"):
        for clock in ("%I%M %p", "%H%M"):
            with suppress(ValueError):
                return datetime.strptime(text, f"{day} {clock}").timestamp()
    return 0


def _unwrapped(entries: list[Entry]) -> list[Entry]:
    """Take away each folder or zip that holds a class, rather than one student's work."""
    groups: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if len(entry.parts) > 1 and not _match(entry.parts[0]):
            groups[entry.parts[0]].append(entry)
    alone = len({e.parts[0] for e in entries if not e.has_suffix(".txt", ".md", ".csv", ".html") or e.parts[1:]}) == 1
    wrappers = {name for name, inside in groups.items() if _is_download(inside, alone) or (alone and _is_class(inside))}
    if not wrappers:
        return entries
    opened = [replace(entry, parts=entry.parts[1:]) for name in sorted(wrappers) for entry in groups[name]]
    return _unwrapped([entry for entry in entries if entry.parts[0] not in wrappers] + opened)


def _is_download(inside: list[Entry], alone: bool) -> bool:
    """One name like Canvas's may be chance, as in a student's own hw_2_1_final.ipynb."""
    matches = [known for entry in inside for part in entry.parts[1:] if (known := _match(part))]
    several = all(len({match.groupdict().get(part) for _, match in matches}) > 1 for part in ("name", "id"))
    return any(alone or several or layout != "Canvas" for layout, _ in matches)


def _is_class(inside: list[Entry]) -> bool:
    notebooks = [entry for entry in inside if entry.has_suffix(".ipynb")]
    if len({entry.parts[1:-1] for entry in notebooks}) > 1:
        return True
    # One student's differently named notebooks are different lessons.
    distinct = {Upload(entry).base_name: entry for entry in notebooks}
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
