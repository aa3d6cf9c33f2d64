"""A hidden layer."""

import numpy as np

from ..checking.evidence import Model, Rule, likes, when
from ..checking.exercise import Args, Array, Exercise, Property
from ..reference import logit_gradient, softmax
from ..reference.models import forward, network_gradients, relu_backward
from . import Lesson
from .batches import filled, on_scores


def _network(z: Array) -> Args:
    """z serves as the features. All sizes differ, except in a square batch, where all are alike."""
    rows, inputs = z.shape
    units, classes = (inputs, inputs) if rows == inputs else (inputs + 2, inputs + 1)
    # The offset keeps every unit clear of the ReLU's corner, where rounding would decide its slope.
    first_layer = filled(z, inputs, units), filled(z, units) + 0.00005
    return *first_layer, filled(z + 1, units, classes), filled(z + 1, classes)


CORNER = Property(
    "A unit at exactly 0",
    [([[1.0, 1]], [1], [[1.0, 1], [0, -1]], [0.0, 0], [[1.0, -1], [0, 1]], [0.0, 0])],
)
_BACKWARD = [
    *on_scores(lambda z, y: (z, (y + 1) % len(_network(z)[-1]), *_network(z)), extreme=False),
    CORNER,
]


def _relu(a: Array) -> Array:
    return np.maximum(a, 0)


def _with_hidden(hidden: Model) -> Model:
    return lambda x, w1, b1, w2, b2: (h := hidden(x @ w1, b1), h @ w2 + b2)


_WRONG_FORWARD = {
    "No ReLU: Your hidden values can be negative: the ReLU is missing from them.":
        [_with_hidden(lambda a, b: a + b),
         lambda x, w1, b1, *rest: (x @ w1 + b1, forward(x, w1, b1, *rest)[1])],
    "Bias after the ReLU: The first bias is added after the ReLU, not before.":
        _with_hidden(lambda a, b: _relu(a) + b),
    "Returns probabilities: You return probabilities. Stop at the logits: the loss does the "
    "softmax.": lambda *args: (forward(*args)[0], softmax(forward(*args)[1])),
}  # fmt: skip
FORWARD = Exercise(
    forward,
    on_scores(lambda z, y: (z, *_network(z)), extreme=False),
    likes(_WRONG_FORWARD),
    axes="ND DH H HC C",
    parts=["hidden layer", "array of logits"],
    hints=[
        "It is lesson 6's line for the scores, twice, with one step between.",
        "`np.maximum(a, 0)` compares every entry with 0.",
        "Weight the features and add the first bias. Clip that at 0 from below. Weight the result "
        "and add the second bias. Return the hidden values and the logits.",
    ],
)


_GATES = {
    "Gates on the signal's sign: You block negative signals, as if the ReLU acted on the gradient. "
    "What decides is whether the unit was on.":
        [lambda g, h: _relu(g), lambda g, h: _relu(g) * (h > 0)],
    "No gate: The signal passes through units that were off, whose value is exactly 0. It must "
    "stop there.": lambda g, h: g,
    "Multiplies by the value: You multiply by the unit's value, not by its slope.": np.multiply,
}  # fmt: skip


def relu_draft(signal: Array, hidden: Array) -> Array:
    return np.maximum(signal, 0)


RELU_BACKWARD = Exercise(
    relu_backward,
    [
        *on_scores(lambda z, y: (z, _relu(filled(z, *z.shape))), extreme=False),
        Property("Barely open units", [([[2.0, -3]], [[1e-12, 1e-12]])]),
    ],
    likes(_GATES),
    draft=relu_draft,
    axes="NH NH",
    hints=[
        "Try the draft with a negative signal at a unit that is on. What should come through?",
        "The draft never looks at `hidden`. But only `hidden` knows which units were on.",
        "Build a mask of the places where `hidden` is above 0, and multiply the signal by it.",
    ],
)


def _inner(back: Model, x: Array, y: Array, w1: Array, b1: Array, w2: Array, b2: Array) -> Array:
    hidden, logits = forward(x, w1, b1, w2, b2)
    return back(logit_gradient(logits, y) @ w2.T, hidden)


def _gradients(back: Model) -> Model:
    def model(x: Array, *rest: Array) -> Args:
        inner = _inner(back, x, *rest)
        return x.T @ inner, inner.sum(axis=0), *network_gradients(x, *rest)[2:]

    return model


def _through_gates(model: Model) -> list[Rule]:
    message = "A unit that stands at exactly 0 lets your signal through. It counts as off."
    corner = when("Open at exactly 0", message, lambda e: e.fails(CORNER) and e.example().fits)
    return [corner, *likes(_GATES, model)]


NETWORK_GRADIENTS = Exercise(
    network_gradients,
    _BACKWARD,
    _through_gates(_gradients),
    points=4,
    uses=[FORWARD, RELU_BACKWARD],
    axes="ND N DH H HC C",
    parts=[f"gradient for `{name}`" for name in ("w1", "b1", "w2", "b2")],
    hints=[
        "Run forward first. Then there are two signals to find: one at the logits, and one just "
        "before the ReLU.",
        "Each layer is lesson 6 again: its inputs, transposed, times its signal; and the signal "
        "summed over the rows. The second layer's inputs are the hidden values.",
        "Get the outer signal from `logit_gradient`. Multiply it by the transposed `w2` and pass "
        "that through `relu_backward`, for the inner signal. Pair the features with the inner one, "
        "and the hidden values with the outer.",
    ],
)


def input_gradient(
    features: Array, labels: Array, w1: Array, b1: Array, w2: Array, b2: Array
) -> Array:
    hidden, logits = forward(features, w1, b1, w2, b2)
    return relu_backward(logit_gradient(logits, labels) @ w2.T, hidden) @ w1.T


_WRONG_INPUT_GRADIENT = {
    "Stops at the hidden layer: This is the signal at the hidden layer. It has one more set of "
    "weights to cross.": lambda *args: _inner(relu_backward, *args),
}  # fmt: skip
INPUT_GRADIENT = Exercise(
    input_gradient,
    _BACKWARD,
    [
        *_through_gates(lambda back: lambda *args: _inner(back, *args) @ args[2].T),
        *likes(_WRONG_INPUT_GRADIENT),
    ],
    uses=[FORWARD, RELU_BACKWARD],
    axes="ND N DH H HC C",
    hints=[
        "The features feed the first layer just as the hidden values feed the second.",
        "How did the signal get from the logits to the hidden values? The same move crosses `w1`.",
        "Find the signal just before the ReLU, as in the last exercise. Multiply it by the "
        "transposed `w1`.",
    ],
)

LESSON = Lesson(
    "07_hidden_layer", "A hidden layer", [FORWARD, RELU_BACKWARD, NETWORK_GRADIENTS, INPUT_GRADIENT]
)
