"""Bring an answer from one of the student's saved notebooks into another lesson.

Only the imports, definitions and assignments that the answer needs are run, in a namespace of
their own. So the lesson's experiments stay still, and a broken cell elsewhere does no harm.
"""

import ast
import builtins
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import copies, exercises
from ..checking.exercise import Exercise, cases
from ..checking.judge import score
from ..checking.outcome import Function
from ..checking.run import run, silenced
from ..checking.verdict import Status
from ..checking.watch import OutOfTime, Watch
from ..names import ANY, DEFINITIONS, Names, closure, set_and_read
from ..notebook import SECONDS

ASSIGNMENTS = (ast.Assign, ast.AnnAssign)
MAGIC = re.compile(r"^[ \t]*[%!][%a-zA-Z].*$", re.MULTILINE)


@dataclass(frozen=True)
class Answer:
    function: Function
    is_yours: bool
    whose: str  # a phrase, with `backticks` for code


def ours(name: str, why: str) -> Answer:
    return Answer(exercises.find(name).solution, False, f"the course's `{name}`: {why}")


def from_saved(name: str, folder: Path = Path()) -> Answer:
    """The answer to `name` in its lesson's notebook, if it passes its check. Otherwise ours."""
    exercise = exercises.find(name)
    lesson = next(lesson for lesson in exercises.lessons() if exercise in lesson.exercises)
    original = folder / f"{lesson.notebook}.ipynb"
    others = sorted(folder.glob(f"{lesson.notebook}?*.ipynb"))
    paths = [path for path in (original, *others) if path.is_file()]
    reasons = []
    for path in paths:
        try:
            function = _passing(exercise, path)
        except _Unusable as reason:
            reasons.append(str(reason))
        else:
            return Answer(_quiet(function), True, f"your `{name}`, from {path.name}")
    return ours(name, reasons[0] if reasons else f"{original.name} is not in this folder")


class _Unusable(Exception):
    """Why a notebook gives no answer."""


@dataclass(frozen=True, kw_only=True)
class _Statement(Names):
    code: str
    is_definition: bool


def _passing(exercise: Exercise, path: Path) -> Function:
    statements = [statement for cell in _cells(path) for statement in _statements(cell)]
    inputs = [case.args for case in cases(exercise)]
    reason = f"yours is not written yet in the saved {path.name}"
    for program in _programs(exercise.name, statements):
        function: Any = _run(program).get(exercise.name)
        verdict = score(exercise, run(exercise, function, inputs, SECONDS))
        if verdict:
            return function
        if verdict.status != Status.NOT_ATTEMPTED:
            reason = f"yours does not pass its check in the saved {path.name}"
    if not any(exercise.name in statement.sets for statement in statements):
        reason = f"{path.name} has no `{exercise.name}` that Python can read"
    raise _Unusable(reason)


def _cells(path: Path) -> list[str]:
    notebook = copies.load(path)
    if notebook is None:
        raise _Unusable(f"{path.name} cannot be read as a notebook")
    return [cell["source"] for cell in notebook["cells"] if cell.get("cell_type") == "code"]


def _statements(cell: str) -> Iterator[_Statement]:
    """A cell with a syntax error has never run, so it has none."""
    with silenced(), suppress(SyntaxError, ValueError):
        nodes = ast.parse(MAGIC.sub("", cell)).body
        return iter([_described(node) for node in nodes if _sets_up(node)])
    return iter([])


def _sets_up(node: ast.stmt) -> bool:
    if isinstance(node, ast.Try):  # as around an import that may be missing
        return all(map(_sets_up, node.body))
    return isinstance(node, DEFINITIONS + ASSIGNMENTS)


def _described(node: ast.stmt) -> _Statement:
    code = ast.unparse(node)
    sets, reads = set_and_read(code)
    if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
        sets.add(ANY)
    is_definition = not isinstance(node, ASSIGNMENTS)
    return _Statement(frozenset(sets), frozenset(reads), code=code, is_definition=is_definition)


def _programs(name: str, statements: Sequence[_Statement]) -> list[tuple[_Statement, ...]]:
    """For each version of the answer, last first: with the whole notebook, then with its past."""
    defined = {one for statement in statements if statement.is_definition for one in statement.sets}
    taken = {name, *defined, *vars(builtins)}
    programs = []
    for place, version in reversed(list(enumerate(statements))):
        if name not in version.sets:
            continue
        for end in (len(statements), place + 1):
            # A scratch cell's `max = 3`, or another version of the answer, must not get in the way.
            context = [one for one in statements[:end] if one is version or _fits(one, name, taken)]
            programs.append(_needed(name, context))
    return list(dict.fromkeys(programs))


def _fits(statement: _Statement, name: str, taken: set[str]) -> bool:
    if statement.is_definition:
        return name not in statement.sets
    return not statement.sets & taken


def _needed(name: str, statements: Sequence[_Statement]) -> tuple[_Statement, ...]:
    names = closure([name], statements)
    return tuple(statement for statement in statements if statement.sets & names)


def _run(program: Sequence[_Statement]) -> dict[str, Any]:
    """A statement that fails, or runs out of time, is left out."""
    namespace: dict[str, Any] = {"__name__": "__main__", "input": None}
    for statement in program:
        with silenced(), suppress(Exception, SystemExit, OutOfTime):
            Watch(SECONDS).over(exec)(statement.code, namespace)
    return namespace


def _quiet(function: Function) -> Function:
    """An answer may print as it goes, and a lesson may call it thousands of times."""

    def quiet(*args: Any, **options: Any) -> Any:
        with silenced():
            return function(*args, **options)

    return quiet
