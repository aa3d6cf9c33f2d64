"""Run All, every stored answer's check, and every question's reply."""

import statistics
import subprocess
import sys
from functools import partial

import nbformat
from nbclient import NotebookClient

from helpers import questions, respond
from helpers.exercises import lessons
from helpers.questions.saved import responses
from tests.benchmarks.measure import row, seconds, table
from tests.exercises.stored import verdict_on
from tests.support import Lesson, stored_answers

FIRST = """import time, numpy
start = time.perf_counter()
from helpers import check
imported = time.perf_counter()
check("{}", lambda *args: args[0])
print(imported - start, time.perf_counter() - imported)"""


def execute(notebook):
    return NotebookClient(notebook, extra_arguments=["--log-level=ERROR"]).execute()


def in_a_new_process(name):
    runs = [
        subprocess.check_output([sys.executable, "-c", FIRST.format(name)]).split()
        for _ in range(5)
    ]
    return [1000 * statistics.median(map(float, column)) for column in zip(*runs, strict=True)]


def replies():
    """Each question gets the answer in `solutions/`, once its module is loaded."""
    taken = {}
    for cell in (cell for lesson in lessons() for cell in Lesson(lesson.number).code):
        for name, answer in responses(cell["source"]).items():
            kind = type(questions.find(name)).__name__
            taken.setdefault(kind, []).append(1000 * seconds(partial(respond, name, answer)))
    table("question", "count", "median, ms", "slowest, ms")
    for kind, times in taken.items():
        row(kind, len(times), statistics.median(times), max(times))


def main():
    replies()
    checks = ["first check, ms", "passing, ms", "failing, ms", "slowest, ms"]
    table("lesson", "Run All, s", "import, ms", *checks)
    for lesson in (lesson for lesson in lessons() if lesson.exercises):
        names = [exercise.name for exercise in lesson.exercises]
        taken = {True: [], False: []}
        for answer in (answer for answer in stored_answers() if answer["exercise"] in names):
            taken[answer["right"]].append(1000 * seconds(partial(verdict_on, answer)))
        run_all = seconds(partial(execute, nbformat.read(Lesson(lesson.number).path, 4)))
        medians = map(statistics.median, taken.values())
        row(lesson.number, run_all, *in_a_new_process(names[0]), *medians, max(taken[False]))
