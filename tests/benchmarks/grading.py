"""`grade` against `nbgrader autograde`, on the same varied notebooks."""

import json
import os
import random
import shutil
import sys
import tempfile
from pathlib import Path

from helpers.exercises import lessons
from tests.benchmarks.measure import row, table, whole_command
from tests.support import COMMAND, ROOT, command, nbgrader, stored_answers, write

SAMPLE = 3  # students that nbgrader grades, per lesson
SCRATCH = [
    "print(np.arange(6).reshape(2, 3))",
    "hint('softmax')",
    "undefined_name",
    "import matplotlib.pyplot as plt\nplt.plot([1, 2])",
]


def submission(path, rng):
    """About 65% right answers, 25% wrong ones and 10% stubs; in every third notebook, a cell of the student's own."""
    notebook = json.loads(path.read_text())
    for cell in notebook["cells"]:
        start, luck = "".join(cell["source"]).partition("(")[0], rng.random()
        answers = [
            a["source"] for a in stored_answers() if start == f"def {a['exercise']}" and a["right"] == (luck < 0.65)
        ]
        if answers and luck < 0.9:
            cell["source"] = rng.choice(answers)
    if rng.random() < 1 / 3:
        own = {"cell_type": "code", "id": "own", "metadata": {}, "outputs": [], "execution_count": None}
        notebook["cells"].insert(rng.randrange(2, len(notebook["cells"])), own | {"source": rng.choice(SCRATCH)})
    return json.dumps(notebook).encode()


def make_class(course, folder, numbers, size):
    rng = random.Random(1)
    for student in range(size):
        for number in numbers:
            handout = next((course / "release" / number).glob("*.ipynb"))
            write(folder / f"s{student}" / number / handout.name, submission(handout, rng))


def main():
    with tempfile.TemporaryDirectory() as temporary:
        course = Path(temporary)
        assert command("release", "--out", course / "ours", cwd=ROOT).returncode == 0
        for source in (course / "ours/nbgrader").iterdir():
            write(course / "source" / source.name[:2] / source.name, source.read_bytes())
            nbgrader(course, "generate_assignment", source.name[:2])
        environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}

        table("lessons", "students", "wall, s", "peak MB", "CPU per notebook, ms", "nbgrader, ms", "times less")
        for numbers in [["02", "03", "04"], *([lesson.number] for lesson in lessons())]:
            make_class(course, course / "submitted", numbers, SAMPLE)
            autograde = [sys.executable, "-m", "nbgrader", "autograde", "--force"]
            peer = (
                sum(whole_command([*autograde, n], cwd=course, env=environment)[1] for n in numbers)
                / SAMPLE
                / len(numbers)
            )
            for size in (1, 100, 1000):
                make_class(course, course / "in", numbers, size)
                wall, cpu, peak = whole_command(
                    [*COMMAND, "grade", course / "in", "--out", course / "out", "--lessons", ",".join(numbers)]
                )
                each = cpu / size / len(numbers)
                row(", ".join(numbers), size, wall, peak, 1000 * each, 1000 * peer, peer / each)
                shutil.rmtree(course / "in")
                shutil.rmtree(course / "out")
