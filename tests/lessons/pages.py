"""Read a lesson's page: what it prints, its contracts' examples, and its bug hunt."""

import ast
import re

import numpy as np

from helpers import questions, reference
from tests.support import Lesson

EXAMPLE = re.compile(r"Example:[\s>]+`(?P<call>[^`]+)`[\s>]+gives (?:about )?`(?P<result>[^`]+)`")


def not_printed(number, texts):
    printed = " ".join(Lesson(number, "notebooks").printed().split())
    return [text for text in texts if text not in printed]


def value_of(name):
    return np.asarray(questions.find(name).value)


def assert_examples_run_as_written(number, **names):
    lesson = Lesson(number)
    namespace = {"np": np, **vars(reference), "reference": reference, **names}
    answers = [cell["source"] for cell in lesson.code if "BEGIN SOLUTION" in cell["source"]]
    exec("\n".join(answers), namespace)
    examples = [found for cell in lesson.cells for found in EXAMPLE.finditer(cell["source"])]
    assert len(examples) == len(answers)
    for example in examples:
        got, promised = eval(example["call"], namespace), ast.literal_eval(example["result"])
        assert np.shape(got) == np.shape(promised)
        np.testing.assert_allclose(got, promised, rtol=0, atol=5e-4)


def assert_one_draft(number, exercise, *args):
    """The draft in the question, the one that `respond` tries and the one to mend are the same."""
    page = Lesson(number, "notebooks")
    stub = page.cells[page.at(f"def {exercise}(")]["source"]
    draft = re.sub(r" *raise NotImplementedError.*\n", "", stub)
    assert any(f"```python\n{draft}\n```" in cell["source"] for cell in page.cells)
    namespace = {"np": np, "reference": reference, "softmax": reference.softmax}
    exec(draft, namespace)
    functions = namespace[exercise], questions.find(f"expose_{exercise}").draft
    with np.errstate(all="ignore"):
        np.testing.assert_array_equal(*(function(*map(np.array, args)) for function in functions))


def exposes(exercise, *args):
    return questions.find(f"expose_{exercise}").reply(args).right
