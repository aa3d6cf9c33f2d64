"""Choose one layout for a download, and read from each file's name whose it is."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from itertools import combinations, product
from pathlib import PurePath

from .. import Review
from .files import Entry
from .notebooks import SUFFIXES, read_notebook

_LATE = r"(?P<late>_LATE|_late)?"
PATTERNS = {
    "moodle": [r"(?P<name>.*?)(_(?P<id>\d+))?_assignsubmission_[a-z]*_?"],
    "blackboard": [r"(?P<name>.+?)_[^_]+_(?P<when>\d{4}(-\d\d){5})_?"],
    "brightspace": [r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<when>[^-]*\d{4}[^-]*?)( - |$)"],
    "canvas": [
        r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[^_]+)_((?P<file>\d+)_)?",
        rf"(?P<name>\w*?){_LATE}_(?P<id>[1-9]\d*)_((?P<file>[1-9]\d*)_|(?=(text|link)\.html$))",
    ],
}
LAYOUTS = {name: name.capitalize() for name in PATTERNS} | {
    "plain": "plain, with a folder, a zip or a notebook for each student",
    "sections": "sections, with a folder for each that holds a folder or a notebook per student",
}
COPY = re.compile(r"( ?\((?P<number>\d+)\)|-Copy\d+)$")  # as browsers and JupyterLab name copies
MOMENTS = 30  # seconds; zipping stamps files this close together, which says nothing of their order
NOTES = (".txt", ".md", ".csv", ".xlsx", ".bak", "index.html")  # nobody's work, if loose


@dataclass(frozen=True)
class Upload:
    """A file, with what the download says about it."""

    entry: Entry
    parts: tuple[str, ...]  # its path as the student had it
    name: str = ""  # the student's
    id: str = ""
    layout: str = "plain"
    when: str = ""  # the time of handing in, as written
    file_id: str = ""  # Canvas's, which grows with every upload
    late: bool = False
    source: int = 0  # its download's place on the command line

    @property
    def path(self) -> str:
        return "/".join(self.entry.parts)

    @property
    def stem(self) -> str:
        """What the versions of one file have in common."""
        return COPY.sub("", PurePath(self.parts[-1]).stem)

    @property
    def is_receipt(self) -> bool:
        """Blackboard adds one to every attempt."""
        return self.parts == (".txt",)

    @property
    def is_backup(self) -> bool:
        """As `reset` makes. The student has put that work aside."""
        return self.entry.has_suffix(".bak")

    @property
    def attempt(self) -> tuple[int, datetime]:
        return self.source, self.time or datetime.min

    @property
    def order(self) -> tuple[object, ...]:
        return *self.attempt, int(self.file_id or 0), self.entry.saved, self._copy_number

    def is_before(self, other: "Upload") -> bool:
        """Is it known to be older? The surest sign in which the two differ decides."""
        if self.source != other.source:
            return self.source < other.source
        if self.when != other.when:
            return bool(self.time and other.time and self.time < other.time)
        if self.file_id != other.file_id:
            return int(self.file_id or 0) < int(other.file_id or 0)
        if seem_unrelated([self, other]):  # then neither is a version of the other
            return False
        if abs(self.entry.saved - other.entry.saved) > MOMENTS:
            return self.entry.saved < other.entry.saved
        return self._copy_number < other._copy_number

    @property
    def _copy_number(self) -> int:
        copy = COPY.search(PurePath(self.parts[-1]).stem)
        return int(copy["number"] or 0) if copy else 0

    @cached_property
    def time(self) -> datetime | None:
        text = self.when.replace(",", "").replace("Sept ", "Sep ")
        text = re.sub(r"\b(\d{3} ?[AP]M)", r"0\1", text)  # 112 PM is 1:12, not 11:02
        days, clocks = ("%b %d %Y", "%B %d %Y", "%d %B %Y", "%d %b %Y"), ("%I%M %p", "%H%M")
        for form in ["%Y-%m-%d-%H-%M-%S", *map(" ".join, product(days, clocks))] if text else []:
            with suppress(ValueError):
                return datetime.strptime(text, form)
        return None


def unwrapped(entries: list[Entry]) -> tuple[list[Entry], list[str]]:
    """Open each folder or zip that holds a class. Returns the entries, and the names opened."""
    folders = _by_folder(entries)
    is_alone = len({entry.parts[0] for entry in entries if not _is_note(entry)}) == 1
    opened = []
    for name, inside in folders.items():
        if _holds_a_download(inside, is_alone) or (is_alone and _holds_a_class(inside)):
            opened.append(name)
    if not opened:
        return entries, []
    outside = [entry for entry in entries if entry.parts[0] not in opened]
    inner, deeper = unwrapped(outside + [entry for name in opened for entry in folders[name]])
    return inner, opened + deeper


def choose_layout(entries: Sequence[Entry], usual: str = "plain") -> str:
    """The LMS that names the most students, if it explains at least half of the download."""
    tops = {entry.parts[0]: entry for entry in entries if not _is_note(entry)}.values()
    named = {layout: [_as_lms(entry, layout) for entry in tops] for layout in PATTERNS}
    students = {layout: len(_owners(named[layout])) for layout in PATTERNS}
    layout = max(PATTERNS, key=lambda layout: students[layout])
    if students[layout] >= max(named[layout].count(None), 1):
        return layout
    return usual if students.get(usual) else "plain"


def uploads(entries: list[Entry], layout: str) -> list[Upload]:
    """A name that the layout does not explain is taken as plain."""
    sections = _by_folder(entries) if layout == "sections" else {}
    sections = {name: inside for name, inside in sections.items() if _holds_a_class(inside)}
    found = []
    for name, inside in sections.items():
        found += [replace(one, name=f"{name}/{one.name}") for one in uploads(inside, "plain")]
    for entry in entries:
        if upload := _as_lms(entry, layout):
            found.append(upload)
        elif not _is_note(entry) and entry.parts[0] not in sections:
            found.append(_as_plain(entry))
    return found


def seem_unrelated(copies: Iterable[Upload]) -> bool:
    """Copies of one lesson by one student have like names, and lie in or under one folder."""

    def related(one: Upload, other: Upload) -> bool:
        stems = [re.sub(r"[ _]", "", upload.stem.casefold()) for upload in (one, other)]
        shorter, longer = sorted(stems, key=len)
        folders = zip(one.parts[:-1], other.parts[:-1], strict=False)
        return shorter in longer and all(ours == theirs for ours, theirs in folders)

    return not all(related(*pair) for pair in combinations(copies, 2))


def _is_note(entry: Entry) -> bool:
    return len(entry.parts) == 1 and entry.has_suffix(*NOTES) and not entry.has_suffix(*SUFFIXES)


def _as_lms(entry: Entry, layout: str) -> Upload | None:
    top, *below = entry.parts
    matches = (re.match(pattern, top) for pattern in PATTERNS.get(layout, []))
    if not (match := next(filter(None, matches), None)):
        return None
    fields, own_name = defaultdict(str, match.groupdict("")), top[match.end() :]
    if fields["file"]:
        own_name = re.sub(r"-\d(?=\.\w+$)", "", own_name)  # Canvas numbers a repeated upload
    parts = tuple(filter(None, [own_name, *below])) or (top,)
    upload = Upload(entry, parts, fields["name"], fields["id"], layout)
    return replace(upload, when=fields["when"], file_id=fields["file"], late=bool(fields["late"]))


def _as_plain(entry: Entry) -> Upload:
    top, *below = entry.parts
    is_folder = (entry.is_folder or bool(below)) and not top.lower().endswith(".zip")
    return Upload(entry, tuple(below or [top]), top if is_folder else PurePath(top).stem)


def _owners(found: Iterable[Upload | None]) -> set[tuple[str, str]]:
    return {(upload.name, upload.id) for upload in found if upload}


def _by_folder(entries: list[Entry]) -> dict[str, list[Entry]]:
    """What is in each top-level folder that no LMS has named."""
    folders = defaultdict(list)
    for entry in entries:
        if entry.parts[1:] and not any(_as_lms(entry, layout) for layout in PATTERNS):
            folders[entry.parts[0]].append(replace(entry, parts=entry.parts[1:]))
    return folders


def _holds_a_download(inside: list[Entry], is_alone: bool) -> bool:
    """One name like an LMS's may be chance, as in a student's own hw_2_1_final.ipynb."""
    entries, _ = unwrapped(inside) if is_alone else (inside, [])
    layout = choose_layout(entries)
    names = {name for name, _ in _owners(_as_lms(entry, layout) for entry in entries)}
    return len(names) > 1 or (layout != "plain" and (is_alone or layout != "canvas"))


def _holds_a_class(inside: list[Entry]) -> bool:
    """One student has each lesson once, or as copies with like names."""
    copies = defaultdict(list)
    for entry in (entry for entry in inside if entry.has_suffix(*SUFFIXES)):
        try:
            lessons = tuple(read_notebook(entry).copy_of)
        except Review:
            continue
        copies[lessons].append(Upload(entry, entry.parts))
        if lessons and seem_unrelated(copies[lessons]):
            return True
    return False
