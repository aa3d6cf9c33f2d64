"""Verdicts, scores and the general rules."""

import json

import numpy as np
import pytest
import scipy.special

from helpers import reference
from helpers.checking import card
from helpers.checking.clues import Clues, investigate
from helpers.checking.decode import decode
from helpers.checking.exercise import Exercise, Property, cases
from helpers.checking.judge import examine, judge, score
from helpers.checking.run import Run, Stop, run
from helpers.exercises import find
from helpers.exercises.lesson_02 import MASKED_SOFTMAX, SOFTMAX
from helpers.exercises.lesson_03 import CROSS_ENTROPY
from helpers.exercises.lesson_04 import LOGIT_GRADIENT
from helpers.exercises.lesson_05 import AMBIGUITY
from tests.exercises.stored import run_cell


def check(exercise, function):
    return examine(exercise, function, 30)


def stable(z):
    weights = np.exp(z - z.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def test_a_stub_is_calmly_not_attempted():
    def stub(z):
        raise NotImplementedError

    verdict = check(SOFTMAX, stub)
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
        (lambda z: stable(z).ravel(), "has shape (6,), but the expected one has shape (2, 3)"),
        (lambda z: np.zeros((999, 9)), "shape (999, 9)"),
        (lambda z: np.array([]), "shape (0,)"),
        (lambda z: np.full((2, 3), 1 / 3), "never uses `logits`"),
        (lambda z: 3 * stable(z), "times 3"),
        (lambda z: stable(z) / len(z), "divide by N (here 2) once too often"),
        (lambda z: stable(z).round(4), "rounded to 4 decimals"),
        (lambda z: stable(z).astype("f"), "float32"),
        (lambda z: stable(z) + np.random.default_rng().random(), "two different results"),
        (lambda z: stable(z**3), "for logits = [[2.0, 1.0, 0.0], [0.0, 1.0, 3.0]]"),
        (lambda z: np.where(stable(z) < 1e-40, 0, stable(z)), "has 0 where"),
        (lambda z: exit(), "SystemExit"),
        (np.zeros(3), "not a function"),
    ],
)
def test_plain_words(answer, words):
    verdict = check(SOFTMAX, answer)
    assert verdict.status == "failed" and words in verdict.message
    assert 'hint("softmax")' in verdict._repr_html_()


def test_the_card_shows_a_small_failure_beside_the_expected_result():
    verdict = check(LOGIT_GRADIENT, lambda z, y: (stable(z) - np.eye(z.shape[1])[y]) / len(z) ** 2)
    assert verdict.message.startswith("Your gradient is 2 times too small, and this batch has 2")
    assert verdict.example.inputs["logits"] == "[[2.0, 1.0, 0.0],\n [0.0, 1.0, 3.0]]"
    assert verdict.example.results["expected"].split()[:2] == ["[[", "0.33262,"]
    assert verdict.example.results["yours"].split()[:2] == ["[[", "0.16631,"]
    assert verdict.score == 0 and verdict.properties["Ordinary batches"] is False


def test_students_text_is_escaped_and_prints_stay_out_of_the_notebook(capsys):
    source = "def f(z):\n    print('<img src=x>')\n    raise ValueError('<script>')\n"
    html = check(SOFTMAX, run_cell(source)["f"])._repr_html_()
    assert html.count("&lt;script&gt;") == 2 and html.count("&lt;img") == 2
    assert "<script" not in html and "<img" not in html
    assert capsys.readouterr().out == ""


def test_a_reused_buffer_is_not_a_new_array():
    buffers = {}

    def answer(z):
        out = buffers.setdefault(z.shape, np.empty(z.shape))
        out[:] = stable(z)
        return out

    assert check(SOFTMAX, answer).mistake == "Does not return a new array"


@pytest.mark.parametrize(
    "answer",
    [
        reference.softmax,
        lambda z: scipy.special.softmax(z, axis=1),
        lambda z: reference.softmax(z.tolist()),
        lambda z: reference.softmax(z) if abs(z).max() > 100 else stable(z),
    ],
)
def test_a_borrowed_answer_fails(answer):
    assert check(SOFTMAX, answer).mistake == "Calls a ready-made answer"


@pytest.mark.parametrize("complaint", [AssertionError, ValueError, SystemExit, None])
def test_comparing_with_the_reference_passes(complaint):
    def careful(z):
        if not np.allclose(stable(z), reference.softmax(z)) and complaint:
            raise complaint
        return stable(z)

    assert check(SOFTMAX, careful)


def test_comparing_with_a_reference_that_checks_its_input_passes():
    def careful(p):
        reference.ambiguity(p)
        ranked = [np.sort(p)[:, -k:] for k in range(2, p.shape[1] + 1)]
        terms = [scipy.special.entr(top / top.sum(1)[:, None]) for top in ranked]
        return np.max([term.sum(1) / np.log(term.shape[1]) for term in terms], axis=0)

    assert check(AMBIGUITY, careful)


def test_an_earlier_function_of_the_reference_may_be_used():
    assert check(CROSS_ENTROPY, lambda z, y: -reference.log_softmax(z)[range(len(y)), y].mean())


def test_an_answer_that_mends_nothing_of_a_draft_earns_nothing():
    def rewritten(z, allowed):
        kept = np.where(allowed, stable(z), 0)
        return kept / kept.sum(axis=1)[:, None]

    verdict = check(MASKED_SOFTMAX, rewritten)
    assert verdict.properties["Ordinary batches"] and verdict.score == 0
    assert verdict.mistake == "Masks too late"
    assert check(MASKED_SOFTMAX, lambda z, allowed: stable(np.where(allowed, z, -1e9))).score > 0


def test_a_failure_on_secret_cases_only_earns_nothing_and_reveals_nothing():
    table = {repr(case.args): stable(*case.args) for case in cases(SOFTMAX)}

    def memorised(z):
        return table[repr((z,))].copy()

    assert check(SOFTMAX, memorised)
    result = run(SOFTMAX, memorised, [case.args for case in cases(SOFTMAX, 7)], 30)
    verdict = judge(SOFTMAX, result, 7, investigate(SOFTMAX, memorised, 30))
    assert (verdict.mistake, verdict.score, verdict.example) == ("Fails on other cases", 0, None)
    assert "array" not in verdict._repr_html_() and "KeyError" not in verdict._repr_html_()


def exercise_of(solution, *fixed, **options):
    return Exercise(solution, [Property("Ordinary", fixed)], [], ["", "", ""], **options)


def test_text_is_compared_and_no_argument_need_be_an_array():
    letter = exercise_of(lambda at: "abc"[at], (0,), (1,))
    assert check(letter, lambda at: "abc"[at])
    wrong = check(letter, lambda at: "acc"[at])
    assert not wrong and wrong.example.results == {"expected": "b", "yours": "c"}


def test_integers_are_demanded_only_where_the_exercise_says_so():
    strict = exercise_of(lambda z: z.argmax(axis=-1), ([[[1.0, 2], [4, 3]]],), integers=True)
    assert check(strict, lambda z: np.argsort(z)[..., -1])
    assert check(strict, lambda z: np.argsort(z)[..., -1] * 1.0).mistake == "Wrong type"


def test_a_card_writes_integers_and_booleans_as_such():
    both = exercise_of(lambda z: (z.argmax(), z > 1), ([1.0, 2],))
    wrong = check(both, lambda z: (z.argmin(), z * 1))
    assert wrong.example.results == {"expected": "1\n[False,  True]", "yours": "0\n[1.0, 2.0]"}


def test_a_tuple_of_arrays_must_be_left_alone_and_infinity_may_be_expected():
    floor = exercise_of(lambda pair, on: pair[0] - np.inf, ((np.ones(2), np.ones(2)), True))
    assert check(floor, lambda pair, on: np.full(2, -np.inf))
    assert not check(floor, lambda pair, on: np.full(2, np.inf))
    assert not check(floor, lambda pair, on: pair[1].fill(0) or np.full(2, -np.inf))


@pytest.mark.parametrize(
    "answer, words",
    [
        (lambda x, w, n: x / w * n, "`w` were its reciprocal"),
        (lambda x, w, n: x * w * (n - 1), "`n` were 1 less"),
        (lambda x, w, n: x * w, "never uses `n`"),
    ],
)
def test_a_misread_argument_is_named_with_no_catalogue(answer, words):
    fixed = [([1.0, 2], [3.0, 4], 2), ([5.0, 1], [2.0, 7], 3), ([1.5], [2.5], 5)]
    assert words in check(exercise_of(lambda x, w, n: x * w * n, *fixed), answer).message


def test_a_verdict_survives_the_way_through_json_and_scoring_needs_no_clues():
    answer = run_cell("def softmax(z):\n    e = np.exp(z)\n    return e / e.sum(1)[:, None]\n")
    inputs = [case.args for case in cases(SOFTMAX, 3)]
    found = run(SOFTMAX, answer["softmax"], inputs, 30), investigate(SOFTMAX, answer["softmax"], 30)
    sent = json.loads(json.dumps(found, default=vars))
    result, clues = decode(Run, sent[0]), decode(Clues, sent[1])
    verdict = judge(SOFTMAX, result, 3, clues)
    assert verdict._repr_html_() == check(SOFTMAX, answer["softmax"])._repr_html_()
    assert verdict.lines == [2] and 0 < verdict.score == score(SOFTMAX, result, 3).score
    assert decode(Run, json.loads(json.dumps(Run(stopped=Stop.CRASHED), default=vars))).stopped


@pytest.mark.parametrize(
    "change", [{"stopped": "x"}, {"borrowed": 1}, {"outcomes": [{}]}, {"x": 1}]
)
def test_a_reply_that_does_not_fit_is_refused(change):
    with pytest.raises((TypeError, ValueError)):
        decode(Run, json.loads(json.dumps(Run(), default=vars)) | change)


def test_an_unknown_exercise_lists_the_known_ones():
    with pytest.raises(ValueError, match="The exercises are: "):
        find("sofmax")
    with pytest.raises(TypeError, match="in quotes"):
        find(stable)


def test_hints_unfold_one_by_one():
    html = card.hints("softmax", SOFTMAX.hints)._repr_html_()
    assert html.count("<details") == 3 and html.count("<details open") == 1
    assert html.index("Hint 3") < html.index("</details>")
