"""Choose a paper's kinds of question, and draw each version's numbers."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import cycle
from random import Random
from string import ascii_uppercase as LETTERS

from .item import Item, Kind, Kinds

MIX = ("calculate", "interpret", "calculate", "debug", "calculate")
REDRAWS = 40


@dataclass(frozen=True)
class Question:
    lesson: str
    versions: dict[str, Item]  # by letter


@dataclass(frozen=True)
class Quiz:
    seed: int
    code: str  # printed on every page, to match papers with their mark scheme
    letters: str
    questions: list[Question]


def compose(lessons: Mapping[str, Kinds], count: int, versions: int, seed: int) -> Quiz:
    """Every version has the same kinds in the same order, so that all are equally hard."""
    rng = Random(seed)
    letters = LETTERS[:versions]
    questions = [
        Question(number, _versions(kind, letters, Random(f"{seed} {number} {kind.__name__}")))
        for number, kind in _choose(lessons, count, rng)
    ]
    return Quiz(seed, f"{rng.randrange(10_000):04}", letters, questions)


def _choose(lessons: Mapping[str, Kinds], count: int, rng: Random) -> list[tuple[str, Kind]]:
    """The lessons take turns, and each gives the sort of question that the mix calls for."""
    unused = {number: kinds.all for number, kinds in lessons.items()}
    turns = cycle(rng.sample(list(lessons), len(lessons)))
    chosen = []
    for place in range(count):
        number = next(number for number in turns if unused[number])
        wanted = getattr(lessons[number], MIX[place % len(MIX)])
        fitting = [kind for kind in unused[number] if kind in wanted]
        kind = rng.choice(fitting or unused[number])
        unused[number].remove(kind)
        chosen.append((number, kind))
    return chosen


def _versions(kind: Kind, letters: str, rng: Random) -> dict[str, Item]:
    """Each version's answer differs from the three before it, as far as the kind allows."""
    items: list[Item] = []
    for letter in letters:
        near = items[-3:]
        if letter == letters[-1]:  # along a row, the first version comes next
            near = [*near[:-1], *items[:1], *near[-1:]]
        items.append(_fresh(kind, rng, [item.answer for item in near]))
    return dict(zip(letters, items, strict=True))


def _fresh(kind: Kind, rng: Random, earlier: list[str]) -> Item:
    """A draw with a new answer or, failing that, the farthest: `earlier` ends with the nearest."""
    repeats = []
    for _ in range(REDRAWS):
        item = kind(rng)
        if item.answer not in earlier:
            return item
        repeats.append(item)
    latest_first = earlier[::-1]
    return max(repeats, key=lambda item: latest_first.index(item.answer))
