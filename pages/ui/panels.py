"""A project's charts and headline figures, each with its line on how to read it."""

import html
from collections.abc import Mapping

import plotly.graph_objects as go
import streamlit as st

from active_labeller import figures
from active_labeller.goals import NO_MODEL, Tally
from active_labeller.palette import class_colour
from active_labeller.project import OpenProject
from active_labeller.reports import Report, guesses
from active_labeller.titles import MODEL_TITLES
from active_labeller.wording import listed
from alcore.strategies.registry import STRATEGIES
from pages.ui.chart import chart, placeholder, print_buttons
from pages.ui.text import hint

# So many may not all be in view.
MANY_CLASSES = 8
PRINTED_AXES = {
    "Learning curve": "rows with the right class",
    "State vector": "30 fixed rows, sorted by score",
    "Expert weights": "weight",
}
# A chart's title, how to read it, the chart, and what to say while there is none.
Panel = tuple[str, str, go.Figure | None, str]


def accuracy_line(report: Report) -> None:
    figure, detail = map(html.escape, report.headline)
    badge = f" <em>{html.escape(report.advice.badge)}</em>"
    st.html(f'<div class="al-figure" data-testid="accuracy"><strong>{figure}</strong> {detail}{badge}</div>')


def guess_line(report: Report) -> None:
    if report.guess_column is not None:
        hint(guesses.verdict(report), "The machine's guesses.")


def model_in_use(report: Report) -> str:
    weights = sorted(report.member_weights.items(), key=lambda pair: -pair[1])
    if report.reads_terms:
        using = "It weighs the words and pairs of words that set the wanted rows apart."
    elif report.several:
        together = report.choices.model == "auto"
        using = "It learns all the classes together." if together else "It is fitted once for each class."
    elif len(weights) > 1:
        using = "Now blending " + ", ".join(f"{member} {weight:.0%}" for member, weight in weights) + "."
    else:
        using = (
            f"Now using {weights[0][0]} alone."
            if weights
            else MODEL_TITLES.get(report.choices.model, MODEL_TITLES["auto"]).summary
        )
    return f"{using} {unknown_classes(report)}".strip()


def unknown_classes(report: Report) -> str:
    names = [f"“{name[:30]}”" for name in report.unknown_classes]
    return f"It cannot predict {listed(names, 3)} before you label a row as such." if names else ""


def class_counts(report: Report) -> None:
    count_chips(
        f"<b>{report.labelled:,}</b> of {report.rows:,} labelled", report.classes, report.counts, "class-counts"
    )


def count_chips(total: str, classes: Mapping[int, str], counts: Mapping[str, int], name: str) -> None:
    """`total` is HTML."""
    chips = "".join(
        f'<span><i style="background:{class_colour(label)}"></i>{html.escape(one)} <b>{counts.get(one, 0):,}</b></span>'
        for label, one in classes.items()
    )
    total += f", in {len(classes)} classes" * (len(classes) > MANY_CLASSES)
    st.html(f'<div class="al-counts" data-testid="{name}" tabindex="0"><span>{total}</span>{chips}</div>')


def _learning_curve(report: Report) -> Panel:
    curve = None
    if not report.curve.empty:
        curve = figures.learning_curve({"uncertainty": report.curve}, report.target, report.switches)
        curve.update_traces(name="right in the export").update_layout(margin_t=8)
    return "Learning curve", figures.EXPORT_HELP, curve, report.goal.why_no_accuracy


def _tally(tally: Tally) -> Panel:
    help = figures.FOUND_HELP if tally.rows else "Flat means that finds have dried up."
    chart = None if tally.waiting else figures.running_count(tally.hits, tally.across, tally.rows)
    return tally.title, help, chart, tally.waiting


def three_charts(project: OpenProject, report: Report, height: int, printable: bool = False) -> None:
    def panel(title: str, help: str, figure: go.Figure | None, otherwise: str) -> None:
        with st.container(gap=None):
            hint(help, f"{title}.")
            if figure is None:
                placeholder(otherwise, height)
            else:
                chart(figure, title, height)
                if printable:
                    print_buttons(figure, title, PRINTED_AXES.get(title, title.lower()))

    if not report.goal.strategy:
        height = max(height, 300)  # No strategy is at work, so there is only one chart.
    elif not (weighs := bool(report.expert_steps) or "experts" in STRATEGIES[report.choices.strategy].options):
        height = max(height, 215)  # The third chart's room.
    panel(*_tally(tally) if (tally := report.goal.tally) else _learning_curve(report))
    if not report.goal.strategy:
        return
    heatmap = weights = None
    if report.steps and len(report.classes) + report.several > 1:
        heatmap = figures.state_heatmap(report.steps, report.states, report.classes, report.switches, report.several)
    if steps := report.expert_steps:
        weights = figures.expert_weights(steps)
    panel("State vector", figures.STATE_HELP, heatmap, NO_MODEL)
    if not weighs:
        _offer_deal(project)
        return
    panel(
        "Expert weights",
        figures.SIGNED_HELP if steps and steps[-1].get("signed") else figures.WEIGHTS_HELP,
        weights,
        "Appears when the ensemble has chosen a row.",
    )


def _offer_deal(project: OpenProject) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        with st.container():
            hint("Only an ensemble has them.", "Expert weights.")
        if st.button("Switch to DEAL", help="Several strategies share the choice of rows. Your labels stay."):
            project.switch(strategy="deal")
            st.rerun()
