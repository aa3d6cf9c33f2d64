import numpy as np
import pytest
from scipy import special

from helpers import explore
from tests.explore.driving import bars, close, drive, lines
from tests.lessons.experiments import SEEDS, assert_examples_hold, definitions, says
from tests.lessons.pages import assert_one_draft, exposes, not_printed, value_of

RNG = np.random.default_rng(0)
LOGITS = RNG.normal(0, 4, (200, 10))
LABELS = (LOGITS + RNG.gumbel(0, 2, LOGITS.shape)).argmax(axis=1)


@pytest.fixture(scope="module")
def lesson():
    return definitions("08", "ece", "with_can", "with_prior", "worlds", "cost")


def test_the_worked_numbers_are_computed():
    pinned = [
        "accuracy: 87.8% mean confidence: 74.7%",
        "your filter T 0.8",
        "ECE 0.051 before and 0.022 after",
        "accuracy is 82.2%, and the mean confidence goes from 77.8%",
        "[2.1 2.7 0.8]",
    ]
    assert not_printed("08", pinned) == []
    assert says("08", "= 0.416667", "87.8%", "82.2% right and 77.8% sure", "about 0.8")


def test_examples_run_as_written():
    assert_examples_hold("08")


def test_answers_to_the_questions(lesson):
    _, phishing = lesson["reweight"](np.array([[0.2, 0.8]]), [0.5, 0.5], [0.9, 0.1]).ravel()
    close(value_of("rarer_scams"), phishing)
    edge = value_of("when_to_block")
    say_normal, _, say_phishing = np.array([1 - edge, 0, edge]) @ lesson["cost"]
    close(say_normal, say_phishing)
    shares, labels = np.tile([0.46, 0.29, 0.25], (100, 1)), np.repeat([0, 1, 2], [46, 29, 25])
    close(lesson["calibration_error"](shares, labels, 10), 0)
    close(special.softmax(np.array([1.56, 0, 0.55]) / 0.8), [0.7, 0.1, 0.2], 0.002)  # the diagram


def test_only_an_early_uncertain_row_exposes_the_draft():
    rows = [[0.1, 0.9], [0.5, 0.5]]
    assert_one_draft("08", "apply_can", rows[::-1], [0.8, 0.2], 0.75)
    assert not exposes("apply_can", rows, [0.8, 0.2], 0.75)
    assert exposes("apply_can", rows[::-1], [0.8, 0.2], 0.75)


def test_reliability():
    def verify(live, temperature):
        p = special.softmax(LOGITS / temperature, axis=1)
        confidence, right = p.max(axis=1), p.argmax(axis=1) == LABELS
        bins = (confidence * 10).astype(int).clip(0, 9)
        expected = [
            [confidence[bins == k].mean(), right[bins == k].mean()] for k in np.unique(bins)
        ]
        close(np.asarray(live.figure.axes[0].collections[0].get_offsets()), expected)

    drive(explore.reliability(LOGITS, LABELS), verify)


def test_fixed_and_broken(lesson):
    p = special.softmax(LOGITS, axis=1)

    def verify(live, threshold, tilt):
        prior = special.softmax(tilt * np.arange(10) / 9)
        adjusted = lesson["apply_can"](p, prior, threshold)
        before, after = (q.argmax(axis=1) == LABELS for q in (p, adjusted))
        net = np.reshape(bars(live, 0), (2, 10)).sum(axis=0)
        close(net, np.bincount(LABELS, 1.0 * after - before))
        close(lines(live, 1)[0][:, 1], prior)

    drive(explore.fixed_and_broken(p, LABELS), verify)


def calibration(lesson, splits):
    """Means over the splits: confidence less accuracy, T, ECE before and after, and its floor."""
    rows = []
    for scores in splits:
        before, after, temperature = lesson["repair"](scores)
        excess = before.max(axis=1).mean() - np.mean(before.argmax(axis=1) == scores.y_test)
        errors = [lesson["ece"](p, scores.y_test, 10) for p in (before, after)]
        rows.append([excess, temperature, *errors, lesson["noise_floor"](after)])
    return np.mean(rows, axis=0)


@pytest.mark.slow
def test_the_filter_is_underconfident_and_costs_less_when_it_weighs_costs(lesson):
    splits = [lesson["filter_scores"](seed) for seed in range(100, 110)]
    excess, temperature, before, after, floor = calibration(lesson, splits)
    assert excess < -0.03 and 0.65 < temperature < 0.9
    assert after < before and after < floor + 0.015
    changes = []
    for scores in splits:
        _, p, _ = lesson["repair"](scores)
        rules = p.argmax(axis=1), (p @ lesson["cost"]).argmin(axis=1)
        likeliest, cheapest = (lesson["outcome"](rule, scores.y_test) for rule in rules)
        changes.append(np.subtract(cheapest, likeliest))
    missed, false_alarms, accuracy, cost = np.mean(changes, axis=0)
    assert missed < -2 and false_alarms > 0 and accuracy < 0 and cost < -10


@pytest.mark.slow
def test_the_digit_model_is_overconfident(lesson):
    splits = map(lesson["digit_scores"], SEEDS)
    excess, temperature, before, after, floor = calibration(lesson, splits)
    assert excess > 0.03 and temperature > 1.3
    assert after < 0.65 * before and after < floor + 0.015


@pytest.mark.slow
def test_the_four_worlds(lesson):
    gains = {
        world: np.mean([lesson["gains"](*priors, seed) for seed in SEEDS], axis=0)
        for world, priors in lesson["worlds"].items()
    }
    assert gains["uneven training"].min() > 2
    assert abs(gains["known change"]).max() < 1.5 and abs(gains["no change"]).max() < 1.5
    by_can, by_prior, _ = gains["unknown change"]
    assert by_can < -2 and by_prior == 0
    p, labels = lesson["shifted_digits"](lesson["LONG_TAIL"], lesson["EVEN"], seed=100)
    tilted = lesson["apply_can"](p, special.softmax(-3 * np.arange(10) / 9), 0.75)
    assert np.mean(tilted.argmax(axis=1) == labels) < np.mean(p.argmax(axis=1) == labels)
