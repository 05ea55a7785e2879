"""A file becomes a table of cell text, and a table a file."""
