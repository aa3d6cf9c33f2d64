"""Put the rules' words and the clues' lines together into one message."""

import textwrap
from collections.abc import Iterable
from dataclasses import replace

from . import contract, precision, symptoms
from .clues import Clues, Spot
from .evidence import Diagnosis, Evidence, Rule

MAX_MESSAGE = 500
SYMPTOMS: list[Rule] = [contract.wrong_shape, symptoms.constant_ratio, precision.slightly_off]
SYMPTOMS += [precision.overflows, contract.wrong_type]


def explain(e: Evidence, clues: Clues) -> Diagnosis:
    spot, second, *_ = [*clues.spots, None, None]
    mended = Evidence.of(e.exercise, clues.mended)
    first = _describe(replace(e, leave_aside=mended.wrong_parts), clues, spot)
    message = first.message
    if second and _place(e, second) not in message:
        message += f" Look at {_place(e, second)} too."
    # A rule that fits the whole answer leaves nothing to say about a state on the way.
    is_complete = clues.halfway and _named(e, clues)
    if clues.mended and not is_complete and (rest := _what_is_left(mended, second)):
        both = f"{first.message} There is a second mistake. {rest.message}"
        if len(both) <= MAX_MESSAGE and (second or rest.name != first.name):
            message = both
    return replace(first, message=textwrap.shorten(message, MAX_MESSAGE, placeholder="…"))


def _what_is_left(mended: Evidence, spot: Spot | None) -> Diagnosis | None:
    has_words = (spot and spot.words) or _named(mended, Clues())
    return _describe(mended, Clues(), spot) if has_words else None


def _describe(e: Evidence, clues: Clues, spot: Spot | None) -> Diagnosis:
    """A rule that knows the mistake has the best words. Next come the symptom and the edit's."""
    named = _named(e, clues)
    seen = named or _first(e, SYMPTOMS) or symptoms.observed(e, briefly=bool(spot))
    name, message = seen.name, seen.message
    if not named and seen.example and seen.example.outcome.error:
        message = symptoms.scope(e) + contract.exception_in_words(seen.example, clues.raised_at)
    if spot and spot.words and not named:
        name = spot.name or name
        stop = "" if spot.words.endswith("?") else "."
        message += f" On {_place(e, spot)}, {spot.words}{stop}"
    elif spot and f"line {spot.line}" not in message:
        message += f" Look at {_place(e, spot)}."
    return Diagnosis(name, message, seen.example)


def _place(e: Evidence, spot: Spot) -> str:
    elsewhere = "" if spot.listing.name == e.exercise.name else f" of `{spot.listing.name}`"
    return f"line {spot.line}{elsewhere}"


def _first(e: Evidence, rules: Iterable[Rule]) -> Diagnosis | None:
    return next(filter(None, (rule(e) for rule in rules)), None)


def _named(e: Evidence, clues: Clues) -> Diagnosis | None:
    """The most basic mistakes first."""
    rules: list[Rule] = [contract.wrong_signature, contract.missing_return]
    if e.ordinary_holds:
        rules.append(contract.changes_input)
    if not e.focus:
        return _first(e, [*rules, contract.wrong_type])
    rules += [contract.cannot_run, lambda e: contract.reads_variable(e, clues.reads)]
    rules += [precision.rounds, *e.exercise.mistakes]
    rules += [lambda e: symptoms.ignores_argument(e, clues.unused), symptoms.misreads_argument]
    rules += [precision.depends_on_storage]
    return _first(e, rules)
