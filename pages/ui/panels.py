"""A project's charts and headline figures, each with its line on how to read it."""

import html
from collections.abc import Mapping

import plotly.graph_objects as go
import streamlit as st

from alcore.models import MODELS
from alcore.models.auto import Blend
from alcore.project.report import Report
from pages.ui import figures
from pages.ui.chart import chart, placeholder
from pages.ui.palette import class_colour
from pages.ui.text import counted, hint

NO_MODEL = "Appears once you have labelled rows of two classes."


def measured_on(report: Report) -> str:
    return "held-out row" if report.data.settings.answer_key else "check row"


def why_no_accuracy(report: Report) -> str:
    if not report.data.settings.holdout:
        return "This project has no check rows, so there is nothing honest to measure on."
    if report.learner.view.model is None:
        return NO_MODEL
    return "Appears after your first check row: a random row that the model never learns from."


def accuracy_line(report: Report) -> None:
    text = "<strong>–</strong> accuracy is not known yet"
    if found := report.accuracy:
        text = f"<strong>{found.value:.0%}</strong> right, likely {found.low:.0%} to {found.high:.0%}, "
        text += f"on {counted(found.rows, measured_on(report))}"
    if report.advice:
        text += f" <em>{'target reached' if report.advice.state == 'reached' else report.advice.state}</em>"
    st.html(f'<div class="al-figure" data-testid="accuracy">{text}</div>')


def model_in_use(report: Report) -> str:
    model, name = report.learner.view.model, report.state.choices["model"]
    if model and isinstance(model.probabilities, Blend):
        weights = sorted(model.probabilities.weights.items(), key=lambda pair: -pair[1])
        return "Now using " + ", ".join(f"{member} {weight:.0%}" for member, weight in weights) + "."
    return MODELS.get(name, MODELS["auto"]).summary


def class_counts(report: Report) -> None:
    classes, counts = report.state.classes, report.state.counts
    total = f"<b>{len(report.state.labels):,}</b> of {report.data.settings.rows:,} labelled"
    count_chips(total, classes, {name: counts[label] for label, name in classes.items()}, "class-counts")


def count_chips(total: str, classes: Mapping[int, str], counts: Mapping[str, int], name: str) -> None:
    """`total` is HTML."""
    chips = "".join(
        f'<span><i style="background:{class_colour(label)}"></i>{html.escape(one)} <b>{counts.get(one, 0):,}</b></span>'
        for label, one in classes.items()
    )
    st.html(f'<div class="al-counts" data-testid="{name}"><span>{total}</span>{chips}</div>')


def three_charts(report: Report, height: int) -> None:
    def panel(title: str, help: str, figure: go.Figure | None, otherwise: str) -> None:
        with st.container(gap=None):
            hint(help, f"{title}.")
            if figure is None:
                placeholder(otherwise, height)
            else:
                chart(figure, title, height)

    state, curve, heatmap, weights = report.state, None, None, None
    if not report.curve.empty:
        curve = figures.learning_curve({"uncertainty": report.curve}, state.choices["target"], report.switches)
        curve.update_traces(name="accuracy").update_layout(margin_t=8)
    if state.points and len(state.classes) > 1:
        heatmap = figures.state_heatmap(report.steps, report.states, state.classes, report.switches)
    if steps := report.expert_steps:
        weights = figures.expert_weights(steps)
    panel(
        "Learning curve",
        f"Accuracy on {measured_on(report)}s. {figures.CURVE_HELP}",
        curve,
        why_no_accuracy(report),
    )
    panel("State vector", figures.STATE_HELP, heatmap, NO_MODEL)
    panel(
        "Expert weights",
        figures.WEIGHTS_HELP,
        weights,
        "Appears when an ensemble, such as DEAL, chooses rows.",
    )
