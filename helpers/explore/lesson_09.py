"""Figures for "Likelihood and information"."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ..checking.exercise import Array
from ..reference import entropy, softmax
from .diagrams import Diagram
from .lesson_01 import MESSAGES, PROBABILITIES
from .lesson_04 import LOSS_AND_BACK, SCORES_AND_BACK
from .live import Update, figure, menu, slider
from .parts import CORNERS, Bars, dot, label, line, listed, number, on_triangle, triangle
from .style import CLASSES, GREY, INK, RED

TRUTHS = {
    "[1/4, 1/2, 1/4]": [0.25, 0.5, 0.25],
    "[0.1, 0.8, 0.1]": [0.1, 0.8, 0.1],
    "[0, 1/2, 1/2]": [0, 0.5, 0.5],
    "[0, 1, 0]": [0, 1, 0],
}
BANDS = [0.02, 0.08, 0.18, 0.32, 0.5, 0.75, 1.1]  # divergences at which the shading darkens
FAULT_SHADES = LinearSegmentedColormap.from_list("fault", ["white", RED])  # as in the bar
PIXELS = 260
HIGHEST_LOSS = 2.5  # that the bar can show
PHISHING = np.array([[0.0, 0, 1]])

DIAGRAM = Diagram(
    [
        replace(MESSAGES, value="“Your offer…”"),
        replace(SCORES_AND_BACK, rule="∂L/∂z = g J"),
        replace(PROBABILITIES, gradient="[0, −2, 0]", rule="g = −Y / p", new=True),
        LOSS_AND_BACK,
    ],
    "The arrow back from the loss L to the scores z now has a stop at the probabilities p. The "
    "loss sends back g = −Y / p, here [0, −2, 0]. Softmax multiplies that by its Jacobian, which "
    "gives [1/4, −1/2, 1/4].",
)


def _divergence_bands(truth: Array) -> Array:
    """A picture of the triangle, in which each pixel is the band of its prediction's divergence."""
    x, y = np.meshgrid(np.linspace(0, 1, PIXELS), np.linspace(0, CORNERS[2, 1], PIXELS))
    phishing = y / CORNERS[2, 1]
    advert = x - phishing / 2
    p = np.stack([1 - advert - phishing, advert, phishing], axis=-1)
    inside = (p > 0).all(axis=-1)
    divergence = -np.log(p[inside]) @ truth - entropy(truth)
    bands = np.full(inside.shape, np.nan)
    bands[inside] = np.digitize(divergence, BANDS)
    return bands


@figure(
    height=3.2,
    uses="kl_divergence",
    normal=slider("normal", 0.7, -3, 3),
    advert=slider("advert", 0, -3, 3),
    phishing=slider("phishing", 0, -3, 3),
    truth=menu("truth t", list(TRUTHS)),
)
def loss_split(canvas: Figure) -> Update:
    """On the triangle of distributions, a star marks the truth t and a dot the prediction p. The
    shading darkens as the loss grows, away from the star. A bar splits the loss into the entropy of
    t, which the scores cannot change, and the KL divergence, which is 0 only on the star."""
    plane, chart = canvas.subplots(1, 2, width_ratios=[1.15, 1])
    bands = {name: _divergence_bands(np.array(t)) for name, t in TRUTHS.items()}
    extent = (0, 1, 0, CORNERS[2, 1])
    shading = plane.imshow([[0]], FAULT_SHADES, extent=extent, origin="lower", animated=True)
    shading.set(clim=(0, 1.6 * len(BANDS)), interpolation="nearest", zorder=1)
    triangle(plane)
    star = line(plane, "*", color="white", markeredgecolor=INK, markersize=15, label="truth t")
    here = dot(plane)
    here.set_label("prediction p")
    darker = Patch(color=FAULT_SHADES(0.4), label="darker: more KL")
    canvas.legend(handles=[star, here, darker], loc="upper left")
    (floor,) = chart.bar(0, 0, width=1, color=GREY, animated=True)
    (fault,) = chart.bar(0, 0, width=1, color=RED, animated=True)
    floor_text, fault_text = (label(chart, 0.6, 0, ha="left") for _ in range(2))
    chart.set(xlim=(-0.7, 4.8), ylim=(0, HIGHEST_LOSS), xticks=[], ylabel="average loss (nats)")

    def update(
        kl_divergence: Callable, normal: float, advert: float, phishing: float, truth: str
    ) -> str:
        t, p = np.array([TRUTHS[truth]], dtype=float), softmax([[normal, advert, phishing]])
        unavoidable, extra = entropy(t)[0], kl_divergence(t, p)[0]
        shading.set_data(bands[truth])
        star.set_data(*on_triangle(t))
        here.set_data(*on_triangle(p))
        floor.set_height(unavoidable)
        fault.set(y=unavoidable, height=extra)
        floor_middle = max(unavoidable / 2, 0.1)
        fault_middle = np.clip(unavoidable + extra / 2, 0.3, HIGHEST_LOSS - 0.2)
        floor_text.set(y=floor_middle, text=f"unavoidable (entropy): {unavoidable:.3f}")
        fault_text.set(y=fault_middle, text=f"the filter's fault (KL): {number(extra)}")
        loss = unavoidable + extra
        beyond = " (off the chart)" if loss > HIGHEST_LOSS else ""
        return f"The filter predicts {listed(p)}. Its loss is {loss:.3f}{beyond}."

    return update


@figure(uses="softmax_backward", lead=slider("normal's lead", 4, 0, 12, 0.5))
def through_the_jacobian(canvas: Figure) -> Update:
    """A phishing message, on which normal leads. On the left is softmax's Jacobian. Then come the
    gradients for the scores, from squared error and from cross-entropy. As the lead grows, the
    Jacobian and the first gradient fade to 0, while the second nears [1, 0, −1]."""
    grid, *panels = canvas.subplots(1, 3)
    cells = grid.imshow(np.zeros((3, 3)), "RdBu", clim=(-0.5, 0.5), aspect="auto", animated=True)
    numbers = [label(grid, column, row, size=9) for row in range(3) for column in range(3)]
    grid.set_xticks(range(3), CLASSES, size=9)
    grid.set_yticks(range(3), CLASSES, size=9, rotation=90, va="center")
    grid.set(title="Jacobian J", xlabel="score", ylabel="probability")
    squared = Bars(panels[0], "squared error: ∂L/∂z", -1.05, 1.05)
    crossed = Bars(panels[1], "cross-entropy: ∂L/∂z", -1.05, 1.05)

    def update(softmax_backward: Callable, lead: float) -> str:
        p = softmax([[lead, 0, 0]])
        jacobian = softmax_backward(np.eye(3), p.repeat(3, axis=0))
        cells.set_data(jacobian)
        for text, slope in zip(numbers, jacobian.ravel(), strict=True):
            text.set_text(number(slope))
        gentle, steep = p - PHISHING, -PHISHING / p
        squared.set(softmax_backward(gentle, p))
        crossed.set(softmax_backward(steep, p))
        at_label = 0, CLASSES.index("phishing")
        small, large = number(gentle[at_label], ".2f"), number(steep[at_label], ".0f")
        return (
            f"Phishing has p = {p[at_label]:.2g}. Its signal is {small} from squared "
            f"error, {large} from cross-entropy."
        )

    return update
