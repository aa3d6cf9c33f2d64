"""Training in practice."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..checking.evidence import Attempt, Model, likes, when
from ..checking.exercise import Args, Array, Exercise, Property
from ..reference import log_softmax, softmax
from ..reference.models import parameter_gradients
from . import Lesson
from .batches import Rng, draw, total
from .lesson_09 import smooth_labels

Pair = tuple[Array, Array]


def _model(rng: Rng, rows: int, words: int = 2, classes: int = 3) -> Args:
    """Features, labels, weights and a bias."""
    shapes = [(rows, words), (words, classes), (classes,)]
    features, weights, bias = (rng.uniform(-1.5, 1.5, shape).round(1) for shape in shapes)
    return features, rng.permutation(rows) % classes, weights, bias


def _batches(order: Array, size: int) -> list[Array]:
    return [order[start : start + size] for start in range(0, len(order), size)]


def _descend(
    features: Array,
    labels: Array,
    weights: Array,
    bias: Array,
    steps: Iterable[tuple[Array, float]],
) -> Pair:
    """Each step is the rows of a minibatch, and its learning rate."""
    for rows, rate in steps:
        for_weights, for_bias = parameter_gradients(features[rows], labels[rows], weights, bias)
        weights = weights - rate * for_weights
        bias = bias - rate * for_bias
    return weights, bias


def sgd_epoch(
    features: Array,
    labels: Array,
    weights: Array,
    bias: Array,
    order: Array,
    batch_size: int,
    learning_rate: float,
) -> Pair:
    steps = [(rows, learning_rate) for rows in _batches(order, batch_size)]
    return _descend(features, labels, weights, bias, steps)


def _epoch_of(plan: Model) -> Model:
    """An epoch that takes the steps `plan(minibatches, batch_size, learning_rate)`."""

    def epoch(x: Array, y: Array, w: Array, b: Array, order: Array, size: int, rate: float) -> Pair:
        return _descend(x, y, w, b, plan(_batches(order, size), size, rate))

    return epoch


def _updates_once(
    x: Array, y: Array, w: Array, b: Array, order: Array, size: int, rate: float
) -> Pair:
    gradients = [parameter_gradients(x[rows], y[rows], w, b) for rows in _batches(order, size)]
    for_weights, for_bias = map(sum, zip(*gradients, strict=True))
    return w - rate * for_weights, b - rate * for_bias


def _epoch_case(rng: Rng, rows: int, batch_size: int, words: int = 2, classes: int = 3) -> Args:
    order = np.roll(np.arange(rows)[::-1], 1) if rows < 5 else rng.permutation(rows)
    return *_model(rng, rows, words, classes), order, batch_size, round(rng.uniform(0.2, 0.9), 1)


def _draw_epoch(rng: Rng) -> Args:
    batch_size, batches, classes = rng.integers(2, 5, 3).tolist()
    return _epoch_case(rng, batch_size * batches, batch_size, 5, classes)


def _epoch_cases(*sizes: tuple[int, int]) -> list[Args]:
    rng = np.random.default_rng(10)
    return [_epoch_case(rng, rows, batch_size) for rows, batch_size in sizes]


_WRONG_SGD_EPOCH = {
    "Ignores the order: You take the rows as they are stored, not as `order` lists them.":
        lambda x, y, w, b, order, *rest: sgd_epoch(x, y, w, b, np.sort(order), *rest),
    "Shuffles only the features: The features follow `order`, but the labels do not, so messages "
    "get each other's labels.":
        lambda x, y, w, b, order, *rest: sgd_epoch(x[order], y, w, b, np.sort(order), *rest),
    "Takes one step: Only one minibatch changes the result. Is the `return` inside the loop, or "
    "does each step start again from the original weights?":
        [_epoch_of(lambda batches, size, rate: [(batches[0], rate)]),
         _epoch_of(lambda batches, size, rate: [(batches[-1], rate)])],
    "Uses every message in every step: Each step's gradient comes from the whole data set, not "
    "from its minibatch.":
        _epoch_of(lambda batches, size, rate: [(np.hstack(batches), rate) for _ in batches]),
    "Takes every gradient at the start: All your gradients are taken at the starting weights. Each "
    "minibatch must see the weights that the one before it left.": _updates_once,
    "Drops the last minibatch: When the batch size does not divide N, the messages that are left "
    "over are never used.":
        _epoch_of(lambda batches, size, rate: [(b, rate) for b in batches if len(b) == size]),
    "Divides the last minibatch by the full size: The last minibatch is smaller, but its gradient "
    "is divided by the full batch size. That is not its mean.":
        _epoch_of(lambda batches, size, rate: [(b, rate * len(b) / size) for b in batches]),
}  # fmt: skip
SGD_EPOCH = Exercise(
    sgd_epoch,
    [
        Property("Minibatches of equal size", _epoch_cases((4, 2), (6, 3)), _draw_epoch, weight=2),
        Property("A smaller last minibatch", _epoch_cases((3, 2), (7, 3))),
        Property("One message at a time, or all at once", _epoch_cases((3, 1), (4, 4))),
    ],
    points=3,
    axes="ND N DC C N - -",
    parts=["array of weights", "bias"],
    mistakes=likes(_WRONG_SGD_EPOCH),
    hints=[
        "It is lesson 6's training loop. What must be different in each step?",
        "`range(0, N, batch_size)` gives the place in `order` where each minibatch starts.",
        "For each start, slice `order` to get the minibatch's rows. Pick those rows of the "
        "features and of the labels, get both gradients, and make new weights and a new bias with "
        "`-`.",
    ],
)


def penalised_gradients(
    features: Array, labels: Array, weights: Array, bias: Array, strength: float
) -> Pair:
    for_weights, for_bias = parameter_gradients(features, labels, weights, bias)
    return for_weights + strength * weights, for_bias


def penalised_gradients_draft(x: Array, y: Array, w: Array, b: Array, strength: float) -> Pair:
    errors = softmax(x @ w + b) - np.eye(len(b))[y]
    for_weights = x.T @ errors + strength * w
    return for_weights / len(y), errors.mean(axis=0)


def _penalises_bias(x: Array, y: Array, w: Array, b: Array, strength: float) -> Pair:
    for_weights, for_bias = penalised_gradients(x, y, w, b, strength)
    return for_weights, for_bias + strength * b


def _draw_penalty(rng: Rng) -> Args:
    rows, words, classes = rng.choice(np.arange(2, 7), 3, replace=False).tolist()
    return *_model(rng, rows, words, classes), round(rng.uniform(0.1, 2), 1)


_WRONG_PENALISED_GRADIENTS = {
    "Divides the penalty by N: The penalty's gradient is divided by N together with the messages' "
    "gradients. With 240 messages, your penalty is 240 times too weak.": penalised_gradients_draft,
    "Penalises the bias: Your penalty pulls on the bias too. That should stay free to learn how "
    "common each class is.": _penalises_bias,
    "Penalty off by a factor of 2: Your penalty's gradient is off by a factor of 2. What is the "
    "slope of ½w²?":
        [lambda x, y, w, b, strength: penalised_gradients(x, y, w, b, 2 * strength),
         lambda x, y, w, b, strength: penalised_gradients(x, y, w, b, strength / 2)],
}  # fmt: skip
PENALISED_GRADIENTS = Exercise(
    penalised_gradients,
    [
        Property(
            "Several messages",
            [([[1.0], [1]], [0, 1], [[1.0, -1]], [0.5, 0], 0.5)],
            _draw_penalty,
            weight=2,
        ),
        Property("One message", [([[1.0, 2]], [1], [[1.0, 0], [0, 0.5]], [0.0, 1], 0.1)]),
        Property("No penalty", [([[1.0], [2]], [0, 2], [[1.0, -1, 0]], [0.0, 0, 1], 0.0)]),
    ],
    draft=penalised_gradients_draft,
    axes="ND N DC C -",
    parts=["gradient for `weights`", "gradient for `bias`"],
    mistakes=likes(_WRONG_PENALISED_GRADIENTS),
    hints=[
        "Put the same message into a batch twice. Should the gradient change? Does the draft's?",
        "The objective is a mean over the messages, plus a penalty. Which of the two has a 1/N?",
        "Divide only the messages' part by N. Then add the penalty's gradient.",
    ],
)


def _targets(labels: Array, weight: Array, smoothing: float, ignored: int) -> tuple[Array, float]:
    """The weighted targets, which are 0 in an ignored row, and what the loss is divided by."""
    counted = labels != ignored
    targets = np.zeros((len(labels), len(weight)))
    targets[counted] = smooth_labels(labels[counted], len(weight), smoothing) * weight
    return targets, weight[labels[counted]].sum()


def _loss_and_gradient(logits: Array, targets: Array, divisor: float) -> tuple[float, Array]:
    loss = -(targets * log_softmax(logits)).sum()
    gradient = softmax(logits) * targets.sum(axis=1, keepdims=True) - targets
    return float(loss / divisor), gradient / divisor


def torch_cross_entropy(
    logits: Array, labels: Array, weight: Array, label_smoothing: float, ignore_index: int
) -> tuple[float, Array]:
    return _loss_and_gradient(logits, *_targets(labels, weight, label_smoothing, ignore_index))


def _divided_by(divisor: Model) -> Model:
    """The loss with another divisor, made from the labels and the targets."""

    def loss(z: Array, y: Array, weight: Array, smoothing: float, ignored: int) -> Args:
        targets, _ = _targets(y, weight, smoothing, ignored)
        return _loss_and_gradient(z, targets, divisor(y, targets))

    return loss


def _p_times(factor: Model) -> Model:
    """The right loss, and a gradient with another factor in front of p."""

    def model(z: Array, y: Array, weight: Array, smoothing: float, ignored: int) -> Args:
        targets, divisor = _targets(y, weight, smoothing, ignored)
        loss, _ = _loss_and_gradient(z, targets, divisor)
        return loss, (softmax(z) * factor(y, weight, ignored) - targets) / divisor

    return model


def _label_weights(y: Array, weight: Array, ignored: int) -> Array:
    unsmoothed, _ = _targets(y, weight, 0, ignored)
    return total(unsmoothed)


def _weights_whole_rows(z: Array, y: Array, weight: Array, smoothing: float, ignored: int) -> Args:
    targets, _ = _targets(y, np.ones(len(weight)), smoothing, ignored)
    row_weights = _label_weights(y, weight, ignored)
    return _loss_and_gradient(z, targets * row_weights, row_weights.sum())


def _without_ignored_rows(z: Array, y: Array, *options: Any) -> Args:
    *_, ignored = options
    return torch_cross_entropy(z[y != ignored], y[y != ignored], *options)


def _indexes_with_ignored_label(attempt: Attempt) -> bool:
    *_, weight, _, ignored = attempt.case.args
    is_class = 0 <= ignored < len(weight)
    return not is_class and f"index {ignored} is out" in attempt.outcome.error_text


def _draw_plain(rng: Rng) -> Args:
    logits, labels = draw(rng)
    return logits, labels, np.ones(logits.shape[1]), 0.0, -100


def _draw_options(rng: Rng) -> Args:
    logits, labels = draw(rng)
    labels[rng.integers(len(labels))] = -100
    weight = np.round(rng.uniform(0.2, 4, logits.shape[1]), 1)
    return logits, labels, weight, round(rng.uniform(0.05, 0.5), 2), -100


SCORES = [[2.0, 1, 0], [0, 1, 3], [1, -1, 0.5], [0, 2, 1]]
EVEN, UNEVEN = [1.0, 1, 1], [1.0, 2, 5]

_WRONG_TORCH_CROSS_ENTROPY = {
    "Divides by the number of rows: You divide by N. That is PyTorch's divisor only if every "
    "weight is 1 and no row is ignored.": _divided_by(lambda y, targets: len(y)),
    "Divides by the number of rows that count: You divide by the number of rows that count. With "
    "class weights, those rows do not count equally.":
        _divided_by(lambda y, targets: targets.any(axis=1).sum()),
    "Divides by the sum of the targets: You divide by the sum of the weighted, smoothed targets. "
    "That is reasonable, but PyTorch's divisor does not depend on the smoothing.":
        _divided_by(lambda y, targets: targets.sum()),
    "Assumes that the targets sum to 1: Your loss is right, but your gradient uses p − t. That "
    "holds only for a row of targets that sums to 1. Each target multiplies the log-sum-exp, so "
    "how many times does p appear?": _p_times(lambda y, weight, ignored: 1),
    "Multiplies p by the label's weight: Your loss is right. Your gradient multiplies p by the "
    "class weight of the label, which is right only without smoothing. What makes each row of the "
    "gradient sum to 0?": _p_times(_label_weights),
    "Weights whole rows: You multiply each row by the weight of its label. With smoothing, a row "
    "has targets in several classes, whose weights differ.": _weights_whole_rows,
    "Leaves ignored rows out of the gradient: Your gradient has no row for an ignored label. It "
    "must have the shape of `logits`.": _without_ignored_rows,
    "Ignores only −100: You always ignore the label −100, or every negative one. But "
    "`ignore_index` may be any integer, even a real class.":
        lambda z, y, weight, smoothing, _: torch_cross_entropy(z, y, weight, smoothing, -100),
}  # fmt: skip
TORCH_CROSS_ENTROPY = Exercise(
    torch_cross_entropy,
    [
        Property("No options", [(SCORES[:2], [1, 0], EVEN, 0.0, -100)], _draw_plain),
        Property(
            "Label smoothing",
            [(SCORES[:1], [1], EVEN, 0.3, -100), (SCORES, [0, 1, 1, 2], EVEN, 1.0, -100)],
        ),
        Property(
            "Ignored rows",
            [
                (SCORES[:2], [1, -100], EVEN, 0.0, -100),
                (SCORES, [0, 1, 0, 2], EVEN, 0.0, 0),
                (SCORES[:3], [255, 1, 2], EVEN, 0.0, 255),
            ],
        ),
        Property(
            "Class weights",
            [(SCORES[:2], [1, 2], UNEVEN, 0.0, -100), (SCORES, [0, 1, 1, 2], UNEVEN, 0.0, -100)],
        ),
        Property(
            "All options together",
            [(SCORES[:2], [1, 2], UNEVEN, 0.3, -100), (SCORES, [0, 1, 0, 2], UNEVEN, 0.3, 0)],
            _draw_options,
        ),
        Property(
            "Extreme scores",
            [
                ([[1000.0, -1000]], [1], [1.0, 1], 0.0, -100),
                ([[-800.0, -801], [0, 900]], [0, 1], [1.0, 1], 0.2, -100),
            ],
        ),
    ],
    points=4,
    axes="NC N C - -",
    parts=["loss", "gradient"],
    mistakes=[
        *likes(_WRONG_TORCH_CROSS_ENTROPY),
        when(
            "Uses the ignored label as an index",
            "An ignored label need not be a class, so using it as an index can raise IndexError.",
            lambda evidence: any(map(_indexes_with_ignored_label, evidence.focus)),
        ),
    ],
    hints=[
        "Add one option at a time, in the order of the check's list. All three only change an (N, "
        "C) array of targets, and the number that you divide by.",
        "One row's loss is the sum over k of t[k] × (log-sum-exp − z[k]). The slope of "
        "log-sum-exp is p, and it appears once for each t[k]. So the gradient is p times the "
        "row's total, minus t.",
        "Make a mask of the rows that count. Start with targets of zeros, and fill only those "
        "rows, since −100 is no valid index. Multiply by `weight`. Then find the loss and the "
        "gradient, and divide both by the sum of `weight` at the labels that count.",
    ],
)

LESSON = Lesson(
    "10_training_in_practice",
    "Training in practice",
    [SGD_EPOCH, PENALISED_GRADIENTS, TORCH_CROSS_ENTROPY],
)
