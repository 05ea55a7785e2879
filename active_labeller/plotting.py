"""The public `plot`."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from active_labeller import figures
from active_labeller.titles import METRIC_TITLES
from alcore.errors import InputError
from alcore.evaluation.paired import half_width

PANEL_HEIGHT = 340


def plot(lines: pd.DataFrame) -> go.Figure:
    """Draws learning curves as a Plotly figure that is fit to print.

    Parameters
    ----------
    lines : DataFrame
        What `compare` or `Project.learning_curve` returns, or the CSV of a comparison. For a comparison, each
        strategy's line is the mean over the trials, and its band the 95% interval. Each table gets a panel.

    Returns
    -------
    plotly.graph_objects.Figure
        Call its `show` to see it, or `write_html` to save it.

    Examples
    --------
    >>> lines = pd.DataFrame({"strategy": "random", "trial": 0, "queries": [0, 1], "score": [0.5, 0.6]})
    >>> plot(lines).data[-1].y.tolist()
    [0.5, 0.6]
    """
    columns = set(lines.columns) if isinstance(lines, pd.DataFrame) else set()
    if not ({"answers", "value"} <= columns or {"strategy", "trial", "queries", "score"} <= columns):
        raise InputError("Give plot the DataFrame that compare or Project.learning_curve returns.")
    if lines.empty:
        raise InputError(
            "There is nothing to plot yet. A project has a curve once you have answered a check row, which is a "
            "random row that measures the model. Label some more rows first."
        )
    if "strategy" not in columns:
        chart = figures.learning_curve({"uncertainty": lines.rename(columns={"answers": "labels"})})
        return figures.for_print(chart.update_traces(name="right"), "rows with the right class")
    if "table" not in columns or lines["table"].nunique() == 1:
        return _comparison(lines)
    panels = {name: _comparison(some) for name, some in lines.groupby("table", sort=False)}
    chart = make_subplots(len(panels), subplot_titles=[figures.chart_text(name) for name in panels])
    # The panels share one legend, so a strategy has the same dashes in each.
    dashes: dict[str, str] = {}
    for row, panel in enumerate(panels.values(), 1):
        for line in panel.select_traces(lambda trace: trace.name):
            line.showlegend = line.name not in dashes
            line.line.dash = dashes.setdefault(line.name, figures.DASHES[len(dashes) % len(figures.DASHES)])
        chart.add_traces(panel.data, row, 1)
        chart.update_xaxes(panel.layout.xaxis, row=row).update_yaxes(panel.layout.yaxis, row=row)
        for target in panel.layout.shapes:
            chart.add_hline(target.y0, row, 1, line=target.line, label=target.label)
    return chart.update_layout(template="none", font=panel.layout.font, height=PANEL_HEIGHT * len(panels))


def _comparison(lines: pd.DataFrame) -> go.Figure:
    curves = {}
    for name, some in lines.groupby("strategy", sort=False):
        if some.duplicated(["trial", "queries"]).any():
            raise InputError(
                "The DataFrame holds the same trial twice. To plot several comparisons together, add a column "
                "`table` with a different name for each."
            )
        # A run that ended early keeps its last score.
        scores = some.pivot(index="queries", columns="trial", values="score").astype(float).ffill()
        mean, half = scores.mean(axis=1).to_numpy(), np.nan_to_num(half_width(scores.to_numpy().T), posinf=0)
        ends = {"low": (mean - half).clip(0, 1), "high": (mean + half).clip(0, 1)}
        curves[str(name)] = pd.DataFrame({"labels": scores.index, "value": mean, **ends})
    target = float(lines.groupby("trial")["target"].first().mean()) if "target" in lines else None
    chart = figures.learning_curve(curves, target).update_layout(showlegend=True)
    if "found" in lines:
        return figures.for_print(chart.update_layout(xaxis_title_text="rows read"), "wanted rows found")
    chart.update_layout(xaxis_title_text=figures.ADDED_AXIS)
    metric = lines["metric"].iloc[0] if "metric" in lines else "accuracy"
    return figures.for_print(chart, f"{figures.chart_text(METRIC_TITLES.get(metric, metric))} on test rows")
