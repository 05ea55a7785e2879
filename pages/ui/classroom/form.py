"""Asks the lecturer for a table and the rules of a classroom, and starts it."""

from datetime import datetime
from pathlib import Path

import streamlit as st

from active_labeller import read_table
from active_labeller.sharing import CLASS, Invitations
from active_labeller.sharing.classroom import BY_HAND, MAX_BUDGET, Classroom, Plan, about_way
from active_labeller.tables import Table
from alcore.strategies.registry import STRATEGIES
from pages.ui.labelled_tables import class_column
from pages.ui.samples import SAMPLES
from pages.ui.session import progress_bar
from pages.ui.text import hint, reported
from pages.ui.uploads import read_upload

OWN = "A table of my own"
FIRST = "SMS messages"
WAYS = ["uncertainty", "dqn", "deal", "random", BY_HAND]


def class_form() -> None:
    left, right = st.columns(2, gap="large")
    with left:
        titles = [*(title for title, sample in SAMPLES.items() if not (sample.find or sample.guesses)), OWN]
        title = st.selectbox("Table", titles, titles.index(FIRST))
        own = _own_table() if title == OWN else None
        hint(
            "The table's true classes are called the answer key. A quarter of its rows, up to 1,000, are kept back "
            "to test the students' models."
        )
        budget = st.number_input("Number of rows that each student labels", 5, MAX_BUDGET, 30, 5)
    with right:
        offered = list(dict.fromkeys([*WAYS, *(name for name in STRATEGIES if name != "likeliest")]))
        ways = st.multiselect(
            "Ways of picking the rows, to compare with each other",
            offered,
            WAYS,
            format_func=lambda way: about_way(way).title,
            wrap=True,
        )
        with st.expander("What does each way do?", type="compact"):
            for way in ways:
                hint(about_way(way).summary, f"{about_way(way).title}.")
        dealt = ["The app gives each student one", "Each student chooses"]
        choose = st.radio("Which way does each student use?", dealt) == dealt[1]
        keyed = st.radio(
            "Who says which class a row has?",
            ["The students", "The answer key"],
            captions=[
                "Choose this if anyone can judge the rows. A student's mistakes then mislead their model.",
                "Students press a button to reveal each row's true class.",
            ],
        ).endswith("key")
        if BY_HAND in ways and not keyed:
            hint("“By hand” is the exception: those students pick their own rows, and the answer key labels them.")
    if left.button("Start the classroom", type="primary", disabled=title == OWN and own is None):
        with reported(), progress_bar("Preparing the table") as progress:
            table, key = own or (read_table(SAMPLES[title].path), SAMPLES[title].label)
            now = datetime.now()
            plan = Plan(
                f"{Path(table.name).stem if own else title}, {now.day} {now:%b %H:%M}", ways, choose, keyed, budget
            )
            room = Classroom.create(table, key, plan, None if own else SAMPLES[title].embeddings, progress)
            Invitations.here().invite(CLASS, room.folder.name)
            st.session_state["class"] = st.query_params["class"] = room.folder.name
            st.rerun()


def _own_table() -> tuple[Table, str] | None:
    upload = st.file_uploader("A table with a column of true classes", key="class file")
    table = read_upload(upload, "class table") if upload else None
    if table and "picture" in table.kinds.values():
        hint("In a classroom, pictures are compared by their pixels. That suits digits, but not photographs.")
    return (table, class_column(table, "class key")) if table else None
