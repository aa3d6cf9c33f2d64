"""Figures for "Attention"."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..checking.exercise import Array
from ..exercises.lesson_12 import KEYS, VALUES, own_time, peak_megabytes
from ..reference import attention, softmax
from .diagrams import Diagram, Node
from .live import Update, figure, menu, slider, stops
from .parts import Bars, dot, label, line, listed
from .style import BLUE, GREEN, GREY, INK, RED

WORDS = ["your", "parcel", "arrived"]
MESSAGE = ["your", "parcel", "is", "late", "please", "collect", "your"]
WIDTHS = [4, 16, 64, 256, 1024]
LENGTHS = [125, 250, 500, 1000, 1500, 2000]
UPRIGHT_NAMES = 14  # so many fit below a table without being turned
PATIENCE = 1.0  # seconds for one length, after which no longer text is tried

DIAGRAM = Diagram(
    [
        Node("X", "tokens", "(N, D)", "your\nparcel\narrived"),
        Node("q", "queries", "(N, d)", "[0, ln 2, 0, ln 2]", "@ Wq", new=True),
        Node("z", "scores", "(N, N)", "[0, ln 2, 0]", "@ kᵀ/√d", "keys k = X Wk", new=True),
        Node("p", "shares", "(N, N)", "[1/4, 1/2, 1/4]", "softmax", "mask"),
        Node("h", "outputs", "(N, c)", "[6, 9]", "@ v", "values v = X Wv", new=True),
        Node("L", "loss", "one number", "", "predict", "next tokens"),
    ],
    "Tokens X become queries q. With the keys these give scores z, here [0, ln 2, 0] for the last "
    "token. A masked softmax makes the shares p, [1/4, 1/2, 1/4]. They blend the values into the "
    "output h, [6, 9]. The model predicts the next token from h, and that gives the loss L.",
)


@figure(
    owner=slider("owner", 0, -3, 3),
    thing=slider("thing", 0.7, -3, 3),
    action=slider("action", 0, -3, 3),
    box=slider("fits in a box", 0.7, -3, 3),
)
def soft_lookup(canvas: Figure) -> Update:
    """The scores and shares of the words your, parcel and arrived, and their three values as the
    corners of a triangle. The sliders are the query. At the start the shares are about 1/6, 4/6
    and 1/6. The output, near [4, 10], lies inside the triangle, nearest to parcel."""
    left, middle, plane = canvas.subplots(1, 3)
    score_bars = Bars(left, "scores: query · key", -6, 6, ".2f", WORDS)
    share_bars = Bars(middle, "shares: softmax", 0, 1, names=WORDS)
    plane.fill(*VALUES.T, facecolor="#F6F6F6", edgecolor=GREY)
    plane.plot(*VALUES.T, "o", color=GREEN)
    for word, (across, up) in zip(WORDS, VALUES, strict=True):
        lift = 1.2 if up else -1.9
        plane.text(across, up + lift, word, ha="center")
    plane.set(title="values, and their blend", xlim=(-3, 15), ylim=(-3, 15))
    plane.set(xticks=[0, 4, 8, 12], yticks=[0, 4, 8, 12])
    star = line(plane, "*", color=RED, markeredgecolor=INK, markersize=15)
    plane.plot(0, 0, "+", color=INK)
    plane.text(0, -1.9, "[0, 0]", ha="center")

    def update(owner: float, thing: float, action: float, box: float) -> str:
        scores = np.array([[owner, thing, action, box]]) @ KEYS.T
        shares = softmax(scores)
        output = shares @ VALUES
        score_bars.set(scores)
        share_bars.set(shares)
        star.set_data(*output.T)
        return f"The star is the output, {listed(output, '.2f')}."

    return update


def _largest_share(scores: Array) -> float:
    return float(softmax(scores).max(axis=1).mean())


@figure(d=stops("width d", 1024, WIDTHS), divisor=stops("divide by", 1, [2**n for n in range(11)]))
def saturation(canvas: Figure, seed: int = 0) -> Update:
    """Left, the shares that one random query gives to 8 random keys. Right, the largest share,
    averaged over 400 queries, against the width d. With no division it climbs from about a half at
    d = 4 to nearly 1 at d = 1024. A dashed line near 0.36 marks scores with a spread of 1."""
    rng = np.random.default_rng(seed)
    queries, keys = rng.normal(size=(400, 1, 1024)), rng.normal(size=(400, 8, 1024))
    products = queries * keys
    scores = {d: products[:, :, :d].sum(axis=2) for d in WIDTHS}
    left, right = canvas.subplots(1, 2)
    bars = left.bar(range(8), np.zeros(8), color=GREEN, animated=True)
    left.set(title="one query's shares", xlabel="key", xticks=range(8), ylim=(0, 1.05))
    target = _largest_share(rng.normal(size=(4000, 8)))
    right.axhline(target, linestyle="--", color=INK, linewidth=1)
    right.axhline(1 / 8, linestyle=":", color=GREY, linewidth=1)
    right.text(1400, target, "spread\nof 1", va="center", size=9)
    right.text(1400, 1 / 8, "all\nequal", va="center", size=9)
    curve = line(right, ".-", color=GREEN)
    here = dot(right)
    right.set(title="largest share, on average", xlabel="width d", xscale="log")
    right.set(xlim=(3, 1300), ylim=(0, 1.05))
    right.set_xticks(WIDTHS, map(str, WIDTHS))
    right.minorticks_off()

    def update(d: int, divisor: int) -> str:
        divided = scores[d] / divisor
        for bar, share in zip(bars, softmax(divided)[0], strict=True):
            bar.set_height(share)
        largest = {width: _largest_share(scores[width] / divisor) for width in WIDTHS}
        curve.set_data(WIDTHS, list(largest.values()))
        here.set_data([d], [largest[d]])
        spread = f"The scores have a spread of {divided.std():.2f}"
        return f"{spread}, and the best key takes {largest[d]:.0%} on average."

    return update


def share_table(axes: Axes, words: Sequence[str]) -> Callable[[Array], None]:
    """A shaded table with a row for each query. Returns the function that fills it."""
    size = len(words)
    image = axes.imshow(np.zeros((size, size)), "Greens", clim=(0, 1), animated=True)
    axes.set_aspect("auto")
    names = [word.strip() for word in words]
    rotation = 0 if size <= UPRIGHT_NAMES else 90
    axes.set_xticks(range(size), names, size=9, rotation=rotation)
    axes.set_yticks(range(size), names, size=9)
    axes.set(xlabel="key: the token that is looked at", ylabel="query: the token that looks")
    axes.spines[:].set_visible(False)
    axes.figure.colorbar(image, label="share", fraction=0.03, pad=0.02)
    return image.set_data


@figure(
    uses="attention",
    strength=slider("strength", 20, 0, 20, 1),
    mask=menu("mask", ["on", "off"]),
)
def copying_head(canvas: Figure) -> Update:
    """The table of shares for "your parcel is late please collect your", with a row for each query.
    With the mask on, everything above the diagonal is 0. The first six words find no match, and
    spread their shares evenly. The second "your" gives nearly everything to "parcel"."""
    axes = canvas.subplots()
    shade = share_table(axes, MESSAGE)
    size = len(MESSAGE)
    cells = [label(axes, column, row, size=9) for row, column in np.ndindex(size, size)]
    vocabulary = sorted(set(MESSAGE))
    x = np.eye(len(vocabulary))[[vocabulary.index(word) for word in MESSAGE]]
    before = np.vstack([0 * x[0], x[:-1]])

    def update(attention: Callable, strength: int, mask: str) -> str:
        # With one-hot positions for values, the output is the table of shares itself.
        shares = attention(strength * x, before, np.eye(size), mask == "on")
        shade(shares)
        for cell, share in zip(cells, shares.ravel(), strict=True):
            cell.set_text(f"{share:.2f}" if share else "")
            cell.set_color("white" if share > 0.6 else INK)
        to_parcel = shares[-1, MESSAGE.index("parcel")]
        return f"The last word gives {to_parcel:.0%} of its attention to “parcel”."

    return update


@figure()
def memory_used(canvas: Figure, streaming_attention: Callable[..., Array]) -> str:
    """The most memory that attention uses at once, measured on texts of up to 2,000 tokens. With
    the whole table it curves upward: twice the tokens need four times the memory. With blocks of
    100 keys it is a low, straight line."""
    whole, streamed = [], []
    for length in LENGTHS:
        q, k, v = np.random.default_rng(0).normal(size=(3, length, 16))
        blocks = [(k[at : at + 100], v[at : at + 100]) for at in range(0, length, 100)]
        whole.append(peak_megabytes(partial(attention, q, k, v)))
        started = own_time()
        streamed.append(peak_megabytes(partial(streaming_attention, q, blocks)))
        if own_time() - started > PATIENCE:
            break
    measured = LENGTHS[: len(whole)]
    axes = canvas.subplots()
    axes.plot(measured, whole, "s--", color=RED, label=f"the whole table: {whole[-1]:.1f} MB")
    axes.plot(measured, streamed, "o-", color=BLUE, label=f"block by block: {streamed[-1]:.1f} MB")
    axes.set(xlabel="tokens", ylabel="peak memory, MB", xlim=(0, None), ylim=(0, None))
    axes.legend(title=f"at {measured[-1]:,} tokens", alignment="left")
    if measured == LENGTHS:
        return ""
    return f"Your function is slow, so this picture stops at {measured[-1]:,} tokens."
