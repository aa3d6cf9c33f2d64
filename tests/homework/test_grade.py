"""The grade and status commands as a whole."""

import os
import re
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from helpers.exercises import by_name
from helpers.homework.output.results import inert
from helpers.questions import Choice, Written, of_lesson
from tests.homework.notebooks import NAIVE, RIGHT, with_answer
from tests.support import COMMAND, ROOT, Lesson, command, write, zipped

DETAILS = ["note", "name", "late", "handed_in"]


@pytest.mark.slow
def test_solutions_earn_everything_stubs_nothing_and_a_seed_repeats_the_run(tmp_path, grade):
    folders = ["solutions", "notebooks"]
    paths = [path for folder in folders for path in (ROOT / folder).glob("*.ipynb")]
    members = {f"{path.parent.name}/{path.name}": path.read_bytes() for path in paths}
    download = write(tmp_path / "all.zip", zipped(members))
    result, rows = grade(download, tmp_path / "first")
    most = str(sum(exercise.points for exercise in by_name().values()))
    assert result.returncode == 0 and [rows[name]["score"] for name in folders] == [most, "0"]
    assert list(rows["solutions"]) == [
        "student",
        "status",
        "score",
        "max_score",
        *by_name(),
        *DETAILS,
    ]

    seed = (tmp_path / "first" / "seed.txt").read_text().strip()
    assert seed not in (tmp_path / "first/students/solutions.html").read_text()
    grade(download, tmp_path / "again", "--seed", seed)
    assert (tmp_path / "again/report.html").read_text() == (
        tmp_path / "first/report.html"
    ).read_text()

    refused, kept = grade(download, tmp_path / "first", "--lessons", "2")
    assert refused.returncode == 2 and "already exists" in refused.stderr and kept == rows


def test_students_text_is_inert_and_zip_entries_go_nowhere(tmp_path, grade):
    source = "def chosen_share(*a): raise ValueError('<script>x</script>')"
    hostile = Lesson("00").answer("chosen_share", source).data()
    members = {
        "=1+1.ipynb": hostile,
        "<img src=x>.ipynb": hostile,
        "../../escape.ipynb": hostile,
        "-<b>.ipynb": b"{",
    }
    _, rows = grade(
        write(tmp_path / "a" / "b" / "in.zip", zipped(members)), tmp_path / "a" / "b" / "out"
    )
    assert set(rows) == {"'=1+1", "<img src=x>", "escape", "'-<b>"} and rows["'-<b>"][
        "note"
    ].startswith("'-")
    pages = "".join(path.read_text() for path in tmp_path.rglob("*.html"))
    assert (
        "&lt;script&gt;" in pages
        and "<script" not in pages
        and "<img" not in pages
        and "-<b>" not in pages
    )
    assert not list(tmp_path.rglob("*.ipynb"))
    assert inert("a; =1") == "a;' =1"


def test_a_students_module_in_the_current_folder_is_not_imported(tmp_path, grade):
    write(tmp_path / "in" / "pickle.py", b"raise SystemExit('imported')")
    Lesson("00").save(tmp_path / "in" / "ann.ipynb")
    assert grade(".", tmp_path / "out", cwd=tmp_path / "in")[1]["ann"]["score"] == "1"


def test_a_long_temporary_path_does_no_harm(tmp_path, grade):
    (tmp_path / ("t" * 100)).mkdir()
    environment = os.environ | {"TMPDIR": str(tmp_path / ("t" * 100))}
    assert (
        grade(Lesson("00").save(tmp_path / "ann.ipynb"), tmp_path / "out", env=environment)[1][
            "ann"
        ]["score"]
        == "1"
    )


@pytest.mark.slow
def test_ctrl_c_leaves_no_process_and_no_files(tmp_path, confinement):
    for number in range(4):
        Lesson("00").insert(2, "open('running', 'w')\nwhile True: pass").save(
            tmp_path / "in" / f"{number}.ipynb"
        )
    scratch = Path(tempfile.mkdtemp())
    arguments = [*COMMAND, "grade", tmp_path / "in", "--out", tmp_path / "out"]
    environment = os.environ | {"TMPDIR": str(scratch)}
    with psutil.Popen(
        arguments, env=environment, start_new_session=True, stderr=subprocess.PIPE
    ) as grader:
        while not any("running" in names for _, _, names in os.walk(scratch)):
            assert grader.poll() is None
            time.sleep(0.05)
        family = grader.children(recursive=True)
        os.killpg(grader.pid, signal.SIGINT)
        errors = grader.communicate()[1]  # returns once every process has closed this pipe
        assert grader.returncode == 130 and b"Traceback" not in errors
    for member in psutil.wait_procs(family, timeout=2)[1]:
        with suppress(psutil.NoSuchProcess):
            assert member.status() == "zombie"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in"]
    scratch.rmdir()  # raises unless it is empty


def test_a_child_that_is_killed_from_outside_is_no_zero(tmp_path, confinement):
    waits = RIGHT.replace("):", "):\n    open('running', 'w'); __import__('time').sleep(99)", 1)
    with_answer(waits).save(tmp_path / "ann.ipynb")
    arguments = [*COMMAND, "grade", tmp_path / "ann.ipynb", "--out", tmp_path / "out"]
    with psutil.Popen(arguments, stdout=subprocess.PIPE, text=True) as grader:
        while not (waiting := list(filter(is_waiting, grader.children(recursive=True)))):
            assert grader.poll() is None
            time.sleep(0.05)
        waiting[0].kill()
        assert "killed from outside" in grader.communicate()[0] and grader.returncode == 1


def is_waiting(process):
    with suppress(psutil.Error):
        return Path(process.cwd(), "running").exists()


def test_a_hard_coded_answer_is_shown_no_secret_case(tmp_path, grade):
    table = (
        "from helpers.checking.exercise import cases\nfrom helpers.exercises import find\n"
        "KNOWN = {repr(c.args): reference.softmax(*c.args) for c in cases(find('softmax'))}\n"
        "def softmax(z): return KNOWN.get(repr((z,)), z * 0.123).copy()"
    )
    with_answer(table).save(tmp_path / "ann.ipynb")
    for seed in (1, 2):
        _, rows = grade(tmp_path / "ann.ipynb", tmp_path / str(seed), "--seed", seed)
    first, second = ((tmp_path / f"{seed}/students/ann.html").read_text("utf-8") for seed in (1, 2))
    assert rows["ann"]["softmax"] == "0" and first == second and "other" in first


def test_the_report_collects_what_the_class_answered(tmp_path, grade):
    choice = next(one for one in of_lesson("02") if isinstance(one, Choice))
    written = next(one for one in of_lesson("02") if isinstance(one, Written))
    wrong = next(letter for letter in choice.replies if letter != choice.right)
    for name, letter in [("al", wrong), ("bo", wrong.upper()), ("cy", choice.right)]:
        said = f'respond("{choice.name}", "{letter}")\nrespond("{written.name}", "<b>{name} says")'
        Lesson("02", "notebooks").insert(999, said).save(tmp_path / "in" / f"{name}.ipynb")
    grade(tmp_path / "in", tmp_path / "out")
    report = (tmp_path / "out/report.html").read_text("utf-8")
    counts = re.findall(r'<div class="count"><div>(\w)( ✓)?</div>.*?</span> (\d)', report)
    assert counts == [(wrong, "", "2"), (choice.right, " ✓", "1")]
    assert "<b>bo:</b> &lt;b&gt;bo says" in report


@pytest.mark.skipif(not os.path.isdir("/dev/shm"), reason="needs a second file system")
def test_out_may_be_on_another_file_system_than_its_parent(tmp_path, grade):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as elsewhere:
        (tmp_path / "out").symlink_to(elsewhere)
        _, rows = grade(Lesson("00").save(tmp_path / "ann.ipynb"), tmp_path / "out")
        assert rows["ann"]["status"] == "graded" and len(os.listdir(elsewhere)) == 4


def test_status_shows_progress_and_changes_nothing(tmp_path):
    work = with_answer(NAIVE)
    path = work.save(tmp_path / "my-work" / "mine.ipynb")
    write(tmp_path / "my-work" / "broken.ipynb", b"{")
    result = command("status", cwd=tmp_path)
    assert result.returncode == 1 and path.read_bytes() == work.data()
    total = sum(cell["source"].startswith("check(") for cell in work.code)
    for words in [
        f"02 Stable shifting: {total - 1} of {total} passed",
        "no shift",
        "03 Cross-entropy: no notebook",
        "broken.ipynb is not",
    ]:
        assert words in result.stdout


@pytest.mark.parametrize(
    "options, words",
    [
        (["--lessons", "99"], "--lessons takes"),
        (["--seed", "-1"], "--seed"),
        ([], "no submissions"),
    ],
)
def test_bad_arguments(tmp_path, grade, options, words):
    result, _ = grade(tmp_path, tmp_path / "out", *options)
    assert result.returncode == 2 and words in result.stderr and not (tmp_path / "out").exists()
