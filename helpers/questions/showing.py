"""Replies as cards."""

from collections.abc import Mapping

from ..checking.card import BLUE, LOOKS, Card, box, prose, side_by_side
from .kinds import Reply


def waiting_card(heading: str, text: str) -> Card:
    html = f"<b>○ {heading}.</b> {prose(text)}"
    return Card(f"○ {heading}. {text}", box(LOOKS["not_attempted"].rgb, html))


def _input_and_outcomes(results: Mapping[str, str]) -> str:
    """The last two results are there to be compared, so they move to a new line together."""
    stacked = [(title, text.replace("], [", "],\n [")) for title, text in results.items()]
    inputs, outcomes = side_by_side(dict(stacked[:-2])), side_by_side(dict(stacked[-2:]))
    together = f'<div style="display:inline-block;vertical-align:top">{outcomes}</div>'
    return f'<div style="margin-bottom:8px">{inputs}{together}</div>'


def reply_card(reply: Reply) -> Card:
    """A wrong prediction is part of learning, so it is blue, not the colour of a failed check."""
    heading = f"✓ {reply.heading}" if reply.right else reply.heading
    html = f"<b>{prose(heading)}</b>"
    if reply.results:
        html += _input_and_outcomes(reply.results)
    html += f"<div>{prose(reply.text)}</div>"
    if reply.folded:
        summary = '<summary style="cursor:pointer">Try again, or open the answer</summary>'
        html += f'<details style="margin-top:6px">{summary}{prose(reply.folded)}</details>'
    results = [f"{title}: {text}" for title, text in reply.results.items()]
    colour = LOOKS["passed"].rgb if reply.right else BLUE
    return Card("\n".join([heading, *results, reply.text]), box(colour, html))
