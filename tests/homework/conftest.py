import pytest

from helpers.homework.confine import obstacle
from tests.support import command, read_grades, require


@pytest.fixture(scope="session")
def grade():
    """Run the real command, confined wherever that is possible. Returns its result and the rows of grades.csv."""

    def run(download, out, *options, **settings):
        result = command("grade", download, "--out", out, *options, *["--unconfined"] * bool(obstacle()), **settings)
        assert "Traceback" not in result.stderr, result.stderr
        return result, read_grades(out) if (out / "grades.csv").exists() else None

    return run


@pytest.fixture(scope="session")
def confinement():
    require(not obstacle(), f"confinement ({obstacle()})")
