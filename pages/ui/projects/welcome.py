"""What the first page shows a newcomer: the three steps, and the samples grouped by job."""

import base64
import re
from functools import cache
from pathlib import Path

import streamlit as st

from active_labeller import InputError
from active_labeller.storage import home
from active_labeller.wording import counted
from pages.ui import session
from pages.ui.samples import ALL_SAMPLES, JOBS
from pages.ui.text import heading, hint, plain, reported

DRAWINGS = Path(__file__).parent / "drawings"
# Each step's drawing, title and text.
STEPS = (
    (
        "bring",
        "Bring a table",
        "Name your categories, such as “billing” and “delivery”. The app calls them classes.",
    ),
    (
        "label",
        "Label some rows",
        "Choose a class for each row shown. A program, called the model, learns from your answers.",
    ),
    (
        "export",
        "Export every row",
        "The model labels all the other rows, and the app estimates how often it is right.",
    ),
)


def three_steps() -> None:
    items = "".join(
        f"<li>{_drawing(name)}<p><b>{number}. {title}</b>{text}</p></li>"
        for number, (name, title, text) in enumerate(STEPS, 1)
    )
    st.html(f'<ol class="al-steps">{items}</ol>')


def sample_gallery() -> None:
    heading("Or try a sample", "Most come with the right answers, so you need not know the subject.", "h2")
    with st.container(key="samples"):
        for number, (job, titles) in enumerate(JOBS.items()):
            # The style sheet reads the number of samples from the key.
            with st.container(key=f"job-of-{len(titles)}-{number}", gap="xxsmall"):
                heading(job, tag="h3")
                with st.container(horizontal=True, key=f"cards-{number}"):
                    for title in titles:
                        _sample_card(title)


def _sample_card(title: str) -> None:
    sample = ALL_SAMPLES[title]
    with st.container(key=f"sample-{sample.path.stem}", gap="xxsmall"):
        clicked = st.button(title, type="tertiary")
        st.html(f'{_drawing(sample.path.stem)}<p class="al-hint">{sample.summary}</p>')
        # The second click of a double click must not be offered the project that the first has just made.
        if clicked and not session.is_starting(title) and (earlier := _earlier_project(title)):
            _offer_earlier(title, *earlier)
        elif clicked:
            _start(title)


def _earlier_project(title: str) -> tuple[str, home.Summary] | None:
    """The readable project that was changed last, among those named after this sample."""
    for name in home.names():
        if re.fullmatch(rf"{re.escape(title)}( \d+)?", name):
            try:
                return name, home.summary(name)
            except InputError:
                continue
    return None


@st.dialog("Resume, or start afresh?")
def _offer_earlier(title: str, name: str, summary: home.Summary) -> None:
    done = f"{summary.labelled:,} of {counted(summary.rows, 'row')}"
    st.write(plain(f"You already have a project called “{name}”, with {done} labelled."))
    hint("If you start afresh, you get a new project and the earlier one is kept.")
    with st.container(horizontal=True):
        resume, afresh = st.button("Resume it", type="primary"), st.button("Start afresh")
    if resume:
        session.go_to("label", name)
    if afresh:
        _start(title)


def _start(title: str) -> None:
    # Imported here, so that the first page does not wait for pandas.
    from pages.ui.projects.new_project import start_sample

    with reported():
        start_sample(title, ALL_SAMPLES[title])


@cache
def _drawing(name: str) -> str:
    content = base64.b64encode((DRAWINGS / f"{name}.svg").read_bytes()).decode()
    return f'<img alt="" src="data:image/svg+xml;base64,{content}">'
