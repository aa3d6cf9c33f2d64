"""What a student calls in a notebook."""

import sys
from collections.abc import Callable
from typing import Any

from . import exercises
from .checking import card
from .checking.exercise import cases
from .checking.judge import judge, not_attempted
from .checking.outcome import LIBRARIES
from .checking.run import run
from .checking.verdict import Verdict

SECONDS = 4  # of processor time for one check; homework allows more, so what passes here passes there
_checked: dict[str, tuple[Any, Verdict]] = {}  # the last function checked under each name


def check(name: str, function: object) -> Verdict:
    """Try `function` as the answer to the exercise `name`. A wrong answer never raises."""
    exercise = exercises.find(name)
    verdict = judge(exercise, run(exercise, function, [case.args for case in cases(exercise)], SECONDS))
    _checked[name] = function, verdict
    return verdict


def hint(name: str) -> card.Card:
    """Hints for the exercise `name`, which unfold from a nudge to an outline."""
    return card.hints(name, exercises.find(name).hints)


def progress() -> card.Card:
    """How each exercise of this notebook stands, with the answers as they are now."""
    namespace = sys._getframe(1).f_globals
    answers = {name: function for name, (function, _) in _checked.items()}
    for name in exercises.by_name():
        function = namespace.get(name)
        if callable(function) and str(getattr(function, "__module__", "")).partition(".")[0] not in LIBRARIES:
            answers[name] = function
    cards = [
        card.progress(
            lesson.title,
            [check(e.name, answers[e.name]) if e.name in answers else not_attempted(e) for e in lesson.exercises],
        )
        for lesson in exercises.lessons()
        if any(e.name in answers for e in lesson.exercises)
    ]
    if not cards:
        text = "No exercise has been run since the kernel started. Choose Run ▸ Run All Cells, then look here again."
        return card.Card(text, card.prose(text))
    return card.Card("\n".join(c.text for c in cards), "".join(c.html for c in cards))


def in_use(name: str) -> tuple[Callable[..., Any], str]:
    """The student's answer if its last check passed, otherwise the course's; and a phrase that says whose it is."""
    function, verdict = _checked.get(name, (None, None))
    if verdict and function is not None:
        return function, f"your `{name}`"
    return exercises.find(name).solution, f"the course's `{name}`, until yours passes its check"


def yours_or_ours(name: str) -> Callable[..., Any]:
    """Your answer to `name` if it has passed its check, otherwise the course's, so that the lesson can go on."""
    function, whose = in_use(name)
    print(f"Using {whose}.".replace("`", ""))
    return function
