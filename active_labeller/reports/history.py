"""A project's events as a table."""

import json
from collections.abc import Sequence

import pandas as pd

from active_labeller.labels.answers import Names
from active_labeller.people.disagreements import OWNER
from active_labeller.storage.events import Event, Start, Undo
from active_labeller.storage.replay import replayed
from active_labeller.storage.state import Choices


def history(events: Sequence[Event]) -> pd.DataFrame:
    """Every event, undone ones too, with the strategy and model in use and the class's name at the time."""
    lines, names, start = [], list[str](), events[0]
    assert isinstance(start, Start)
    top: Event = start
    has_team = any(event.person for event in events)
    steps = replayed(events, (names, Choices()), lambda was, one: (one.names_after(was[0]), one.choices_after(was[1])))
    for number, (event, (new_top, (new_names, choices))) in enumerate(zip(events, steps, strict=True), 1):
        details = event.history(Names(names + (event.new_classes or []), start.label_type))
        unasked, top, names = isinstance(event, Undo) and top.automatic, new_top, new_names
        if unasked:
            continue  # The app made this undo itself, to reach the change before an automatic event.
        # Rows are counted from 1, as on screen.
        line = {"event": number, "time": event.time, "kind": event.kind, "row": details.pop("row", -1) + 1 or ""}
        line |= {key: details.pop(key, "") for key in ("label", "source")}
        line |= {"person": event.person or OWNER} if has_team else {}
        line |= {"strategy": choices.strategy, "model": choices.model}
        lines.append(line | {"details": json.dumps(details, ensure_ascii=False) if details else ""})
    return pd.DataFrame(lines).astype("str")
