"""Follow a notebook's plan in a child process, and keep the best verdict on each answer."""

from collections import deque
from dataclasses import replace
from typing import Any

from ..checking.exercise import cases
from ..checking.judge import judge, not_attempted, refused
from ..checking.run import Run
from ..checking.verdict import Status, Verdict
from ..exercises import Lesson
from . import Ungradable
from .child import NOTEBOOK_SECONDS
from .plan import Trial, plan
from .process import Lost, Process, decode
from .reading import Notebook
from .statements import Statement

MAX_RESTARTS = 30
UNAVAILABLE = ("ImportError", "ModuleNotFoundError", "FileNotFoundError")  # what the student's machine may have had
# At equal points, any other verdict tells the student more than one of these, which are listed worst first.
VAGUE = ["", "Not a function", "Calls a ready-made answer", "Undefined name", "Calls an unwritten function"]


class Session:
    def __init__(self, notebook: Notebook, lesson: Lesson, seed: int, confined: bool) -> None:
        self.notebook, self.lesson, self.seed, self.confined = notebook, lesson, seed, confined
        self.best = {
            e.name: replace(not_attempted(e), message=f"No answer called `{e.name}` was found.")
            for e in lesson.exercises
        }
        self.doubts: dict[str, str] = {}  # exercise -> why its failure may be this machine's doing
        self.missing: dict[str, str] = {}  # name -> why the statement that should have defined it could not
        self.done: list[Statement] = []
        self.tried: dict[tuple[str, bool], int] = {}  # answer -> how many statements had run when it was last tried
        self.stuck: set[str] = set()  # exercises whose latest definition hung or crashed
        self.process: Process | None = None
        self.spent, self.restarts = 0.0, 0

    def verdicts(self) -> list[Verdict]:
        steps = plan(self.notebook.cells, self.lesson)
        try:
            early = self._follow(steps)
            # Cells that stand above what they need were run in another order. Give them a second turn.
            if any(statement.binds for statement in early):
                self._follow([*early, *(step for step in steps if isinstance(step, Trial))])
        finally:
            self._stop()
        for name, doubt in self.doubts.items():
            if not self.best[name]:
                raise Ungradable(f"has an answer to {name} that cannot be run here: {doubt}")
        return list(self.best.values())

    def _follow(self, steps: list[Statement | Trial]) -> list[Statement]:
        """Returns the statements that met an undefined name."""
        early = []
        ahead = deque(steps)
        while any(isinstance(step, Trial) and not self.best[step.exercise.name] for step in reversed(ahead)):
            step = ahead.popleft()
            if isinstance(step, Trial):
                self._try(step)
            elif step.syntax_error:
                self._note_syntax_error(step)
            elif self._execute(step) == "NameError":
                early.append(step)
        return early

    def _execute(self, statement: Statement) -> str:
        try:
            kind, text = self._ask("execute", statement.code, statement.line)
            self.done.append(statement)
        except Lost as cause:  # the notebook goes on as if the statement were not there
            kind, text = "lost", f"an import was given up ({cause})"
        if kind in UNAVAILABLE or (kind and statement.code.startswith(("import ", "from "))):
            self.missing.update(dict.fromkeys(statement.binds or ["*"] * (kind == "ImportError"), text or kind))
        return kind

    def _try(self, trial: Trial) -> None:
        exercise, name = trial.exercise, trial.exercise.name
        if self.best[name] or self.tried.get((name, trial.was_checked)) == len(self.done):
            return
        last = self.done[-1] if self.done else Statement("")
        if name in self.stuck and not (trial.is_new or (last.is_definition and last.binds & trial.needs)):
            return
        self.tried[name, trial.was_checked] = len(self.done)
        try:
            reply = self._ask("try", name, trial.was_checked, [case.args for case in cases(exercise, self.seed)])
            run = decode(reply) if reply else None
        except Lost as cause:
            run = Run(stopped=str(cause))
        for need in trial.needs & self.missing.keys() if run or not trial.was_checked else ():
            self.doubts[name] = self.missing[need]
        if run is None:
            return
        if run.stopped in ("too slow", "crashed") or any(o.error == "MemoryError" for o in run.outcomes):
            self.stuck.add(name)
            self._stop()  # it may have left the memory full
        for outcome in run.outcomes:
            if outcome.error in UNAVAILABLE:
                self.doubts[name] = outcome.error_text
        self._keep(judge(exercise, run, self.seed), trial.is_new)

    def _note_syntax_error(self, statement: Statement) -> None:
        for exercise in self.lesson.exercises:
            if exercise.name in statement.binds:
                message = f"Your function has a syntax error, so it was never defined ({statement.syntax_error})."
                self._keep(refused(exercise, "Syntax error", message), is_new=True)
                if self.notebook.newer_python:
                    self.doubts[exercise.name] = f"it may need a newer Python ({statement.syntax_error})"

    def _keep(self, verdict: Verdict, is_new: bool) -> None:
        def rank(v: Verdict) -> tuple[float, int]:
            return v.score, VAGUE.index(v.mistake) if v.mistake in VAGUE else len(VAGUE)

        held = self.best[verdict.exercise]
        if verdict.status == Status.NOT_ATTEMPTED:
            verdict = replace(verdict, message="The function still raises `NotImplementedError`.")
        if rank(verdict) > rank(held) or (rank(verdict) == rank(held) and is_new):
            self.best[verdict.exercise] = verdict

    def _ask(self, *request: object) -> Any:
        if self.spent + (self.process.spent if self.process else 0) > NOTEBOOK_SECONDS or self.restarts > MAX_RESTARTS:
            raise Ungradable(f"is past the limit of {NOTEBOOK_SECONDS} seconds or {MAX_RESTARTS} crashes")
        while not self.process:
            self._start()
        try:
            return self.process.ask(*request)
        except Lost:
            self._stop()
            raise

    def _start(self) -> None:
        """A new process, brought to where the last one was."""
        self.process = Process(self.confined)
        self.restarts += 1
        for statement in self.done:
            try:
                self._ask("execute", statement.code, statement.line)
            except Lost:
                self.done.remove(statement)
                return

    def _stop(self) -> None:
        if self.process:
            self.spent += self.process.spent
            self.process.close()
            self.process = None
