"""Find out why an answer fails, by running it further. Nothing here bears on a score."""

import builtins
import dis
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from types import FunctionType
from typing import Any

import numpy as np

from .evidence import Attempt, Evidence, distance
from .exercise import LARGE, Exercise, cases
from .kinds import PLAIN
from .outcome import Outcome, broke, call, identical
from .run import Run, call_each, run, silenced
from .search import Repair, Search, State
from .source import Listing, Origin, codes, is_own, reached, read, text
from .trace import Trace, quoted
from .watch import Leash, OutOfTime, Watch


@dataclass
class Spot:
    """A place in the student's code to look at."""

    listing: Listing
    lines: list[int]
    name: str = ""  # of the kind of mistake, if that is known
    words: str = ""

    @property
    def line(self) -> int:
        return self.lines[0]


@dataclass
class Clues:
    spots: list[Spot] = field(default_factory=list)
    mended: list[Outcome] = field(default_factory=list)  # with the first spot put right
    halfway: bool = False  # that helps only together with the second
    raised_at: Spot | None = None  # its words describe the operands
    reads: str = ""  # a notebook variable that the result depends on
    unused: int | None = None  # the position of a parameter that it never reads
    is_draft: bool = False  # a bug hunt's, which acts as given and calls the same functions
    earlier: str = ""  # the student's earlier answer that is at fault; the other clues are about it
    earlier_run: Run | None = None


def investigate(
    exercise: Exercise, function: object, seconds: float, outcomes: Sequence[Outcome] = ()
) -> Clues:
    """Uses only the public cases, and runs them unless their `outcomes` are given.

    Whatever goes wrong on the way, the clues so far are returned.
    """
    clues = Clues()
    with suppress(Exception, OutOfTime), silenced():
        if isinstance(function, FunctionType):
            outcomes = outcomes or _outcomes(exercise, function, seconds)
            _gather(clues, Evidence.of(exercise, outcomes), function, seconds)
    return clues


def _outcomes(exercise: Exercise, function: FunctionType, seconds: float) -> list[Outcome]:
    return call_each(Watch(seconds).over(function), [case.args for case in cases(exercise)])


def _gather(clues: Clues, evidence: Evidence, function: FunctionType, seconds: float) -> None:
    exercise, names, namespace = evidence.exercise, reached(function), function.__globals__
    sound = []  # earlier answers that pass their own checks, and so need no search
    for helper in (one for one in exercise.uses if is_own(names.get(one.name), namespace)):
        result = run(helper, names[helper.name], [case.args for case in cases(helper)], seconds)
        theirs = Evidence.of(helper, result.outcomes)
        if not any(theirs.faults):
            sound.append(names[helper.name])
            continue
        with _swapped(namespace, helper.name, helper.solution):
            mended = Evidence.of(exercise, _outcomes(exercise, function, seconds))
        if mended.faults < evidence.faults:
            clues.earlier, clues.earlier_run = helper.name, result
            return _gather(clues, theirs, names[helper.name], seconds)
    if exercise.draft and _vocabulary(function) == _vocabulary(exercise.draft):
        clues.is_draft = all(_alike(*pair) for pair in evidence.beside_draft())
    if clues.is_draft:
        return
    clues.reads = _variable_read(function, evidence.attempts[0], Watch(seconds))
    clues.unused = _unused(function)
    if program := read(function, but_not=sound):
        # Large cases cost most of the time, and seldom tell two edits apart.
        needed = [*evidence.ordinary, *evidence.focus]
        kept = [a for a in evidence.attempts if a.case.numbers <= LARGE or a in needed]
        _locate(clues, State(exercise, kept, program, Leash(seconds)))


def _alike(answer: Attempt, draft: Attempt) -> bool:
    ours, theirs = draft.outcome, answer.outcome
    same_numbers = identical(theirs, ours) or distance(answer.case, theirs, ours) < 1e-9
    both_break = broke(theirs) and broke(ours)
    return (same_numbers or both_break) and theirs.changed == ours.changed


def _variable_read(function: FunctionType, attempt: Attempt, watch: Watch) -> str:
    """A notebook variable without which the attempt turns out otherwise."""
    for name, value in reached(function).items():
        if isinstance(value, np.ndarray | list) or (isinstance(value, int) and value > 1):
            with _swapped(function.__globals__, name, None):
                if not identical(call(watch.over(function), attempt.case.args), attempt.outcome):
                    return name
    return ""


def _vocabulary(function: Any) -> set[str]:
    """The functions and methods that it names, which printing and renaming do not change."""
    names = {name for code in codes(function.__code__) for name in code.co_names}
    return names - vars(builtins).keys() - {"np", "reference", "shape"}


@contextmanager
def _swapped(namespace: dict[str, Any], name: str, stand_in: object) -> Iterator[None]:
    original = namespace[name]
    try:
        namespace[name] = stand_in
        yield
    finally:
        namespace[name] = original


def _unused(function: FunctionType) -> int | None:
    """The position of the first parameter that is never read."""
    code = function.__code__
    steps = [step for step in dis.get_instructions(code) if "LOAD_FAST" in step.opname]
    used = {*code.co_cellvars, *np.hstack([(), *(step.argval for step in steps)])}
    return next((at for at in range(code.co_argcount) if code.co_varnames[at] not in used), None)


def _spot(origin: Origin, piece: str = "", words: str = "") -> Spot:
    return Spot(origin.listing, origin.numbers(piece), words=words)


def _locate(clues: Clues, state: State) -> None:
    """What the trace shows comes first, so that it stands if the search finds nothing."""
    trace, origins, outcome = state.trace, state.program.origins, state.probe.outcome
    if trace.changes_input is not None and state.ordinary_holds:
        clues.spots = [_spot(origins[trace.changes_input])]
        return
    if clues.reads:
        uses = [node for node in trace.nodes.values() if getattr(node, "id", "") == clues.reads]
        clues.spots = [_spot(origins[node.lineno - 1]) for node in uses[:1]]
        return
    if outcome.error:
        others = [a.case for a in state.focus if a.case.sizes != trace.case.sizes]
        smallest = min(others, key=lambda case: case.bulk, default=trace.case)
        operands = trace.shapes(trace.failing, Trace(state.program, smallest, state.leash))
        clues.raised_at = _spot(origins[trace.row], text(trace.failing), operands)
        clues.spots = [replace(clues.raised_at, words="")]
    elif broke(outcome) and trace.not_finite:
        piece = text(trace.not_finite)
        words = f"{quoted(piece)} is where NaN or infinity first appears"
        clues.spots = [_spot(origins[trace.not_finite.lineno - 1], piece, words)]
    repairs = Search(state).repairs()
    clues.spots = list(map(_repaired, repairs)) or clues.spots
    if repairs and _leaves_another_mistake(*repairs):
        between = repairs[0].after
        outcomes = {a.case: a.outcome for a in between.attempts}
        clues.mended = [outcomes.get(case, case.expected) for case in cases(state.exercise)]
        clues.halfway = between.faults >= state.faults


def _repaired(repair: Repair) -> Spot:
    edit, origins = repair.edit, repair.before.program.origins
    spot = _spot(origins[edit.row], edit.piece)
    if edit.twin:
        spot.lines += origins[edit.twin.row].numbers(edit.twin.piece)
    # A piece that an earlier edit has touched would give that edit away.
    as_written = text(origins[edit.row].statement)
    if repair.explains and edit.piece in as_written:
        place = f" in {quoted(edit.within)}" if edit.within and edit.within in as_written else ""
        spot.name = edit.kind.name.replace("_", " ").capitalize()
        spot.words = edit.kind.words.format(quoted(edit.piece) + place)
    return spot


def _leaves_another_mistake(first: Repair, second: Repair | None = None) -> bool:
    """What is still wrong after `first` is the student's doing, and not that edit's."""
    if second and second.edit.row != first.edit.row:
        return True
    is_plain = first.explains and (first.edit.kind.cost == 1 or first.edit.kind in PLAIN)
    return is_plain and any(first.after.faults) and first.after.faults < first.before.faults
