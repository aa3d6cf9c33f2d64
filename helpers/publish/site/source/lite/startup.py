"""Runs as Python starts in the browser. Matplotlib is a quarter of what a lesson downloads, so it
is fetched in the background once a cell names `explore`, and only a figure waits for it."""

import re

import pyodide_js
from IPython import get_ipython

NAMES_FIGURES = re.compile(r"\bexplore\b")
DRAWS = re.compile(r"\bexplore\.|\.explore\b")


async def fetch_matplotlib(lines: list[str]) -> list[str]:
    cell = "".join(lines)
    if NAMES_FIGURES.search(cell):
        loading = pyodide_js.loadPackage("matplotlib", messageCallback=lambda message: None)
        if DRAWS.search(cell):
            await loading
    return lines


get_ipython().kernel.lite_transform_manager.line_transforms.append(fetch_matplotlib)
