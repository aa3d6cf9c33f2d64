import tracemalloc

import numpy as np
import pytest
from scipy import special

from helpers import check, explore, reference
from helpers.exercises import find
from helpers.exercises.lesson_12 import KEYS, QUERY, VALUES, leaking_draft
from helpers.explore import lesson_12
from tests.explore.driving import bars, close, drive, lines
from tests.lessons.pages import EXAMPLE, assert_one_draft, exposes, not_printed, value_of
from tests.support import Lesson

SCORES = np.log([1, 2, 1])


def test_worked_numbers_are_computed():
    worked = ["[[0.166667 0.666667 0.166667]] output: [[ 4. 10.]]", "[[6., 9.]]"]
    moved = ["mask: [0. 0. "]
    guesses = ["after late comes please", "after late comes ?", "comes ? after your comes parcel"]
    assert not_printed("12", [*worked, *moved, *guesses]) == []


def test_examples():
    lesson = Lesson("12")
    namespace = {"np": np, "reference": reference, "softmax": reference.softmax}
    for cell in lesson.code:
        if cell["source"].startswith(("ln2 =", "summary_a =", "def ")):
            exec(cell["source"], namespace)
    examples = [found for cell in lesson.cells for found in EXAMPLE.finditer(cell["source"])]
    assert len(examples) == 4
    for example in examples:
        got, promised = eval(example["call"], namespace), eval(example["result"])
        for part, promised_part in zip(got, promised, strict=True):
            close(part, promised_part, 5e-7)
    masked = namespace["attention"](QUERY.repeat(3, axis=0), KEYS, VALUES, True)
    close(masked, [[12, 0], [4, 8], [6, 9]])


def test_answers():
    close(value_of("recall_minus_infinity"), special.softmax([0, np.log(2), -np.inf]))
    close(value_of("blend_of_values"), special.softmax(KEYS @ QUERY[0]) @ VALUES)
    close(value_of("masked_blend"), special.softmax(SCORES[:2]) @ VALUES[:2])
    close(value_of("share_of_a_block"), special.softmax(SCORES)[:2].sum())
    close(value_of("parcel_said_twice"), special.softmax([*SCORES, SCORES[1]])[1::2].sum())
    close(reference.attention(QUERY, KEYS[::-1], VALUES[::-1]), [[6, 9]])


def test_the_draft_leaks_the_future_and_the_answer_does_not():
    x = np.array([[2.0, 0], [0, 2], [0, 1]])
    changed = np.array([[2.0, 0], [0, 2], [0, 9]])
    assert_one_draft("12", "self_attention", x)
    assert exposes("self_attention", x.tolist())
    assert not exposes("self_attention", [[2, 0], [0, 2]])
    assert abs(leaking_draft(x) - leaking_draft(changed))[1].min() > 0.1
    mended = find("self_attention").solution
    close(mended(x)[:2], mended(changed)[:2])


def test_the_test_on_the_page_catches_the_draft():
    lesson = Lesson("12")
    namespace = {"np": np, "reference": reference}
    exec(lesson.cells[lesson.at("def movement")]["source"], namespace)
    movement = namespace["movement"]
    assert movement(leaking_draft)[1] > 0
    assert not movement(find("self_attention").solution)[:2].any()
    assert movement(lambda x: reference.attention(x, x, x)).all()


def test_a_reader_that_stops_early_leaves_no_tracing_on():
    assert not check("streaming_attention", lambda q, blocks: q @ next(iter(blocks))[0].T)
    assert not tracemalloc.is_tracing()


def test_soft_lookup():
    def verify(live, owner, thing, action, box):
        shares = special.softmax([owner, thing + box, action])
        close(bars(live, 1), shares)
        close(lines(live, 2)[0], [shares @ VALUES])

    live = explore.soft_lookup()
    assert "[3.96, 10.02]" in live.readout.value
    drive(live, verify)


def test_saturation():
    def verify(live, d, divisor):
        curve, dot = lines(live, 1)
        close(dot[0], curve[lesson_12.WIDTHS.index(d)])
        close(sum(bars(live, 0)), 1)
        assert (dot[0, 1] < 0.14) == (divisor == 1024)

    drive(explore.saturation(), verify)


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_only_the_square_root_reaches_the_dashed_line(seed):
    live = explore.saturation(seed)
    largest = lines(live, 1)[0][:, 1]
    assert 0.47 < largest[0] < 0.57 and largest[-1] > 0.94
    for d in lesson_12.WIDTHS:
        for divisor in (d**0.5 / 2, d**0.5, d**0.5 * 2):
            live.update(d, divisor)
            assert (abs(lines(live, 1)[1][0, 1] - 0.36) < 0.04) == (divisor**2 == d)


def test_copying_head():
    def verify(live, strength, mask):
        shares = np.asarray(live.figure.axes[0].images[0].get_array())
        assert np.triu(shares, 1).any() == (mask == "off")
        assert (shares[-1, 1] > 0.99) == (strength == 20)
        assert (np.diag(shares, 1).min() > 0.99) == (strength == 20 and mask == "off")

    drive(explore.copying_head(), verify)


def test_memory_grows_with_the_square_of_the_text_unless_it_is_streamed(monkeypatch):
    monkeypatch.setattr(lesson_12, "PATIENCE", np.inf)
    axes = explore.memory_used(find("streaming_attention").solution).figure.axes[0]
    whole, streamed = (dict(line.get_xydata()) for line in axes.lines)
    assert whole[2000] / whole[1000] == pytest.approx(4, abs=0.1)
    assert streamed[2000] / streamed[1000] == pytest.approx(2, abs=0.1)
    assert streamed[2000] < whole[2000] / 5


def test_a_slow_answer_is_measured_on_short_texts_only(monkeypatch):
    monkeypatch.setattr(lesson_12, "PATIENCE", -1)
    assert "stops at 125 tokens" in explore.memory_used(lambda q, blocks: q).caption
