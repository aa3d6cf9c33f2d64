"""The way back to the LMS. The imitations follow the two systems' source code."""

import csv
import re
import zipfile

import pytest

from helpers.course import Refusal
from helpers.homework.intake.files import Entry
from helpers.homework.intake.layouts import uploads
from helpers.homework.intake.students import gather
from helpers.homework.marking.marks import Marks
from helpers.homework.output import gradebook
from helpers.homework.output.results import Result, result_of
from tests.support import Lesson, worth, write

CANVAS = (
    "Student,ID,Section,Softmax (77)\n    Points Possible,,,8.00\n"
    '"Doé, Jane",11,A,{}\n"Doé, Jane",12,A,\nLi,13,A,\n'
)
MOODLE = (
    "\ufeffID,Vollständiger Name,Status,Bewertung,Bestwertung,Änderbar\r\n"
    'Teilnehmer/in11,Jane,abgegeben,{},"100,00",Ja\r\n'
    'Teilnehmer/in12,Jo,abgegeben,"5,00","100,00",Ja\r\n'
)
GROUPS = (
    "Identifier,Full name,Status,Group,Grade,Maximum grade,Grade can be changed,Last modified\n"
    'Participant 1,Al,Submitted for grading - 2 days late,Team_Red,,8,Yes,"2 May 2026, 9:30 AM"\n'
    'Participant 2,Bo,Draft (not submitted),Team_Red,,8,Yes,"2 May 2026, 9:30 AM"\n'
    "Participant 3,Cy,No submission,Team Blue,,8,Yes,-\n"
)
FILES = {"canvas": "doéjane_11_5_hw.ipynb", "moodle": "Jane_11_assignsubmission_file_hw.ipynb"}


@pytest.fixture
def fill(tmp_path):
    """Give 6.5 of 8 to whoever handed in `name`. Sets `fill.problems` and `fill.students`."""

    def filled(text, layout, name=None, assignment=None, replace=None, encoding="utf-8"):
        path = write(tmp_path / "in.csv", text.encode(encoding))
        column = gradebook.read_gradebook(path, assignment)
        found = uploads([Entry(tuple((name or FILES[layout]).split("/")), path)], layout)
        filled.students = gather(found, column.lms, column.persons)
        results = [Result(one, "", 6.5, {}, {}, [], [], "", False, "") for one in filled.students]
        ids = gradebook.replaceable(replace, filled.students)
        filled.problems = " ".join(gradebook.fill(column, results, 8, ids).problems)
        column.sheet.write(tmp_path / "out.csv")
        return (tmp_path / "out.csv").read_bytes().decode(encoding)

    return filled


@pytest.mark.parametrize(
    "saved",
    [
        str,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace('"Doé, Jane"', "Jane").replace(",", ";"),
        lambda text: text.replace("Points Possible", "Mögliche\xa0Punkte").replace("8.00", "8E+00"),
        lambda text: text.replace(",11,", ",11.0,").replace("Li,13,A,", "Li,13,A,N/A"),
        lambda text: "Week 3\n\n" + text.replace("Student,ID", "STUDENT,id") + ",,,\n",
    ],
)
def test_canvas_changes_one_cell(fill, saved):
    assert fill(saved(CANVAS.format("")), "canvas") == saved(CANVAS.format("6.50"))
    assert not fill.problems


def test_a_legacy_encoding_passes_through(fill):
    assert fill(CANVAS.format(""), "canvas", encoding="cp1252") == CANVAS.format("6.50")


@pytest.mark.parametrize("old", ["7", "0", "EX", "N/A"])
def test_what_a_cell_holds_stays_until_it_is_to_be_replaced(fill, old):
    assert fill(CANVAS.format(old), "canvas", assignment="77") == CANVAS.format(old)
    assert f"Doé, Jane (11) has {old}, new 6.50" in fill.problems
    for names in ([], ["11"], ["jane doé"]):
        new = fill(CANVAS.format(old), "canvas", assignment="softmax", replace=names)
        assert new == CANVAS.format("6.50") and not fill.problems
    with pytest.raises(Refusal, match="names 0 students"):
        fill(CANVAS.format(old), "canvas", replace=["Li"])


def test_the_same_grade_is_no_conflict(fill):
    assert fill(CANVAS.format("6.5"), "canvas", assignment="77") == CANVAS.format("6.5")
    assert not fill.problems


def test_a_locked_row_and_a_maximum_of_zero_stay(fill):
    locked = MOODLE.format("").replace("Ja\r", "Nein\r", 1)
    assert fill(locked, "moodle") == locked and "locked" in fill.problems
    assert ",,,0\n" in fill(CANVAS.format("").replace("8.00", "0"), "canvas")
    assert "Points Possible has 0, new 8" in fill.problems


def test_another_assignments_grades_get_one_new_column_beside_them(fill):
    added = fill(CANVAS.format("3"), "canvas")
    ends = [line.split(",")[-2:] for line in added.splitlines()[:3]]
    assert ends == [["Softmax (77)", "softmax-course"], ["8.00", "8"], ["3", "6.50"]]
    assert fill(added, "canvas") == fill(added, "canvas", assignment="softmax-course") == added
    with pytest.raises(Refusal, match="--assignment"):
        fill(added.replace("softmax-course", "softmax-course (78)"), "canvas")
    with pytest.raises(Refusal, match=r"these: Softmax \(77\)"):
        fill(CANVAS, "canvas", assignment="Quiz")


def test_scores_are_scaled_to_the_maximum(fill):
    assert fill(MOODLE.format(""), "moodle") == MOODLE.format('"81,25"')
    assert ",11,A,13.00" in fill(CANVAS.format("").replace("8.00", "16"), "canvas")


def test_ids_are_text(fill):
    text = CANVAS.replace(",11,", ",21070000000012345,").replace(",12,", ",21070000000012344,")
    name = "doéjane_21070000000012345_5_hw.ipynb"
    assert fill(text.format(""), "canvas", name) == text.format("6.50")


@pytest.mark.parametrize(
    "folder, row", [("doéjane (11)", 2), ("li", 4), ("13", 4), ("Jane Doé", 0)]
)
def test_a_folder_finds_the_row_that_it_names(fill, folder, row):
    lines = fill(CANVAS.format(""), "plain", f"{folder}/hw.ipynb").splitlines()
    assert [at for at, line in enumerate(lines) if "6.50" in line] == ([row] if row else [])
    assert bool(fill.problems) == (not row)


def test_ids_from_another_lms_never_match(fill):
    assert fill(CANVAS.format(""), "moodle") == CANVAS.format("") and "Jane" in fill.problems


def test_a_moodle_group_reaches_its_members_and_not_the_participant_with_its_id(fill):
    text = fill(GROUPS, "moodle", "Team Red_3_assignsubmission_file/hw.ipynb")
    assert [row[4] for row in csv.reader(text.splitlines())] == ["Grade", "6.50", "6.50", ""]
    al, bo = (result_of(one, "", Marks()) for one in fill.students)
    assert (al.late, bo.late, al.handed_in) == (True, False, "2 May 2026, 9:30 AM")
    assert "draft" in bo.student.alerts[0] and not al.student.alerts


def test_a_groups_late_folder_reaches_every_member(fill):
    assert fill(GROUPS, "plain", "team red/hw.ipynb").count("6.50") == 2 and not fill.problems


def test_a_canvas_group_with_a_number_reaches_the_member_named_and_is_pointed_out(fill):
    lines = fill(CANVAS.format(""), "canvas", "team_11_13_501_hw.ipynb").splitlines()
    assert lines[2].endswith(",") and lines[4].endswith("6.50")
    assert "group" in fill.students[0].alerts[0]


def test_blind_marking_has_no_names(fill):
    blind = "Identifier,Status,Grade,Maximum grade\nParticipant 11,No submission,,8\n"
    assert ",6.50," in fill(blind, "moodle", "Participant_11_assignsubmission_file_hw.ipynb")
    assert fill.students[0].name == "Participant (11)"


@pytest.mark.parametrize(
    "text, words",
    [
        ("", "neither"),
        ("name,mark\nJo,1\n", "neither"),
        (MOODLE.replace('"100,00"', '"good\nbad"'), "on a scale"),
        (CANVAS.replace("8.00", "n/a"), "no number"),
        (CANVAS.replace(",11,", ",2.107E+16,"), "rounded the id"),
    ],
)
def test_a_file_that_cannot_be_filled_is_refused_with_the_cause(fill, text, words):
    with pytest.raises(Refusal, match=words):
        fill(text.format(""), "canvas")


@pytest.mark.slow
def test_a_term_on_canvas(tmp_path, grade):
    Lesson("02").save(tmp_path / "in" / "doéjane_LATE_11_5_2.ipynb")
    Lesson("03").save(tmp_path / "late" / "doéjane (11)" / "3.ipynb")
    most = worth("02", "03")
    export = CANVAS.replace("8.00", str(most))
    options = ["--lessons", "02,03", "--assignment", "77", "--gradebook"]
    blank = write(tmp_path / "in" / "export.csv", export.format("").encode())
    result, rows = grade(tmp_path / "in", tmp_path / "first", *options, blank)
    first = tmp_path / "first/gradebook.csv"
    assert result.returncode == 0 and "left as they were: Doé, Jane; Li" in result.stdout
    assert first.read_text("utf-8") == export.format(f"{worth('02')}.00")
    assert [rows["doéjane (11)"][key] for key in ("name", "late")] == ["Doé, Jane", "late"]
    assert (tmp_path / "first/grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")

    with zipfile.ZipFile(tmp_path / "first/feedback.zip") as archive:
        [name] = archive.namelist()
        assert "<h1>Doé, Jane</h1>" in archive.read(name).decode()
    # Canvas takes the first two whole numbers between underscores as the user and the attachment.
    assert [part for part in name.split("_") if part.isdigit()][:2] == ["11", "5"]

    result, _ = grade(tmp_path / "late", tmp_path / "alone", *options, first)
    assert result.returncode == 1 and "Kept:" in result.stdout
    assert (tmp_path / "alone/gradebook.csv").read_bytes() == first.read_bytes()

    sources = [tmp_path / "in", tmp_path / "late"]
    result, rows = grade(sources, tmp_path / "both", *options, first, "--replace", "11")
    assert result.returncode == 0 and list(rows) == ["doéjane (11)"]
    assert (tmp_path / "both/gradebook.csv").read_text("utf-8") == export.format(f"{most}.00")


@pytest.mark.slow
def test_moodles_feedback_goes_to_participants_and_never_to_a_groups_id(tmp_path, grade):
    Lesson("00").save(tmp_path / "in" / "Team Red_3_assignsubmission_file" / "hw.ipynb")
    result, _ = grade(tmp_path / "in", tmp_path / "without")
    assert "worksheet" in result.stdout and not (tmp_path / "without/feedback.zip").exists()
    grade(
        tmp_path / "in", tmp_path / "out", "--gradebook", write(tmp_path / "w.csv", GROUPS.encode())
    )
    with zipfile.ZipFile(tmp_path / "out/feedback.zip") as archive:
        # Moodle splits a name into five: a name, the participant, a plugin's two words, a file.
        parts = [name.split("_", 4)[1:] for name in archive.namelist()]
    assert parts == [[id, "assignsubmission", "file", "feedback.html"] for id in "12"]
    assert re.search(r"late · 2 May", (tmp_path / "out/report.html").read_text("utf-8"))
