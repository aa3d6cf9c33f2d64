"""Figures for "The gradient"."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure

from ..checking.exercise import Array
from ..reference import cross_entropy, logit_gradient, softmax
from .diagrams import Diagram
from .lesson_01 import MESSAGES, PROBABILITIES, SCORES
from .lesson_03 import LOSS
from .live import Update, figure, menu, slider
from .parts import (
    Bars,
    dot,
    label,
    line,
    listed,
    number,
    on_triangle,
    plot_curves,
    score_sliders,
    triangle,
)
from .style import BLUE, CLASSES, GREEN, INK

STEPS = 30
# Not the classes' colours, which the triangle's corners have.
RACERS = [("cross-entropy", GREEN, "o", "-"), ("half squared error", INK, "s", "--")]

RULE = "∂L/∂z = (p − Y) / N, shape (N, C)"
SCORES_AND_BACK = replace(SCORES, gradient="[1/4, −1/2, 1/4]", rule=RULE)
LOSS_AND_BACK = replace(LOSS, gradient="signal")
DIAGRAM = Diagram(
    [MESSAGES, SCORES_AND_BACK, PROBABILITIES, replace(LOSS, gradient="gradient")],
    "Forward, messages X become scores z, probabilities p and the loss L. A new arrow runs back "
    "from L to z. It carries the gradient (p − Y) / N, here [1/4, −1/2, 1/4], in the shape of z.",
)


@figure(
    height=2.9,
    uses="logit_gradient",
    **score_sliders(3),
    right=menu("right label", CLASSES, 1),
    shift=slider("common shift", 0, -2, 2, 0.5),
)
def gradient_bars(canvas: Figure) -> Update:
    """Bar charts of the scores with the shift added, the probabilities, and the gradient p − Y. For
    scores 2, 1, 0 and the right label advert, the loss is 1.408 and the gradient is +0.665, −0.755,
    +0.090. A shift moves only the scores."""
    left, middle, last = canvas.subplots(1, 3)
    logits = Bars(left, "scores z", -5, 5, ".1f")
    shares = Bars(middle, "probabilities p", 0, 1.15)
    middle.set_yticks(np.linspace(0, 1, 6))
    slopes = Bars(last, "gradient p − Y", -1, 1, "+.3f")
    loss = label(middle, 1, 1.22, weight="bold")

    def update(
        gradient: Callable, normal: float, advert: float, phishing: float, right: str, shift: float
    ) -> str:
        z, y = np.array([[normal, advert, phishing]]) + shift, np.array([CLASSES.index(right)])
        logits.set(z)
        shares.set(softmax(z))
        g = gradient(z, y)
        slopes.set(g)
        loss.set_text(f"loss {cross_entropy(z, y):.3f}")
        direction = f"To lower the loss, raise the score for {right} and lower the others."
        return f"{direction} The gradient sums to {number(g.sum())}."

    return update


def _squared_error_gradient(z: Array, y: Array) -> Array:
    """Of half the squared distance between p and the one-hot label."""
    p = softmax(z)
    miss = p - np.eye(3)[y]
    return p * (miss - (miss * p).sum())


def _descend(gradient: Callable, lead: float, steps: int) -> Array:
    path, y = [np.array([[lead, 0.0, 0.0]])], np.array([2])
    for _ in range(steps):
        z = path[-1]
        path.append(z - 0.5 * gradient(z, y))
    return softmax(np.vstack(path))


@figure(
    height=3.2,
    uses="logit_gradient",
    lead=slider("normal's lead", 5, 0, 8, 0.5),
    steps=slider("steps", 20, 0, STEPS, 1),
)
def descent_race(canvas: Figure) -> Update:
    """Gradient descent on a phishing message whose score for normal starts ahead by 5. With
    cross-entropy the prediction crosses the triangle to phishing within 20 steps. With half the
    squared error it has hardly left the wrong corner."""
    left, right = canvas.subplots(1, 2)
    triangle(left)
    trails, curves = [], []
    for name, colour, marker, dash in RACERS:
        look = {"color": colour, "marker": marker, "markerfacecolor": "none", "markersize": 5}
        trails.append(line(left, dash, linewidth=1, **look))
        curves.append(line(right, dash, linewidth=1, label=name, **look))
    right.set(xlim=(-1, STEPS + 1), ylim=(-0.04, 1.2), yticks=[0, 0.5, 1])
    right.set(xlabel="step", ylabel="probability of phishing")
    right.legend(loc="upper center", ncols=2)

    def update(gradient: Callable, lead: float, steps: int) -> str:
        paths = [_descend(rule, lead, steps) for rule in (gradient, _squared_error_gradient)]
        for trail, curve, p in zip(trails, curves, paths, strict=True):
            trail.set_data(on_triangle(p))
            curve.set_data(np.arange(len(p)), p[:, 2])
        fast, slow = (p[-1, 2] for p in paths)
        outcome = f"{fast:.3f} with cross-entropy, and {slow:.3f} with half the squared error"
        return f"At step {steps}, phishing has probability {outcome}."

    return update


def _measured(z: Array, y: Array, h: float) -> Array:
    rises = [cross_entropy(z + nudge, y) - cross_entropy(z - nudge, y) for nudge in h * np.eye(3)]
    return np.array(rises) / (2 * h)


def _power_of_ten(power: int) -> str:
    return "1" if power == 0 else f"1e−{-power}"


@figure(uses="numerical_gradient", power=slider("power of 10", -2, -15, 0, 1))
def step_size(canvas: Figure) -> Update:
    """The error of the measured gradient against h, both on logarithmic scales. The curve
    is a V with its bottom near h = 1e-5. To the right h is too large; to the left,
    rounding takes over."""
    z, y = np.array([[2.0, 1, 0]]), np.array([1])
    exact, powers = logit_gradient(z, y), np.arange(-15, 1)
    errors = [abs(_measured(z, y, 10.0**power) - exact).max() for power in powers]
    axes = canvas.subplots()
    axes.plot(powers, np.log10(errors), ".-", color=BLUE)
    axes.text(-12.5, -1, "rounding takes over")
    axes.text(-2.5, -1, "h is too large", ha="right")
    axes.set(xlabel="h", ylabel="largest error", ylim=(-13, 0.5))
    for axis, ticks in [(axes.xaxis, [-15, -10, -5, 0]), (axes.yaxis, [-12, -8, -4, 0])]:
        axis.set_ticks(ticks, [_power_of_ten(power) for power in ticks])
    here = dot(axes)

    def update(numerical_gradient: Callable, power: int) -> str:
        found = numerical_gradient(lambda scores: cross_entropy(scores, y), z, 10.0**power)
        error = abs(found - exact).max()
        here.set_data([power], [np.log10(error)])
        measured = f"With h = {_power_of_ten(power)} we measure {listed(found, '.8f')}"
        return f"{measured}. The largest error is {number(error, '.1g')}."

    return update


# No lesson shows this now, but notebooks that students have worked call it.
@figure()
def averaged_twice(canvas: Figure) -> None:
    """Two loss curves over 60 steps, both starting at ln 3. Averaged once, the loss drops fast, to
    0.049. Averaged twice, it creeps down to 0.710."""
    y, losses = np.arange(20) % 3, {}
    for name, rate in [("averaged once", 5), ("averaged twice", 5 / len(y))]:
        z = [np.zeros((len(y), 3))]
        for _ in range(60):
            z.append(z[-1] - rate * logit_gradient(z[-1], y))
        losses[name] = [cross_entropy(scores, y) for scores in z]
    plot_curves(canvas.subplots(), losses, "step", "loss")
