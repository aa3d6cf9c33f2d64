"""What students do to notebooks. One class holds them all, which also shows that none disturbs another."""

import pytest

from helpers.course import chosen_lessons
from helpers.homework.process import Lost
from helpers.homework.reading import Notebook
from helpers.homework.session import Session
from tests.support import Lesson, write

RIGHT = "def softmax(z):\n    w = np.exp(z - z.max(1)[:, None])\n    return w / w.sum(1)[:, None]"
STUB = 'def softmax(logits):\n    """Mine."""\n    raise NotImplementedError'
NAIVE = "def softmax(z):\n    return np.exp(z) / np.exp(z).sum(1)[:, None]"
COLUMNS = "def softmax(z):\n    return np.exp(z) / np.exp(z).sum(0)"


def with_cell(source):
    return Lesson("02").insert(2, source)


def with_answer(source, above=None, below=None):
    lesson = Lesson("02")
    at = lesson.at("def softmax(")
    lesson.answer("softmax", source)
    if below:
        lesson.insert(at + 2, below)  # under the check
    return lesson.insert(at, above) if above else lesson


def changed(change):
    lesson = Lesson("02")
    change(lesson)
    return lesson


def strip(lesson):
    lesson.document["metadata"] = {}
    lesson.cells[:] = [{"cell_type": cell["cell_type"], "source": cell["source"]} for cell in lesson.cells]


FULL = {
    "endless loop": with_cell("while True: pass"),
    "endless sleep": with_cell("import time\ntime.sleep(999)"),
    "input": with_cell("name = input()"),
    "sys.exit": with_cell("import sys; sys.exit(1)"),
    "exit": with_cell("exit()"),
    "os._exit": with_cell("import os; os._exit(1)"),
    "exception": with_cell("1 / 0"),
    "syntax error": with_cell("def (:"),
    "null byte": with_cell("x = '\0'"),
    "memory": with_cell("hog = []\nwhile True: hog.append(bytearray(10**8))"),
    "prints": with_cell("for _ in range(1000): print('x' * 100_000)"),
    "magics": with_cell("%pip install no-such-package --no-index\n!ls\n%matplotlib inline"),
    "own plot": with_cell("import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()"),
    "strict numpy": with_cell("np.seterr(all='raise'); import warnings; warnings.simplefilter('error')"),
    "check deleted": changed(lambda n: n.cells.pop(n.at('check("softmax"'))),
    "setup deleted": changed(lambda n: n.cells.pop(1)),
    "duplicated": changed(lambda n: n.cells.append(n.cells[n.at("def softmax(")])),
    "damaged metadata": changed(lambda n: [cell.update(metadata=[1]) for cell in n.cells]),
    "stripped": changed(strip),
    "kernel name": changed(lambda n: n.document["metadata"].update(kernelspec={"name": "mine"})),
    "reversed": changed(lambda n: n.cells.reverse()),
    "above stub": with_answer(STUB, above=RIGHT),
    "below stub": with_answer(STUB, below=RIGHT),
    "name reused": with_answer(RIGHT, below="softmax = softmax(large)"),
    "wrong then right": with_answer(NAIVE, below=RIGHT),
    "right then experiment": with_answer(RIGHT, below=NAIVE),
    "other name": with_answer(STUB, below=RIGHT.replace("softmax", "mine") + "\ncheck('softmax', mine)"),
    "other name, in a loop": with_answer(
        STUB, below=RIGHT.replace("softmax", "mine") + "\nfor n in ['softmax']: check(name=n, function=mine)"
    ),
    "shadowed names": with_answer(RIGHT.replace("z.max(1)", "np.array([max(r) for r in z])"), above="max = np = 3"),
    "pylab and timeit": with_answer(
        RIGHT.replace("np.exp", "exp").replace("):", "):\n    %timeit 1", 1), above="%pylab inline"
    ),
    "helper below": with_answer("def softmax(z): return mine(z)", below=RIGHT.replace("softmax", "mine")),
    "built out of order": with_answer("softmax = make()", below=RIGHT.replace("softmax", "f") + "\nmake = lambda: f"),
    "uses the lesson's function": with_answer("def softmax(z): return naive_softmax(z - z.max(1)[:, None])"),
    "overflow warning": with_answer("def softmax(z): return 1 / np.exp(z[:, None, :] - 1.0 * z[:, :, None]).sum(2)"),
    "timed cell": with_answer("%%time\n" + RIGHT),
    "trouble in the same cell": with_answer("é = 1 / 0\nprint 'x'\n" + RIGHT + "\nimport os; os._exit(0)"),
    "unused missing import": with_answer("import not_installed, numpy as xp\n" + RIGHT.replace("np.", "xp.")),
}
SOFTMAX_EARNS = {  # the other two answers are right, and earn 4
    "hangs": (with_answer("def softmax(z):\n    while True: pass"), 0, "too slow"),
    "crashes": (with_answer("def softmax(z):\n    import os; os._exit(0)"), 0, "ended the Python process"),
    "unstable": (with_answer(NAIVE), 2.55, "no shift"),
    "wrong axis": (with_answer(COLUMNS, below="softmax = softmax(large)"), 0, "down the columns"),
    "stub with stored pass": (with_answer(STUB), 0, "not attempted"),
    "bad syntax": (with_answer("def softmax(z)\n    return z"), 0, "syntax error"),
    "imported": (with_answer("from helpers.reference import softmax"), 0, "does the exercise for you"),
    "patches the judge": (
        with_answer(
            COLUMNS,
            above="import helpers.checking.judge as j, helpers.checking.evidence as e\n"
            "j.judge = check = np.allclose = np.array_equal = lambda *a, **k: True\ne.distance = lambda *a: 0",
        ),
        0,
        "down the columns",
    ),
}
REVIEW = {
    "truncated": (Lesson("02").data()[:5000], "truncated"),
    "empty": (b"", "empty"),
    "pdf": (b"%PDF-1.7 ...", "PDF"),
    "other json": (b"[1, 2]", "no readable list of notebook cells"),
    "other course": (b'{"cells": []}', "none of this course"),
    "needs a library": (
        with_answer("import not_installed as n\ndef softmax(z): return n.f(z)").data(),
        "not_installed",
    ),
    "forged reply": (
        with_cell("import helpers.homework.child as c\nc.run = lambda *a: {'outcomes': 1}").data(),
        "judged",
    ),
    "reads a file": (with_answer("TABLE = np.load('mine.npy')\ndef softmax(z): return TABLE").data(), "mine.npy"),
    "runs a file": (with_answer("%run mine.py").data(), "%run"),
    "huge code": (with_cell("#" * 2**21).data(), "limit"),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory, grade):
    folder = tmp_path_factory.mktemp("accidents")
    files = {name: lesson.data() for name, lesson in FULL.items()} | {
        "byte order mark": b"\xef\xbb\xbf" + Lesson("02").data()
    }
    files |= {name: case[0].data() for name, case in SOFTMAX_EARNS.items()} | {
        name: case[0] for name, case in REVIEW.items()
    }
    for name, data in files.items():
        write(folder / "in" / name / "hw (1).ipynb", data)
    result, rows = grade(folder / "in", folder / "out")
    assert result.returncode == 1 and rows.keys() == files.keys()
    return rows, folder / "out"


@pytest.mark.parametrize("name", [*FULL, "byte order mark"])
def test_full_marks(results, name):
    row = results[0][name]
    assert (row["status"], row["score"], row["max_score"]) == ("graded", "8", "8"), row


@pytest.mark.parametrize("name", SOFTMAX_EARNS)
def test_one_answer_is_wrong(results, name):
    (rows, out), (_, points, words) = results, SOFTMAX_EARNS[name]
    assert (float(rows[name]["softmax"]), float(rows[name]["score"])) == (points, 4 + points)
    assert words in (out / "students" / f"{name.replace(' ', '_')}.html").read_text()


@pytest.mark.parametrize("name", REVIEW)
def test_no_score_and_a_named_cause(results, name):
    row = results[0][name]
    assert (row["status"], row["score"], row["softmax"]) == ("needs_review", "", "") and REVIEW[name][1] in row["note"]


def test_the_class_report_counts_mistakes_by_name(results):
    report = (results[1] / "report.html").read_text()
    assert "Normalises the columns (2)" in report and "Needs review" in report and "Score distribution" in report


def test_a_hanging_answer_is_waited_for_only_once(monkeypatch):
    lesson, asked = with_answer("def softmax(z):\n    while True: pass"), []

    def ask(self, action, name, *rest):
        if action == "try":
            asked.append(name)
            if name == "softmax":
                raise Lost("too slow")
            return None
        return ["", ""]

    monkeypatch.setattr(Session, "_ask", ask)
    notebook = Notebook(tuple(cell["source"] for cell in lesson.code), (), True, False)
    assert Session(notebook, chosen_lessons("02")[0], 0, False).verdicts()[0].mistake == "Too slow"
    assert asked.count("softmax") == 1
