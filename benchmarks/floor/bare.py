"""The least that a labelling page can do: a key reruns a fragment, which shows the next number."""

import gc

import streamlit as st


@st.fragment
def row() -> None:
    if st.button("Next", shortcut="1"):
        st.session_state["row"] = st.session_state.get("row", 0) + 1
    st.html(f'<div data-testid="row-card" data-row="{st.session_state.get("row", 0)}">A row</div>')


row()
gc.collect()
gc.freeze()
