"""Says how far a project's sentence embeddings are, on every page of the project."""

import html

import streamlit as st

from alcore import Project
from alcore.project.background import EmbeddingJob
from pages.ui import open_projects
from pages.ui.text import plain

# It lies over the page, so that nothing moves when it goes.
STYLE = """
.al-embedding { position: fixed; z-index: 999990; right: 1rem; bottom: .6rem; padding: .25rem .8rem; color: #fff;
  border-radius: 1rem; font-size: .85rem; background: linear-gradient(90deg, #0b66a8 var(--done), #44505e 0); }
div:has(> .st-key-embedding) { position: absolute; }
"""


def embedding_status(project: Project) -> None:
    job = open_projects.embedding_job(project)
    if job and job.running:
        with st.container(key="embedding"):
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
        f"<style>{STYLE}</style>"
        f'<div class="al-embedding" role="status" data-testid="embedding" style="--done:{job.done:.1%}">'
        f"{doing}. You can label meanwhile.</div>"
    )
