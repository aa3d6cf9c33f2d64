"""From one hand-out to the next. Each runs its own code, as an installed one would."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from unittest import mock
from urllib.request import Request, urlopen

import pytest

from helpers.course import chosen_lessons
from helpers.publish.release import release
from tests.lab import started
from tests.student.test_folder import older_edition
from tests.support import ROOT, Lesson

NAME = "01_scores_to_distribution.ipynb"
# In place of JupyterLab, print which course its kernels would import.
WITHOUT_LAB = """
import os, sys
from unittest.mock import Mock
class Finder:
    def find_spec(self, name, *_):
        if name == "helpers.student.lab":
            from importlib.util import spec_from_loader
            return spec_from_loader(name, self)
    def create_module(self, spec):
        return Mock(serve=lambda *_, **__: print("kernels:", os.environ["PYTHONPATH"]))
    def exec_module(self, module):
        pass
sys.meta_path.insert(0, Finder())
from helpers.cli import main
sys.exit(main())
"""


@pytest.fixture(scope="module")
def zips(tmp_path_factory):
    out = tmp_path_factory.mktemp("weeks")
    for number in ("01", "02"):
        release(ROOT, chosen_lessons(number), out / number)
    return out


def unzipped(zips, number, place):
    with zipfile.ZipFile(zips / number / "student.zip") as archive:
        archive.extractall(place)
    return place / "softmax-course"


def run(*args, installed, cwd, home):
    places = {"JUPYTER_DATA_DIR": str(home), "JUPYTER_RUNTIME_DIR": str(home)}
    environment = os.environ | places | {"PYTHONPATH": str(installed)}
    arguments = [sys.executable, "-P", "-c", WITHOUT_LAB, *args]
    done = subprocess.run(arguments, cwd=cwd, env=environment, capture_output=True, check=False)
    return (done.stdout + done.stderr).decode()


def work_in(course):
    lesson = Lesson("01", "notebooks").insert(2, "mine = 1")
    return lesson.save(course / "my-work" / NAME).read_bytes()


@pytest.mark.slow
def test_work_follows_the_student_though_last_weeks_course_is_installed(zips, tmp_path):
    first = unzipped(zips, "01", tmp_path / "documents")
    second = unzipped(zips, "02", tmp_path / "downloads")
    options = {"installed": first, "home": tmp_path / "home"}
    run("start", cwd=first, **options)
    worked = work_in(first)

    assert "pip install -e ." in run("reset", "02", cwd=second, **options)
    said = run("start", cwd=second, **options)
    assert f"kernels: {second}" in said
    assert "newer version" not in said
    assert sorted(path.name[:2] for path in second.glob("my-work/*.ipynb")) == ["00", "01", "02"]
    assert (second / "my-work" / NAME).read_bytes() == worked
    assert (first / "my-work" / NAME).read_bytes() == worked

    assert f"moved on to {second / 'my-work'}" in run("start", cwd=first, **options)
    assert "cannot run 02_stable_shifting" in run("start", second / "my-work", cwd=first, **options)
    shutil.rmtree(first)
    options["installed"] = second
    assert "is a fresh copy" in run("reset", "01", cwd=second, **options)


def test_work_from_the_first_release_is_found_beside_the_new_folder(zips, tmp_path):
    first = unzipped(zips, "01", tmp_path / "student")
    second = unzipped(zips, "02", tmp_path / "student (1)")
    worked = work_in(first)
    home = tmp_path / "home"
    home.mkdir()
    still_open = home / "jpserver-1.json"
    still_open.write_text(json.dumps({"pid": os.getpid(), "root_dir": str(first / "my-work")}))
    assert "still running" in run("start", installed=second, cwd=second, home=home)
    still_open.unlink()
    assert "Copied your work" in run("start", installed=second, cwd=second, home=home)
    assert (second / "my-work" / NAME).read_bytes() == worked


@pytest.mark.slow
def test_an_earlier_lesson_is_corrected_and_graded_but_not_newly_copied(zips, tmp_path):
    course = unzipped(zips, "02", tmp_path)
    options = {"installed": course, "cwd": course, "home": tmp_path / "home"}
    run("start", **options)
    assert not (course / "my-work" / NAME).exists()
    older_edition("01").save(course / "my-work" / NAME)
    assert "Updated, as you had not typed in them: 01." in run("start", **options)
    assert "to_logits: not attempted" in run("status", **options)


@pytest.mark.slow
def test_work_outlives_a_folder_that_the_next_hand_out_replaces(zips, tmp_path):
    course = unzipped(zips, "01", tmp_path)
    home = tmp_path / "home"
    environment = {"PYTHONPATH": str(course)}
    notebook = Lesson("01", "notebooks").insert(2, "mine = 1").document
    with mock.patch.dict(os.environ, environment), started(None, home=home, cwd=course) as server:
        url = f"{server['url']}api/contents/{NAME}?token={server['token']}"
        body = json.dumps({"type": "notebook", "content": notebook}).encode()
        urlopen(Request(url, body, method="PUT")).close()
    saved = (course / "my-work" / NAME).read_bytes()
    assert b"mine = 1" in saved
    assert "[I " not in server["log"]

    options = {"installed": course, "cwd": course, "home": home}
    run("reset", "01", **options)
    run("start", **options)
    shutil.rmtree(course)
    unzipped(zips, "02", tmp_path)
    assert "were restored" in run("start", **options)
    assert (course / "my-work" / NAME).read_bytes() == saved
