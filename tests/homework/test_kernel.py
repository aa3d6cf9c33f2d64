"""Habits, combined by chance: `grade` against the cards of a real kernel."""

import random

import pytest

from tests.homework.notebooks import COLUMNS, RIGHT, with_answer
from tests.support import cards, worth, write

CHECK = 'check("softmax", softmax)'


def above(*sources):
    return lambda cells, files: [*sources, *cells]


def below(*sources):
    return lambda cells, files: [*cells, *sources]


def rewritten(old, new, *sources):
    return lambda cells, files: [*sources, *(cell.replace(old, new) for cell in cells)]


def from_a_module(cells, files):
    files["tools.py"] = "import numpy\nexp = numpy.exp"
    return rewritten("np.exp", "tools.exp", "import tools")(cells, files)


HABITS = [
    above("from __future__ import annotations"),
    above("%load_ext autoreload\n%autoreload 2"),
    above("import not_installed", "!echo hello", "np.exp?"),
    above("import asyncio\nawait asyncio.sleep(0)"),
    below("softmax = None", "del np"),
    below(COLUMNS),
    rewritten("def softmax", "%%time\ndef softmax"),
    rewritten("def softmax", "@keep\ndef softmax", "def keep(f):\n    return lambda *a: f(*a)"),
    rewritten("np.exp", "E", "np.exp", "E = _"),
    rewritten("np.exp", "SET['f']", "SET = {}", "for k in 'f':\n    SET[k] = np.exp"),
    rewritten("np.exp", "made.f", "%%writefile made.py\nfrom numpy import exp as f", "import made"),
    rewritten("np.exp", "Box().f", "class Box:\n    f = staticmethod(np.exp)"),
    rewritten("np.exp", "late", "def bind():\n    global late\n    late = np.exp", "bind()"),
    rewritten("np.exp", "(naive_softmax and np.exp)"),
    rewritten("):\n", "):\n    display(z, clear=False)\n"),
    rewritten(CHECK, 'for f in [softmax]:\n    display(test("soft" + "max", f))', "test = check"),
    rewritten("softmax(z)", "softmax(z, *, unused=print)"),
    from_a_module,
]


def combined(rng):
    cells, files = [rng.choice([RIGHT, RIGHT, RIGHT, COLUMNS]), CHECK], {}
    for habit in rng.sample(HABITS, 4):
        cells = habit(cells, files)
    lesson = with_answer("pass")
    at = lesson.at(CHECK)
    del lesson.cells[at]
    for source in reversed(cells):
        lesson.insert(at, source)
    lesson.cells[:] = [cell for cell in lesson.cells if "explore." not in cell["source"]]
    return lesson, files


@pytest.mark.slow
def test_grade_agrees_with_the_cards_of_a_kernel(tmp_path, grade):
    passed = {}
    for seed in range(16):
        lesson, files = combined(random.Random(seed))
        for place in ("in", "kernel"):
            path = lesson.save(tmp_path / place / f"s{seed}" / "hw.ipynb")
            for name, text in files.items():
                write(path.with_name(name), text.encode())
        passed[f"s{seed}"], _ = cards(path, path.parent)
    _, rows = grade(tmp_path / "in", tmp_path / "out", "--lessons", "02")
    assert 4 < sum("softmax" in names for names in passed.values()) < 16
    for student, names in passed.items():
        assert rows[student]["status"] == "graded", rows[student]
        points = worth("softmax") if "softmax" in names else 0
        assert rows[student]["softmax"] == str(points), student
