"""Files become tables of cell text; tables become feature matrices and exports."""
