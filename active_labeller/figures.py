"""The three charts that Label, Progress, Compare and Learn share, as plain functions from data to a figure."""

import html
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import NDArray

from active_labeller.palette import GREY, PALE, class_colour, faded, strategy_colour
from active_labeller.titles import title_of
from alcore.arrays import Floats

# More columns than this are thinner than a pixel, and only slow the browser.
MAX_STEPS = 400
SAMPLE_AXIS = "sample rows"
ADDED_AXIS = "labels added after the starting ones"
DASHES = ("solid", "dash", "dot", "dashdot", "longdash")


def chart_text(text: object, limit: int = 40) -> str:
    """Escapes and shortens users' text, which Plotly would otherwise read as HTML."""
    text = str(text)
    # Long names often differ only at their ends.
    return html.escape(
        text if len(text) <= limit else f"{text[: limit // 3]}…{text[limit // 3 + 1 - limit :]}", quote=False
    )


def figure(traces: Sequence[Mapping[str, Any]], x: str, y: str = "", **layout: Any) -> go.Figure:
    """Margins are fixed, so that stacked charts line up and Learn can lay its veil over them."""
    axis = {
        "automargin": False,
        "ticks": "",
        "ticklabelstandoff": 3,
        "zeroline": False,
        "gridcolor": faded(GREY, 0.2),
        "tickfont": {"size": 11},
    }
    drawn = go.Figure(
        list(traces),
        {
            "template": "none",
            "margin": {"l": 46, "r": 12, "t": 26, "b": 36, "pad": 0},
            "legend": {
                "orientation": "h",
                "x": 0,
                "y": 1,
                "yanchor": "bottom",
                "title": "",
                "traceorder": "normal",
            },
            "xaxis": axis | {"showgrid": False, "title": {"text": x, "standoff": 4, "font": {"size": 11}}},
            "yaxis": axis | {"title": {"text": y, "standoff": 2, "font": {"size": 11}}},
            "dragmode": False,
        },
    )
    counts = [count for trace in traces for count in trace.get("x", ()) if count is not None] if x == "labels" else []
    if counts and max(counts) - min(counts) < 8:
        drawn.update_xaxes(dtick=1)  # There is no such thing as half a label.
    if counts and max(counts) == 0:
        drawn.update_xaxes(range=[-0.5, 4.5])  # Plotly would start at -1.
    return drawn.update_layout(layout) if layout else drawn


def for_print(chart: go.Figure, y: str = "") -> go.Figure:
    """A copy in black on white, with drawn axes and type that can be read in one column of a paper."""
    printed = go.Figure(chart)
    axis = {"automargin": True, "showline": True, "linecolor": "black", "ticks": "outside", "tickfont_size": 14}
    printed.update_xaxes(**axis, title_font_size=15, title_standoff=8)
    printed.update_yaxes(**axis, title_font_size=15, title_standoff=8)
    printed.update_layout(paper_bgcolor="white", plot_bgcolor="white", legend_y=1.02, dragmode="zoom")
    printed.update_layout(font={"family": "Helvetica, Arial, sans-serif", "size": 14, "color": "black"})
    printed.update_layout(margin={"l": 64, "r": 20, "t": 44, "b": 52}, legend_font_size=14)
    lines = [
        trace for trace in printed.data if trace.type == "scatter" and trace.mode == "lines" and not trace.stackgroup
    ]
    # So that the lines can be told apart without colour too.
    for trace, dash in zip(lines, cycle(DASHES), strict=False):
        trace.line.dash = trace.line.dash or dash
    # A dashed grey target would look like Random's line.
    printed.update_shapes({"line": {"color": "black", "width": 1, "dash": "solid"}}, selector={"xref": "paper"})
    return (
        printed.update_layout(yaxis_title_text=y) if printed.layout.yaxis.title.text in ("", SAMPLE_AXIS) else printed
    )


def upright(x: float, dash: str = "dot", text: str = "", anchor: str = "right") -> dict[str, Any]:
    line = {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1}
    label = {
        "text": chart_text(text),
        "textposition": "start",
        "textangle": 0,
        "xanchor": anchor,
        "yanchor": "bottom",
    }
    return line | {"line": {"color": GREY, "width": 1, "dash": dash}, "label": label | {"font": {"size": 11}}}


def learning_curve(
    curves: Mapping[str, pd.DataFrame], target: float | None = None, switches: Sequence[tuple[int, str]] = ()
) -> go.Figure:
    """Each table has the columns labels and value, and may have low and high."""
    bands, lines = [], []
    for name, whole in curves.items():
        curve, colour = whole.iloc[_thinned(len(whole))], strategy_colour(name, curves)
        labels, title = curve["labels"].to_numpy(), chart_text(title_of(name))
        if "low" in curve:
            outline = {
                "x": np.r_[labels, labels[::-1]],
                "y": np.r_[curve["high"], curve["low"][::-1]],
                "mode": "none",
            }
            style = {
                "fill": "toself",
                "fillcolor": faded(colour, 0.16),
                "hoverinfo": "skip",
                "showlegend": False,
            }
            bands.append(outline | style | {"legendgroup": title})
        line = {"x": labels, "y": curve["value"].to_numpy(), "line": {"color": colour, "width": 2.5}}
        mode = "lines" if len(curve) > 1 else "markers"
        lines.append(line | {"name": title, "legendgroup": title, "mode": mode, "hovertemplate": "%{y:.1%}"})
    middle = np.mean([curve["labels"].mean() for curve in curves.values()]) if switches else 0
    span = max((np.ptp(curve["labels"]) for curve in curves.values()), default=0)
    shapes = [
        upright(at, "dash", name and f"from here: {name}", "left" if at <= middle else "right")
        for at, name in _apart(switches, span)
    ]
    if target is not None:
        level = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": target, "y1": target}
        # Under the line, since the legend may be just above it.
        label = {"text": f"target: {100 * target:.3g}%", "textposition": "end", "yanchor": "top", "font": {"size": 11}}
        shapes.append(level | {"line": {"color": GREY, "width": 1.5, "dash": "dash"}, "label": label})
    layout: dict[str, Any] = {"yaxis_tickformat": ".0%", "showlegend": len(curves) > 1, "hovermode": "x unified"}
    return figure(bands + lines, "labels", shapes=shapes, **layout)


def running_count(hits: NDArray[np.bool_], across: str, rows: int | None) -> go.Figure:
    """`hits` says which of the rows looked at count, in order. With the table's `rows`, random order is drawn too."""
    seen = np.r_[0, np.flatnonzero(hits) + 1, len(hits)]
    seen = seen[_thinned(len(seen))]
    count = np.r_[0, hits.cumsum()][seen]
    style = {"x": seen, "mode": "lines", "hovertemplate": "%{y:,.3~r} in %{x:,} rows<extra></extra>"}
    lines = [
        {"y": count, "name": "found", "line": {"color": strategy_colour("likeliest"), "width": 2.5, "shape": "hv"}}
    ]
    if rows:
        dashed = {"color": GREY, "width": 1.5, "dash": "dash"}
        lines.append({"y": seen * count[-1] / rows, "name": "if read in random order", "line": dashed})
    drawn = figure([line | style for line in lines], across, margin_t=26 if rows else 8)
    # With room on the right, or a step at the very end would be clipped.
    drawn.update_xaxes(dtick=1 if len(hits) < 8 else None, range=[0, 1.02 * max(1, len(hits))])
    return drawn.update_yaxes(range=[0, 1.05 * max(1, count[-1])], dtick=1 if count[-1] < 4 else None)


def state_heatmap(
    steps: Sequence[int],
    states: Floats,
    classes: Mapping[int, str],
    switches: Sequence[tuple[int, str]] = (),
    several: bool = False,
) -> go.Figure:
    """The DQN paper's Figure 1. `states` has a row of 30 sorted scores for each step."""
    # A correction refits without adding a label, so keep only the latest model for each number of labels.
    latest = sorted({step: place for place, step in enumerate(steps)}.items())
    x, places = np.array(latest)[_thinned(len(latest))].T
    if len(classes) == 2 and not several:
        (first, first_name), (second, second_name) = classes.items()
        key = [(second_name, class_colour(second)), ("unsure", PALE), (first_name, class_colour(first))]
        low, meaning = 0.0, "chance of the first class"
    else:
        key, low, meaning = [("unsure", PALE), ("sure", "#5a48c0")], 0 if several else 1 / len(classes), "confidence"
    heatmap = {"type": "heatmap", "x": x, "y": np.arange(1, states.shape[1] + 1), "z": states[places].T.round(3)}
    heatmap |= {"colorscale": [colour for _, colour in key], "zmin": low, "zmax": 1, "showscale": False}
    heatmap["hovertemplate"] = f"%{{x}} labels: {meaning} %{{z:.0%}}<extra></extra>"
    swatches = [
        {"x": [None], "y": [None], "mode": "markers", "name": chart_text(name, 20)}
        | {"marker": {"color": colour, "symbol": "square", "size": 11, "line": {"color": GREY, "width": 0.5}}}
        for name, colour in reversed(key)
    ]
    shapes, legend = [upright(at, "dash") for at, _ in switches], {"itemclick": False, "itemdoubleclick": False}
    drawn = figure([heatmap, *swatches], "labels", SAMPLE_AXIS, shapes=shapes, yaxis_showgrid=False, legend=legend)
    # After many labels at once, the last column would reach far beyond them.
    return drawn.update_xaxes(range=[x[0] - 0.5, x[-1] + 0.5])


def expert_weights(steps: Sequence[Mapping[str, Any]]) -> go.Figure:
    """Each step has labels and weights, and may have expert, restarted and signed."""
    steps = steps[-MAX_STEPS:]
    if steps[-1].get("signed"):
        return _signed_weights(steps)
    labels, traces, experts = np.array([step["labels"] for step in steps]), [], _experts(steps)
    for name in experts:
        colour = strategy_colour(name, experts)
        band = {
            "x": labels,
            "y": np.array([step["weights"].get(name, 0.0) for step in steps]),
            "mode": "lines",
        }
        band |= {"stackgroup": "all", "line": {"width": 0, "shape": "hvh"}, "fillcolor": faded(colour, 0.8)}
        traces.append(band | {"name": chart_text(title_of(name)), "hovertemplate": "%{y:.0%}"})
    if proposers := [step["expert"] for step in steps if "expert" in step]:
        marker = {"color": [strategy_colour(name, experts) for name in proposers], "symbol": "square", "size": 6}
        squares = {"x": labels, "y": np.full(len(labels), 1.07), "mode": "markers", "marker": marker}
        squares |= {"customdata": [chart_text(title_of(name)) for name in proposers], "showlegend": False}
        traces.append(squares | {"hovertemplate": "proposed by %{customdata}<extra></extra>"})
    restarts = [upright(step["labels"] - 0.5) for step in steps if step.get("restarted")]
    for restart in restarts:
        restart["line"] |= {"color": "#222", "width": 1.5}
    axis = {"tickformat": ".0%", "range": [0, 1.14 if proposers else 1], "tickvals": [0, 0.5, 1]}
    return figure(traces, "labels", shapes=restarts, yaxis=axis, hovermode="x unified")


def _signed_weights(steps: Sequence[Mapping[str, Any]]) -> go.Figure:
    """LSA's weights may be negative and have no fixed sum, so they are drawn as lines."""
    experts = _experts(steps)
    lines = [
        {"x": [step["labels"] for step in steps], "y": [step["weights"].get(name) for step in steps]}
        | {
            "mode": "lines" if len(steps) > 1 else "markers",
            "line": {"color": strategy_colour(name, experts), "width": 2.5},
        }
        | {"name": chart_text(title_of(name)), "hovertemplate": "%{y:+.2f}"}
        for name in experts
    ]
    return figure(lines, "labels", yaxis_zeroline=True, yaxis_zerolinecolor=GREY, hovermode="x unified")


def _experts(steps: Sequence[Mapping[str, Any]]) -> list[str]:
    return list(dict.fromkeys(name for step in steps for name in step["weights"]))


def _apart(switches: Sequence[tuple[int, str]], span: float) -> list[tuple[int, str]]:
    """Of marks that are too close to be read, only the latest is named.

    >>> _apart([(0, "embeddings"), (1, "DEAL"), (60, "LSA")], 100)
    [(0, ''), (1, 'DEAL'), (60, 'LSA')]
    """
    following = [*(at for at, _ in switches[1:]), np.inf]
    return [(at, name * bool(later - at > span / 4)) for (at, name), later in zip(switches, following, strict=False)]


def _thinned(count: int) -> np.ndarray:
    return np.unique(np.linspace(0, count - 1, MAX_STEPS).round().astype(int))
