"""The `site` command, and a first visit to the site. Needs the site extra, npm and Chromium."""

import json
import os
import tempfile
import time
from pathlib import Path

import psutil

from tests.benchmarks.measure import row, table, whole_command
from tests.publish.site import browsing, cdn
from tests.support import COMMAND, ROOT

KERNEL = "@jupyterlite/pyodide-kernel-extension:kernel"
ANSWER = """def chosen_share(counts, choices):
    return counts[np.arange(len(counts)), choices] / counts.sum(axis=1)"""


def browser_cpu():
    processes = psutil.Process().children(recursive=True)
    return sum(sum(process.cpu_times()[:4]) for process in processes if "chrom" in process.name())


def megabytes(paths):
    return sum(map(os.path.getsize, paths)) / 1e6


def build(host):
    table("`site` for", "seconds", "CPU seconds", "peak MB", "MB written")
    for name, out, options in [("lesson 01", "one", ["--lessons", "01"]), ("all", "site", [])]:
        measured = whole_command([*COMMAND, "site", "--out", host / out, *options], cwd=ROOT)
        written = filter(Path.is_file, (host / out).rglob("*"))
        row(name, *measured, megabytes(written))


def put_pyodide_beside(host):
    """Answering for the CDN would be charged to Chromium."""
    [pyodide] = cdn.mirror(ROOT / ".pytest_cache/d/cdn").glob("pyodide/*/full")
    (host / "pyodide").symlink_to(pyodide)
    path = host / "site/lite/jupyter-lite.json"
    settings = json.loads(path.read_text("utf-8"))
    kernel = settings["jupyter-config-data"]["litePluginSettings"][KERNEL]
    kernel["pyodideUrl"] = "/pyodide/pyodide.mjs"
    path.write_text(json.dumps(settings), "utf-8")


def visit(page, address):
    """Yields the name of each step as it ends."""
    page.goto(f"{address}site/lite/lab/index.html?path=00_start_here.ipynb")
    browsing.wait_for_notebook(page)
    yield "the notebook shows"
    browsing.run_code(page, "pass")
    yield "Python is ready"
    browsing.run_cell(page, "import numpy")
    browsing.run_cell(page, "def chosen_share", ANSWER)
    assert "passed" in browsing.run_cell(page, 'check("chosen_share"')
    yield "the first check"
    if "PYODIDE_WHEELS" in os.environ:
        browsing.run_code(page, "from helpers import explore; explore.three_scores()")
        yield "a first figure"


def main():
    with tempfile.TemporaryDirectory() as folder:
        build(Path(folder))
        put_pyodide_beside(Path(folder))
        table("from a cold page until", "seconds", "Chromium's CPU seconds", "MB, uncompressed")
        sent = []
        with browsing.served(folder, sent) as address, browsing.chromium() as browser:
            page = browser.new_page()
            page.set_default_timeout(300_000)
            start, cpu = time.perf_counter(), browser_cpu()
            for step in visit(page, address):
                row(step, time.perf_counter() - start, browser_cpu() - cpu, megabytes(set(sent)))


if __name__ == "__main__":
    main()
