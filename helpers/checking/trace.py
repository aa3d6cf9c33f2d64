"""Run a program once and keep the value of each expression."""

import ast
from itertools import zip_longest
from typing import Any

import numpy as np

from .exercise import Case
from .outcome import call
from .source import Program, text
from .watch import Watch

Span = tuple[int, int, int]  # row, and first and last column


def span(node: Any) -> Span:
    return node.lineno - 1, node.col_offset, node.end_col_offset


def operands(node: ast.AST) -> list[ast.expr]:
    """What an operator, a call, an index or an assignment works on."""
    match node:
        case ast.Call(func=ast.Attribute(value=owner)):
            return [owner, *node.args]
        case ast.Subscript(slice=ast.Tuple(elts=indices)):
            return [node.value, *indices]
        case ast.Assign(targets=[ast.Subscript() as target]):
            return [*operands(target), node.value]
    return [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]


def _is_finite(value: object) -> bool:
    if isinstance(value, np.ndarray | float) and np.asarray(value).dtype.kind == "f":
        return bool(np.isfinite(value).all())
    return not isinstance(value, str)  # as in float("inf")


class _Instrument(ast.NodeTransformer):
    """Turns each expression `e` into `_leave(_enter(span), e)`."""

    def visit(self, node: Any) -> Any:
        if isinstance(node, ast.JoinedStr | ast.pattern):
            return node
        if isinstance(node, ast.AugAssign):  # its target is read too
            before = ast.parse(text(node.target), mode="eval").body
            node = self.generic_visit(node)
            both = ast.Tuple([self._wrap(before, span(node.target)), node.value], ast.Load())
            node.value = ast.Subscript(both, ast.Constant(1), ast.Load())
            return node
        node = self.generic_visit(node)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if isinstance(node, ast.expr) and is_read and not isinstance(node, ast.Starred | ast.Slice):
            return self._wrap(node, span(node))
        return node

    def _wrap(self, node: ast.expr, where: Any) -> ast.expr:
        enter = ast.Call(ast.Name("_enter", ast.Load()), [ast.Constant(where)], [])
        return ast.Call(ast.Name("_leave", ast.Load()), [enter, node], [])


class Trace:
    def __init__(self, program: Program, case: Case, watch: Watch) -> None:
        self.case, self.program = case, program
        self.nodes = {span(n): n for n in ast.walk(program.tree) if isinstance(n, ast.expr)}
        self.values: dict[Span, Any] = {}
        self.open: list[Span] = []  # begun and not finished
        self.row = 0  # of the latest expression
        self.not_finite: ast.expr | None = None  # the first to make NaN or inf of finite numbers
        self.changes_input: int | None = None  # the row that first did
        tree = ast.fix_missing_locations(_Instrument().visit(ast.parse("\n".join(program.rows))))
        self.given: tuple[Any, ...] = ()
        function = watch.over(program.define(tree, _enter=self._enter, _leave=self._leave))

        def noting_arguments(*given: Any) -> Any:
            self.given = given
            return function(*given)

        self.outcome = call(noting_arguments, case.args)
        self.shapes_fit = self.outcome.shapes == case.expected.shapes
        self._look_at_inputs()

    def value(self, node: ast.AST) -> Any:
        return self.values.get(span(node))

    @property
    def failing(self) -> ast.expr | ast.stmt:
        """What raised: an unfinished expression, or else the statement that was running."""
        if self.open and self.open[-1][0] == self.row:
            return self.nodes[self.open[-1]]
        statements = (n for n in ast.walk(self.program.tree) if isinstance(n, ast.stmt))
        return next(node for node in statements if node.lineno - 1 == self.row)

    def _look_at_inputs(self) -> None:
        for mine, theirs in zip(self.case.args, self.given, strict=False):
            unnoticed = self.changes_input is None and isinstance(mine, np.ndarray)
            if unnoticed and mine.tobytes() != theirs.tobytes():
                self.changes_input = self.row

    def _enter(self, where: Span) -> Span:
        if where[0] != self.row:
            self._look_at_inputs()
        self.row = where[0]
        self.open.append(where)
        return where

    def _leave(self, where: Span, value: Any) -> Any:
        while self.open.pop() != where:  # an exception that was caught left others open
            pass
        self.row, self.values[where] = where[0], value
        node = self.nodes[where]
        if not self.not_finite and isinstance(node, ast.Call | ast.BinOp) and not _is_finite(value):
            from_finite = all(_is_finite(self.value(operand)) for operand in operands(node))
            self.not_finite = node if from_finite and not isinstance(value, str) else None
        return value

    def shapes(self, node: ast.AST, other: "Trace") -> str:
        """Its operands, as in "`signal` is (N, C) and `w2` is (H, C), with N = 2, …".

        An axis gets a letter only if its length follows that size in the `other` trace too.
        """
        sizes, their_sizes = self.case.sizes, other.case.sizes
        letters = {(sizes[letter], their_sizes[letter]): letter for letter in sizes}
        if len(letters) < len(sizes):
            letters = {}
        said, used = {}, []
        for operand in operands(node):
            array, theirs = self.value(operand), getattr(other.value(operand), "shape", ())
            if isinstance(array, np.ndarray):
                axes = [letters.get(pair, pair[0]) for pair in zip_longest(array.shape, theirs)]
                shape = str(tuple(axes[: array.ndim])).replace("'", "")
                holding = " and holds +inf" if (array == np.inf).any() else ""
                said[text(operand)] = f"{quoted(text(operand))} is {shape}{holding}"
                used += axes
        legend = ", ".join(f"{letter} = {size}" for letter, size in sizes.items() if letter in used)
        return " and ".join(said.values()) + (f", with {legend}" if legend else "")


def quoted(code: str) -> str:
    return f"`{code}`" if len(code) <= 80 else f"`{code[:45]} … {code[-25:]}`"
