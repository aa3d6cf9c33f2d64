"""Run a notebook from top to bottom, and try each answer whenever that could tell something new.

The student's cells all run. The lesson's own run only if an answer may depend on them. An answer
is tried when it is checked, before anything that it depends on changes, and at the end.
"""

import ast
import builtins
import inspect
import re
import sys
import textwrap
from collections.abc import Callable, Set
from contextlib import suppress
from dataclasses import replace
from types import ModuleType
from typing import Any

from ...checking.clues import investigate
from ...checking.judge import not_attempted
from ...checking.run import run
from ...checking.verdict import Status
from ...exercises import find
from ...names import DEFINITIONS, Names, closure, is_stub, names_in
from .job import Cell, Job
from .shell import Execute, Shell

STATEMENT_SECONDS, IMPORT_SECONDS = 5, 30
ANSWER_SECONDS = 6  # more than in a notebook, since there are more cases
TRIAL_SECONDS = 15  # for an answer that sleeps, or that cannot be interrupted
MAX_SOURCE = 5_000
SHELL = Shell.instance()


def _analyse(cell: Cell, exercises: Set[str]) -> list[Names] | SyntaxError:
    if cell.given is not None:
        return cell.given
    try:
        found = [names_in(node) for node in ast.parse(SHELL.transform_cell(cell.source)).body]
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError) as error:
        return SyntaxError(str(error))
    # A statement that quotes an exercise's name may be giving `check` an answer to it.
    return [replace(one, sets=one.sets | (one.quoted & exercises)) for one in found]


class Player:
    """`tell` sends the grader a message; `ask` also waits for its reply."""

    def __init__(self, job: Job, tell: Callable[..., None], ask: Callable[..., Any]) -> None:
        self.job, self.tell, self.ask = job, tell, ask
        self.analysed = [(cell, _analyse(cell, job.inputs.keys())) for cell in job.cells]
        parsed = [one for _, found in self.analysed if isinstance(found, list) for one in found]
        self.needs = {name: closure([name], parsed) for name in job.inputs}
        self.open = set(job.inputs)  # exercises that have not passed
        self.tried: dict[str, list[object]] = {name: [] for name in job.inputs}  # since a change
        self.stuck: dict[str, list[object]] = {name: [] for name in job.inputs}  # hung or crashed
        self.definitions: dict[str, object] = {}  # what `def` and `import` made, or what passed
        self.replaced: list[tuple[str, object]] = []  # definitions that a later one took over
        self.step, self.trials, self.is_early = "", 0, False

    def play(self) -> None:
        needed = set().union(*self.needs.values())
        early = []
        for number, (cell, statements) in enumerate(self.analysed):
            if isinstance(statements, SyntaxError):
                self._report_syntax(cell.source, statements)
                continue
            matters = any(one.sets & needed or "check" in one.reads for one in statements)
            if (matters or cell.given is None) and self._run_cell(str(number), number):
                early.append(number)
        for number in early:  # these were run in another order than they stand
            self._run_cell(f"{number} again", number)
        self._try_all("end", self.open)
        self._undo_shadowing()
        self._try_all("mended", self.open)
        self._try_replaced_helpers()

    def check(self, name: str, function: object) -> object:
        """Stands in for `helpers.check`."""
        if name in self.open:
            self._try(name, function)
        verdict = not_attempted(find(name))
        return verdict if name in self.open else replace(verdict, status=Status.PASSED)

    def _run_cell(self, label: str, number: int) -> bool:
        """Returns whether it failed to set a needed name, for want of another."""
        cell, statements = self.analysed[number]
        known = iter(statements if isinstance(statements, list) else [])

        async def around(node: ast.stmt, go: Execute) -> None:
            names = next(known, None) or names_in(node)
            await self._run_statement(label, cell.given is None, node, names, go)

        self.is_early = False
        if self.open:
            SHELL.around = around
            SHELL.run_cell(cell.source)
        for names in known:  # the shell never got to these
            self._doubt(names, f"its cell that starts `{_start(cell.source)}` did not finish here")
        return self.is_early

    async def _run_statement(
        self, label: str, is_own: bool, node: ast.stmt, names: Names, go: Execute
    ) -> None:
        if is_stub(node) and names.sets <= SHELL.user_ns.keys():  # a stub never hides an answer
            return
        step = f"{label}:{node.lineno}:{node.col_offset}"
        self._try_all(f"before {step}", self._depending_on(names.sets))
        is_import = isinstance(node, ast.Import | ast.ImportFrom)
        self._begin(step, IMPORT_SECONDS if is_import else STATEMENT_SECONDS)
        SHELL.errors.clear()
        if step not in self.job.lost:
            can_swallow = any(isinstance(part, ast.Try | ast.With) for part in ast.walk(node))
            sys.settrace(SHELL.note_caught if can_swallow else None)
            await go()
            sys.settrace(None)
        self._note_errors(step, node, names)
        self._note_changes(node, names, is_own)

    def _note_errors(self, step: str, node: ast.stmt, names: Names) -> None:
        if any(isinstance(error, MemoryError) for error in SHELL.errors):
            self.ask("full")  # what it filled is still there, so the notebook must start again
        trouble = self.job.lost.get(step) or SHELL.lack()
        if SHELL.errors and any(isinstance(part, ast.Await) for part in ast.walk(node)):
            trouble = "there is no event loop"
        if trouble:
            self._doubt(names, f"`{_start(ast.unparse(node))}` failed here: {trouble}")
        if any(isinstance(error, NameError) for error in SHELL.errors):
            self.is_early |= bool(self._depending_on(names.sets))

    def _doubt(self, names: Names, text: str) -> None:
        # A failed `np.save(...)`, or a second import, leaves a module as it was.
        unset = {name for name in names.sets if not isinstance(SHELL.user_ns.get(name), ModuleType)}
        for name in self._depending_on(unset):
            self.tell("doubt", name, text)

    def _note_changes(self, node: ast.stmt, names: Names, is_own: bool) -> None:
        affected = self._depending_on(names.sets)
        if isinstance(node, DEFINITIONS):
            passed = self.job.inputs.keys() - self.open
            made = (names.sets - passed) & SHELL.user_ns.keys()
            for name in sorted(made):
                self._define(name, SHELL.user_ns[name])
            for name in affected:
                self.stuck[name].clear()
        elif is_own:  # a call can change anything
            affected = self.open
        self._forget_trials(affected)

    def _forget_trials(self, names: Set[str]) -> None:
        for name in names:
            self.tried[name].clear()

    def _define(self, name: str, value: object) -> None:
        old = self.definitions.get(name, value)
        if old is not value and name not in self.job.inputs:
            self.replaced.append((name, old))
        self.definitions[name] = value

    def _try_replaced_helpers(self) -> None:
        """The version of a helper that ran last may stand above an abandoned one."""
        for number, (helper, old) in enumerate(self.replaced):
            affected = self._depending_on({helper})
            self._forget_trials(affected)
            SHELL.user_ns[helper] = old
            self._try_all(f"helper {number}", affected)
            SHELL.user_ns[helper] = self.definitions[helper]

    def _depending_on(self, names: Set[str]) -> set[str]:
        return {name for name in self.open if names & self.needs[name]}

    def _undo_shadowing(self) -> None:
        """A scratch cell's `max = 3` or `softmax = softmax(z)` may have run last, or never."""
        shadowed = {name for name in dir(builtins) if name in SHELL.user_ns and name[0] != "_"}
        meant = {name: getattr(builtins, name) for name in shadowed} | self.definitions
        changed = {name for name in meant if SHELL.user_ns.get(name) is not meant[name]}
        SHELL.user_ns.update(meant)
        self._forget_trials(self._depending_on(changed))

    def _report_syntax(self, cell: str, error: SyntaxError) -> None:
        defined = set(re.findall(r"(?m)^\s*(?:def|class) +(\w+)", cell))
        assigned = set(re.findall(r"(?m)^(\w+) *=", cell))
        for name in self._depending_on(defined | assigned):
            self.tell("unparsed", name, cell, error.msg, error.lineno or 1)

    def _begin(self, step: str, seconds: int) -> None:
        self.step, self.trials = step, 0
        self.tell("begin", step, seconds, None)

    def _try_all(self, step: str, names: set[str]) -> None:
        self.step, self.trials = step, 0
        for name in [name for name in self.job.inputs if name in names & SHELL.user_ns.keys()]:
            self._try(name, SHELL.user_ns[name])

    def _try(self, name: str, function: object) -> None:
        if any(function is old for old in self.tried[name]):
            return
        self.tried[name].append(function)
        self.trials += 1
        step = f"{self.step} trial {self.trials}"
        if step in self.job.lost:
            self.stuck[name].append(function)
        if any(function is old for old in self.stuck[name]):
            return
        self.tell("begin", step, TRIAL_SECONDS, name)
        result = run(find(name), function, self.job.inputs[name], ANSWER_SECONDS)
        has_passed, wants_clues = self.ask("run", name, result, _source(function))
        if has_passed:
            self.open.discard(name)
            self.definitions[name] = function
        if result.stopped:
            self.stuck[name].append(function)
        if wants_clues and f"{step} clues" not in self.job.lost:
            self.tell("begin", f"{step} clues", TRIAL_SECONDS, None)
            clues = investigate(find(name), function, ANSWER_SECONDS, result.outcomes)
            self.tell("clues", name, clues)
        self.tell("begin", self.step, STATEMENT_SECONDS, None)


def _start(code: str) -> str:
    return textwrap.shorten(code.partition("\n")[0], 70, placeholder=" …")


def _source(function: Any) -> str:
    with suppress(Exception):  # inspect raises many kinds, for what is no plain function
        return inspect.getsource(function)[:MAX_SOURCE]
    return ""
