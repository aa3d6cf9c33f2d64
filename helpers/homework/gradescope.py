"""What a released Gradescope autograder runs: `python -m helpers.homework.gradescope ROOT LESSONS`."""

import json
import secrets
import sys
import time
from pathlib import Path
from typing import Any

from ..course import chosen_lessons
from .confine import obstacle
from .files import list_files
from .layouts import Student, Upload
from .marking import mark
from .pool import workers


def results(submission: Path, numbers: str, seed: int) -> dict[str, Any]:
    student = Student("student", [Upload(entry) for entry in list_files(submission)], layout="own")
    marks = mark(student, chosen_lessons(numbers), seed, confined=not obstacle())
    if marks.causes:  # no score at all, so that it cannot be taken for a 0
        return {"output": f"Not graded: {'; '.join(marks.causes)}. Hand in again, or ask your instructor."}
    tests = [
        {
            "name": verdict.exercise,
            "score": verdict.score,
            "max_score": verdict.max_score,
            "status": "passed" if verdict else "failed",
            "output": "Not handed in." if lesson in marks.absent else verdict.message,
            "output_format": "text",
        }
        for lesson, verdicts in marks.verdicts.items()
        for verdict in verdicts
    ]
    return {"score": marks.score, "output": "; ".join(marks.notes), "tests": tests}


def main(root: Path, numbers: str) -> None:
    started, seed = time.monotonic(), secrets.randbits(63)
    print(f"seed {seed}")  # Gradescope shows this to instructors only
    folder = root / "results"
    folder.mkdir(exist_ok=True)
    folder.chmod(0o755)  # out of reach of the user that students' code runs as
    with workers(1) as pool:
        report = pool.submit(results, root / "submission", numbers, seed).result()
    report |= {"output_format": "text", "visibility": "visible", "stdout_visibility": "hidden"}
    (folder / "results.json").write_text(json.dumps(report | {"execution_time": round(time.monotonic() - started)}))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2])
