"""Run All, and every stored answer's check."""

import statistics
import subprocess
import sys
from functools import partial

import nbformat
from nbclient import NotebookClient

from helpers import check
from helpers.exercises import lessons
from tests.benchmarks.measure import row, seconds, table
from tests.support import Lesson, define, stored_answers

FIRST = """import time, numpy
start = time.perf_counter()
from helpers import check
imported = time.perf_counter()
check("{}", lambda *args: args[0])
print(imported - start, time.perf_counter() - imported)"""


def execute(notebook):
    return NotebookClient(notebook, extra_arguments=["--log-level=ERROR"]).execute()


def in_a_new_process(name):
    runs = [subprocess.check_output([sys.executable, "-c", FIRST.format(name)]).split() for _ in range(5)]
    return [1000 * statistics.median(map(float, column)) for column in zip(*runs, strict=True)]


def main():
    table("lesson", "Run All, s", "import, ms", "first check, ms", "median check, ms", "slowest check, ms")
    for lesson in lessons():
        names = [exercise.name for exercise in lesson.exercises]
        answers = [
            (a["exercise"], define(a["source"], a["exercise"])) for a in stored_answers() if a["exercise"] in names
        ]
        checks = [1000 * seconds(partial(check, *answer)) for answer in answers]
        run_all = seconds(partial(execute, nbformat.read(Lesson(lesson.number).path, 4)), 2)
        row(lesson.number, run_all, *in_a_new_process(names[0]), statistics.median(checks), max(checks))
