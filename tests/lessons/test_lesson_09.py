import numpy as np
from scipy import special, stats

from helpers import explore
from helpers.exercises.lesson_09 import softmax_backward
from helpers.explore.lesson_09 import TRUTHS
from tests.explore.driving import bars, close, drive, lines, place, texts
from tests.lessons.pages import (
    assert_examples_run_as_written,
    assert_one_draft,
    exposes,
    not_printed,
    value_of,
)
from tests.publish.quiz.printed import slope

HAND = np.array([0.25, 0.5, 0.25])


def jacobian(z):
    return np.array([slope(lambda z, j=j: special.softmax(z)[j], z) for j in range(len(z))])


def test_worked_numbers_are_computed():
    worked = [
        "prediction: [0.25 0.5 0.25] loss: 1.0397",
        "in bits: 1.750 = 1.500 + 0.250",
        "3.33 5.69 8.00 10.31",
        "2.08 2.08 2.08",
    ]
    assert not_printed("09", worked) == []
    close(16 * jacobian(np.log(HAND)), [[3, -2, -1], [-2, 4, -2], [-1, -2, 3]])


def test_examples():
    assert_examples_run_as_written("09")


def test_bug_hunt():
    assert_one_draft("09", "smooth_labels", [0, 0, 2], 3, 0.3)
    assert exposes("smooth_labels", [0, 0, 1], 2, 0.1)
    assert not exposes("smooth_labels", [2, 0, 1], 3, 0.3)


def test_answers():
    close(special.expit(value_of("recall_lead_of_three_to_one")), 3 / 4)
    close(value_of("questions_with_the_wrong_plan"), -HAND @ np.log2([0.5, 0.25, 0.25]))
    close(special.softmax([0, value_of("lead_with_smoothing"), 0]), [0.1, 0.8, 0.1])
    close(value_of("sum_of_a_jacobian_column"), jacobian(np.log(HAND))[:, 1].sum())
    close(special.expit(value_of("starting_bias")), 0.99)
    close(stats.entropy([0.8, 0.1, 0.1]), 0.639, 5e-4)
    assert stats.entropy([0, 0.5, 0.5], [0, 1, 0]) > stats.entropy([0, 1, 0], [0, 0.5, 0.5])


def test_softmax_backward_is_the_measured_slope():
    z, upstream = np.random.default_rng(9).normal(size=(2, 4, 5))
    measured = slope(lambda z: (upstream * special.softmax(z, axis=1)).sum(), z)
    close(softmax_backward(upstream, special.softmax(z, axis=1)), measured, 1e-8)


def test_loss_split():
    def verify(live, truth, **scores):
        t, p = np.array(TRUTHS[truth]), special.softmax(list(scores.values()))
        close(bars(live, 1), [stats.entropy(t), stats.entropy(t, p)])
        close(np.concatenate(lines(live, 0)), [place(t), place(p)])

    drive(explore.loss_split(), verify)


def test_through_the_jacobian():
    def verify(live, lead):
        z, label = np.array([lead, 0, 0]), np.array([0, 0, 1])
        entries = [float(text.replace("−", "-")) for text in texts(live, 0)]
        close(entries, jacobian(z).ravel(), 5.1e-4)
        close(bars(live, 1), slope(lambda z: ((special.softmax(z) - label) ** 2).sum() / 2, z))
        close(bars(live, 2), special.softmax(z) - label)

    drive(explore.through_the_jacobian(), verify)
