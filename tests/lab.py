"""Start JupyterLab through `softmax-course start`, and drive it in Chromium."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.support import COMMAND

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def started(folder, command=COMMAND, **options):
    """Yields what the server reports about itself: `url`, `token` and so on."""
    with tempfile.TemporaryDirectory() as home:
        config = {
            "LabApp": {
                "expose_app_in_browser": True,
                "news_url": None,
                "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
                "extension_manager": "readonly",
            }
        }
        Path(home, "jupyter_server_config.json").write_text(json.dumps(config))
        places = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        environment = os.environ | dict.fromkeys(places, home)
        with Path(home, "log").open("w") as log:
            arguments = [*command, "start", str(folder), "--no-browser"]
            server = subprocess.Popen(arguments, env=environment, stdout=log, stderr=log, **options)
        try:
            while "/lab" not in Path(home, "log").read_text().partition("is running at")[2]:
                assert server.poll() is None, Path(home, "log").read_text()
                time.sleep(0.1)
            yield json.loads(next(Path(home).glob("jpserver-*.json")).read_text())
        finally:
            server.terminate()
            server.wait()


@contextmanager
def browser_page(server):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        page = browser.new_page(viewport={"width": 1100, "height": 1000})
        page.set_default_timeout(90_000)
        page.route(lambda url: not url.startswith(server["url"]), lambda route: route.abort())
        yield page
        browser.close()


def wait_for_kernel(page):
    page.wait_for_function("window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'")


def run_all(page):
    wait_for_kernel(page)
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")


def show_cell(page, start):
    """Scroll to the cell whose source starts so, and return it. JupyterLab draws only the cells in view."""
    mark = page.evaluate(
        """async start => {
            const notebook = jupyterapp.shell.currentWidget.content;
            const index = notebook.widgets.findIndex(cell => cell.model.sharedModel.source.startsWith(start));
            notebook.activeCellIndex = index;
            await notebook.scrollToItem(index, 'center');
            return notebook.widgets[index].node.dataset.shown = notebook.parent.id + index;
        }""",
        start,
    )
    return page.locator(f"[data-shown='{mark}']")
