"""Fill in a copy of the instructor's Canvas export or Moodle grading worksheet, and leave the rest of it as it is."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ..course import Refusal
from .files import MB
from .layouts import Student
from .reports import Row

MAX_SIZE = 50 * MB
ASSIGNMENT = re.compile(r"(.*\S) \((\d+)\)")
PARTICIPANT = re.compile(r"[^\W\d][^\d,;\t]*(\d+)")  # "Participant 12", in any language


def _plain(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split())


def _amount(cell: str) -> float | None:
    text = _plain(cell).replace(",", ".")
    return float(text) if re.fullmatch(r"\d+(\.\d+)?(e[+-]?\d)?", text.replace("e+0", "e+")) else None


class Gradebook:
    """Reading raises Refusal for a file that cannot be filled, so that the instructor hears before the grading."""

    layout: str
    column: int  # of the grades
    out_of: str  # the LMS's maximum, as it is written there; empty if the file has none
    by_id: dict[str, list[str]]

    def __init__(self, path: Path, assignment: str | None) -> None:
        if path.stat().st_size > MAX_SIZE:
            raise Refusal(f"{path} is larger than the limit of {MAX_SIZE // MB} MB.")
        # Bytes that are not UTF-8 pass through unchanged; only digits have to be understood.
        text = path.read_bytes().decode("utf-8", "surrogateescape")
        self.mark, self.newline = "\ufeff" * text.startswith("\ufeff"), "\r\n" if "\r\n" in text else "\n"
        self.points_row: list[str] | None = None
        csv.field_size_limit(MAX_SIZE)
        for self.separator in ",;\t":
            self.rows = list(
                csv.reader(io.StringIO(text.removeprefix(self.mark), newline=""), delimiter=self.separator)
            )
            if self._read_canvas(assignment) or self._read_moodle():
                return
        raise Refusal(
            f"{path} is neither a Canvas gradebook export (it has no columns Student and ID) nor a Moodle grading "
            "worksheet (it has no Identifier column first, or no Grade column followed by a numeric Maximum grade). "
            "Use the CSV file as the LMS exports it, in UTF-8."
        )

    def _read_canvas(self, assignment: str | None) -> bool:
        lowered = (list(map(_plain, row)) for row in self.rows)
        headers = ((at, row) for at, row in enumerate(lowered) if "id" in row and {"student", "lastname"} & set(row))
        at, titles = next(headers, (0, []))
        if not titles:
            return False
        self.header = self.rows[at]
        body = [row for row in self.rows[at + 1 :] if any(row)]
        for row in body:
            row += [""] * (len(self.header) - len(row))
        self.layout = "Canvas"
        ids = [(_amount(row[titles.index("id")]), row) for row in body]
        self.by_id = {f"{number:.0f}": row for number, row in ids if number is not None}
        # The row of maxima is the one that has numbers but no id, whatever the site's language calls it.
        maxima = (
            row
            for number, row in ids
            if number is None and ("points possible" in map(_plain, row) or any(map(_amount, row)))
        )
        self.points_row = next(maxima, None)
        self.column = self._canvas_column(assignment, body)
        self.out_of = self.points_row[self.column].strip() if self.points_row else ""
        if self.out_of and _amount(self.out_of) is None:
            raise Refusal(
                f"The points possible for {self.header[self.column]!r} are {self.out_of!r}, which is no number."
            )
        return True

    def _canvas_column(self, wanted: str | None, body: list[list[str]]) -> int:
        columns = {i: match for i, title in enumerate(self.header) if (match := ASSIGNMENT.fullmatch(_plain(title)))}
        if wanted:
            chosen = [i for i, m in columns.items() if _plain(wanted) in (m[0], m[1], m[2])]
            if len(chosen) != 1:
                listed = ", ".join(self.header[i] for i in columns) or "none"
                raise Refusal(
                    f"--assignment {wanted!r} must match exactly one assignment. The gradebook has: {listed}."
                )
            return chosen[0]
        # Unasked, only a lone and empty assignment is filled: any other could be someone else's grades.
        if len(columns) == 1 and not any(row[min(columns)].strip() for row in self.by_id.values()):
            return min(columns)
        width = len(self.header)
        for row in [self.header, *body]:
            row.insert(width, "softmax-course" if row is self.header else "")
        return width

    def _read_moodle(self) -> bool:
        """Headers are in the site's language. Grade is the column before Maximum grade, which is alike in all rows."""
        table = [row for row in self.rows if len(row) > 3 and any(row)]
        found = [(match[1], row) for row in table if (match := PARTICIPANT.fullmatch(row[0].strip()))]
        if not found or table[0] is found[0][1] and len(table) == len(found):
            return False
        found = [(number, row) for number, row in found if sum(map(bool, row)) > 1]  # not a title such as "Week 3"
        for column in reversed(range(2, min((len(row) for _, row in found), default=0))):
            values = {row[column].strip() for _, row in found}
            grades = [row[column - 1].strip() for _, row in found]
            if len(values) == 1 and _amount(min(values)) and None not in map(_amount, filter(None, grades)):
                self.layout, self.by_id, self.column, self.out_of = "Moodle", dict(found), column - 1, min(values)
                self.header = table[max(table.index(found[0][1]) - 1, 0)]
                return True
        return False

    def fill(
        self, path: Path, students: Sequence[Student], rows: Sequence[Row], max_score: int
    ) -> tuple[list[str], bool]:
        """Write the copy. Returns remarks for the instructor, and whether every submission found its row."""
        out_of = _amount(self.out_of)
        if not out_of and self.points_row:
            self.points_row[self.column] = str(max_score)
        scale = out_of / max_score if out_of and max_score else 1
        ids = Counter(student.id for student in students if student.layout == self.layout)
        unmatched = []
        for student, row in zip(students, rows, strict=True):
            if student.layout != self.layout or ids[student.id] > 1 or student.id not in self.by_id:
                unmatched.append(student.name)
            elif row.score is not None:
                grade = f"{row.score * scale:.2f}"
                self.by_id[student.id][self.column] = grade.replace(".", ",") if "," in self.out_of else grade
        with path.open("w", encoding="utf-8", errors="surrogateescape", newline="") as file:
            file.write(self.mark)
            csv.writer(file, delimiter=self.separator, lineterminator=self.newline).writerows(self.rows)

        title = self.header[self.column]
        remarks = [f"{path.name} is for {self.layout}; the column {title!r} is filled in."]
        if title == "softmax-course":
            remarks.append("Canvas will import it as a new assignment. To fill an existing one, pass --assignment.")
        if scale != 1:
            remarks.append(f"Scores out of {max_score} are scaled to the gradebook's maximum of {out_of:g}.")
        if unmatched:
            remarks.append(f"Unmatched, with no row of their own in the gradebook: {', '.join(unmatched)}.")
        name_at = int(self.layout == "Moodle")
        if idle := [row[name_at] for number, row in self.by_id.items() if number not in ids]:
            remarks.append(f"In the gradebook with no submission, left as they were: {'; '.join(idle)}.")
        return remarks, not unmatched
