"""Split a cell into top-level statements, and find the global names that each one sets and needs."""

import ast
import copy
import re
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

# Any other magic or shell command becomes a call of get_ipython(), which does nothing, so nothing is installed.
MAGICS = {
    r"^%%(time|capture|prun)\b.*|^( *)%time +": r"\2",
    r"^%pylab\b.*": "from pylab import *",
    r"^(%run|%store -r)\b.*": r"raise ImportError('\1 needs a file that was not handed in')",
}
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(frozen=True)
class Statement:
    code: str
    line: int = 1  # within its cell
    binds: frozenset[str] = frozenset()
    changes: frozenset[str] = frozenset()  # `binds`, and the objects that it may change in place
    needs: frozenset[str] = frozenset()
    is_stub: bool = False
    syntax_error: str = ""  # of a function that could not be parsed

    @property
    def is_definition(self) -> bool:
        return self.code.startswith(("def ", "class ", "@", "import ", "from "))

    @property
    def calls_check(self) -> bool:
        return bool(self.needs & {"check", "helpers"})


@lru_cache(maxsize=1024)
def statements(cell: str) -> tuple[Statement, ...]:
    cell = re.sub(r"\r\n?", "\n", cell)
    with warnings.catch_warnings(action="ignore"):
        try:
            return _parse(cell)
        except UNPARSABLE:
            return tuple(_rescue(cell))


def _rescue(cell: str) -> Iterator[Statement]:
    """A cell with IPython's own syntax, or with a slip that should cost no more than the lines it is in."""
    from IPython.core.inputtransformer2 import TransformerManager

    for magic, python in MAGICS.items():
        cell = re.sub(magic, python, cell, flags=re.MULTILINE)
    try:
        yield from _parse(TransformerManager().transform_cell(cell))
    except UNPARSABLE:
        line = 1
        for block in re.split(r"(?m)^(?=[^\s#)\]}])", cell):
            try:
                yield from _parse(block, line)
            except UNPARSABLE as error:
                if name := re.match(r"def +(\w+)", block):
                    where = (
                        f"line {line - 1 + error.lineno}: " if isinstance(error, SyntaxError) and error.lineno else ""
                    )
                    yield Statement(
                        "", binds=frozenset([name[1]]), syntax_error=where + getattr(error, "msg", str(error))
                    )
            line += block.count("\n")


def _parse(source: str, first_line: int = 1) -> tuple[Statement, ...]:
    lines = source.encode().split(b"\n")  # the parser counts columns in bytes
    found = []
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import | ast.ImportFrom):  # name by name: one may be missing, or slow and unneeded
            singles = [copy.copy(node) for _ in node.names]
            for single, name in zip(singles, node.names, strict=True):
                single.names = [name]
            found += [_describe(single, ast.unparse(single), first_line + node.lineno - 1) for single in singles]
            continue
        start = min(item.lineno for item in [node, *getattr(node, "decorator_list", [])])
        own = lines[start - 1 : node.end_lineno]
        own[-1] = own[-1][: node.end_col_offset]
        own[0] = own[0][node.col_offset :]
        found.append(_describe(node, b"\n".join(own).decode(), first_line + start - 1))
    return tuple(found)


def _describe(node: ast.stmt, code: str, line: int = 1) -> Statement:
    table = symtable.symtable(code, "<cell>", "exec")
    binds = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    needs = set(_globals_in(table))
    if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
        binds.add("*")
    touched = set() if isinstance(node, ast.FunctionDef | ast.ClassDef) else set(_changed_in_place(node))
    is_stub = isinstance(node, ast.FunctionDef) and _raises_at_once(node)
    return Statement(code, line, frozenset(binds), frozenset(binds | touched), frozenset(needs), is_stub)


def _globals_in(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced())
    for inner in table.get_children():
        yield from _globals_in(inner)


def _changed_in_place(statement: ast.stmt) -> Iterator[str]:
    """The x of `x[i] = ...`, `x.a = ...` and `x.append(...)`."""
    for node in ast.walk(statement):
        target = node.value.func if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) else node
        if isinstance(target, ast.Attribute | ast.Subscript) and (
            target is not node or isinstance(target.ctx, ast.Store)
        ):
            while isinstance(target, ast.Attribute | ast.Subscript):
                target = target.value
            if isinstance(target, ast.Name):
                yield target.id


def _raises_at_once(function: ast.FunctionDef) -> bool:
    first = function.body[bool(ast.get_docstring(function)) and len(function.body) > 1]
    return isinstance(first, ast.Raise) and "NotImplementedError" in ast.unparse(first)
