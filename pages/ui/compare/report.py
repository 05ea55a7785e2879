"""A comparison's findings as sections, which the page and the HTML report both show."""

import html
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from active_labeller import figures
from active_labeller.comparisons import (
    GOOD_ENOUGH,
    MAX_TEST,
    STAGE,
    TARGET_ROWS,
    Comparison,
    FindResults,
    Results,
    Standings,
)
from active_labeller.figures import chart_text
from active_labeller.palette import GREY, PALE, strategy_colour
from active_labeller.titles import METRIC_TITLES, title_of

BINS, PERIODS, PICKED = 20, 5, "#5a48c0"
METHOD_TITLE = "How is this worked out?"
BAND = "Each band shows where the true average probably lies."
AVERAGES = "Averages over the trials, with 95% confidence intervals in brackets."
INTERVALS = "The bands and the intervals in brackets are 95% t intervals over the trials."
TEST = (
    "A difference is clear if a paired t-test over the trials finds it at the 5% level, after Holm's correction for "
    "the number of pairs of strategies. The intervals in brackets have no such correction."
)


class Section(NamedTuple):
    title: str
    help: str
    # Charts and tables, by name.
    parts: dict[str, go.Figure | pd.DataFrame]
    # The y-axis title of a chart that is saved for print, where the caption is not there to explain the axis.
    y: str = ""
    # The text behind "How is this worked out?".
    method: str = ""
    # Captions for single parts, by name.
    notes: Mapping[str, str] = {}


def curves(comparison: Comparison, results: Results) -> Section:
    figure = figures.learning_curve({name: results.curve(name) for name in results.strategies}, results.target)
    metric = METRIC_TITLES[results.metric]
    # Several bands overlap here, and would hide the lines.
    figure.update_traces(opacity=0.55, selector={"fill": "toself"})
    figure.update_layout(xaxis_title_text=figures.ADDED_AXIS, yaxis_title_text=f"{metric} on test rows")
    help = (
        f"Higher is better. Each line is an average over the trials. {BAND} "
        f"Reaching the target means scoring nearly as well ({GOOD_ENOUGH:.0%} as well) as if every row had a label."
    )
    method = (
        "Each trial splits the table at random. The strategies choose from 70% of the rows, and the table's own class "
        f"stands in for a person's answer. Up to {MAX_TEST:,} of the other rows test the model. Every strategy starts "
        "with the same labelled row of each class, which the chart does not count. The target is "
        f"{GOOD_ENOUGH:.0%} of the score of a model that learned from the whole 70%, or from {TARGET_ROWS:,} rows if "
        f"there are more. {INTERVALS}"
    )
    return Section("Learning curves", help, {"": figure}, method=method)


def tables(comparison: Comparison, results: Results) -> Section:
    help = (
        f"{AVERAGES} A trial counts as reaching the target when it first touches it, which is often sooner than the "
        "average line does."
    )
    method = (
        "The average score is the average height of the learning curve, also known as the area under it, so a "
        "strategy that learns sooner scores higher. The verdict goes by this score. Each trial has its own target, "
        "and the chart shows their average. A trial that missed its target counts all the labels that it used, so "
        f"the table can give only a bound, such as “more than 31” or “at least 6”. An interval for the labels "
        f"stops at the fewest and the most that a trial could use. {INTERVALS} {TEST}"
    )
    return _tables(results, help, method, "a clearly higher average score")


def states(comparison: Comparison, results: Results) -> Section:
    classes, first = dict(enumerate(comparison.dataset.classes)), results.trials[0]
    parts = {
        title_of(name): figures.state_heatmap(range(len(run.states)), np.array(run.states), classes)
        for name, run in first.items()
    }
    help = (
        "Each column shows how sure the model is of 30 sample rows, sorted, in the first trial. Pale means unsure, "
        "so look for where the pale area shrinks soonest. A surer model is not always a more accurate one."
    )
    method = (
        "The same 30 rows are scored after every label, and each column is sorted by score. With two classes the "
        "score is the probability of the first class. With more, it is that of the likeliest class. The chart "
        "follows Figure 1 of Konyushkova, Sznitman and Fua, “Discovering General-Purpose Active Learning Strategies”."
    )
    return Section("State vectors", help, parts, "30 sample rows, sorted by score", method)


def picks(comparison: Comparison, results: Results) -> Section:
    classes = comparison.dataset.classes
    two = len(classes) == 2
    meaning = f"probability of “{chart_text(classes[0], 16)}”" if two else "how sure the model was"
    parts = {title_of(name): _histogram(results, name, meaning) for name in results.strategies}
    help = (
        "How sure the model was of the rows that each strategy picked, over all trials. A stronger colour means "
        f"more picks. The rows that the model was unsure of are {'half way up' if two else 'lowest'}."
    )
    return Section("Rows picked", help, parts)


def experts(comparison: Comparison, results: Results) -> Section:
    parts, notes = {}, {}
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
            note = f"A {'higher line' if signed else 'thicker band'} means that an expert has more say."
            notes[title_of(name)] = note + " At a dotted line, the weights start afresh." * any(restarts)
    help = "An ensemble, such as DEAL, is a strategy that takes advice from several others, called its experts."
    if not parts:
        return Section("Expert weights", f"{help} Compare one to see here how much say it gives each expert.", {})
    method = (
        "The weights are averaged over the trials. By default, DEAL starts with most weight on Uncertainty and the "
        "DQN. It starts afresh now and then, so that it can follow an expert that has become better."
    )
    if not (wins := results.oracle_wins()).empty:
        bars = [
            {"type": "bar", "x": wins.index + STAGE / 2, "y": wins[name], "name": chart_text(title_of(name))}
            | {"marker": {"color": strategy_colour(name, wins.columns)}}
            for name in wins
        ]
        title = "The best expert in hindsight"
        parts[title] = figures.figure(bars, "labels", "share of trials", barmode="stack", yaxis_tickformat=".0%")
        notes[title] = "Whose rows would have helped most. The ensemble cannot see this, so its weights may differ."
        method += (
            " For the chart of hindsight, the first ensemble is followed through a few trials. At every step, each "
            "expert's favourite row is labelled as an experiment, and the model is tested. The expert with the largest "
            f"gain over {STAGE} labels wins that bar. The DEAL paper (Pang and others, 2018) calls this the oracle."
        )
    return Section("Expert weights", help, parts, "weight", method, notes)


def found_curves(comparison: Comparison, results: FindResults) -> Section:
    figure = figures.learning_curve({name: results.curve(name) for name in results.strategies}, results.target)
    end = min(results.queries, results.rows * results.target)
    diagonal = {"x": [0, end], "y": [0, end / results.rows], "mode": "lines", "name": "expected by chance"}
    figure.add_trace(diagonal | {"line": {"color": GREY, "width": 1.5, "dash": "dot"}, "hoverinfo": "skip"})
    figure.update_layout(xaxis_title_text="rows read", yaxis_range=[0, 1.04], showlegend=True)
    help = f"The share of the wanted rows that has been found, averaged over the trials. Steeper is better. {BAND}"
    # Random order reads nearly every row, which would squeeze the other curves against the axis.
    longest = max((results.labels_to_target(name).max() for name in results.strategies if name != "random"), default=0)
    if 0 < 2 * longest < results.queries:
        figure.update_xaxes(range=[0, 2 * longest])
        help += " Random's line continues beyond the right edge."
    method = (
        "Each trial starts with no labels, and reads the table in the order that the strategy chooses. The table's own "
        f"class stands in for a person's answer. {INTERVALS}"
    )
    return Section("Rows found", help, {"": figure}, "wanted rows found", method)


def found_tables(comparison: Comparison, results: FindResults) -> Section:
    help = (
        f"{AVERAGES} A simulation knows when it has found enough. A real project does not, so it asks you to read "
        "many more rows to be sure."
    )
    section = _tables(results, help, f"{INTERVALS} {TEST}", "to read clearly fewer rows")
    if "cut short" not in {*results.duels().to_numpy().flat, *results.summary().to_numpy().flat}:
        return section
    cut = " “Cut short” means that a strategy reached the limit on rows first, so the result is not known."
    return section._replace(notes={name: note + cut for name, note in section.notes.items()})


def standings(whole: Standings) -> Section:
    help = "On each table, the strategies are ranked by the average height of their learning curves. Rank 1 is best."
    note = (
        "“2 / 1 / 0” means that the row's strategy beat the column's on two tables, tied on one and lost on none. "
        "A tie is a difference that could be luck."
    )
    parts = {"Ranks": whole.summary(), "Wins / ties / losses": whole.duels()}
    return Section("Over all tables", help, parts, method=TEST, notes={"Wins / ties / losses": note})


def _tables(results: Results, help: str, method: str, better: str) -> Section:
    note = (
        f"“Win” means that the row's strategy had {better} than the column's. "
        "“Tie” means that the difference could be luck."
    )
    if results.unconfirmed():
        help += " An interval that leaves out 0 is not yet a win, because among so many, one can do that by luck."
    parts = {"Summary": results.summary(), "Head to head": results.duels()}
    return Section("Numbers", help, parts, method=method, notes={"Head to head": note})


# For each kind of results: the chart on top, and then the tabs.
Builder = Callable[[Comparison, Any], Section]
LAYOUTS: dict[type[Results], tuple[Builder, dict[str, Builder]]] = {
    Results: (curves, {"Numbers": tables, "State vectors": states, "Rows picked": picks, "Expert weights": experts}),
    FindResults: (found_curves, {"Numbers": found_tables}),
}


def _histogram(results: Results, name: str, meaning: str) -> go.Figure:
    pairs = np.array([pair for run in results.runs(name) for pair in enumerate(run.chosen)]).reshape(-1, 2)
    span = [[0, pairs[:, 0].max(initial=0) + 1], [0, 1.000001]]
    counts, stages, scores = np.histogram2d(pairs[:, 0], pairs[:, 1], (PERIODS, BINS), span)
    cells = {
        "type": "heatmap",
        "x": stages,
        "y": scores,
        "z": (counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)).T,
    }
    cells |= {
        "colorscale": [[0, PALE], [1, PICKED]],
        "showscale": False,
        "xgap": 2,
        "zmin": 0,
    }
    cells["hovertemplate"] = "%{z:.0%} of the picks at this stage<extra></extra>"
    drawn = figures.figure([cells], "labels", meaning, margin_t=10)
    return drawn.update_yaxes(tickformat=".0%", tickvals=[0, 0.5, 1], showgrid=False)


def html_table(table: pd.DataFrame) -> str:
    """Escapes every name. Each strategy's name is the heading of its row."""
    text = table.rename_axis(index=None, columns=table.index.name).to_html(border=0, float_format="{:g}".format)
    return re.sub(r"\([-+\d.,]+ to [-+\d.,]+\)", r"<small>\g<0></small>", text)


def html_report(comparisons: Mapping[str, Comparison], results: Mapping[str, Results], command: str) -> str:
    """A single HTML file that works offline, because Plotly is embedded in it."""
    body, library, whole = [], True, Standings(results)
    sections = [standings(whole)._replace(title=whole.verdict())] if len(results) > 1 else []
    for table, found in results.items():
        top, details = LAYOUTS[type(found)]
        sections.append(Section(table if len(results) > 1 else found.verdict(), comparisons[table].describe(found), {}))
        sections += [build(comparisons[table], found) for build in (top, *details.values())]
    for section in sections:
        body.append(f"<h2>{html.escape(section.title)}</h2><p>{html.escape(section.help)}</p><section>")
        for name, part in section.parts.items():
            caption = f"<h3>{html.escape(name)}</h3>" * bool(name)
            caption += f"<p>{html.escape(section.notes[name])}</p>" if name in section.notes else ""
            if isinstance(part, pd.DataFrame):
                body.append(f'<div class="wide">{caption}{html_table(part)}</div>')
            else:
                drawn = part.to_html(
                    full_html=False,
                    include_plotlyjs=library,
                    default_height=300,
                    config={"displayModeBar": False},
                )
                body.append(f'<div class="{"" if name else "wide"}">{caption}{drawn}</div>')
                library = False
        body.append("</section>")
        if section.method:
            body.append(f"<details><summary>{METHOD_TITLE}</summary><p>{html.escape(section.method)}</p></details>")
    style = (
        "body{font:16px/1.5 system-ui;max-width:70rem;margin:2rem auto;padding:0 1rem;color:#1b2430}"
        "section{display:grid;grid-template-columns:1fr 1fr;gap:1rem}section>div{min-width:0}.wide{grid-column:1/-1}"
        "small{display:block;white-space:nowrap}"
        "td,th{padding:.2rem .8rem;text-align:left}pre{white-space:pre-wrap;background:#f0f2f4;padding:1rem}"
    )
    title = html.escape(f"Strategies compared on {', '.join(results)}")
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title><style>{style}</style>'
        f"<h1>{title}</h1>{''.join(body)}"
        + f"<h2>The command that repeats this comparison</h2><pre>{html.escape(command)}</pre>" * bool(command)
        + "</html>"
    )
