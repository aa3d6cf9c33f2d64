"""Figures for "Cross-entropy"."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure

from ..reference import softmax
from .diagrams import Diagram, Node
from .lesson_01 import MESSAGES, PROBABILITIES, SCORES
from .live import Update, figure, slider, stops
from .parts import dot, label, line, listed, number
from .style import BLUE, GREY, INK

GAPS = [0, 1, 2, 5, 10, 20, 25, 30, 50, 100, 200, 400, 600, 700, 745, 746, 800, 900, 1000]
INFINITY = 1200  # the height at which an infinite loss is drawn

LOSS = Node(
    "L",
    "loss",
    "one number",
    "ln 2 = 0.693",
    step="−ln p[y],\nmean",
    side="labels y (N,)\n[1], advert",
)
DIAGRAM = Diagram(
    [MESSAGES, SCORES, PROBABILITIES, replace(LOSS, new=True)],
    "Messages X become scores z, then probabilities p. A new step takes p and the labels y, and "
    "gives one number, the loss L. With p = [1/4, 1/2, 1/4] and the label 1, L is ln 2 = 0.693.",
)


@figure(height=2.6)
def cost_curve(canvas: Figure) -> None:
    """The loss −ln p against the probability p given to the right label. It is 0 at p = 1, 0.69 at
    one half, 1.10 at a third and 4.61 at 0.01, and it grows without limit as p nears 0."""
    axes = canvas.subplots()
    p = np.geomspace(0.004, 1, 200)
    axes.plot(p, -np.log(p), color=BLUE)
    marks = {0.01: "sure and wrong", 0.1: "wrong", 1 / 3: "knows nothing", 0.9: "sure and right"}
    for at, words in marks.items():
        loss = -np.log(at)
        axes.plot(at, loss, "o", color=INK, clip_on=False)
        axes.annotate(f"{words}: {loss:.2f}", (at, loss), (5, 7), textcoords="offset points")
    axes.set(xlim=(0, 1.15), ylim=(0, 5.5))
    axes.spines["bottom"].set_bounds(0, 1)
    axes.set(xlabel="probability given to the right label", ylabel="loss")


@figure(uses="cross_entropy", margin=stops("gap", 800, GAPS))
def loss_against_margin(canvas: Figure) -> Update:
    """The loss against the gap by which the wrong class leads, computed in three ways. From the
    shifted scores it keeps rising. The log of the softmax jumps to infinity after a gap of 745.
    With 1e-12 added it flattens out at 27.6. At the start the gap is 800, and the three losses are
    inf, 27.63 and 800. A dashed line shows the true loss."""
    grid = np.arange(1001.0)
    p = softmax(np.column_stack([0 * grid, -grid]))[:, 1]
    panels = canvas.subplots(1, 3, sharey=True)
    titles = ["−ln(softmax)", "−ln(softmax + 1e-12)", "from the shifted scores"]
    unpatched, patched = -np.log(p), -np.log(p + 1e-12)
    truth = np.logaddexp(0, grid)
    for axes, title, loss in zip(panels, titles, [unpatched, patched, truth], strict=True):
        axes.plot(grid, truth, "--", color=GREY, linewidth=1, label="true loss")
        axes.plot(grid, np.minimum(loss, INFINITY), color=BLUE)
        axes.set(title=title, xlabel="gap", xticks=[0, 500, 1000])
    panels[0].set(ylabel="loss", ylim=(-40, INFINITY + 50))
    panels[0].set_yticks([0, 500, 1000, INFINITY], ["0", "500", "1000", "inf"])
    panels[0].legend(loc="lower right")
    dots = [dot(axes) for axes in panels]
    values = [label(axes, 0, 1100, ha="left", weight="bold") for axes in panels]

    def update(cross_entropy: Callable, margin: int) -> str:
        z = np.array([[0.0, -margin]])
        found = [unpatched[margin], patched[margin], cross_entropy(z, np.array([1]))]
        for here, text, loss in zip(dots, values, found, strict=True):
            here.set_data([margin], [min(loss, INFINITY)])
            text.set_text(f"loss {loss:.2f}")
        stored = f"Its probability is stored as {number(p[margin], '.3g')}."
        return f"The scores are {listed(z, '.0f')} and the label is 1. {stored}"

    return update


@figure(
    uses="cross_entropy",
    truth=slider("true rate", 0.7, 0.05, 0.95, 0.05),
    bet=slider("your bet", 0.95, 0.05, 0.95, 0.01),
)
def betting_game(canvas: Figure) -> Update:
    """The mean loss over 20 messages against the probability that you bet on phishing. The curve
    is lowest where the bet equals the true rate of phishing, 0.7 at the start. Higher and lower
    bets both cost more."""
    axes = canvas.subplots()
    curve = line(axes, color=BLUE)
    yours = dot(axes)
    axes.set(xlim=(0, 1), ylim=(0, 3.1))
    axes.set(xlabel="probability that you bet on phishing", ylabel="mean loss")
    axes.grid(color=GREY, alpha=0.2)

    def update(cross_entropy: Callable, truth: float, bet: float) -> str:
        labels = (np.arange(20) < round(20 * truth)).astype(int)
        paid = cross_entropy(np.log([[1 - bet, bet]] * 20), labels)
        bets = np.linspace(0.01, 0.99, 99)
        losses = -truth * np.log(bets) - (1 - truth) * np.log(1 - bets)
        curve.set_data(bets, losses)
        yours.set_data([bet], [paid])
        cost = f"You pay {paid:.3f} a message, and the best bet pays {losses.min():.3f}."
        return f"Phishing messages: {labels.sum()} of 20. {cost}"

    return update
