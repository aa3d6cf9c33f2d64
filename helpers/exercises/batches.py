"""Batches of scores and labels that most exercises are tried on."""

from collections.abc import Callable

import numpy as np

from ..checking.exercise import Args, Array, Draw, Property

Rng = np.random.Generator

ORDINARY: list[Args] = [
    ([[2.0, 1, 0], [0, 1, 3]], [1, 0]),  # the labels miss the top score, and the last class
    ([[1.0, -1, 0.5], [3, 2, 0], [-2, 0.5, 1]], [2, 0, 1]),  # square: a wrong axis raises no error
    ([[1.0, 0], [0, 2], [-1, 3], [0.5, -1]], [1, 1, 1, 0]),
    (
        [[4.0, -4, 1, 0], [-4, -3, -2.5, -1], [3, 4, 3.5, 2], [0, 1, -1, 2], [1, -2, 0, 3]],
        [1, 3, 1, 0, 3],
    ),
    ([[0.5, 2, -1], [1, 0, 3]], [0, 0]),
]
SHAPES: list[Args] = [
    ([[0, np.log(2), 0]], [1]),
    ([[1.0, -1]], [1]),
    ([[2.0, 2, 0], [0, 0, 0]], [2, 0]),
    ([[1.0, 3], [0.5, -1]], [0, 1]),
    ([[0.75, 0.25, 0], [0.25, 0.25, 0.5]], [1, 2]),  # scores that happen to look like probabilities
    (np.sin(np.arange(120.0)).reshape(3, 40).tolist(), [39, 0, 17]),
    (np.cos(np.arange(390.0)).reshape(130, 3).tolist(), [row * row % 3 for row in range(130)]),
]
STORAGE = [
    ([[2, 1, 0], [0, 1, 3]], [1, 2]),
    ([[-1, 2], [0, -3], [4, 1]], [0, 1, 0]),
    (np.array([[2.0, 0], [1, 1], [0, 3]]).T, [1, 2]),
]
# Each wrong way to shift breaks on a different subset of these, which is how they are told apart.
EXTREME = [
    ([[1000.0, 1001, 1000]], [0]),
    ([[-750.0, -750]], [1]),
    ([[-1000.0, -1001, -1003]], [2]),
    ([[0.0, 1], [900, 902]], [0, 0]),
    ([[0.0, 0], [0, 750]], [0, 1]),
    ([[-741.0, -743]], [0]),  # the raw exponentials have a few bits left
    ([[709.5, 709.0]], [0]),  # they fit in a float, but their sum does not
    ([[1000.0, -1000], [-1000, 1000]], [1, 0]),
    ([[1000.0, -1000]], [1]),
    ([[800.0, 0, 0]], [0]),
    ([[0.0, 800]], [0]),
    ([[0.0, 720]], [0]),
    ([[0.0, -1500]], [0]),
    ([[400.0, -400]], [1]),
    ([[400.0, 400, 399]], [2]),
    ([[40.0, 0, 0]], [0]),
    ([[0.0, -200, -30]], [1]),
    ([[1e100, 0, -1e100]], [2]),
    ([[1e100, -1e100]], [1]),
    ([[-1e100, -2e100, -3e100]], [2]),
]


def draw(rng: Rng) -> tuple[Array, Array]:
    """Moderate scores in a batch that is not square, and labels."""
    n, c = rng.choice(np.arange(2, 8), 2, replace=False)
    z, y = rng.uniform(-4, 4, (n, c)).round(2), rng.integers(c, size=int(n))
    is_tied = np.sum(z == z.max(axis=1, keepdims=True)) > n  # ties have a property of their own
    return draw(rng) if is_tied else (z, y)


def _draw_extreme(rng: Rng) -> tuple[Array, Array]:
    z, y = draw(rng)
    return z * rng.choice([1, 300], (len(z), 1)) + rng.integers(-3000, 3000, (len(z), 1)), y


def _draw_stored(rng: Rng) -> tuple[Array, Array]:
    z, y = draw(rng)
    return np.asfortranarray(z.astype(int)), y


def on_scores(
    arguments: Callable[[Array, Array], Args], extreme: bool = True, tolerance: float | None = None
) -> list[Property]:
    """The usual properties, with `arguments` made from scores z and labels y."""

    def made(fixed: list) -> list[Args]:
        return [arguments(np.asarray(z), np.array(y)) for z, y in fixed]

    def drawn(random: Draw) -> Draw:
        return lambda rng: arguments(*random(rng))

    usual = [
        Property("Ordinary batches", made(ORDINARY), drawn(draw), tolerance=tolerance),
        Property("Any shape, and ties", made(SHAPES)),
        Property("Integer and transposed input", made(STORAGE), drawn(_draw_stored)),
    ]
    if extreme:
        usual.append(Property("Extreme scores", made(EXTREME), drawn(_draw_extreme), weight=4))
    return usual


def one_hot(y: Array, classes: int) -> Array:
    return np.eye(classes)[y]


def pick(values: Array, y: Array) -> Array:
    return values[np.arange(len(y)), y]


def total(values: Array) -> Array:
    return values.sum(axis=1, keepdims=True)


def shares(weights: Array, axis: int | None = 1) -> Array:
    return weights / weights.sum(axis=axis, keepdims=True)


def soft_targets(z: Array, y: Array) -> Array:
    """Distributions that favour the label; of three classes or more, one gets exactly 0."""
    classes = z.shape[1]
    places_after_label = (np.arange(classes) - y[:, None]) % classes
    return shares(np.array([3, 1, 0, *[0.5] * classes])[places_after_label])


def filled(z: Array, *shape: int) -> Array:
    """Unremarkable numbers between -1 and 1, which depend on z and on the shape."""
    phase = z.sum() + len(shape) + shape[0]
    return np.sin(phase + 1.7 * np.arange(1, np.prod(shape) + 1) ** 1.5).reshape(shape).round(2)
