"""Finds the project that an export came from, which knows what the export cannot hold."""

from contextlib import suppress
from dataclasses import dataclass

import pandas as pd

from alcore.errors import InputError
from alcore.features.columns import Column
from alcore.features.results import find_remains, find_results
from alcore.project import home
from alcore.project.data import ProjectData
from alcore.project.intake import exported_labels
from alcore.project.settings import Settings
from alcore.project.state import ProjectState
from alcore.project.store import Store, making_sense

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
            if settings.rows != len(frame) or not set(settings.columns) <= set(frame):
                continue
            state = ProjectState().after(store.events_after(0))
            classes, named = (
                state.described_classes,
                {one.strip() for label in labels for one in state.target.names_in(label)},
            )
            cells = ProjectData.load(store, None).frame.drop(columns=settings.results)
            theirs = frame.head(COMPARED_ROWS).reindex(columns=cells.columns)
            if named <= set(classes) and cells.head(COMPARED_ROWS).equals(theirs):
                hidden = Column("ignored", note="It held the earlier project's labels or answer key.")
                return Origin(name, classes, dict.fromkeys(cells, hidden) | settings.columns, state.target.several)
    return None
