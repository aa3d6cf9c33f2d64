"""Gather the uploads of several downloads by student, with the gradebook's help if there is one."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...course import Refusal
from .files import list_files
from .layouts import LAYOUTS, PATTERNS, Upload, choose_layout, unwrapped, uploads


@dataclass(frozen=True)
class Person:
    """A row of the gradebook."""

    id: str
    name: str  # empty under blind marking
    cells: Sequence[str] = ()  # what else the row says about them: a login, an address, a group
    handed_in: str = ""
    late: bool = False
    draft: bool = False


@dataclass
class Student:
    label: str  # unique within the class
    uploads: list[Upload] = field(default_factory=list)
    layout: str = "plain"
    id: str = ""
    person: Person | None = None
    notes: list[str] = field(default_factory=list)
    alerts: list[str] = field(default_factory=list)  # notes that the instructor should not miss
    is_guessed: bool = False  # only the look of a name says that these files belong together
    last_counts: bool = False  # of several copies, even if it earns less

    @property
    def name(self) -> str:
        return (self.person and self.person.name) or self.label

    @property
    def aliases(self) -> set[str]:
        """What an instructor might call a folder of theirs."""
        bare = self.label.removesuffix(f" ({self.id})")
        cells = self.person.cells if self.person else ()
        return {spelling(text) for text in [self.label, bare, self.id, *cells] if text}


def spelling(name: str) -> str:
    """The same for "Doé, Jane" and "jane doe"."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
    words = re.findall(r"[^\W_]+", bare.casefold())
    return " ".join(sorted(words)) or name


def picked(option: str, names: Sequence[str] | None, students: list[Student]) -> list[Student]:
    """Those whom an option names. Given without names, it means everyone."""
    if names == []:
        return students
    found = []
    for name in names or []:
        named = [one for one in students if spelling(name) in one.aliases]
        if len(named) != 1:
            cure = "Give one student's id, or their name as in grades.csv"
            raise Refusal(f"{option} {name!r} names {len(named)} students. {cure}.")
        found += named
    return found


def own_work(folder: Path) -> Student:
    """All that is in a folder which is known to be one student's."""
    return Student("you", [Upload(entry, entry.parts) for entry in list_files(folder)])


def read_sources(
    sources: Sequence[Path], layout: str | None, ignored: Path | None
) -> tuple[list[Upload], list[str]]:
    """Every upload, and a line on how each source was read."""
    found: list[Upload] = []
    lines, usual = [], "plain"
    for number, source in enumerate(sources):
        listed = [entry for entry in list_files(source) if entry.source != ignored]
        entries, opened = unwrapped(listed)
        usual = layout or choose_layout(entries, usual)
        own = [replace(upload, source=number) for upload in uploads(entries, usual)]
        if not own:
            raise Refusal(f"There are no submissions in {source}.")
        inside = f", inside {', '.join(opened)}" if opened else ""
        lines.append(f"Layout of {source}{inside}: {LAYOUTS[usual]}.")
        found += own
    return _without_assignment(found), lines


def _without_assignment(found: list[Upload]) -> list[Upload]:
    """Blackboard puts the assignment before the user name, and either may hold an underscore."""
    shared = os.path.commonprefix([one.name for one in found if one.layout == "blackboard"])
    cut = {"blackboard": shared.rfind("_") + 1}
    return [replace(one, name=one.name[cut.get(one.layout, 0) :]) for one in found]


def gather(found: list[Upload], lms: str = "", people: Sequence[Person] = ()) -> list[Student]:
    """`people` are the rows of a gradebook from `lms`."""
    named: dict[tuple[str, str], Student] = {}
    folders: dict[tuple[int, str], list[Upload]] = defaultdict(list)
    for upload in found:
        if upload.layout in PATTERNS:
            label = f"{upload.name} ({upload.id})".strip() if upload.id else upload.name
            new = Student(label, [], upload.layout, upload.id)
            # Moodle numbers groups and participants separately, so there the name matters too.
            key = label if upload.layout == "moodle" else upload.id or label
            named.setdefault((upload.layout, key), new).uploads.append(upload)
        else:
            folders[upload.source, upload.name].append(upload)
    students = [student for student in named.values() if student.layout != lms]
    students += _enrolled([one for one in named.values() if one.layout == lms], people, lms)
    students += _add_folders(students, folders)
    handed_in = [student for student in students if student.uploads]
    for student in handed_in:
        student.is_guessed = student.layout in ("plain", "canvas")
        if student.person and student.person.draft:
            student.alerts.append("Moodle has this as a draft, which was not submitted")
    return sorted(handed_in, key=lambda student: student.label.casefold())


def _enrolled(named: list[Student], people: Sequence[Person], lms: str) -> list[Student]:
    """A student for each person, holding their own or their group's uploads; then the unmatched."""
    rows = {
        one.id: Student(f"{one.name} ({one.id})".strip(), [], lms, one.id, one) for one in people
    }
    groups = defaultdict(list)
    for person in people if lms == "moodle" else []:
        for cell in person.cells[2:][-2:]:  # the group, and perhaps a marker, precede the grade
            groups[spelling(cell)].append(rows[person.id])
    # In a download of group work, Moodle's ids are those of the groups.
    by_group = any(spelling(student.uploads[0].name) in groups for student in named)
    unmatched = []
    for student in named:
        name = student.uploads[0].name
        members = groups.get(spelling(name), [])
        for member in members:
            member.notes.append(f"handed in by the group {name}")
        if not members:
            own = _own_row(student, rows)
            members = [row for row in own if not by_group or _is_called(row, name)]
        for member in members:
            member.uploads += student.uploads
        unmatched += [] if members else [student]
    return [*rows.values(), *unmatched]


def _own_row(student: Student, rows: dict[str, Student]) -> list[Student]:
    """Canvas names a group's files after the group, with the id of just one member."""
    first = student.uploads[0]
    row = rows.get(student.id)
    if student.layout == "canvas" and not (row and _is_called(row, first.name)):
        if first.file_id in rows and re.match(r"\d+_", first.parts[0]):  # as in team_1_USER_FILE_
            row, student.label = rows[first.file_id], f"{first.name}_{first.id} ({first.file_id})"
        if row and first.name:
            row.alerts.append(
                f"the files bear the name {first.name}: if that is a group, only this member has "
                "the grade, since Canvas's export does not say who the others are"
            )
    if row and not row.uploads:
        row.label = student.label
    return [row] if row else []


def _is_called(row: Student, name: str) -> bool:
    return sorted(spelling(row.name).replace(" ", "")) == sorted(spelling(name).replace(" ", ""))


def _is_in_group(student: Student, name: str) -> bool:
    """On Moodle, what several rows share besides a name is their group."""
    return student.layout == "moodle" and bool(student.person) and not _is_called(student, name)


def _add_folders(
    students: list[Student], folders: dict[tuple[int, str], list[Upload]]
) -> Iterable[Student]:
    """Give each folder to the one student whom it names. Yields those who are new."""
    known = defaultdict(list)
    for student in students:
        for alias in student.aliases:
            known[alias].append(student)
    by_id = {student.id: [student] for student in students if student.person}
    taken = {student.label for student in students}
    for (source, name), own in folders.items():
        number = re.fullmatch(r".*\((\w+)\)", name)
        matches = by_id.get(number[1] if number else "") or known[spelling(name)]
        # Two folders of one download are two students, however alike their names.
        matches = [one for one in matches if one.id or one.uploads[-1].source != source]
        is_group = all(_is_in_group(student, name) for student in matches)
        if len(matches) == 1 or (matches and is_group):
            for student in matches:
                student.uploads += own
                student.notes.append(f"includes the files in {name}")
            continue
        student = Student(f"{name} (source {source + 1})" if name in taken else name, own)
        if matches or source:
            fits = " and ".join(one.label for one in matches) or "no other student"
            cure = "to add it to a student's work, name its folder as in grades.csv"
            student.alerts.append(f"this name fits {fits}; {cure}")
        taken.add(student.label)
        known[spelling(name)] += [] if matches else [student]
        yield student
