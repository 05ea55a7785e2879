"""Take the labelled table, the history or the project away, or apply the model to another file."""

from functools import partial

import streamlit as st

from active_labeller.labels import CHANCE, DIFFERS, FINAL, REVIEW, added_columns
from active_labeller.reports import export, html_report, shares
from active_labeller.wording import counted
from pages.ui import panels
from pages.ui.class_bars import labelled_counts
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
panels.accuracy_line(report, brief=True)
labelled_counts(report)
if report.has_model and project.awaits_embeddings:
    st.info(f"The embedding model is still reading the rows, so these guesses rely on {project.meanwhile} alone.")
RANKING = (
    "First come the rows that you found, then the unread rows from the likeliest down, then those that you ruled out."
)
ranked = report.can_rank and st.checkbox(
    "Put the rows that you are looking for first, and add each row's chance of being one", True, help=RANKING
)
extras = {
    "ranked": ranked,
    "indicators": report.several
    and st.checkbox("Add a column for each class, with 1 where a row has it and 0 where not"),
    "opinions": bool(report.colleagues)
    and st.checkbox("Add a column for each person, with their answer wherever two people answered the same row"),
    "people": not report.team.empty and st.checkbox("Add a column that says who gave each label", True),
}
with st.spinner("Guessing the class of every row"):
    table = export.labelled_table(report, final=True, **extras)
ours = added_columns(table)
if mended := export.mended_note(report, table):
    st.info(plain(mended))
every_format(
    table,
    "export",
    lambda title, kind, verbatim, first: download_table(
        project, f"Download {title}", name, kind, verbatim, report.labelled, first, **extras
    ),
)
hint(
    "holds each row's class: your label if it has one, and otherwise the model's guess."
    + " Several classes are joined by semicolons, and a row with no class is blank." * report.several
    + " There are no guesses until you have given two rows different labels." * (not report.has_model),
    f"The column {ours[FINAL]}",
)
panels.unknown_classes(report)
first = [ours[name] for name in (FINAL, REVIEW, CHANCE, f"{DIFFERS}{report.guess_column}") if name in ours]
order = [*first, *table.columns.drop(first)]
st.dataframe(table.head(PREVIEW_ROWS), column_order=order, height=220, hide_index=True)
if len(table) > PREVIEW_ROWS:
    hint(f"This preview scrolls through {PREVIEW_ROWS} rows. The downloads hold all {len(table):,}.")
if report.has_model and report.labelled - report.accepted < report.rows:
    flags = "is true for the rows that the model is least sure of" + ", and those that you skipped" * bool(
        report.skipped
    )
    where = "The Review page lists them if you choose “Needs review” under Show."
    hint(f"{flags}. {where} {report.needs_review}", f"The column {ours[REVIEW]}")
    hint(f"{shares.WARNING} For a better estimate of each class's size, see Shares on the Progress page.")
for differs in (name for name in ours if name.startswith(DIFFERS)):
    count = counted(int((table[differs] == "true").sum()), "row")
    hint(f"is true for the {count} whose final class differs from the imported guess.", f"The column {differs}")
with st.popover("Which format, and what are the other columns?", type="tertiary"):
    hint("keeps leading zeros and long numbers, which a spreadsheet changes when it opens a CSV.", "Excel")
    hint("is plain text that any program can read.", "CSV")
    hint("is a compact format for data tools such as pandas.", "Parquet")
    hint(
        "holds the labels that you gave or imported, and any guesses that you accepted. It is blank for other rows.",
        f"The column {ours['label']}",
    )
    hint(
        "hold where each class came from, the model's guess, and the chance from 0 to 1 that the model gives that "
        "guess.",
        f"The columns {ours['label_source']}, {ours['prediction']} and {ours['confidence']}",
    )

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
    hint("is one web page with the counts, charts and accuracy, and a paragraph on the method.", "The report")
    groups, title = shares.group_columns(report), "Split the report's class shares by a column (optional)"
    by = st.selectbox(title, groups, None, placeholder="No column") if groups else None
    offer(
        "Download report",
        lambda: html_report.page(project.report(), name, extras["opinions"], by),
        f"{name} report.html",
    )
    hint("lists every answer, skip, correction and undo, with its time and the strategy used.", "The history")
    offer("Download history", project.history_file, f"{name} history.csv")
    hint("holds the table and all your work. Drop it on the Projects page of another computer.", "The project file")
    offer("Download project file", project.project_file, project.path.name)
    if project.path.stat().st_size > st.get_option("server.maxUploadSize") * 10**6:
        st.warning(plain(too_big_advice()))
