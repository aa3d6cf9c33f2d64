import linecache

import numpy as np
import pytest
import scipy.special

from helpers import check, hint, notebook, progress, reference, yours_or_ours
from helpers.checking.exercise import cases
from helpers.checking.judge import judge
from helpers.checking.run import run
from helpers.exercises import find
from tests.support import define


def stable(z):
    weights = np.exp(z - z.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def stub(*args):
    raise NotImplementedError


def test_a_stub_is_calmly_not_attempted():
    verdict = check("softmax", stub)
    assert verdict.status == "not_attempted" and not verdict and "✗" not in verdict._repr_html_()


@pytest.mark.parametrize(
    "answer, words",
    [
        (lambda z: None, "`return` missing"),
        (lambda: 0, "cannot be called as `softmax(logits)`"),
        (lambda z: "text", "returns a str"),
        (lambda z: {}, "returns a dict"),
        (lambda z: [[1], [1, 2]], "returns a list"),
        (lambda z: (stable(z), z), "returns a tuple"),
        (lambda z: stable(z) + 0j, "complex"),
        (lambda z: stable(z).ravel(), "returns shape (6,) where shape (2, 3)"),
        (lambda z: np.zeros((999, 999)), "shape (999, 999)"),
        (lambda z: np.array([]), "shape (0,)"),
        (lambda z: np.full((2, 3), 1 / 3), "same numbers whatever"),
        (lambda z: 3 * stable(z), "times 3"),
        (lambda z: stable(z) if len(z) == 1 else stable(z)[::-1], "only for one row"),
        (lambda z: exit(), "SystemExit"),
        (np.zeros(3), "not a function"),
    ],
)
def test_plain_words(answer, words):
    verdict = check("softmax", answer)
    assert verdict.status == "failed" and words in verdict.message
    assert verdict.exercise in verdict._repr_html_()


def test_an_exception_shows_the_students_line_and_none_of_ours():
    source = "def softmax(z):\n    total = 0\n    return np.stack([z, total])\n"
    linecache.cache["<cell>"] = (len(source), None, source.splitlines(True), "<cell>")
    verdict = check("softmax", define(compile(source, "<cell>", "exec"), "softmax"))
    assert "ValueError on line 3, `return np.stack([z, total])`" in verdict.message
    assert ".py" not in verdict._repr_html_()


def test_the_card_shows_the_smallest_failure_beside_the_expected_result():
    verdict = check("logit_gradient", lambda z, y: (stable(z) - np.eye(z.shape[1])[y]) / len(z) ** 2)
    assert verdict.message.startswith("Your gradient is 2 times too small, and this batch has 2 rows.")
    assert verdict.example.inputs == {"logits": "[[2.0, 1.0, 0.0],\n [0.0, 1.0, 3.0]]", "labels": "[1, 0]"}
    assert verdict.example.results["expected"].startswith("[[0.33262,")
    assert verdict.example.results["yours"].startswith("[[0.16631,")
    assert verdict.score == 0 and verdict.properties["Ordinary batches"] is False


def test_a_wrong_answer_that_fits_no_rule_gets_only_what_was_observed():
    verdict = check("softmax", lambda z: stable(z**3))
    assert verdict.mistake == "Other wrong result" and "for logits = [[2, 1, 0], [0, 1, 3]]" in verdict.message


def test_students_text_is_escaped_and_prints_stay_out_of_the_notebook(capsys):
    def answer(z):
        print("<img src=x>")
        raise ValueError("<script>")

    html = check("softmax", answer)._repr_html_()
    assert "&lt;script&gt;" in html and "&lt;img" in html and "<script" not in html and "<img" not in html
    assert capsys.readouterr().out == ""


def test_a_reused_buffer_is_not_a_new_array():
    buffers = {}

    def answer(z):
        out = buffers.setdefault(z.shape, np.empty(z.shape))
        out[:] = stable(z)
        return out

    assert check("softmax", answer).mistake == "Does not return a new array"


@pytest.mark.parametrize(
    "answer",
    [
        reference.softmax,
        lambda z: scipy.special.softmax(z, axis=1),
        lambda z: reference.softmax(z) if abs(z).max() > 100 else stable(z),
    ],
)
def test_a_borrowed_answer_fails(answer):
    assert check("softmax", answer).mistake == "Calls a ready-made answer"


def test_comparing_with_the_reference_or_using_earlier_functions_passes():
    def careful(z):
        assert np.allclose(stable(z), reference.softmax(z))
        return stable(z)

    assert check("softmax", careful)
    assert check("cross_entropy", lambda z, y: -reference.log_softmax(z)[np.arange(len(y)), y].mean())


CALLER = "def logit_gradient(z, y):\n    return (softmax(z) - np.eye(z.shape[1])[y]) / len(z)\n"


@pytest.mark.parametrize(
    "body, words",
    [("return np.exp(z) / np.exp(z).sum(1)[:, None]", "no shift"), ("raise NotImplementedError", "not written")],
)
def test_a_fault_in_an_earlier_function_is_placed_there(body, words):
    answer = define(f"def softmax(z):\n    {body}\n{CALLER}", "logit_gradient")
    before = dict(answer.__globals__)
    verdict = check("logit_gradient", answer)
    assert verdict.status == "failed" and "your own `softmax`" in verdict.message and words in verdict.message
    assert answer.__globals__.items() >= before.items()


def test_a_helper_that_serves_its_caller_is_not_blamed():
    row_wise = "def softmax(v):\n    return np.exp(v - v.max()) / np.exp(v - v.max()).sum()\n"
    caller = "def logit_gradient(z, y):\n    return np.array([softmax(v) for v in z]) - np.eye(z.shape[1])[y]\n"
    assert check("logit_gradient", define(row_wise + caller, "logit_gradient")).mistake == "Does not divide by N"


def test_an_endless_loop_is_stopped(monkeypatch):
    monkeypatch.setattr(notebook, "SECONDS", 0.1)
    assert "too slow" in check("softmax", define("def f(z):\n    while True: pass", "f")).message


def test_hard_coding_the_notebooks_cases_fails_on_a_secret_seed():
    exercise = find("softmax")
    table = {repr(case.args[0].tolist()): stable(case.args[0]) for case in cases(exercise)}

    def memorised(z):
        return table.get(repr(z.tolist()), z).copy()

    assert check("softmax", memorised)
    graded = judge(exercise, run(exercise, memorised, [case.args for case in cases(exercise, 7)], 5), 7)
    assert graded.status == "failed" and graded.score == 0


def test_an_unknown_exercise_lists_the_known_ones():
    with pytest.raises(ValueError, match="softmax, logsumexp"):
        check("sofmax", stable)
    with pytest.raises(TypeError, match="in quotes"):
        hint(stable)


def test_hints_unfold_one_by_one():
    html = hint("softmax")._repr_html_()
    assert html.count("<details") == 3 and html.count("<details open") == 1
    assert html.index("Hint 3") < html.index("</details>")


def test_progress_follows_the_answers_as_they_are_now():
    namespace = {"progress": progress}
    assert "No exercise has been run" in repr(eval("progress()", namespace))
    check("softmax", stub)
    namespace |= {"softmax": stable, "logsumexp": stable, "cross_entropy": reference.cross_entropy}
    assert repr(eval("progress()", namespace)).splitlines() == [
        "Stable shifting: 1 of 3 passed",
        "✓ softmax: passed",
        "✗ logsumexp: not right yet",
        "○ masked_softmax: not attempted",
    ]


def test_a_lesson_goes_on_with_the_students_function_only_while_it_passes(capsys):
    check("softmax", stable)
    assert yours_or_ours("softmax") is stable
    check("softmax", np.exp)
    assert yours_or_ours("softmax") is reference.softmax
    assert capsys.readouterr().out.startswith("Using your softmax.\nUsing the course's softmax")
