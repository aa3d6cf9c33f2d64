"""What marking a student gives."""

from dataclasses import dataclass, field

from ...checking.verdict import Status
from ...exercises import Lesson
from .. import Review
from ..intake.layouts import Upload
from ..intake.notebooks import Notebook
from .answers import Answer

Found = dict[Upload, Notebook]


@dataclass
class Work:
    """One notebook, marked on one lesson."""

    upload: Upload
    notebook: Notebook
    answers: list[Answer]
    is_copy: bool  # of the lesson, and not another notebook with some of its answers

    @property
    def score(self) -> float:
        return round(sum(answer.verdict.score for answer in self.answers), 2)

    @property
    def is_full(self) -> bool:
        return all(answer.verdict for answer in self.answers)

    @property
    def doubts(self) -> str:
        doubted = {one.exercise.name: one.doubt for one in self.answers if one.doubt}
        return "; ".join(f"{name} does not pass here, but {why}" for name, why in doubted.items())

    @property
    def is_untouched(self) -> bool:
        statuses = {answer.verdict.status for answer in self.answers}
        return statuses == {Status.NOT_ATTEMPTED} and not self.doubts


@dataclass
class Marks:
    counted: dict[Lesson, Work] = field(default_factory=dict)
    absent: list[Lesson] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    alerts: list[str] = field(default_factory=list)  # notes that the instructor should not miss
    causes: list[Review] = field(default_factory=list)

    @property
    def score(self) -> float | None:
        return None if self.causes else self.so_far

    @property
    def so_far(self) -> float:
        return round(sum(work.score for work in self.counted.values()), 2)
