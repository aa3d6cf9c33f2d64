"""Pointing at the student's line."""

from dataclasses import replace

import numpy as np
import pytest

from helpers.checking.judge import examine
from helpers.exercises.lesson_02 import SOFTMAX
from helpers.exercises.lesson_03 import CROSS_ENTROPY
from helpers.exercises.lesson_04 import LOGIT_GRADIENT, NUMERICAL_GRADIENT
from helpers.exercises.lesson_05 import CAN
from helpers.exercises.lesson_07 import NETWORK_GRADIENTS, RELU_BACKWARD
from helpers.exercises.lesson_11 import SAMPLE
from tests.exercises.stored import run_cell

NETWORK = """# a comment first
def network_gradients(x, labels, w1, b1, w2, b2):
    hidden = np.maximum(x @ w1 + b1, 0)
    signal = reference.logit_gradient(hidden @ w2 + b2, labels)
    back = signal @ w2.T
    back = back * (hidden > 0)
    return (
        x.T @ back,
        back.sum(axis=0),
        hidden.T @ signal,
        signal.sum(axis=0),
    )
"""
SLOPES = """def numerical_gradient(f, x, h):
    slopes = np.zeros(x.shape)
    for at in np.ndindex(x.shape):
        step = np.zeros(x.shape)
        step[at] = h
        slopes[at] = (f(x + step) - f(x - step)) / (2 * h)
    return slopes
"""


def check(exercise, *cells):
    namespace = None
    for cell in cells:
        namespace = run_cell(cell, namespace)
    return examine(exercise, namespace[exercise.name], 30)


@pytest.mark.parametrize(
    "right, wrong, line, mistake",
    [
        ("signal @ w2.T", "signal @ w2", 5, "Transposed"),
        ("signal @ w2.T", "signal * w2.T", 5, "Wrong operator"),
        ("back.sum(axis=0)", "back.sum(axis=1)", 9, "Wrong axis"),
        ("signal.sum(axis=0)", "signal.mean(axis=0)", 11, "Wrong reduction"),
        ("signal.sum(axis=0)", "signal.sum(axis=0, keepdims=True)", 11, "Extra axis"),
        ("(hidden > 0)", "(hidden >= 0)", 6, "Wrong comparison"),
        ("(hidden > 0)", "hidden", 6, "Value for mask"),
        ("(hidden > 0)", "(back > 0)", 6, "Wrong variable"),
        ("signal @ w2.T", "signal @ w2.T / len(x)", 5, "Extra term"),
        ("np.maximum", "np.minimum", 3, "Wrong function"),
        ("np.maximum", "np.max", 3, "Not entry by entry"),
        ("x.T @ back", "-x.T @ back", 8, "Wrong sign"),
    ],
)
def test_one_slip_is_found_with_no_catalogue(right, wrong, line, mistake):
    verdict = check(replace(NETWORK_GRADIENTS, mistakes=[]), NETWORK.replace(right, wrong))
    assert (verdict.lines, verdict.mistake) == ([line], mistake)
    assert f"→{line:3}" in verdict._repr_html_() and verdict._repr_html_().count("→") == 1
    assert right in wrong or f"`{right}`" not in verdict.message


def test_an_error_is_explained_from_its_operands():
    verdict = check(NETWORK_GRADIENTS, NETWORK.replace("w2.T", "w2"))
    assert "`signal` is (N, C) and `w2` is (H, C)" in verdict.message
    assert "gufunc" not in verdict._repr_html_() and ".py" not in verdict._repr_html_()


def test_numpys_advice_is_not_passed_on():
    verdict = check(RELU_BACKWARD, "def relu_backward(g, h):\n    return g if h > 0 else 0 * g\n")
    assert verdict.lines == [2] and "any()" not in verdict._repr_html_()


def test_an_error_from_the_reference_says_what_was_passed():
    source = "def cross_entropy(z, y):\n    row = z[0]\n    return -reference.log_softmax(row)[y]\n"
    assert "`log_softmax` refuses" in (message := check(CROSS_ENTROPY, source).message)
    assert "`row` is (C,)" in message


def test_two_mistakes_get_two_lines_and_each_array_its_name():
    source = NETWORK.replace("back.sum(axis=0)", "back.sum()").replace("hidden.T", "-hidden.T")
    verdict = check(NETWORK_GRADIENTS, source)
    assert verdict.lines == [9, 10]
    first, second = verdict.message.split("There is a second mistake.")
    assert "gradient for `b1` is a single number" in first
    assert "gradient for `w2` is always the right one times −1" in second


def test_statements_in_the_wrong_block():
    never_reset = SLOPES.replace("        step = np.zeros(x.shape)\n", "")
    never_reset = never_reset.replace("    for", "    step = np.zeros(x.shape)\n    for")
    verdict = check(NUMERICAL_GRADIENT, never_reset)
    assert (verdict.lines, verdict.mistake) == ([3], "Not renewed")
    verdict = check(NUMERICAL_GRADIENT, SLOPES.replace("    return", "        return"))
    assert (verdict.lines, verdict.mistake) == ([7], "Wrong indentation")


def test_a_helper_in_another_cell_is_followed_and_shown():
    helper = "def shares(w):\n    total = w.sum(axis=0, keepdims=True)\n    return w / total\n"
    main = "def softmax(z):\n    return shares(np.exp(z - z.max(axis=1, keepdims=True)))\n"
    verdict = check(SOFTMAX, helper, main)
    assert verdict.lines == [2] and "line 2 of `shares`" in verdict.message
    assert "def shares(w):" in verdict._repr_html_()


CALLER = "def logit_gradient(z, y):\n    return (softmax(z) - np.eye(z.shape[1])[y]) / len(z)\n"


@pytest.mark.parametrize(
    "body, words",
    [
        ("return np.exp(z) / np.exp(z).sum(1)[:, None]", "no shift"),
        ("raise NotImplementedError", "not written"),
    ],
)
def test_a_fault_in_an_earlier_answer_is_placed_there(body, words):
    verdict = check(LOGIT_GRADIENT, f"def softmax(z):\n    {body}\n", CALLER)
    assert "your own `softmax`" in verdict.message and words in verdict.message


def test_a_helper_that_serves_its_caller_is_not_blamed():
    row_wise = "def softmax(v):\n    return np.exp(v - v.max()) / np.exp(v - v.max()).sum()\n"
    caller = CALLER.replace("softmax(z)", "np.array([softmax(v) for v in z])")
    verdict = check(LOGIT_GRADIENT, row_wise, caller.replace(" / len(z)", ""))
    assert verdict.mistake == "Does not divide by N"


def test_edits_leave_the_notebook_as_it_was_and_the_message_repeats():
    source = (
        "ONES = np.ones(1)\ndef softmax(z):\n    k = ONES.copy()\n    k += 1\n    return z**k\n"
    )
    namespace = run_cell(source.replace("np.ones(1)", "{'k': np.ones(1)}").replace("S.", "S['k']."))
    before = dict(namespace)
    messages = {examine(SOFTMAX, namespace["softmax"], 30).message for _ in range(2)}
    assert len(messages) == 1 and namespace == before and namespace["ONES"]["k"] == 1


def test_edits_that_loop_for_ever_or_grow_are_given_up():
    source = """def can(confident, uncertain, prior, alpha, depth):
    stack, done = uncertain, 0
    while done < depth:
        stack = np.vstack([confident, stack])
        done += 1
    return stack
"""
    verdict = check(CAN, source)
    assert verdict.status == "failed" and not verdict.lines


def test_a_loop_gets_its_line_though_one_case_is_too_large_to_search():
    source = """def sample(p, u):
    tokens = []
    for number in u:
        token, total = 0, p[0]
        while total < number:
            token += 1
            total += p[token]
        tokens.append(token)
    return np.array(tokens)
"""
    assert check(SAMPLE, source).lines == [5]


def test_without_source_there_is_a_diagnosis_but_no_line():
    namespace = {"np": np}
    exec("def softmax(z):\n    return np.exp(z) / np.exp(z).sum(axis=0)", namespace)
    verdict = examine(SOFTMAX, namespace["softmax"], 30)
    assert (verdict.mistake, verdict.lines) == ("Normalises the columns", [])
