"""Figures for "The next token"."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
from matplotlib.figure import Figure

from ..checking.exercise import Array
from ..exercises.lesson_11 import perplexity, sample
from .diagrams import Diagram, Node
from .lesson_01 import PROBABILITIES, SCORES
from .live import Update, figure, menu, slider, stops
from .parts import label, legend_beside, line
from .style import BLUE, GREEN, GREY, INK, ORANGE, PALE_GREEN, RED

ALPHABET = " abcdefghijklmnopqrstuvwxyz."
SHOWN = list(ALPHABET.replace(" ", "_"))
STOP = ALPHABET.index(".")
MESSAGES_SHOWN, LONGEST_MESSAGE = 6, 46

DIAGRAM = Diagram(
    [
        Node("X", "current token", "(N, V)", "a"),
        replace(SCORES, shape="(N, V)", step="its row\nof W", side="W (V, V)"),
        replace(PROBABILITIES, shape="(N, V)", step="mask,\nsoftmax", side="T, top-k, top-p"),
        Node(
            "X′", "next token", "(N, V)", "n, the next X", step="sample", side="u = 0.6", new=True
        ),
    ],
    "The current token X picks a row of W as its scores z. Temperature, a mask and softmax give p. "
    "In place of the loss, a new step samples the next token, which becomes the next X. After a, "
    "p is [1/4, 1/2, 1/4] for space, n and the full stop, and u = 0.6 picks n.",
)

Context = tuple[int, ...]  # the last few tokens


class _CountModel:
    """Predicts a token from the `length` tokens before it, by smoothed counts."""

    def __init__(self, tokens: Array, length: int, added: float) -> None:
        self.length = length
        unseen = np.full(len(ALPHABET), added)
        self.counts: dict[Context, Array] = defaultdict(unseen.copy)
        for context, token in self._examples(tokens):
            self.counts[context][token] += 1

    def _examples(self, tokens: Array) -> list[tuple[Context, int]]:
        """Every message starts afresh, from a context of full stops."""
        examples = []
        context = self.start()
        for token in tokens[1:].tolist():
            examples.append((context, token))
            context = self.start() if token == STOP else self.after(context, token)
        return examples

    def start(self) -> Context:
        return (STOP,) * self.length

    def after(self, context: Context, token: int) -> Context:
        return (*context, token)[1:]

    def predict(self, context: Context) -> Array:
        return self.counts[context] / self.counts[context].sum()

    def perplexity(self, tokens: Array) -> float:
        given = [self.predict(context)[token] for context, token in self._examples(tokens)]
        return perplexity(np.array(given))


@figure(height=4.4)
def bigram_table(canvas: Figure, p: Array) -> str:
    """A table with a row for each current character and a column for each next one. The darker a
    cell, the higher its probability. The sign _ stands for a space."""
    axes = canvas.subplots()
    picture = axes.imshow(p, cmap="Greens", vmin=0, vmax=0.6, aspect="auto")
    for row, column in np.argwhere(p >= 0.2):
        colour = "white" if p[row, column] > 0.35 else INK
        pair = SHOWN[row] + SHOWN[column]
        axes.text(column, row, pair, ha="center", va="center", size=8, color=colour)
    axes.set_xticks(range(len(SHOWN)), SHOWN)
    axes.set_yticks(range(len(SHOWN)), SHOWN, size=9)
    axes.set(xlabel="next character (_ is a space)", ylabel="current character")
    canvas.colorbar(picture, label="probability", extend="max")
    row, column = np.unravel_index(p.argmax(), p.shape)
    return f"The surest cell is {SHOWN[column]} after {SHOWN[row]}, at {p.max():.2f}."


@figure()
def context_lengths(canvas: Figure, training: Array, validation: Array) -> str:
    """The perplexity of a table of counts, against the number of characters that it looks back."""
    models = [_CountModel(training, length, added=0.1) for length in range(7)]
    seen = [model.perplexity(training) for model in models]
    new = [model.perplexity(validation) for model in models]
    axes = canvas.subplots()
    axes.plot(seen, "o-", color=BLUE, label="training")
    axes.plot(new, "s--", color=ORANGE, label="validation")
    for length, value in enumerate(new):
        axes.text(length, value + 1.7, f"{value:.1f}", ha="center")
    axes.set(xlabel="characters of context", ylabel="perplexity", ylim=(0, 23))
    legend_beside(axes)
    return (
        f"On the training text it goes from {seen[0]:.1f} to {seen[-1]:.1f}. On the validation "
        f"text it is lowest, {min(new):.1f}, at {np.argmin(new)} characters, and ends at "
        f"{new[-1]:.1f}."
    )


@figure(
    height=1.7,
    uses="sample",
    u=slider("u", 0.6, 0, 0.99, 0.01),
    after=menu("after", SHOWN, SHOWN.index("h")),
)
def sampling_line(canvas: Figure, p: Array) -> Update:
    """The line from 0 to 1, cut into a piece for each next character, as long as its probability. A
    pointer at u picks the piece that it falls in. Likely characters have long pieces."""
    axes = canvas.subplots()
    pieces = axes.barh(0, np.zeros(len(SHOWN)), height=1, edgecolor="white", animated=True)
    names = [label(axes, 0, 0, size=12) for _ in SHOWN]
    pointer = line(axes, "v", color=RED, markeredgecolor=INK, markersize=12)
    axes.set(xlim=(-0.01, 1.01), ylim=(-0.55, 0.95), yticks=[], xlabel="u")
    axes.spines["left"].set_visible(False)

    def update(sample: Callable, u: float, after: str) -> str:
        row = p[SHOWN.index(after)]
        starts = np.cumsum(row) - row
        chosen = int(sample(row, np.array([u]))[0])
        for token, (piece, name) in enumerate(zip(pieces, names, strict=True)):
            start, width = starts[token], row[token]
            colour = GREEN if token == chosen else PALE_GREEN
            piece.set(x=start, width=width, facecolor=colour, visible=width > 0)
            has_room = width > 0.014
            name.set(x=start + width / 2, text=SHOWN[token], visible=has_room)
        pointer.set_data([u], [0.7])
        span = f"{starts[chosen]:.3f} to {starts[chosen] + row[chosen]:.3f}"
        picked = f"After “{after}”, u = {u:.2f} picks “{SHOWN[chosen]}”"
        return f"{picked}, whose piece runs from {span}. (“_” is a space.)"

    return update


def _write(model: _CountModel, shaped: Callable[[Context], Array], numbers: Array) -> str:
    """One message, with a uniform number for each character."""
    text, context = "", model.start()
    for u in numbers:
        token = int(sample(shaped(context), u))
        text += ALPHABET[token]
        if token == STOP:
            return text
        context = model.after(context, token)
    return text + "…"


@figure(
    uses="top_p",
    temperature=stops("temperature", 1, [0.1, 0.3, 0.5, 0.7, 1, 1.3, 1.6, 2, 3]),
    threshold=stops("top-p", 0.9, [0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99, "off"]),
    context=slider("context", 3, 1, 4, 1),
)
def message_writer(canvas: Figure, training: Array) -> Update:
    """On the left, the distribution of the character after "your pa", with the characters that
    top-p removes in grey. On the right, six messages sampled with the same settings. At a low
    temperature they repeat themselves. At a high one they turn into random letters."""
    models = {length: _CountModel(training, length, added=0.01) for length in range(1, 5)}
    numbers = np.random.default_rng(0).random((MESSAGES_SHOWN, LONGEST_MESSAGE))
    chart, page = canvas.subplots(1, 2, width_ratios=[1, 1.1])
    before = chart.bar(SHOWN, 0, color=GREY, animated=True)
    kept = chart.bar(SHOWN, 0, color=GREEN, animated=True)
    chart.set(title="after “your pa” (grey: removed)", ylim=(0, 1), ylabel="probability")
    chart.margins(x=0.01)
    chart.tick_params(axis="x", labelsize=9, length=0, pad=12)
    for name in chart.get_xticklabels():
        name.set_verticalalignment("baseline")
    page.set_title("six messages")
    page.axis("off")
    heights = np.linspace(0.9, 0.05, MESSAGES_SHOWN)
    messages = [label(page, 0, y, ha="left", family="monospace", size=9) for y in heights]
    prompt = tuple(ALPHABET.index(character) for character in "your pa")

    def update(top_p: Callable, temperature: float, threshold: float | str, context: int) -> str:
        model = models[context]

        def heated(last: Context) -> Array:
            powers = model.predict(last) ** (1 / temperature)  # as dividing the scores does
            return powers / powers.sum()

        @cache
        def shaped(last: Context) -> Array:
            p = heated(last)
            if threshold == "off":
                return p
            staying = np.where(top_p(p, threshold), p, 0)
            return staying / staying.sum()

        p, final = heated(prompt[-context:]), shaped(prompt[-context:])
        for token in range(len(p)):
            before[token].set(height=p[token], visible=final[token] == 0)
            kept[token].set(height=final[token], visible=final[token] > 0)
        for message, row in zip(messages, numbers, strict=True):
            message.set_text(_write(model, shaped, row))
        return (
            f"After “your pa”, {np.count_nonzero(final)} of the {len(p)} characters stay, and the "
            f"favourite has {final.max():.2f}."
        )

    return update
