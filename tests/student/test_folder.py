"""`start` and `reset` on a work folder, without JupyterLab."""

import json
import os

import pytest

from helpers import cli, copies
from helpers.course import NOTEBOOKS
from helpers.student.folder import work_folder
from helpers.student.start import left_off_at, update
from tests.support import Lesson, command

NAME = "02_stable_shifting.ipynb"
MINE = "def softmax(logits):\n    return 'mine'"


@pytest.fixture
def work(tmp_path, monkeypatch):
    monkeypatch.setattr(cli.signal, "signal", lambda *_: None)
    monkeypatch.chdir(tmp_path)
    update(tmp_path / "my-work")
    return tmp_path / "my-work"


def older_edition(number="02"):
    lesson = Lesson(number, "notebooks")
    lesson.cells[0]["source"] += "\n\nA statement that was later corrected."
    lesson.document["metadata"][copies.STAMP] = {"fingerprint": copies.fingerprint(lesson.document)}
    return lesson


def test_work_copies_have_no_outputs_and_a_second_start_changes_nothing(work):
    made = {path: path.read_bytes() for path in work.glob("*.ipynb")}
    assert {path.name for path in made} == {path.name for path in NOTEBOOKS.glob("*.ipynb")}
    cells = [cell for data in made.values() for cell in json.loads(data)["cells"]]
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)
    assert update(work) == [f"Your notebooks are in {work} (0 newly copied)."]
    assert {path: path.read_bytes() for path in made} == made


def test_a_copy_that_was_only_run_is_refreshed(work):
    fresh = (work / NAME).read_bytes()
    older_edition().insert(3, "").save(work / NAME)
    assert "Updated, as you had not typed in them: 02." in update(work)
    assert (work / NAME).read_bytes() == fresh


@pytest.mark.parametrize(
    "data, words",
    [
        (lambda: older_edition().answer("softmax", MINE).data(), "newer version of lesson 02"),
        (lambda: older_edition().insert(3, "# a note").data(), "`softmax-course reset 02`"),
        (lambda: b'{"cells": [', "cannot be read"),
        (lambda: b"[]", "cannot be read"),
        (lambda: Lesson("02", "notebooks").answer("softmax", MINE).data(), None),
        (lambda: b'{"cells": [], "metadata": {}}', None),
    ],
)
def test_any_other_copy_is_left_as_it_is(work, data, words):
    (work / NAME).write_bytes(data())
    _, *said = update(work)
    assert (work / NAME).read_bytes() == data()
    assert [words in line for line in said] == ([True] if words else [])


def test_start_opens_the_notebook_that_was_saved_last(work):
    assert left_off_at(work) == "00_start_here.ipynb"
    Lesson("02", "notebooks").answer("softmax", MINE).save(work / NAME)
    os.utime(work / NAME, (2000, 2000))  # the untouched copies are all newer
    assert left_off_at(work) == NAME
    only_run = Lesson("01", "notebooks")
    only_run.document["metadata"]["language_info"]["version"] = "3.11.2"
    only_run.save(work / only_run.path.name)
    assert left_off_at(work) == only_run.path.name


@pytest.mark.parametrize("place", [".", "my-work", "my-work/notes", "my-work/notes/more"])
def test_the_work_folder_is_found_from_inside_it(work, monkeypatch, place):
    (work / "notes/more").mkdir(parents=True)
    (work / "my-work").mkdir()  # as the first release would make one
    monkeypatch.chdir(place)
    assert work_folder(None) == work


def test_so_is_one_with_another_name(tmp_path, monkeypatch):
    update(tmp_path / "ml")
    monkeypatch.chdir(tmp_path / "ml")
    assert work_folder(None) == tmp_path / "ml"


def test_reset_keeps_every_old_copy_and_shows_its_answers(work, capsys):
    fresh = (work / NAME).read_bytes()
    worked = Lesson("02", "notebooks").answer("softmax", MINE).data()
    for spelling, data in [("02", worked), ("2", b"half saved"), (NAME, b"")]:
        (work / NAME).write_bytes(data)
        assert cli.main(["reset", spelling]) == 0
        assert (work / NAME).read_bytes() == fresh
    assert {path.read_bytes() for path in work.glob("*.bak")} == {worked, b"half saved", b""}
    printed = capsys.readouterr().out
    assert MINE in printed
    assert "def logsumexp" not in printed


def test_reset_can_take_all_that_was_typed_into_the_new_edition(work, tmp_path):
    old = older_edition().insert(4, "a_cell_since_removed()")
    old.cells[4]["id"] = "removed-1"
    old.answer("logsumexp", "def logsumexp(an_older_stub): ...")
    old.document = copies.fresh(old.save(tmp_path / NAME))
    old.cells = old.document["cells"]
    old.cells[1]["source"] += "\nimport math"
    old.answer("softmax", MINE).answer("logsumexp", "def logsumexp(z): return 'mine'")
    old.insert(5, "# below the removed cell").insert(0, "# at the top").save(work / NAME)
    assert "`softmax-course reset 02 --keep`" in update(work)[1]

    assert cli.main(["reset", "02", "--keep"]) == 0
    wanted = Lesson("02", "notebooks").answer("softmax", MINE)
    wanted.cells[1]["source"] += "\nimport math"
    wanted.insert(wanted.at("def logsumexp(") + 1, "def logsumexp(z): return 'mine'")
    wanted.insert(4, "# below the removed cell").insert(0, "# at the top")
    merged = copies.load(work / NAME)["cells"]
    assert [cell["source"] for cell in merged] == [cell["source"] for cell in wanted.cells]
    assert len({cell["id"] for cell in merged}) == len(merged)
    assert [path.read_bytes() for path in work.glob("*.bak")] == [old.data()]
    assert len(update(work)) == 1


def test_it_does_not_guess_what_was_typed_in_a_copy_of_an_earlier_release(work, capsys):
    worked = older_edition().answer("softmax", MINE).save(work / NAME).read_bytes()
    assert cli.main(["reset", "02", "--keep"]) == 2
    assert "Leave out --keep" in capsys.readouterr().err
    assert (work / NAME).read_bytes() == worked


def test_nor_in_a_damaged_copy(work, capsys):
    (work / NAME).write_bytes(b"half saved")
    assert cli.main(["reset", "02", "--keep"]) == 2
    assert "cannot be read as a notebook" in capsys.readouterr().err
    assert (work / NAME).read_bytes() == b"half saved"


def test_reset_refuses_an_unknown_lesson_or_folder(work, capsys):
    assert cli.main(["reset", "77"]) == cli.main(["reset", "02", "elsewhere"]) == 2
    assert "Choose from 00, 01" in capsys.readouterr().err
    assert not list(work.glob("*.bak"))
    assert not os.path.exists("elsewhere")


def test_status_never_grades_a_backup(tmp_path):
    work = tmp_path / "my-work"
    Lesson("02").save(work / NAME)
    assert command("reset", "02", cwd=work).returncode == 0
    printed = command("status", cwd=work).stdout
    assert "softmax: not attempted" in printed
    assert "✓" not in printed
