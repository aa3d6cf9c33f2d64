"""`softmax-course site`: a static website on which the lessons can be read and run.

index.html, NN_*.html, notation.html    pages to read
lite/                                   JupyterLite, with the notebooks
colab/                                  the notebooks with a set-up cell, and its wheel
"""

import argparse
import re
import shutil
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

from ...course import Refusal, checkout, chosen_lessons, require_unused
from ...exercises import Lesson, lessons
from .. import handout
from . import colab, lite, pages, wheels

EXTRA = ["furo", "jupyterlite_core", "jupyterlite_pyodide_kernel", "myst_nb"]
# The address goes into a shell command on Colab, so it may hold nothing that a shell would read.
ADDRESS = re.compile(r"https?://[\w.-]+(:\d+)?(/[\w.~%+@/-]*)?", re.ASCII)


def write_site(root: Path, chosen: Sequence[Lesson], out: Path, url: str | None) -> None:
    require_unused(out)
    first = lessons()[0]  # it explains the checks, and handing in
    held = list(dict.fromkeys([first, *chosen]))
    package = handout.package_files(root, held[-1].number)
    built = {lesson: handout.built_notebook(root, lesson) for lesson in held}
    blank = {
        f"{lesson.notebook}.ipynb": handout.notebook_for(root, lesson, held) for lesson in held
    }
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        site = work / "site"
        wheel = wheels.of_course(package, site / "colab")
        colab.write(blank, wheel, url)
        with ThreadPoolExecutor() as pool:  # each waits for a process of its own
            reading = pool.submit(pages.write, built, work / "pages", site, url)
            lite.write(blank, wheel, work / "lite", site / "lite")
            reading.result()
        (site / ".nojekyll").touch()  # or GitHub Pages would leave out _static/
        shutil.copytree(site, out, dirs_exist_ok=True)


def _require_extra() -> None:
    if not all(map(find_spec, EXTRA)):
        raise Refusal(
            "`site` needs more packages. Run it as `uv run --extra site softmax-course site ...`,"
            ' or first run `pip install -e ".[site]"` in this folder.'
        )


def _base_address(url: str | None) -> str | None:
    if url is None:
        return None
    if not ADDRESS.fullmatch(url):
        example = "https://example.org/softmax/"
        raise Refusal(f"--url takes the address of a folder, such as {example}, not {url!r}.")
    return url.removesuffix("index.html").rstrip("/") + "/"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="a new folder")
    parser.add_argument("--lessons", metavar="01,02", help="default: all; 00 is always there")
    parser.add_argument("--url", metavar="BASE", help="where the site will be, if you know")


def main(args: argparse.Namespace) -> int:
    root = checkout()
    chosen = chosen_lessons(args.lessons)
    url = _base_address(args.url)
    _require_extra()
    write_site(root, chosen, args.out, url)
    print(f"Wrote {args.out}. Copy it to any web host. To try it at http://127.0.0.1:8000, run")
    print(f'  python -m http.server --bind 127.0.0.1 --directory "{args.out}"')
    return 0
