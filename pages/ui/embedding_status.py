"""Says how far a project's sentence embeddings are, on every page of the project."""

import html

import streamlit as st

from alcore import Project
from alcore.project.background import EmbeddingJob
from pages.ui import open_projects
from pages.ui.text import plain


def embedding_status(project: Project) -> None:
    job = open_projects.embedding_job(project)
    if job and job.running:
        _progress(job)
    elif job and job.error:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(plain(f"{job.error} Meanwhile the model goes by words alone, those of the classes' names too."))
            if st.button("Try again"):
                open_projects.embedding_job(project, again=True)
                st.rerun()


@st.fragment(run_every=1.5)
def _progress(job: EmbeddingJob) -> None:
    if not job.running:
        st.rerun()
    doing = html.escape(job.doing + (f": {job.done:.0%}" if job.done else ""))
    st.html(
        f'<div class="al-embedding" role="status" data-testid="embedding" style="--done:{job.done:.1%}">'
        f"{doing}. You can label meanwhile.</div>"
    )
