"""The Learn page's controls. The address holds them, so that a class can open the same example."""

from dataclasses import asdict, replace

import streamlit as st

from active_labeller import InputError
from active_labeller.features import number_columns
from active_labeller.lessons import Task, column_task, make_estimator, toy_task
from active_labeller.titles import MODEL_TITLES, title_of
from active_labeller.wording import listed
from pages.ui import choices
from pages.ui.labelled_tables import uploaded_tables
from pages.ui.learn.lessons import LESSONS, OWN_TABLE, Setup
from pages.ui.text import plain, reported

DATA_TITLES = {
    "moons": "Two moons",
    "blobs": "Overlapping blobs",
    "checkerboard": "Checkerboard",
    "rare-cluster": "A rare cluster",
    OWN_TABLE: "Two columns of my table",
}


def choose_lesson() -> str:
    def preset(setup: Setup) -> None:
        st.session_state.update({f"learn {name}": value for name, value in setup.to_address().items()})

    # Load the address if it differs from the one last written here: it was typed, or reached by Back. Skip that if a
    # control has changed, because a click during a rerun arrives with an outdated address.
    address, untouched = st.query_params, _controls() == st.session_state.get("learn controls")
    moved = untouched and address and _address() != st.session_state.get("learn address")
    if "learn lesson" not in st.session_state or moved:
        lesson = address["lesson"] if address.get("lesson") in LESSONS else next(iter(LESSONS))
        named, known = address.get_all("strategies"), choices.strategy_names()
        st.session_state["learn lesson"] = lesson
        st.session_state["learn missing"] = [name for name in named if name not in known]
        st.session_state["learn picks"] = address.get("picks", "")
        preset(LESSONS[lesson].setup.with_address(address.to_dict(), [name for name in named if name in known]))
    st.segmented_control(
        "Lesson",
        list(LESSONS),
        required=True,
        format_func=lambda name: LESSONS[name].title,
        key="learn lesson",
        persist_state="session",
        on_change=lambda: preset(LESSONS[st.session_state["learn lesson"]].setup),
        label_visibility="collapsed",
    )
    return st.session_state["learn lesson"]


def choose_setup() -> Setup:
    choices.mark_groups("Strategies", names := choices.strategy_names())
    st.multiselect(
        "Strategies",
        names,
        format_func=title_of,
        max_selections=3,
        key="learn strategies",
        persist_state="session",
    )
    st.selectbox(
        "Points", list(DATA_TITLES), format_func=DATA_TITLES.__getitem__, key="learn data", persist_state="session"
    )
    st.slider("Overlap of the classes (noise)", 0.0, 1.0, step=0.05, key="learn noise", persist_state="session")
    st.slider("Share of orange points", 0.05, 0.5, step=0.05, key="learn share", persist_state="session")
    st.selectbox(
        "Model", list(MODEL_TITLES), format_func=choices.model_title, key="learn model", persist_state="session"
    )
    st.number_input(
        "Random seed", 0, 9999, key="learn seed", help="Change it to draw other points.", persist_state="session"
    )
    values = {name: st.session_state[f"learn {name}"] for name in asdict(Setup())}
    return replace(Setup(**values), strategies=tuple(values["strategies"]))


def write_address(lesson: str, setup: Setup, picks: str = "") -> None:
    """Writes only if something has changed, because each write adds a step to the browser's history."""
    values = {"lesson": lesson, **setup.to_address()} | ({"picks": picks} if picks else {})
    wanted = {
        name: list(map(str, one if isinstance(one, list) else [one])) for name, one in values.items() if one != []
    }
    if _address() != wanted:
        st.query_params.from_dict(wanted)
    st.session_state.update({"learn address": wanted, "learn controls": _controls()})


def _controls() -> list[object]:
    return [st.session_state.get(f"learn {name}") for name in ("lesson", "picks", *asdict(Setup()))]


def say_what_is_missing() -> None:
    if missing := st.session_state.pop("learn missing", None):
        names = listed([f"“{name[:60]}”" for name in missing], 3)
        advice = "If it is a trained policy, add its file on the Train page."
        st.warning(plain(f"This link asks for a strategy that is not on this computer: {names}. {advice}"))


def _address() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def make_task(setup: Setup) -> tuple[Task, list[str]] | None:
    """The task and its class names. For the user's own table, it first asks for the file and two columns."""
    estimator = make_estimator(setup.model)
    if setup.data != OWN_TABLE:
        return toy_task(setup.data, setup.noise, setup.share, estimator, setup.seed), ["blue", "orange"]
    with st.expander("Your table", expanded=not st.session_state.get("learn tables")):
        tables = uploaded_tables("learn", [])
        columns = st.columns(2)
    if not tables:
        return None
    dataset = tables[0].dataset
    # Outside the expander, which closes once a table has been read.
    with reported():
        if len(numbers := number_columns(dataset.columns)) < 2:
            raise InputError("Drawing the rows as points takes two columns of numbers. Choose a table that has them.")
        x = columns[0].selectbox("Column for the horizontal axis", numbers, 0)
        y = columns[1].selectbox("Column for the vertical axis", numbers, 1)
        return column_task(dataset, x, y, estimator, setup.seed), dataset.classes
    return None
