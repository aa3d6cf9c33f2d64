"""IPython's own shell, which shows nothing, installs nothing, and stops between statements."""

import __future__

import ast
import re
import sys
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from . import job

LACKING = (*job.LACKING, UsageError)  # the last is for a magic
IGNORED_MAGICS = ["pip", "uv", "conda", "mamba", "micromamba", "script", "bash", "sh"]
REPEATS = re.compile(r"(?<!\S)-[nr] *\d+")  # %timeit's options
Execute = Callable[[], Awaitable[bool]]


def nothing(*args: object, **options: object) -> None:
    """Stands in for whatever only shows or installs something."""


def _without_a_loop(cell: Coroutine[Any, Any, Any]) -> Any:
    """Run a cell that has an `await`. An event loop would need a socket."""
    try:
        while True:
            cell.send(None)
    except StopIteration as end:
        return end.value


class Shell(InteractiveShell):
    def __init__(self) -> None:
        super().__init__(config=Config({"HistoryManager": {"enabled": False}}))
        self.errors: list[BaseException] = []  # of the statement that is running
        self.around: Callable[[ast.stmt, Execute], Awaitable[None]] | None = None
        self.display_formatter.active_types = ["text/plain"]  # type: ignore[union-attr]
        self.compile.flags |= __future__.annotations.compiler_flag  # lazy, as from Python 3.14
        self.system = self.getoutput = nothing  # type: ignore[method-assign]
        self.loop_runner = _without_a_loop
        for name in IGNORED_MAGICS:
            self.register_magic_function(nothing, "line_cell", name)
        self._timeit = self.find_line_magic("timeit")
        self.register_magic_function(self._time_once, "line_cell", "timeit")

    def _time_once(self, line: str, cell: str | None = None) -> object:
        return self._timeit(f"-n1 -r1 {REPEATS.sub('', line)}", cell)

    def transform_cell(self, raw_cell: str) -> str:
        with suppress(SyntaxError):  # most cells are plain Python, and need no translation
            ast.parse(raw_cell)
            return raw_cell
        return super().transform_cell(raw_cell)

    async def run_ast_nodes(self, nodelist: list[ast.stmt], *args: Any, **options: Any) -> bool:
        """Hand each statement of a cell to `around`. One that fails does not stop the next."""
        around, self.around = self.around, None  # a magic may run cells of its own
        if not around:
            return await super().run_ast_nodes(nodelist, *args, **options)
        for node in nodelist:
            await around(node, partial(super().run_ast_nodes, [node], *args, **options))
        return False

    def showtraceback(self, *args: Any, **options: Any) -> None:
        self.errors += filter(None, [sys.exception()])

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "agg"

    def note_caught(self, frame: Any, event: str, details: Any) -> Any:
        """A trace function, which sees the exceptions that the notebook's own `try` swallows."""
        if event == "exception" and isinstance(details[1], LACKING):
            self.errors.append(details[1])
        return self.note_caught if frame.f_globals is self.user_ns else None

    def lack(self) -> str:
        """What the last statement could not have here, if anything."""
        for error in self.errors:
            for cause in (error, error.__cause__):
                if isinstance(cause, LACKING):
                    return f"{type(cause).__name__}: {cause}"[:200]
        return ""
