"""Reads a colleague's answers out of a sample that has come back. One that cannot be placed refuses them all."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from active_labeller.labels.answers import find_class
from active_labeller.labels.classes import class_key
from active_labeller.labels.export_columns import LABELLED_SOURCES, find_results
from active_labeller.labels.multilabel import code_cells, single_parts
from active_labeller.learning.data import ProjectData
from active_labeller.learning.moment import Moment
from active_labeller.people.disagreements import OWNER
from active_labeller.people.sample import ANSWER, DROP_DOWNS, REFERENCE, answer_columns, reference
from active_labeller.storage.events import Opinion, Rename
from active_labeller.storage.state import ProjectState
from active_labeller.storage.store import Store, making_sense
from active_labeller.tables.read import as_table, read_table
from active_labeller.tables.table import Table
from active_labeller.wording import listed
from alcore.errors import InputError

_REFERENCE = re.compile(r"row-(\d{1,9})-[0-9a-f]{8}")
_NOTHING_DONE = "Nothing was brought in."
MAX_NAME = 60


def opinion_in(moment: Moment, identity: bytes, source: Any, name: str) -> Opinion:
    """What that person has said before stands, since agreement is of first answers."""
    name, state = " ".join(str(name or "").split()), moment.state
    if not 0 < len(name) <= MAX_NAME or class_key(name) == OWNER:
        raise InputError(f"Give your colleague's name, in at most {MAX_NAME} characters. “{OWNER}” stands for you.")
    name = next((known for known in state.opinions if class_key(known) == class_key(name)), name)
    answers, spellings = dict[int, int](), _spellings(state)
    for code, names in _answers(moment, _frame(source)):
        found = _REFERENCE.fullmatch(code)
        if found is None or reference(identity, row := int(found[1]) - 1) != code:
            raise InputError(f"{_why_foreign(code, bool(answers) or found is None)} {_NOTHING_DONE}")
        if names is None:
            continue
        ids = [_class(one, code, state, spellings) for one in names]
        if answers.setdefault(row, label := state.label_type.label(ids)) != label:
            raise InputError(f"{code} is there twice, with different answers. Keep one. {_NOTHING_DONE}")
    new = {row: label for row, label in answers.items() if row not in state.opinions.get(name, {})}
    if not answers:
        raise InputError(f"No row of that file has an answer yet. {_NOTHING_DONE}")
    if not new:
        raise InputError(f"{name} has already answered these rows, and first answers stand. {_NOTHING_DONE}")
    return Opinion(name=name, rows=list(new), labels=list(new.values()))


def _frame(source: Any) -> pd.DataFrame:
    if isinstance(source, Table | pd.DataFrame):
        return as_table(source).frame
    if isinstance(source, str | os.PathLike) and Path(source).suffix.lower() == ".alcore":
        return _labelled(Path(source))
    if isinstance(source, bytes) and source.startswith(b"SQLite format 3"):
        with TemporaryDirectory() as folder:
            (path := Path(folder) / "sample.alcore").write_bytes(source)
            return _labelled(path)
    table = read_table(source, footer=0)
    for sheet in table.sheets if _references(table.frame) is None else ():
        with suppress(InputError):
            if _references(frame := read_table(table.source, sheet=sheet, footer=0).frame) is not None:
                return frame
    return table.frame


def _labelled(path: Path) -> pd.DataFrame:
    store = Store(path)
    with making_sense(path):
        state, frame = ProjectState().after(store.events_after(0)), ProjectData.load(store, None).frame
        own = {row: state.naming.of(label) for row, label in state.own_labels.items()}
        return frame.assign(**{ANSWER: pd.Series(own, dtype="str").reindex(frame.index, fill_value="")})


def _references(frame: pd.DataFrame) -> str | None:
    names = sorted(frame, key=lambda name: name != REFERENCE)
    return next((name for name in names if frame[name].str.strip().str.fullmatch(_REFERENCE.pattern).any()), None)


def _answers(moment: Moment, frame: pd.DataFrame) -> Iterator[tuple[str, list[str] | None]]:
    """Each row's reference and names: None if it has no answer."""
    if (codes := _references(frame)) is None:
        raise InputError(
            f"That file is not a sample from this project: it has no column of references. {_NOTHING_DONE}"
        )
    columns = [name for name in frame if name.strip().lower() in answer_columns(DROP_DOWNS)]
    if (results := find_results(frame)) and results.label:
        # The colleague labelled the project file, and sent its export.
        own, columns = frame[results.source].isin(LABELLED_SOURCES[:2]), [results.label]
        labels = frame[results.label].mask(frame[results.label] == "", moment.state.label_type.blank)
        frame = frame.assign(**{results.label: labels.where(own, "")})
    if not columns:
        raise InputError(f"The answers belong in the column “{ANSWER}”, which that file lacks. {_NOTHING_DONE}")
    if moment.state.label_type.several:
        frame = frame.assign(**{name: code_cells(frame, name, (), moment.state.classes.values()) for name in columns})
    for code, *cells in frame[[codes, *columns]].itertuples(index=False):
        said = [cell.strip() for cell in cells if cell.strip()]
        if len(said) > 1 and not moment.state.label_type.several:
            raise InputError(f"{code} has more than one answer, and a row has one class here. {_NOTHING_DONE}")
        names = [name for cell in said for name in single_parts(cell)] if moment.state.label_type.several else said
        if said or _REFERENCE.fullmatch(code.strip()):
            yield code.strip(), names if said else None


def _why_foreign(code: str, alone: bool) -> str:
    if not code:
        return (
            "A row has an answer but no reference, so it cannot be placed. Put the reference back, or delete the row."
        )
    if alone:
        return f"The reference “{code[:40]}” is not one of this project's. Put it back as it was, or delete that row."
    return "That file is a sample from another project. Open that project to bring it in."


def _spellings(state: ProjectState) -> dict[int, list[str]]:
    """Every name that each class has had, since one may have been renamed while the sample was away."""
    spellings: dict[int, list[str]] = {}
    for event in state.active_events:
        spellings |= {len(spellings) + place: [name] for place, name in enumerate(event.new_classes or ())}
        if isinstance(event, Rename):
            spellings[event.label].append(event.name)
    return spellings


def _class(name: str, code: str, state: ProjectState, spellings: dict[int, list[str]]) -> int:
    if (found := find_class(name, state.classes)) is not None:
        return found
    once = {state.current_class(one) for one, names in spellings.items() if class_key(name) in map(class_key, names)}
    if len(once) == 1:
        return once.pop()
    raise InputError(
        f"In {code}, “{name[:60]}” is not one of the classes: {listed(list(state.classes.values()), 12)}. "
        f"Correct it in the file, or add that class here first. {_NOTHING_DONE}"
    )
