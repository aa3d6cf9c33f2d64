"""Look for the smallest edits that make the student's own program right.

Effort is counted in steps, not in seconds, so that the same answer always gets the same message.
"""

import ast
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .edits import Edit, edits
from .evidence import Attempt, Evidence, faults, modelled
from .exercise import Case
from .kinds import GROSS, MAKESHIFT, Kind
from .outcome import broke, call, identical
from .source import Program
from .trace import Trace
from .watch import Leash, OutOfTime

EFFORT = 70_000  # steps in all, where compiling and comparing count too
FOR_A_SECOND = 20_000  # of those are kept for a second mistake
CHARACTERS_PER_STEP, STEPS_PER_CASE = 5, 30
STEPS_FOR_ONE, STEPS_FOR_ALL = 3_000, 30_000  # on one case and on all: more is an endless loop
FOLLOWED_UP = 2  # first edits that get a second


def _improves(old: list[int], new: list[int]) -> bool:
    """The most basic fault shrinks, and nothing more basic has been broken for it."""
    level = next(at for at, count in enumerate(old) if count) + 1
    harmless = level == 1 or all(now <= then for now, then in zip(new, old, strict=True))
    return harmless and new[:level] < old[:level]


@dataclass
class State(Evidence):
    """A program, and how it does on all the public cases."""

    program: Program
    leash: Leash

    @cached_property
    def probe(self) -> Attempt:
        changing = [a for a in self.attempts if a.outcome.changed]
        return self.example(changing if self.ordinary_holds else ())

    @cached_property
    def is_known(self) -> bool:
        """It acts as one of the catalogue's wrong functions."""
        return bool(self.focus) and any(rule(self) for rule in self.likes)

    @property
    def is_numerical(self) -> bool:
        """The method is right, and only precision, overflow or storage spoils it."""
        probe = self.probe
        is_unusual = probe.batch.dtype.kind == "i" or probe.case.is_extreme
        is_spoiled = is_unusual or broke(probe.outcome) or not probe.wrong
        return self.ordinary_holds and probe.fits and is_spoiled

    @cached_property
    def trace(self) -> Trace:
        return Trace(self.program, self.probe.case, self.leash.allow(STEPS_FOR_ALL))


@dataclass
class Repair:
    edit: Edit
    before: State
    after: State
    explains: bool = True  # not if it only gets past an exception, or helps another edit along

    def left_to_do(self) -> tuple[list[int], int]:
        return self.after.faults, sum(a.wrong for a in self.after.attempts)

    def only_hides(self) -> bool:
        """It works on some inputs, perhaps by keeping them from a known mistake further down."""
        line = self.before.program.origins[self.edit.row].statement
        is_last_step = isinstance(line, ast.Return) and not isinstance(line.value, ast.Name)
        is_partial = self.edit.kind in MAKESHIFT and any(self.after.faults)
        return is_partial and not is_last_step and self.before.is_known


class Trial(NamedTuple):
    edit: Edit
    attempt: Attempt  # on the probe


class Search:
    def __init__(self, start: State) -> None:
        self.start, self.leash, self.effort = start, start.leash, 0
        self.trials: list[Trial] = []  # of the latest `_one_edit`

    def repairs(self) -> list[Repair]:
        """One or two, which put at least the most basic fault right."""
        probe = self.start.probe
        unedited = self._attempts(self.start.program, [probe.case])
        if faults(unedited) != faults([probe]):
            return []  # the fault is not in the text: it may be state between calls
        first = self._one_edit(self.start)
        if not first:
            return self._guard() or self._two_edits()
        second = self._one_edit(first.after) if any(first.after.faults) else None
        return [first, second] if second else [first]

    def _attempts(self, program: Program, among: Sequence[Case]) -> list[Attempt]:
        """None at all if the program cannot be defined or does not end, or the effort is spent."""
        if self.effort > EFFORT:
            return []
        before, found = self.leash.steps, []
        self.leash.allow(STEPS_FOR_ALL if len(among) > 1 else STEPS_FOR_ONE)
        with suppress(Exception, OutOfTime):
            function = self.leash.over(program.define())
            found = [Attempt(case, call(function, case.args, [])) for case in among]
        compiling = sum(map(len, program.rows)) // CHARACTERS_PER_STEP
        self.effort += self.leash.steps - before + compiling + STEPS_PER_CASE * len(among)
        return found

    def _after(self, state: State, edit: Edit) -> State | None:
        program = state.program.edited(edit.changes)
        attempts = self._attempts(program, [a.case for a in state.attempts])
        return replace(state, attempts=attempts, program=program) if attempts else None

    def _one_edit(self, state: State, last_cost: float = math.inf) -> Repair | None:
        """The cheapest edit that mends all, or else the one that mends most."""
        probe, on_probe = state.probe, faults([state.probe])
        helpful: list[Repair] = []
        self.trials = []
        for edit in edits(state.trace, passed_over=GROSS if state.is_numerical else ()):
            if self.effort > EFFORT or edit.kind.cost > last_cost:
                break
            if helpful and (edit.twin or self.effort > EFFORT - FOR_A_SECOND):
                break
            tried = self._attempts(state.program.edited(edit.changes), [probe.case])
            self.trials += [Trial(edit, attempt) for attempt in tried]
            if not tried or not _improves(on_probe, faults(tried)):
                continue
            after = self._after(state, edit)
            if not after or not _improves(state.faults, after.faults):
                continue
            repair = Repair(edit, state, after, after.ordinary_holds or not probe.outcome.error)
            if repair.only_hides():
                continue
            if not any(after.faults):
                return repair
            helpful.append(repair)
            if after.ordinary_holds:
                last_cost = min(last_cost, edit.kind.cost + 1)
            elif any(faults(tried)):
                on_probe = faults(tried)  # only a better one is worth running on all cases
        return min(helpful, key=Repair.left_to_do, default=None)

    def _guard(self) -> list[Repair]:
        """An epsilon or a clip that decides a wrong result, even if it only hides a worse one."""
        start = self.start
        for edit, attempt in self.trials if start.ordinary_holds else []:
            is_guard = edit.kind is Kind.EPSILON_OR_CLIP
            if is_guard and not identical(attempt.outcome, start.probe.outcome):
                after = self._after(start, edit)
                if after and after.ordinary_holds:
                    return [Repair(edit, start, after)]
        return []

    def _two_edits(self) -> list[Repair]:
        start = self.start
        if not start.focus or start.is_known:
            return []  # it is one mistake, and two lines that make up for it would mislead
        for edit in self._most_promising()[:FOLLOWED_UP]:
            between = self._after(start, edit)
            second = between and between.focus and self._one_edit(between, last_cost=3)
            if not second or not _improves(start.faults, second.after.faults):
                continue
            if start.ordinary_holds:  # the second only makes up for what the first took away
                return [Repair(edit, start, second.before, explains=False)]
            kinds = {edit.kind, second.edit.kind}
            if kinds <= MAKESHIFT and edit.row != second.edit.row:
                continue  # together they are another method, and point at no fault
            plain = not kinds & MAKESHIFT
            return [Repair(edit, start, second.before, plain), replace(second, explains=plain)]
        return []

    def _most_promising(self) -> list[Edit]:
        """First the edits that lead to a known mistake, and then those that come closest."""
        probe = self.start.probe
        models = [modelled(one, probe.case) for rule in self.start.likes for one in rule.each_model]
        known = {_fingerprint(a) for a in models if not broke(a.outcome)}
        distinct: dict[str, Trial] = {}
        for trial in self.trials:
            if trial.edit.kind is not Kind.MISSING_TERM and not trial.edit.twin:
                distinct.setdefault(_fingerprint(trial.attempt), trial)
        distinct.pop(_fingerprint(probe), None)

        def rank(key: str) -> tuple[bool, bool, float]:
            edit, attempt = distinct[key]
            is_guess = key not in known or edit.kind in MAKESHIFT
            return is_guess, bool(attempt.outcome.error), _remoteness(attempt)

        return [distinct[key].edit for key in sorted(distinct, key=rank)]


def _fingerprint(attempt: Attempt) -> str:
    rounded = attempt.got.round(9) + 0  # -0.0 becomes 0.0
    return f"{attempt.outcome.error_text}{attempt.outcome.shapes}{rounded.tobytes().hex()}"


def _remoteness(attempt: Attempt) -> float:
    """Small if the result is all but proportional to the right one."""
    got, wanted = attempt.got, attempt.expected
    if not attempt.fits or broke(attempt.outcome) or not got.any():
        return math.inf
    if got.size == 1:
        log_ratio = abs(np.log(abs(got / wanted)))
        return min(abs(log_ratio - np.log([1, *attempt.batch.shape])))
    return 1 - abs(got @ wanted) / np.linalg.norm(got) / np.linalg.norm(wanted)
