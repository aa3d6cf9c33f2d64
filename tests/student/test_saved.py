"""Answers are taken from saved notebooks as students leave them."""

import json

import numpy as np
import pytest

from helpers import reference
from helpers.student import saved
from helpers.student.saved import from_saved
from tests.exercises.stored import CASES
from tests.support import Lesson

NAME = "02_stable_shifting.ipynb"
Z = np.array([[1000.0, 1001, 1000]])
RIGHT = """def softmax(z):
    e = np.exp(z - z.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)"""
WRONG = "def softmax(z):\n    return np.exp(z) / np.exp(z).sum(axis=1, keepdims=True)"
HELPED = "def softmax(z):\n    return shares(np.exp(z - top(z)))"
SHARES = "def shares(e):\n    return e / e.sum(axis=AXIS, keepdims=True)"
TOP = "top = lambda z: np.array([[max(row)] for row in z])"

WORKED = {
    "plain": [RIGHT],
    "helpers of their own, some below": [TOP, HELPED, "AXIS = 1", SHARES],
    "a helper spoiled later": [TOP, "AXIS = 1", SHARES, HELPED, "AXIS = 0"],
    "a later, worse version": [RIGHT, WRONG],
    "an earlier, worse version": [WRONG, RIGHT],
    "its name reused": [RIGHT, "softmax = softmax(np.ones((1, 2)))"],
    "a builtin shadowed": ["max = 3", TOP, "AXIS = 1", SHARES, HELPED],
    "another name": [RIGHT.replace("softmax", "mine"), "softmax = mine"],
    "magics": ["%%time\n" + RIGHT, "!echo hello\n%pip install nothing"],
    "a star import": ["from numpy import *", RIGHT.replace("np.", "")],
    "a guarded import": [
        "try:\n    import no_such_package as xp\nexcept ImportError:\n    import numpy as xp",
        RIGHT.replace("np.", "xp."),
    ],
    "broken cells": ["def oops(:", "1 / 0", "import no_such_package", "exit()", "\0", RIGHT],
    "hanging cells": ["while True: pass", "name = input()", "x = sum(iter(int, 1))", RIGHT],
    "a needed line that hangs": [
        "def forever():\n    while True: pass",
        "AXIS = forever()",
        "AXIS = input()",
        "AXIS = 1",
        TOP,
        SHARES,
        HELPED,
    ],
    "printing": [RIGHT.replace("    return", "    print(e)\n    return")],
}


def save(folder, cells, name=NAME):
    lesson = Lesson("02", "notebooks")
    place = lesson.at("def softmax(") + 1
    for source in reversed(cells):
        lesson.insert(place, source)
    return lesson.save(folder / name)


@pytest.mark.parametrize("habit", WORKED)
def test_a_passing_answer_is_found(tmp_path, habit, monkeypatch, capsys):
    monkeypatch.setattr(saved, "SECONDS", 0.5)
    save(tmp_path, WORKED[habit])
    answer = from_saved("softmax", tmp_path)
    assert answer.whose == f"your `softmax`, from {NAME}"
    np.testing.assert_allclose(answer.function(Z), reference.softmax(Z))
    assert capsys.readouterr().out == ""


def test_nothing_else_in_the_notebook_runs(tmp_path):
    trace = tmp_path / "ran"
    touch = f"open({str(trace)!r}, 'w')"
    save(tmp_path, [touch, f"e = {touch}", f"for np in [np]: {touch}", RIGHT, f"z = {touch}"])
    assert from_saved("softmax", tmp_path).is_yours and not trace.exists()


@pytest.mark.parametrize(
    "cells, reason",
    [
        ([], "yours is not written yet"),
        ([WRONG], "yours does not pass its check"),
        (["softmax = reference.softmax"], "yours does not pass its check"),
        (["def softmax(z):\n    while True: pass"], "yours does not pass its check"),
    ],
)
def test_otherwise_ours_is_used_with_the_reason(tmp_path, cells, reason, monkeypatch):
    monkeypatch.setattr(saved, "SECONDS", 0.2)
    save(tmp_path, cells)
    answer = from_saved("softmax", tmp_path)
    assert answer.function is reference.softmax and not answer.is_yours
    assert answer.whose.startswith(f"the course's `softmax`: {reason}")


@pytest.mark.parametrize("data", [b"", b'{"cells": [', b"[]", b'{"cells": [1]}', b"\xff\xfe\x00"])
def test_a_damaged_file_is_named(tmp_path, data):
    (tmp_path / NAME).write_bytes(data)
    assert f"{NAME} cannot be read" in from_saved("softmax", tmp_path).whose


def test_a_missing_file_and_a_syntax_error_are_named(tmp_path):
    assert f"{NAME} is not in this folder" in from_saved("softmax", tmp_path).whose
    Lesson("02", "notebooks").answer("softmax", "def softmax(z:").save(tmp_path / NAME)
    assert "no `softmax` that Python can read" in from_saved("softmax", tmp_path).whose


def test_a_copy_counts_and_so_does_a_file_saved_on_windows(tmp_path):
    save(tmp_path, [])
    copy = save(tmp_path, [RIGHT.replace("\n", "\r\n")], "02_stable_shifting (1).ipynb")
    copy.write_text(json.dumps(json.loads(copy.read_bytes())), "utf-8-sig")
    assert from_saved("softmax", tmp_path).whose.endswith(copy.name)


def test_an_answer_runs_on_the_students_own_earlier_one(tmp_path):
    lesson = Lesson("03")
    lesson.save(tmp_path / lesson.path.name)
    assert from_saved("cross_entropy", tmp_path).is_yours
    lesson.answer("log_softmax", "def log_softmax(z):\n    return z")
    lesson.save(tmp_path / lesson.path.name)
    assert not from_saved("cross_entropy", tmp_path).is_yours


@pytest.mark.parametrize("name", ["softmax", "masked_softmax", "cross_entropy", "logit_gradient"])
def test_notebooks_worked_in_the_first_release_give_their_answers(name):
    assert from_saved(name, CASES / "version_1").is_yours
