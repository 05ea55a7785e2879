"""Figures that describe one project's model."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from active_labeller.figures import GREY, chart_text, figure
from active_labeller.palette import class_colour, faded, strategy_colour

BLUE = strategy_colour("uncertainty")


def _named_axis(names: list[str], least: int = 24) -> dict:
    """An axis of names, placed by number so that Plotly reads none as a number. Shortened names stay distinct."""
    limit = next(
        (limit for limit in range(least, 200, 8) if len({chart_text(one, limit) for one in names}) == len(names)), 200
    )
    ticks = {"tickvals": list(range(len(names))), "ticktext": [chart_text(name, limit) for name in names]}
    return ticks | {"automargin": True, "showgrid": False}


def confusion(counts: pd.DataFrame) -> go.Figure:
    cells = {"type": "heatmap", "z": counts.to_numpy(), "showscale": False, "xgap": 2, "ygap": 2}
    cells |= {"colorscale": [[0, "#e9f1f7"], [1, "#0b66a8"]], "hovertemplate": "%{z} rows<extra></extra>"}
    cells |= {"texttemplate": "%{z}"}
    axis = _named_axis(list(counts.index))
    return figure([cells], "the model's guess", "true class", xaxis=axis, yaxis=axis | {"autorange": "reversed"})


def shares(table: pd.DataFrame, counted: pd.Series) -> go.Figure:
    """`table` has value, low and high for each class."""
    places, name = list(range(len(table))), "share, with its likely range"
    ends: dict = {"x": [end for pair in zip(table["low"], table["high"], strict=True) for end in (*pair, None)]}
    ends |= {"y": [at for place in places for at in (place, place, None)], "mode": "lines", "line": {"color": BLUE}}
    valued = table["value"].notna().any()
    ends |= {"name": name if valued else "the range that is possible", "legendgroup": name, "showlegend": not valued}
    # A class with no estimate gets its range and no point.
    ours = {"x": table["value"].to_numpy(), "y": places, "mode": "markers", "marker": {"color": BLUE, "size": 10}}
    ours |= {"name": name, "legendgroup": name, "showlegend": bool(valued)}
    naive = {"x": counted.to_numpy(), "y": places, "mode": "markers", "name": "share if every guess were right"}
    naive["marker"] = {"color": GREY, "symbol": "x-thin", "size": 9, "line": {"width": 2, "color": GREY}}
    traces = [trace | {"hovertemplate": "%{x:.1%}<extra></extra>"} for trace in (ends, ours, naive) if len(trace["x"])]
    axis = _named_axis(list(table.index), 44) | {"autorange": "reversed", "zeroline": False}
    return figure(
        traces, "share of the table", xaxis={"tickformat": ".0%", "rangemode": "tozero"}, yaxis=axis, showlegend=True
    )


def influence(moves: pd.Series) -> go.Figure:
    bars = {"type": "bar", "orientation": "h", "x": moves.to_numpy(), "marker": {"color": BLUE}}
    bars["hovertemplate"] = "%{x:.1%}<extra></extra>"
    axis = _named_axis(list(moves.index)) | {"autorange": "reversed"}
    return figure([bars], "change in the model's chances", xaxis_tickformat=".0%", yaxis=axis)


def table_map(
    points: pd.DataFrame, classes: Mapping[int, str], current: int | None, pictures: pd.DataFrame
) -> go.Figure:
    """`pictures` are those of the points that are drawn as a thumbnail, each with its `address`."""

    def dots(rows: pd.DataFrame, name: str, marker: dict, legend: bool) -> dict:
        trace = {
            "x": rows["x"].to_numpy(),
            "y": rows["y"].to_numpy(),
            "customdata": rows.index.to_numpy() + 1,
        }
        trace |= {
            "mode": "markers",
            "marker": marker,
            "name": name,
            "legendgroup": name,
            "showlegend": legend,
        }
        return trace | {"hovertemplate": "row %{customdata}"}

    traces = []
    for (labelled, label), rows in points.groupby(["labelled", "label"]):
        colour = class_colour(label)
        given = {"color": colour, "size": 10, "symbol": "diamond", "line": {"width": 1, "color": "#111"}}
        marker = given if labelled else {"color": faded(colour, 0.45), "size": 5}
        traces.append(dots(rows, chart_text(classes.get(label, "no class")), marker, labelled and len(classes) <= 9))
    if current is not None:
        star = {"symbol": "star", "size": 20, "color": "#fff", "line": {"width": 2, "color": "#111"}}
        traces.append(dots(points.loc[[current]], "the row on the Label page", star, True))
    bare = {"showticklabels": False, "showgrid": False}
    width, height = ((points[axis].max() - points[axis].min() or 1) / tiles for axis, tiles in (("x", 17), ("y", 11)))
    frame = {"xref": "x", "yref": "y", "xanchor": "center", "yanchor": "middle", "sizex": width, "sizey": height}
    images = [
        frame | {"source": address, "x": x, "y": y} for x, y, address in pictures[["x", "y", "address"]].to_numpy()
    ]
    return figure(traces, "", xaxis=bare, yaxis=bare, showlegend=True, margin={"l": 4, "b": 4}, images=images)
