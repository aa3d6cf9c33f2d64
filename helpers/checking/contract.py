"""Rules for breaches of the contract that all exercises share: signature, type, shape, purity, exceptions."""

import re

from .evidence import ROUGH, Attempt, Diagnosis, Evidence, broke, distance


def wrong_signature(e: Evidence) -> Diagnosis | None:
    if all(a.outcome.error == "TypeError" and not a.outcome.error_in for a in e.attempts):
        usage = f"{e.exercise.name}({', '.join(e.exercise.parameters)})"
        said = e.attempts[0].outcome.error_text
        return e.found("Wrong parameters", f"Your function cannot be called as `{usage}`. Check its `def` line: {said}")
    return None


def missing_return(e: Evidence) -> Diagnosis | None:
    nothing = [a for a in e.focus if a.outcome.form == "None"]
    if not nothing:
        return None
    message = (
        "Your function returns None. Is a `return` missing, or inside a branch that this input does not take? "
        "Printing a result, or leaving it on the last line, does not hand it back."
    )
    return e.found("No return", message, nothing)


def repeats(e: Evidence) -> bool:
    first = e.attempts[0]
    if broke(first.outcome) or broke(e.run.again):
        return broke(first.outcome) == broke(e.run.again)
    return first.outcome == e.run.again or distance(first.case, e.run.again, first.outcome) <= ROUGH


def remembers(e: Evidence) -> Diagnosis | None:
    if repeats(e):
        return None
    message = (
        "The same input gave two different results, so your function depends on an earlier call or on chance. "
        "Look for state that survives between calls: a default list, a cached array or a notebook variable that "
        "it changes, or an `np.empty` array that is not filled."
    )
    return e.found("Depends on an earlier call", message, e.attempts[:1])


def reads_array(e: Evidence) -> Diagnosis | None:
    return _reads(e, [name for name, is_array in e.run.reads.items() if is_array])


def reads_variable(e: Evidence) -> Diagnosis | None:
    return _reads(e, list(e.run.reads))


def _reads(e: Evidence, names: list[str]) -> Diagnosis | None:
    if not names or not e.focus:
        return None
    message = (
        f"Your result depends on the notebook's global variable `{names[0]}`, which stays the same when the check "
        f"passes other inputs. Take values and sizes from the arguments ({', '.join(e.exercise.parameters)})."
    )
    return e.found("Reads a notebook variable", message)


def changes_input(e: Evidence) -> Diagnosis | None:
    if changing := [a for a in e.attempts if a.outcome.changed]:
        name = e.exercise.parameters[changing[0].outcome.changed[0]]
        message = (
            f"Your function changes its input `{name}` in place, so the caller's data is different afterwards. "
            "Look for `-=`, `+=`, `/=`, `out=` or an assignment to entries. `np.asarray`, slices and the rows of a "
            "loop are the caller's own array, not a copy."
        )
        return e.found("Changes its input", message, changing)
    if sharing := [a for a in e.attempts if a.outcome.aliased]:
        message = (
            "Your result shares its memory with an input or with an earlier result, so changing one would change "
            "the other. Return a new array from every call."
        )
        return e.found("Does not return a new array", message, sharing)
    return None


def wrong_type(e: Evidence) -> Diagnosis | None:
    others = [a for a in e.attempts if not a.outcome.error and a.outcome.form != a.case.expected.form]
    if not others:
        return None
    got, wanted = others[0].outcome.form, others[0].case.expected.form
    message = f"Wrong type: your function returns {got}, and the exercise asks for "
    message += (
        "a Python float." if wanted == "a float" else "a plain NumPy array." if wanted == "an array" else f"{wanted}."
    )
    if not any(a.inaccurate for a in others):
        message += " The numbers are right: convert the result before you return it."
    return e.found("Wrong type", message, others)


def wrong_shape(e: Evidence) -> Diagnosis | None:
    misfits = [a for a in e.focus if a.outcome.shapes and a.outcome.shapes != a.case.expected.shapes]
    if not misfits:
        return None
    example = min(misfits, key=lambda a: a.case.size)
    got, wanted = example.outcome.shapes, example.case.expected.shapes
    if len(got) != len(wanted):
        return wrong_type(e)
    name, cause = "Wrong shape", ""
    if wanted == [[]]:
        cause = " Reduce the array to one number, and return it as a Python float."
    elif all(a.outcome.shapes[0] == a.case.expected.shapes[0][::-1] != a.case.expected.shapes[0] for a in misfits):
        name, cause = "Transposed result", " It is transposed: rows and columns have changed places."
    elif len(wanted) == 2 and got == wanted[::-1]:
        name, cause = "Results in the wrong order", " The two results have changed places."
    elif all(len(a.batch) == 1 for a in misfits) and len(got[0]) < len(wanted[0]):
        name, cause = "Drops the batch axis", " A batch of one row is still a batch: `squeeze` or `[0]` drops its axis."
    elif got == [[*wanted[0], 1]]:
        name, cause = "Keeps an extra axis", " An axis of length 1 is left over, as `keepdims=True` leaves one."
    message = f"Wrong shape: your function returns {_in_words(got)} where {_in_words(wanted)} is expected.{cause}"
    return e.found(name, message, [example])


def _in_words(shapes: list[list[int]]) -> str:
    return " and ".join(f"shape {tuple(shape)}" if shape else "a single number" for shape in shapes)


ADVICE = {  # a pattern in "class: text" of an exception -> the name of the mistake, and what the exception means
    r"NotImplementedError": ("Partly written", "That part is not written yet."),
    r"NameError": ("Undefined name", "Check the spelling, and that the cell which defines it has been run."),
    r"Cannot cast ufunc": (
        "In-place arithmetic on integers",
        "An integer array cannot hold fractions, so `/=`, `-=` or `out=` fails on it. Convert to float first.",
    ),
    r"NoneType": ("Uses None", "Something here is None: does every function that you call return its result?"),
}


def cannot_run(e: Evidence) -> Diagnosis | None:
    """An exception that explains itself."""
    raising = [a for a in e.focus if a.outcome.error]
    for pattern, (name, advice) in ADVICE.items():
        if matching := [a for a in raising if re.search(pattern, f"{a.outcome.error}: {a.outcome.error_text}")]:
            return e.found(name, f"{exception_in_words(matching)} {advice}", matching)
    return None


def exception_in_words(raising: list[Attempt]) -> str:
    outcome = min(raising, key=lambda a: a.case.size).outcome
    where = f"`{outcome.error_in}`" if outcome.error_in.isidentifier() else "function"
    line = f" on {outcome.error_line}" if outcome.error_line else ""
    text = f": {outcome.error_text[:150].rstrip('. ')}" if outcome.error_text else ""
    return f"Your {where} raised {outcome.error}{line}{text}."
