"""Imports point down: between the parts of `helpers`, between its modules, and between lessons."""

import ast
import re
from graphlib import TopologicalSorter
from importlib.util import resolve_name

from helpers.publish.handout import FIRST_NEEDED
from tests.support import ROOT

# From the bottom up. A part may import only those before it.
PARTS = """reference names checking exercises data course copies questions notebook explore homework
student pretrained publish cli""".split()  # noqa: SIM905


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


MODULES = {module_name(path): path for path in (ROOT / "helpers").rglob("*.py")}


def imported_by(path):
    """Imports inside functions and behind TYPE_CHECKING count too."""
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            members = (f"{base}.{alias.name}" for alias in node.names)
            yield from (member if member in MODULES else base for member in members)


IMPORTS = {name: set(imported_by(path)) & MODULES.keys() for name, path in MODULES.items()}
PAIRS = [(name, other) for name, others in IMPORTS.items() for other in others]


def test_there_is_no_circle():
    assert set(TopologicalSorter(IMPORTS).static_order()) == MODULES.keys()


def test_a_part_imports_only_those_below_it():
    height = {name: PARTS.index(name.split(".")[1]) for name in MODULES if name != "helpers"}
    inner = [pair for pair in PAIRS if "helpers" not in pair]
    assert [(name, other) for name, other in inner if height[other] > height[name]] == []


def test_a_hand_out_can_leave_out_the_later_lessons():
    def lesson(name):
        of_its_folder = [number for folder, number in FIRST_NEEDED.items() if folder in name]
        return re.findall(r"lesson_(\d\d)$", name) or of_its_folder

    for_students = [(name, other) for name, other in PAIRS if ".publish." not in name]
    assert [(name, other) for name, other in for_students if lesson(other) > lesson(name)] == []
