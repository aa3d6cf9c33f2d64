"""What several test modules and the benchmarks share."""

import csv
import io
import json
import os
import re
import subprocess
import sys
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from helpers import reference
from helpers.exercises import lessons
from tests.exercises.stored import FILES, load

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-P", "-c", "import sys; from helpers.cli import main; sys.exit(main())"]


def require(available, what):
    """Skip a test that needs something optional, but never in CI."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def command(*args, **options):
    return subprocess.run(
        [*COMMAND, *map(str, args)], capture_output=True, text=True, check=False, **options
    )


@cache
def stored_answers():
    """Each has `exercise`, `right`, `source` and, if wrong, `mistake`."""
    return [answer for path in FILES for answer in load(path)]


def worth(*names):
    """The points of these exercises, or of these lessons."""
    named = [e for one in lessons() for e in one.exercises if {e.name, one.number} & set(names)]
    return sum(exercise.points for exercise in named)


def define(source, name):
    namespace = {"np": np, "reference": reference}
    exec(source, namespace)
    return namespace[name]


class Lesson:
    """A notebook to edit as a student would."""

    def __init__(self, number, folder="solutions"):
        self.path = next((ROOT / folder).glob(f"{number}_*.ipynb"))
        self.document = json.loads(self.path.read_text("utf-8"))
        self.cells = self.document["cells"]
        for cell in self.cells:
            cell["source"] = "".join(cell["source"])

    @property
    def code(self):
        return [cell for cell in self.cells if cell["cell_type"] == "code"]

    def at(self, start):
        return next(i for i, cell in enumerate(self.cells) if cell["source"].startswith(start))

    def answer(self, name, source):
        self.cells[self.at(f"def {name}(")]["source"] = source
        return self.unrun()  # the stored cards are about another answer

    def insert(self, position, source):
        cell = {
            "cell_type": "code",
            "id": f"new-{len(self.cells)}",
            "metadata": {},
            "outputs": [],
            "execution_count": None,
        }
        self.cells.insert(position, cell | {"source": source})
        return self

    def unrun(self):
        for cell in self.code:
            cell.update(outputs=[], execution_count=None)
        return self

    def printed(self):
        outputs = [output for cell in self.code for output in cell["outputs"]]
        return "\n".join(
            "".join(output.get("text") or output["data"].get("text/plain", ""))
            for output in outputs
        )

    def data(self):
        return json.dumps(self.document).encode()

    def save(self, path):
        return write(path, self.data())


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def read_grades(folder):
    with (folder / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def cards(path, folder):
    """Run a notebook in a kernel: the exercises whose cards say "passed", and the errors."""
    import nbformat  # these take a second
    from nbclient import NotebookClient

    notebook = nbformat.read(path, 4)
    NotebookClient(notebook, allow_errors=True, resources={"metadata": {"path": folder}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    texts = [output.get("data", {}).get("text/plain", "") for output in outputs]
    errors = [output.ename for output in outputs if output.output_type == "error"]
    return {name for text in texts for name in re.findall(r"^(\w+): passed", text)}, errors


def nbgrader(folder, *args):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"  # for alembic
    environment = os.environ | {"PATH": path}
    result = subprocess.run(
        [sys.executable, "-m", "nbgrader", *args],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stderr
