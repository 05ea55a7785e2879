"""The two lists of rows on Review: those that match a search, and those that the model calls one class."""

import numpy as np
import streamlit as st

from active_labeller.project import OpenProject
from active_labeller.reports import Report, browse
from active_labeller.wording import counted
from pages.ui.review import rows as table
from pages.ui.session import go_to
from pages.ui.text import hint, reported

PAGE_ROWS, BATCH, PICTURE_BATCH = 50, 20, 24
EXPLAINED = {
    "Needs review": "These rows have no label of yours. They are those that the model is least sure of, and any that "
    "you skipped.",
    "Accepted guesses": "These rows got their label when you accepted the model's guesses for many rows at once.",
    "Check rows": "Check rows were drawn at random to measure the model, which never learns from them.",
}


def browse_rows(project: OpenProject, report: Report) -> None:
    needless = {browse.CONFLICTS: not len(report.conflicts), browse.DISAGREEMENTS: not report.colleagues}
    filters = [name for name in browse.FILTERS if not needless.get(name)]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        search = st.text_input("Search", placeholder="Text in any cell, label or note", icon=":material/search:")
        show = st.selectbox("Show", filters, width=250, key="review show")
        help = "This also finds the unlabelled rows for which the model guesses that class."
        name = st.selectbox("Class", list(report.classes.values()), None, placeholder="Any", width=250, help=help)
    with st.container():
        _remark(project, report, show)
    query = [search, show, name]
    place = table.place(project, query)
    with st.spinner("Finding rows"):
        rows = browse.find_rows(report, search, show, name, place["order"], place["descending"])
    page = min(place["page"], max(0, len(rows) - 1) // PAGE_ROWS)
    shown, doubts = rows[page * PAGE_ROWS : (page + 1) * PAGE_ROWS], show == browse.DOUBTFUL
    if query != st.session_state.setdefault("review query", query) and len(shown):
        st.session_state["review row"] = int(shown[0]) + 1
    st.session_state["review query"] = query
    about = place | {"page": page, "pageRows": PAGE_ROWS, "total": len(rows)}
    table.row_list(project, report, shown, query, doubts, about)


def _remark(project: OpenProject, report: Report, show: str) -> None:
    if show == browse.DOUBTFUL:
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container():
                hint(
                    "The model disagrees with these labels when it has to guess them unseen. The most doubtful come "
                    "first."
                )
            help = "This changes the goal to “Check my labels”, and opens the Label page."
            clicked = st.button("Check them one by one", help=help)
        if clicked:
            with reported():
                project.set_goal("check")
                go_to("label", project.path.stem)
    elif show in EXPLAINED:
        hint(EXPLAINED[show])
    elif show != browse.CONFLICTS and len(report.conflicts):
        hint(
            f"{counted(len(report.conflicts), 'row')} are identical to a row that has a different label. To see them, "
            f"choose “{browse.CONFLICTS}” under Show."
        )


def confirm_guesses(project: OpenProject, report: Report) -> None:
    passed, newest = table.passed_over(project), report
    report = table.steady(project, report, st.session_state.get("guessed class"))
    groups = {name: rows[~np.isin(rows, passed[name])] for name, rows in browse.surest_guesses(report).items()}
    groups = {name: rows for name, rows in groups.items() if len(rows)}
    left = sum(report.label(row) is None for row in {row for rows in passed.values() for row in rows})
    aside = f" You unticked {counted(left, 'row')}, which {'stays' if left == 1 else 'stay'} unlabelled." * bool(left)
    if not groups:
        hint(f"No guess is left to confirm.{aside}")
        return
    # The list is kept in order, or the menu would be shuffled by every batch.
    names = sorted(groups, key=str.casefold)
    if st.session_state.get("guessed class") not in groups:
        st.session_state["guessed class"] = next(iter(groups))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Class to confirm", names, key="guessed class", width=420)
        with st.container():
            hint(
                f"The model guesses this for {counted(len(groups[name]), 'row')}, and the surest come first. Confirm "
                f"as many as you like.{aside or ' Unticked rows stay unlabelled.'}"
            )
    with st.container():
        if report is not newest:
            hint("The model has changed since this list was made. The next list will have its new guesses.")
        elif project.awaits_embeddings:
            hint(
                f"For now the model relies on {project.meanwhile} alone. Its guesses will change once the embedding "
                "model has read the rows."
            )
    table.hold_steady(project, report, name)
    batch = groups[name][: PICTURE_BATCH if report.has_pictures else BATCH]
    table.row_list(project, report, batch, [name], False, {"confirming": name})
