"""The tab of Progress that says which model is in use, and which columns and words it relies on."""

import pandas as pd
import streamlit as st

from active_labeller.goals import NO_MODEL
from active_labeller.project import OpenProject
from active_labeller.reports import Report, explain
from active_labeller.titles import MODEL_TITLES
from pages.ui import panels
from pages.ui.chart import chart, placeholder
from pages.ui.progress import figures
from pages.ui.text import hint

SHOWN_COLUMNS = 12
# What each member of the automatic blend does. One that is not listed goes by its own name.
MEMBERS = {
    "linear": "Draws straight boundaries (logistic regression)",
    "trees": "Lets decision trees vote (a forest)",
    "kernel": "Follows similar labelled rows (kernel ridge)",
    "discriminant kernel": "Follows similar rows, rescaled to part the classes",
    "class centres": "Picks the class whose typical row is nearest",
}


def model_tab(project: OpenProject, report: Report) -> None:
    left, right = st.columns([2, 3], gap="large")
    with right:
        _map(project, report)
    with left:
        _model_in_use(report)
        panels.unknown_classes(report)
        if not report.has_model:
            placeholder(NO_MODEL, 200)
            return
        with st.spinner("Measuring how much each column matters"):
            moves = explain.column_influence(report).head(SHOWN_COLUMNS)
        if len(moves) > 1:
            hint(
                "A longer bar means that the model relies more on that column: its guesses change more when the "
                "column's cells are shuffled.",
                "Columns.",
            )
            chart(figures.influence(moves), "Influence of columns", 90 + 26 * len(moves))
        for class_name, words in explain.telling_words(report).items():
            hint(" · ".join(words), f"Words that point to “{class_name}”:")


def _model_in_use(report: Report) -> None:
    weights = sorted(report.member_weights.items(), key=lambda pair: -pair[1])
    if report.reads_terms:
        hint("It learns which words and pairs of words mark the rows that you are looking for.", "The model.")
    elif report.several:
        together = report.choices.model == "auto"
        hint(f"It learns {'all the classes together' if together else 'each class separately'}.", "The model.")
    elif not weights:
        about = MODEL_TITLES.get(report.choices.model)
        hint(f"{about.title}. {about.summary}" if about else "It was set from Python.", "The model.")
    else:
        hint(
            "It is a weighted average of these simple models. Each is tested on labels that were hidden from "
            "it, and the better ones get more weight."
            + " The result is then combined with the imported guesses."
            * bool(report.guess_column),
            "The model.",
        )
        table = pd.DataFrame([(MEMBERS.get(name, name), 100 * share) for name, share in weights])
        table.columns = pd.Index(["simple model", "weight"])
        st.dataframe(table, column_config={"weight": st.column_config.NumberColumn(format="%.0f%%")}, hide_index=True)


def _map(project: OpenProject, report: Report) -> None:
    question = project.ask()
    # Showing where a check row lies would give away the model's guess.
    current = question.row if question and not question.check else None
    hint(
        "Each point is a row, and similar rows lie close together. A diamond has the colour of its label, and a dot "
        "has the colour of the model's guess."
        + " A row with several classes has the colour of the rarest." * report.several
        + " Some rows are drawn as their picture." * report.has_pictures,
        "Map of the rows.",
    )
    with st.spinner("Drawing the map"):
        places = explain.table_map(report, current)
    chart(figures.table_map(places, report.classes, current, explain.map_pictures(report, places)), "Map", 460)
