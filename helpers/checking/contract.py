"""Rules for breaches of what all exercises share: signature, type, shape, purity, no exception."""

import re

from .clues import Spot
from .evidence import Attempt, Diagnosis, Evidence


def wrong_signature(e: Evidence) -> Diagnosis | None:
    if any(a.outcome.error != "TypeError" or a.outcome.error_in for a in e.attempts):
        return None
    usage = f"{e.exercise.name}({', '.join(e.exercise.parameters)})"
    said = e.attempts[0].outcome.error_text
    message = f"Your function cannot be called as `{usage}`. Check its `def` line: {said}."
    return e.found("Wrong parameters", message)


def missing_return(e: Evidence) -> Diagnosis | None:
    nothing = [a for a in e.focus if a.outcome.form == "None" and a.mistyped]
    message = (
        "Your function returns None. Is a `return` missing, or inside a branch that this input "
        "does not take? Printing a result, or leaving it on the last line, does not hand it back."
    )
    return e.found("No return", message, nothing) if nothing else None


def remembers(e: Evidence) -> Diagnosis:
    message = (
        "The same input gave two different results, so your function depends on an earlier call "
        "or on chance. Look for state that survives between calls: a default list, a cached array "
        "or a notebook variable that it changes, or an `np.empty` array that is not filled."
    )
    return e.found("Depends on an earlier call", message, e.attempts[:1])


def reads_variable(e: Evidence, name: str) -> Diagnosis | None:
    message = (
        f"Your result depends on the notebook's global variable `{name}`, which stays the same "
        "when the check passes other inputs. Take values and sizes from the arguments."
    )
    return e.found("Reads a notebook variable", message) if name else None


def changes_input(e: Evidence) -> Diagnosis | None:
    if changing := [a for a in e.attempts if a.outcome.changed]:
        name = e.exercise.parameters[changing[0].outcome.changed[0]]
        message = (
            f"Your function changes its input `{name}` in place, so the caller's data is "
            "different afterwards. `-=`, `out=` and assigning to entries write into an array; "
            "`np.asarray`, slices and the rows of a loop are the caller's own array, not a copy."
        )
        return e.found("Changes its input", message, changing)
    sharing = [a for a in e.attempts if a.outcome.aliased]
    message = (
        "Your result shares its memory with an input or with an earlier result, so changing one "
        "would change the other. Return a new array from every call."
    )
    return e.found("Does not return a new array", message, sharing) if sharing else None


def wrong_type(e: Evidence) -> Diagnosis | None:
    if not (others := [a for a in e.focus or e.attempts if a.mistyped]):
        return None
    got, wanted = others[0].outcome.form, others[0].case.expected.form
    if got == wanted:
        got, wanted = "floats or booleans", "integers"
    number = "an integer" if e.exercise.integers else "a Python float"
    wanted = {"a number": number, "an array": "a plain NumPy array"}.get(wanted, wanted)
    message = f"Wrong type: your function returns {got}, and the exercise asks for {wanted}."
    if not any(a.inaccurate for a in others):
        message += " The numbers are right: convert the result before you return it."
    return e.found("Wrong type", message, others)


def wrong_shape(e: Evidence) -> Diagnosis | None:
    misfits = [a for a in e.focus if a.outcome.shapes not in ([], a.case.expected.shapes)]
    if not misfits:
        return None
    example = e.example(misfits)
    if len(example.outcome.shapes) != len(example.case.expected.shapes):
        return wrong_type(e)
    at = e.wrong_parts[0]
    got, wanted = example.outcome.shapes[at], example.case.expected.shapes[at]
    if got == wanted:
        return None
    name, cause = "Wrong shape", ""
    if len(example.batch) == 1 and wanted == [1, *got]:
        name, cause = "Drops the batch axis", " A batch of one row is still a batch."
    elif got == [*wanted, 1] or got == [1, *wanted]:
        name, cause = "Keeps an extra axis", " An axis of length 1 is left over."
    elif got == wanted[::-1]:
        name, cause = "Transposed result", " Rows and columns have changed places."
    message = f"Your {e.part(at)} {_in_words(got)}, but the expected one {_in_words(wanted)}."
    return e.found(name, message + cause, [example])


def _in_words(shape: list[int]) -> str:
    return f"has shape {tuple(shape)}" if shape else "is a single number"


ADVICE = {  # a pattern in an exception's "class: text" -> "Mistake: what the exception means"
    "NotImplementedError": "Partly written: That part is not written yet.",
    "^NameError": "Undefined name: Check the spelling. If this notebook defines it, run that cell. "
    "What you wrote in another lesson's notebook is unknown here until you copy it in.",
    "Cannot cast ufunc": "In-place arithmetic on integers: An integer array cannot hold fractions, "
    "so `/=`, `-=` or `out=` fails on it.",
    "NoneType": "Uses None: A value here is None: it was never set, or it comes from a call that "
    "returns nothing.",
}
PLAINER = {  # NumPy's words, whose advice is for other situations -> ours
    "truth value of an array": "one True or False is needed, but there is a whole array of them",
    "not (be )?broadcast|non-broadcastable": "the shapes do not line up",
    "^matmul: Input operand 1 has a mismatch|not aligned": "the inner sizes of a product differ",
    "with a sequence|can be converted to Python scalars": "an array is given where one number fits",
}


def cannot_run(e: Evidence) -> Diagnosis | None:
    """An exception that explains itself."""
    example = e.example()
    for pattern, words in ADVICE.items():
        if re.search(pattern, f"{example.outcome.error}: {example.outcome.error_text}"):
            name, _, advice = words.partition(": ")
            return e.found(name, f"{exception_in_words(example)} {advice}", [example])
    return None


def exception_in_words(attempt: Attempt, spot: Spot | None = None) -> str:
    outcome = attempt.outcome
    whose = f"`{outcome.error_in}`" if outcome.error_in.isidentifier() else "function"
    where = f" on line {spot.line}" if spot else ""
    plainer = (ours for theirs, ours in PLAINER.items() if re.search(theirs, outcome.error_text))
    reason = next(plainer, outcome.error_text[:150].rstrip(". "))
    operands = spot.words if spot else ""
    if outcome.refused_by:
        refusal = f"The course's `{outcome.refused_by}` refuses what your {whose} passes{where}"
        return f"{refusal}: {operands}. It says: {reason}." if operands else f"{refusal}: {reason}."
    sentence = f"Your {whose} raised {outcome.error}{where}: {reason}".removesuffix(": ") + "."
    return f"{sentence} Here {operands}." if operands else sentence
