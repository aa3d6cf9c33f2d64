import csv
import itertools
import re

import numpy as np
import pytest
from scipy import special
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score

from helpers import explore, reference
from helpers.data import filters, load_messages
from tests.explore.driving import bars, close, drive, lines, texts
from tests.lessons.experiments import SEEDS, assert_examples_hold, definitions, says
from tests.lessons.pages import assert_one_draft, exposes, not_printed, value_of
from tests.support import Lesson, define, stored_answers

TEXTS, LABELS = load_messages()
MESSAGES = list(zip(LABELS, TEXTS, strict=True))
# The first two take turns, because only the page's own `train` calls `parameter_gradients`.
EXERCISES = [("parameter_gradients", "train"), ("confusion_matrix",), ("macro_f1",)]


def test_the_worked_numbers_are_computed():
    pinned = [
        "182 training, 61 validation and 82 test",
        "(182, 863)",
        "step 300: validation loss 0.613, accuracy 75.4%",
        "step 2000: validation loss 0.656, accuracy 75.4%",
        "on this split: 87.8%",
        "baseline: 46.3%",
        "our filter: 83.2% (78.0% to 87.8%)",
    ]
    assert not_printed("06", pinned) == []
    assert says("06", "83.2%", "46.3%")


def test_examples_run_as_written():
    assert_examples_hold("06", "X_hand", "W_hand")


def test_answers_to_the_questions():
    batch = np.log([[0.2, 0.5, 0.3], [1, 1, 1]])
    close(value_of("recall_row_of_a_batch"), reference.logit_gradient(batch, [2, 0])[0])
    close(value_of("loss_at_zero_weights"), reference.cross_entropy(np.zeros((2, 3)), [0, 1]))
    signal = reference.logit_gradient(np.zeros((2, 3)), [0, 1])
    close(value_of("gradient_of_a_word"), [1, 2] @ signal)
    close(value_of("precision_and_recall"), [15 / 50, 15 / 20])


def test_a_harmless_message_looks_like_phishing():
    known, _, y_known, _ = filters.split(TEXTS, LABELS, seed=0)
    assert filters.filter_logits(known, y_known, ["I found your card"], 300).argmax() == 2


def test_only_a_repeated_pair_exposes_the_draft():
    assert_one_draft("06", "confusion_matrix", [0, 0], [1, 1], 2)
    assert not exposes("confusion_matrix", [0, 0, 1], [0, 1, 1], 2)
    assert exposes("confusion_matrix", [0, 0], [1, 1], 2)


@pytest.mark.parametrize("classes", [["normal", "advert", "phishing"], ["normal", "phishing"]])
def test_try_a_message_cuts_off_no_vote(classes):
    votes = np.array([[-1.0, 4, 0], [4, -1, 0]])[:, : len(classes)]
    bias = np.eye(len(classes))[0]

    def verify(live, message):
        has_card = "card" in message
        close(bars(live, 1), special.softmax(bias + votes[0] if has_card else bias))
        assert texts(live, 0)[0] == ("card" if has_card else "")
        if has_card:
            scale = float(texts(live, 0)[-1])
            close([scale * dots[0, 0] for dots in lines(live, 0)], votes[0])

    words = TfidfVectorizer().fit(["card", "lunch"])
    drive(explore.try_a_message(words, votes, bias, classes), verify)


@pytest.mark.slow
def test_claims_hold_on_other_splits():
    lesson = definitions("06")
    accuracies, late_gains = [], []
    for seed in SEEDS:
        known, test, y_known, y_test = lesson["split"](TEXTS, LABELS, seed)
        predictions = lesson["three_filters"](known, y_known, test, seed)
        accuracies.append([100 * np.mean(each == y_test) for each in predictions.values()])
        train, valid, y_train, y_valid = lesson["split"](known, y_known, seed)
        early, late = (filters.filter_logits(train, y_train, valid, n) for n in (300, 2000))
        assert reference.cross_entropy(late, y_valid) > 0.2
        late_gains.append(np.mean(late.argmax(1) == y_valid) - np.mean(early.argmax(1) == y_valid))
    baseline, ours, theirs = np.transpose(accuracies)
    assert baseline.max() < 50 and 75 < ours.mean() < 92
    assert abs(ours.mean() - theirs.mean()) < 2 and 4 < np.ptp(ours) < 20
    assert abs(np.mean(late_gains)) < 0.03


@pytest.fixture
def run_on(tmp_path, monkeypatch):
    """Run every cell on a file of these rows, with a tenth of the steps and one split."""
    monkeypatch.setattr(filters, "MAX_STEPS", 200)

    def run(rows, answers=(), show=False):
        path = tmp_path / "mine.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("label", "text"), *rows])
        lesson = Lesson("06")
        settings = f"DATA_PATH = {str(path)!r}\nSHOW_MESSAGES = {show}"
        lesson.cells[lesson.at("DATA_PATH = ")]["source"] = settings
        namespace, mine = {}, {answer["exercise"]: answer["source"] for answer in answers}
        with np.printoptions():
            for cell in lesson.code:
                source = re.sub(r"\b200([01])\b", r"20\1", cell["source"])
                exec(source.replace("range(5)", "range(1)"), namespace)
                for name in mine:
                    if source.startswith(f"def {name}("):
                        namespace[name] = define(mine[name], name)
        return namespace

    return run


@pytest.mark.parametrize("missing", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_two_classes_give_the_macro_f1_of_scikit_learn(run_on, missing):
    page = run_on([(label, text) for label, text in MESSAGES if label != missing], show=True)
    assert page["names"] == ["normal", "phishing" if missing == 1 else "advert"]
    expected = f1_score(page["y_test"], page["predictions"], average="macro")
    assert expected > 0.75
    close(page["f1_scores"]["our filter"], [expected])  # the helpers repeat the page's own recipe


@pytest.mark.slow
@pytest.mark.parametrize("sizes", [(4, 4, 0), (4, 4, 4), (150, 4, 4)])
def test_the_smallest_files_run(run_on, sizes):
    rows = [
        (label, TEXTS[row])
        for label, size in enumerate(sizes)
        for row in np.flatnonzero(label == LABELS)[:size]
    ]
    page = run_on(rows, show=True)
    assert set(page["y_train"]) == set(page["y_test"]) == set(range(page["C"]))


def right_answers():
    """Sets of answers to use in one run, which together hold every stored right answer."""
    right = [answer for answer in stored_answers() if answer["right"]]
    columns = [[answer for answer in right if answer["exercise"] in names] for names in EXERCISES]
    return [list(filter(None, row)) for row in itertools.zip_longest(*columns)]


@pytest.mark.slow
@pytest.mark.parametrize("answers", right_answers())
def test_every_right_answer_runs_on_a_large_private_file(run_on, capsys, monkeypatch, answers):
    monkeypatch.setattr(filters, "SLOW_STEP", np.inf)
    rows = [(label, f"{text} {copy}") for label, text in MESSAGES for copy in "abc"]
    page = run_on(rows, answers)
    printed = capsys.readouterr().out
    assert len(page["train_texts"]) > 500
    assert np.mean(page["predictions"] == page["y_test"]) > 0.9
    assert "the course's" not in printed
    assert not any(text[:20] in printed for text in TEXTS)
