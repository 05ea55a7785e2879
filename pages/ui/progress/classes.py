"""The tabs of Progress that go through the classes: how well each is found, and its share of the table."""

import pandas as pd
import streamlit as st

from active_labeller.reports import RARE, Report, f1_scores, shares
from pages.ui.chart import chart, placeholder
from pages.ui.progress import figures
from pages.ui.text import hint

MATRIX_CLASSES, CHART_CLASSES = 15, 40
SHARE_TITLES = {"value": "share", "low": "from", "high": "to"}
SHARE_FORMATS = {title: st.column_config.NumberColumn(format="%.1f%%") for title in SHARE_TITLES.values()}
SHARE_FORMATS |= {title: st.column_config.NumberColumn(format="localized") for title in ("rows", "group size")}


SHARE_FORMATS["class"] = st.column_config.TextColumn(width="medium")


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
            f"The two in one. Over these {rows} (micro) it is {micro:.2f}, and the classes' mean (macro) {macro:.2f}.",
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
    left, right = st.columns([4, 3], gap="large")
    with left:
        columns = shares.group_columns(report)
        by = st.selectbox("Split by", columns, None, placeholder="No column") if columns else None
        if by is not None:
            hint(
                f"Each group is corrected by its own {report.measured_on}s alone, so its intervals are wider. "
                "A group that has none gets no estimate, only the possible range."
            )
        with st.spinner("Working out the shares"):
            whole = shares.shares_to_show(report)
            table = whole if by is None else shares.shares_to_show(report, by)
        st.dataframe(_for_the_screen(table, by), column_config=SHARE_FORMATS, hide_index=True, placeholder="–")
    if len(whole):
        with right:
            largest = f" It shows the {CHART_CLASSES} largest classes." * (len(whole) > CHART_CLASSES)
            hint("The chart is of the whole table." + largest + f" {shares.WARNING}" * guessed)
            whole = whole.head(CHART_CLASSES)
            counted = shares.counted_shares(report).reindex(whole.index) if guessed else pd.Series(dtype=float)
            chart(figures.shares(whole, counted), "Shares", 130 + 30 * len(whole))


def _for_the_screen(table: pd.DataFrame, by: str | None) -> pd.DataFrame:
    shown = {"class": table.index.get_level_values(-1)}
    if by is not None:
        shown = {
            "group": [name or "(blank)" for name in table.index.get_level_values(0)],
            "group size": table["rows"],
        } | shown
    percents = {title: 100 * table[name] for name, title in SHARE_TITLES.items()}
    return pd.DataFrame({title: list(cells) for title, cells in (shown | {"rows": table["count"]} | percents).items()})
