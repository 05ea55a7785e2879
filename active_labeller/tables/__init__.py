"""A file becomes a table of cell text, and a table a file."""

from active_labeller.tables.bundles import belongs_in_a_bundle, bundled
from active_labeller.tables.context import Routine
from active_labeller.tables.decoding import ENCODINGS
from active_labeller.tables.picture_columns import read_pictures, settled, unread_cells
from active_labeller.tables.table import Table
from active_labeller.tables.write import Format, check_fits_sheet, guarded_cells, write_table

# What the pages use.
__all__ = [
    "ENCODINGS",
    "Format",
    "Routine",
    "Table",
    "belongs_in_a_bundle",
    "bundled",
    "check_fits_sheet",
    "guarded_cells",
    "read_pictures",
    "settled",
    "unread_cells",
    "write_table",
]
