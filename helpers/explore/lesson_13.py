"""Figures for "A real language model". The lesson hands them the model's results."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..checking.exercise import Array
from .diagrams import Diagram, Node
from .lesson_12 import share_table
from .live import Update, figure, slider, text_box
from .parts import label
from .style import BLUE, GREEN, GREY, INK

SHOWN = 8  # tokens in the chart of the likeliest
CONTEXT = 60  # tokens of a typed text that are read, so that the chart keeps up with the typing
FIRST_MISSING_SIGN = "\u2e00"  # where the scripts of East Asia begin

DIAGRAM = Diagram(
    [
        Node("id", "tokens", "(N,)", "Your parcel …\nCollect your"),
        Node("X", "vectors", "(N, 768)", "", "embed", "positions"),
        Node("h", "with context", "(N, 768)", "", "6 layers", "attention,\n72 times", new=True),
        Node("z", "scores", "(N, 50257)", "parcel: −60.4", "@ W"),
        Node("p", "probabilities", "(N, 50257)", "parcel: 0.24", "softmax"),
        Node("L", "loss", "one number", "1.41", "−ln p[y]", "labels y: the\nnext tokens"),
    ],
    "Tokens become vectors X. Six layers, with 72 heads of attention in all, add context to them. "
    "The rest is the classifier of lessons 1 to 6: scores z, probabilities p and the loss L. After "
    "the example, parcel has the probability 0.24, so it would cost 1.41.",
)


def _legible(piece: str) -> str:
    """In quotes, which show its spaces. The figure's font lacks most of the world's scripts."""
    if "\N{REPLACEMENT CHARACTER}" in piece:
        return "part of a character"
    is_drawable = max(piece, default="") < FIRST_MISSING_SIGN
    quoted = repr(piece) if is_drawable else ascii(piece)
    return quoted if len(quoted) <= 17 else f"{quoted[:16]}…"


@figure(
    height=3.2,
    temperature=slider("temperature", 1, 0.2, 2),
    text=text_box("text", "Your parcel is late. Collect your"),
)
def likely_tokens(
    canvas: Figure, model: Any, transformer: Callable[..., Array], softmax: Callable[..., Array]
) -> Update:
    """The probabilities of the eight likeliest next tokens, and of all the others together. After
    "Your parcel is late. Collect your", the favourite is "parcel" with 0.24, and all the others
    together have more than a half."""
    axes = canvas.subplots()
    rows = range(SHOWN + 1)
    bars = axes.barh(rows, 0, color=[*[GREEN] * SHOWN, "#BBBBBB"], animated=True)
    names = [label(axes, -0.01, row, ha="right") for row in rows]
    numbers = [label(axes, 0, row, ha="left") for row in rows]
    axes.set(xlim=(-0.25, 1.1), ylim=(SHOWN + 0.6, -0.6), yticks=[], xlabel="probability")
    axes.set_xticks(np.linspace(0, 1, 6))
    axes.spines["left"].set_visible(False)
    axes.spines["bottom"].set_bounds(0, 1)

    @lru_cache(maxsize=1)
    def last_logits(tokens: tuple[int, ...]) -> Array:
        return transformer(np.array(tokens))[-1:]

    def update(temperature: float, text: str) -> str:
        tokens = model.encode(text) if text else [model.end_of_text]
        logits = last_logits(tuple(tokens[-CONTEXT:]))
        (p,) = softmax(logits / temperature)
        best = np.argsort(-p)[:SHOWN]
        pieces = [*map(_legible, model.pieces(best)), "all the others"]
        amounts = [*p[best], max(1 - p[best].sum(), 0)]
        for row, (piece, amount) in enumerate(zip(pieces, amounts, strict=True)):
            bars[row].set_width(amount)
            names[row].set_text(piece)
            numbers[row].set(text=f"{amount:.3f}", x=amount + 0.01)
        if len(tokens) > CONTEXT:
            return f"This chart reads only the last {CONTEXT} of your {len(tokens)} tokens."
        if text.endswith(" "):
            return "Your text ends in a space. That is unusual: a space belongs to the next token."
        if not text:
            return "With no text, the model predicts how a web page begins."
        return f"Tokens read: {len(tokens)}."

    return update


@figure(height=3.3)
def token_surprises(canvas: Figure, pieces: Sequence[str], losses: Array) -> str:
    """A bar for the loss of each token, in the order of the text. A dashed line marks the loss of a
    blind guess, 10.8."""
    axes = canvas.subplots()
    places = range(len(pieces))
    axes.bar(places, losses, color=BLUE)
    axes.set_xticks(places, pieces, rotation=60, ha="right", rotation_mode="anchor")
    blind = np.log(50_257)
    axes.axhline(blind, linestyle="--", color=INK, linewidth=1)
    axes.text(len(pieces), blind + 0.2, "a blind guess", ha="right", va="bottom")
    axes.set(ylabel="loss, −ln p", xlim=(-1, len(pieces)))
    hardest = pieces[int(losses.argmax())]
    easiest = pieces[int(losses.argmin())]
    return f"The tallest bar is for {hardest!r}, and the shortest for {easiest!r}."


@figure(height=3.5, layer=slider("layer", 2, 0, 5, 1), head=slider("head", 11, 0, 11, 1))
def attention_heads(canvas: Figure, pieces: Sequence[str], tables: Array) -> Update:
    """One head's table of shares, with a row for each token that looks. Head 11 of layer 2, shown
    at the start, has a dark stripe just below the diagonal: each token looks at the one before
    it."""
    axes = canvas.subplots()
    shade = share_table(axes, pieces)
    diagonal = [0, len(pieces) - 1]
    axes.plot(diagonal, diagonal, ":", color=GREY, linewidth=1, animated=True)

    def update(layer: int, head: int) -> str:
        shares = tables[layer, head]
        shade(shares)
        favourite = shares[-1].argmax()
        target = f"“{pieces[favourite].strip()}”, token {favourite}"
        return f"The last token looks most at {target}: a share of {shares[-1, favourite]:.2f}."

    return update
