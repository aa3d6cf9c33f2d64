"""Where the course's notebooks are, and how a command names some of them."""

from pathlib import Path

from .exercises import Lesson, lessons

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the student notebooks inside the package; a checkout has them beside it.
_PACKED = PACKAGE / "notebooks"
NOTEBOOKS = _PACKED if _PACKED.is_dir() else PACKAGE.parent / "notebooks"
# For processes that run side by side. If each spreads over all cores, they take far longer.
ONE_THREAD = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class Refusal(Exception):
    """Something that the user can put right. A command prints it without a traceback."""


def chosen_lessons(numbers: str | None) -> list[Lesson]:
    """The lessons in a list such as "02,03"; all of them for None."""
    if numbers is None:
        return list(lessons())
    known = {lesson.number: lesson for lesson in lessons()}
    wanted = {number.strip().zfill(2) for number in numbers.split(",") if number.strip()}
    if not wanted or wanted - set(known):
        choices = ", ".join(known)
        expected = f"numbers from {choices}, separated by commas"
        raise Refusal(f"--lessons takes {expected}, not {numbers!r}.")
    return [known[number] for number in sorted(wanted)]


def checkout() -> Path:
    """The instructor's copy of the repository, which must be the current folder."""
    if not Path("solutions").is_dir():
        raise Refusal(
            "There is no solutions/ here. Run this command at the top of the course's repository."
        )
    return Path.cwd()


def require_unused(out: Path) -> None:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise Refusal(
            f"{out} already exists and is not empty. Choose another --out, or move it away."
        )
