"""How right the model is, whether to stop, and what it goes by."""

import pandas as pd
import streamlit as st

from alcore.goals.estimates import RARE
from alcore.project import explain
from alcore.project.project import report_of
from pages.ui import panels
from pages.ui.chart import chart, placeholder
from pages.ui.navigation import ensure_routed
from pages.ui.progress import figures
from pages.ui.progress.stopping import stopping_advice
from pages.ui.session import current_project
from pages.ui.text import heading, hint

MATRIX_CLASSES = 15

ensure_routed()
name, project = current_project()
report = report_of(project)
heading("Progress", name)
panels.accuracy_line(report)
panels.class_counts(report)
stopping_advice(project, report)
charts, classes, model = st.tabs(["Charts", "Class by class", "What the model goes by"], on_change="rerun")

if charts.open:
    with charts:
        panels.three_charts(report, 320)

if classes.open:
    with classes:
        if report.accuracy is None:
            placeholder(panels.why_no_accuracy(report), 200)
        else:
            by_class, rows = report.class_report, f"{report.measured_on}s"
            left, right = st.columns(2, gap="large")
            with left:
                hint("When the model names a class, how often is it right?", "Precision.")
                hint("Of the rows that really are that class, how many does it find?", "Recall.")
                percent = st.column_config.NumberColumn(format="%.0f%%")
                shown = pd.DataFrame({"class": by_class.index, rows: by_class["rows"]}).join(
                    100 * by_class[["precision", "recall"]]
                )
                st.dataframe(
                    shown,
                    column_config={"precision": percent, "recall": percent},
                    hide_index=True,
                    placeholder="–",
                )
                if rare := list(by_class.index[by_class["too_rare"]]):
                    st.warning(f"Some classes have fewer than {RARE} {rows}: too few to say how well they are found.")
                    hint(", ".join(rare), "Too rare:")
            with right:
                if len(by_class) <= MATRIX_CLASSES:
                    hint(f"Counts of {rows}. Everything off the diagonal is a mistake.", "Confusion matrix.")
                    chart(figures.confusion(report.confusion), "Confusion matrix", 380)
                else:
                    hint("The cells of the confusion matrix that hold mistakes, commonest first.", "Confusions.")
                    st.dataframe(report.mistakes, hide_index=True)

if model.open:
    with model:
        question = project.ask()
        # A check row's place among the colours would give away the model's guess.
        current = question.row if question and not question.check else None
        left, right = st.columns([2, 3], gap="large")
        with right:
            hint(
                "Similar rows lie close together. Diamonds are your labels; dots have their predicted colour.",
                "Map.",
            )
            with st.spinner("Placing the rows"):
                places = explain.table_map(report, current)
            chart(figures.table_map(places, report.classes, current), "Map", 460)
        with left:
            hint(panels.model_in_use(report), "Model.")
            if not report.has_model:
                placeholder(panels.NO_MODEL, 200)
            else:
                with st.spinner("Shuffling each column"):
                    moves = explain.column_influence(report).head(12)
                if len(moves):
                    hint("How much the predictions change when a column is shuffled.", "Columns.")
                    chart(figures.influence(moves), "Influence of columns", 90 + 26 * len(moves))
                for class_name, words in explain.telling_words(report).items():
                    hint(", ".join(words), f"Words for {class_name}:")
