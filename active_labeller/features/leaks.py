"""Keeps an earlier export's predictions, and the column that its labels came from, out of the features."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from active_labeller.features.guessing import Column, guess_columns
from active_labeller.features.kinds import picture_columns
from active_labeller.features.kinds.picture import SUBFOLDER
from active_labeller.labels.classes import class_key, label_cells, placeholders
from active_labeller.labels.export_columns import ExportColumns, final_columns, find_remains, find_results
from active_labeller.labels.likely_column import CHOICES, SUBFOLDERS
from active_labeller.labels.multilabel import flag_columns, single_names
from alcore.errors import InputError

_WRITTEN = Column("ignored", note="It looks like the output of an earlier model.")
_COPY = Column("ignored", note="It repeats the labels, so the model would only copy it.")
_ANSWERS = Column("ignored", note="It holds a labelling tool's answers or bookkeeping.")
LOOKALIKE = "It often matches the labels. If it holds the true classes, choose it as the answer key, or ignore it."
_ENOUGH_ROWS, _SAMPLE_ROWS = 10, 300
# With check rows on, this many answers always include one.
_ANSWERS_TO_A_CHECK = 5
# Class names that an ordinary column may hold by chance.
_COMMON_NAME = re.compile(r"[-+]?[\d.,]+|.|yes|no|true|false|low|medium|high|other|none|unknown")


def guess_features(frame: pd.DataFrame) -> dict[str, Column]:
    """`guess_columns`, with whatever would give the answers away ignored. The user can overrule it."""
    columns, results = guess_columns(frame), find_results(frame)
    columns |= dict.fromkeys(_of_a_labelling_tool(frame), _ANSWERS)
    columns |= dict.fromkeys(_subfolders(frame, picture_columns(columns)), SUBFOLDER)
    remains = find_remains(frame)
    # Our predictions may have been moved to where they pass for the user's own.
    columns |= dict.fromkeys(remains[1] if remains else (), _WRITTEN)
    if results is None and remains and not (frame[remains[0]] != "").all():
        frame = frame.assign(**{"": np.where(frame[remains[0]] != "", "person", "model")})
        results = ExportColumns(remains[0], "", remains[1][0], None)
    if results is None:
        return columns
    columns |= {name: _WRITTEN for name in columns if name in (*results[1:], *final_columns(frame))}
    if results.label is not None:
        labelled = frame[results.label] != ""
        known, rest = frame[labelled].head(_SAMPLE_ROWS), frame[~labelled].head(10 * _SAMPLE_ROWS)
        # A project with an answer key asks no check rows.
        sources = frame[results.source]
        maybe_keyed = not (sources == "check").any() and (sources == "person").sum() >= _ANSWERS_TO_A_CHECK
        flags = set(flag_columns(frame)) & set(single_names(known[results.label]))
        for name in set(columns) - set(results.names):
            if name in flags or _gave_labels(name, known, rest, results, maybe_keyed):
                columns[name] = _COPY
            elif columns[name] not in (_WRITTEN, SUBFOLDER) and _matches(known[name], known[results.label]) >= 0.5:
                columns[name] = replace(columns[name], note=LOOKALIKE)
    return columns


def _subfolders(frame: pd.DataFrame, pictures: list[str]) -> list[str]:
    """The column that the reader makes of a folder's subfolders."""
    return [SUBFOLDERS] if SUBFOLDERS in frame and SUBFOLDERS not in pictures and pictures else []


def _of_a_labelling_tool(frame: pd.DataFrame) -> list[str]:
    """The columns that hold a labelling tool's answers. In Label Studio's tasks, that is all but `data` and `meta`."""
    if any(name.startswith(CHOICES) for name in frame) and any(name.startswith("data.") for name in frame):
        return [name for name in frame if name.split(".")[0] not in ("data", "meta")]
    names = [name for name in ("annotations", "completions", "predictions", "drafts", "spans") if name in frame]
    return [name for name in names if frame[name].str.startswith('[{"').any()]


def refuse_predictions(frame: pd.DataFrame, *chosen: str | None) -> None:
    results = find_results(frame)
    if results and set(chosen) & set(results[1:]) - {None}:
        instead = f" Use {results.label!r}." if results.label else ""
        raise InputError(f"That column was written by the model, not by a person.{instead}")


def _gave_labels(name: str, known: pd.DataFrame, rest: pd.DataFrame, results: ExportColumns, maybe_keyed: bool) -> bool:
    """Whether this column was the earlier labels or the answer key. Matching the labels does not make it so:
    that is what a good feature does. Allows for corrections, and for classes that were renamed or merged.
    """
    cells, labels, sources = label_cells(known[name]), known[results.label], known[results.source]
    imported, played = sources == "imported", sources == "answer key"
    others = label_cells(rest[name])
    # A column of earlier labels is blank in every unlabelled row.
    silent = others.isin(["", *placeholders(others)]).all()
    if imported.any() and silent and (cells[imported] != "").any():
        given = imported & (cells != "")
        exact = _consistency(cells[given], labels[given]) >= 0.99
        if exact and (len(rest) or _matches(cells[given], labels[given], common=True) >= 0.5):
            return True
    if len(rest) and (others == "").all() and (cells != "").any():
        return _consistency(cells[cells != ""], labels[cells != ""]) >= 0.7
    if played.any():
        enough = played.sum() >= _ENOUGH_ROWS
        return _consistency(cells[played], labels[played]) == 1 and _matches(cells, labels, enough) >= 0.3
    if not maybe_keyed or (match := _matches(cells, labels, len(cells) >= _ENOUGH_ROWS)) < 0.3:
        return False
    # A model that saw the column would have followed it at least as closely as the person did.
    unseen = results.prediction and len(rest) and _matches(others, rest[results.prediction], True) < match - 0.15
    return _consistency(cells, labels) == 1 or bool(unseen and match >= 0.5)


def _matches(cells: pd.Series, labels: pd.Series, common: bool = False) -> float:
    """The share of filled cells that equal their label. Common names such as "yes" count only if `common`."""
    filled = cells != ""
    cells, labels = cells[filled].map(class_key), labels[filled].map(class_key)
    same = cells == labels
    return float(same.mean()) if same.any() and (common or not all(map(_COMMON_NAME.fullmatch, labels[same]))) else 0.0


def _consistency(cells: pd.Series, labels: pd.Series) -> float:
    """The share of rows whose label is the commonest for their cell."""
    pairs = pd.DataFrame({"cell": cells.map(class_key), "label": labels})
    return pairs.value_counts().groupby("cell").max().sum() / len(cells)
