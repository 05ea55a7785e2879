"""A file becomes a table of cell text."""

from pathlib import Path

import pandas as pd

from alcore.data.table import Table


def read_table(source: str | Path) -> Table:
    path = Path(source)
    frame = pd.read_csv(path, dtype="str", keep_default_na=False)
    return Table(frame, [], path.name, path.read_bytes(), {}, [])
