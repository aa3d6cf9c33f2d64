"""JupyterLab as `start` runs it."""

import os
import re
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import nbformat
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from jupyterlab.labapp import LabApp
from traitlets.config import Config

from ..copies import STAMP, WIDGET_VIEW
from .folder import STATE
from .handouts import keep_spares

NO_SLIDERS = "This is a saved picture. To get its controls back, choose Run ▸ Run All Cells."
ANNOUNCEMENTS = "@jupyterlab/apputils-extension:announcements"
COURSE_CELL = re.compile(r"[a-z0-9-]+-\d{1,2}")  # an editor gives a student's own cell a UUID


class Notebooks(AsyncLargeFileManager):
    """Shows a saved notebook truthfully. The file changes only when the student saves it."""

    parent: Any  # the server

    async def get(self, path: str, *args: Any, **options: Any) -> dict[str, Any]:
        model = await super().get(path, *args, **options)
        if model["type"] == "notebook" and model["content"]:
            notebook = model["content"]
            if STAMP in notebook.metadata:
                protect(notebook)
            if not await self.parent.session_manager.session_exists(model["path"]):
                show_as_not_run(notebook)
        return model

    def run_post_save_hooks(self, model: dict[str, Any], os_path: str) -> None:
        with suppress(OSError):  # the notebook itself is saved, and Jupyter must not say otherwise
            keep_spares(Path(os_path))
        super().run_post_save_hooks(model, os_path)


def protect(notebook: nbformat.NotebookNode) -> None:
    """Copies from the first release protect only their answers and checks."""
    for cell in notebook.cells:
        if COURSE_CELL.fullmatch(cell.get("id", "")):
            cell.metadata.setdefault("deletable", False)


def show_as_not_run(notebook: nbformat.NotebookNode) -> None:
    """With no kernel, a count makes a cell look run, and a widget shows as an error."""
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        cell.execution_count = None
        for output in list(cell.outputs):
            if "execution_count" in output:
                output.execution_count = None
            data = output.get("data", {})
            if "image/png" in data and data.pop(WIDGET_VIEW, None):
                line = {"text/plain": NO_SLIDERS, "text/html": f"<b>{NO_SLIDERS}</b>"}
                cell.outputs.append(nbformat.v4.new_output("display_data", line))


class Kernels(KernelSpecManager):
    """The lessons' kernel is the Python that has the course installed, with our extension."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        spec = super().get_kernel_spec(kernel_name)
        if kernel_name == "python3":
            launcher = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
            spec.argv = [*launcher, "--ext=helpers.student.kernel"]
        return spec


def serve(folder: Path, first: str, browser: bool) -> None:
    """Run JupyterLab in `folder`, open at the notebook `first`, until Ctrl-C."""
    folder = folder.resolve()
    os.chdir(folder)  # where a new terminal opens
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    # For `softmax-course` in JupyterLab's terminal. A login shell would set PATH afresh.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    config = Config()
    config.Application.log_level = "WARN"  # or twenty lines push what `start` said out of sight
    if os.name != "nt":
        config.ServerApp.terminado_settings = {"shell_command": [os.environ.get("SHELL") or "sh"]}
    config.ServerApp.contents_manager_class = Notebooks
    config.ServerApp.kernel_spec_manager_class = Kernels
    config.ServerApp.tornado_settings = {"page_config_hook": _without_news}
    arguments = [
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{quote(first)}",
        f"--LabApp.workspaces_dir={folder / STATE / 'workspaces'}",
        "--ip=127.0.0.1",
        "--allow-root",
    ]
    if not browser:
        arguments.append("--no-browser")
    LabApp.initialize_server(arguments, config=config).start()


def _without_news(_: object, page_config: dict[str, Any]) -> dict[str, Any]:
    """The offer of Jupyter's news would cover the lesson."""
    disabled = [*page_config.get("disabledExtensions", []), ANNOUNCEMENTS]
    return page_config | {"disabledExtensions": disabled}
