"""The small changes that might put a program right, in the order in which to try them."""

import ast
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from .kinds import NOT_IN_A_HEADER, Kind
from .rewrites import Site, called, is_integer, rewrites
from .source import text
from .trace import Trace, span


@dataclass(frozen=True)
class Edit:
    kind: Kind
    row: int
    piece: str  # the student's code that is at fault
    changes: dict[int, str]  # the new text of each row
    columns: tuple[int, int] = (0, 0)  # of the piece, if only that is replaced
    pattern: str = ""  # the same for edits that do the same thing in different places
    within: str = ""  # the code around the piece, if that is a name which its row repeats
    twin: "Edit | None" = None  # another of the same pattern, which `changes` includes


def edits(trace: Trace, passed_over: Collection[Kind]) -> Iterator[Edit]:
    """The cheapest first, and then the same mistake made in two places."""
    found = [edit for node in trace.program.tree.body for edit in _within(node, trace)]
    found = sorted((edit for edit in found if edit.kind not in passed_over), key=_priority)
    distinct: dict[str, Edit] = {}
    for edit in found:
        distinct.setdefault(repr(edit.changes), edit)
    yield from distinct.values()
    repeatable = [edit for edit in found if edit.pattern and edit.kind.cost <= 3]
    for one, other in combinations(repeatable, 2):
        if one.pattern == other.pattern and (changes := _both(one, other, trace.program.rows)):
            yield replace(one, changes=changes, twin=other)


def _priority(edit: Edit) -> tuple[int, bool, int]:
    """What is missing could often go anywhere; it is looked for in the last formula that works."""
    if edit.kind in (Kind.MISSING_FACTOR, Kind.WRONG_SIGN, Kind.MISSING_STEP):
        return edit.kind.cost, edit.piece.isidentifier(), -edit.row
    return edit.kind.cost, False, edit.row


def _both(one: Edit, other: Edit, rows: list[str]) -> dict[int, str]:
    if one.row != other.row:
        return one.changes | other.changes
    left, right = sorted([one, other], key=lambda edit: edit.columns)
    (_, end), (start, _) = left.columns, right.columns
    head = left.changes[one.row][: start - len(rows[one.row])]
    return {one.row: head + right.changes[one.row][start:]} if end <= start else {}


def _walk(node: ast.AST) -> Iterator[Any]:
    """All but the code that only reports."""
    if called(node) != "print" and not isinstance(node, ast.Assert | ast.Raise | ast.JoinedStr):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from _walk(child)


def _within(definition: ast.stmt, trace: Trace) -> Iterator[Edit]:
    nodes = list(_walk(definition))
    parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
    parameters = [node.arg for node in nodes if isinstance(node, ast.arg)]
    bound = dict.fromkeys(parameters, -1)  # each variable, and the row that first binds it
    is_main = definition is trace.program.tree.body[0]
    held = dict(zip(parameters, trace.case.args, strict=False)) if is_main else {}
    names = [node for node in nodes if isinstance(node, ast.Name)]
    for name in names:
        if isinstance(name.ctx, ast.Store):
            bound.setdefault(name.id, name.lineno - 1)
        elif trace.value(name) is not None:
            held.setdefault(name.id, trace.value(name))
    unused = bound.keys() - {name.id for name in names if isinstance(name.ctx, ast.Load)} - {"_"}
    sizes = _sizes({name: held.get(name) for name in parameters})
    for node in nodes[1:]:
        if isinstance(node, ast.stmt) and not hasattr(node, "body"):
            yield from _moves(node, parents[node], trace)
        elif not isinstance(node, ast.expr) or isinstance(node, ast.Slice | ast.Starred):
            continue
        row = node.lineno - 1
        # The counter of a comprehension is bound in the very row that uses it.
        counters = [name for name in bound if bound[name] == row and is_integer(held.get(name))]
        known = {name: held.get(name) for name in bound if bound[name] < row or name in counters}
        site = Site(node, parents[node], trace.value, known, unused, sizes, trace.shapes_fit)
        yield from _replacing(site, trace)


def _sizes(arguments: dict[str, Any]) -> dict[str, int]:
    """Each length among the arguments once, and each count, by an expression for it."""
    lengths: dict[int, str] = {}
    for name, value in arguments.items():
        for axis, size in enumerate(getattr(value, "shape", ())):
            lengths.setdefault(size, f"{name}.shape[{axis}]")
    counts = {name: value for name, value in arguments.items() if is_integer(value)}
    return {code: size for size, code in lengths.items()} | counts


def _replacing(site: Site, trace: Trace) -> Iterator[Edit]:
    row, start, end = span(site.node)
    old = trace.program.rows[row].encode()
    before, piece, after = (part.decode() for part in (old[:start], old[start:end], old[end:]))
    frame = "{}" if isinstance(site.node, ast.stmt | ast.Tuple) else "({})"
    is_repeated = piece in re.findall(r"\w+", f"{before} {after}")
    within = text(site.parent) if is_repeated and isinstance(site.parent, ast.expr) else ""
    is_header = old.lstrip().startswith(b"for ")
    counts: Counter[Kind] = Counter()
    for kind, new in rewrites(site):
        if new == piece or (is_header and kind in NOT_IN_A_HEADER):
            continue
        counts[kind] += 1
        # Most kinds fit so many places that they are tried twice only on the very same code.
        is_rare = kind.cost == 1 or kind in (Kind.INTEGER_ARRAY, Kind.WRONG_ORDER)
        pattern = f"{kind.name} {type(site.node) if is_rare else piece} {counts[kind]}"
        changes = {row: before + frame.format(new) + after}
        yield Edit(kind, row, piece, changes, (start, end), pattern, within)


def _moves(node: ast.stmt, parent: Any, trace: Trace) -> Iterator[Edit]:
    """The statement crosses the start or the end of a block, or changes places with the next."""
    block, rows = parent.body, trace.program.rows
    if not isinstance(block, list) or node not in block:
        return
    row, piece, at = node.lineno - 1, text(node), block.index(node)
    later = block[at + 1 :]
    if at and not hasattr(parent, "name") and not any(hasattr(other, "body") for other in later):
        dedented = {number: rows[number][4:] for number in range(row, block[-1].lineno)}
        yield Edit(Kind.WRONG_INDENTATION, row, piece, dedented)
    if at and hasattr(block[at - 1], "body"):
        yield Edit(Kind.WRONG_INDENTATION, row, piece, {row: "    " + rows[row]})
    if later and not hasattr(later[0], "body"):
        yield Edit(Kind.STEP_OUT_OF_PLACE, row, piece, {row: rows[row + 1], row + 1: rows[row]})
    if not isinstance(node, ast.Assign):
        return
    for loop in (inner for other in later for inner in _walk(other) if isinstance(inner, ast.For)):
        header = loop.lineno - 1
        renewed = f"{rows[header]}\n{' ' * loop.col_offset}    {piece}"
        yield Edit(Kind.NOT_RENEWED, row, piece, {header: renewed})
    if isinstance(parent, ast.For):
        header = parent.lineno - 1
        dedented_row, emptied_row = rows[row][4:], rows[row].replace(piece, "pass")
        hoisted = {header: f"{dedented_row}\n{rows[header]}", row: emptied_row}
        yield Edit(Kind.RESET_IN_THE_LOOP, row, piece, hoisted)
