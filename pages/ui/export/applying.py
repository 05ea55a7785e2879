"""Applies a project's model to another file."""

import streamlit as st

from active_labeller.labels import single_names
from active_labeller.project import OpenProject
from active_labeller.reports import Report, export
from active_labeller.tables import Format
from active_labeller.wording import counted
from pages.ui.class_bars import class_bars
from pages.ui.downloads import download, every_format
from pages.ui.session import progress_bar
from pages.ui.sources import rows_like
from pages.ui.text import hint, plain
from pages.ui.uploads import read_upload

PREVIEW_ROWS = 50


def use_in_python(project: OpenProject, report: Report) -> None:
    if report.has_model:
        lines = [
            "from alcore import Project" + ", read_table" * report.has_pictures,
            f"model = Project.open({str(project.path.resolve())!r}).classifier()",
            *['frame = read_table("a folder of pictures").frame'] * report.has_pictures,
            "predictions = model.predict(frame)",
        ]
        with st.expander("For programmers: use the model in Python"):
            hint(
                "This gives you a fitted scikit-learn classifier that takes a DataFrame with the same columns."
                + " It predicts a 0/1 column for each class." * report.several
            )
            st.code("\n".join(lines), None, wrap_lines=True)


def apply_model(project: OpenProject, report: Report) -> None:
    upload = rows_like(report, "", "apply file")
    if not upload or (other := read_upload(upload, "apply")) is None:
        return
    known = st.session_state.get("apply result")
    if not known or known[0] is not other or known[1] is not report:
        with st.spinner("Guessing the class of every row"), progress_bar() as progress:
            known = st.session_state["apply result"] = other, report, *export.predicted_table(report, other, progress)
    predicted, matched = known[2:]
    for warning in matched.warnings:
        st.warning(plain(warning))
    if matched.notes:
        hint(" ".join(matched.notes))
    prediction, confidence = predicted.columns[-2:]
    counts = (single_names(predicted[prediction]) if report.several else predicted[prediction]).value_counts()
    class_bars(f"The model's guesses for {counted(len(predicted), 'row')}", report.classes, counts, "predicted-counts")
    hint("These counts include the model's mistakes, so the true counts may differ.")
    order = [prediction, confidence, *predicted.columns[:-4]]
    st.dataframe(predicted.head(PREVIEW_ROWS), column_order=order, height=220, hide_index=True)
    if len(predicted) > PREVIEW_ROWS:
        hint(f"This preview scrolls through {PREVIEW_ROWS} rows. The downloads hold all {len(predicted):,}.")

    def button(title: str, format: Format, verbatim: bool, _first: bool) -> None:
        download(
            f"Guesses as {title}",
            lambda: export.of_predictions(predicted, other, keep_types=True).to_bytes(format, verbatim),
            f"{other.stem} predicted.{format}",
            project=project,
        )

    every_format(predicted, "apply", button)
