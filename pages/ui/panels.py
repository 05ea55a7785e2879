"""A project's headline figure and its three charts, each with a caption that says what it shows now."""

import html

import plotly.graph_objects as go
import streamlit as st

from active_labeller import figures
from active_labeller.project import OpenProject
from active_labeller.reports import Report, captions, guesses
from active_labeller.wording import listed
from alcore.strategies.registry import STRATEGIES
from pages.ui.chart import chart, placeholder, print_buttons
from pages.ui.text import hint, reported

PRINTED_AXES = {
    "Learning curve": "rows with the right class",
    "State vector": "30 sample rows, sorted by score",
    "Expert weights": "weight",
}
# With fewer than three charts, each gets at least this height.
ONE_CHART, TWO_CHARTS = 300, 180
# A chart's title, its caption, the chart, and what to say while there is none.
Panel = tuple[str, str, go.Figure | None, str]


def accuracy_line(report: Report, brief: bool = False) -> None:
    """The headline. `brief` leaves out the goal's remarks on it."""
    figure, detail = map(html.escape, report.headline)
    strong = "" if figure == "–" else f'<strong style="line-height:1">{figure}</strong> '
    badge = f" <em>{html.escape(report.advice.badge)}</em>"
    st.html(f'<div class="al-figure" data-testid="accuracy">{strong}{detail}{badge}</div>')
    if not brief and (remarks := report.goal.remarks):
        hint(remarks)


def guess_line(report: Report) -> None:
    if report.guess_column is not None:
        hint(guesses.verdict(report), "Imported guesses.")


def unknown_classes(report: Report) -> None:
    if names := [f"“{name[:30]}”" for name in report.unknown_classes]:
        each = "that class" if len(names) == 1 else "each of them"
        hint(f"The model cannot guess {listed(names, 2)} until a row is labelled with {each}.")


def three_charts(project: OpenProject, report: Report, height: int, printable: bool = False) -> None:
    """A goal that uses no strategy has only the first. Expert weights need a strategy with experts."""
    panels = [_running_count(report) if report.goal.tally else _learning_curve(report)]
    if report.goal.strategy:
        panels.append(_state_vector(report))
        if report.expert_steps or "experts" in STRATEGIES[report.choices.strategy].options:
            panels.append(_expert_weights(report))
    height = max(height, (ONE_CHART, TWO_CHARTS, 0)[len(panels) - 1])
    for title, caption, figure, otherwise in panels:
        with st.container(gap=None):
            hint(caption, f"{title}.")
            if figure is None:
                placeholder(otherwise, height)
            else:
                chart(figure, title, height)
                if printable:
                    print_buttons(figure, title, PRINTED_AXES.get(title, title.lower()))
    if len(panels) == 2:
        _offer_deal(project)


def _learning_curve(report: Report) -> Panel:
    curve = None
    if not report.curve.empty:
        curve = figures.learning_curve({"uncertainty": report.curve}, report.target, report.switches)
        curve.update_traces(name="rows with the right class").update_layout(margin_t=8)
    return "Learning curve", captions.learning_curve(report), curve, report.goal.why_no_accuracy


def _running_count(report: Report) -> Panel:
    tally = report.goal.tally
    assert tally is not None
    figure = None if tally.waiting else figures.running_count(tally.hits, tally.across, tally.rows)
    return tally.title, captions.running_count(report), figure, tally.waiting


def _state_vector(report: Report) -> Panel:
    heatmap = None
    if report.steps and len(report.classes) + report.several > 1:
        heatmap = figures.state_heatmap(report.steps, report.states, report.classes, report.switches, report.several)
    return "State vector", captions.state_vector(report), heatmap, "This appears once the model has started."


def _expert_weights(report: Report) -> Panel:
    steps, caption = report.expert_steps, captions.expert_weights(report)
    if any("expert" in step for step in steps) and not steps[-1].get("signed"):
        caption += " Each square shows which one chose that row."
    if any(step.get("restarted") for step in steps[-figures.MAX_STEPS :]):
        caption += " At a dotted line, the weights were reset."
    waiting = "This chart appears once you have answered a row that the experts chose."
    figure = figures.expert_weights(steps).update_layout(legend_font_size=10) if steps else None
    return "Expert weights", caption, figure, waiting


def _offer_deal(project: OpenProject) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        with st.container():
            hint(
                "If you try DEAL, which mixes several strategies, a chart here shows how much say each has.",
                "Expert weights.",
            )
        clicked = st.button(
            "Switch to DEAL",
            type="tertiary",
            icon=":material/swap_horiz:",
            help="Your labels are kept, and you can switch back at any time.",
        )
    if clicked:
        with reported():
            project.switch(strategy="deal")
            st.rerun()
