import pytest

from helpers.course import Refusal
from helpers.homework.gradebook import Gradebook
from helpers.homework.layouts import Student
from helpers.homework.reports import Row
from tests.support import Lesson, write

CANVAS = (
    'Student,ID,Section,Softmax (77)\n    Points Possible,,,8.00\n"Doé, Jane",11,A,{}\n"Doé, Jane",12,A,\nLi,13,A,\n'
)
MOODLE = (
    "\ufeffID,Vollständiger Name,Status,Bewertung,Bestwertung,Änderbar\r\n"
    'Teilnehmer/in11,Jane,abgegeben,{},"100,00",Ja\r\nTeilnehmer/in12,Jo,abgegeben,"5,00","100,00",Ja\r\n'
)


@pytest.fixture
def fill(tmp_path):
    def filled(text, layout, assignment=None, encoding="utf-8"):
        students = [Student(f"s{number}", [], layout, number) for number in ("11", "12", "99")]
        rows = [Row("", "", score, "", {}) for score in (6.5, None, 8)]
        book = Gradebook(write(tmp_path / "in.csv", text.encode(encoding)), assignment)
        remarks, matched = book.fill(tmp_path / "out.csv", students, rows, 8)
        assert not matched and "s99" in "".join(remarks)
        return (tmp_path / "out.csv").read_bytes().decode(encoding)

    return filled


@pytest.mark.parametrize(
    "saved",
    [
        str,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace('"Doé, Jane"', "Jane").replace(",", ";"),
        lambda text: (
            text.replace("Points Possible", "Mögliche\xa0Punkte").replace(",11,", ",11.0,").replace("8.00", "8E+00")
        ),
        lambda text: "Week 3\n\n" + text.replace("Student,ID", "STUDENT,id") + ",,,\n",
    ],
)
def test_canvas_changes_one_cell(fill, saved):
    assert fill(saved(CANVAS.format("")), "Canvas") == saved(CANVAS.format("6.50"))


def test_a_legacy_encoding_passes_through(fill):
    assert fill(CANVAS.format(""), "Canvas", encoding="cp1252") == CANVAS.format("6.50")


def test_existing_grades_are_replaced_only_when_asked(fill):
    lines = fill(CANVAS.format("3"), "Canvas").splitlines()
    assert [line.split(",")[-2:] for line in lines[:3]] == [
        ["Softmax (77)", "softmax-course"],
        ["8.00", "8"],
        ["3", "6.50"],
    ]
    assert (
        fill(CANVAS.format("3"), "Canvas", "softmax")
        == fill(CANVAS.format("3"), "Canvas", "77")
        == CANVAS.format("6.50")
    )
    with pytest.raises(Refusal, match=r"has: Softmax \(77\)"):
        fill(CANVAS, "Canvas", "Quiz")


def test_moodle_in_another_language_is_scaled_to_its_maximum(fill):
    assert fill(MOODLE.format(""), "Moodle") == MOODLE.format('"81,25"')


def test_canvas_scales_to_its_maximum_and_refuses_an_unreadable_one(fill):
    assert ",11,A,13.00" in fill(CANVAS.format("").replace("Points Possible,,,8.00", "Punkte,,,16"), "Canvas")
    with pytest.raises(Refusal, match="no number"):
        fill(CANVAS.format("").replace("8.00", "n/a"), "Canvas")


def test_ids_from_another_lms_never_match(fill):
    assert fill(CANVAS.format(""), "Moodle") == CANVAS.format("")


@pytest.mark.parametrize("text", ["", "name,mark\nJo,1\n", MOODLE.replace('"100,00"', "scale")])
def test_other_files_are_refused(fill, text):
    with pytest.raises(Refusal, match="neither"):
        fill(text, "Canvas")


def test_from_download_to_gradebook(tmp_path, grade):
    Lesson("02").save(tmp_path / "in" / "doejane_11_5_hw.ipynb")
    export = write(tmp_path / "in" / "export.csv", CANVAS.format("").encode())
    result, _ = grade(tmp_path / "in", tmp_path / "out", "--gradebook", export)
    assert result.returncode == 0 and "no submission, left as they were: Doé, Jane; Li" in result.stdout
    assert (tmp_path / "out/gradebook.csv").read_text() == CANVAS.format(
        "8.00"
    ) and export.read_text() == CANVAS.format("")
