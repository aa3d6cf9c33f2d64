"""Figures for "From scores to a distribution"."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure

from .diagrams import Diagram, Node
from .live import Update, figure, stops
from .parts import Bars, dot, line, listed, on_triangle, score_sliders, table, triangle
from .style import FAINT_INK, GREY, INK, PALE_GREEN, PALE_GREY

TEMPERATURES = [0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10, 20]

MESSAGES = Node("X", "messages", "N of them", "“Big discount!”")
SCORES = Node("z", "scores", "(N, C)", "[0, ln 2, 0]", step="filter")
PROBABILITIES = Node("p", "probabilities", "(N, C)", "[1/4, 1/2, 1/4]", step="softmax")
DIAGRAM = Diagram(
    [MESSAGES, SCORES, replace(PROBABILITIES, new=True)],
    "The filter turns N messages X into scores z of shape (N, C). Softmax turns them into "
    "probabilities p of the same shape. The scores [0, ln 2, 0] become [1/4, 1/2, 1/4].",
)


@figure(height=1.9)
def batch_picture(canvas: Figure) -> None:
    """A batch of exponentials with shape (2, 3), divided by its row sums with shape (2, 1).
    Broadcasting repeats each sum across its own row, and the result has shape (2, 3)."""
    axes = canvas.subplots()
    rows = [PALE_GREEN, PALE_GREY]
    table(axes, 0, 2, [[1, 2, 1], [6, 1, 3]], rows)
    table(axes, 4, 2, [[4], [10]], rows)
    table(axes, 5, 2, [[4, 4], [10, 10]], ["#EBF7F3", "#F6F6F6"], color=FAINT_INK)
    table(axes, 8, 2, [[0.25, 0.5, 0.25], [0.6, 0.1, 0.3]], rows)
    for x, text in [(3.5, "÷"), (7.5, "=")]:
        axes.text(x, 1, text, ha="center", va="center", fontsize=16)
    names = {1.5: "exponentials (2, 3)", 4.5: "sums (2, 1)", 9.5: "probabilities (2, 3)"}
    for x, name in names.items():
        axes.text(x, -0.35, name, ha="center", va="center", color=INK)
    axes.text(6.2, -0.35, "broadcast", ha="center", va="center", color=FAINT_INK)
    axes.annotate("", (3, 2.2), (0, 2.2), arrowprops={"arrowstyle": "->"})
    axes.annotate("", (-0.15, 0), (-0.15, 2), arrowprops={"arrowstyle": "->"})
    axes.text(1.5, 2.35, "axis 1: classes", ha="center")
    axes.text(-0.3, 1, "axis 0:\nmessages", ha="right", va="center")
    axes.set(xlim=(-1.5, 11.1), ylim=(-0.6, 2.7))
    axes.axis("off")


@figure(height=2.9, uses="to_probabilities", **score_sliders(3))
def three_scores(canvas: Figure) -> Update:
    """Three bar charts: the scores, their exponentials, and each exponential's share of the total.
    At the start the scores are 2, 1 and 0, and the shares 0.665, 0.245 and 0.090."""
    left, middle, right = canvas.subplots(1, 3)
    scores = Bars(left, "score  →", -3, 3, ".1f")
    exponentials = Bars(middle, "exponential  →", 0, 21, ".2f")
    shares = Bars(right, "share of the total", 0, 1)

    def update(softmax: Callable, normal: float, advert: float, phishing: float) -> str:
        z = np.array([[normal, advert, phishing]])
        scores.set(z)
        exponentials.set(np.exp(z))
        shares.set(softmax(z))
        total = np.exp(z).sum()
        return f"The exponentials total {total:.2f}, and each share is one of them divided by that."

    return update


@figure(
    height=3.2,
    uses="to_probabilities",
    **score_sliders(3),
    temperature=stops("temperature", 1, TEMPERATURES),
)
def temperature_triangle(canvas: Figure) -> Update:
    """A triangle whose corners stand for certainty in each class. A dot marks the softmax of the
    scores divided by the temperature, and a curve shows where other temperatures take it: hot to
    the centre, cold to the top score's corner."""
    left, right = canvas.subplots(1, 2, width_ratios=[3, 2])
    triangle(left)
    path = line(left, color=GREY)
    here = dot(left)
    bars = Bars(right, "probability", 0, 1)
    cold_to_hot = np.geomspace(0.1, 100, 50)[:, None]

    def update(
        softmax: Callable, normal: float, advert: float, phishing: float, temperature: float
    ) -> str:
        z = np.array([[normal, advert, phishing]])
        path.set_data(on_triangle(softmax(z / cold_to_hot)))
        p = softmax(z / temperature)
        here.set_data(on_triangle(p))
        bars.set(p)
        return f"Divided by the temperature, the scores are {listed(z / temperature, '.2f')}."

    return update
