"""Mark one notebook on one lesson: keep each answer's best verdict, and every doubt about it.

An answer that fails here is in doubt if something that it may depend on was lost, refused,
killed or deleted, if it may need a newer Python, or if its stored card says that it passed.
"""

import builtins
import re
import sys
from dataclasses import dataclass, replace

from ...checking.clues import Clues
from ...checking.decode import decode
from ...checking.exercise import Exercise, cases
from ...checking.judge import judge, not_attempted, refused, score
from ...checking.run import Run, Stop
from ...checking.verdict import Status, Verdict
from ...exercises import Lesson, by_name
from ..intake.notebooks import DEFINITION, Notebook, handed_out
from ..sandbox.confine import Limits
from ..sandbox.job import LACKING, Cell, Job, given_cell
from ..sandbox.process import CannotConfine, Loss, Lost, Process

NOTEBOOK_SECONDS, MAX_RESTARTS = 90, 30
RESPONSE = re.compile(r'respond\("\w+", ("""[^"]*"""|[^\n;]*)\)\s*')  # bears on no answer
NEW_SYNTAX = re.compile(r"""(?m)\b[ft]r?["']|(def|class) \w+\[|^type |except .*,""")
OUTSIDE_A_FUNCTION = re.compile(r"(?!def |return\b|@)\w")
NEW_FUNCTION = re.compile(r"module '(\w+)' has no attribute")


@dataclass
class Answer:
    exercise: Exercise
    verdict: Verdict
    source: str = ""  # of the function that earned the verdict
    doubt: str = ""
    run: Run | None = None
    clues: Clues | None = None

    def rank(self) -> tuple[float, bool, bool]:
        """At equal points, a verdict on a written function tells the student the most."""
        is_written = self.verdict.status != Status.NOT_ATTEMPTED
        is_function = not self.run or self.run.stopped != Stop.NOT_A_FUNCTION
        return self.verdict.score, is_written and is_function, is_written

    @property
    def name_error(self) -> str:
        outcomes = self.run.outcomes if self.run else []
        return next((one.error_text for one in outcomes if one.error == "NameError"), "")


class Marker:
    def __init__(self, notebook: Notebook, lesson: Lesson, seed: int) -> None:
        self.notebook, self.lesson, self.seed = notebook, lesson, seed
        self.answers = {one.name: Answer(one, not_attempted(one)) for one in lesson.exercises}
        self.step, self.on_trial = "", None

    def mark(self, files: dict[str, bytes], limits: Limits) -> list[Answer]:
        try:
            self._play(self._job(files), limits)
        except CannotConfine:
            raise
        except Exception as error:  # above all, a message that the student's code has tampered with
            self._doubt_all(f"its results could not be judged ({error!r:.200})")
        return [self._concluded(answer) for answer in self.answers.values()]

    def _job(self, files: dict[str, bytes]) -> Job:
        lessons = self.lesson, *self.notebook.copy_of
        given = {cell for lesson in lessons for cell in handed_out(lesson).code}
        sources = [cell for cell in self.notebook.code if not RESPONSE.fullmatch(cell)]
        setup = handed_out(self.lesson).code[:1]
        if self.notebook.code[:1] != setup:  # it was deleted, moved or changed
            sources[:0] = setup
        cells = [given_cell(source) if source in given else Cell(source) for source in sources]
        inputs = {
            exercise.name: [case.args for case in cases(exercise, self.seed)]
            for exercise in self.lesson.exercises
        }
        return Job(cells, inputs, files)

    def _play(self, job: Job, limits: Limits) -> None:
        """After a step that costs the process, start again without that step."""
        seconds_left: float = NOTEBOOK_SECONDS
        for _ in range(MAX_RESTARTS):
            self.step, self.on_trial = "", None
            process = Process(limits)
            try:
                with process:
                    process.send(job)
                    return self._listen(process, seconds_left)
            except Lost as lost:
                job.lost[self.step] = lost.loss.value
                if self.on_trial:
                    self._lose_trial(self.answers[self.on_trial], lost.loss)
            if (seconds_left := seconds_left - process.spent) <= 0:
                break
        self._doubt_all(f"it is past the limit of {NOTEBOOK_SECONDS} s or {MAX_RESTARTS} crashes")

    def _listen(self, process: Process, seconds_left: float) -> None:
        while process.spent < seconds_left:
            match process.receive():
                case ["end"]:
                    return
                case ["begin", str(step), int(seconds), on_trial]:
                    self.step, self.on_trial = step, on_trial
                    process.allow(min(seconds, seconds_left))
                case ["run", name, run, str(source)]:
                    process.send(self._take_run(self.answers[name], decode(Run, run), source))
                case ["clues", name, clues]:
                    self.answers[name].clues = decode(Clues, clues)
                case ["doubt", name, str(text)]:
                    self.answers[name].doubt = text[:300]
                case ["unparsed", name, str(cell), str(problem), int(line)]:
                    self._take_syntax_error(self.answers[name], cell, problem, line)
                case _:
                    raise Lost(Loss.MEMORY)
        raise Lost(Loss.TIME)

    def _take_run(self, held: Answer, run: Run, source: str) -> tuple[bool, bool]:
        """Returns whether the answer has passed, and whether clues are wanted."""
        for error, text in {(outcome.error, outcome.error_text) for outcome in run.outcomes}:
            is_lack = issubclass(getattr(builtins, error, object), LACKING)
            if is_lack or self._may_be_new_function(text):
                held.doubt = f"it raised {error}: {text}"
        if run == held.run:
            return bool(held.verdict), False
        is_kept = self._keep(held, score(held.exercise, run, self.seed), source, run)
        is_wrong = held.verdict.status == Status.FAILED and not run.stopped
        return bool(held.verdict), is_kept and is_wrong

    def _keep(self, held: Answer, verdict: Verdict, source: str, run: Run | None = None) -> bool:
        if Answer(held.exercise, verdict, run=run).rank() < held.rank():
            return False
        held.verdict, held.source, held.run, held.clues = verdict, source, run, None
        return True

    def _lose_trial(self, held: Answer, loss: Loss) -> None:
        if loss == Loss.CRASH:  # as it would have ended a kernel
            self._take_run(held, Run(stopped=Stop.CRASHED), held.source)
        else:
            held.doubt = loss.value

    def _take_syntax_error(self, held: Answer, cell: str, problem: str, line: int) -> None:
        described = f"line {line}: {problem}"
        if cell not in self.notebook.unparsed and self._may_be_newer(NEW_SYNTAX.search(cell)):
            held.doubt = f"it may need a newer Python ({described})"
        elif OUTSIDE_A_FUNCTION.match("\n".join(cell.split("\n")[line - 1 :])):
            held.doubt = f"its cell has a syntax error in other code ({described})"
        if held.exercise.name in DEFINITION.findall(cell):
            message = f"Your function's cell has a syntax error, so it never ran ({described})."
            self._keep(held, refused(held.exercise, "Syntax error", message), cell)

    def _may_be_new_function(self, error_text: str) -> bool:
        missing = NEW_FUNCTION.match(error_text)
        return bool(missing and missing[1] in sys.stdlib_module_names and self._may_be_newer(True))

    def _may_be_newer(self, sign: object) -> bool:
        """Colab stores no version, and then a sign in the code has to do."""
        written_with = self.notebook.python
        return bool(sign) if written_with is None else written_with > sys.version_info.minor

    def _doubt_all(self, doubt: str) -> None:
        for answer in self.answers.values():
            answer.doubt = doubt

    def _concluded(self, answer: Answer) -> Answer:
        name, verdict = answer.exercise.name, answer.verdict
        if verdict.status == Status.NOT_ATTEMPTED:
            message = f"No answer called `{name}` was found, or it still has its `raise` line."
            verdict = replace(verdict, message=message)
        elif answer.run and not verdict:
            verdict = judge(answer.exercise, answer.run, self.seed, answer.clues)
        loses_points = not verdict and verdict.max_score > 0
        doubt = (answer.doubt or self._on_the_page(answer)) if loses_points else ""
        return Answer(answer.exercise, verdict, answer.source, doubt)

    def _on_the_page(self, answer: Answer) -> str:
        """A doubt that comes from what the file shows, or no longer shows."""
        notebook, name = self.notebook, answer.exercise.name
        own_in_prose = notebook.functions_in_prose - handed_out(self.lesson).functions_in_prose
        is_mentioned = name in notebook.names or any(f"`{name}(" in text for text in notebook.prose)
        if name in notebook.passed:
            return "its stored card says that it passed"
        if answer.name_error and name not in notebook.failed:
            return f"a deleted cell may have set what it lacks ({answer.name_error})"
        if name in dict(own_in_prose):
            return "it is defined in a Markdown or raw cell, which does not run"
        own_names = notebook.own_names - by_name().keys()
        lookalikes = sorted(own for own in own_names if f"_{name}_" in f"_{own}_")
        if lookalikes and answer.verdict.status == Status.NOT_ATTEMPTED:
            return f"the notebook defines `{lookalikes[0]}`, and never checks it"
        if self.lesson in notebook.copy_of and not is_mentioned and not answer.run:
            return "this copy of the lesson does not have the exercise"
        return ""
