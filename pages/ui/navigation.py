"""The list of pages, and what happens around every one of them."""

import logging
from pathlib import Path

import streamlit as st

from active_labeller import InputError
from active_labeller.added_strategies import load_added_strategies
from active_labeller.sharing import listening
from pages.ui import warmup
from pages.ui.component import mount
from pages.ui.text import plain

HERE = Path(__file__).parent
PAGES = {
    "projects": ("Projects", ":material/folder_open:"),
    "label": ("Label", ":material/label:"),
    "progress": ("Progress", ":material/monitoring:"),
    "review": ("Review", ":material/fact_check:"),
    "export": ("Export", ":material/download:"),
    "add_rows": ("Add rows", ":material/playlist_add:"),
    "team": ("Team", ":material/group:"),
    "compare": ("Compare", ":material/compare_arrows:"),
    "learn": ("Learn", ":material/school:"),
    "classroom": ("Classroom", ":material/groups:"),
    "train": ("Train", ":material/model_training:"),
}
# These pages need no project. They share one menu, so that a project's own pages have the rest of the top bar.
STUDY_MENU, STUDY_PAGES = "Study and teach", ("compare", "learn", "classroom", "train")
# These are reached by a link on another page, and are not in the top bar.
LINKED_ONLY = ("add_rows",)
# These are in the top bar only while the app is shared.
SHARING = ("team", "classroom")
FAILED = "Something went wrong. Your saved labels are safe. Reload the page to try again. The error was: {}"


def page(name: str) -> st.Page:
    (title, icon), first = PAGES[name], name == "projects"
    return st.Page(
        HERE.parent / f"{name}.py",
        title=title,
        icon=icon,
        url_path="start" if first else name,
        default=first,
        visibility="hidden" if name in LINKED_ONLY or (name in SHARING and not listening()) else "visible",
    )


def route() -> None:
    st.set_page_config("Active Labeller", str(HERE / "icon.svg"), layout="wide")
    # The default page is served at / alone, so a hidden one answers at /projects.
    alias = st.Page(lambda: st.switch_page(page("projects")), title="Start", url_path="projects", visibility="hidden")
    direct = [page(name) for name in PAGES if name not in STUDY_PAGES]
    current = st.navigation({"": [*direct, alias], STUDY_MENU: [*map(page, STUDY_PAGES)]}, position="top")
    st.session_state["routed"] = True
    st.logo(str(HERE / "icon.svg"))
    st.html(HERE / "style.css")
    mount("connection", key="connection", on_back_change=lambda: None)
    with warmup.around_page():
        try:
            load_added_strategies()
            current.run()
        except InputError as error:
            st.error(plain(error))
        except Exception as error:
            logging.getLogger("alcore").exception("A page failed")
            st.error(plain(FAILED.format(f"{type(error).__name__}: {error}")))


def ensure_routed() -> None:
    """On a cold server, Streamlit runs a page in pages/ without app.py. Every page calls this first."""
    if not st.session_state.get("routed"):
        route()
        st.stop()
