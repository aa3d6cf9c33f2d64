"""From a run's plain data to a verdict. Notebooks and homework share this judge."""

from collections.abc import Iterator, Sequence

import numpy as np

from . import contract, precision, symptoms
from .evidence import Attempt, Diagnosis, Evidence, Rule, like
from .exercise import Exercise, cases
from .outcome import Outcome
from .run import Run
from .verdict import Example, Status, Verdict

MAX_MESSAGE = 500
STOPPED = {
    "too slow": "Your function is too slow: it ran for several seconds on inputs that need milliseconds. "
    "Look for a loop that never ends.",
    "crashed": "Your function ended the Python process, or used up its memory, before it returned.",
    "not a function": "This is not a function. Pass the function itself, without calling it. If its name now holds "
    "a result, run the cell that defines it again.",
}


@np.errstate(all="ignore")
def judge(exercise: Exercise, run: Run, seed: int | None = None) -> Verdict:
    """`run` holds the outcomes on `cases(exercise, seed)`."""
    if run.stopped:
        return refused(exercise, run.stopped.capitalize(), STOPPED[run.stopped])
    earlier = {helper.name for helper in exercise.uses}
    if all(o.error == "NotImplementedError" and o.error_in not in earlier for o in run.outcomes):
        return not_attempted(exercise)
    if run.borrowed:
        library, _, name = run.borrowed.partition(".")
        whose = {"helpers": "the course's reference", "scipy": "SciPy's", "sklearn": "scikit-learn's"}.get(library)
        message = f"This calls {whose or 'a ready-made'} `{name}`, which does the exercise for you. Write your own."
        return refused(exercise, "Calls a ready-made answer", message)

    evidence = _evidence(exercise, run, run.outcomes, seed)
    holds = _properties(evidence)
    if all(holds.values()):
        message = f"All {len(run.outcomes)} cases are right."
        return Verdict(exercise.name, Status.PASSED, message, exercise.points, exercise.points, holds)
    weights = dict.fromkeys(holds, 1) | {item.title: item.weight for item in exercise.properties}
    earned = sum(weights[title] for title in holds if holds[title]) if holds[exercise.properties[0].title] else 0
    # Where the notebook's own cases fail they alone are diagnosed, so that both places tell the student the same.
    public = _evidence(exercise, run, run.outcomes[: len(cases(exercise))], None)
    diagnosis = _diagnose(evidence if all(_properties(public).values()) else public)
    message = diagnosis.message if len(diagnosis.message) <= MAX_MESSAGE else diagnosis.message[: MAX_MESSAGE - 1] + "…"
    example = Example.of(diagnosis.example, message) if diagnosis.example else None
    score = round(exercise.points * earned / sum(weights.values()), 2)
    return Verdict(exercise.name, Status.FAILED, message, score, exercise.points, holds, diagnosis.name, example)


def not_attempted(exercise: Exercise) -> Verdict:
    message = f'Delete the `raise` line, write your answer, and run both cells. Stuck? Try `hint("{exercise.name}")`.'
    return Verdict(exercise.name, Status.NOT_ATTEMPTED, message, 0, exercise.points)


def refused(exercise: Exercise, mistake: str, message: str) -> Verdict:
    return Verdict(exercise.name, Status.FAILED, message, 0, exercise.points, mistake=mistake)


def _evidence(exercise: Exercise, run: Run, outcomes: Sequence[Outcome], seed: int | None) -> Evidence:
    return Evidence(exercise, run, [Attempt(*pair) for pair in zip(cases(exercise, seed), outcomes, strict=True)])


def _properties(e: Evidence) -> dict[str, bool | None]:
    """None marks a property that cannot be told until ordinary input is right."""
    holds: dict[str, bool | None] = {
        item.title: not any(a.wrong for a in e.attempts if a.case.title == item.title) for item in e.exercise.properties
    }
    basics = holds[e.exercise.properties[0].title]
    general = {
        "Full precision": not any(a.inaccurate and not a.wrong for a in e.attempts),
        "Returns the right type": not contract.wrong_type(e),
        "Leaves its inputs alone": not contract.changes_input(e),
        "Same input, same result": contract.repeats(e),
    }
    return holds | {title: (value if basics or not value else None) for title, value in general.items()}


def _diagnose(e: Evidence) -> Diagnosis:
    return next(filter(None, (rule(e) for rule in _rules(e))), None) or symptoms.observed(e)


def _rules(e: Evidence) -> Iterator[Rule]:
    """The most basic mistakes first, and the most specific explanation of each before a general one."""
    yield from (contract.wrong_signature, _earlier_function, contract.missing_return, contract.remembers)
    if not any(a.wrong for a in e.ordinary):
        yield contract.changes_input
    if not e.focus:
        yield contract.wrong_type
        return
    yield from (contract.cannot_run, contract.reads_array, symptoms.ignores_input)
    yield from (precision.rounds, precision.is_float32)
    yield from e.exercise.mistakes
    yield from (symptoms.does_one_row, contract.wrong_shape, contract.reads_variable, symptoms.constant_ratio)
    yield from (_rescaled_mistake, precision.truncates, precision.slightly_off, contract.changes_input)
    yield from (precision.loses_tiny_values, symptoms.carries_over_rows, symptoms.right_only_when, precision.overflows)
    if not any(a.outcome.shapes for a in e.focus):
        yield contract.wrong_type


def _rescaled_mistake(e: Evidence) -> Diagnosis | None:
    """A known mistake, made together with a wrong sign or average."""
    if not any(a.wrong for a in e.ordinary):
        return None
    return next(filter(None, (rule(e, rescaled=True) for rule in e.exercise.mistakes if isinstance(rule, like))), None)


def _earlier_function(e: Evidence) -> Diagnosis | None:
    """An earlier answer fails its own check, and putting it right makes this one better."""

    def faults(evidence: Evidence) -> int:
        return sum(a.inaccurate + bool(a.outcome.changed) for a in evidence.attempts)

    for helper in e.exercise.uses:
        if helper.name not in e.run.helpers or e.run.helpers[helper.name].borrowed:
            continue
        mended = _evidence(e.exercise, e.run, e.run.mended[helper.name][: len(cases(e.exercise))], None)
        if (
            faults(mended) < faults(e)
            and (verdict := judge(helper, e.run.helpers[helper.name])).status != Status.PASSED
        ):
            lead = f"The fault is in your own `{helper.name}`, which this function calls. "
            if verdict.status == Status.NOT_ATTEMPTED:
                return Diagnosis("Calls an unwritten function", lead + "It is not written yet: do that one first.")
            example = e.found("", "").example if e.focus else None
            return Diagnosis(f"{verdict.mistake} (in {helper.name})", lead + verdict.message, example)
    return None
