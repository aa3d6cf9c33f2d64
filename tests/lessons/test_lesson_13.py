"""The stored page and the figures need no model. The slow tests do, and never download it."""

import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from helpers import explore, reference
from helpers.data import load_messages
from tests.explore.driving import bars, close, drive, texts
from tests.lessons.pages import not_printed
from tests.pretrained.lesson import definitions, require_model
from tests.support import ROOT, Lesson


def test_quoted_numbers_are_computed():
    example = ["81,912,576", "(7, 50257)", "' parcel' -60.4 ' parcels' -62.0", "next: 1.41"]
    message = ["e to the loss 40.6 perplexity 40.6", "tallest bar is for ' parcel'"]
    broken = ["be 1600 41 no mask 98 92", "√64 1800 69", "from -86 to -12"]
    naive = ["T = 1 : nan in 29 rows", "T = 1 : nan in 0 rows", "T = 0.5: nan in 25 rows"]
    assert not_printed("13", [*example, "[0.244 ", *message, *broken, *naive]) == []
    copying = "head: 0.91 without the best ten: 0.00 without ten others: 0.84 0.75 0.55 0.69 0.98"
    assert not_printed("13", ["' pepper': 0.94", copying]) == []


def test_no_cell_downloads_and_no_answer_is_copied_from_a_skipped_cell():
    code = Lesson("13").code
    skipped = [cell["source"] for cell in code if "nbval-skip" in cell["metadata"].get("tags", [])]
    assert skipped[0].startswith("model = pretrained.load(download=False)")
    assert "download=True" not in str(code) and "respond(" not in str(skipped)


def test_the_stored_pages_say_whose_functions_ran():
    assert "8 of the 8 functions are yours" in Lesson("13").printed()
    assert "0 of the 8 functions are yours" in Lesson("13", "notebooks").printed()


def test_likely_tokens():
    logits = np.arange(20.0)[None]
    model = SimpleNamespace(encode=lambda text: list(text.encode()), end_of_text=0)
    model.pieces = lambda tokens: [f"t{token}" for token in tokens]

    def verify(live, temperature, text):
        p = reference.softmax(logits / temperature)[0, ::-1]
        widths = [bar.get_width() for bar in live.figure.axes[0].containers[0]]
        close(widths, [*p[:8], p[8:].sum()])
        assert texts(live, 0)[:2] == ["'t19'", "'t18'"]
        assert ("only the last 60" in live.readout.value) == (len(text) > 60)

    drive(explore.likely_tokens(model, lambda tokens: logits, reference.softmax), verify)


def test_attention_heads():
    tables = np.random.default_rng(0).dirichlet(np.ones(3), (6, 12, 3))

    def verify(live, layer, head):
        close(live.figure.axes[0].images[0].get_array(), tables[layer, head])
        assert f"token {tables[layer, head, -1].argmax()}" in live.readout.value

    drive(explore.attention_heads(["a", " <b>", " $c$"], tables), verify)


def test_token_surprises():
    live = explore.token_surprises(["a", "b", "c"], np.array([1.0, 5, 0.5]))
    close(bars(live, 0), [1, 5, 0.5])
    assert "tallest bar is for 'b', and the shortest for 'c'" in live.caption


@pytest.fixture
def lesson():
    require_model()
    return definitions()


def loss_of(lesson, tokens, attention=reference.attention):
    return reference.cross_entropy(lesson.transformer(tokens, attention)[:-1], tokens[1:])


@pytest.mark.slow
def test_the_whole_lesson_prints_what_is_stored(tmp_path):
    require_model()
    for path in (ROOT / "solutions").glob("*.ipynb"):
        (tmp_path / path.name).write_bytes(path.read_bytes())
    page = Lesson("13")
    for cell in page.code:
        cell["metadata"].pop("tags", None)
    page.save(tmp_path / page.path.name)
    nbval = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", page.path.name]
    result = subprocess.run(nbval, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 0 and f" {len(page.code)} passed" in result.stdout, result.stdout


@pytest.mark.slow
def test_the_cache_gives_the_same_logits(lesson):
    tokens = lesson.model.encode("Your parcel is late. Collect your")
    keys, values = np.zeros((2, 6, 12, len(tokens), 64))
    rows = [lesson.read(token, at, keys, values) for at, token in enumerate(tokens)]
    close(np.vstack(rows), lesson.transformer(tokens), 1e-3)


@pytest.mark.slow
def test_on_other_short_texts_too_only_the_missing_mask_looks_better(lesson):
    messages, _ = load_messages()
    encoded = [lesson.model.encode(str(text)) for text in messages[3::40]]

    def loss(factor, causal):
        def attention(q, k, v, _):
            return reference.attention(factor * q, k, v, causal)

        return np.mean([loss_of(lesson, tokens, attention) for tokens in encoded])

    assert loss(1, False) + 1 < loss(1, True) < loss(8, True) < loss(0, True)


@pytest.mark.slow
def test_the_named_heads_do_the_same_on_random_tokens(lesson):
    tokens = np.tile(np.random.default_rng(5).integers(1000, 10_000, 20), 2)
    recorded = []

    def attention(q, k, v, causal):
        recorded.append(reference.attention(q, k, np.eye(len(k)), causal))
        return recorded[-1] @ v

    lesson.transformer(tokens, attention)
    tables = np.reshape(recorded, (6, 12, 40, 40))
    assert np.diag(tables[2, 11], -1).mean() > 0.8
    assert min(np.diag(tables[3, head], -19)[2:].mean() for head in (2, 10)) > 0.6


@pytest.mark.slow
def test_the_transfer_questions_are_true(lesson):
    model = lesson.model
    logits = lesson.transformer(model.encode("The capital of France is"))[-1]
    best = model.pieces(np.argsort(-logits)[:5])
    assert best[0] == " the" and " Paris" not in best
    page = Lesson("13")
    written = page.cells[page.at('write("Your parcel')]["outputs"][0]["text"]
    paragraphs = "".join(written).strip().split("\n\n")
    greedy, _, hot = (model.encode(text.replace("\n", " ")) for text in paragraphs)
    assert loss_of(lesson, greedy) < loss_of(lesson, hot) / 2


@pytest.mark.slow
def test_text_that_the_model_cannot_read_is_refused(lesson):
    with pytest.raises(ValueError, match="at least one character"):
        lesson.write("")
    with pytest.raises(AssertionError, match="at least 1"):
        lesson.write("Hello", k=0)
    with pytest.raises(ValueError, match="at most 1024 tokens, not 1025"):
        lesson.transformer(np.zeros(1025, int))
