"""The kinds of small mistake. The words say what to look at, and never give the fix away."""

from enum import Enum


class Kind(Enum):
    """How late the search tries it, and what to say of the piece of code at `{}`."""

    def __init__(self, cost: int, words: str) -> None:
        self.cost, self.words = cost, words

    WRONG_AXIS = 1, "{} works along the wrong axis, or over the whole array"
    MISSING_AXIS = 1, "{} lacks an axis of length 1, so it lines up with the wrong axis"
    EXTRA_AXIS = 1, "{} keeps an axis of length 1 that should not be there"
    WRONG_REDUCTION = 1, "{} is not the way in which these entries should be combined"
    WORKS_IN_PLACE = 1, "{} writes into an existing array, which keeps its owner and its dtype"
    WRONG_INDENTATION = 1, "{} is indented wrongly: does it belong inside the block, or after it?"
    EPSILON_OR_CLIP = 1, "the epsilon, clip or rounding in {} changes the result"
    WRONG_FUNCTION = 1, "{} is not the function that this step needs"
    NOT_ENTRY_BY_ENTRY = 1, "{} picks one of many, where this step compares entry by entry"
    WRONG_COMPARISON = 1, "{} is true in the wrong cases: check its direction, and equality"
    ROUNDED_DIVISOR = 1, "{} divides by a rounded fraction, so an exact multiple can land too low"
    OVERWRITES = 2, "{} overwrites the value that was there, instead of building on it"
    TRANSPOSED = 2, "{} has its rows and columns the wrong way round for this step"
    WRONG_OPERATOR = 2, "{} uses the wrong operator"
    WRONG_ORDER = 2, "the parts of {} are in the wrong order"
    WRONG_INDEX = 2, "{} takes the wrong entries: which rows and columns should it be?"
    MISSING_INDEX = 2, "{} is the whole array, where only a part of it is needed"
    EXTRA_TERM = 2, "{} has a term or a factor that is not needed, or is already counted elsewhere"
    EXTRA_STEP = 2, "{} does a step that does not belong there"
    WRONG_SIZE = 2, "{} is not the size that is needed here: what should it count?"
    NOT_RENEWED = 2, "{} is not done afresh in the loop, so later turns get what earlier ones left"
    RESET_IN_THE_LOOP = 2, "{} starts afresh on every turn of the loop, so earlier turns are lost"
    WRONG_VARIABLE = 3, "{} is not the variable that this step needs"
    WRONG_TARGET = 3, "{} stores its result under the wrong name"
    POSITION_FOR_VALUE = 3, "{} is a position, where the value at that position is needed"
    VALUE_FOR_MASK = 3, "{} multiplies by the values themselves, where a yes or no is needed"
    WRONG_NUMBER = 3, "{} is not the number, bound or starting value that is needed here"
    INTEGER_ARRAY = 3, "{} holds integers here, and an integer array cannot store fractions"
    NEEDS_A_COPY = 3, "{} stays the same array, so writing to the new name changes the old one too"
    STEPS_OUT_OF_ORDER = 3, "{} does things in the wrong order"
    STEP_OUT_OF_PLACE = 3, "{} comes too early among your steps"
    WRONG_SIGN = 3, "{} has the wrong sign"
    NO_SHIFT = 3, "{} is not shifted, so it can be too large or too negative for the next step"
    UNHANDLED_ZERO = 3, "{} can be 0, which this step cannot take"
    WRONG_TYPE = 3, "{} is not of the type that is needed"
    MISSING_FACTOR = 4, "{} is off by a factor: is something divided too often, or not at all?"
    MISSING_STEP = 4, "{} needs one more step before it is used"
    MISSING_TERM = 5, "{} leaves out something that it should depend on"


# These can also work by making up for a fault elsewhere, which says little about what is left.
MAKESHIFT = {Kind.WRONG_VARIABLE, Kind.WRONG_OPERATOR, Kind.EXTRA_STEP, Kind.STEPS_OUT_OF_ORDER}
MAKESHIFT |= {Kind.MISSING_STEP, Kind.MISSING_TERM}
# In a `for` line, these would only make up for a fault in the loop's body.
NOT_IN_A_HEADER = MAKESHIFT | {Kind.NO_SHIFT}
# These change ordinary results, so they cannot mend an answer that only overflows or truncates.
GROSS = {Kind.MISSING_AXIS, Kind.TRANSPOSED, Kind.WRONG_ORDER, Kind.WRONG_SIGN, Kind.WRONG_OPERATOR}
GROSS |= {Kind.MISSING_STEP, Kind.MISSING_TERM, Kind.MISSING_FACTOR}
# These, like the cheapest, leave the rest of the student's method as it was.
PLAIN = {Kind.WRONG_SIGN, Kind.MISSING_FACTOR, Kind.EXTRA_TERM}
