"""The solved notebooks of each release still run, pass and earn all their points.

Those of 0.2.0 are stored with only their title and their code.
"""

import pytest

from helpers import questions
from helpers.copies import load
from helpers.questions.saved import assess, responses
from tests.exercises.stored import CASES
from tests.support import cards, write

RELEASES = {"version_1": (31, 74), "release_0.2.0": (46, 113)}  # exercises, and points


def notebooks(release):
    return sorted((CASES / release).glob("*.ipynb"))


@pytest.mark.slow
@pytest.mark.parametrize("release", RELEASES)
def test_they_run_and_their_checks_pass(tmp_path, release):
    results = [cards(path, tmp_path) for path in notebooks(release)]
    exercises, _ = RELEASES[release]
    assert [error for _, errors in results for error in errors] == []
    assert sum(len(passed) for passed, _ in results) == exercises


@pytest.mark.slow
@pytest.mark.parametrize("release", RELEASES)
def test_they_earn_all_their_points(tmp_path, grade, release):
    for path in notebooks(release):
        write(tmp_path / "in" / "ann" / path.name, path.read_bytes())
    result, rows = grade(tmp_path / "in", tmp_path / "out")
    _, points = RELEASES[release]
    assert result.returncode == 0
    assert rows["ann"]["score"] == rows["ann"]["max_score"] == str(points)


def test_their_answers_to_questions_are_still_right():
    cells = [cell for path in notebooks("release_0.2.0") for cell in load(path)["cells"]]
    said = {name: answer for cell in cells for name, answer in responses(cell["source"]).items()}
    assert len(said) == 153
    assert [name for name in said if not questions.find(name)] == []
    assert [name for name in said if assess(name, said[name]).right is False] == []
