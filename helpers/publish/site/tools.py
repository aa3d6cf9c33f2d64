"""Run Sphinx or JupyterLite, quietly unless it fails."""

import subprocess
import sys
from pathlib import Path

from ...course import Refusal

SOURCE = Path(__file__).parent / "source"
# As `python -m`, but without an optional package of jsonschema's that takes seconds to import.
RUN_MODULE = """\
import runpy, sys
sys.modules["rfc3987_syntax"] = None
runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)"""


def run(module: str, *arguments: str, folder: Path) -> None:
    command = [sys.executable, "-X", "utf8", "-c", RUN_MODULE, module, *arguments]
    result = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    if result.returncode:
        raise Refusal(f"{module} failed, so nothing was written.\n{result.stdout}{result.stderr}")
