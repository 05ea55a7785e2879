"""A classroom: each student teaches a model of their own, and the lecturer's screen shows them all."""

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
    with st.spinner("Opening the classroom"):
        room = Classroom.open(name)
    class_screen(room)
else:
    heading("Classroom", "Show students how the choice of rows changes how quickly a model learns.")
    hint(
        "Students join on their phones, and each labels a few rows to teach a model of their own. Your screen shows "
        "how each model improves."
    )
    class_form() if sharing.listening() else not_shared()
    if earlier:
        heading("Earlier classrooms", tag="h2")
    for name, title in earlier.items():
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            hint("", title)
            if st.button("Open", key=f"open {name}"):
                st.session_state["class"] = st.query_params["class"] = name
                st.rerun()
