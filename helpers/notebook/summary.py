"""The card that `progress()` shows."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from .. import questions
from ..checking.card import BLUE, LOOKS, Card, box, prose
from ..exercises import Lesson, lessons
from .cells import RUN_ALL, saved_code

if TYPE_CHECKING:  # so as not to load the judge
    from ..checking.verdict import Verdict

CALL = re.compile(r'^(?:check|respond)\("(\w+)"', re.MULTILINE)


def this_lesson(checked: Collection[str], defined: Collection[str]) -> Lesson | None:
    """By the best evidence there is. Students paste answers forwards, so the latest lesson wins."""
    in_file = {name for source in saved_code() for name in CALL.findall(source)}
    latest_first = lessons()[::-1]
    by_file = (lesson for lesson in latest_first if _has_any(lesson, in_file))
    by_use = (lesson for lesson in latest_first if _has_any(lesson, checked) or _is_asked(lesson))
    by_name = (lesson for lesson in latest_first if _has_any(lesson, defined))
    return next(by_file, None) or next(by_use, None) or next(by_name, None)


def _has_any(lesson: Lesson, names: Collection[str]) -> bool:
    tasks = [*lesson.exercises, *questions.of_lesson(lesson.number)]
    return any(task.name in names for task in tasks)  # type: ignore[attr-defined]


def _is_asked(lesson: Lesson) -> bool:
    answered, _ = questions.answered(lesson.number)
    return answered > 0


def nothing_run() -> Card:
    text = f"No exercise has been run since Python started. {RUN_ALL}"
    return Card(text, box(BLUE, prose(text)))


def summary(lesson: Lesson, verdicts: Mapping[str, Verdict], has_questions: bool) -> Card:
    """An exercise that has no verdict is one whose cell has not run."""
    passed = sum(map(bool, verdicts.values()))
    total = len(lesson.exercises)
    heading = f"{lesson.title}: {passed} of {total} passed" if total else lesson.title
    lines = [_line(exercise.name, verdicts.get(exercise.name)) for exercise in lesson.exercises]
    answered, asked = questions.answered(lesson.number)
    if asked and has_questions:
        lines.append(f"{answered} of {asked} questions answered. They carry no points.")
    if len(verdicts) < total:
        lines.append(f"Only cells that have run since Python started count here. {RUN_ALL}")
    text = "\n".join([heading, *lines]).replace("`", "")
    html = f"<b>{prose(heading)}</b>" + "".join(f"<div>{prose(line)}</div>" for line in lines)
    return Card(text, box(LOOKS["passed"].rgb if passed == total else BLUE, html))


def _line(name: str, verdict: Verdict | None) -> str:
    if verdict is None:
        return f"… `{name}`: its cell has not run"
    look = LOOKS[verdict.status]
    return f"{look.mark} `{name}`: {look.words}"
