"""Everyone's learning curves in one chart."""

from collections.abc import Mapping, Sequence

import pandas as pd
import plotly.graph_objects as go

from active_labeller.figures import chart_text, figure
from active_labeller.palette import faded, strategy_colour
from active_labeller.sharing.classroom import BY_HAND, about_way

# A student's name, and their accuracy by the number of labels.
Curve = tuple[str, Mapping[int, float]]


def class_curves(groups: Mapping[str, Sequence[Curve]], budget: int, chosen: str | None) -> go.Figure:
    """The `chosen` student's curve stands out."""
    traces, means, on_top = [], [], []
    ways = {strategy: "You" if strategy == BY_HAND else strategy for strategy in groups}
    for strategy, curves in groups.items():
        colour, title = strategy_colour(ways[strategy], ways.values()), about_way(strategy).title
        for name, curve in curves:
            line = {"x": [*curve], "y": [*curve.values()], "line": {"color": faded(colour, 0.5), "width": 1.5}}
            line |= {"mode": "lines+markers", "marker": {"size": [0] * (len(curve) - 1) + [8], "color": colour}}
            line |= {
                "meta": chart_text(name),
                "hovertemplate": "%{meta}: %{y:.0%} right after %{x} labels<extra></extra>",
            }
            traces.append(line | {"legendgroup": strategy, "showlegend": False, "opacity": 0.7 if chosen else 1})
            if name == chosen:
                on_top.append(line | {"line": {"color": colour, "width": 4, "dash": "dot"}, "name": chart_text(name)})
        mean = group_mean([curve for _, curve in curves])
        line = {"x": mean.index.tolist(), "y": mean.tolist(), "mode": "lines", "line": {"color": colour, "width": 4}}
        line |= {"hovertemplate": "Average: %{y:.0%} right after %{x} labels<extra></extra>"}
        means.append(
            line
            | {
                "legendgroup": strategy,
                "name": f"{chart_text(title)} ({len(curves)})",
                "opacity": 0.5 if chosen else 1,
            }
        )
    drawn = figure(
        traces + means + on_top,
        "Rows labelled",
        "Test rows that the model gets right",
        showlegend=True,
        uirevision="class",
    )
    drawn.update_layout(legend_font_size=12 if chosen else 15, margin={"l": 70, "t": 50 if chosen else 34})
    return drawn.update_xaxes(range=[-0.01 * budget, 1.02 * budget]).update_yaxes(tickformat=".0%")


def group_mean(curves: Sequence[Mapping[int, float]]) -> pd.Series:
    """At each number of labels that at least half of the group have reached, the average of those who have.

    >>> group_mean([{0: 0.5, 1: 0.6, 2: 0.9}, {0: 0.5, 1: 0.8}, {0: 0.5}]).round(2).to_dict()
    {0: 0.5, 1: 0.7}
    """
    table = pd.DataFrame(list(map(dict, curves)))
    return table.mean()[2 * table.count() >= len(curves)].sort_index()
