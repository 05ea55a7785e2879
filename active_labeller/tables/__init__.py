"""A file becomes a table of cell text, and a table a file."""

from active_labeller.tables.decoding import ENCODINGS
from active_labeller.tables.table import Table
from active_labeller.tables.write import Format, check_fits_sheet, guarded_cells, write_table

# What the pages use.
__all__ = ["ENCODINGS", "Format", "Table", "check_fits_sheet", "guarded_cells", "write_table"]
