"""A project's charts and headline figures, each with its line on how to read it."""

import html
from collections.abc import Mapping

import plotly.graph_objects as go
import streamlit as st

from alcore.models import MODELS
from alcore.models.auto import Blend
from alcore.project.report import Standing
from pages.ui import figures
from pages.ui.chart import chart, placeholder
from pages.ui.palette import class_colour
from pages.ui.text import counted, hint

NO_MODEL = "Appears once you have labelled rows of two classes."


def measured_on(now: Standing) -> str:
    return "held-out row" if now.material.settings.answer_key else "check row"


def why_no_accuracy(now: Standing) -> str:
    if not now.material.settings.reserved:
        return "This project has no check rows, so there is nothing honest to measure on."
    if now.learner.view.model is None:
        return NO_MODEL
    return "Appears after your first check row: a random row that the model never learns from."


def accuracy_line(now: Standing) -> None:
    text = "<strong>–</strong> accuracy is not known yet"
    if found := now.accuracy:
        text = f"<strong>{found.value:.0%}</strong> right, likely {found.low:.0%} to {found.high:.0%}, "
        text += f"on {counted(found.rows, measured_on(now))}"
    if now.advice:
        text += f" <em>{'target reached' if now.advice.state == 'reached' else now.advice.state}</em>"
    st.html(f'<div class="al-figure" data-testid="accuracy">{text}</div>')


def model_in_use(now: Standing) -> str:
    model, name = now.learner.view.model, now.ledger.choices["model"]
    if model and isinstance(model.probabilities, Blend):
        shares = sorted(model.probabilities.shares.items(), key=lambda pair: -pair[1])
        return "Now using " + ", ".join(f"{member} {share:.0%}" for member, share in shares) + "."
    return MODELS.get(name, MODELS["auto"]).summary


def class_counts(now: Standing) -> None:
    classes, counts = now.ledger.classes, now.ledger.counts
    total = f"<b>{len(now.ledger.labels):,}</b> of {now.material.settings.rows:,} labelled"
    count_chips(total, classes, {name: counts[label] for label, name in classes.items()}, "class-counts")


def count_chips(total: str, classes: Mapping[int, str], counts: Mapping[str, int], name: str) -> None:
    """`total` is HTML."""
    chips = "".join(
        f'<span><i style="background:{class_colour(label)}"></i>{html.escape(one)} <b>{counts.get(one, 0):,}</b></span>'
        for label, one in classes.items()
    )
    st.html(f'<div class="al-counts" data-testid="{name}"><span>{total}</span>{chips}</div>')


def three_charts(now: Standing, height: int) -> None:
    def panel(title: str, help: str, figure: go.Figure | None, otherwise: str) -> None:
        with st.container(gap=None):
            hint(help, f"{title}.")
            if figure is None:
                placeholder(otherwise, height)
            else:
                chart(figure, title, height)

    ledger, curve, heatmap, weights = now.ledger, None, None, None
    if not now.curve.empty:
        curve = figures.learning_curve({"uncertainty": now.curve}, ledger.choices["target"], now.switches)
        curve.update_traces(name="accuracy").update_layout(margin_t=8)
    if ledger.points and len(ledger.classes) > 1:
        heatmap = figures.state_heatmap(now.steps, now.states, ledger.classes, now.switches)
    if steps := now.expert_steps:
        weights = figures.expert_weights(steps)
    panel(
        "Learning curve",
        f"Accuracy on {measured_on(now)}s. {figures.CURVE_HELP}",
        curve,
        why_no_accuracy(now),
    )
    panel("State vector", figures.STATE_HELP, heatmap, NO_MODEL)
    panel(
        "Expert weights",
        figures.WEIGHTS_HELP,
        weights,
        "Appears when an ensemble, such as DEAL, chooses rows.",
    )
