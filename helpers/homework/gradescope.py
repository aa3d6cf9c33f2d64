"""What the Gradescope autograder runs: `python -m helpers.homework.gradescope ROOT 02,03`."""

import json
import secrets
import sys
import time
from pathlib import Path
from typing import Any

from ..checking.judge import not_attempted
from ..course import Refusal, chosen_lessons
from .intake.students import own_work
from .marking.marks import Marks
from .marking.work import Marking
from .sandbox.confine import Limits
from .sandbox.pool import confinement_fault, workers

MEMORY = 350 * 2**20  # with the grader's own processes, that fits Gradescope's 768 MB


def mark(submission: Path, numbers: str, seed: int) -> dict[str, Any]:
    chosen = [lesson.number for lesson in chosen_lessons(numbers) if lesson.exercises]
    marking = Marking(chosen, seed, Limits(not confinement_fault(), MEMORY))
    marks = marking.mark(own_work(submission))
    if marks.causes:
        return not_graded("; ".join(cause.text for cause in marks.causes))
    notes = "; ".join(marks.alerts + marks.notes)
    return {"score": marks.score, "output": notes, "tests": _tests(marks)}


def _tests(marks: Marks) -> list[dict[str, Any]]:
    verdicts = [answer.verdict for work in marks.counted.values() for answer in work.answers]
    absent = [not_attempted(exercise) for lesson in marks.absent for exercise in lesson.exercises]
    return [
        {
            "name": verdict.exercise,
            "score": verdict.score,
            "max_score": verdict.max_score,
            "status": "passed" if verdict else "failed",
            "output": "Not handed in." if verdict in absent else verdict.message,
            "output_format": "text",
        }
        for verdict in verdicts + absent
    ]


def not_graded(cause: str) -> dict[str, Any]:
    """The format demands a score somewhere. 0 of 0, under this name, is the nearest to none."""
    advice = "This is not a score of 0. Hand in again, or ask your instructor."
    output = f"Not graded: {cause}. {advice}"
    test = {"name": "NOT GRADED", "score": 0, "max_score": 0, "status": "failed", "output": output}
    return {"output": output, "tests": [test], "extra_data": {"status": "needs_review"}}


def main(root: Path, numbers: str) -> None:
    started, seed = time.monotonic(), secrets.randbits(63)
    print(f"seed {seed}")  # Gradescope shows this to instructors only
    folder = root / "results"
    folder.mkdir(exist_ok=True)
    folder.chmod(0o755)  # out of reach of the user that students' code runs as

    def write(report: dict[str, Any]) -> None:
        report |= {"output_format": "text", "visibility": "visible", "stdout_visibility": "hidden"}
        report["execution_time"] = round(time.monotonic() - started)
        (folder / "results.json").write_text(json.dumps(report))

    write(not_graded("the autograder was stopped before it had finished"))
    try:
        with workers(1) as pool:
            write(pool.submit(mark, root / "submission", numbers, seed).result())
    except Refusal as problem:
        write(not_graded(str(problem).rstrip(".")))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2])
