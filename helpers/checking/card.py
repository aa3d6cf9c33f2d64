"""Verdicts, hints and progress as HTML.

Styles are inline and colours translucent: JupyterLab keeps those in untrusted output, and they suit both themes.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .verdict import Verdict


class Look(NamedTuple):
    mark: str
    words: str
    rgb: str


LOOKS = {
    "passed": Look("✓", "passed", "0,158,115"),
    "failed": Look("✗", "not right yet", "213,94,0"),
    "not_attempted": Look("○", "not attempted", "128,128,128"),
}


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


def _box(rgb: str, body: str) -> str:
    style = f"border-left:4px solid rgb({rgb});background-color:rgba({rgb},0.1);padding:10px 14px;max-width:760px"
    # The classes keep MathJax from reading two dollar signs in a student's text as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style};line-height:1.5">{body}</div>'


def _side_by_side(texts: dict[str, str]) -> str:
    return "".join(
        '<div style="display:inline-block;vertical-align:top;margin:6px 28px 0 0;max-width:100%">'
        f'<i>{escape(title)}</i><pre style="margin:0;padding:0;white-space:pre-wrap;background-color:transparent">'
        f"{escape(text)}</pre></div>"
        for title, text in texts.items()
    )


def verdict(result: "Verdict") -> str:
    look = LOOKS[result.status]
    body = f"<b>{look.mark} {escape(result.exercise)}: {look.words}</b><div>{prose(result.message)}</div>"
    if result.example:
        body += '<div style="margin-top:10px"><b>The smallest input that shows it</b></div>'
        body += f"<div>{_side_by_side(result.example.inputs)}</div><div>{_side_by_side(result.example.results)}</div>"
    marks = {True: "✓ {}", False: "<b>✗ {}</b>", None: "○ {}"}
    lines = "".join(
        f'<span style="display:inline-block;margin-right:18px">{marks[holds].format(escape(title))}</span> '
        for title, holds in result.properties.items()
    )
    return _box(look.rgb, body + (f'<div style="margin-top:8px;font-size:90%">{lines}</div>' if lines else ""))


def hints(name: str, steps: Sequence[str]) -> Card:
    """The first step is open, and each holds the next, folded."""
    html = ""
    for number, step in reversed(list(enumerate(steps, 1))):
        title = f"Hint {number} of {len(steps)}" + (f" for {name}" if number == 1 else "")
        html = (
            f'<details{" open" * (number == 1)}><summary style="cursor:pointer"><b>{title}</b></summary>'
            f'<div style="margin:2px 0 8px 0">{prose(step)}</div>{html}</details>'
        )
    return Card("\n".join(f"Hint {number}: {step}" for number, step in enumerate(steps, 1)), _box("0,114,178", html))


def progress(title: str, results: Sequence["Verdict"]) -> Card:
    heading = f"{title}: {sum(map(bool, results))} of {len(results)} passed"
    lines = [f"{LOOKS[r.status].mark} `{r.exercise}`: {LOOKS[r.status].words}" for r in results]
    html = f"<b>{escape(heading)}</b>" + "".join(f"<div>{prose(line)}</div>" for line in lines)
    return Card("\n".join([heading, *lines]).replace("`", ""), _box("0,158,115" if all(results) else "0,114,178", html))
