import os
import sys

import pytest

from helpers import notebook

collect_ignore = ["cases"]  # the stored notebooks there are not for nbval
# The tests already run one to a core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
sys.modules.setdefault("rfc3987_syntax", None)  # as in helpers/cli.py


def pytest_addoption(parser):
    parser.addoption(
        "--seeds",
        type=int,
        default=1,
        help="how many secret seeds every stored answer is judged on",
    )


@pytest.fixture(autouse=True)
def fresh_kernel(monkeypatch):
    monkeypatch.setattr(notebook, "_checked", {})
