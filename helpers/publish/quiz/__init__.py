"""`softmax-course quiz`: a short paper in several versions, and its mark scheme.

A module `lesson_NN` here defines the `KINDS` of question on the notebook with that number.
"""

import argparse
import pkgutil
import secrets
from importlib import import_module
from pathlib import Path

from ...course import Refusal, chosen_lessons, require_unused
from .item import Kinds
from .pages import pages
from .papers import LETTERS, compose


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--lessons", required=True, help="the lessons that the paper covers, such as 01,02,03")
    add("--out", required=True, type=Path, metavar="DIR", help="a new or empty folder")
    add("--seed", type=int, metavar="N", help="repeat an earlier quiz (default: a new one)")
    add("--versions", type=int, default=4, metavar="N", help="how many versions (default: 4)")
    add("--questions", type=int, default=5, metavar="N", help="two minutes each (default: 5)")


def kinds_by_lesson() -> dict[str, Kinds]:
    names = sorted(module.name for module in pkgutil.iter_modules(__path__))
    return {
        name.removeprefix("lesson_"): import_module(f"{__name__}.{name}").KINDS
        for name in names
        if name.startswith("lesson_")
    }


def main(args: argparse.Namespace) -> int:
    lessons = chosen_lessons(args.lessons)
    kinds = _kinds_of([lesson.number for lesson in lessons])
    count = args.questions
    available = sum(len(lesson.all) for lesson in kinds.values())
    if not 1 <= count <= available:
        raise Refusal(f"For these lessons, --questions takes 1 to {available}.")
    if not 1 <= args.versions <= len(LETTERS):
        raise Refusal(f"--versions takes 1 to {len(LETTERS)}.")
    require_unused(args.out)

    # Students have this command too, so a fixed default would hand them the paper.
    seed = secrets.randbelow(10**9) if args.seed is None else args.seed
    quiz = compose(kinds, count, args.versions, seed)
    covered = {question.lesson for question in quiz.questions}
    files = pages(quiz, [lesson for lesson in lessons if lesson.number in covered])
    args.out.mkdir(parents=True, exist_ok=True)
    for name, html in files.items():
        (args.out / name).write_text(html, encoding="utf-8")
        print(args.out / name)
    print(f"{count} questions, {2 * count} minutes. To get this quiz again, use --seed {seed}.")
    if left_out := sorted(set(kinds) - covered):
        print(f"No room for {', '.join(left_out)}: --questions {len(kinds)} covers every lesson.")
    return 0


def _kinds_of(numbers: list[str]) -> dict[str, Kinds]:
    known = kinds_by_lesson()
    if missing := [number for number in numbers if number not in known]:
        problem = f"There is no quiz on lesson {', '.join(missing)}."
        raise Refusal(f"{problem} The lessons that have one: {', '.join(known) or 'none'}.")
    return {number: known[number] for number in numbers}
