"""JSON's records become columns, and so do the choices in Label Studio's tasks."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from active_labeller.features.cells import cells_of
from active_labeller.labels.likely_column import CHOICES
from active_labeller.tables.context import ReadContext
from active_labeller.tables.limits import check_shape
from active_labeller.tables.table import frame_of
from active_labeller.tables.typed import text_of
from active_labeller.wording import counted, listed

# A record with more names than this is a lookup, such as a count for each word, and not a set of columns.
_MAX_FIELDS = 200
Row = dict[str, Any]


class Nesting:
    """Watches the rows as they are read, and then flattens the columns that held nothing but records."""

    def __init__(self, context: ReadContext) -> None:
        self._context = context
        self._records: set[str] = set()
        self._others: set[str] = set()

    def watched(self, rows: Iterable[Row]) -> Iterator[Row]:
        disputed = []
        for number, row in enumerate(rows, 1):
            for name, value in row.items():
                if value is not None:
                    # {"choices": [...]} is one label.
                    record = isinstance(value, dict) and list(value) != ["choices"]
                    (self._records if record else self._others).add(name)
            answers = _choices(row)
            if any(len(said) > 1 for said in answers.values()):
                disputed.append(number)
            yield row | {
                name: list(said.pop()) if len(said) == 1 else "" for name, said in answers.items() if name not in row
            }
        if disputed:
            self._context.doubts[
                f"The annotators disagree in {counted(len(disputed), 'row')} (number {listed(disputed)}), so those "
                "choices were left blank. Label the rows here, or mark their ground truth in Label Studio."
            ] = ""

    def flattened(self, frame: pd.DataFrame) -> pd.DataFrame:
        parts = {name: _fields(frame[name]) for name in frame if name in self._records - self._others}
        if not (opened := {name: fields for name, fields in parts.items() if fields is not None}):
            return frame
        columns = [column for name in frame for column in opened.get(name, frame[[name]]).items()]
        check_shape(len(frame), len(columns))
        example = next(iter(opened.values())).columns[0]
        self._context.notes.append(f'The fields inside {listed(list(opened), 5)} became columns, such as "{example}".')
        return frame_of([cells_of(cells) for _, cells in columns], [name for name, _ in columns], self._context.notes)


def _fields(cells: pd.Series) -> pd.DataFrame | None:
    names: set[str] = set()

    def as_text(record: Row, path: str) -> Row:
        """pandas would turn whole numbers into floats wherever a row lacks one."""
        names.update(f"{path}.{name}" for name in record)
        return {
            name: as_text(value, f"{path}.{name}") if isinstance(value, dict) else text_of(value)
            for name, value in record.items()
        }

    try:
        records = [as_text(json.loads(cell or "{}"), "") for cell in cells]
        fields = pd.json_normalize(records) if len(names) <= _MAX_FIELDS else pd.DataFrame()
    except RecursionError:
        return None
    return None if fields.empty else fields.add_prefix(f"{cells.name}.")


def _choices(task: Row) -> dict[str, set[tuple[str, ...]]]:
    """For each question, the different answers that people gave. A task's `predictions` are a model's."""
    given = [one for one in _records(task.get("annotations")) if not one.get("was_cancelled")]
    answers = defaultdict(set)
    for annotation in [one for one in given if one.get("ground_truth")] or given:
        chosen: dict[str, set[str]] = defaultdict(set)
        for result in _records(annotation.get("result")):
            if isinstance(value := result.get("value"), dict) and isinstance(value.get("choices"), list):
                chosen[f"{CHOICES}{result.get('from_name', 'choices')}"].update(map(text_of, value["choices"]))
        for name, choices in chosen.items():
            answers[name].add(tuple(sorted(choices)))
    return answers


def _records(value: object) -> list[Row]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
