"""JupyterLite, in which the lessons run with nothing installed."""

import json
import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from . import wheels
from .tools import SOURCE, run

EXTENSIONS = ["@jupyterlite/pyodide-kernel-extension", "@jupyter-widgets/jupyterlab-manager"]
NOTICE = """\
> **Your work lives in this browser**, and is saved as you type. It is lost if you clear the \
browser's data or close a private window. To keep a copy, or to hand it in, press **Download** in \
the toolbar. Run a cell with Shift+Enter; the first one waits for Python to load."""
DOWNLOAD = {
    "name": "download",
    "label": "Download",
    "rank": 11,
    "command": "apputils:run-all-enabled",
    "args": {"commands": ["docmanager:save", "docmanager:download"]},  # with the last keystroke
}
SETTINGS = {
    "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
    "@jupyterlab/notebook-extension:panel": {"toolbar": [DOWNLOAD]},
}


def write(notebooks: Mapping[str, NotebookNode], wheel: Path, work: Path, out: Path) -> None:
    (work / "files").mkdir(parents=True)
    notice = nbformat.v4.new_markdown_cell(NOTICE, id="browser-notice")
    for name, notebook in notebooks.items():
        copy = nbformat.from_dict({**notebook, "cells": [notice, *notebook.cells]})
        nbformat.write(copy, work / "files" / name)

    shipped = _gather_wheels(wheel, work / "wheels")
    installed = Path(sys.prefix, "share/jupyter/labextensions")
    build = {
        "apps": ["lab"],
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        "ignore_sys_prefix": True,  # whatever else is installed here stays out of the site
        "federated_extensions": [str(installed / name) for name in EXTENSIONS],
    }
    _save(work / "jupyter_lite_config.json", {"LiteBuildConfig": build})
    _save(work / "jupyter-lite.json", {"jupyter-config-data": _configuration(shipped)})
    _save(work / "overrides.json", SETTINGS)
    run("jupyterlite_core", "build", "--output-dir", str(out), folder=work)
    shutil.copytree(work / "wheels", out / "wheels")
    _add_script(out / "lab")


def _gather_wheels(course: Path, folder: Path) -> list[Path]:
    """What Python needs in the browser, beyond Pyodide's own packages."""
    widgets = [wheels.of_installed(name, folder) for name in ("comm", "ipywidgets")]
    source = (SOURCE / "lite/startup.py").read_bytes()
    startup = wheels.of_startup_module("softmax_course_startup", source, folder)
    return [*widgets, startup, Path(shutil.copy(course, folder))]


def _add_script(lab: Path) -> None:
    shutil.copy(SOURCE / "lite/course.js", lab)
    page = (lab / "index.html").read_text("utf-8")
    script = '<script type="module" src="course.js"></script>'
    (lab / "index.html").write_text(page.replace("</body>", f"{script}</body>"), "utf-8")


def _configuration(shipped: Sequence[Path]) -> dict[str, Any]:
    # Pyodide reads these addresses from the kernel's script, in extensions/ORG/NAME/static/.
    ours = [f"../../../../wheels/{wheel.name}" for wheel in shipped]
    # Pyodide fetches any other package, such as scikit-learn, when a cell imports it.
    packages = ["micropip", "ipython", "jedi", "numpy", *ours]
    kernel = {"loadPyodideOptions": {"packages": packages}}
    return {
        "appName": "softmax-course",
        "exposeAppInBrowser": True,  # for course.js
        "faviconUrl": "./../_static/favicon.svg",
        # Forget which lessons were open, or the next visit would start a Python for each.
        "enableMemoryStorage": True,
        "workspacesStorageDrivers": ["memoryStorageDriver"],
        "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": kernel},
    }


def _save(path: Path, content: object) -> None:
    path.write_text(json.dumps(content), "utf-8")
