"""Other ways to write one expression. The values that were traced choose which are worth a try."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

import numpy as np

from .exercise import EXTREME
from .kinds import Kind
from .source import text
from .trace import operands

Rewrites = Iterator[tuple[Kind, str]]

SYMBOLS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
SYMBOLS |= {ast.MatMult: "@", ast.FloorDiv: "//", ast.BitXor: "^", ast.BitAnd: "&", ast.BitOr: "|"}
# What was written -> what may have been meant.
OPERATORS = {"+": "- *", "-": "+ /", "*": "/ @ +", "/": "* -", "@": "*", "//": "/", "**": "*"}
OPERATORS |= {"^": "*", "&": "|", "|": "&"}
REDUCTIONS = {"sum": "mean max", "mean": "sum max", "max": "min argmax sum", "min": "max argmin"}
REDUCTIONS |= {"amax": "min argmax", "argmax": "argmin max", "argmin": "argmax min"}
REDUCTIONS |= {"median": "mean", "average": "sum", "prod": "sum", "any": "all", "all": "any"}
FUNCTIONS = {"log2": "log", "log10": "log", "log1p": "log", "log": "exp", "exp": "log"}
FUNCTIONS |= {"maximum": "minimum", "minimum": "maximum", "max": "maximum", "min": "minimum"}
FUNCTIONS |= {"ones": "zeros", "empty": "zeros", "round": "floor", "ceil": "floor"}
FUNCTIONS |= {"dot": "multiply", "multiply": "dot", "argsort": "sort", "sort": "argsort"}
SUMMARIES = ["{}.sum()", "{}.mean()", "{}.sum(0)", "{}.sum(-1)"]


@dataclass
class Site:
    """A place in a function, and what is known there."""

    node: Any
    parent: Any
    value_of: Callable[[ast.AST], Any]  # None for what has not run
    variables: dict[str, Any]
    unused: set[str]
    sizes: dict[str, int]  # an expression for each length that the arguments have
    shapes_fit: bool  # the result has the right shape, so few edits that change one can help

    def __post_init__(self) -> None:
        self.value, self.code = self.value_of(self.node), f"({text(self.node)})"
        self.shape = _shape(self.value)
        self.is_stored = isinstance(self.parent, ast.Assign | ast.AugAssign | ast.Return)
        self.is_result = self.is_stored or isinstance(self.parent, ast.Tuple)
        self.operator = SYMBOLS.get(type(getattr(self.parent, "op", None)))  # the one around it

    def is_tiny(self, node: ast.AST) -> bool:
        return isinstance(self.value_of(node), float) and 0 < abs(self.value_of(node)) < 1e-3


def is_integer(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def _shape(value: Any) -> tuple[int, ...] | None:
    """None for what is neither an array nor a number."""
    return np.shape(value) if isinstance(value, np.ndarray | np.number | float | int) else None


def called(node: ast.AST) -> str:
    function = getattr(node, "func", None)
    return getattr(function, "attr", getattr(function, "id", ""))


def _each(kind: Kind, *codes: str) -> Rewrites:
    return ((kind, code) for code in codes)


def _swaps(nodes: list[ast.expr]) -> Iterator[str]:
    for first, second in combinations(range(min(len(nodes), 6)), 2):
        order = {first: second, second: first}
        yield ", ".join(text(nodes[order.get(at, at)]) for at in range(len(nodes)))


def rewrites(site: Site) -> Rewrites:
    node = site.node
    match node:
        case ast.AugAssign(op=op) if type(op) in SYMBOLS:
            left, symbol, right = text(node.target), SYMBOLS[type(op)], text(node.value)
            yield Kind.WORKS_IN_PLACE, f"{left} = {left} {symbol} ({right})"
            yield Kind.EPSILON_OR_CLIP if site.is_tiny(node.value) else Kind.EXTRA_STEP, "pass"
            for other in [*OPERATORS[symbol].split(), ""]:
                yield Kind.WRONG_OPERATOR, f"{left} {other}= {right}"
        case ast.Assign(targets=[ast.Name() | ast.Subscript() as target]):
            left, right = text(target), text(node.value)
            if isinstance(target, ast.Subscript) or left in site.variables:
                yield from _each(Kind.OVERWRITES, f"{left} += {right}", f"{left} -= {right}")
                yield Kind.EXTRA_STEP, "pass"
            if isinstance(updated := getattr(node.value, "left", None), ast.Name):
                yield Kind.WRONG_TARGET, f"{updated.id} = {right}"
        case ast.Call():
            yield from _call(site)
        case ast.BinOp(op=op) if type(op) in SYMBOLS:
            yield from _arithmetic(site, SYMBOLS[type(op)])
        case ast.UnaryOp(op=op):
            kind = Kind.WRONG_SIGN if isinstance(op, ast.USub) else Kind.WRONG_COMPARISON
            yield kind, text(node.operand)
        case ast.Compare(comparators=[other_side]):
            for symbol in ("<", "<=", ">", ">=", "==", "!="):
                yield Kind.WRONG_COMPARISON, f"({text(node.left)}) {symbol} ({text(other_side)})"
        case ast.Tuple():
            yield from _each(Kind.WRONG_ORDER, *_swaps(node.elts))
        case ast.Attribute(attr="T"):
            yield Kind.TRANSPOSED, text(node.value)
        case ast.Attribute(attr="inf"):
            yield Kind.WRONG_SIGN, f"-{site.code}"
        case ast.Attribute(attr="float32" | "float16"):
            yield Kind.EPSILON_OR_CLIP, "float"
        case ast.Subscript() if _shape(site.value_of(node.value)):
            whole, index = text(node.value), text(operands(node)[-1])
            yield Kind.EXTRA_AXIS if index == "None" else Kind.WRONG_INDEX, whole
            for new in (f"_np.arange(len({whole})), {index}", f":, {index}", index):
                yield Kind.WRONG_INDEX, f"{whole}[{new}]"
        case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
            yield from _each(Kind.WRONG_NUMBER, *_other_numbers(number, site.parent))
        case ast.Name() if site.shape is not None:
            yield from _variable(site)
    if is_integer(site.value) and site.code not in ("(0)", "(1)", "(-1)"):
        yield from _count(site)
    if isinstance(site.value, list) and site.is_stored:
        yield Kind.WRONG_TYPE, f"_np.array({site.code})"
    is_computed = not isinstance(node, ast.Constant)
    if is_computed and isinstance(site.value, np.ndarray | np.floating | float):
        for additions in (_reshaped, _made_safe, _one_step_more, _one_term_more):
            yield from additions(site)


def _other_numbers(number: float, parent: ast.AST) -> list[str]:
    if getattr(parent, "arg", "") == "axis" or text(parent).endswith(f".shape[{number}]"):
        return []  # the call or the size as a whole is rewritten
    others = {number + 1, number - 1, -number, 0, 1} if abs(number) < 99 else {"_np.inf"}
    bounds = ["_np.inf", "1e-300"] if called(parent) in ("clip", "maximum", "minimum") else []
    return [*sorted(map(str, others - {number})), *bounds, "-_np.inf"]


def _variable(site: Site) -> Rewrites:
    is_array_argument = site.shape and called(site.parent)
    for name, held in site.variables.items():
        may_fit = _shape(held) == site.shape or (_shape(held) and not site.shapes_fit)
        if may_fit or name in site.unused:
            yield Kind.WRONG_VARIABLE, name
        if is_array_argument and is_integer(held):
            yield Kind.MISSING_INDEX, f"{site.code}[{name}]"
        if is_array_argument and getattr(held, "dtype", None) == "bool":
            yield from _each(Kind.MISSING_INDEX, f"{site.code}[{name}]", f"{site.code}[~{name}]")


def _count(site: Site) -> Rewrites:
    others = [code for code, size in site.sizes.items() if size != site.value]
    yield from _each(Kind.WRONG_SIZE, *others)
    if isinstance(site.parent, ast.Call | ast.Slice):
        yield from _each(Kind.WRONG_NUMBER, f"{site.code} + 1", f"{site.code} - 1")
    if site.is_stored or called(site.parent) == "float":
        flat = [name for name, held in site.variables.items() if len(_shape(held) or ()) == 1]
        yield from _each(Kind.POSITION_FOR_VALUE, *(f"{name}[{site.code}]" for name in flat))


def _arithmetic(site: Site, symbol: str) -> Rewrites:
    node = site.node
    left, right = f"({text(node.left)})", f"({text(node.right)})"
    is_shift = symbol == "-" and _shape(site.value) and np.asarray(site.value).max(initial=-1) == 0
    for kept, dropped in [] if is_shift else [(left, node.right), (right, node.left)]:
        is_epsilon = symbol in "+-" and site.is_tiny(dropped)
        yield Kind.EPSILON_OR_CLIP if is_epsilon else Kind.EXTRA_TERM, kept
    of_arrays = _shape(site.value_of(node.left)) and _shape(site.value_of(node.right))
    for other in OPERATORS[symbol].split():
        if of_arrays or other != "@":
            yield Kind.WRONG_OPERATOR, f"{left} {other} {right}"
    if symbol == "//":
        yield Kind.ROUNDED_DIVISOR, f"_np.floor({left} / {right})"
    if symbol in ("-", "/", "@"):
        yield Kind.WRONG_ORDER, f"{right} {symbol} {left}"
    if symbol == "*" and _shape(site.value_of(node.left)) and not of_arrays:
        yield Kind.WRONG_OPERATOR, f"{left} ** {right}"
    if symbol == "*" and of_arrays and not site.shapes_fit:
        yield from _each(Kind.WRONG_OPERATOR, f"{left}.T @ {right}", f"{left} @ {right}.T")
    if symbol == "*" and of_arrays:
        yield from _each(Kind.VALUE_FOR_MASK, f"{left} * ({right} > 0)", f"({left} > 0) * {right}")
    if isinstance(node.left, ast.BinOp) and (inner := SYMBOLS.get(type(node.left.op))):
        first, second = text(node.left.left), text(node.left.right)
        yield Kind.STEPS_OUT_OF_ORDER, f"({first}) {inner} (({second}) {symbol} {right})"
        yield Kind.STEPS_OUT_OF_ORDER, f"(({first}) {symbol} {right}) {inner} ({second})"
    if isinstance(node.right, ast.BinOp) and (inner := SYMBOLS.get(type(node.right.op))):
        first, second = text(node.right.left), text(node.right.right)
        yield Kind.STEPS_OUT_OF_ORDER, f"({left} {symbol} ({first})) {inner} ({second})"


def _call(site: Site) -> Rewrites:
    node, name = site.node, called(site.node)
    given = [n for n in operands(node) if n in node.args or _shape(site.value_of(n)) is not None]
    keywords = [text(keyword) for keyword in node.keywords]
    is_guard = name in ("clip", "round", "around", "nan_to_num") or any(map(site.is_tiny, given))
    for kept in given[:3]:
        if isinstance(site.value_of(kept), np.ndarray | float) and not site.is_tiny(kept):
            yield Kind.EPSILON_OR_CLIP if is_guard else Kind.EXTRA_STEP, text(kept)
    for swapped in _swaps(node.args):
        yield Kind.WRONG_ORDER, f"{text(node.func)}({', '.join([swapped, *keywords])})"
    if name in ("zeros", "zeros_like") and np.asarray(site.value).dtype == float:
        yield Kind.WRONG_NUMBER, f"{site.code} - _np.inf"
    if name in FUNCTIONS:
        arguments = ", ".join([*map(text, given), *keywords])
        kind = Kind.NOT_ENTRY_BY_ENTRY if name in REDUCTIONS else Kind.WRONG_FUNCTION
        yield kind, f"_np.{FUNCTIONS[name]}({arguments})"
    if given and name in REDUCTIONS and (shape := _shape(site.value_of(given[0]))):
        yield from _reductions(node, given, len(shape))
    if given and name in ("sort", "argsort", "cumsum", "flip", "concatenate", "stack", "squeeze"):
        yield from _each(Kind.WRONG_AXIS, *(f"_np.{name}({text(given[0])}, {a})" for a in (0, -1)))


def _reductions(node: ast.Call, given: list[ast.expr], ndim: int) -> Rewrites:
    options = {keyword.arg: text(keyword.value) for keyword in node.keywords}
    default = "0" if isinstance(node.func, ast.Name) else "None"  # Python's own go row by row
    axis = text(given[1]) if len(given) > 1 else options.get("axis", default)
    name, keepdims = called(node), options.get("keepdims") == "True"

    def call(name: str, axis: str, keepdims: bool) -> str:
        return f"_np.{name}({text(given[0])}, axis={axis}, keepdims={keepdims})"

    yield Kind.EXTRA_AXIS if keepdims else Kind.MISSING_AXIS, call(name, axis, not keepdims)
    for other in REDUCTIONS[name].split():
        yield Kind.WRONG_REDUCTION, call(other, axis, keepdims)
    for other, keep in product(["0", "-1", "None", "-2"][: ndim + 1], [keepdims, not keepdims]):
        if other != ("-1" if axis == str(ndim - 1) else axis):
            yield Kind.WRONG_AXIS, call(name, other, keep)


def _reshaped(site: Site) -> Rewrites:
    shape, code = np.shape(site.value), site.code
    if len(shape) not in (0, 2) and (site.operator or not site.shapes_fit):
        yield Kind.MISSING_AXIS, f"{code}[..., None]"
    if len(shape) > 1 and 1 in shape and not site.shapes_fit:
        yield Kind.EXTRA_AXIS, f"{code}.squeeze({shape.index(1)})"
    if len(shape) > 1 and (shape[-1] == shape[-2] or not site.shapes_fit):
        yield Kind.TRANSPOSED, f"{code}.swapaxes(-1, -2)"
    if not shape and isinstance(site.parent, ast.Return):
        yield Kind.WRONG_TYPE, f"float({code})"


def _made_safe(site: Site) -> Rewrites:
    value, code = site.value, site.code
    if site.shape and site.is_stored and not isinstance(site.node, ast.BinOp):
        yield Kind.NEEDS_A_COPY, f"{code}.copy('K')"
    if site.shape and site.is_stored and value.dtype.kind in "iu":
        yield Kind.INTEGER_ARRAY, f"{code}.astype(float)"
    if site.shape and (site.is_stored or called(site.parent)) and (abs(value) > EXTREME).any():
        yield Kind.NO_SHIFT, f"{code} - {code}.max(-1, keepdims=True)"
    is_divisor = site.operator == "/" and site.node is operands(site.parent)[-1]
    may_be_zero = not site.shape or not value.all()  # a loop's last number says little
    if may_be_zero and (is_divisor or called(site.parent) == "log"):
        yield Kind.UNHANDLED_ZERO, f"_np.where({code} == 0, 1, {code})"


def _one_step_more(site: Site) -> Rewrites:
    has_negatives, steps = np.any(site.value < 0), []
    if site.is_result:
        yield Kind.WRONG_SIGN, f"-{site.code}"
        steps += ["_np.maximum({}, 0)" if has_negatives else "_np.sqrt({})"]
        steps += [] if site.shapes_fit else SUMMARIES
    if site.is_result and site.shape and not has_negatives:
        steps += ["{0} / {0}.sum(-1, keepdims=True)", "{}[..., ::-1]"]
    if site.is_result or called(site.parent) or called(site.node):
        steps += ["_np.exp({})", "abs({})" if has_negatives else "_np.log({})"]
    yield from _each(Kind.MISSING_STEP, *(step.format(site.code) for step in steps))


def _one_term_more(site: Site) -> Rewrites:
    code, shape = site.code, np.shape(site.value)
    if site.is_result or site.operator in ("+", "-"):
        # One division too many can be undone anywhere, but it is at fault only where it is made.
        symbols = "/*" if any(word in code for word in ("/", "mean", "average")) else "/"
        factors = [*site.sizes, "2"] if " / " in code else site.sizes
        for symbol, factor in product(symbols, factors):
            yield Kind.MISSING_FACTOR, f"{code} {symbol} {factor}"
    is_formula = len(shape) > 1 and not isinstance(site.node, ast.Name)
    for name, held in site.variables.items():
        lines_up = _shape(held) in (shape, shape[-1:], (), None)
        if name in site.unused and lines_up:
            joins = ["+", "*", "/", "-" if _shape(held) else "**"]
            yield from _each(Kind.MISSING_TERM, *(f"{code} {join} {name}" for join in joins))
        elif is_formula and _shape(held) == shape[-1:]:
            yield Kind.MISSING_TERM, f"{code} + {name}"
        elif is_formula and _shape(held) == shape:
            yield Kind.MISSING_TERM, f"{code} * ({name} > 0)"
