"""Calibration and priors."""

import numpy as np

from ..checking.evidence import Evidence, Model, likes, when
from ..checking.exercise import Args, Array, Exercise, Property, relative
from ..reference import ambiguity, can, cross_entropy, softmax
from . import Lesson
from .batches import Rng, filled, on_scores, pick, shares


def calibration_error(probabilities: Array, labels: Array, bins: int) -> float:
    right = probabilities.argmax(axis=1) == labels
    sizes, confidence, accuracy = binned(probabilities.max(axis=1), right, bins)
    return float(sizes @ abs(confidence - accuracy) / sizes.sum())


def binned(confidence: Array, right: Array, bins: int) -> tuple[Array, Array, Array]:
    """The size, mean confidence and accuracy of each bin that is not empty."""
    index = np.minimum((confidence * bins).astype(int), bins - 1)
    sizes, sure, hits = (np.bincount(index, weights) for weights in (None, confidence, right))
    used = sizes > 0
    return sizes[used], sure[used] / sizes[used], hits[used] / sizes[used]


def _summed(total: Model, confidence: Model = lambda p, y: p.max(axis=1)) -> Model:
    def model(p: Array, y: Array, bins: int) -> float:
        sizes, sure, accuracy = binned(confidence(p, y), p.argmax(axis=1) == y, bins)
        return total(sizes / sizes.sum(), sure - accuracy)

    return model


def _predictions(rng: Rng) -> tuple[Array, Array]:
    """Scores that are informative but imperfect, and labels."""
    rows, classes = rng.integers(25, 40), rng.integers(2, 6)
    z = rng.normal(0, 2, (rows, classes))
    return z, (z / rng.uniform(0.7, 2.5) + rng.gumbel(size=z.shape)).argmax(axis=1)


def _draw_binned(rng: Rng) -> Args:
    z, y = _predictions(rng)
    return softmax(z), y, int(rng.integers(4, 12))


def _only_below(confidence: float, p: Array, y: Array, bins: int) -> float:
    kept = p.max(axis=1) < confidence
    return calibration_error(p[kept], y[kept], bins) * kept.mean()


_WRONG_CALIBRATION_ERROR = {
    "No absolute value for each bin: Overconfident and underconfident bins cancel out, since their "
    "gaps keep their signs.":
        [_summed(lambda w, gaps: w @ gaps), _summed(lambda w, gaps: -w @ gaps),
         _summed(lambda w, gaps: abs(w @ gaps))],
    "Does not weight the bins: Every bin counts the same, however few predictions it holds.":
        [_summed(lambda w, gaps: abs(gaps).mean()), _summed(lambda w, gaps: abs(gaps).sum())],
    "Confidence of the label: You take the right label's probability as the confidence, not the "
    "predicted class's.": _summed(lambda w, gaps: w @ abs(gaps), pick),
    "Compares row by row: You compare each confidence with that one row's 0 or 1, before averaging "
    "within the bin.": lambda p, y, bins: abs(p.max(1) - (p.argmax(1) == y)).mean(),
    "Loses the last bin: The most confident predictions are left out. Do your bins and your loop "
    "count alike?": lambda p, y, bins: _only_below(1 - 1 / bins, p, y, bins),
    "Loses a confidence of 1: A confidence of exactly 1 is left out, or gets a bin of its own, "
    "instead of the last.":
        [lambda p, y, bins: _only_below(1, p, y, bins),
         lambda p, y, bins: _only_below(1, p, y, bins) + np.mean(p.max(1) - pick(p, y) == 1)],
    "Edges go to the lower bin: A confidence exactly on an edge goes to the bin below, not the one "
    "above.": lambda p, y, bins: calibration_error(p - 1e-12, y, bins),
}  # fmt: skip
CALIBRATION_ERROR = Exercise(
    calibration_error,
    [
        Property(
            "Ordinary predictions",
            [([[0.95, 0.05], [0.08, 0.92], [0.62, 0.38]], [0, 0, 0], 10)],
            _draw_binned,
        ),
        Property(
            "One row, or one bin", [([[0.27, 0.73]], [1], 4), ([[0.9, 0.1], [0.4, 0.6]], [1, 1], 1)]
        ),
        Property(
            "Confidence on a bin's edge",
            [
                ([[1.0, 0], [0.9, 0.1]], [1, 0], 4),
                ([[0.75, 0.25], [0.9, 0.1]], [0, 1], 4),
                ([[0.5, 0.3, 0.2], [0.55, 0.25, 0.2]], [0, 1], 10),
            ],
        ),
    ],
    likes(_WRONG_CALIBRATION_ERROR),
    points=3,
    axes="NC N",
    hints=[
        "Start with two arrays of shape (N,): each row's confidence, and whether its prediction is "
        "right.",
        "`(confidence * bins).astype(int)` gives each row's bin, except that a confidence of 1 "
        "lands one too high.",
        "For each bin, make a mask of its rows, and skip it if there are none. Add the absolute "
        "gap between its mean confidence and its accuracy, times its share of all rows.",
    ],
)


def best_temperature(logits: Array, labels: Array, candidates: Array) -> float:
    return float(min(candidates, key=lambda t: cross_entropy(logits / t, labels)))


def _choosing(cost: Model) -> Model:
    return lambda z, y, candidates: min(candidates, key=lambda t: cost(z, y, t))


_WRONG_BEST_TEMPERATURE = {
    "Returns the loss: You return the lowest loss, not the temperature that gives it.":
        lambda z, y, ts: cross_entropy(z / best_temperature(z, y, ts), y),
    "Always the same candidate: You always return the first or the last candidate. Does what you "
    "compare change with the temperature, and is the best so far kept up to date?":
        [lambda z, y, ts: ts[0], lambda z, y, ts: ts[-1]],
    "Softmax twice: You give probabilities to `cross_entropy`, which expects scores.":
        _choosing(lambda z, y, t: cross_entropy(softmax(z / t), y)),
    "Log of a probability: With large scores your loss overflows or is capped, so it is the same "
    "for every candidate.": _choosing(lambda z, y, t: -np.log(pick(softmax(z / t), y)).mean()),
}  # fmt: skip
BEST_TEMPERATURE = Exercise(
    best_temperature,
    [
        Property(
            "Ordinary scores",
            [
                ([[4.0, 0], [4, 0], [0, 4]], [0, 1, 1], [1.0, 6, 2, 20]),
                ([[1.0, 0], [0, 2]], [0, 1], [3.0, 0.5, 1]),
            ],
            lambda rng: (*_predictions(rng), rng.permutation(np.geomspace(0.4, 6, 9).round(2))),
        ),
        Property("One candidate", [([[1.0, 0]], [0], [2.5])]),
        Property("Integer input", [([[4, 0], [4, 0], [0, 4]], [0, 1, 1], [1, 6, 20])]),
        Property("Extreme scores", [([[9000.0, 0], [9000, 0]], [0, 1], [1.0, 4, 2])]),
    ],
    likes(_WRONG_BEST_TEMPERATURE),
    axes="NC N",
    hints=[
        "Try them all. What is the loss at one temperature?",
        "`cross_entropy` takes scores, so divide those by the temperature. `np.argmin` gives a "
        "position, not a value.",
        "Make a list of the losses, one for each candidate. Look up the candidate at the position "
        "of the smallest, and return it as a float.",
    ],
)


def reweight(probabilities: Array, old_prior: Array, new_prior: Array) -> Array:
    return shares(probabilities * new_prior / old_prior)


def _some_prior(z: Array) -> Array:
    return shares(np.exp(filled(z, z.shape[1])), 0)


_WRONG_REWEIGHT = {
    "Does not renormalise: Your rows no longer sum to 1.": lambda p, old, new: p * new / old,
    "Softmax to renormalise: You renormalise with softmax, which is for scores, not for weights.":
        lambda p, old, new: softmax(p * new / old),
}  # fmt: skip
REWEIGHT = Exercise(
    reweight,
    on_scores(lambda z, y: (softmax(z), _some_prior(z), _some_prior(z + 2)), extreme=False),
    likes(_WRONG_REWEIGHT),
    scale=relative,
    axes="NC C C",
    hints=[
        "A prediction is evidence × prior, rescaled. The evidence is the same as before.",
        "If a class has become three times as common, its weight should be three times as large.",
        "Divide each column by its old prior and multiply it by its new one. Then make each row "
        "sum to 1 again.",
    ],
)


def apply_can(probabilities: Array, prior: Array, threshold: float) -> Array:
    uncertain = ambiguity(probabilities) >= threshold
    result = probabilities.copy()
    result[uncertain] = can(probabilities[~uncertain], probabilities[uncertain], prior)
    return result


def _draw_mixed(rng: Rng) -> Args:
    z = _predictions(rng)[0][:10]
    z[2] *= 0.1  # surely uncertain
    z[5] = 9 * np.eye(z.shape[1])[0]  # and a later row surely confident
    return softmax(z), shares(1 + 4 * rng.random(int(z.shape[1])), 0), rng.uniform(0.5, 0.9)


def _only_reordered(e: Evidence) -> bool:
    return all(a.fits and np.allclose(np.sort(a.got), np.sort(a.expected)) for a in e.focus)


def apply_draft(probabilities: Array, prior: Array, threshold: float) -> Array:
    uncertain = ambiguity(probabilities) >= threshold
    adjusted = can(probabilities[~uncertain], probabilities[uncertain], prior)
    return np.vstack([probabilities[~uncertain], adjusted])


_WRONG_APPLY_CAN = {
    "Changes nothing: No row is adjusted. Does your assignment reach the array that you return, or "
    "a copy?": lambda p, q, limit: p,
    "Adjusts the confident rows too: The confident rows are adjusted too. They keep their "
    "predictions.": lambda p, q, limit: can(p[ambiguity(p) < limit], p, q),
}  # fmt: skip
APPLY_CAN = Exercise(
    apply_can,
    [
        Property(
            "Ordinary predictions", [([[0.5, 0.5], [0.1, 0.9]], [0.8, 0.2], 0.75)], _draw_mixed
        ),
        Property("Exactly at the threshold", [([[0.5, 0.5], [0.1, 0.9]], [0.8, 0.2], 1.0)]),
        Property("No uncertain row", [([[0.95, 0.05], [0.1, 0.9]], [0.8, 0.2], 0.75)]),
    ],
    [
        when(
            "Changes the order of the rows",
            "The right rows come back in the wrong order, so they no longer line up with their "
            "labels.",
            _only_reordered,
        ),
        *likes(_WRONG_APPLY_CAN),
    ],
    draft=apply_draft,
    axes="NC C",
    hints=[
        "Put an uncertain row above a confident one. Whose prediction is row 0 of the result?",
        "A boolean mask can stand on the left of `=` too, to write into just those rows.",
        "Copy the probabilities. Assign CAN's result to the copy's uncertain rows, and return the "
        "copy.",
    ],
)

LESSON = Lesson(
    "08_calibration_and_priors",
    "Calibration and priors",
    [CALIBRATION_ERROR, BEST_TEMPERATURE, REWEIGHT, APPLY_CAN],
)
