"""The tab of Progress that grades a column of a machine's guesses, and shows where it goes wrong."""

import streamlit as st

from active_labeller.reports import Report, guesses
from active_labeller.wording import counted
from pages.ui.text import heading, hint, plain
from pages.ui.thumbnails import thumbnails

SHOWN = 12


def guess_report(report: Report) -> None:
    heading("How right are the guesses that came with your table?", tag="h3")
    st.markdown(plain(guesses.verdict(report)))
    if (found := report.guess_accuracy) and found.low < found.high:
        said = f"The column was graded on {counted(found.rows, report.goal.graded_row)}."
        if report.goal.check_rows_left and (toggle := report.only_random):
            said += f" To get a narrower range quickly, turn on “{toggle.title}” above."
        hint(said)
    if notes := guesses.cell_notes(report):
        hint(notes)
    heading("Which classes do they confuse?", tag="h3")
    confused = guesses.confusions(report)
    if confused.empty:
        hint("So far, all your labels agree with the imported guesses.")
        return
    hint(
        f"These are the rows where your label differs from the guess, with up to {guesses.EXAMPLES} examples of each. "
        "You are mostly asked the hard rows, so the counts are not typical of the whole table."
    )
    for really, guessed, rows in confused.head(SHOWN).itertuples(index=False):
        with st.container(border=True, gap="xxsmall"):
            said = "no class" if guessed == guesses.NO_GUESS else f"“{guessed}”"
            hint(f"{counted(len(rows), 'row')}.", f"You said “{really}”, and the imported guess was {said}:")
            for example in guesses.examples(report, rows):
                hint(example)
            if report.has_pictures:
                st.html(thumbnails(map(report.picture, rows[: guesses.EXAMPLES]), 5))
    if len(rest := confused[SHOWN:]):
        st.dataframe(rest.assign(rows=rest["rows"].map(len)), hide_index=True)
