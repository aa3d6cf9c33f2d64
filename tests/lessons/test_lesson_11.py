from collections import Counter

import numpy as np
import pytest
from scipy import special, stats

from helpers import explore, respond
from helpers.exercises.lesson_11 import perplexity, sample
from helpers.questions.saved import assess
from tests.explore.driving import bars, close, drive, lines, texts
from tests.lessons.pages import (
    assert_examples_run_as_written,
    assert_one_draft,
    exposes,
    not_printed,
    value_of,
)
from tests.lessons.rerunning import rerun

COUNTING = "ALPHABET = ", "counts = "
OTHER_SEEDS = [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 5))]


def test_worked_numbers_are_computed():
    worked = [
        "16,158 training examples, 28 classes",
        "trained model: 2.42 loss of the counted table: 2.40",
        "blind guess 28.0 counted infinite smoothed 11.3 trained 11.4",
        "greedy: y t t t t",
    ]
    assert not_printed("11", worked) == []


def test_examples():
    assert_examples_run_as_written("11")


def test_bug_hunt():
    assert_one_draft("11", "top_p", [0.3, 0.1, 0.6], 0.5)
    assert exposes("top_p", [0.1, 0.6, 0.3], 0.8)
    assert not exposes("top_p", [0.6, 0.3, 0.1], 0.8)
    assert not exposes("top_p", [0.1, 0.3, 0.6], 0.8)
    assert exposes("top_p", [0.25, 0.25, 0.5], 0.4)
    assert "equal tokens" in str(respond("expose_top_p", ([0.25, 0.25, 0.5], 0.6)))
    assert "rounding" in str(respond("expose_top_p", ([0.6, 0.3, 0.1], 0.9)))


def test_answers():
    text = ".a banana."
    pairs = Counter(text[start : start + 2] for start in range(len(text) - 1))
    close(value_of("after_a"), [pairs["a" + following] / 4 for following in " n."])
    assert pairs["n."] == 0 and assess("unseen_pair", "b").right


def test_samples_come_as_often_as_their_probability():
    p = np.array([0.1, 0, 0.25, 0.65, 0])
    evenly = (np.arange(1000) + 0.5) / 1000
    close(np.bincount(sample(p, evenly), minlength=5) / 1000, p)
    assert sample(np.array([0.1] * 10 + [0]), np.nextafter([1.0], 0)) == [9]


@pytest.mark.parametrize("seed", OTHER_SEEDS)
def test_training_recovers_the_counts_on_other_splits(seed):
    names = rerun("11", *COUNTING, "gradient = ", 'print(f"loss', "smoothed = ", seed=seed)
    gaps = abs(names["learned"] - names["counted"]).max(axis=1)
    assert names["ALPHABET"][gaps.argmax()] == "q"
    assert gaps[names["counts"].sum(axis=1) > 300].max() < 0.02
    assert 17 <= (names["counted"][0] > 0.01).sum() <= 23  # "about twenty" after a space
    pairs = names["validation"][:-1], names["validation"][1:]
    assert not names["counted"][pairs].all()
    for table in (names["smoothed"], names["learned"]):
        close(perplexity(table[pairs]), stats.gmean(1 / table[pairs]))
        assert 10.5 < perplexity(table[pairs]) < 12


@pytest.mark.parametrize("seed", OTHER_SEEDS)
def test_a_longer_context_helps_and_then_harms(seed):
    names = rerun("11", *COUNTING, seed=seed)
    axes = explore.context_lengths(names["training"], names["validation"]).figure.axes[0]
    seen, new = (line.get_ydata() for line in axes.lines)
    assert np.argmin(new) in (2, 3) and new[-1] > new[1] > 1.3 * min(new)
    assert seen[-1] < 4


def test_sampling_line():
    names = rerun("11", *COUNTING)

    def verify(live, u, after):
        row = names["counted"][names["ALPHABET"].index(after.replace("_", " "))]
        pieces = live.figure.axes[0].containers[0]
        close([piece.get_width() for piece in pieces], row)
        colours = [piece.get_facecolor() for piece in pieces]
        (chosen,) = (piece for piece in pieces if colours.count(piece.get_facecolor()) == 1)
        assert chosen.get_x() <= u < chosen.get_x() + chosen.get_width()
        close(lines(live, 0)[0][0, 0], u)

    drive(explore.sampling_line(names["counted"]), verify)


def test_message_writer():
    def verify(live, temperature, threshold, context):
        before, after = np.reshape(bars(live, 0), (2, -1))
        close(after, np.where(after > 0, before, 0) / before[after > 0].sum())
        if threshold != "off":
            kept = before[after > 0]
            assert kept.sum() >= threshold > kept.sum() - kept.min()
        messages = "\n".join(texts(live, 1)).splitlines()
        assert len(messages) == 6
        if (temperature, threshold) == (0.1, 0.1):
            assert len(set(messages)) == 1
        if temperature == 3:
            assert len(set(messages)) == 6 or threshold == 0.1

    drive(explore.message_writer(rerun("11", *COUNTING)["training"]), verify)


def test_printed_messages_depend_on_no_tie():
    """Processors break ties differently, which would fail nbval."""
    names = rerun("11", *COUNTING, "gradient = ", "def write(", "best, nucleus")
    trained, rng = names["W"], np.random.default_rng(0)
    for _ in range(10):
        names["W"] = trained + rng.normal(0, 1e-9, trained.shape)
        messages = [names["write"](names["choose"], seed) for seed in (4, 5, 6)]
        assert not_printed("11", messages) == []


def test_the_masks_remove_rare_pairs_and_often_the_full_stop():
    names = rerun("11", *COUNTING, "gradient = ", "def write(", "best, nucleus")
    write, choose = names["write"], names["choose"]

    def plain(logits, u):
        return sample(special.softmax(logits), u)

    def ended(rule, seeds):
        return sum(write(rule, seed).endswith(".") for seed in seeds)

    assert ended(choose, (4, 5, 6)) == 1 and "pf" in write(plain, 4)
    others = range(10, 50)
    assert ended(choose, others) < 0.7 * ended(plain, others)
    assert not any("pf" in write(choose, seed) for seed in [4, 5, 6, *others])
