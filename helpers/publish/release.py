"""`softmax-course release`: a zip for students, one for Gradescope, and sources for nbgrader."""

import argparse
import zipfile
from collections.abc import Sequence
from pathlib import Path

import nbformat

from ..copies import STAMP
from ..course import PACKAGE, checkout, chosen_lessons, require_unused
from ..exercises import Lesson, lessons
from .build import read, tidy
from .handout import link_only_to, notebook_for, package_files
from .nbgrader import for_nbgrader

PROJECT = ["pyproject.toml", "uv.lock", "environment.yml", "LICENSE"]
UNIX = 3  # a zip member's `create_system`, without which its mode is ignored


def release(root: Path, chosen: Sequence[Lesson], out: Path) -> list[Path]:
    require_unused(out)
    held = [lessons()[0], *chosen]  # the first explains the checks, and handing in
    last = max(lesson.number for lesson in chosen)
    course = package_files(root, last)
    course |= {name: (root / name).read_bytes() for name in PROJECT}
    course["README.md"] = _template("student-readme.md", chosen)
    # The earlier lessons come along: for their corrections, and for `status` and `reset`.
    for lesson in (lesson for lesson in lessons() if lesson.number <= last):
        notebook = notebook_for(root, lesson, held)
        if lesson not in held:
            notebook.metadata[STAMP]["earlier"] = True
        course[f"notebooks/{lesson.notebook}.ipynb"] = nbformat.writes(notebook).encode()
    scripts = {name: _template(name, chosen) for name in ("setup.sh", "run_autograder")}

    (out / "nbgrader").mkdir(parents=True)
    _write_zip(out / "student.zip", course, folder="softmax-course/")
    _write_zip(out / "gradescope.zip", course | scripts)
    for lesson in chosen:
        name = f"{lesson.notebook}.ipynb"
        solved = link_only_to(chosen, tidy(read(root / "solutions" / name)))
        nbformat.write(for_nbgrader(solved, name), out / "nbgrader" / name)
    return sorted(out.iterdir())


def _template(name: str, chosen: Sequence[Lesson]) -> bytes:
    numbers = ",".join(lesson.number for lesson in chosen)
    template = (PACKAGE / "publish/templates" / name).read_bytes()
    return template.replace(b"@LESSONS@", numbers.encode())


def _write_zip(path: Path, files: dict[str, bytes], folder: str = "") -> None:
    with zipfile.ZipFile(path, "x") as archive:
        for name, data in files.items():
            mode = 0o100755 if data.startswith(b"#!") else 0o100644
            member = zipfile.ZipInfo(folder + name)
            member.create_system = UNIX
            member.external_attr = mode << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lessons", metavar="02,03", help="default: all")
    parser.add_argument(
        "--out", type=Path, default=Path("release"), metavar="DIR", help="default: release"
    )


def main(args: argparse.Namespace) -> int:
    for path in release(checkout(), chosen_lessons(args.lessons), args.out):
        print("Wrote", path)
    return 0
