"""`status` and the test command."""

import sys

from tests.benchmarks.measure import row, table, whole_command
from tests.support import COMMAND, ROOT, Lesson


def main():
    table("command", "wall, s")
    row("status, one lesson", whole_command([*COMMAND, "status", Lesson("02").path])[0])
    row("status, all lessons solved", whole_command([*COMMAND, "status", ROOT / "solutions"])[0])
    row("pytest", whole_command([sys.executable, "-m", "pytest"], cwd=ROOT)[0])
