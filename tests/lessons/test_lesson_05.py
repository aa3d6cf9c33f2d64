import numpy as np
from scipy import special

from helpers import explore, reference
from tests.explore.driving import bars, close, drive, lines, place, texts
from tests.lessons.experiments import assert_examples_hold, definitions, says
from tests.lessons.pages import exposes, not_printed, value_of

STACK = [[0.2, 0, 0.8], [0.9, 0.1, 0], [0, 0, 1]], [[0.5, 0, 0.5]], [0.8, 0.1, 0.1]


def test_the_worked_numbers_are_computed():
    pinned = [
        "[1.6 0.1 2.3]",
        "[[ 1/8 0 8/23] [ 9/16 1 0] [ 0 0 10/23] [ 5/16 0 5/23]]",
        "[31/230 11/20 1/23 25/92]",
        "[[ 23/31 0 8/31] [ 9/11 2/11 0] [ 0 0 1] [ 23/25 0 2/25]]",
        "[0.666667 0.083333 0.25 ]",
        "added: [0.8 0.1 0.1]",
        "entropy / ln 3 = 0.637",
        "entropy / ln 3 = 0.745",
        "0.733511",
    ]
    assert not_printed("05", pinned) == []


def test_the_table_of_ambiguity():
    for top in ([2 / 3, 1 / 3], [1 / 2, 1 / 4, 1 / 4]):
        entropy = special.entr(top).sum()
        assert says("05", f"| {entropy:.6f} |", f"{entropy / np.log(len(top)):.6f}")


def test_examples_run_as_written():
    assert_examples_hold("05", "tenth", "A0", "q")


def test_answers_to_the_questions():
    close(value_of("recall_half_temperature"), special.softmax(np.log([1, 3]) / 0.5))
    close(value_of("prior_alone"), 0.5 * 0.8 / np.dot([0.5, 0, 0.5], [0.8, 0.1, 0.1]))
    confident = [[0.9, 0.1], [0.8, 0.2], [0.8, 0.2]]
    by_can = definitions("05")["can"](confident, [[0.5, 0.5]], np.array([0.5, 0.5]), 1, 1)
    close([value_of("can_by_hand")], by_can)


def test_only_an_uneven_prior_exposes_the_draft():
    assert not exposes("can_round", [[1, 0], [0.5, 0.5]], [0.5, 0.5], 1)
    assert exposes("can_round", [[1, 0], [0.5, 0.5]], [0.8, 0.2], 1)


def test_can_steps():
    def verify(live, step):
        expected = reference.can(*STACK, depth=step // 3)[0] if step else [0.5, 0, 0.5]
        close(bars(live, 1), expected)
        if step == 3:
            assert texts(live, 0)[-7:] == [*["1.000"] * 4, "0.620", "0.045", "0.335"]

    drive(explore.can_steps(), verify)


def test_can_triangle():
    def from_triangle(line):
        x, y = line.get_xydata().T
        return np.column_stack([1 - x - y / 3**0.5, x - y / 3**0.5, 2 * y / 3**0.5])

    def verify(live, normal, alpha, depth):
        drawn = {line.get_label(): line for line in live.figure.axes[0].lines}
        rows = from_triangle(drawn["confident"]), from_triangle(drawn["uncertain, before"])
        prior = [normal, (1 - normal) / 2, (1 - normal) / 2]
        close(lines(live, 0)[0][1::3], place(reference.can(*rows, prior, alpha, depth)))
        close(bars(live, 1), prior)

    drive(explore.can_triangle(), verify)
