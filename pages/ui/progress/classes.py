"""The tabs of Progress about each class: how well the model finds it, and its share of the table."""

import pandas as pd
import streamlit as st

from active_labeller.reports import RARE, Report, f1_scores, shares
from active_labeller.wording import listed
from pages.ui.chart import chart, placeholder
from pages.ui.progress import figures
from pages.ui.text import hint

MATRIX_CLASSES, CHART_CLASSES = 15, 40
SHARE_TITLES = {"value": "share", "low": "range from", "high": "range to"}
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
        hint("is how often the model is right when it guesses that class.", "Precision")
        hint("is the share of that class's rows that the model finds.", "Recall")
        micro, macro = f1_scores(by_class)
        hint("is one score that combines the two, from 0 (worst) to 1 (best).", "F1")
        if rare := list(by_class.index[by_class["too_rare"]]):
            which = (
                "Every class has"
                if len(rare) == len(by_class)
                else f"{listed(rare, 6)} {'have' if rare[1:] else 'has'}"
            )
            hint(f"{which} fewer than {RARE} {rows}, so those figures are only rough.", f"Too few {rows}.")
        percent = st.column_config.NumberColumn(format="%.0f%%")
        shown = pd.DataFrame({"class": by_class.index, rows: by_class["rows"]})
        shown = shown.join(100 * by_class[["precision", "recall"]]).assign(F1=by_class["f1"])
        formats = {"precision": percent, "recall": percent, "F1": st.column_config.NumberColumn(format="%.2f")}
        st.dataframe(shown, column_config=formats, hide_index=True, placeholder="–")
        hint(f"F1 is {micro:.2f} over all these {rows} (micro F1), and {macro:.2f} averaged over classes (macro F1).")
    with right:
        if len(by_class) <= MATRIX_CLASSES and not report.several:
            hint(
                f"Each cell counts {rows}, by their true class and the model's guess. Those on the diagonal were "
                "guessed right, and the others are mistakes.",
                "Confusion matrix.",
            )
            chart(figures.confusion(report.confusion), "Confusion matrix", 380)
        else:
            hint(f"These are the model's wrong guesses on the {rows}, the commonest first.", "Mistakes.")
            st.dataframe(report.mistakes, hide_index=True)


def class_shares(report: Report) -> None:
    guessed = report.has_model and report.labelled - report.accepted < report.rows
    hint(
        shares.basis(report) + " A row can count for several classes." * report.several,
        "Each class's share of the whole table.",
    )
    left, right = st.columns([4, 3], gap="large")
    with left:
        columns = shares.group_columns(report)
        by = st.selectbox("Split by", columns, None, placeholder="No column") if columns else None
        if by is not None:
            rows = f"{report.goal.graded_row}s"
            hint(
                f"Each group's estimate uses only its own {rows}, so its range is wider. A group with "
                f"no {rows} shows only the lowest and highest share that is possible."
            )
        with st.spinner("Working out the shares"):
            whole = shares.shares_to_show(report)
            table = whole if by is None else shares.shares_to_show(report, by)
        st.dataframe(_for_the_screen(table, by), column_config=SHARE_FORMATS, hide_index=True, placeholder="–")
    if len(whole):
        with right:
            largest = f" It shows the {CHART_CLASSES} largest classes." * (len(whole) > CHART_CLASSES)
            hint("The chart covers the whole table." + largest + f" {shares.WARNING}" * guessed)
            whole = whole.head(CHART_CLASSES)
            naive = shares.counted_shares(report).reindex(whole.index) if guessed else pd.Series(dtype=float)
            chart(figures.shares(whole, naive), "Shares", 130 + 30 * len(whole))


def _for_the_screen(table: pd.DataFrame, by: str | None) -> pd.DataFrame:
    shown = {"class": table.index.get_level_values(-1)}
    if by is not None:
        shown = {
            "group": [name or "(blank)" for name in table.index.get_level_values(0)],
            "group size": table["rows"],
        } | shown
    percents = {title: 100 * table[name] for name, title in SHARE_TITLES.items()}
    return pd.DataFrame({title: list(cells) for title, cells in (shown | {"rows": table["count"]} | percents).items()})
