"""Each key, worked out again from the printed question by another method."""

import numpy as np
import pytest
from scipy.optimize import brentq, minimize_scalar
from scipy.special import expit, log_softmax, logit
from scipy.stats import entropy
from sklearn.metrics import accuracy_score, f1_score, precision_recall_fscore_support

from helpers.publish.quiz import lesson_05, lesson_06, lesson_07, lesson_08
from tests.publish.quiz.printed import check_keys, slope


def can_round(stack, prior):
    """With diagonal matrices, as the paper has it."""
    scaled = column_step(stack) @ np.diag(prior)
    return np.linalg.inv(np.diag(scaled.sum(axis=1))) @ scaled


def column_step(matrix):
    return matrix @ np.linalg.pinv(np.diag(matrix.sum(axis=0)))


def diagonal_products(matrix, v):
    return np.diag(v) @ matrix, matrix @ np.diag(v)


def one_round(a, b, q):
    return can_round(np.vstack([np.repeat(np.eye(3), a, axis=0), b]), q)[-1]


def power_then_columns(stack, alpha):
    return column_step(stack**alpha)[-1]


def entropy_by_hand(p):
    return entropy(p)


def where_the_mean_settles(pure, mixed, prior):
    stack = np.array([[0, 1]] * pure + [[0.5, 0.5]] * mixed)
    for _ in range(40):
        stack = can_round(stack, prior)
    return stack.mean(axis=0)


def most_ambiguous():
    def ambiguity(p):
        return max(entropy(np.sort(p)[-k:], base=k) for k in (2, 3))

    return lambda p: np.isclose(ambiguity(p), 1)


def possible_adjustment(b):
    def reached(target):
        prior = np.where(b > 0, target, 1)  # beside this confident row, the prior is the result
        return np.allclose(can_round(np.array([b, b]), prior / prior.sum())[-1], target)

    return reached


def breaking_a_tie(sums, q):
    row = can_round(np.array([sums - 1 / 3, [1 / 3] * 3]), q)[-1]
    return lambda option: option == f"class {row.argmax()}"


def scores_from_weights(x, weights, bias):
    z = [sum(x * votes) + start for votes, start in zip(weights.T, bias, strict=True)]
    return z, z.index(max(z))


def gradient_for_a_word(features, signal, word):
    assert np.allclose(signal.sum(axis=1), 0) and abs(signal).max() < 1 / 2
    for_w = slope(lambda w: (features @ w * signal).sum(), np.zeros((2, 3)))
    return for_w[word], slope(lambda b: (b * signal).sum(), np.zeros(3))


def first_step(x, y, rate):
    for_w = slope(lambda w: -log_softmax(x @ w)[y], np.zeros((2, 3)))
    return -rate * for_w, -rate * slope(lambda b: -log_softmax(b)[y], np.zeros(3))


def precision_and_recall(confusion, k):
    labels, guesses = np.divmod(np.repeat(np.arange(9), confusion.ravel()), 3)
    return tuple(score[k] for score in precision_recall_fscore_support(labels, guesses)[:3])


def the_baseline(counts):
    labels = np.repeat(np.arange(3), counts)
    return accuracy_score(labels, 0 * labels), f1_score(labels, 0 * labels, average="macro")


def when_to_stop(steps, training, validation):
    assert (training <= validation + 0.001).all()
    return lambda step: abs(step - steps[validation.argmin()]) < 5


def what_the_curves_say(steps, loss, accuracy):
    def change(curve):
        return np.sign(round(curve[-1] - np.interp(200, steps, curve), 1))

    unchanged = "too sure" if change(loss) > 0 else "better p"
    words = {0: unchanged, 1: "more messages right", -1: "more messages wrong"}[change(accuracy)]
    return lambda option: words in option


def impossible_weight_gradient(x):
    def possible(gradient):
        signal = x @ gradient / (x @ x)
        p = np.mod(signal, 1)
        label = signal.argmin()
        measured = slope(lambda w: -log_softmax(x @ w + np.log(p))[label], np.zeros((2, 3)))
        return np.allclose(measured, gradient, atol=1e-6)

    return lambda gradient: not possible(gradient)


def relu(a):
    return (a + abs(a)) / 2


def forward_by_hand(x, w1, w2):
    return relu(x @ w1), relu(x @ w1) @ w2


def back_through_the_layer(a, w2, signal):
    return slope(lambda h: h @ w2 @ signal, relu(a)), slope(lambda a: relu(a) @ w2 @ signal, a)


def first_layer_gradient(x, a, for_h):
    return slope(lambda change: relu(a + x @ change) @ for_h, np.zeros((2, 3)))


def gradient_for_the_input(w1, a, for_h):
    return slope(lambda change: relu(a + change @ w1) @ for_h, np.zeros(2))


def two_layers_collapse(w1, b1, w2):
    at_zero, at_one = (([[0], [1]] @ w1) + b1) @ w2
    return [at_one - at_zero], at_zero


def count_the_parameters(rows, features, units, classes):
    w1, w2 = np.ones((features, units)), np.ones((units, classes))
    h = np.ones((rows, features)) @ w1
    z = h @ w2
    return w1.size + len(h[0]) + w2.size + len(z[0]), (h.T @ z).shape


def impossible_bias_gradient(a):
    return lambda gradient: not np.allclose(slope(lambda b: relu(b) @ gradient, a), gradient)


def read_a_gradient_check(rows, measured, yours):
    on = measured != 0
    explains = {
        "It ignores the ReLU.": np.allclose(yours[on], measured[on]) and yours[~on].all(),
        "It does not divide by N.": np.allclose(yours / rows, measured),
        "It uses Y − p.": np.allclose(yours + measured, 0),
        "It applies a ReLU to the gradient.": np.allclose(yours[on], relu(measured[on])),
    }
    return explains.get


def calibration_error(sizes, confidence, right):
    assert sizes.sum() == 100 and (right <= sizes).all()
    return abs(sizes * confidence - right).sum() / 100


def temperature_that_fits(lead, accuracy):
    def loss(temperature):
        return -np.array([accuracy, 1 - accuracy]) @ log_softmax([lead / temperature, 0])

    return minimize_scalar(loss, bounds=(0.1, 10), options={"xatol": 1e-8}).x, accuracy


def change_the_prior(p, old, new):
    return expit(logit(p) - logit(old) + logit(new))


def cheapest_decision(p, cost):
    expected = [np.average(column, weights=p) for column in cost.T]
    return expected, expected.index(min(expected))


def where_to_block(missed, blocked):
    return brentq(lambda p: p * missed - (1 - p) * blocked, 0, 1)


def reliability_diagram(confidence, accuracy):
    sure = "Too sure" if (confidence > accuracy).all() else "Too unsure"
    temperature = np.median(logit(confidence) / logit(accuracy))
    side = "above" if temperature > 1 else "below"
    return lambda option: option == f"{sure}: it needs T {side} 1."


def possible_report(before):
    return lambda after: after[0] == before[0] and 100 / 3 < after[1] < 100


KINDS = [
    kind
    for lesson in (lesson_05, lesson_06, lesson_07, lesson_08)
    for kind in (*lesson.KINDS.calculate, *lesson.KINDS.interpret)
]


@pytest.mark.parametrize("kind", KINDS)
def test_the_key_follows_from_the_printed_question(kind):
    check_keys(kind, globals()[kind.__name__])
