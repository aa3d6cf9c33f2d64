"""Moodle: its grading worksheet, and the names that its upload of feedback files takes.

The headers are in the site's language, so columns are known by their order: Identifier, Full name
(unless marking is blind), Status, Group (for group work), Grade, Maximum grade, the marking
workflow's state (if it is on), Grade can be changed, and Last modified.
"""

import re

from ...course import Refusal
from ..intake.students import Person, Student
from .sheet import Cells, Column, Sheet, amount, plain

PARTICIPANT = re.compile(r"[^\W\d][^\d,;\t]*(\d+)")  # "Participant 12", in any language
NO = re.compile("no|nein|non|nee|não|nej|nei|ei|nie|ne|nem|nu|hayır|нет|ні|όχι|否|いいえ|아니오")
STATUS = re.compile(r"stat|estado|tila")
DRAFT = re.compile(r"(draft|entwurf|brouillon|borrador|bozza|concept|rascunho|utkast) \(")
LATE = re.compile(r" [-–—] .*\d.*(late|spät|retard|tarde|ritardo|te laat|atras)")


def read(sheet: Sheet) -> Column | None:
    # A title such as "Week 3" has nothing beside it.
    table = [row for row in sheet.rows if len(row) > 3 and sum(map(bool, row)) > 1]
    body = [row for row in table if PARTICIPANT.fullmatch(row[0].strip())]
    if not body or table[0] is body[0]:
        return None
    header = table[table.index(body[0]) - 1]
    width = min(map(len, [header, *body]))
    position = next((at for at in reversed(range(1, width - 1)) if _is_grade(body, at)), None)
    if position is None:
        raise Refusal(
            "This Moodle worksheet has no Grade column followed by a numeric Maximum grade. If the "
            "assignment is graded on a scale, set its grade type to Point and download it again."
        )
    is_blind = position < 3 or bool(STATUS.match(plain(header[1])))
    people = [(_person(row, position, is_blind), row) for row in body]
    flags = {person.id: map(plain, row[position + 2 : position + 4]) for person, row in people}
    locked = {number for number, cells in flags.items() if any(map(NO.fullmatch, cells))}
    out_of = body[0][position + 1].strip()
    return Column("moodle", sheet, header[position], position, people, out_of, locked=locked)


def _is_grade(body: list[Cells], position: int) -> bool:
    """It is the column before Maximum grade, which is the same number in every row."""
    maxima = {amount(row[position + 1]) for row in body}
    return len(maxima) == 1 and all(maxima)


def _person(row: Cells, position: int, is_blind: bool) -> Person:
    number = re.findall(r"\d+", row[0])[-1]
    name = "" if is_blind else row[1].strip()
    details = row[1 if is_blind else 2 : position]
    # The first date after the maximum is that of the submission; a dash stands for none.
    dates = (cell for cell in row[position + 2 :] if re.fullmatch(r"-|.*\d:\d\d.*", cell.strip()))
    handed_in = next(dates, "").strip("- ")
    is_late = any(LATE.search(plain(cell)) for cell in details)
    is_draft = any(DRAFT.match(plain(cell)) for cell in details)
    return Person(number, name, [row[0], name, *details], handed_in, is_late, is_draft)


def feedback_name(student: Student) -> str:
    """Without the worksheet an id may be a group's, and the page would reach a stranger."""
    if not student.person:
        return ""
    name = re.sub(r"[\W_]+", " ", student.person.name).strip() or "Participant"
    return f"{name}_{student.id}_assignsubmission_file_feedback.html"
