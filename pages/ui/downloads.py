"""Download buttons. Each file is made when it is clicked, so it holds every label given by then.

Streamlit's deferred download is not used, because it gives up after three minutes and hides why it failed.
"""

import uuid
from collections.abc import Callable

import pandas as pd
import streamlit as st

from active_labeller import InputError
from active_labeller.project import OpenProject
from active_labeller.tables import Format, check_fits_sheet, guarded_cells
from active_labeller.wording import counted
from pages.ui.text import hint, plain

FORMATS: dict[str, Format] = {"Excel": "xlsx", "CSV": "csv", "Parquet": "parquet"}
# Clicks the hidden button that holds the finished file, once it has been drawn.
_HAND_OVER = """<script>
(function look(tries) {
  const button = document.querySelector(".st-key-%(key)s button:enabled")
  // The second half of a double click makes the same file again.
  const again = () => window.alHanded?.file === %(file)d && performance.now() - window.alHanded.at < 1500
  if (button && !again()) {
    window.alHanded = { file: %(file)d, at: performance.now() }
    button.click()
  } else if (!button && tries) setTimeout(look, 30, tries - 1)
})(1000)
</script>"""


@st.fragment
def download(
    title: str,
    make: Callable[[], bytes | str],
    file_name: str,
    help: str | None = None,
    project: OpenProject | None = None,
    labels_shown: int = 0,
    main: bool = False,
) -> None:
    """Nothing is downloaded if `project` has lost labels since the page showed `labels_shown` of them."""
    name = f"{title} {file_name}"
    clicked = st.button(title, help=help, type="primary" if main else "secondary", icon=":material/download:", key=name)
    if st.session_state.pop(f"{name} held back", False):
        st.warning(
            "Nothing was downloaded, because the project had changed since this page was drawn. The page now shows "
            "it as it is. Read any notice at the top, and then click again."
        )
    if not clicked:
        return
    try:
        with st.spinner("Making the file", show_time=True):
            content = make()
        # Checked last, because the project's file may be replaced while the download is being made.
        outdated = project is not None and _has_lost_work(project, labels_shown)
    except (InputError, MemoryError) as error:
        st.error(
            plain(
                "The file was not made. "
                f"{str(error) or 'The computer ran out of memory. Close other programs, and try again.'}"
            )
        )
        return
    if outdated:
        st.session_state[f"{name} held back"] = True
        st.rerun()
    key = f"al-ready-{uuid.uuid4().hex}"
    with st.container(key=key):
        st.download_button("Save", content, file_name, on_click="ignore", key=f"{key}-button")
        st.html(_HAND_OVER % {"key": key, "file": hash((file_name, content)) % 2**32}, unsafe_allow_javascript=True)


def _has_lost_work(project: OpenProject, labels_shown: int) -> bool:
    labelled = project.report().labelled  # This also notices a replaced file.
    return labelled < labels_shown or project.displaced_histories > st.session_state["histories offered"]


def download_table(
    project: OpenProject,
    title: str,
    name: str,
    format: Format,
    verbatim: bool = False,
    labels_shown: int = 0,
    main: bool = False,
    **extras: bool,
) -> None:
    def content() -> bytes:
        return project.export_table(final=True, keep_types=True, **extras).to_bytes(format, verbatim)

    guarded = format == "csv" and not verbatim
    help = (
        "Your table with its labels. A cell that looks like a formula gets an apostrophe, so that no spreadsheet "
        "runs it."
        if guarded
        else None
    )
    download(title, content, f"{name} labelled.{format}", help, project, labels_shown, main)


def every_format(table: pd.DataFrame, key: str, button: Callable[[str, Format, bool, bool], None]) -> None:
    """Calls `button(title, format, verbatim, first)` for each format that can hold the table."""
    buttons, verbatim, first = st.container(horizontal=True), False, True
    if guarded := guarded_cells(table):
        hint(
            f"A spreadsheet would treat {counted(guarded, 'cell')} as a formula. To prevent that, the CSV puts an "
            "apostrophe in front of such cells."
        )
        verbatim = st.checkbox("Leave those apostrophes out of the CSV", key=f"{key} verbatim")
    for title, format in FORMATS.items():
        try:
            if format == "xlsx":
                check_fits_sheet(table)
            with buttons.container(width="content"):
                button(title, format, verbatim, first)
            first = False
        except InputError as error:
            hint(str(error))
