"""The grade and status commands as a whole."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from helpers.exercises import by_name
from helpers.homework import child, process
from helpers.homework.reports import _inert
from tests.support import COMMAND, ROOT, Lesson, command, write, zipped


def test_every_solution_earns_full_marks_every_stub_none_and_a_seed_repeats_the_run(tmp_path, grade):
    folders = ["solutions", "notebooks"]
    members = {
        f"{folder}/{path.name}": path.read_bytes() for folder in folders for path in (ROOT / folder).glob("*.ipynb")
    }
    download = write(tmp_path / "all.zip", zipped(members))
    result, rows = grade(download, tmp_path / "first")
    most = str(sum(exercise.points for exercise in by_name().values()))
    assert result.returncode == 0 and [rows[name]["score"] for name in folders] == [most, "0"]
    assert list(rows["solutions"]) == ["student", "status", "score", "max_score", *by_name(), "note"]

    seed = (tmp_path / "first" / "seed.txt").read_text().strip()
    assert seed not in (tmp_path / "first/students/solutions.html").read_text()
    grade(download, tmp_path / "again", "--seed", seed)
    assert (tmp_path / "again/report.html").read_text() == (tmp_path / "first/report.html").read_text()

    refused, kept = grade(download, tmp_path / "first", "--lessons", "2")
    assert refused.returncode == 2 and "already exists" in refused.stderr and kept == rows


def test_students_text_is_inert_and_zip_entries_go_nowhere(tmp_path, grade):
    hostile = Lesson("00").answer("chosen_share", "def chosen_share(*a): raise ValueError('<script>x</script>')").data()
    members = {"=1+1.ipynb": hostile, "<img src=x>.ipynb": hostile, "../../escape.ipynb": hostile, "-<b>.ipynb": b"{"}
    _, rows = grade(write(tmp_path / "a" / "b" / "in.zip", zipped(members)), tmp_path / "a" / "b" / "out")
    assert set(rows) == {"'=1+1", "<img src=x>", "escape", "'-<b>"} and rows["'-<b>"]["note"].startswith("'-")
    pages = "".join(path.read_text() for path in tmp_path.rglob("*.html"))
    assert "&lt;script&gt;" in pages and "<script" not in pages and "<img" not in pages and "-<b>" not in pages
    assert not list(tmp_path.rglob("*.ipynb"))
    assert _inert("a; =1") == "a;' =1"


def test_a_students_module_in_the_current_folder_is_not_imported(tmp_path, grade):
    write(tmp_path / "in" / "pickle.py", b"raise SystemExit('imported')")
    Lesson("00").save(tmp_path / "in" / "ann.ipynb")
    assert grade(".", tmp_path / "out", cwd=tmp_path / "in")[1]["ann"]["score"] == "1"


def test_a_long_temporary_path_does_no_harm(tmp_path, grade):
    (tmp_path / ("t" * 100)).mkdir()
    environment = os.environ | {"TMPDIR": str(tmp_path / ("t" * 100))}
    assert grade(Lesson("00").save(tmp_path / "ann.ipynb"), tmp_path / "out", env=environment)[1]["ann"]["score"] == "1"


def test_ctrl_c_leaves_no_process_and_no_files(tmp_path, confinement):
    for number in range(4):
        Lesson("00").insert(2, "open('running', 'w')\nwhile True: pass").save(tmp_path / "in" / f"{number}.ipynb")
    scratch = Path(tempfile.mkdtemp())
    arguments = [*COMMAND, "grade", tmp_path / "in", "--out", tmp_path / "out"]
    environment = os.environ | {"TMPDIR": str(scratch)}
    with psutil.Popen(arguments, env=environment, start_new_session=True, stderr=subprocess.PIPE) as grader:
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


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's process states")
def test_waiting_for_a_busy_processor_is_not_charged(monkeypatch):
    monkeypatch.setattr(child, "SECONDS", 0)
    session = process.Process(confined=False)
    try:
        monkeypatch.setattr(psutil.Process, "status", lambda _: "running")  # ready to run, and using no time
        assert session.ask("execute", "import time; time.sleep(0.8)", 1) == ["", ""]
        monkeypatch.setattr(psutil.Process, "status", lambda _: "sleeping")
        with pytest.raises(process.Lost, match="too slow"):
            session.ask("execute", "time.sleep(60)", 1)
    finally:
        session.close()


def test_status_shows_progress_and_changes_nothing(tmp_path):
    work = Lesson("02").answer("softmax", "def softmax(z): return np.exp(z) / np.exp(z).sum(1)[:, None]")
    path = work.save(tmp_path / "my-work" / "mine.ipynb")
    write(tmp_path / "my-work" / "broken.ipynb", b"{")
    result = command("status", cwd=tmp_path)
    assert result.returncode == 1 and path.read_bytes() == work.data()
    for words in [
        "02 Stable shifting: 2 of 3 passed",
        "no shift",
        "03 Cross-entropy: no notebook",
        "broken.ipynb is not",
    ]:
        assert words in result.stdout


@pytest.mark.parametrize(
    "options, words", [(["--lessons", "09"], "--lessons takes"), (["--seed", "-1"], "--seed"), ([], "no submissions")]
)
def test_bad_arguments(tmp_path, grade, options, words):
    result, _ = grade(tmp_path, tmp_path / "out", *options)
    assert result.returncode == 2 and words in result.stderr and not (tmp_path / "out").exists()
