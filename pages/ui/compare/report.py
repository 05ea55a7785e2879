"""A comparison's findings as sections, which the page and the HTML report both show."""

import html
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from active_labeller import figures
from active_labeller.comparisons import STAGE, Comparison, FindResults, Results, Standings
from active_labeller.figures import chart_text
from active_labeller.palette import GREY, PALE, strategy_colour
from active_labeller.titles import METRIC_TITLES, title_of

BINS, PERIODS = 20, 5


class Section(NamedTuple):
    title: str
    help: str
    # Figures and tables, by name.
    parts: dict[str, go.Figure | pd.DataFrame]
    # The upright axis's title in a figure that is saved for print, if it has none on the page.
    y: str = ""


def curves(comparison: Comparison, results: Results) -> Section:
    figure = figures.learning_curve({name: results.curve(name) for name in results.strategies}, results.target)
    help = (
        f"{METRIC_TITLES[results.metric]} on test rows, averaged over the trials. {figures.CURVE_HELP} "
        "The target is 98% of what the model reaches with every label."
    )
    return Section("Learning curves", help, {"": figure}, f"{METRIC_TITLES[results.metric]} on test rows")


def tables(comparison: Comparison, results: Results) -> Section:
    help = (
        "Means, with 95% intervals. If a trial missed the target, the labels that it needed are not known, so the "
        "table gives only a bound, such as “more than 40”. The second table compares "
        "each row with each column, by area under the curve on the same splits. A tie is no clear difference, by "
        "paired t-tests with Holm's correction for the number of pairs."
    )
    return Section("Figures", help, {"Summary": results.summary(), "Head to head": results.duels()})


def states(comparison: Comparison, results: Results) -> Section:
    classes, first = dict(enumerate(comparison.dataset.classes)), results.trials[0]
    parts = {
        title_of(name): figures.state_heatmap(range(len(run.states)), np.array(run.states), classes)
        for name, run in first.items()
    }
    return Section(
        "State vectors",
        f"The first trial, from one start. {figures.STATE_HELP}",
        parts,
        "30 fixed rows, sorted by score",
    )


def picks(comparison: Comparison, results: Results) -> Section:
    two = len(comparison.dataset.classes) == 2
    parts = {
        title_of(name): _histogram(results, name, "chance of the first class" if two else "confidence")
        for name in results.strategies
    }
    help = "What the model thought of each row when it was picked, over all trials. Each band is a stage of the run"
    return Section("Rows picked", f"{help}; a stronger colour means more picks.", parts)


def experts(comparison: Comparison, results: Results) -> Section:
    parts = {}
    for name in results.strategies:
        weights = [pd.DataFrame(why.get("weights", {}) for why in run.whys) for run in results.runs(name)]
        if not weights[0].empty:
            means = pd.concat(weights).fillna(0).groupby(level=0).mean()
            restarts = [why.get("restarted") for why in results.trials[0][name].whys]
            steps = zip(means.index, means.to_dict("records"), restarts, strict=False)
            signed = results.trials[0][name].whys[0].get("signed")
            parts[title_of(name)] = figures.expert_weights(
                [{"labels": at + 1, "weights": w, "restarted": r, "signed": signed} for at, w, r in steps]
            )
    if not (wins := results.oracle_wins()).empty:
        bars = [
            {"type": "bar", "x": wins.index + STAGE / 2, "y": wins[name], "name": chart_text(title_of(name))}
            | {"marker": {"color": strategy_colour(name)}}
            for name in wins
        ]
        parts["An oracle's choice"] = figures.figure(
            bars, "labels", "share of trials", barmode="stack", yaxis_tickformat=".0%"
        )
    help = (
        "Mean weights over the trials; dotted lines are restarts. The oracle peeks at the answers along the first "
        "ensemble's path: its bars show how often each expert's rows would have helped most."
    )
    return Section("Experts", help if parts else "Add an ensemble to see how it weighs its experts.", parts, "weight")


def found_curves(comparison: Comparison, results: FindResults) -> Section:
    figure = figures.learning_curve({name: results.curve(name) for name in results.strategies}, results.target)
    end = min(results.queries, results.rows * results.target)
    diagonal = {"x": [0, end], "y": [0, end / results.rows], "mode": "lines", "name": "expected by chance"}
    figure.add_trace(diagonal | {"line": {"color": GREY, "width": 1.5, "dash": "dot"}, "hoverinfo": "skip"})
    figure.update_layout(xaxis_title_text="rows read", yaxis_range=[0, 1.04], showlegend=True)
    help = "The share of the wanted rows, averaged over the trials. Steeper is better. The band is the 95% interval."
    # Random order reads nearly every row, which would squeeze the other curves against the axis.
    longest = max((results.labels_to_target(name).max() for name in results.strategies if name != "random"), default=0)
    if 0 < 2 * longest < results.queries:
        figure.update_xaxes(range=[0, 2 * longest])
        help += " Random order goes on past the edge."
    return Section("Rows found", help, {"": figure}, "wanted rows found")


def found_tables(comparison: Comparison, results: FindResults) -> Section:
    help = (
        "Means, with 95% intervals. A run ends the moment that it reaches the target; a person cannot see that moment, "
        "and reads on to be sure. The second table pits each row against each column, by rows read from the same "
        "starts; a tie is no clear difference."
    )
    return Section("Figures", help, {"Summary": results.summary(), "Head to head": results.duels()})


def standings(whole: Standings) -> Section:
    help = (
        "Ranks are by area under the curve, and 1 is best. The second table counts the tables on which each row won, "
        "tied and lost against each column, by paired t-tests with Holm's correction for the number of pairs."
    )
    return Section("Over all tables", help, {"Ranks": whole.summary(), "Wins / ties / losses": whole.duels()})


# For each kind of results: the chart on top, and then the tabs.
Builder = Callable[[Comparison, Any], Section]
LAYOUTS: dict[type[Results], tuple[Builder, dict[str, Builder]]] = {
    Results: (curves, {"Figures": tables, "State vectors": states, "Rows picked": picks, "Experts": experts}),
    FindResults: (found_curves, {"Figures": found_tables}),
}


def _histogram(results: Results, name: str, meaning: str) -> go.Figure:
    pairs = np.array([pair for run in results.runs(name) for pair in enumerate(run.chosen)]).reshape(-1, 2)
    span = [[0, pairs[:, 0].max(initial=0) + 1], [0, 1.000001]]
    counts, stages, scores = np.histogram2d(pairs[:, 0], pairs[:, 1], (PERIODS, BINS), span)
    cells = {
        "type": "heatmap",
        "x": scores,
        "y": stages,
        "z": counts / np.maximum(counts.sum(axis=1, keepdims=True), 1),
    }
    cells |= {
        "colorscale": [[0, PALE], [1, strategy_colour(name)]],
        "showscale": False,
        "ygap": 2,
        "zmin": 0,
    }
    cells["hovertemplate"] = "%{z:.0%} of this stage's picks<extra></extra>"
    return figures.figure([cells], meaning, "labels", xaxis_tickformat=".0%", yaxis_showgrid=False, margin_t=6)


def html_report(comparisons: Mapping[str, Comparison], results: Mapping[str, Results], command: str) -> str:
    """One file that needs no network: it carries Plotly with it."""
    body, library, whole = [], True, Standings(results)
    sections = [standings(whole)._replace(title=whole.verdict())] if len(results) > 1 else []
    for table, found in results.items():
        top, details = LAYOUTS[type(found)]
        sections.append(Section(table if len(results) > 1 else found.verdict(), comparisons[table].describe(found), {}))
        sections += [build(comparisons[table], found) for build in (top, *details.values())]
    for section in sections:
        body.append(f"<h2>{html.escape(section.title)}</h2><p>{html.escape(section.help)}</p><section>")
        for name, part in section.parts.items():
            if isinstance(part, pd.DataFrame):
                body.append(f'<div class="wide">{part.to_html(border=0)}</div>')
            else:
                drawn = part.to_html(
                    full_html=False,
                    include_plotlyjs=library,
                    default_height=300,
                    config={"displayModeBar": False},
                )
                body.append(f'<div class="{"" if name else "wide"}"><h3>{html.escape(name)}</h3>{drawn}</div>')
                library = False
        body.append("</section>")
    style = (
        "body{font:16px/1.5 system-ui;max-width:70rem;margin:2rem auto;padding:0 1rem;color:#1b2430}"
        "section{display:grid;grid-template-columns:1fr 1fr;gap:1rem}section>div{min-width:0}.wide{grid-column:1/-1}"
        "td,th{padding:.2rem .8rem;text-align:left}pre{white-space:pre-wrap;background:#f0f2f4;padding:1rem}"
    )
    title = html.escape(f"Strategies compared on {', '.join(results)}")
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title><style>{style}</style>'
        f"<h1>{title}</h1>{''.join(body)}"
        + f"<h2>To repeat it</h2><pre>{html.escape(command)}</pre>" * bool(command)
        + "</html>"
    )
