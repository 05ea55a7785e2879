"""The tab of Progress that sends a colleague a sample, brings it back, and shows how well people agree."""

from functools import partial

import pandas as pd
import streamlit as st

from active_labeller.people import MAX_ROWS, REPLACE, Agreement, Estimate, in_words
from active_labeller.project import OpenProject
from active_labeller.reports import Report
from active_labeller.wording import counted, percent, range_in_words
from alcore.estimation.accuracy import Accuracy
from pages.ui.callbacks import noting_problem, show_problem
from pages.ui.downloads import download
from pages.ui.navigation import page
from pages.ui.session import go_to
from pages.ui.text import heading, hint, plain

KINDS = {"Spreadsheet": ".xlsx", "Project file": ".alcore"}


def second_opinion(project: OpenProject, report: Report, name: str) -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        _send(project, report, name)
        st.space("xsmall")
        _bring_back(project, report)
        st.page_link(page("team"), label="Or label together, at the same time", icon=":material/group:")
    with right:
        if found := report.agreement:
            show_agreement(found, project, report, name)
        else:
            hint(
                "To see whether someone else would label as you do, send them some of your rows. When you bring "
                "their answers back, this shows how often you agree, and you can go through the rows where you differ."
            )


def _send(project: OpenProject, report: Report, name: str) -> None:
    heading("1. Send a sample", tag="h3")
    if not (labelled := report.labelled - report.accepted):
        hint("Label some rows first. The sample is drawn from the rows that you have labelled.")
        return
    how = (
        "Your colleague opens it in this app."
        if report.has_pictures
        else "A colleague can fill in the spreadsheet without this app."
    )
    hint(f"Download a random sample of the rows that you labelled, with your labels left out. {how}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        most = min(labelled, MAX_ROWS)
        rows = st.number_input("Rows", 1, most, min(50, most), width=130)
        help = (
            "The app usually asks you about hard rows, on which people agree less. Rows that it picked at random are "
            "more typical of the table, but you may have fewer of them than you ask for."
        )
        only_random = st.checkbox("Only rows that were drawn at random", help=help)
    with st.container(horizontal=True):
        for title, suffix in KINDS.items():
            if report.has_pictures and suffix != ".alcore":
                continue
            with st.container(width="content"):
                make = partial(project.sample_file, suffix, rows, only_random)
                download(title, make, f"{name} sample{suffix}", project=project)


def _bring_back(project: OpenProject, report: Report) -> None:
    heading("2. Bring their answers back", tag="h3")
    # Changing the widgets' keys empties the form, which should happen only after a successful import.
    turn = st.session_state.get("opinions brought", 0)
    keys = f"opinion name {turn}", f"opinion file {turn}", f"opinion replace {turn}"

    def bring() -> None:
        person, file, replace = (st.session_state.get(key) for key in keys)
        if file is None:
            st.session_state["opinion problem"] = "Choose the file that your colleague sent back."
            return
        with noting_problem("opinion"):
            event, replaced, left_out = project.bring_opinion(file.getvalue(), str(person), bool(replace))
            done = f"Brought in {counted(len(event.rows), 'answer')} by {event.name}."
            done += f" That replaced {counted(replaced, 'earlier answer')}." * bool(replaced)
            # If corrections were left out, the form stays filled so that the user can tick Replace and try again.
            st.session_state.update({"opinions brought": turn + (not left_out), "opinion done": (done, left_out)})

    with st.form("opinion", border=False):
        st.text_input("Your colleague's name", key=keys[0])
        st.file_uploader("The file that they sent back (spreadsheet, CSV or project file)", key=keys[1])
        if report.colleagues:
            help = (
                "Tick this if they have sent a corrected file. Do not if they have seen your labels in the meantime, "
                "because the agreement would then look better than it is."
            )
            st.checkbox(REPLACE, key=keys[2], help=help)
        st.form_submit_button("Bring it in", type="primary", on_click=bring)
    show_problem("opinion")
    done, left_out = st.session_state.pop("opinion done", ("", ""))
    if done:
        st.success(plain(done))
    if left_out:
        st.warning(plain(left_out))


def show_agreement(found: Agreement, project: OpenProject, report: Report, name: str) -> None:
    heading("Agreement", tag="h3")
    share = (
        f"{percent(found.percent.value)} of the time (likely {range_in_words(Accuracy(*found.percent, found.rows))})"
    )
    st.markdown(plain(f"When two people labelled the same row, they agreed {share}."))
    hint(found.basis)
    if left := report.disagreements_left:
        skipped = f" ({report.disagreements_skipped:,} skipped before)" * bool(report.disagreements_skipped)
        if st.button(f"Settle {counted(left, 'disagreement')}{skipped}", icon=":material/gavel:"):
            project.ask_skipped_disagreements()
            go_to("label", name)
    with st.expander("See the agreement in detail", type="compact"):
        measure = "Cohen's kappa" if found.kappa else "Krippendorff's alpha"
        hint(
            f"{measure} is {in_words(found.kappa or found.alpha)}. It measures agreement beyond chance: 0 is no better "
            "than chance, and 1 is perfect. With few rows, the likely range in brackets is wide."
        )
        hint("For each class, this is how often people agreed on whether a row belongs to it.")
        _table(found.by_class.drop(columns="rows"), "class", found)
        if len(found.by_origin) > 1:
            _table(found.by_origin, "how the rows were chosen", found)
        if len(found.people) > 2:
            _table(found.pairs, "pair of people", None)
    with st.expander("How is this worked out?", type="compact"):
        hint(
            "Only rows that at least two people answered are used, and changing an answer later makes no difference. "
            "The percentage is the share of pairs of answers that are the same. Two people are compared by Cohen's "
            "kappa, and more by Krippendorff's alpha. The ranges in brackets are 95% intervals. Kappa and alpha cannot "
            "be worked out if the answer never varies, as for a class that nobody chose."
        )


def _table(table: pd.DataFrame, title: str, found: Agreement | None) -> None:
    measure = "alpha" if found and found.kappa is None else "kappa"
    shares = [Accuracy(value, low, high, 0) for value, low, high in table.filter(like="percent").to_numpy()]
    shown = {
        title: list(table.index),
        **table.filter(["rows"]).to_dict("list"),
        "agreement": [f"{percent(one.value)} ({range_in_words(one)})" for one in shares],
        measure: [in_words(Estimate(*line)) for line in table.filter(like=measure).to_numpy()],
    }
    st.dataframe(pd.DataFrame(shown), hide_index=True)
