"""The tabs of Progress that go through the classes: how well each is found, and its share of the table."""

import pandas as pd
import streamlit as st

from active_labeller.reports import RARE, Report, f1_scores, shares
from pages.ui.chart import chart, placeholder
from pages.ui.progress import figures
from pages.ui.text import hint

MATRIX_CLASSES, CHART_CLASSES = 15, 40


def class_by_class(report: Report) -> None:
    if report.accuracy is None:
        placeholder(report.goal.why_no_accuracy, 200)
        return
    by_class, rows = report.class_report, f"{report.measured_on}s"
    left, right = st.columns(2, gap="large")
    with left:
        hint("When the model names a class, how often is it right?", "Precision.")
        hint("Of the rows that really have that class, how many does it find?", "Recall.")
        micro, macro = f1_scores(by_class)
        hint(
            f"The two in one. Over all rows (micro) it is {micro:.2f}, and the classes' mean (macro) {macro:.2f}.",
            "F1.",
        )
        percent = st.column_config.NumberColumn(format="%.0f%%")
        shown = pd.DataFrame({"class": by_class.index, rows: by_class["rows"]})
        shown = shown.join(100 * by_class[["precision", "recall"]]).assign(F1=by_class["f1"])
        formats = {"precision": percent, "recall": percent, "F1": st.column_config.NumberColumn(format="%.2f")}
        st.dataframe(shown, column_config=formats, hide_index=True, placeholder="–")
        if rare := list(by_class.index[by_class["too_rare"]]):
            st.warning(f"Some classes have fewer than {RARE} {rows}: too few to say how well they are found.")
            hint(", ".join(rare), "Too rare:")
    with right:
        if len(by_class) <= MATRIX_CLASSES and not report.several:
            hint(f"Counts of {rows}. Everything off the diagonal is a mistake.", "Confusion matrix.")
            chart(figures.confusion(report.confusion), "Confusion matrix", 380)
        else:
            hint(f"The model's mistakes on the {rows}, commonest first.", "Confusions.")
            st.dataframe(report.mistakes, hide_index=True)


def class_shares(report: Report) -> None:
    guessed = report.has_model and report.labelled - report.accepted < report.rows
    hint(shares.basis(report) + " A row can count for several classes." * report.several, "Shares of the whole table.")
    if guessed:
        st.warning(shares.WARNING)
    left, right = st.columns(2, gap="large")
    with left:
        columns = shares.group_columns(report)
        by = st.selectbox("Split by", columns, None, placeholder="No column") if columns else None
        if by is not None:
            hint(f"Each group is corrected by its own {report.measured_on}s alone, so its intervals are wider.")
        whole = shares.shares(report)
        table = 100 * (whole if by is None else shares.shares(report, by).rename_axis(["group", "class"]))
        table = table if by is None else table.rename(index={"": "(blank)"}, level="group")
        percent = st.column_config.NumberColumn(format="%.1f%%")
        shown = table.set_axis(["share", "95% interval from", "to"], axis=1)
        st.dataframe(shown.reset_index(), column_config=dict.fromkeys(shown, percent), hide_index=True, placeholder="–")
    if 0 < len(whole) <= CHART_CLASSES:
        with right:
            if by is not None:
                hint("The chart is of the whole table.")
            counted = shares.counted_shares(report) if guessed else pd.Series(dtype=float)
            chart(figures.shares(whole, counted), "Shares", 130 + 30 * len(whole))
