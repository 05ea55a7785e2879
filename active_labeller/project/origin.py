"""Finds the project that an export came from, to recover its classes' descriptions and its columns' kinds."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from active_labeller.features.guessing import Column
from active_labeller.features.kinds import number_columns
from active_labeller.features.kinds.number import parse_numbers
from active_labeller.labels.export_columns import find_remains, find_results
from active_labeller.learning.data import ProjectData
from active_labeller.project.creation import exported_labels
from active_labeller.storage import home
from active_labeller.storage.settings import Settings
from active_labeller.storage.state import ProjectState
from active_labeller.storage.store import Store, making_sense
from alcore.errors import InputError

COMPARED_ROWS = 1000


@dataclass(frozen=True)
class Origin:
    name: str
    # Every class, in order, with its description.
    descriptions: dict[str, str]
    # How each of the user's columns was used. Those that were hidden from the model are ignored.
    columns: dict[str, Column]
    several: bool


def find_origin(frame: pd.DataFrame) -> Origin | None:
    """The latest project in the home folder with these cells, and a class for each of these labels."""
    results, remains = find_results(frame), find_remains(frame)
    if not (results or remains):
        return None
    ours = exported_labels(frame)
    labels = set(frame[ours].unique()) - {""} if ours else set()
    for name in home.names():
        with suppress(InputError), making_sense(path := home.path_of(name)):
            settings = Settings.from_json((store := Store(path)).part("settings"))
            if settings.rows > len(frame) or not set(settings.columns) <= set(frame):
                continue
            state = ProjectState().after(store.events_after(0))
            if len(frame) != (state.added[-1].stop if state.added else settings.rows):
                continue
            classes, named = (
                state.described_classes,
                {one.strip() for label in labels for one in state.label_type.names_in(label)},
            )
            cells = ProjectData.load(store, None).frame.drop(columns=settings.results).head(COMPARED_ROWS)
            theirs, columns = frame.head(len(cells)).reindex(columns=cells.columns), dict(settings.columns)
            # In a workbook, 45,10 has become the number 45.1.
            for one in (one for one in number_columns(columns) if not cells[one].equals(theirs[one])):
                was, columns[one] = parse_numbers(cells[one], columns[one]), replace(columns[one], decimal=".", note="")
                if np.allclose(was, parse_numbers(theirs[one], columns[one]), 1e-12, 0, equal_nan=True):
                    theirs[one] = cells[one]
            if named <= set(classes) and cells.equals(theirs):
                hidden = Column("ignored", note="It held the earlier project's labels or answer key.")
                return Origin(name, classes, dict.fromkeys(cells, hidden) | columns, state.label_type.several)
    return None
