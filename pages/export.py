"""Take the labelled table, the history or the project away, or apply the model to another file."""

from functools import partial

import streamlit as st

from active_labeller.labels import CHANCE, DIFFERS, FINAL, REVIEW, added_columns
from active_labeller.reports import export, html_report, shares
from active_labeller.wording import counted
from pages.ui import panels
from pages.ui.downloads import download, download_table, every_format
from pages.ui.export.applying import PREVIEW_ROWS, apply_model, use_in_python
from pages.ui.export.pictures import sorted_pictures
from pages.ui.navigation import ensure_routed
from pages.ui.projects.project_list import too_big_advice
from pages.ui.session import current_project
from pages.ui.text import heading, hint, plain, reported

ensure_routed()
name, project = current_project()
report = project.report()
heading("Export", name)
panels.accuracy_line(report)
panels.class_counts(report)
if report.has_model and project.awaits_embeddings:
    st.info(f"Not all the embeddings are ready, so these predictions go by {project.meanwhile} alone.")
RANKING = "The rows that you found, then the unread ones by their chance of being wanted, then the rest."
ranked = report.can_rank and st.checkbox(
    "Rank by the chance of being wanted, and add it as a column", True, help=RANKING
)
extras = {
    "ranked": ranked,
    "indicators": report.several and st.checkbox("Add a 0/1 column for each class"),
    "opinions": bool(report.colleagues)
    and st.checkbox("Add a column for each person, with their answers to the rows that two have answered"),
    "people": not report.team.empty and st.checkbox("Add a column that says who gave each label", True),
}
with st.spinner("Predicting every row"):
    table = export.labelled_table(report, final=True, **extras)
ours = added_columns(table)
if mended := export.mended_note(report, table):
    st.info(plain(mended))
hint(
    "Your label or, where there is none, the model's."
    + " Names are joined by semicolons, and a row with no class is blank." * report.several
    + ("" if report.has_model else " It has none until you have given two rows different labels."),
    f"{ours[FINAL]}.",
)
if report.has_model and report.labelled - report.accepted < report.rows:
    flags = "The rows that the model is least sure of" + ", and those that you skipped" * bool(report.skipped)
    hint(f"{flags}. {report.needs_review}", f"{ours[REVIEW]}.")
if report.has_model and report.labelled - report.accepted < report.rows:
    hint(f"{shares.WARNING} Progress has each class's share, corrected by the check rows.", "Shares.")
for differs in (name for name in ours if name.startswith(DIFFERS)):
    count = counted(int((table[differs] == "true").sum()), "row")
    hint(f"True for the {count} whose final class is not what the machine guessed.", f"{differs}.")
if unknown := panels.unknown_classes(report):
    hint(unknown, "The model.")
first = [ours[name] for name in (FINAL, REVIEW, CHANCE, f"{DIFFERS}{report.guess_column}") if name in ours]
order = [*first, *table.columns.drop(first)]
st.dataframe(table.head(PREVIEW_ROWS), column_order=order, height=220, hide_index=True)
if len(table) > PREVIEW_ROWS:
    hint(f"These are the first {PREVIEW_ROWS} rows. The downloads hold all {len(table):,}.")
every_format(
    table,
    "export",
    lambda title, kind, verbatim: download_table(
        project, f"Download {title}", name, kind, verbatim, report.labelled, **extras
    ),
)
hint("Excel drops leading zeros and rounds long numbers when it opens a CSV. The Excel download keeps them.")

if report.has_pictures:
    with st.container(border=True):
        sorted_pictures(project, name)

left, right = st.columns([3, 2], border=True)
with left, reported():
    heading("Apply this model to another file", tag="h3")
    apply_model(project, report)
with left:
    use_in_python(project, report)
with right:
    heading("Keep a record", tag="h3")
    offer = partial(download, project=project, labels_shown=report.labelled)
    groups = shares.group_columns(report)
    by = st.selectbox("Split the report's shares by", groups, None, placeholder="No column") if groups else None
    offer(
        "Download report",
        lambda: html_report.page(project.report(), name, extras["opinions"], by),
        f"{name} report.html",
    )
    hint("One page with the counts, charts and accuracy, and a methods paragraph for a paper.")
    offer("Download history", project.history_file, f"{name} history.csv")
    hint("Every answer, skip, correction and undo, with its time and the strategy that chose the row.")
    offer("Download project file", project.project_file, project.path.name)
    hint("The table and all your work in one file. Drop it on the Projects page of another computer to carry on.")
    if project.path.stat().st_size > st.get_option("server.maxUploadSize") * 10**6:
        st.warning(plain(too_big_advice()))
