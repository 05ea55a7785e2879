"""Add another file's rows to the project."""

from pages.ui.adding import add_rows_form
from pages.ui.navigation import ensure_routed
from pages.ui.session import current_project
from pages.ui.sources import rows_like
from pages.ui.text import heading, hint, reported
from pages.ui.uploads import read_upload

ensure_routed()
name, project = current_project()
heading("Add rows", name)
hint(
    f"Add the rows of another file after the {project.report().rows:,} that this project has. Your labels, notes and "
    "settings are kept. If you change your mind, Undo on the Label page removes the new rows."
)
upload = rows_like(project.report(), ", such as next month's", f"upload more {name}")
if upload and (table := read_upload(upload, "upload more")):
    with reported():
        add_rows_form(project, name, table)
