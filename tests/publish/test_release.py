import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from helpers import check
from helpers.course import Refusal, chosen_lessons
from helpers.exercises import find
from helpers.publish.build import read, tidy
from helpers.publish.handout import package_files
from helpers.publish.nbgrader import for_nbgrader
from helpers.publish.release import PROJECT, release
from tests.support import COMMAND, ROOT, Lesson, define, nbgrader, require, write

NAME = "02_stable_shifting.ipynb"
NAIVE = "def softmax(z): return np.exp(z) / np.exp(z).sum(1)[:, None]"
(WARM_UP, LESSON) = chosen_lessons("00,02")


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    out = tmp_path_factory.mktemp("release")
    release(ROOT, [LESSON], out)
    return out


@pytest.fixture(scope="module")
def course(released, tmp_path_factory):
    place = tmp_path_factory.mktemp("unzipped")
    with zipfile.ZipFile(released / "student.zip") as archive:
        archive.extractall(place)
    return place / "softmax-course"


def test_the_student_zip_runs_alone(course):
    top = {path.name for path in course.iterdir()}
    assert top == {"helpers", "notebooks", "README.md", *PROJECT}
    environment = os.environ | {"PYTHONPATH": str(course), "PYTHONDONTWRITEBYTECODE": "1"}
    status = [*COMMAND, "status", "notebooks"]
    printed = subprocess.check_output(status, cwd=course, env=environment, encoding="utf-8")
    count = sum(len(lesson.exercises) for lesson in chosen_lessons("00,01,02"))
    assert f"0 of {count} exercises passed" in printed


def test_it_holds_nothing_of_later_lessons_or_of_the_instructors(course):
    names = [path.relative_to(course).as_posix() for path in course.rglob("*")]
    assert set(re.findall(r"lesson_(\d+)", " ".join(names))) == {"00", "01", "02"}
    assert [name for name in names if re.search(r"publish|pretrained|\.pyc", name)] == []
    assert "helpers/pretrained/model.py" in package_files(ROOT, "13")

    later = chosen_lessons(None)[3:]
    answers = {f"def {exercise.name}(" for lesson in later for exercise in lesson.exercises}
    for path in course.glob("helpers/**/*.py"):
        if path.parent.name != "reference":
            lines = path.read_text("utf-8").splitlines()
            assert [line for line in lines if line.startswith(tuple(answers))] == [], path


def test_its_notebooks_give_nothing_away_and_link_only_to_each_other(course):
    links = set()
    for path in course.glob("notebooks/*"):
        for cell in read(path).cells:
            assert not cell.get("outputs")
            assert not cell.get("execution_count")
            assert "BEGIN SOLUTION" not in cell.source
            links.update(re.findall(r"\]\((?!http|#|attachment:)([^)#]+)", cell.source))
    assert NAME in links
    assert links <= {NAME, f"{WARM_UP.notebook}.ipynb"}


def test_nbgraders_sources_have_no_outputs_and_no_answers_to_questions(released):
    code = [cell for cell in read(released / "nbgrader" / NAME).cells if cell.cell_type == "code"]
    assert not any(cell.outputs or cell.execution_count for cell in code)
    asked = [cell.source for cell in code if "respond(" in cell.source]
    assert asked
    assert all(source.endswith('", ...)') for source in asked)


def test_a_worked_student_notebook_is_never_released(tmp_path):
    for folder in ("solutions", "notebooks"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for name in PROJECT:
        shutil.copy(ROOT / name, tmp_path)
    Lesson("02", "notebooks").answer("softmax", NAIVE).save(tmp_path / "notebooks" / NAME)
    with pytest.raises(Refusal, match=f"{NAME} does not match"):
        release(tmp_path, [LESSON], tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
def test_gradescopes_own_script_grades_a_submission(released, tmp_path):
    with zipfile.ZipFile(released / "gradescope.zip") as archive:
        archive.extractall(tmp_path / "source")
        for name in ("setup.sh", "run_autograder"):
            assert archive.getinfo(name).external_attr >> 16 & 0o111
    script = Path(shutil.copy(tmp_path / "source/run_autograder", tmp_path))
    script.chmod(0o755)

    def results(data):
        write(tmp_path / "submission" / "hw.ipynb", data)
        path = f"{Path(sys.executable).parent}:{os.defpath}"
        subprocess.run([script], cwd=tmp_path, env=os.environ | {"PATH": path}, check=True)
        return json.loads((tmp_path / "results/results.json").read_text())

    report = results(Lesson("02").answer("softmax", NAIVE).data())
    naive = check("softmax", define(NAIVE, "softmax"))
    assert 0 < naive.score < naive.max_score
    expected = {item.name: (item.points, item.points, "passed") for item in LESSON.exercises}
    expected["softmax"] = naive.score, naive.max_score, "failed"
    tests = {test["name"]: test for test in report["tests"]}
    assert {n: (t["score"], t["max_score"], t["status"]) for n, t in tests.items()} == expected
    assert report["score"] == pytest.approx(sum(score for score, _, _ in expected.values()))
    assert report["stdout_visibility"] == "hidden"
    assert naive.message[:30] in tests["softmax"]["output"]
    report = results(b"{")
    assert "score" not in report
    assert "not valid JSON" in report["output"]


@pytest.mark.slow
def test_nbgrader_hides_what_is_marked_and_gives_marks_to_right_answers_only(tmp_path):
    require(importlib.util.find_spec("nbgrader"), "nbgrader: uv sync --group nbgrader")
    solved = read(ROOT / "solutions" / NAME)
    solved.cells += [
        new_markdown_cell("Why?\n### BEGIN SOLUTION\nsecret\n### END SOLUTION"),
        new_markdown_cell("Draw it.\n=== BEGIN MARK SCHEME ===\nsecret\n=== END MARK SCHEME ==="),
        new_code_cell("### BEGIN HIDDEN TESTS\nassert 'secret'\n### END HIDDEN TESTS"),
        new_code_cell(
            "def f():\n  # BEGIN SOLUTION\n  # DRAFT: draft\n  'secret'\n  # END SOLUTION"
        ),
    ]
    source = for_nbgrader(tidy(solved), NAME)
    write(tmp_path / "source/hw" / NAME, nbformat.writes(source).encode())
    nbgrader(tmp_path, "generate_assignment", "hw")
    handed_out = read(tmp_path / "release/hw" / NAME)
    assert not any("secret" in cell.source for cell in handed_out.cells[-4:])
    assert "# draft" in handed_out.cells[-1].source

    right = next(cell.source for cell in solved.cells if cell.source.startswith("def softmax("))
    for student, answer in [("right", right), ("naive", NAIVE)]:
        next(c for c in handed_out.cells if c.source.startswith("def softmax(")).source = answer
        write(tmp_path / f"submitted/{student}/hw" / NAME, nbformat.writes(handed_out).encode())
    nbgrader(tmp_path, "autograde", "hw")

    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{tmp_path}/gradebook.db") as book:
        assert book.find_submission("hw", "right").score == find("softmax").points
        assert book.find_submission("hw", "naive").score == 0
        assert book.find_assignment("hw").max_score == sum(item.points for item in LESSON.exercises)
