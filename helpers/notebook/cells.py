"""What the notebook's cells define, and what became of that when they were run.

Python keeps the old function when the cell that should replace it fails, and knows nothing of
cells that have not run. Both mislead a student, so we follow the cells as IPython runs them.
"""

import dis
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, FunctionType, TracebackType
from typing import Any

from .. import copies

RUN_ALL = "Choose Run ▸ Run All Cells."
FROM_SETUP = {"np", "check", "hint", "progress", "respond", "explore", "yours_or_ours"}


@dataclass
class Definition:
    function: object
    cell_id: str | None  # None where the editor does not tell
    replaced: bool = False  # the student has since run a cell that was to take its place


def notebook_path() -> Path | None:
    """The file that this kernel serves, if a Jupyter server has said."""
    name = os.environ.get("JPY_SESSION_NAME")
    return Path(name) if name else None


def saved_code() -> list[str]:
    """The code cells of this kernel's notebook, as last saved."""
    path = notebook_path()
    notebook = copies.load(path) if path else None
    cells = notebook["cells"] if notebook else []
    return [cell["source"] for cell in cells if cell.get("cell_type") == "code"]


def defines(source: str, name: str) -> bool:
    """Does this code set out to define `name`? It may be too broken to parse."""
    if name not in source:
        return False
    word = rf"\b{re.escape(name)}\b"
    by_def = rf"(\A\s*)?(?i:def|class) *{re.escape(name)}\b"
    by_assignment = rf"(\w+ *, *)*{word}( *, *\w+)* *=(?!=)"
    by_import = rf"(from \S+ )?import [^#\n]*{word}(?! as )"
    without_def = rf"(?!if |while |with )(\w+ +)?{word} *\(.*\) *: *$"
    pattern = f"^({by_def}|{by_assignment}|{by_import}|{without_def})"
    return re.search(pattern, source, re.MULTILINE) is not None


class Cells:
    def __init__(self) -> None:
        self.shell: Any = None
        self.running = ""
        self.failed: set[str] = set()  # the sources of the cells whose last run failed
        self.definitions: dict[str, Definition] = {}

    def follow(self, shell: Any) -> None:
        self.shell = shell
        shell.events.register("pre_run_cell", self._before)
        shell.events.register("post_run_cell", self._after)
        shell.set_custom_exc((NameError,), _show_name_error)

    def _before(self, info: Any) -> None:
        self.running = info.raw_cell

    def _after(self, result: Any) -> None:
        if result is None:  # interrupted before the cell began
            return
        source = result.info.raw_cell
        cell_id = getattr(result.info, "cell_id", None)
        if result.success:
            self.failed.discard(source)
        else:
            self.failed.add(source)
        for name, value in list(self.shell.user_ns.items()):
            if callable(value):
                self._update(name, value, source, cell_id, result.success)

    def _update(self, name: str, value: object, source: str, cell_id: Any, success: bool) -> None:
        known = self.definitions.get(name)
        is_its_cell = defines(source, name)
        if known is None or known.function is not value:
            self.definitions[name] = Definition(value, cell_id if is_its_cell else None)
        elif is_its_cell:
            known.replaced = not success
        elif cell_id and cell_id == known.cell_id:  # it was its cell, and has been rewritten
            known.replaced = True

    def left_over(self, name: str, function: object) -> str | None:
        """The name of `function`, or of one that it calls, if that is from a replaced cell."""
        pending = [(name, function), (getattr(function, "__name__", name), function)]
        seen = set()
        while pending:
            called, value = pending.pop(0)
            if called in seen or called not in self.definitions:
                continue
            seen.add(called)
            known = self.definitions[called]
            if known.replaced and known.function is value:
                return called
            if isinstance(value, FunctionType) and value.__globals__ is self.shell.user_ns:
                used = _global_names(value.__code__)
                pending += [(other, value.__globals__.get(other)) for other in used]
        return None

    def why_undefined(self, name: str) -> str | None:
        """None if it looks like an ordinary slip, such as a misspelt name."""
        if any(defines(source, name) for source in self.failed - {self.running}):
            return "The cell that defines it ended in an error.\nMend that cell, and run it again."
        above = saved_code()
        if self.running in above:
            above = above[: above.index(self.running)]
        if name in FROM_SETUP or any(defines(source, name) for source in above):
            return f"The cell that defines it has not run since Python started.\n{RUN_ALL}"
        if f'check("{name}", {name})' in self.running:
            return f"Your answer must have that name, and its cell must be run first.\n{RUN_ALL}"
        return None


def _global_names(code: CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname == "LOAD_GLOBAL":
            yield instruction.argval
        elif isinstance(instruction.argval, CodeType):
            yield from _global_names(instruction.argval)


def briefly(error: Exception, advice: str = "") -> Exception:
    """Have IPython show only the message, where a traceback would hide it or show our source."""
    lines = [f"{type(error).__name__}: {error}", advice]
    vars(error)["_render_traceback_"] = lambda: [line for line in lines if line]
    return error


def _show_name_error(
    shell: Any, kind: type, error: NameError, trace: TracebackType, tb_offset: int | None = None
) -> None:
    advice = cells.why_undefined(error.name) if error.name else None
    if advice:
        briefly(error, advice)
    shell.showtraceback((kind, error, trace), tb_offset=tb_offset)


cells = Cells()
