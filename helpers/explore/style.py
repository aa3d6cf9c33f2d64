"""One look for every figure. Colours are Okabe and Ito's colour-blind-safe set."""

from typing import Any

CLASSES = ["normal", "advert", "phishing"]
BLUE, ORANGE, PURPLE = "#0072B2", "#E69F00", "#CC79A7"  # the classes, where a figure has them
GREEN, RED, GREY, INK = "#009E73", "#D55E00", "#8C8C8C", "#222222"
PALE_GREEN, PALE_GREY, FAINT_INK = "#C8EADF", "#E8E8E8", "#666666"
# A colour is never the only cue: each has its marker and its dashes.
COLOURS = [BLUE, ORANGE, PURPLE]
MARKERS = ["o", "s", "^"]
DASHES = ["-", "--", ":"]
WIDTH = 8  # inches, at 100 dots each

# Figures are opaque, so that they read the same in JupyterLab's light and dark themes.
RC: dict[Any, Any] = {
    "figure.facecolor": "white",
    "figure.dpi": 100,
    "figure.constrained_layout.h_pad": 0.08,
    "figure.constrained_layout.w_pad": 0.08,
    "font.size": 10,
    "axes.titlesize": 11,
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "lines.linewidth": 2,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "text.parse_math": False,
    "axes.formatter.useoffset": False,
}
