"""Figures for "Training in practice"."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure

from ..checking.exercise import Array
from ..exercises.batches import one_hot, pick
from ..exercises.lesson_09 import softmax_backward
from ..reference import cross_entropy, log_softmax, logit_gradient, softmax
from .diagrams import Diagram, Node
from .lesson_01 import PROBABILITIES
from .lesson_04 import LOSS_AND_BACK, SCORES_AND_BACK
from .live import Update, figure, stops
from .parts import dot, legend_beside, line
from .style import BLUE, GREEN, GREY, INK, ORANGE

EPOCHS = 10
RATES = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100]
STRENGTHS = [0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1]
LOSS_TICKS = [0, 0.5, 1, 1.5, 10, 100]
EVEN_UP_TO = 1.5  # the axis bends above the loss of guessing, where no good run goes
BUG_STEPS, BUG_RATE, BUG_DECAY = 200, 1, 0.003

DIAGRAM = Diagram(
    [
        Node("X", "a minibatch", "(B, D)", "[[1], [1]]", gradient="∂L/∂W =\n[−1/4, 0, 1/4] + λW"),
        replace(
            SCORES_AND_BACK,
            shape="(B, C)",
            step="XW + b",
            side="W (D, C), b (C,)",
            gradient="[−3/8, 1/4, 1/8]\n[1/8, −1/4, 1/8]",
            rule="∂L/∂z = (p − Y) / B",
        ),
        replace(PROBABILITIES, shape="(B, C)"),
        replace(
            LOSS_AND_BACK,
            name="objective",
            value="1.040 + λ‖W‖²/2",
            step="mean loss\n+ penalty",
            side="labels [0, 1], W, λ",
            new=True,
        ),
    ],
    "A minibatch X of B messages becomes scores, probabilities and a loss, to which the penalty on "
    "W is now added. Going back, the scores get (p − Y) / B. The weights get the minibatch's "
    "gradient, here [−1/4, 0, 1/4], plus λW from the penalty.",
)


@figure(
    height=3.1,
    uses="sgd_epoch",
    rate=stops("learning rate", 0.3, RATES),
    batch_size=stops("batch size", 32, [8, 16, 32, 80, 240]),
)
def learning_rates(
    canvas: Figure, features: Array, labels: Array, new_features: Array, new_labels: Array
) -> Update:
    """The training and validation loss over ten epochs. With a tiny learning rate both stay near
    ln 3, the loss of guessing. With a moderate one both fall. With a huge one they jump above ln 3,
    and the validation loss stays there."""
    axes = canvas.subplots()
    training = line(axes, "o-", color=BLUE, markersize=4, label="training")
    validation = line(axes, "s--", color=ORANGE, markersize=4, label="validation")
    axes.axhline(np.log(3), color=GREY, linestyle=":", label="guessing")
    axes.set_yscale("symlog", linthresh=EVEN_UP_TO, linscale=4)
    axes.set(xlim=(-0.2, EPOCHS + 0.2), ylim=(-0.03, 100), xlabel="epoch")
    axes.set_ylabel(f"loss (compressed above {EVEN_UP_TO})")
    axes.set_yticks(LOSS_TICKS, map(str, LOSS_TICKS))
    legend_beside(axes)

    def update(sgd_epoch: Callable, rate: float, batch_size: int) -> str:
        rng = np.random.default_rng(0)
        weights, bias = np.zeros((features.shape[1], 3)), np.zeros(3)
        models = [(weights, bias)]
        for _ in range(EPOCHS):
            order = rng.permutation(len(labels))
            weights, bias = sgd_epoch(features, labels, weights, bias, order, batch_size, rate)
            models.append((weights, bias))
        seen = [cross_entropy(features @ w + b, labels) for w, b in models]
        new = [cross_entropy(new_features @ w + b, new_labels) for w, b in models]
        training.set_data(range(EPOCHS + 1), seen)
        validation.set_data(range(EPOCHS + 1), new)
        return f"Final losses: {seen[-1]:.3f} in training, and {new[-1]:.3f} in validation."

    return update


@figure(strength=stops("strength λ", 0.003, STRENGTHS))
def penalty_valley(
    canvas: Figure, features: Array, labels: Array, weights: Array, bias: Array
) -> Update:
    """The trained filter, scaled up and down. As the size of the weights grows, the training loss
    only falls, and the penalty rises. Their sum has a lowest point, which moves towards 0 as the
    strength λ grows. With λ = 0 there is none."""
    scales = np.linspace(0, 1.5, 301)
    sizes = scales * np.linalg.norm(weights)
    logits = features @ weights + bias
    losses = np.array([cross_entropy(scale * logits, labels) for scale in scales])
    axes = canvas.subplots()
    axes.plot(sizes, losses, color=BLUE, label="training loss")
    penalty = line(axes, ":", color=GREEN, label="penalty")
    total = line(axes, "--", color=INK, label="objective: their sum")
    lowest = dot(axes)
    axes.set(xlim=(0, sizes[-1]), ylim=(-0.03, 1.3), xlabel="size of the weights, ‖W‖")
    legend_beside(axes)

    def update(strength: float) -> str:
        penalties = strength / 2 * sizes**2
        objective = losses + penalties
        best = objective.argmin()
        penalty.set_data(sizes, penalties)
        total.set_data(sizes, objective)
        lowest.set_data([sizes[best]], [objective[best]])
        lowest.set_visible(strength > 0)
        if not strength:
            return "With no penalty there is no lowest point: larger weights are always better."
        return f"The objective is lowest at ‖W‖ = {sizes[best]:.1f}."

    return update


def _right_loss(logits: Array, labels: Array) -> tuple[float, Array]:
    return cross_entropy(logits, labels), logit_gradient(logits, labels)


def _softmax_first(logits: Array, labels: Array) -> tuple[float, Array]:
    p = softmax(logits)
    loss, upstream = _right_loss(p, labels)
    return loss, softmax_backward(upstream, p)


def _down_the_columns(logits: Array, labels: Array) -> tuple[float, Array]:
    log_p = log_softmax(logits.T).T
    targets = one_hot(labels, logits.shape[1])
    gradient = np.exp(log_p) * targets.sum(axis=0) - targets
    return -pick(log_p, labels).mean(), gradient / len(labels)


def _loss_curve(
    features: Array, labels: Array, loss_and_gradient: Callable, zero_grad: bool = True
) -> list[float]:
    """What PyTorch's SGD does to a linear layer with no bias, from zero, on the whole batch."""
    weights = np.zeros((features.shape[1], 3))
    stored = np.zeros_like(weights)
    losses = []
    for _ in range(BUG_STEPS):
        loss, signal = loss_and_gradient(features @ weights, labels)
        losses.append(loss)
        if zero_grad:
            stored[:] = 0
        stored += features.T @ signal + BUG_DECAY * weights
        weights -= BUG_RATE * stored
    return losses


@figure()
def three_bugs(canvas: Figure, features: Array, labels: Array) -> str:
    """Three loss curves of faulty training runs, each beside the curve of a right run."""
    right = _loss_curve(features, labels, _right_loss)
    faulty = {
        "A": _loss_curve(features, labels, _right_loss, zero_grad=False),
        "B": _loss_curve(features, labels, _softmax_first),
        "C": _loss_curve(features, labels, _down_the_columns),
    }
    panels = canvas.subplots(1, 3)
    for axes, (name, losses) in zip(panels, faulty.items(), strict=True):
        axes.plot(right, ":", color=GREY, label="no bug")
        axes.plot(losses, color=BLUE, label="with the bug")
        axes.set(title=name, xlabel="step", ylim=(0, 1.1 * max(losses)))
    panels[0].set_ylabel("training loss")
    canvas.legend(handles=panels[0].lines, loc="outside lower center", ncols=2)
    return (
        f"The right one falls from {right[0]:.2f} to {right[-1]:.2f}. A swings down and up. "
        f"B falls slowly to {faulty['B'][-1]:.2f}. C starts at {faulty['C'][0]:.2f} and stays high."
    )
