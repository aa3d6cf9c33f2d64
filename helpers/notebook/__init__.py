"""What a student calls in a notebook."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .. import exercises
from ..checking import card
from ..checking.exercise import Exercise, cases
from ..checking.outcome import LIBRARIES
from .cells import briefly, cells
from .summary import nothing_run, summary, this_lesson

if TYPE_CHECKING:  # the judge is half of our import time, so it loads with the first check
    from ..checking.verdict import Verdict

SECONDS = 4  # of processor time for a check; homework allows more, so what passes here passes there
_checked: dict[str, tuple[Any, Verdict]] = {}  # the last function checked under each name
after_check: list[Callable[[], None]] = []  # widgets listen here, to take up a passed answer


def check(name: str, function: object) -> Verdict:
    """Try `function` as the answer to the exercise `name`. A wrong answer never raises."""
    return _check(_exercise(name), function, explain=True)


def _check(exercise: Exercise, function: object, explain: bool) -> Verdict:
    from ..checking.judge import examine, refused, score
    from ..checking.run import run

    left_over = cells.left_over(exercise.name, function)
    if left_over:
        message = (
            f"Nothing was checked. The last time that you ran the cell with `{left_over}`, it "
            f"ended in an error or did not define `{left_over}`. Mend it, and run both cells."
        )
        verdict = refused(exercise, "Cell does not run", message)
    elif explain:
        verdict = examine(exercise, function, SECONDS)
    else:
        inputs = [case.args for case in cases(exercise)]
        verdict = score(exercise, run(exercise, function, inputs, SECONDS))
    _checked[exercise.name] = function, verdict
    for listener in after_check:
        listener()
    return verdict


def hint(name: str) -> card.Card:
    """Hints for the exercise `name`, which unfold from a nudge to an outline."""
    exercise = _exercise(name)
    return card.hints(exercise.name, exercise.hints)


def progress() -> card.Card:
    """How this notebook's exercises and questions stand, with the answers as they are now."""
    from ..checking.judge import not_attempted

    namespace = sys._getframe(1).f_globals
    defined = {name: value for name, value in namespace.items() if _is_own_function(value)}
    lesson = this_lesson(_checked, defined)
    if lesson is None:
        return nothing_run()
    answers = {name: function for name, (function, _) in _checked.items()} | defined
    verdicts = {}
    for exercise in lesson.exercises:
        if exercise.name in answers:
            verdicts[exercise.name] = _check(exercise, answers[exercise.name], explain=False)
        elif cells.shell is None:  # a script has no cells that are yet to run
            verdicts[exercise.name] = not_attempted(exercise)
    has_questions = "respond" in namespace  # a copy from the first release has none
    return summary(lesson, verdicts, has_questions)


def in_use(name: str) -> tuple[Callable[..., Any], str]:
    """The student's answer if its last check passed, else the course's; and whose it is."""
    exercise = _exercise(name)
    function, verdict = _checked.get(exercise.name, (None, None))
    if verdict and function is not None:
        return function, f"your `{exercise.name}`"
    return exercise.solution, f"the course's `{exercise.name}`, until yours passes its check"


def yours_or_ours(name: str) -> Callable[..., Any]:
    """Your answer to `name` if it has passed, else the course's, so that the lesson can go on."""
    function, whose = in_use(name)
    print(f"Using {whose}.".replace("`", ""))
    return function


def _exercise(name: Any) -> Exercise:
    """A student who forgets the quotes hands over the function, which tells us as much."""
    if callable(name) and getattr(name, "__name__", None) in exercises.by_name():
        name = name.__name__
    try:
        return exercises.find(name if isinstance(name, str) else None)
    except (TypeError, ValueError) as error:
        raise briefly(error) from None


def _is_own_function(value: object) -> bool:
    if not callable(value):
        return False
    module = str(getattr(value, "__module__", ""))
    return module.partition(".")[0] not in LIBRARIES


_shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
if _shell is not None:
    cells.follow(_shell)
