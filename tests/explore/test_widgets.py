"""Every widget is driven to the ends of its controls, and what it plots is compared with SciPy and plain formulas."""

import itertools
from functools import cache

import ipywidgets
import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from scipy import special
from sklearn.feature_extraction.text import TfidfVectorizer

from helpers import check, explore, reference
from helpers.exercises.lesson_08 import apply_can
from helpers.reference import models
from tests.support import Lesson

RNG = np.random.default_rng(0)
CLASSES = ["normal", "advert", "phishing"]
NETWORK = [RNG.normal(size=shape) / 2 for shape in [(2, 3), 3, (3, 3), 3]]
POINTS, POINT_LABELS = RNG.normal(size=(30, 2)), np.arange(30) % 3
HISTORY = [[array * (1 + step / 100) + step / 300 for array in NETWORK] for step in range(201)]
LOGITS = RNG.normal(0, 4, (200, 10))
LABELS = (LOGITS + RNG.gumbel(0, 2, LOGITS.shape)).argmax(axis=1)
WORDS = TfidfVectorizer().fit(["card", "lunch"])
VOTES = np.array([[-1.0, 0, 4], [4, -1, 0]])
DATA = {
    "try_a_message": (WORDS, VOTES, np.array([1.0, 0, 0])),
    "signal_through_gates": NETWORK,
    "decision_regions": (POINTS, POINT_LABELS, HISTORY),
    "reliability": (LOGITS, LABELS),
    "fixed_and_broken": (special.softmax(LOGITS, axis=1), LABELS),
}


def bars(live, panel):
    return [bar.get_height() for container in live.figure.axes[panel].containers for bar in container]


def lines(live, panel):
    return [line.get_xydata() for line in live.figure.axes[panel].lines if line.get_animated()]


def texts(live, panel):
    return [text.get_text() for text in live.figure.axes[panel].texts if text.get_animated()]


def close(got, expected, tolerance=1e-9):
    np.testing.assert_allclose(got, expected, rtol=0, atol=tolerance)


def place(p):
    return np.array([p[..., 1] + p[..., 2] / 2, p[..., 2] * 3**0.5 / 2]).T


def three_scores(live, **z):
    z = np.array(list(z.values()))
    close([bars(live, k) for k in range(3)], [z, np.exp(z), special.softmax(z)])


def temperature_triangle(live, temperature, **z):
    p = special.softmax(np.array(list(z.values())) / temperature)
    close(bars(live, 1), p)
    close(lines(live, 0)[1], [place(p)])


def common_shift(live, shift, dtype):
    assert texts(live, 0) == (["nan"] * 3 if shift else ["0.665", "0.245", "0.090"])
    close(bars(live, 1), [0.665241, 0.244728, 0.090031], 1e-6)


def smooth_maximum(live, advert, phishing):
    smooth, sharp, _ = lines(live, 0)
    close(smooth[:, 1], [special.logsumexp([x, advert, phishing]) for x in smooth[:, 0]])
    close(sharp[:, 1], np.maximum(sharp[:, 0], max(advert, phishing)))


def loss_against_margin(live, margin):
    expected = {0: ["0.69"] * 3, 20: ["20.00"] * 3, 1000: ["inf", "27.63", "1000.00"]}[margin]
    assert [texts(live, k)[0] for k in range(3)] == [f"loss {value}" for value in expected]


def betting_game(live, truth, bet):
    curve, yours = lines(live, 0)
    close(curve[curve[:, 1].argmin(), 0], truth)
    close(yours, [[bet, -truth * np.log(bet) - (1 - truth) * np.log(1 - bet)]])


def gradient_bars(live, right, shift, **z):
    z, k = np.array(list(z.values())), CLASSES.index(right)
    p = special.softmax(z)
    close([bars(live, panel) for panel in range(3)], [z + shift, p, p - np.eye(3)[k]])
    assert texts(live, 1)[-1] == f"loss {-np.log(p[k]):.3f}"


def descent_race(live, lead, steps):
    z = np.array([lead, 0, 0])
    for _ in range(steps):
        z = z - 0.5 * (special.softmax(z) - [0, 0, 1])
    fast, slow = (curve[-1, 1] for curve in lines(live, 1))
    close(fast, special.softmax(z)[2])
    if steps:
        assert fast > 0.8 and (slow < 0.01 if lead else slow > 0.7)


def step_size(live, power):
    low, high = {-15: (-3, 0), -2: (-6, -5), 0: (-2, -1)}[power]
    assert low < lines(live, 0)[0][0, 1] < high


def can_steps(live, step):
    stack = [[0.2, 0, 0.8], [0.9, 0.1, 0], [0, 0, 1]], [[0.5, 0, 0.5]], [0.8, 0.1, 0.1]
    close(bars(live, 1), reference.can(*stack, depth=3)[0] if step else [0.5, 0, 0.5])


def can_triangle(live, normal, alpha, depth):
    confident, uncertain = (line.get_xydata() for line in live.figure.axes[0].lines[6:8])
    a, b = (
        np.column_stack([1 - x - y / 3**0.5, x - y / 3**0.5, 2 * y / 3**0.5]) for x, y in (confident.T, uncertain.T)
    )
    prior = [normal, (1 - normal) / 2, (1 - normal) / 2]
    close(lines(live, 0)[0][1::3], place(reference.can(a, b, prior, alpha, depth)))
    close(bars(live, 1), prior)


def try_a_message(live, message):
    close(bars(live, 1), special.softmax([1, 0, 0] + VOTES[0] * ("card" in message)))
    assert texts(live, 0)[0] == ("card" if message else "")


def signal_through_gates(live, x1, x2):
    w1, b1, w2, b2 = NETWORK
    before = np.array([x1, x2]) @ w1 + b1
    signal = w2 @ (special.softmax(before.clip(0) @ w2 + b2) - [0, 1, 0])
    close([bars(live, k) for k in range(3)], [before, signal, signal * (before > 0)])


def decision_regions(live, step):
    logits = models.forward(POINTS, *HISTORY[step])[1]
    close(lines(live, 1)[0], [[step, -special.log_softmax(logits, axis=1)[range(30), POINT_LABELS].mean()]])
    corner = models.forward(np.array([[2.5, -2.5]]), *HISTORY[step])[1].argmax()
    close(live.figure.axes[0].images[0].get_array()[0, -1, 0], [0, 230 / 255, 204 / 255][corner], 0.01)


def reliability(live, temperature):
    p = special.softmax(LOGITS / temperature, axis=1)
    groups = [(p.max(axis=1) * 10).astype(int).clip(0, 9) == k for k in range(10)]
    expected = [[p[g].max(axis=1).mean(), (p[g].argmax(axis=1) == LABELS[g]).mean()] for g in groups if g.any()]
    close(np.asarray(live.figure.axes[0].collections[0].get_offsets()), expected)


def fixed_and_broken(live, threshold, tilt):
    p, prior = special.softmax(LOGITS, axis=1), special.softmax(tilt * np.arange(10) / 9)
    before, after = (q.argmax(axis=1) == LABELS for q in (p, apply_can(p, prior, threshold)))
    close(np.reshape(bars(live, 0), (2, 10)).sum(axis=0), np.bincount(LABELS, 1.0 * after - before))
    close(lines(live, 1)[0][:, 1], prior)


WIDGETS = [name for name in dir(explore) if name in globals() and not name.startswith("_")]


@cache
def made(name):
    return getattr(explore, name)(*DATA.get(name, ()))


def ends(control):
    if isinstance(control, ipywidgets.Text):
        return ["", "<b>card</b> $x^$ " * 500]
    return [control.options[0], control.options[-1]] if hasattr(control, "options") else [control.min, control.max]


@pytest.mark.parametrize("name", WIDGETS)
def test_widget_plots_the_right_numbers_at_every_end(name):
    live = made(name)
    pictures = set()
    for values in [[c.value for c in live.controls.values()], *itertools.product(*map(ends, live.controls.values()))]:
        for control, value in zip(live.controls.values(), values, strict=True):
            control.value = value
        assert "could not be updated" not in live.readout.value
        globals()[name](live, **dict(zip(live.controls, values, strict=True)))
        pictures.add(bytes(live.image.value))
    assert len(pictures) > 1


def test_every_widget_in_a_lesson_is_driven_here():
    source = "".join(cell["source"] for n in range(9) for cell in Lesson(f"{n:02}").code)
    used = {name for name in dir(explore) if f"explore.{name}(" in source}
    still = {
        "batch_picture",
        "cost_curve",
        "averaged_twice",
        "curves",
        "spread",
        "points",
        "confusion_picture",
        "digit_pictures",
    }
    assert used == set(WIDGETS) | still


def test_averaging_twice_ends_at_the_losses_in_its_description():
    live = explore.averaged_twice()
    assert [f"{line.get_ydata()[-1]:.3f}" for line in live.figure.axes[0].lines] == ["0.049", "0.710"]


def test_widget_switches_to_a_passed_function_and_displays_its_errors():
    live, trouble = explore.three_scores(), []

    def mine(z):
        if trouble:
            raise ValueError("<boom>")
        return np.exp(z) / np.exp(z).sum(axis=1, keepdims=True)

    assert "Running on the course's" in live.readout.value
    check("to_probabilities", mine)
    live.controls["normal"].value = 0
    assert "Running on your" in live.readout.value
    trouble.append(True)
    live.controls["normal"].value = 1
    assert "could not be updated" in live.readout.value and "&lt;boom&gt;" in live.readout.value


def test_widget_carries_a_picture_and_a_description_for_readers_without_a_kernel():
    InteractiveShell.instance()
    try:
        with capture_output() as captured:
            explore.three_scores()._ipython_display_()
    finally:
        InteractiveShell.clear_instance()
    picture, description = (output.data for output in captured.outputs)
    assert set(picture) == {"image/png", "text/plain", "application/vnd.jupyter.widget-view+json"}
    assert "0.665, 0.245 and 0.090" in description["text/html"]
