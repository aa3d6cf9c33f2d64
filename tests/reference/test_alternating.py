import json
import tracemalloc

import mpmath
import numpy as np
import pytest

from helpers.reference import ambiguity, can
from tests.exercises.stored import CASES

pytestmark = pytest.mark.filterwarnings("error")
STORED = json.loads((CASES / "can.json").read_text())
GOOD = {
    "confident": [[0.9, 0.1]],
    "uncertain": [[0.5, 0.5]],
    "prior": [0.5, 0.5],
    "alpha": 1,
    "depth": 1,
}


@pytest.mark.parametrize(
    "case, tolerance", [(c, 1e-7) for c in STORED["authors"]] + [(c, 1e-9) for c in STORED["exact"]]
)
def test_matches_stored_values(case, tolerance):
    np.testing.assert_allclose(
        can(*(case[key] for key in GOOD)), case["expected"], rtol=0, atol=tolerance
    )


@mpmath.workdps(60)
def exact(confident, row, prior, alpha, depth):
    def normalised(lines):
        return [[x / (sum(line) or 1) for x in line] for line in lines]

    stack = [[mpmath.mpf(x) for x in line] for line in [*confident, row]]
    for _ in range(depth):
        columns = normalised([[x**alpha for x in column] for column in zip(*stack, strict=True)])
        stack = normalised(
            [
                [x * q for x, q in zip(line, prior, strict=True)]
                for line in zip(*columns, strict=True)
            ]
        )
    return [float(x) for x in stack[-1]]


@pytest.mark.parametrize("seed", range(150))
def test_never_silently_wrong_with_zeros_tiny_entries_and_large_powers(seed):
    rng = np.random.default_rng(seed)
    classes = rng.integers(2, 6)

    def rows(count):
        p = np.exp(rng.normal(0, rng.choice([1, 10, 100]), (count, classes))) * (
            rng.random((count, classes)) > 0.25
        )
        p[:, 0] += 1e-3
        return p / p.sum(axis=1, keepdims=True)

    a, b, q = rows(rng.integers(1, 6)), rows(2), rows(1)[0]
    alpha, depth = float(rng.choice([0.1, 0.5, 1, 1, 2, 5, 10])), int(rng.integers(1, 6))
    np.testing.assert_allclose(
        can(a, b, q, alpha, depth), [exact(a, row, q, alpha, depth) for row in b], rtol=0, atol=1e-9
    )


def test_memory_does_not_grow_with_confident_times_uncertain():
    rng = np.random.default_rng(0)
    a, b = rng.dirichlet([1] * 3, 3000), rng.dirichlet([1] * 3, 3000)
    tracemalloc.start()
    adjusted = can(a, b, [0.5, 0.3, 0.2], depth=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(a) * len(b) * 8 / 5
    np.testing.assert_allclose(adjusted[-1:], can(a, b[-1:], [0.5, 0.3, 0.2], depth=2))


@pytest.mark.parametrize("depth", [1, 2])
def test_no_uncertain_rows(depth):
    assert can(**GOOD | {"uncertain": np.empty((0, 2)), "depth": depth}).shape == (0, 2)


@pytest.mark.parametrize(
    "change, cause",
    [
        ({"confident": []}, "confident is empty"),
        ({"confident": np.empty((0, 2))}, "confident is empty"),
        ({"uncertain": [[0.2, 0.3, 0.5]]}, "same classes"),
        ({"uncertain": [[np.nan, 1]]}, "uncertain holds NaN"),
        ({"uncertain": [[2, 1]]}, "row 0 of uncertain must sum to 1"),
        ({"prior": [0.5, 0.6]}, "prior must sum to 1"),
        ({"prior": [1.5, -0.5]}, "prior holds a negative"),
        ({"prior": [1]}, "prior must have shape"),
        ({"prior": [1, 0], "uncertain": [[0, 1]]}, "prior is 0 for every class"),
        ({"alpha": 0}, "alpha"),
        ({"depth": 1.5}, "depth"),
        ({"alpha": 10, "depth": 400}, "overflow"),
    ],
)
def test_bad_input_is_named(change, cause):
    with pytest.raises(ValueError, match=cause):
        can(**GOOD | change)


def test_ambiguity_of_a_batch_and_of_one_row():
    rows, expected = (
        [case[key] for case in STORED["ambiguity"]] for key in ("probabilities", "expected")
    )
    np.testing.assert_allclose(ambiguity(rows), expected, rtol=0, atol=1e-9)
    assert ambiguity(rows[0]) == pytest.approx(expected[0])
