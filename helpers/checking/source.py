"""The student's function and the helpers it calls, as text that can be edited and run again."""

import ast
import copy
import dis
import linecache
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from .outcome import is_students

MAX_LINES = 150  # of a program that is worth searching
MUTABLE = np.ndarray, list, dict  # copied, since an edit may write into what the original only read


@dataclass
class Listing:
    """A function as the student wrote it."""

    name: str
    first: int  # the number of its first line, within its cell
    lines: list[str]


@dataclass(frozen=True)
class Origin:
    listing: Listing
    statement: ast.stmt

    def numbers(self, piece: str = "") -> list[int]:
        """The statement's lines, without a block under it; only those of `piece` if it is long."""
        node: Any = self.statement
        if hasattr(node, "body"):
            return [node.lineno]
        if node.end_lineno > node.lineno:
            matches = [n for n in ast.walk(node) if isinstance(n, ast.expr) and text(n) == piece]
            node = matches[0] if len(matches) == 1 else node
        return list(range(node.lineno, node.end_lineno + 1))


@dataclass(frozen=True)
class Program:
    """Written out anew, with one statement to a row, so that an edit only has to replace rows."""

    name: str
    rows: list[str]
    origins: list[Origin]
    namespace: dict[str, Any]

    @cached_property
    def tree(self) -> ast.Module:
        return ast.parse("\n".join(self.rows))

    def edited(self, changes: dict[int, str]) -> "Program":
        rows, origins = list(self.rows), list(self.origins)
        for at in sorted(changes, reverse=True):
            new = changes[at].split("\n")
            rows[at : at + 1], origins[at : at + 1] = new, [origins[at]] * len(new)
        return replace(self, rows=rows, origins=origins)

    def define(self, tree: ast.Module | None = None, **extra: Any) -> Callable[..., Any]:
        """Only the definitions run, and in a copy of the notebook's namespace."""
        namespace = self.namespace | extra
        exec(compile(tree or "\n".join(self.rows), "<edited>", "exec"), namespace)
        return namespace[self.name]


text = ast.unparse


def codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes(constant)


def reached(function: FunctionType) -> dict[str, Any]:
    """The notebook's names that `function` uses, itself or through its helpers."""
    namespace, found, waiting = function.__globals__, {}, [function]
    while waiting:
        steps = chain.from_iterable(map(dis.get_instructions, codes(waiting.pop().__code__)))
        for name in (step.argval for step in steps if step.opname == "LOAD_GLOBAL"):
            if name in namespace and name not in found:
                found[name] = namespace[name]
                if is_own(found[name], namespace):
                    waiting.append(found[name])
    return found


def is_own(value: object, namespace: dict[str, Any]) -> bool:
    is_from_there = isinstance(value, FunctionType) and value.__globals__ is namespace
    return is_from_there and is_students(namespace)


def _definition(function: FunctionType) -> Origin | None:
    """The top-level statement that made `function`, if its cell is known."""
    code = function.__code__
    cell = linecache.getlines(code.co_filename)
    for node in ast.parse("".join(cell)).body:
        match node:
            case ast.FunctionDef(name=name) if name == code.co_name:
                first = min([node.lineno, *(item.lineno for item in node.decorator_list)])
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda()):
                first = node.lineno
            case _:
                continue
        if first == code.co_firstlineno:
            lines = [line.rstrip() for line in cell[first - 1 : node.end_lineno]]
            return Origin(Listing(name, first, lines), node)
    return None


def read(function: FunctionType, but_not: Collection[object]) -> Program | None:
    if not (main := _definition(function)):
        return None
    names = reached(function)
    helpers = [value for value in names.values() if is_own(value, function.__globals__)]
    others = [_definition(helper) for helper in helpers if helper not in [function, *but_not]]
    rows: list[str] = []
    origins: list[Origin] = []
    for definition in [main, *filter(None, others)]:
        written = text(definition.statement)
        [rewritten] = ast.parse(written).body
        pairs = zip(ast.walk(rewritten), ast.walk(definition.statement), strict=True)
        starts = {new.lineno: old for new, old in pairs if isinstance(new, ast.stmt)}
        for number, row in enumerate(written.split("\n"), 1):
            statement: Any = starts.get(number, definition.statement)
            rows.append(row)
            origins.append(Origin(definition.listing, statement))
    data = {name: value for name, value in names.items() if isinstance(value, MUTABLE)}
    namespace = names | copy.deepcopy(data) | {"_np": np, "__name__": "__main__"}
    return Program(main.listing.name, rows, origins, namespace) if len(rows) <= MAX_LINES else None
