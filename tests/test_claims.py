"""What lessons 06 to 08 say about their experiments also holds on seeds that they do not use."""

import ast

import numpy as np

from helpers.data import load_messages
from tests.support import Lesson

SEEDS = range(100, 106)


def definitions(number, *variables):
    """A lesson's imports and functions, and the assignments to these variables, without its experiments."""
    namespace = {}
    for cell in Lesson(number).code:
        for node in ast.parse(cell["source"]).body:
            targets = {n.id for t in getattr(node, "targets", []) for n in ast.walk(t) if isinstance(n, ast.Name)}
            if isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef) or targets & set(variables):
                exec(ast.unparse(node), namespace)
    return namespace


def test_the_filter_matches_scikit_learn_leaves_errors_and_varies_with_the_split():
    lesson = definitions("06", "DATA_PATH", "texts", "fit")
    ours, theirs = np.transpose([lesson["accuracies"](seed) for seed in SEEDS])
    assert 75 < ours.mean() < 92 and ours.max() < 97
    assert abs(ours.mean() - theirs.mean()) < 2 < np.ptp(ours)


def test_a_hidden_layer_helps_where_a_class_is_several_things():
    lesson = definitions("07", "pixels", "gradients")
    ten, three = ([lesson["compare"](y, seed) for seed in SEEDS[:3]] for y in (lesson["digits"], lesson["digits"] % 3))
    assert -0.5 < np.diff(ten).mean() < 2.5 and np.diff(three).min() > 6
    for seed in SEEDS:
        (x, y), (new, labels) = lesson["rings"](240, seed), lesson["rings"](600, seed + 50)
        w, b = lesson["train_linear"](x, y, 0.5, 200)
        network = lesson["descend"](x, y, lesson["random_network"](2, 16, 3, seed), 0.5, 200)[-1]
        assert np.mean((new @ w + b).argmax(axis=1) == labels) < 0.5
        assert np.mean(lesson["run_forward"](new, *network)[1].argmax(axis=1) == labels) > 0.97


def test_a_temperature_repairs_overconfidence():
    lesson = definitions("08", "pixels", "ece")
    temperatures, before, after = np.transpose([lesson["repair"](seed) for seed in SEEDS])
    assert temperatures.min() > 1 and after.mean() < 0.65 * before.mean()


def test_can_does_nothing_helps_and_hurts():
    lesson = definitions("08", "pixels", "EVEN", "with_can", "worlds")
    gains = {
        name: np.array([lesson["gains"](*keep, seed) for seed in SEEDS]) for name, keep in lesson["worlds"].items()
    }
    assert abs(gains["nothing wrong"].mean(axis=0)).max() < 0.5
    assert gains["biased training"].min() > 1 and abs(np.diff(gains["biased training"]).mean()) < 1.5
    assert gains["stale prior"][:, 0].max() < -1 and not gains["stale prior"][:, 1].any()


def test_lesson_06_prints_no_message_from_a_users_file(tmp_path, capsys):
    texts, labels = load_messages()
    # Enough rows for the features to stay sparse.
    rows = [f'{label},"{text} {copy}"' for text, label in zip(texts, labels, strict=True) for copy in "abc"]
    (tmp_path / "mine.csv").write_text("\n".join(["label,text", *rows]))
    namespace = {}
    with np.printoptions():
        for cell in Lesson("06").code:
            exec(cell["source"].replace("DATA_PATH = None", f"DATA_PATH = {str(tmp_path / 'mine.csv')!r}"), namespace)
    printed = capsys.readouterr().out
    assert len(namespace["texts"]) == 975 and "test accuracy" in printed
    assert not any(text[:20] in printed for text in texts)
