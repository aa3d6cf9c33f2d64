"""`respond`, on questions of its own, so that these tests hold whatever the lessons ask."""

import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import helpers
from helpers import questions, reference, respond
from helpers.exercises.lesson_04 import DESCENT_STEP
from helpers.questions import Choice, Counterexample, Number, Written
from helpers.questions.kinds import Misfit
from helpers.questions.saved import Answer, assess, prompts, responses


def masks_too_late(logits, allowed):
    kept = reference.softmax(logits) * allowed
    return kept / kept.sum(axis=1, keepdims=True)


def steps_in_place(logits, labels, learning_rate):
    logits -= learning_rate * reference.logit_gradient(logits, labels)
    return logits


POSITIVE_RATE = (lambda logits, labels, rate: rate > 0, "the rate must be positive.")
QUESTIONS = [
    Choice("pick", "b", {"a": "About a.", "b": "Because `x < 1`.", "c": "About c."}),
    Number("quarter", 0.25, "One share of four.", [(0.5, "That is the advert.")]),
    Number("row", [2 / 3, 1 / 3], "Two to one.", [(1, "That is the total.")]),
    Written("why", "The model answer."),
    Counterexample("mask", "masked_softmax", masks_too_late, "The shift comes first."),
    Counterexample("step", "descent_step", steps_in_place, "It works in place.", [POSITIVE_RATE]),
    Counterexample("count", "confusion_matrix", lambda *args: 1 / 0, "It raises."),
]


@pytest.fixture(autouse=True)
def one_lesson(monkeypatch):
    monkeypatch.setattr(questions, "lesson_numbers", lambda: ["01"])
    monkeypatch.setattr(questions, "of_lesson", lambda number: QUESTIONS)
    monkeypatch.setattr(questions, "_answered", set())


@pytest.mark.parametrize("blank", [..., None, "", " ... ", "…"])
@pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question.name)
def test_an_open_question_gives_nothing_away(question, blank):
    card = respond(question.name, blank)
    assert card.text == f"○ Your turn. {question.how}"
    assert question.solution[-8:] not in card.html and "0.25" not in card.html
    assert questions.answered("01") == (0, 7)


@pytest.mark.parametrize("typed", ["b", "B", "b.", " (b) ", "b)", "**b.**"])
def test_the_right_letter_however_typed(typed):
    card = respond("pick", typed)
    assert card.text == "✓ Right: b\nBecause `x < 1`."
    assert "<code>x &lt; 1</code>" in card.html


def test_a_wrong_answer_gets_its_own_reply_and_the_right_one_stays_folded():
    assert respond("pick", "a").text == "Not a\nAbout a."
    assert respond("quarter", 1 / 2).text == "Not 0.5\nThat is the advert."
    assert respond("row", 1).text == "Not 1\nThat is the total."
    shown, _, folded = respond("pick", "c").html.partition("<details")
    assert "Because" in folded and "Because" not in shown and " open>" not in folded


QUARTERS = [0.25, "0.25", " 1/4 ", "25%", Fraction(1, 4), [0.25], np.float32(0.25), "2^−2"]


@pytest.mark.parametrize("typed", QUARTERS)
def test_the_right_number_however_typed(typed):
    assert respond("quarter", typed).text == "✓ Right: 0.25\nOne share of four."


def test_the_right_list_however_typed():
    rows = [[0.67, 0.33], (Fraction(2, 3), "1/3"), np.array([[2, 1]]) / 3, "2/3, 1/3"]
    cards = [*(respond("row", row) for row in rows), respond("row", 0.667, 0.333)]
    assert all(card.text.startswith("✓") for card in cards)


@pytest.mark.parametrize(
    ("value", "right", "wrong"),
    [
        (2 / 3, [0.67, 0.66, 0.667, 0.6666], [0.7, 0.65, 0.68, -0.67]),
        (0.125, [0.12, 0.13], [0.1, 0.14]),
        (0.25, [0.251], [0.24, 0.26, 0.2, 0.3]),
        (np.log(2), ["ln 2", "np.log(2)", 0.69], [0.3, 1]),
        (1000 + np.log(2), [1000.69, 1000.7], [1000, 1001]),
        (2000, [2000.0], [1999, 2001, 1999.9, np.inf]),
        (0.0474, [0.05, 0.047], [0.04, 0]),
        (4.5e-5, [4.54e-5], [0, 1e-4, 4.5e-6]),
        (1e-300, [1e-300], [0]),
        (0, [0, -0.0, 1e-17], [0.001]),
        (np.inf, [np.inf, "inf", "∞", "Infinity"], [-np.inf, 1e308, 5, np.nan]),
        ([np.nan, 0], [[np.nan, 0], "[NaN, 0]"], [[0, np.nan], [np.nan, np.nan], [np.inf, 0]]),
    ],
)
def test_rounding_is_allowed_for_and_no_more(value, right, wrong):
    question = Number("n", value, "Why.")
    assert [typed for typed in right if not question.reply(typed).right] == []
    assert [typed for typed in wrong if question.reply(typed).right] == []


@pytest.mark.parametrize(
    ("name", "typed"), [("quarter", 25), ("quarter", 50), ("row", [67, 33]), ("row", "66.7, 33.3")]
)
def test_per_cent_with_no_sign_gets_advice_whether_it_is_right_or_wrong(name, typed):
    assert "If you mean per cent" in respond(name, typed).text
    assert assess(name, typed).right is None and assess("quarter", 26).right is False


def test_two_per_cent_is_not_two():
    with pytest.raises(Misfit, match="no % sign"):
        Number("n", 2, "Why.").reply("2%")


def test_the_nearest_known_value_wins_and_a_tolerance_is_absolute():
    question = Number("n", 0.999, "Why.", [(1, "Never quite 1.")])
    assert question.reply(1).text == "Never quite 1."
    assert question.reply(0.998).right
    assert [Number("n", 710, "Why.", tolerance=5).reply(x).right for x in (705, 704)] == [1, 0]


ODD = [[], [[1], [1, 2]], {"a": 1}, {1}, len, 1j, np.array([1j]), [None], [...], 10**400, np]


@pytest.mark.parametrize("typed", ODD, ids=lambda typed: type(typed).__name__)
@pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question.name)
def test_an_answer_of_the_wrong_kind_gets_advice(question, typed):
    assert respond(question.name, typed).text.startswith("○ Not answered yet.")
    assert questions.answered("01") == (0, 7)


def test_advice_names_what_the_question_takes():
    assert '`"a"`, `"b"` or `"c"`' in respond("pick", "d").text
    assert "one option" in respond("pick", "a or b").text
    assert "with a point" in respond("quarter", 0, 25).text
    assert "one number" in respond("quarter", "about a half").text
    assert "a list of 2 numbers" in respond("row", [1, 2, 3]).text
    assert "No question is called" in respond("b").text
    assert "<img" not in respond("<img src=x>", 1).html


def test_a_written_answer_is_not_judged():
    assert respond("why", "No idea.").text == "Compare yours with this answer\nThe model answer."


def test_answers_are_counted_right_or_wrong_until_they_are_taken_back():
    for name, answer in [("pick", "a"), ("pick", "b"), ("why", "So."), ("quarter", 7)]:
        respond(name, answer)
    assert questions.answered("01") == (3, 7)
    respond("pick", ...)
    assert questions.answered("01") == (2, 7)


def test_a_counterexample_shows_both_results():
    exposed = respond("mask", ([[1000, 0]], [[False, True]])).text
    assert exposed.startswith("✓") and "The shift comes first." in exposed
    assert "the draft: [[nan, nan]]\na right function: [[0, 1]]" in exposed
    harmless = respond("mask", [[1, 0]], [[0, 1]]).text
    assert harmless.startswith("No bug shows yet") and "shift" not in harmless
    assert "raises ZeroDivisionError" in respond("count", ([0], [1], 2)).text


def test_a_draft_that_changes_its_input_is_exposed_and_the_students_array_is_spared():
    logits = np.zeros((1, 2))
    assert "and it changed its input" in respond("step", (logits, [0], 1)).text
    assert not logits.any()


def test_one_of_two_bugs_earns_no_tick():
    hunt = Counterexample("two", "descent_step", DESCENT_STEP.draft, "Why.")
    one, both = hunt.reply(([[0, 0]], [0], 1)), hunt.reply(([[0, 0], [0, 0]], [0, 1], 1))
    assert (one.right, one.heading) == (False, "That input exposes one of two bugs")
    assert (both.right, both.heading) == (True, "That input exposes both bugs")


@pytest.mark.parametrize(
    ("name", "args", "reason"),
    [
        ("mask", ([[1, 0]], [[False, False]]), "no answer"),
        ("mask", ([[np.inf, 0]], [[False, True]]), "must be finite"),
        ("mask", ([1000, 0], [False, True]), "a list of rows"),
        ("mask", ([[1000, 0], [0, 0]], [[False, True]]), "does not go with"),
        ("mask", ([[1000, 0]], [[0, 0.5]]), "`True` and `False`"),
        ("mask", ([[1000, 0]],), "takes 2 arguments"),
        ("step", ([[0, 0]], [-1], 1), "out of range"),
        ("step", ([[0, 0]], [0.5], 1), "whole numbers"),
        ("step", ([[0, 0]], [0], -1), "must be positive"),
        ("step", (np.zeros((300, 2)), [0] * 300, 1), "A small input"),
        ("count", ([0], [0], 10**6), "A small input"),
        ("count", ([0], [0], 100), "A small input"),
    ],
)
def test_input_outside_the_contract_exposes_nothing(name, args, reason):
    card = respond(name, args)
    assert card.text.startswith("○ Not answered yet.") and reason in card.text


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('respond("pick", "B.")', Answer("b", True)),
        ("# my guess\nrespond('pick', answer='a')", Answer("a", False)),
        ('respond("pick", "a")\nrespond("pick", "b")', Answer("b", True)),
        ('respond("pick", ...)', None),
        ('respond("pick")', None),
        ('respond("gone", 1)', None),
        ('respond("pick", 2)', Answer("not a valid answer", None)),
        ('respond("quarter", np.exp(-2 * math.log(2)))', Answer("0.25", True)),
        ('respond("quarter", Fraction(1, 2))', Answer("0.5", False)),
        ('respond("quarter", 9**9**9**9)', Answer("inf", False)),
        ('respond("quarter", p[0])', Answer("worked out in code", None)),
        ('respond("row", [[]] * 1000000000000)', Answer("worked out in code", None)),
        ('respond("row", np.array([2, 1]) / 3)', Answer("[0.6667, 0.3333]", True)),
        ('respond("row", [1/2] * 2)', Answer("[0.5, 0.5]", False)),
        ('respond("row", .67, .33)', Answer("[0.6667, 0.3333]", True)),
        ('respond("why", """\nIt is <b>\\d.\n""")', Answer("It is <b>\\d.", None)),
        ('respond("why", f"It is {p}.")', Answer('f"It is {p}."', None)),
        ('respond("mask", ([[0, -1e3]], [[False, True]]))', Answer("exposes the bug", True)),
    ],
)
def test_a_saved_answer_is_read(source, expected):
    ((name, answer),) = responses(source).items()
    assert assess(name, answer) == expected


def test_reading_a_cell_runs_none_of_it(tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    for source in (f'respond("quarter", {code})', f'respond("quarter", {code!r})'):
        assert assess("quarter", responses(source)["quarter"]).right is None
    assert not list(tmp_path.iterdir())
    assert responses('respond("pick", "a"') == {}


def test_a_prompt_is_the_markdown_above_the_call():
    cells = [
        {"cell_type": "markdown", "source": "Earlier."},
        {"cell_type": "markdown", "source": ["Which?\n", "- **a.** This"]},
        {"cell_type": "code", "source": 'respond("pick", ...)'},
    ]
    assert prompts(cells) == {"pick": "Which?\n- **a.** This"}


def test_a_hand_out_needs_no_later_lesson(tmp_path):
    later = shutil.ignore_patterns("lesson_0[2-9].py", "lesson_1?.py", "__pycache__")
    shutil.copytree(Path(helpers.__file__).parent, tmp_path / "helpers", ignore=later)
    program = (
        "from helpers import questions, respond\n"
        "assert questions.answered('05') == (0, 0)\n"
        "assert 'No such question' in respond('from_lesson_05', 1).text\n"
        "for question in questions.of_lesson('01'):\n"
        "    assert 'Your turn' in respond(question.name, ...).text"
    )
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
