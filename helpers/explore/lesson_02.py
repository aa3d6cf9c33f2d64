"""Figures for "Stable shifting"."""

from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure

from .diagrams import Diagram, Node
from .lesson_01 import MESSAGES, PROBABILITIES, SCORES
from .live import Update, figure, menu, slider, stops
from .parts import Bars, line, listed, number
from .style import BLUE, GREY, RED

# Close together where a dtype underflows or overflows.
SHIFTS_DOWN = [-1000, -748, -745, -700, -107, -104, -50, -20, -17, -10]
SHIFTS = [*SHIFTS_DOWN, 0, 5, 9, 10, 50, 86, 87, 300, 707, 708, 1000]

SHIFTED = Node("s", "shifted scores", "(N, C)", "[−ln 2, 0, −ln 2]", step="− row max", new=True)
DIAGRAM = Diagram(
    [MESSAGES, SCORES, SHIFTED, PROBABILITIES],
    "A new step between the scores z and softmax subtracts each row's maximum. The scores "
    "[0, ln 2, 0] become s = [−ln 2, 0, −ln 2], and the probabilities are still [1/4, 1/2, 1/4].",
)


@figure(
    uses="softmax",
    shift=stops("shift", -745, SHIFTS),
    dtype=menu("dtype", ["float16", "float32", "float64"], 2),
)
def common_shift(canvas: Figure) -> Update:
    """The softmax of [2, 1, 0] plus a common shift, computed in two ways. At the start the shift is
    −745: the stable way gives the right 0.665, 0.245 and 0.090, and the naive way gives 0.571,
    0.286 and 0.143. Further down, or far enough up, the naive bars turn into nan. The stable ones
    never move."""
    left, right = canvas.subplots(1, 2)
    naive = Bars(left, "naive: exponentiate the scores", 0, 1)
    stable = Bars(right, "stable: subtract the maximum first", 0, 1)

    def update(softmax: Callable, shift: int, dtype: str) -> str:
        z = (np.array([[2, 1, 0]]) + shift).astype(dtype)
        exponentials = np.exp(z)
        total = exponentials.sum()
        naive.set(exponentials / total)
        stable.set(softmax(z.astype(float)))
        stored = f"{listed(exponentials, '.3g')}, with sum {number(total, '.3g')}"
        return f"Scores: {listed(z, '.0f')}. Exponentials: {stored}."

    return update


@figure(uses="logsumexp", advert=slider("advert", 1, -2, 2), phishing=slider("phishing", 0, -2, 2))
def smooth_maximum(canvas: Figure) -> Update:
    """Log-sum-exp and the plain maximum of three scores, as the score for normal runs from −4 to 4.
    The maximum is flat and then turns a sharp corner. Log-sum-exp runs just above it and rounds the
    corner off."""
    axes = canvas.subplots()
    smooth = line(axes, color=BLUE, label="log-sum-exp")
    sharp = line(axes, "--", color=GREY, label="maximum")
    gap = line(axes, color=RED, label="widest gap")
    axes.set(xlim=(-4, 4), ylim=(-2.2, 4.4), xlabel="score for normal")
    axes.legend(loc="lower right")

    def update(logsumexp: Callable, advert: float, phishing: float) -> str:
        normal = np.linspace(-4, 4, 81)
        z = np.column_stack(np.broadcast_arrays(normal, advert, phishing))
        soft, hard = logsumexp(z), z.max(axis=1)
        smooth.set_data(normal, soft)
        sharp.set_data(normal, hard)
        at = np.argmax(soft - hard)
        gap.set_data([normal[at]] * 2, [hard[at], soft[at]])
        widest = soft[at] - hard[at]
        return f"The gap is widest, {widest:.3f}, where normal ties with the best of the others."

    return update
