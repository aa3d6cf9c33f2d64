"""Fit the student's saved functions to a model that is far larger than any case of their checks."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from .. import exercises, reference
from ..checking.card import BLUE, box, prose
from ..checking.exercise import Args, Array
from ..checking.watch import OutOfTime, Watch
from ..exercises.lesson_12 import own_time, peak_megabytes
from ..student.saved import Answer, from_saved, ours
from .model import HEADS, LAYERS

TOKENS = 50_257
FEW_TOKENS, MEGABYTES = 2_000, 3  # at that size even a table of booleans takes 4 MB
BUDGET = 0.05  # seconds for one function's part in one token, which leaves ten tokens a second
WATCHED = 2  # seconds for a first try, under a watch that itself slows loops down
MARKS = {True: "✓", False: "○"}
TOO_SLOW = "is too slow at this size. Can you remove a loop?"


@dataclass(frozen=True)
class Trial:
    args: Args
    calls: int = 1  # for each token that the model writes


@cache
def trials(tokens: int) -> dict[str, Trial]:
    rng = np.random.default_rng(0)
    logits = rng.normal(-70, 3, (1, tokens))
    p = reference.softmax(logits)[0]
    q, k, v = rng.normal(size=(3, 60, 64))
    return {
        "softmax": Trial((logits,)),
        "masked_softmax": Trial((logits, logits > -65)),
        "cross_entropy": Trial((logits, np.array([tokens - 1]))),
        "perplexity": Trial((p[:1000],)),
        "top_k": Trial((logits[0], 50)),
        "top_p": Trial((p, 0.9)),
        "sample": Trial((p, np.array([0.9]))),
        "attention": Trial((q[:1], k, v, False), LAYERS * HEADS),
    }


def _tried(name: str, answer: Answer) -> Answer:
    if not answer.is_yours:
        return answer
    try:
        flaw = _flaw(name, answer.function)
    except OutOfTime:
        flaw = TOO_SLOW
    except Exception as error:
        flaw = f"raises {error!r} at this size"
    if flaw:
        return ours(name, f"yours passes its check, but {flaw}")
    return answer


def _flaw(name: str, function: Callable[..., Any]) -> str:
    # A table of every pair of tokens would take 20 GB, so look for one at a safe size first.
    rehearsal = trials(FEW_TOKENS)[name]
    if peak_megabytes(partial(Watch(WATCHED).over(function), *rehearsal.args)) > MEGABYTES:
        return "would need too much memory. Does it compare every pair of classes?"
    trial = trials(TOKENS)[name]
    got = Watch(WATCHED).over(function)(*trial.args)
    expected = exercises.find(name).solution(*trial.args)
    if not np.allclose(got, expected, atol=1e-12):
        return "gives a wrong result at this size"
    started = own_time()
    for _ in range(trial.calls):
        function(*trial.args)
        if own_time() - started > BUDGET:
            return TOO_SLOW
    return ""


def _as_mask(function: Callable[..., Any]) -> Callable[..., Array]:
    """The checks accept a mask of 0s and 1s."""
    return lambda *args: np.asarray(function(*args), bool)


class YourFunctions:
    """Each function is an attribute. Shown in a notebook, this says whose each one is."""

    def __init__(self, answers: dict[str, Answer]) -> None:
        self.answers = answers
        self.softmax = answers["softmax"].function
        self.masked_softmax = answers["masked_softmax"].function
        self.cross_entropy = answers["cross_entropy"].function
        self.perplexity = answers["perplexity"].function
        self.top_k = _as_mask(answers["top_k"].function)
        self.top_p = _as_mask(answers["top_p"].function)
        self.sample = answers["sample"].function

    def attention(self, q: Array, k: Array, v: Array, causal: bool = False) -> Array:
        if len(k) == 1:  # the exercise promised at least two keys
            return v.repeat(len(q), axis=0)
        return self.answers["attention"].function(q, k, v, causal)

    def _lines(self) -> list[str]:
        answers = self.answers.values()
        count = sum(answer.is_yours for answer in answers)
        lines = [f"{MARKS[answer.is_yours]} {answer.whose}" for answer in answers]
        return [f"{count} of the {len(answers)} functions are yours", *lines]

    def __repr__(self) -> str:
        return "\n".join(self._lines()).replace("`", "")

    def _repr_html_(self) -> str:
        heading, *lines = map(prose, self._lines())
        rows = "".join(f"<div>{line}</div>" for line in lines)
        return box(BLUE, f"<b>{heading}</b>{rows}")


def your_functions(folder: str | Path = ".") -> YourFunctions:
    """The student's answers from the notebooks in `folder`, and ours where theirs will not do."""
    saved = {name: from_saved(name, Path(folder)) for name in trials(TOKENS)}
    return YourFunctions({name: _tried(name, answer) for name, answer in saved.items()})
