"""A project's events as a table."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from active_labeller.labels.answers import Names
from active_labeller.storage.events import Event, Start
from active_labeller.storage.state import Choices, Undone


class _After(NamedTuple):
    """The names and choices after an event, so that an undo needs no replay."""

    names: list[str]
    choices: Choices
    automatic: bool


def history(events: Sequence[Event]) -> pd.DataFrame:
    """Every event, undone ones too, with the strategy and model in use and the class's name at the time."""
    past, undone = [_After([], Choices(), False)], list[Undone]()
    lines, start = [], events[0]
    assert isinstance(start, Start)
    for number, event in enumerate(events, 1):
        (names, choices, automatic), depth = past[-1], len(past)
        details = event.history(Names(names + (event.new_classes or []), start.label_type))
        event.stack(past, undone, _After(event.names_after(names), event.choices_after(choices), event.automatic))
        if automatic and len(past) < depth:
            continue  # Nobody asked for this undo: it only made way for the next.
        # Rows are counted from 1, as on screen.
        line = {"event": number, "time": event.time, "kind": event.kind, "row": details.pop("row", -1) + 1 or ""}
        line |= {key: details.pop(key, "") for key in ("label", "source")}
        line |= {"strategy": past[-1].choices.strategy, "model": past[-1].choices.model}
        lines.append(line | {"details": json.dumps(details, ensure_ascii=False) if details else ""})
    return pd.DataFrame(lines).astype("str")
