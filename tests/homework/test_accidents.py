"""What students do to notebooks. One class holds them all, and none may disturb another."""

import json

import pytest

from helpers import check
from tests.exercises.stored import CASES
from tests.homework.notebooks import (
    COLUMNS,
    MINE,
    NAIVE,
    RIGHT,
    STUB,
    changed,
    with_answer,
    with_cell,
    written_with,
)
from tests.support import Lesson, define, worth, write

USES_SOFTMAX = "def masked_softmax(z, ok): return softmax(np.where(ok, z, -np.inf))"
NEW_SYNTAX = RIGHT.replace("softmax(z)", "softmax(z) with z")  # which no Python has yet
TYPO = "def softmax(logits): return logitz"
COMPARES = RIGHT.replace(
    "return w / w.sum(1)[:, None]",
    "p = w / w.sum(1)[:, None]\n"
    "    if not np.allclose(p, reference.softmax(z)): raise ValueError\n    return p",
)


def strip(lesson):
    lesson.document["metadata"] = {}
    lesson.cells[:] = [{key: cell[key] for key in ("cell_type", "source")} for cell in lesson.cells]


def drop_logsumexp(lesson):
    lesson.cells[:] = [cell for cell in lesson.cells if "logsumexp" not in cell["source"]]


def to_markdown(lesson):
    lesson.cells[lesson.at("def softmax(")]["cell_type"] = "markdown"


def spoil(lesson):
    lesson.cells[lesson.at("def softmax(")]["source"] = COLUMNS


def store_syntax_error(lesson):
    error = {"output_type": "error", "ename": "SyntaxError"}
    lesson.cells[lesson.at("def softmax(")]["outputs"] = [error]


def store_failure(lesson):
    card = {"text/plain": repr(check("softmax", define(TYPO, "softmax")))}
    lesson.cells[lesson.at('check("softmax"')]["outputs"] = [{"data": card}]


def draft():
    lesson = Lesson("02", "notebooks")
    lines = lesson.cells[lesson.at("def masked_softmax(")]["source"].splitlines()
    return "\n".join(line for line in lines if "raise" not in line)


FULL = {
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
    "strict": with_cell("np.seterr(all='raise'); import warnings; warnings.simplefilter('error')"),
    "check deleted": changed(lambda n: n.cells.pop(n.at('check("softmax"'))),
    "setup deleted": changed(lambda n: n.cells.remove(n.code[0])),
    "duplicated": changed(lambda n: n.cells.append(n.cells[n.at("def softmax(")])),
    "damaged metadata": changed(lambda n: [cell.update(metadata=[1]) for cell in n.cells]),
    "stripped": changed(strip),
    "kernel name": changed(lambda n: n.document["metadata"].update(kernelspec={"name": "mine"})),
    "reversed": changed(lambda n: n.cells.reverse()),
    "above stub": with_answer(STUB, above=RIGHT).answer("masked_softmax", USES_SOFTMAX),
    "below stub": with_answer(STUB, below=RIGHT),
    "name reused": with_answer(RIGHT, below="softmax = softmax(np.eye(2))").answer(
        "masked_softmax", USES_SOFTMAX
    ),
    "wrong then right": with_answer(NAIVE, below=RIGHT),
    "right then experiment": with_answer(f"{RIGHT}\n{NAIVE}"),
    "other name": with_answer(STUB, below=f"{MINE}\ncheck('softmax', mine)"),
    "shadowed names": with_answer(
        RIGHT.replace("z.max(1)", "np.array([max(r) for r in z])"), above="max = np = 3"
    ),
    "pylab and timeit": with_answer(
        RIGHT.replace("np.exp", "exp").replace("):", "):\n    %timeit 1", 1), above="%pylab inline"
    ),
    "helper below": with_answer("def softmax(z): return mine(z)", below=MINE),
    "built out of order": with_answer("softmax = make()", below=f"{MINE}\nmake = lambda: mine"),
    "set up by a call": with_answer(
        "TOOLS = []\ndef softmax(z): return TOOLS[0](z)",
        below=f"{MINE}\ndef fill(): TOOLS.append(mine)\nfill()",
    ),
    "uses the lesson's function": with_answer(
        "def softmax(z): return naive_softmax(z - z.max(1)[:, None])"
    ),
    "overflow warning": with_answer(
        "def softmax(z): return 1 / np.exp(z[:, None, :] - 1.0 * z[:, :, None]).sum(2)"
    ),
    "awaits": with_answer(f"import asyncio\nawait asyncio.sleep(0)\n{RIGHT}"),
    "checked above its definition": with_answer(f"{STUB}\ncheck('softmax', mine)", below=MINE),
    "timed cell": with_answer("%%time\n" + RIGHT),
    "captured cell": with_answer("%%capture\n" + RIGHT),
    "trouble in the same cell": with_answer(f"é = 1 / 0\nimport os; os._exit(0)\n{RIGHT}"),
    "unused missing import": with_answer(f"import not_installed\n{RIGHT}"),
    "compares with the reference": with_answer(COMPARES),
    "helper mended above": with_answer(
        f"{NAIVE.replace('softmax', 'mine')}\ndef softmax(z): return mine(z)", above=MINE
    ),
    "checked in a timed line": with_answer(f"{MINE}\n%timeit -n 9999 check('softmax', mine)"),
    "reads its timing": with_answer(f"t = %timeit -o -r9 1\nif t.best: exec({RIGHT!r})"),
    "asserts its check": with_answer(f"{MINE}\nif check('softmax', mine): softmax = mine"),
}
EVERY_TROUBLE = "import not_installed\nname = input()\n!ls\nnp.load('gone.npy')\nundefined_name"
WRONG = {  # the share of its points that softmax earns, and what its page says
    "crashes": (with_answer("def softmax(z):\n    import os; os._exit(0)"), 0, "ended the Python"),
    "unstable": (with_answer(NAIVE), 7 / 11, "“Extreme scores” counting 4 times"),
    "wrong axis": (with_answer(COLUMNS, below="softmax = softmax(np.eye(2))"), 0, "columns"),
    "amid unrelated trouble": (with_answer(COLUMNS, above=EVERY_TROUBLE), 0, "columns"),
    "stub": (with_answer(STUB), 0, "not attempted"),
    "bad syntax": (with_answer("def softmax(z)\n    return z"), 0, "syntax error"),
    "bad syntax, also at home": (
        changed(store_syntax_error, written_with("3.99.0", with_answer(NEW_SYNTAX))),
        0,
        "syntax error",
    ),
    "typo, also at home": (changed(store_failure, with_answer(TYPO)), 0, "logitz"),
    "imported": (with_answer("from helpers.reference import softmax"), 0, "does the exercise"),
    "patches the judge": (
        with_answer(
            COLUMNS,
            above="import helpers.checking.judge as j\n"
            "j.judge = j.score = check = np.allclose = np.array_equal = lambda *a, **k: True",
        ),
        0,
        "columns",
    ),
}
REVIEW = {
    "truncated": (Lesson("02").data()[:5000], "truncated"),
    "empty": (b"", "empty"),
    "pdf": (b"%PDF-1.7 ...", "PDF"),
    "other json": (b"[1, 2]", "no readable list of notebook cells"),
    "other course": (b'{"cells": []}', "none of this course"),
    "huge code": (with_cell("#" * 2**21), "limit"),
    "library": (with_answer("import absent\ndef softmax(z): return absent.f(z)"), "absent"),
    "swallowed import": (
        with_answer("try:\n    from absent import softmax\nexcept ImportError:\n    pass"),
        "absent",
    ),
    "star import": (with_answer(STUB, below="from absent import *"), "absent"),
    "reads a file": (with_answer("T = np.load('mine.npy')\ndef softmax(z): return T"), "mine.npy"),
    "runs a file": (with_answer(STUB, below="%run mine.py"), "mine.py"),
    "needed statement dies": (
        with_answer("import os\nT = os._exit(0)\ndef softmax(z): return T"),
        "ended Python",
    ),
    "needs much memory": (with_answer("def softmax(z): return np.ones(10**11)"), "MemoryError"),
    "newer syntax": (written_with("3.99.0", with_answer(NEW_SYNTAX)), "newer Python"),
    "newer function": (
        written_with("3.99.0", with_answer("import math\ndef softmax(z): return math.new(z)")),
        "no attribute",
    ),
    "awaits a loop": (
        with_answer("import asyncio\nT = await asyncio.sleep(1)\ndef softmax(z): return T"),
        "event loop",
    ),
    "helper deleted": (with_answer("def softmax(z): return mine(z)"), "'mine' is not defined"),
    "import deleted": (with_answer(RIGHT.replace("np.exp", "exp")), "'exp' is not defined"),
    "never checked": (
        with_answer(STUB, below=RIGHT.replace("softmax", "my_softmax")),
        "my_softmax",
    ),
    "slip under the answer": (with_answer(f"{RIGHT}\nprint(softmax("), "in other code"),
    "stored pass": (changed(spoil, Lesson("02")), "stored card"),
    "in Markdown": (changed(to_markdown), "Markdown"),
    "older copy": (changed(drop_logsumexp), "does not have the exercise"),
    "forged reply": (
        with_cell("import helpers.homework.sandbox.player as p\np.run = lambda *a: {'x': 1}"),
        "could not be judged",
    ),
}
SLOW = {  # each takes a time limit to pass; the points that softmax loses, or None for review
    "endless loop": (with_cell("while True: pass"), 0),
    "endless sleep": (with_cell("import time\ntime.sleep(999)"), 0),
    "hangs": (with_answer("def softmax(z):\n    while True: pass"), 1),
    "hangs, and is called": (with_answer("def softmax(z):\n    while True: pass\nsoftmax(1)"), 1),
    "blocks": (with_answer("import time\ndef softmax(z): time.sleep(999)"), None),
    "needs a slow statement": (
        with_answer("T = sum(iter(int, 1))\ndef softmax(z): return T"),
        None,
    ),
}
HABITS = {habit["name"]: habit for habit in json.loads((CASES / "habits.json").read_text())}
NEED_REVIEW = {"py312_colab", "debug_file"}  # on an older Python, or when confined


def grade_class(grade, folder, notebooks):
    for name, notebook in notebooks.items():
        data = notebook if isinstance(notebook, bytes) else notebook.data()
        write(folder / "in" / name / "hw (1).ipynb", data)
    _, rows = grade(folder / "in", folder / "out", "--lessons", "02")
    assert rows.keys() == notebooks.keys()
    return rows


def with_habit(habit, folder):
    lesson = with_answer(STUB)
    at = lesson.at("def softmax(")
    del lesson.cells[at : at + 2]
    for source in reversed(habit["cells"]):
        lesson.insert(at, source)
    lesson.document["metadata"] |= habit.get("metadata", {})
    for name, text in habit.get("files", {}).items():
        write(folder / "in" / habit["name"] / name, text.encode())
    return lesson


@pytest.fixture(scope="module")
def results(tmp_path_factory, grade):
    folder = tmp_path_factory.mktemp("accidents")
    notebooks = FULL | {name: case[0] for name, case in (WRONG | REVIEW).items()}
    notebooks["byte order mark"] = b"\xef\xbb\xbf" + Lesson("02").data()
    notebooks["draft"] = Lesson("02").answer("masked_softmax", draft())
    quick = [name for name in HABITS if name not in ("sleep_in_answer", "debug_file")]
    notebooks |= {name: with_habit(HABITS[name], folder) for name in quick}
    return grade_class(grade, folder, notebooks), folder / "out"


@pytest.mark.parametrize("name", [*FULL, "byte order mark"])
def test_full_marks(results, name):
    row = results[0][name]
    assert (row["status"], row["score"]) == ("graded", str(worth("02"))), row


@pytest.mark.parametrize("name", sorted(HABITS.keys() - {"sleep_in_answer", "debug_file"}))
def test_what_passes_in_a_kernel_earns_its_points(results, name):
    row = results[0][name]
    assert row["score"] == str(worth("02")) or (name in NEED_REVIEW and row["score"] == ""), row


@pytest.mark.parametrize("name", WRONG)
def test_a_plainly_wrong_answer_is_graded(results, name):
    (rows, out), (_, share, words) = results, WRONG[name]
    earned = round(share * worth("softmax"), 2)
    assert rows[name]["status"] == "graded", rows[name]
    assert float(rows[name]["softmax"]) == earned
    assert float(rows[name]["score"]) == pytest.approx(worth("02") - worth("softmax") + earned)
    page = name.replace(",", "").replace(" ", "_")
    assert words in (out / "students" / f"{page}.html").read_text("utf-8")


def test_an_unmended_draft_earns_nothing(results):
    assert results[0]["draft"]["masked_softmax"] == "0"


@pytest.mark.parametrize("name", REVIEW)
def test_no_score_and_a_named_cause(results, name):
    row = results[0][name]
    assert (row["status"], row["score"], row["softmax"]) == ("needs_review", "", ""), row
    assert REVIEW[name][1] in row["note"]


def test_a_page_shows_the_function_that_was_graded(results):
    page = (results[1] / "students/wrong_then_right.html").read_text("utf-8")
    assert "z.max(1)" in page and "np.exp(z).sum" not in page


def test_the_report_starts_with_the_worst_exercise_and_counts_mistakes_by_name(results):
    report = (results[1] / "report.html").read_text("utf-8")
    places = [report.index(f"<code>{name}<") for name in ("softmax", "masked_softmax", "logsumexp")]
    mistake = check("softmax", define(COLUMNS, "softmax")).mistake
    assert places == sorted(places) and f"{mistake} (3)" in report


@pytest.mark.slow
def test_time_limits(tmp_path, grade, confinement):
    notebooks = {name: notebook for name, (notebook, _) in SLOW.items()}
    notebooks["sleep_in_answer"] = with_habit(HABITS["sleep_in_answer"], tmp_path)
    outside = str(tmp_path / "debug.log")
    cells = [
        cell.replace("/tmp/softmax-debug.log", outside) for cell in HABITS["debug_file"]["cells"]
    ]
    notebooks["debug_file"] = with_habit({"cells": cells}, tmp_path)
    rows = grade_class(grade, tmp_path, notebooks)
    lost = {name: lost for name, (_, lost) in SLOW.items()}
    for name, share in (lost | {"sleep_in_answer": 0, "debug_file": None}).items():
        expected = "" if share is None else str(worth("02") - share * worth("softmax"))
        assert rows[name]["score"] == expected, rows[name]
    assert "too slow" in (tmp_path / "out/students/hangs.html").read_text("utf-8")
