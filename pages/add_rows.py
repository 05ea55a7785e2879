"""Take another file's rows into the project."""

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
    f"The rows of another file go after this project's {project.report().rows:,}. Your labels, notes and settings "
    "stay, and Undo takes the rows out again."
)
upload = rows_like(project.report(), ", such as next month's", f"upload more {name}")
if upload and (table := read_upload(upload, "upload more")):
    with reported():
        add_rows_form(project, name, table)
