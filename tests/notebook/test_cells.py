"""Slips and restarts, in a real IPython shell."""

import sys

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from helpers import check, explore, questions
from helpers.notebook.cells import cells
from tests.support import Lesson

SETUP = "import numpy as np\nfrom helpers import check, hint, progress, respond, yours_or_ours"
STUB = "def softmax(z):\n    raise NotImplementedError"
RIGHT = """def softmax(z):
    e = np.exp(z - z.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)"""
CHECK = 'check("softmax", softmax)'
RUN_ALL = "Run ▸ Run All Cells"


@pytest.fixture
def run(monkeypatch, capsys):
    """Runs a cell in a kernel that has just started. Returns what it shows."""
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    monkeypatch.setattr(questions, "_answered", set())
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    cells.follow(shell)

    def run(source, cell_id=None):
        shell.run_cell(source, store_history=True, cell_id=cell_id)
        return capsys.readouterr().out

    yield run
    InteractiveShell.clear_instance()
    cells.__init__()


@pytest.fixture
def saved(tmp_path, monkeypatch, run):
    def saved(lesson):
        monkeypatch.setenv("JPY_SESSION_NAME", str(lesson.save(tmp_path / "renamed.ipynb")))

    return saved


@pytest.mark.parametrize("before", [RIGHT, STUB])
@pytest.mark.parametrize(
    "broken",
    [
        RIGHT + " +",
        RIGHT.replace("(z):", "(z)"),
        RIGHT.replace("def ", ""),
        RIGHT.replace("    return", "  return"),
        "undefined_name\n" + RIGHT,
        "softmax = lambda z: (",
    ],
)
def test_a_function_whose_cell_has_since_failed_is_not_judged(run, before, broken):
    for source in (SETUP, before, CHECK, broken):
        run(source)
    assert "Nothing was checked" in run(CHECK)
    assert "✓" not in run("progress()")
    assert "Using the course's" in run('yours_or_ours("softmax");')
    run(RIGHT)
    assert "softmax: passed" in run(CHECK)


@pytest.mark.parametrize("rewritten", [RIGHT.replace("softmax", "sofmax"), "# later", "d f(z:"])
def test_nor_is_one_whose_cell_no_longer_defines_it(run, rewritten):
    run(SETUP)
    run(RIGHT, cell_id="answer")
    run(rewritten, cell_id="answer")
    assert "Nothing was checked" in run(CHECK)


def test_nor_is_one_that_calls_such_a_function(run):
    mine = RIGHT.replace("softmax", "mine")
    for source in (SETUP, mine, "def softmax(z): return [mine(z) for _ in 'a'][0]", mine + " +"):
        run(source)
    assert "the cell with `mine`" in run(CHECK)


@pytest.mark.parametrize(
    "other",
    [
        "softmax(None)",
        "print(softmax, end=",
        "if softmax(None).any():\n    pass",
        "f = softmax",
        "from helpers.reference import softmax as theirs",
        "def loss(z):\n    def softmax(z): (",
        "def softmax_again(z): (",
        RIGHT + "\nsoftmax(None)",
    ],
)
def test_other_cells_failing_or_changing_leave_an_answer_alone(run, other):
    run(SETUP)
    run(RIGHT, cell_id="answer")
    own_cell = other.startswith(RIGHT)
    run(other, cell_id="answer" if own_cell else "scratch")
    run("1 / 0", cell_id="scratch")
    assert "softmax: passed" in run(CHECK)


def test_a_name_error_says_which_cells_to_run(run, saved):
    saved(Lesson("02").insert(2, "early = 1").insert(3, "later").insert(4, "later = 1"))
    for cell in (CHECK, "early"):
        shown = run(cell)
        assert RUN_ALL in shown
        assert "Traceback" not in shown
    run(SETUP)
    assert RUN_ALL in run(CHECK)
    for own_slip in ("erly", "later"):
        shown = run(own_slip)
        assert "Traceback" in shown
        assert RUN_ALL not in shown
    run(RIGHT + " +")
    assert "ended in an error" in run(CHECK)


def test_after_a_restart_progress_does_not_call_finished_work_unattempted(run, saved):
    saved(Lesson("02"))
    run(SETUP)
    shown = run("progress()")
    assert "softmax: its cell has not run" in shown
    assert RUN_ALL in shown
    assert "not attempted" not in shown


@pytest.mark.parametrize("file_is_known", [True, False])
def test_progress_keeps_to_its_lesson_when_an_earlier_answer_is_pasted(run, saved, file_is_known):
    if file_is_known:
        saved(Lesson("03").insert(2, RIGHT).insert(3, CHECK))
    for source in (SETUP, RIGHT, CHECK):
        run(source)
    if not file_is_known:
        run('def log_softmax(z): pass\ncheck("log_softmax", log_softmax)')
    shown = run("progress()")
    assert "Cross-entropy" in shown
    assert "Stable shifting" not in shown


def test_progress_follows_the_answers_and_counts_the_questions(run):
    run(SETUP)
    assert "No exercise has been run" in run("progress()")
    asked = questions.of_lesson("02")
    for source in (STUB, CHECK, RIGHT, "def logsumexp(z): return z"):
        run(source)
    run(f'respond("{asked[-1].name}", "The shift cancels, so the result is the same.")')
    lines = run("progress()").splitlines()
    assert {"✓ softmax: passed", "✗ logsumexp: not right yet"} <= set(lines)
    assert f"1 of {len(asked)} questions answered. They carry no points." in lines
    assert "questions" not in run("del respond; progress()")  # as in the first release's copies


def test_a_name_without_quotes_works_and_a_wrong_one_shows_none_of_our_source(run):
    run(SETUP)
    run(STUB)
    assert "Hint 1" in run("hint(softmax)")
    for slip, words in [("hint(np.exp)", "in quotes"), ('hint("sofmax")', "no exercise called")]:
        (line,) = run(slip).strip().splitlines()
        assert words in line


def test_a_widget_takes_up_an_answer_as_soon_as_it_passes():
    live = explore.three_scores()
    check("to_probabilities", lambda z: np.exp(z) / np.exp(z).sum(axis=1, keepdims=True))
    assert "Running on your" in live.readout.value
    check("to_probabilities", np.exp)
    assert "until yours passes" in live.readout.value
