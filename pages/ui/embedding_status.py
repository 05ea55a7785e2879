"""Says how far a project's embeddings are, on every page of the project."""

import html

import streamlit as st

from active_labeller import open_projects
from active_labeller.project import EmbeddingJob, OpenProject
from pages.ui.text import plain


def embedding_status(project: OpenProject) -> None:
    job = open_projects.embedding_job(project)
    if job and job.running:
        _progress(job, job.on_quick_model)
    elif job and job.error:
        notice(
            project, f"{job.error} You can still label, but the model relies on {project.meanwhile} alone.", retry=True
        )
    elif project.embedding_problem:
        notice(project, project.embedding_problem)


def notice(project: OpenProject, text: str, retry: bool = False) -> None:
    """A warning that can be dismissed, since it takes room from the card."""
    if (seen := (project.path, text)) in st.session_state.setdefault("notices seen", set()):
        return
    message, buttons = st.columns([3, 1], vertical_alignment="center")
    message.warning(plain(text))
    with buttons.container(horizontal=True, gap="xsmall"):
        if retry and st.button("Try again"):
            open_projects.embedding_job(project, again=True)
            st.rerun()
        st.button("Dismiss", on_click=st.session_state["notices seen"].add, args=(seen,))


@st.fragment(run_every=1.5)
def _progress(job: EmbeddingJob, on_quick_model: bool) -> None:
    """The page is drawn again whenever the model has changed."""
    if not job.running or job.on_quick_model != on_quick_model:
        st.rerun()
    doing = html.escape(job.doing + (f": {job.done:.0%}" if job.done else ""))
    meanwhile = "You can label meanwhile" + ": a quicker model stands in" * on_quick_model + "."
    st.html(
        f'<div class="al-embedding" role="status" data-testid="embedding" style="--done:{job.done:.1%}">'
        f"{doing}. {meanwhile}</div>"
    )
