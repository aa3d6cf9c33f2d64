"""Canvas: its gradebook export, and the names that its re-upload of submissions takes."""

import re

from ...course import Refusal
from ..intake.students import Person, Student
from .sheet import Cells, Column, Sheet, amount, plain

OUR_TITLE = "softmax-course"
ASSIGNMENT = re.compile(rf"(.*\S) \((\d+)\)|{OUR_TITLE}")
UNUSED = ("", "n/a", "-")


def read(sheet: Sheet, assignment: str | None) -> Column | None:
    header = next(filter(_is_header, sheet.rows), None)
    if not header:
        return None
    titles = list(map(plain, header))
    body = [row for row in sheet.rows[sheet.rows.index(header) + 1 :] if any(row)]
    for row in body:
        row += [""] * (len(header) - len(row))
    people = [(person, row) for row in body if (person := _person(row, titles))]
    # The row of maxima has numbers but no id, whatever the site's language calls it.
    others = (row for row in body if not _person(row, titles))
    maxima = next(filter(_has_maxima, others), None)
    position = _position(header, assignment, [row for _, row in people])
    is_new = position == len(header)
    if is_new:
        header.append(OUR_TITLE)
        for row in body:
            row.insert(position, "")
    out_of = maxima[position].strip() if maxima else ""
    if out_of and amount(out_of) is None:
        raise Refusal(f"The points possible for {header[position]!r}, {out_of!r}, are no number.")
    return Column(
        "canvas", sheet, header[position], position, people, out_of, maxima, is_new=is_new
    )


def _is_header(row: Cells) -> bool:
    titles = set(map(plain, row))
    return "id" in titles and bool({"student", "lastname"} & titles)


def _has_maxima(row: Cells) -> bool:
    return "points possible" in map(plain, row) or any(amount(cell) is not None for cell in row)


def _person(row: Cells, titles: Cells) -> Person | None:
    cells = dict(zip(titles, row, strict=False))
    number = plain(cells["id"])
    if re.fullmatch(r"[\d.,]+e\+?\d+", number):
        raise Refusal(f"A spreadsheet has rounded the id {cells['id']}. Use Canvas's own export.")
    if not (whole := re.fullmatch(r"(\d+)([.,]0+)?", number)):
        return None
    name = cells.get("student", f"{cells.get('lastname')}, {cells.get('firstname', '')}").strip()
    logins = [cells[title] for title in titles if title.startswith("sis ")]
    return Person(whole[1], name, [name, *logins])


def _position(header: Cells, wanted: str | None, students: list[Cells]) -> int:
    matches = (ASSIGNMENT.fullmatch(plain(title)) for title in header)
    names = {at: {match[0], *match.groups()} for at, match in enumerate(matches) if match}
    chosen = [at for at in names if plain(wanted or OUR_TITLE) in names[at]]
    listed = ", ".join(header[at] for at in names) or "none"
    if wanted and len(chosen) != 1:
        raise Refusal(f"--assignment {wanted!r} must match exactly one of these: {listed}.")
    if wanted or [plain(header[at]) for at in chosen] == [OUR_TITLE]:
        return chosen[0]
    # Unasked, only a lone and unused assignment is filled: any other could be other grades.
    if len(names) == 1:
        (lone,) = names
        if all(plain(row[lone]) in UNUSED for row in students):
            return lone
    if chosen:  # Canvas would import a new column of that title into the old assignment
        raise Refusal(f"Say with --assignment which of these to fill in: {listed}.")
    return len(header)


def feedback_name(student: Student) -> str:
    """Canvas reads the first two numbers as the ids of the user and of one of their files."""
    own = [one for one in student.uploads if one.layout == "canvas" and one.id == student.id]
    if not own or not own[-1].file_id:
        return ""
    name = re.sub(r"[\W_]", "", own[-1].name)
    lead = "anon" if name == "anon" else f"feedback-{name}"
    return f"{lead}_{student.id}_{own[-1].file_id}_feedback.html"
