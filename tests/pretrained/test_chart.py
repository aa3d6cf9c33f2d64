from types import SimpleNamespace

import numpy as np

from helpers import explore, reference
from tests.explore.driving import texts


def test_tokens_that_the_font_or_the_margin_cannot_hold_are_still_named():
    pieces = [" café", "’", "中", " \N{REPLACEMENT CHARACTER}", "=" * 64, "\n", "", "a"]
    model = SimpleNamespace(encode=lambda text: [0], pieces=lambda tokens: pieces)
    live = explore.likely_tokens(model, lambda tokens: np.zeros((1, 9)), reference.softmax)
    shown = ["' café'", "'’'", r"'\u4e2d'", "part of a character", f"'{'=' * 15}…", r"'\n'", "''"]
    assert texts(live, 0)[:7] == shown
