"""Opens a sample that has come back, whichever kind of file it is in."""

import os
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import pandas as pd

from active_labeller.labels.answers import Names, find_class
from active_labeller.learning.data import ProjectData
from active_labeller.people.references import ANSWER, NOTHING_DONE, PATTERN, REFERENCE
from active_labeller.storage.state import ProjectState
from active_labeller.storage.store import Store, making_sense
from active_labeller.tables.read import as_table, read_table
from active_labeller.tables.table import Table
from alcore.errors import InputError

CLASS_SHEET = "Classes"


class Returned(NamedTuple):
    # Every sheet that has references, since a colleague may answer on a copy of the first.
    sheets: list[pd.DataFrame]
    # The classes that the file says it was sent with, if it does.
    classes: list[str]


def read_returned(source: Any) -> Returned:
    if isinstance(source, pd.DataFrame | Table):
        return Returned(_with_references([as_table(source).frame]), [])
    if isinstance(source, str | os.PathLike) and Path(source).suffix.lower() == ".alcore":
        return _labelled(Path(source))
    if isinstance(source, bytes) and source.startswith(b"SQLite format 3"):
        with TemporaryDirectory() as folder:
            (path := Path(folder) / "sample.alcore").write_bytes(source)
            return _labelled(path)
    table = read_table(source, footer=0)
    frames = {table.options.get("sheet"): table.frame}
    for sheet in (name for name in table.sheets if name not in frames):
        with suppress(InputError):  # It is empty.
            header: Any = 1 if sheet == CLASS_SHEET else "auto"
            frames[sheet] = read_table(table.source, sheet=sheet, header=header, footer=0).frame
    classes = frames[CLASS_SHEET].iloc[:, 0].tolist() if CLASS_SHEET in frames else []
    return Returned(_with_references(list(frames.values())), classes)


def reference_column(frame: pd.DataFrame) -> str | None:
    names = sorted(frame, key=lambda name: name != REFERENCE)
    return next((name for name in names if frame[name].str.strip().str.fullmatch(PATTERN.pattern).any()), None)


def _with_references(frames: list[pd.DataFrame]) -> list[pd.DataFrame]:
    return [frame for frame in frames if reference_column(frame) is not None]


def _labelled(path: Path) -> Returned:
    store = Store(path)
    with making_sense(path):
        state, frame = ProjectState().after(store.events_after(0)), ProjectData.load(store, None).frame
        sent = state.active_events[0].new_classes or []
        naming = _as_sent(state, sent)
        own = {row: naming.of(label) for row, label in state.own_labels.items()}
        frame = frame.assign(**{ANSWER: pd.Series(own, dtype="str").reindex(frame.index, fill_value="")})
        return Returned(_with_references([frame]), sent)


def _as_sent(state: ProjectState, sent: list[str]) -> Names:
    """The classes under the names that they were sent with, even if the colleague has renamed them."""
    for one, name in state.classes.items():
        if one >= len(sent) and find_class(name, dict(enumerate(sent))) is not None:
            raise InputError(
                f"A class that was added to that sample is called “{name[:60]}”, as another was when the sample was "
                f"made. Open the sample, and rename or merge the added class. {NOTHING_DONE}"
            )
    return Names([*sent, *state.names[len(sent) :]], state.label_type)
