"""The tables that leave a project: its labelled rows, predictions for another file, and its history."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from alcore.arrays import Floats, Ints
from alcore.data.results import find_results, with_results
from alcore.data.write import Format, save, write_table
from alcore.errors import InputError
from alcore.ledger import Ledger
from alcore.material import Settings
from alcore.standing import Standing
from alcore.store import Event

FORMATS: dict[str, Format] = {".csv": "csv", ".xlsx": "xlsx", ".parquet": "parquet"}


def results(now: Standing) -> pd.DataFrame:
    """label, source, prediction and confidence for every row, as text."""
    ledger, table = now.ledger, _guesses(now.ledger.names, len(now.material.frame), now.guesses)
    table.loc[list(ledger.skipped), "source"] = "skipped"
    table.loc[list(ledger.labels), "label"] = [ledger.names[label] for label in ledger.labels.values()]
    table.loc[list(ledger.sources), "source"] = list(ledger.sources.values())
    return table


def labelled_table(now: Standing) -> pd.DataFrame:
    return _joined(now.material.frame.drop(columns=now.material.settings.results), results(now))


def predicted_table(now: Standing, frame: pd.DataFrame) -> pd.DataFrame:
    if now.learner.view.model is None:
        raise InputError("There is no model yet. Label rows of at least two classes first.")
    guesses = _guesses(
        now.ledger.names, len(frame), now.learner.view.model.guess(now.material.encoder.transform(frame))
    )
    if earlier := find_results(frame):
        # The file is an export: its labels stay, and its predictions are replaced.
        given = frame[earlier[0]] != ""
        guesses["label"], guesses["source"] = frame[earlier[0]], frame[earlier[1]].where(given, "model")
    return _joined(frame.drop(columns=list(earlier or ())), guesses)


def table_bytes(table: pd.DataFrame, format: Format, verbatim: bool, settings: Settings) -> bytes:
    """Cells go into a workbook as numbers only if they came from one, or are our confidence."""
    typed = "sheet" in settings.read_options
    numeric = [name for name, column in settings.columns.items() if typed and column.kind == "number"]
    return write_table(table, format, verbatim=verbatim, numeric=[*numeric, table.columns[-1]])


def save_table(table: pd.DataFrame, path: Path, verbatim: bool, settings: Settings) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"The name {path.name!r} must end in one of: {', '.join(FORMATS)}.")
    save(table_bytes(table, FORMATS[path.suffix.lower()], verbatim, settings), path)


def history(events: Sequence[Event]) -> pd.DataFrame:
    """Every event, undone ones too, with the strategy and model in use and the class's name at the time."""
    ledger, lines = Ledger(), []
    for number, event in enumerate(events, 1):
        data, names = event.data, ledger.names + event.data.get("new_classes", [])
        details: dict[str, object] = {
            key: data[key] for key in ("name", "text", "why", "target", "check_every") if key in data
        }
        details |= {"into": names[data["into"]]} if "into" in data else {}
        details |= {"classes": names, "imported": len(data["rows"])} if event.kind == "start" else {}
        ledger = ledger.after([event])
        # Rows are counted from 1, as on screen.
        line = {"event": number, "time": event.time, "kind": event.kind}
        line["row"] = data["row"] + 1 if "row" in data else ""
        line["label"] = "" if data.get("label") is None else names[data["label"]]
        line["source"] = data.get("source", "person" if event.kind == "label" else "")
        line |= {key: ledger.choices[key] for key in ("strategy", "model")}
        lines.append(line | {"details": json.dumps(details, ensure_ascii=False) if details else ""})
    return pd.DataFrame(lines).astype("str")


def _guesses(names: list[str], rows: int, guesses: tuple[Ints, Floats] | None) -> pd.DataFrame:
    table = pd.DataFrame("", range(rows), ["label", "source", "prediction", "confidence"], dtype="str")
    if guesses is not None:
        thousandths = pd.array([f"{count / 1000:g}" for count in range(1001)], "str")
        table["source"], table["prediction"] = "model", pd.array(names, "str").take(guesses[0])
        table["confidence"] = thousandths.take(np.round(1000 * guesses[1]).astype(int))
    return table


def _joined(frame: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    return with_results(frame, added["label"], added["source"], added["prediction"], added["confidence"])
