"""Run parts of a lesson: its experiments on other seeds, and its contracts' examples."""

import ast
import re

import numpy as np

from tests.support import Lesson

SEEDS = range(100, 106)  # no notebook uses these
EXAMPLE = re.compile(r"Example:[\s>]+`(?P<call>[^`]+)`[\s>]+gives (?P<results>.*?`)\.", re.S)


def definitions(number, *variables):
    """A lesson's imports and functions, and its assignments to these variables."""
    namespace = {}
    for cell in Lesson(number).code:
        for node in ast.parse(cell["source"]).body:
            inside = [part for target in getattr(node, "targets", []) for part in ast.walk(target)]
            assigned = {part.id for part in inside if isinstance(part, ast.Name)}
            defines = isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef)
            if defines or not assigned.isdisjoint(variables):
                exec(ast.unparse(node), namespace)
    return namespace


def assert_examples_hold(number, *variables):
    """Each of the four examples runs on the page's own names, and gives every result it lists."""
    namespace = definitions(number, *variables)
    examples = list(EXAMPLE.finditer("\n".join(cell["source"] for cell in Lesson(number).cells)))
    assert len(examples) == 4
    for example in examples:
        got = eval(example["call"], namespace)
        parts = got if isinstance(got, tuple) else [got]
        for part, text in zip(parts, re.findall("`([^`]+)`", example["results"]), strict=True):
            assert np.shape(part) == np.shape(eval(text))
            np.testing.assert_allclose(part, eval(text), rtol=0, atol=5e-7)


def says(number, *phrases):
    page = " ".join(cell["source"] for cell in Lesson(number).cells)
    return all(phrase in page for phrase in phrases)
