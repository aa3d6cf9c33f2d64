"""From a run's plain data to a verdict. Notebooks and homework share this judge."""

from dataclasses import replace

import numpy as np

from .clues import Clues, investigate
from .contract import remembers
from .diagnosis import explain
from .evidence import ROUGH, Attempt, Evidence, distance
from .exercise import Exercise, cases
from .outcome import broke, identical
from .run import Run, Stop, run
from .verdict import Example, Status, Verdict

STOPPED = {
    Stop.TOO_SLOW: "Your function is too slow: it ran for several seconds on inputs that need "
    "milliseconds. Look for a loop that never ends.",
    Stop.CRASHED: "Your function ended the Python process, or used up its memory.",
    Stop.NOT_A_FUNCTION: "This is not a function. Pass the function itself, without calling it. "
    "If its name now holds a result, run the cell that defines it again.",
}
OWNERS = {"helpers": "the course's reference", "scipy": "SciPy's", "sklearn": "scikit-learn's"}
STILL_THE_DRAFT = "This is still wrong, just as the draft is. Find an input that shows how."
OTHER_CASES = (
    "Your function is right on the notebook's cases, but not on others of the same kinds. It must "
    "work for every input that the exercise allows."
)


def examine(exercise: Exercise, function: object, seconds: float) -> Verdict:
    """A notebook's check: run, judge and explain in this process."""
    result = run(exercise, function, [case.args for case in cases(exercise)], seconds)
    verdict = score(exercise, result)
    if verdict or not verdict.properties:
        return verdict
    clues = investigate(exercise, function, seconds, result.outcomes)
    return judge(exercise, result, clues=clues)


@np.errstate(all="ignore")
def score(exercise: Exercise, run: Run, seed: int | None = None) -> Verdict:
    """The verdict without a diagnosis. `run` holds the outcomes on `cases(exercise, seed)`."""
    if run.stopped:
        return refused(exercise, run.stopped.capitalize(), STOPPED[run.stopped])
    earlier = {helper.name for helper in exercise.uses}
    if all(o.error == "NotImplementedError" and o.error_in not in earlier for o in run.outcomes):
        return not_attempted(exercise)
    if run.borrowed:
        library, _, name = run.borrowed.partition(".")
        whose = OWNERS.get(library, "a ready-made")
        message = f"This calls {whose} `{name}`, which does the exercise for you. Write your own."
        return refused(exercise, "Calls a ready-made answer", message)

    pairs = zip(cases(exercise, seed), run.outcomes, strict=True)
    evidence = Evidence(exercise, [Attempt(case, outcome) for case, outcome in pairs])
    holds, points = _properties(evidence, run), exercise.points
    if all(holds.values()):
        message = f"All {len(run.outcomes)} cases are right."
        return Verdict(exercise.name, Status.PASSED, message, points, points, holds)
    weights = dict.fromkeys(holds, 1) | {item.title: item.weight for item in exercise.properties}
    share = sum(weights[title] for title in holds if holds[title]) / sum(weights.values())
    if not holds[exercise.properties[0].title] or _no_better_than_draft(evidence):
        share = 0
    earned = round(points * share, 2)
    return Verdict(exercise.name, Status.FAILED, "It is not right yet.", earned, points, holds)


@np.errstate(all="ignore")
def judge(
    exercise: Exercise, run: Run, seed: int | None = None, clues: Clues | None = None
) -> Verdict:
    """The verdict with its diagnosis, which rests on the public cases alone."""
    verdict, clues = score(exercise, run, seed), clues or Clues()
    if verdict or not verdict.properties:
        return verdict
    evidence = Evidence.of(exercise, run.outcomes)
    if all(_properties(evidence, run).values()):
        return replace(verdict, message=OTHER_CASES, mistake="Fails on other cases")
    if clues.is_draft and not clues.earlier:
        return replace(verdict, message=STILL_THE_DRAFT, mistake="Unchanged draft", properties={})
    if clues.earlier_run and (helper := _find_earlier(exercise, clues.earlier)):
        about_helper = replace(clues, earlier="", earlier_run=None)
        theirs = judge(helper, clues.earlier_run, clues=about_helper)
        lead = f"The fault is in your own `{helper.name}`, which this function calls. "
        if theirs.status == Status.NOT_ATTEMPTED:
            message = lead + "It is not written yet: do that one first."
            return replace(verdict, message=message, mistake="Calls an unwritten function")
        mistake = f"{theirs.mistake} (in {helper.name})"
        return replace(verdict, message=lead + theirs.message, mistake=mistake, spots=theirs.spots)
    if not _repeats(evidence, run):
        found, spots = remembers(evidence), []
    else:
        found, spots = explain(evidence, clues), clues.spots
    example = Example.of(found.example) if found.example else None
    return replace(verdict, message=found.message, mistake=found.name, example=example, spots=spots)


def not_attempted(exercise: Exercise) -> Verdict:
    message = "Delete the `raise` line, write your answer, and run both cells. "
    message += f'Stuck? Try `hint("{exercise.name}")`.'
    return Verdict(exercise.name, Status.NOT_ATTEMPTED, message, 0, exercise.points)


def refused(exercise: Exercise, mistake: str, message: str) -> Verdict:
    return Verdict(exercise.name, Status.FAILED, message, 0, exercise.points, mistake=mistake)


def _properties(e: Evidence, run: Run) -> dict[str, bool | None]:
    """None marks a property that cannot be told until ordinary input is right."""
    failed = {a.case.title for a in e.attempts if a.wrong}
    holds: dict[str, bool | None] = {p.title: p.title not in failed for p in e.exercise.properties}
    general = {
        "Full precision": not any(a.inaccurate and not a.wrong for a in e.attempts),
        "Returns the right type": not any(a.mistyped for a in e.attempts),
        "Leaves its inputs alone": not any(a.impure for a in e.attempts),
        "Same input, same result": _repeats(e, run),
    }
    ordinary_fails = e.exercise.properties[0].title in failed
    return holds | {title: None if ok and ordinary_fails else ok for title, ok in general.items()}


def _repeats(e: Evidence, run: Run) -> bool:
    first = e.attempts[0]
    if identical(first.outcome, run.again) or (broke(first.outcome) and broke(run.again)):
        return True
    return distance(first.case, run.again, first.outcome) <= ROUGH


def _no_better_than_draft(e: Evidence) -> bool:
    to_mend = [answer for answer, draft in e.beside_draft() if not draft.faultless]
    return bool(to_mend) and not any(answer.faultless for answer in to_mend)


def _find_earlier(exercise: Exercise, name: str) -> Exercise | None:
    for helper in exercise.uses:
        if found := helper if helper.name == name else _find_earlier(helper, name):
            return found
    return None
