"""What holds for every exercise, present and future."""

import re
import textwrap

import numpy as np
import pytest

from helpers import reference
from helpers.checking.evidence import Evidence, like, modelled
from helpers.checking.exercise import cases
from helpers.checking.judge import examine, judge
from helpers.checking.outcome import call
from helpers.checking.run import Run
from helpers.exercises import by_name, lessons
from tests.exercises.stored import run_cell
from tests.support import Lesson

each_exercise = pytest.mark.parametrize("exercise", by_name().values(), ids=by_name())


def test_exercise_names_are_unique():
    assert len(by_name()) == sum(len(lesson.exercises) for lesson in lessons())


@each_exercise
def test_the_courses_own_answer_is_not_the_students(exercise):
    verdict = examine(exercise, lambda *args: exercise.solution(*args), 30)
    assert verdict.mistake == "Calls a ready-made answer"


@each_exercise
def test_no_size_can_stand_in_for_another(exercise):
    if exercise.name != "macro_f1":  # a confusion matrix is square
        assert any(case.sizes_differ for case in cases(exercise))


def drafts():
    for lesson in lessons():
        for cell in Lesson(lesson.number).code:
            name = re.search(r"def (\w+)\(", cell["source"])
            if "# DRAFT:" in cell["source"] and getattr(by_name().get(name[1]), "draft", None):
                head = cell["source"].partition("    ### BEGIN SOLUTION")[0]
                body = "\n".join(re.findall(r"# DRAFT: ?(.*)", cell["source"]))
                yield pytest.param(name[1], head + textwrap.indent(body, "    "), id=name[1])


@pytest.mark.parametrize("name, source", list(drafts()))
def test_a_notebooks_draft_earns_nothing_and_is_only_told_that_it_is_wrong(name, source):
    given = {exercise.name: exercise.solution for exercise in by_name().values()}
    namespace = vars(reference) | given | {"__name__": "__main__", "np": np, "reference": reference}
    verdict = examine(by_name()[name], run_cell(source, namespace)[name], 30)
    assert (verdict.mistake, verdict.score) == ("Unchanged draft", 0)
    assert not verdict.lines and not verdict.example and not verdict.properties


def first_to_fit(exercise, model):
    evidence = Evidence(exercise, [modelled(model, case) for case in cases(exercise)])
    fitting = (rule(evidence) for rule in exercise.mistakes if evidence.focus)
    return getattr(next(filter(None, fitting), None), "name", None)


@np.errstate(all="ignore")
def test_each_rule_is_the_first_to_fit_one_of_its_own_models():
    """One that exercises share need only speak in one. Stored answers test the partial models."""
    fires = {}
    for exercise in by_name().values():
        for rule in exercise.mistakes:
            if isinstance(rule, like) and not rule.covered_up and not rule.where:
                names = (first_to_fit(exercise, model) for model in rule.each_model)
                words = rule.name, rule.message
                fires[words] = fires.get(words) or rule.name in names
    assert fires and [name for (name, _), fired in fires.items() if not fired] == []


DAMAGE = [
    lambda result: None,
    lambda result: (),
    lambda result: (result, result),
    lambda result: np.empty((0, 2)),
    lambda result: np.zeros(10_000),
    lambda result: 1 // 0,
    lambda result: 0,
    lambda result: np.transpose(result),
    lambda result: result + np.nan,
    lambda result: result + 1e-7,
    lambda result: "text",
]


@each_exercise
def test_no_result_however_odd_makes_the_judge_raise(exercise):
    rng, everything = np.random.default_rng(0), cases(exercise)
    for damage in DAMAGE:

        def answer(*args, damage=damage):
            result = exercise.solution(*args)
            return (damage(result[0]), *result[1:]) if isinstance(result, tuple) else damage(result)

        first = rng.choice([0, rng.integers(len(everything))])
        outcomes = [case.expected for case in everything]
        for at in range(first, len(everything), int(rng.integers(1, 3))):
            outcomes[at] = call(answer, everything[at].args)
        verdict = judge(exercise, Run(outcomes, outcomes[0]))
        assert verdict.message in repr(verdict) and exercise.name in verdict._repr_html_()
        assert not verdict or np.allclose(outcomes[first].values, everything[first].values)
