"""A project's charts as SVG, which needs no script, weighs little and prints well."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from active_labeller.palette import strategy_colour
from alcore.arrays import Floats

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 330, 170, 40, 316, 8, 138
BLUE, ORANGE, PURPLE, GREY = "#2f8fd0", "#e69f00", "#5a48c0", "#8b939c"
MAX_POINTS, MAX_COLUMNS = 300, 50


@dataclass(frozen=True)
class Axes:
    x: tuple[float, float]
    y: tuple[float, float]

    def across(self, x: ArrayLike) -> Any:
        return LEFT + (RIGHT - LEFT) * (np.asarray(x) - self.x[0]) / ((self.x[1] - self.x[0]) or 1)

    def up(self, y: ArrayLike) -> Any:
        return BOTTOM - (BOTTOM - TOP) * (np.asarray(y) - self.y[0]) / ((self.y[1] - self.y[0]) or 1)

    def line(self, x: ArrayLike, y: ArrayLike, colour: str, dashed: bool = False) -> str:
        style = 'stroke-dasharray="4 3"' if dashed else 'stroke-width="2" stroke-linecap="round"'
        return f'<polyline points="{self._points(x, y)}" fill="none" stroke="{colour}" {style}/>'

    def band(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str, opacity: float) -> str:
        outline = self._points(np.r_[x, np.flip(x)], np.r_[high, np.flip(low)])
        return f'<polygon points="{outline}" fill="{colour}" opacity="{opacity}"/>'

    def svg(self, marks: Sequence[str], x_title: str, y_format: str) -> str:
        grid = [
            f'<path d="M{LEFT} {self.up(y):.1f}H{RIGHT}" stroke="{GREY}" opacity=".25"/>'
            + _text(LEFT - 5, self.up(y) + 3, format(y, y_format), "end")
            for y in (_ticks(*self.y, whole=y_format.endswith(".0f")) if y_format else ())
        ]
        grid += [_text(self.across(x), BOTTOM + 13, f"{x:,.0f}") for x in _ticks(*self.x, whole=True)]
        inside = "".join([*grid, *marks, _text((LEFT + RIGHT) / 2, HEIGHT - 4, x_title)])
        # Its caption says in words what it shows.
        return (
            f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" aria-hidden="true" font-size="10" fill="currentColor">{inside}</svg>'
        )

    def _points(self, x: ArrayLike, y: ArrayLike) -> str:
        return " ".join(f"{a:.1f},{b:.1f}" for a, b in zip(self.across(x), self.up(y), strict=True))


def learning_curve(curve: pd.DataFrame, target: float | None) -> str:
    """`curve` has the columns labels, value, low and high."""
    curve = curve.iloc[_thinned(len(curve), MAX_POINTS) if len(curve) > 1 else [0, 0]]
    x, lowest = curve["labels"], min(curve["low"].min(), target or 1, 0.9)
    axes = Axes((x.min(), x.max()), (np.floor(10 * lowest) / 10, 1))
    marks = [axes.band(x, curve["low"], curve["high"], BLUE, 0.18), axes.line(x, curve["value"], BLUE)]
    return axes.svg(marks + ([axes.line(axes.x, [target] * 2, GREY, True)] if target else []), "labels", ".0%")


def running_count(hits: NDArray[np.bool_], x_title: str) -> str:
    seen = _thinned(len(hits) + 1, MAX_POINTS)
    axes = Axes((0, len(hits)), (0, max(int(hits.sum()), 1)))
    return axes.svg([axes.line(seen, np.r_[0, hits.cumsum()][seen], BLUE)], x_title, ",.0f")


def state_heatmap(steps: Sequence[int], states: Floats, classes: int) -> str:
    """With two classes a score is the first one's probability, and with more the likeliest's."""
    # A correction refits without adding a label, so keep only the latest model for each number of labels.
    latest = sorted({step: place for place, step in enumerate(steps)}.items())
    x, places = np.array(latest)[_thinned(len(latest), MAX_COLUMNS)].T
    axes, even = Axes((x[0], x[-1] + 1), (0, states.shape[1])), 1 / classes
    edges, height, cells = axes.across(np.r_[x, x[-1] + 1]), (BOTTOM - TOP) / states.shape[1], []
    for left, right, scores in zip(edges, edges[1:], states[places], strict=False):
        for rank, score in enumerate(scores):
            colour = PURPLE if classes > 2 else BLUE if score > even else ORANGE
            place = f'x="{left:.2f}" y="{axes.up(rank + 1):.2f}" width="{right - left:.2f}" height="{height:.2f}"'
            cells.append(f'<rect {place} fill="{colour}" opacity="{abs(score - even) / (1 - even):.2f}"/>')
    return axes.svg([f'<g shape-rendering="crispEdges">{"".join(cells)}</g>'], "labels", ".0f")


def expert_weights(steps: Sequence[Mapping[str, Any]]) -> tuple[str, dict[str, str]]:
    """The chart, and each expert's colour."""
    steps = [steps[place] for place in _thinned(len(steps), MAX_POINTS)]
    names, x = dict.fromkeys(name for step in steps for name in step["weights"]), [step["labels"] for step in steps]
    colours = {name: strategy_colour(name, names) for name in names}
    if steps[-1].get("signed"):
        weights = np.array([[step["weights"].get(name, 0) for step in steps] for name in names])
        axes = Axes((min(x), max(x)), (min(weights.min(), 0), max(weights.max(), 0.1)))
        lines = [axes.line(x, line, colour) for line, colour in zip(weights, colours.values(), strict=True)]
        return axes.svg(lines, "labels", ".2f"), colours
    axes, below, marks = Axes((min(x), max(x)), (0, 1)), np.zeros(len(steps)), []
    for name, colour in colours.items():
        above = below + [step["weights"].get(name, 0) for step in steps]
        marks.append(axes.band(x, below, above, colour, 0.8))
        below = above
    return axes.svg(marks, "labels", ".0%"), colours


def _text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(words)}</text>'


def _ticks(low: float, high: float, whole: bool) -> Floats:
    """At most six round numbers.

    >>> _ticks(3, 104, True).tolist()
    [20.0, 40.0, 60.0, 80.0, 100.0]
    """
    least = max((high - low) / 5.5, 1 if whole else 0.01)
    unit = 10 ** np.floor(np.log10(least))
    step = next(unit * size for size in (1, 2, 5, 10) if unit * size >= least)
    return step * np.arange(np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9) + 1) + 0.0


def _thinned(count: int, most: int) -> NDArray[np.int64]:
    return np.unique(np.linspace(0, count - 1, most).round().astype(np.int64))
