"""CAN: columns, prior, rows, and which rows are uncertain."""

from fractions import Fraction
from random import Random

import numpy as np

from ... import reference
from .bugs import Slip, find_the_bug
from .exact import shares, show, table, tenths
from .item import Item, Kinds, choice


def column_step(rng: Random) -> Item:
    matrix, empty = table(rng, 2, 3, high=7), rng.randrange(3)
    result = np.array([shares(column) for column in matrix.T]).T
    matrix[:, empty] = result[:, empty] = 0
    text = "Apply CAN's first step, the one for the columns, to this matrix."
    working = f"Divide by the column sums, {show(matrix.sum(axis=0))}. A zero column stays zero."
    return Item(text, {"M": matrix}, {"result": result}, working)


def diagonal_products(rng: Random) -> Item:
    matrix, diagonal = table(rng, 2, 2, high=6), np.array(rng.sample([2, 3, 5, 10], 2))
    text = "diag(v) has v on its diagonal, and zeros elsewhere. Find both matrix products."
    key = {"diag(v) M": matrix * diagonal[:, None], "M diag(v)": matrix * diagonal}
    working = "On the left a diagonal matrix scales the rows, and on the right the columns."
    return Item(text, {"M": matrix, "v": diagonal}, key, working)


def one_round(rng: Random) -> Item:
    counts, prior = rng.sample([1, 2, 3], 3), shares(rng.sample([1, 2, 7], 3))
    uncertain = shares(rng.sample([1, 1, 0], 3))
    after_columns = uncertain / (uncertain + counts)
    text = "The confident rows have the column sums a. Stack the uncertain row b under them, and "
    text += "run one round of CAN with the prior q and α = 1. What does b become?"
    working = f"Dividing by a + b gives {show(after_columns)}, and the prior makes that "
    working += f"{show(after_columns * prior)}. Rescale it to sum to 1."
    given = {"a": counts, "b": uncertain, "q": prior.astype(float)}
    return Item(text, given, {"new b": shares(after_columns * prior)}, working)


def power_then_columns(rng: Random) -> Item:
    stack = np.array([[tenth, 10 - tenth] for tenth in rng.sample([1, 2, 3, 5, 7, 8, 9], 2)])
    squares = stack**2
    last = [shares(column)[-1] for column in squares.T]
    text = "A round of CAN begins with the power α and then the column step. "
    text += "What is the last row of this stack after those two?"
    working = f"In hundredths the squares are {show(squares)}. Divide each by its column's sum."
    return Item(text, {"stack": stack / 10, "α": 2}, {"last row": last}, working)


def entropy_by_hand(rng: Random) -> Item:
    rows = [(2, 1, 1, 0, 0), (4, 2, 1, 1, 0), (1, 1, 1, 1, 0), (4, 1, 1, 1, 1), (2, 2, 2, 1, 1)]
    p = shares(rng.sample(rng.choice(rows), 5))
    terms = [share * (share.denominator.bit_length() - 1) for share in p]
    text = "Find the entropy −Σ p ln p of this row, as a multiple of ln 2."
    working = f"The terms are {show(terms)} times ln 2. A probability of 0 adds nothing."
    return Item(text, {"p": p}, {"H": f"{sum(terms)} × ln 2"}, working)


def where_the_mean_settles(rng: Random) -> Item:
    pure, mixed = rng.randint(2, 4), rng.randint(1, 5)
    text = "A stack has m rows that are [0, 1], and n rows that are [0.5, 0.5]. "
    text += "With α = 1, where do the column means settle after very many rounds of CAN?"
    given = {"m": pure, "n": mixed, "prior": [0.9, 0.1]}
    working = "Scaling never changes a zero, so class 1 keeps at least "
    working += f"{Fraction(pure, pure + mixed)}. As that is over 0.1, the others go to [1, 0]."
    return Item(text, given, {"means": shares([mixed, pure])}, working)


def most_ambiguous(rng: Random) -> Item:
    tied = rng.choice([(50, 50, 0), (48, 48, 4), (45, 45, 10), (49, 49, 2)])
    others = [(50, 25, 25), (60, 20, 20), (70, 15, 15), (60, 40, 0), (80, 10, 10), (60, 30, 10)]
    rows = [np.array(rng.sample(row, 3)) / 100 for row in (tied, *rng.sample(others, 3))]
    right, *wrong = sorted(rows, key=reference.ambiguity, reverse=True)
    working = "Its top two are tied, so k = 2 gives 1, the most that there can be."
    text = "Which row has the highest ambiguity, as CAN measures it?"
    return choice(rng, text, {}, right, wrong, working)


def possible_adjustment(rng: Random) -> Item:
    order = rng.sample(range(3), 3)
    flipped, kept = rng.randint(1, 4), rng.randint(5, 8)
    rows = [
        [6, 4, 0],
        [flipped, 10 - flipped, 0],
        [flipped, 9 - flipped, 1],
        [kept, 9 - kept, 1],
        [kept, rng.choice([9, 11]) - kept, 0],
    ]
    b, right, *wrong = np.array(rows)[:, order] / 10
    text = "You may choose the prior and the confident rows. Which of these can CAN make of b?"
    working = "CAN only scales, so a 0 stays 0, and it ends with the row step, so the sum is 1. "
    working += "The winner may change."
    return choice(rng, text, {"b": b}, right, wrong, working)


def breaking_a_tie(rng: Random) -> Item:
    prior, sums = tenths(rng), np.array(rng.sample([10, 20, 30, 50, 80], 3))
    second, best = np.sort(prior / sums)[-2:]
    if best < 1.2 * second:
        return breaking_a_tie(rng)
    winner = (prior / sums).argmax()
    wrong = [f"class {k}" for k in range(3) if k != winner] + ["it stays a tie"]
    text = "An uncertain row gives a third to each class. The stack's columns sum to s, and the "
    text += "prior is q. Which class does the row predict after one round of CAN?"
    working = f"The largest q / s is {show(prior[winner])} / {sums[winner]}: the class that the "
    working += "filter uses least, for how common it is."
    return choice(rng, text, {"s": sums, "q": prior}, f"class {winner}", wrong, working)


def bug_in_can_round(rng: Random) -> Item:
    source = """
    def can_round(stack, q, alpha):
        a = stack ** alpha
        s = a / a.sum(axis=0)
        w = s * q
        return w / w.sum(axis=1)[:, None]
    """
    slips = [
        Slip("stack ** alpha", "stack * alpha", "A factor cancels in the column step."),
        Slip("a / a.sum(", "a / stack.sum(", "The column sums are those after the power."),
        Slip("s * q", "s * q[:, None]", "This scales rows, and the row step undoes it."),
        Slip("w.sum(axis=1)[:, None]", "w.sum(axis=1)", "The row sums must stand in a column."),
    ]
    example = {"stack": [[1, 0], [0.5, 0.5]], "q": [0.8, 0.2], "alpha": 2}
    purpose = "This should run one round of CAN on a stack that has no all-zero column."
    return find_the_bug(rng, purpose, source, example, slips)


KINDS = Kinds(
    [
        column_step,
        diagonal_products,
        one_round,
        power_then_columns,
        entropy_by_hand,
        where_the_mean_settles,
    ],
    [most_ambiguous, possible_adjustment, breaking_a_tie],
    [bug_in_can_round],
)
