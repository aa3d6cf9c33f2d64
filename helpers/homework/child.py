"""The process that a student's code runs in. It takes pickled requests, and only ever replies in JSON."""

import linecache
import os
import sys
import tempfile
from json import dumps
from multiprocessing.connection import Connection
from pathlib import Path
from types import ModuleType
from typing import Any

from ..checking.exercise import Args, cases
from ..checking.run import run
from ..checking.verdict import Status, Verdict
from ..exercises import by_name
from .confine import confine, give_up_root

SECONDS = 5  # for one statement or one answer
NOTEBOOK_SECONDS = 90
EXERCISES = by_name()
_checked: dict[str, object] = {}
# The cases for earlier answers that an answer may call are made once, before any fork and any student's code.
for _helper in {helper for exercise in EXERCISES.values() for helper in exercise.uses}:
    cases(_helper)


def serve(connection: Connection, scratch: Path, confined: bool) -> None:
    receive, send = connection.recv, connection.send_bytes
    _settle_in(connection, scratch, confined)
    notebook = sys.modules["__main__"] = ModuleType("__main__")
    vars(notebook).update(display=print, get_ipython=_NoShell)
    vars(sys.modules["helpers"])["check"] = _record_check
    try:
        send(b"null")
        while True:
            action, *arguments = receive()
            reply = (_execute if action == "execute" else _try_answer)(vars(notebook), *arguments)
            send(dumps(reply, default=vars).encode())
    finally:
        os._exit(0)  # without waiting for the student's threads or exit handlers


class _NoShell:
    def __getattr__(self, name: str) -> object:
        return lambda *args: None


def _record_check(name: str, function: object) -> Verdict:
    """Stands in for `check`, whose verdict is the grader's to give."""
    _checked[name] = function
    return Verdict(name, Status.PASSED, "", 0, 0)


def _settle_in(connection: Connection, scratch: Path, confined: bool) -> None:
    os.chdir(scratch)
    os.environ.update(HOME=str(scratch), TMPDIR=str(scratch))
    tempfile.tempdir = str(scratch)
    sys.dont_write_bytecode = True
    sys.path.append(str(scratch))
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    give_up_root(scratch)
    if confined:
        os.closerange(3, connection.fileno())  # multiprocessing's pipes to its other processes
        os.closerange(connection.fileno() + 1, 4096)
        confine(scratch, NOTEBOOK_SECONDS + SECONDS)


def _execute(namespace: dict[str, Any], code: str, line: int) -> list[str]:
    """Returns the class and text of the exception, if there was one."""
    source, name = "\n" * (line - 1) + code, f"<statement {len(linecache.cache)}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    try:
        exec(compile(source, name, "exec", dont_inherit=True), namespace)
    except MemoryError:
        raise  # what it filled is still there, so the notebook starts again without this statement
    except BaseException as error:
        return [type(error).__name__, str(error)[:200] if isinstance(error, ImportError | OSError) else ""]
    return ["", ""]


def _try_answer(namespace: dict[str, Any], name: str, was_checked: bool, inputs: list[Args]) -> object:
    function = _checked.pop(name, None) if was_checked else namespace.get(name)
    if function is None or (was_checked and function is namespace.get(name)):  # that one has its own trial
        return None
    return run(EXERCISES[name], function, inputs, SECONDS)
