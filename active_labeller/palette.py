"""Colours for classes and strategies. They are the same on every page, and legible in light and dark themes.

Most come from Okabe and Ito's and Paul Tol's colour-blind-safe sets. Charts always show a name beside its colour.
"""

import colorsys
import zlib
from collections.abc import Iterable
from itertools import chain, count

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


def strategy_colour(name: str, among: Iterable[str] = ()) -> str:
    """`among` names the strategies in the same chart, so that no two of a user's own get the same colour.

    A user's strategy keeps the colour that its name gives it, unless an alphabetically earlier one has taken that.
    """
    if name in STRATEGY_COLOURS:
        return STRATEGY_COLOURS[name]
    given: dict[str, str] = {}
    for own in sorted({name, *among} - STRATEGY_COLOURS.keys()):
        first = zlib.crc32(own.encode()) % len(OWN_COLOURS)
        offered = chain(OWN_COLOURS[first:], OWN_COLOURS[:first], map(_spare_colour, count()))
        given[own] = next(colour for colour in offered if colour not in given.values())
    return given[name]


def _spare_colour(number: int) -> str:
    """Steps of the golden ratio round the colour wheel keep the hues apart."""
    return "#" + bytes(round(255 * part) for part in colorsys.hls_to_rgb(number * 0.618034 % 1, 0.45, 0.6)).hex()


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
