"""The parts that cards are made of, as HTML.

Styles are inline and colours translucent: JupyterLab keeps those in untrusted output, and they
suit both themes.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple


class Look(NamedTuple):
    mark: str
    words: str
    rgb: str


LOOKS = {
    "passed": Look("✓", "passed", "0,158,115"),
    "failed": Look("✗", "not right yet", "213,94,0"),
    "not_attempted": Look("○", "not attempted", "128,128,128"),
}
BLUE = "0,114,178"
PLAIN_PRE = "margin:0;padding:0;white-space:pre-wrap;background-color:transparent;font-size:13px"
# A long line wraps between words, and clear of the line numbers.
CODE_LINE = f"{PLAIN_PRE};word-break:break-word;padding-left:6em;text-indent:-6em"
MARKED_LINE = f"{CODE_LINE};font-weight:bold;background-color:rgba(213,94,0,0.25)"


@dataclass(frozen=True, repr=False)
class Card:
    """Shows as HTML in a notebook and as text elsewhere."""

    text: str
    html: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html


def prose(text: str) -> str:
    """Escape `text`, and set what stands between backticks as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text, quote=False))


def box(rgb: str, body: str) -> str:
    style = f"border-left:4px solid rgb({rgb});background-color:rgba({rgb},0.1);"
    style += "padding:10px 14px;max-width:760px;line-height:1.5"
    # The classes keep MathJax from reading two dollar signs in a student's text as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{body}</div>'


def side_by_side(texts: dict[str, str]) -> str:
    return "".join(
        '<div style="display:inline-block;vertical-align:top;margin:6px 28px 0 0;max-width:100%">'
        f'<i>{escape(title)}</i><pre style="{PLAIN_PRE}">{escape(text)}</pre></div>'
        for title, text in texts.items()
    )


def code(lines: Sequence[str], first: int, marked: Collection[int]) -> str:
    html = ""
    for number, line in enumerate(lines, first):
        arrow, style = ("→", MARKED_LINE) if number in marked else (" ", CODE_LINE)
        html += f'<pre style="{style}">{arrow}{number:3}  {escape(line)}</pre>'
    panel = "margin-top:8px;padding:6px;background-color:rgba(128,128,128,0.1)"
    return f'<div style="{panel}">{html}</div>'


def ticks(properties: dict[str, bool | None]) -> str:
    marks = {True: "✓ {}", False: "<b>✗ {}</b>", None: "○ {}"}
    items = [marks[holds].format(escape(title)) for title, holds in properties.items()]
    style = "display:inline-block;margin-right:18px"
    return " ".join(f'<span style="{style}">{item}</span>' for item in items)


def footnote(html: str) -> str:
    return f'<div style="margin-top:8px;font-size:90%">{html}</div>'


def hints(name: str, steps: Sequence[str]) -> Card:
    """The first step is open, and each holds the next, folded."""
    html = ""
    for number, step in reversed(list(enumerate(steps, 1))):
        tag, title = "details", f"Hint {number} of {len(steps)}"
        if number == 1:
            tag, title = "details open", f"{title} for {name}"
        html = (
            f'<{tag}><summary style="cursor:pointer"><b>{title}</b></summary>'
            f'<div style="margin:2px 0 8px 0">{prose(step)}</div>{html}</details>'
        )
    text = "\n".join(f"Hint {number}: {step}" for number, step in enumerate(steps, 1))
    return Card(text, box(BLUE, html))
