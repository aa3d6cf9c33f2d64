"""Every stored answer gets its deserved verdict, in the notebook and on secret seeds (CI passes --seeds 200)."""

from collections import Counter

import numpy as np
import pytest

from helpers import check
from helpers.checking.exercise import cases
from helpers.checking.judge import judge
from helpers.checking.outcome import call
from helpers.checking.run import Run, run
from helpers.exercises import by_name, find, lessons
from tests.support import define, stored_answers

ANSWERS = sorted(stored_answers(), key=lambda answer: answer["exercise"])


@pytest.mark.parametrize("answer", ANSWERS, ids=lambda answer: answer["id"])
def test_verdict(answer, request):
    name = answer["exercise"]
    verdict = check(name, define(answer["source"], name))
    assert verdict.status == ("passed" if answer["right"] else "failed"), verdict.message
    assert verdict.mistake == answer.get("diagnosis", verdict.mistake)
    assert not verdict.message.endswith("…") and len(verdict.message) <= 500
    assert (verdict.score == verdict.max_score) == answer["right"]

    exercise = find(name)
    for seed in range(request.config.getoption("--seeds")):
        inputs = [case.args for case in cases(exercise, seed)]
        graded = judge(exercise, run(exercise, define(answer["source"], name), inputs, 5), seed)
        assert (graded.status, graded.message) == (
            verdict.status,
            graded.message if answer["right"] else verdict.message,
        ), seed


@pytest.mark.parametrize("name", by_name())
def test_exercise_has_enough_answers_and_hints(name):
    counts = Counter(answer["right"] for answer in ANSWERS if answer["exercise"] == name)
    assert counts[False] >= 5 and counts[True] >= 3
    assert len(find(name).hints) == 3


@pytest.mark.parametrize("name", by_name())
def test_the_courses_own_answer_is_not_the_students(name):
    solution = find(name).solution
    assert check(name, lambda *args: solution(*args)).mistake == "Calls a ready-made answer"


def test_exercise_names_are_unique():
    assert len(by_name()) == sum(len(lesson.exercises) for lesson in lessons())


DAMAGE = [
    lambda r, rng: None,
    lambda r, rng: (),
    lambda r, rng: (r, r),
    lambda r, rng: np.empty((0, 2)),
    lambda r, rng: np.zeros(10_000),
    lambda r, rng: 1 // 0,
    lambda r, rng: 0,
    lambda r, rng: np.ravel(r),
    lambda r, rng: np.transpose(r),
    lambda r, rng: r + np.nan,
    lambda r, rng: r + np.inf,
    lambda r, rng: r * 0 + 1e-3,
    lambda r, rng: r + 10.0 ** rng.integers(-8, 3),
    lambda r, rng: "text",
]


@pytest.mark.parametrize("name", by_name())
def test_no_result_however_odd_makes_the_judge_raise(name):
    exercise, rng = find(name), np.random.default_rng(0)
    everything = cases(exercise)
    for damage in DAMAGE:
        for first in (0, int(rng.integers(len(everything))), len(everything) - 1):
            outcomes = [case.expected for case in everything]
            for at in range(first, len(everything), int(rng.integers(1, 3))):

                def answer(*args, damage=damage):
                    result = exercise.solution(*args)
                    return (damage(result[0], rng), *result[1:]) if isinstance(result, tuple) else damage(result, rng)

                with np.errstate(all="ignore"):
                    outcomes[at] = call(answer, everything[at].args)
            verdict = judge(exercise, Run(outcomes, outcomes[0]))
            assert verdict.message in repr(verdict) and name in verdict._repr_html_()
            assert not verdict or np.allclose(outcomes[first].values, everything[first].expected.values)
