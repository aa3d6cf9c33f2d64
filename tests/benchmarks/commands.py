"""The commands that no other part times, and one `respond`."""

import sys
import tempfile
from functools import partial
from pathlib import Path

from helpers import respond
from helpers.publish.quiz import kinds_by_lesson
from helpers.questions import Choice, of_lesson
from tests.benchmarks.measure import row, seconds, table, whole_command
from tests.lab import started
from tests.support import COMMAND, ROOT, Lesson


def wall(*arguments):
    return whole_command([*COMMAND, *arguments], cwd=ROOT)[0]


def start(folder):
    with started(folder):
        pass


def main():
    table("command", "wall, s")
    row("status, one lesson", wall("status", Lesson("02").path))
    row("status, all lessons solved", wall("status", ROOT / "solutions"))
    with tempfile.TemporaryDirectory() as temporary:
        out = Path(temporary)
        row("start, and stop again", seconds(partial(start, out / "work")))
        row("quiz, three lessons", wall("quiz", "--lessons", "01,02,03", "--out", out / "quiz"))
        every_lesson = ",".join(kinds_by_lesson())
        widest = ["--lessons", every_lesson, "--questions", "13", "--versions", "26"]
        row("quiz, all lessons in 26 versions", wall("quiz", *widest, "--out", out / "widest"))
        row("release, all lessons", wall("release", "--out", out / "release"))
    row("build --check, one lesson", wall("build", "--check", "--lessons", "02"))
    row("build --check, all lessons", wall("build", "--check"))
    choice = next(question for question in of_lesson("12") if isinstance(question, Choice))
    row("respond, 1,000 times", 1000 * seconds(partial(respond, choice.name, "a"), 9))
    row("pytest", whole_command([sys.executable, "-m", "pytest"], cwd=ROOT)[0])
