"""A class: each student teaches a model of their own, and the lecturer's screen shows them all."""

import streamlit as st

from active_labeller import sharing
from active_labeller.sharing.classroom import Classroom, classes
from pages.ui.classroom.form import class_form
from pages.ui.classroom.screen import class_screen
from pages.ui.inviting import not_shared
from pages.ui.navigation import ensure_routed
from pages.ui.text import heading, hint

ensure_routed()
earlier = classes()
if (name := st.query_params.get("class") or st.session_state.get("class")) in earlier:
    st.session_state["class"] = st.query_params["class"] = name
    with st.spinner("Opening the class"):
        room = Classroom.open(name)
    class_screen(room)
else:
    heading("Class", "Run an exercise in active learning with a room of students.")
    hint(
        "Students join on their phones, and each labels a few rows to teach a model of their own. Your screen shows "
        "how quickly each model improves, so that the class can compare ways of picking the rows."
    )
    class_form() if sharing.listening() else not_shared()
    if earlier:
        heading("Earlier classes", tag="h2")
    for name, title in earlier.items():
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            hint("", title)
            if st.button("Open", key=f"open {name}"):
                st.session_state["class"] = st.query_params["class"] = name
                st.rerun()
