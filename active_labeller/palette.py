"""Colours that stay the same for a class or a strategy everywhere, and read on light and dark.

Most come from Okabe and Ito's and Paul Tol's colour-blind-safe sets. A name always stands beside its colour.
"""

import zlib

CLASS_COLOURS = (
    "#2f8fd0",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#d55e00",
    "#7b6fd0",
    "#999933",
    "#56c4d4",
    "#aa4499",
)
GREY, PALE = "#8b939c", "#f1f1ec"
STRATEGY_COLOURS = {
    "likeliest": "#b5317f",
    "uncertainty": "#2f8fd0",
    "dqn": "#d55e00",
    "deal": "#009e73",
    "random": GREY,
    "exploration": GREY,
    "representative": "#cc79a7",
    "coverage": "#6b8e23",
    "density": "#e69f00",
    "furthest-first": "#7b6fd0",
    "novelty": "#8c6d31",
    "evolved": "#b8860b",
    "lsa": "#9966cc",
    "algd": "#c2569b",
    "bmdr": "#4e9a9a",
    "dqn-paper": "#ee8866",
    "deal-paper": "#44bb99",
    "albl": "#aa4499",
    "comb": "#999933",
    "dual": "#56c4d4",
    "quire": "#44aa99",
    "lal-ind": "#a6761d",
    "lal-iter": "#77aadd",
    "You": "#aa4499",
}
# For a user's own strategies and policies, which must not look like a built-in one.
OWN_COLOURS = ("#ee3377", "#b3a300", "#8f5cf0", "#00b8d9", "#9c6b5e", "#d24fe0")


def class_colour(label: int) -> str:
    return GREY if label < 0 else CLASS_COLOURS[label % len(CLASS_COLOURS)]


def strategy_colour(name: str) -> str:
    return STRATEGY_COLOURS.get(name) or OWN_COLOURS[zlib.crc32(name.encode()) % len(OWN_COLOURS)]


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
