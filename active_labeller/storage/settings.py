"""What was settled when a project was made, and how every release's way of saving it is read."""

import json
from dataclasses import asdict, dataclass, field, fields
from typing import Any

import pandas as pd

from active_labeller.errors import newer
from active_labeller.features.editions import FIRST
from active_labeller.features.guessing import Column

# A field's key in the file, where the two differ.
FILE_KEYS = {"holdout": "reserved"}


@dataclass(frozen=True)
class Settings:
    """A field that is added needs a default that says what older files meant, here as in `Column`."""

    file_name: str
    read_options: dict[str, Any]
    rows: int
    # The columns that the card shows. Label, answer-key and result columns are not among them.
    columns: dict[str, Column]
    # The result columns of an export that was uploaded again. The next export writes them afresh.
    results: list[str]
    # A column or, if a row can have several classes, perhaps one for each.
    answer_key: str | list[str] | None
    # Each spelling in the answer key, with its label.
    key_labels: dict[str, int]
    # The rows that measure the model, in the order in which they are asked as check rows.
    holdout: list[int]
    check_every: int
    embeddings: str | None
    seed: int
    # Which rules make its features and its duplicates.
    edition: int = FIRST
    # The column that holds a machine's guess of each row's class. The card does not show it.
    guesses: str | None = None
    # What the user said means "no label", besides a blank. It holds for added files too.
    unlabelled: list[str] = field(default_factory=list)
    # The model that reads the pictures. `embeddings` is the one that reads the text.
    picture_model: str | None = None
    # The model that tells which pictures fit the classes' names.
    names_model: str | None = None

    def to_json(self) -> bytes:
        return json.dumps({FILE_KEYS.get(name, name): value for name, value in asdict(self).items()}).encode()

    @classmethod
    def from_json(cls, saved: bytes) -> "Settings":
        values = _migrated(cls, json.loads(saved))
        values["columns"] = {name: Column(**_migrated(Column, one)) for name, one in values["columns"].items()}
        return cls(**values)


def key_texts(frame: pd.DataFrame, key: str | list[str]) -> pd.Series:
    """Each row's spelling in the answer key."""
    return frame[key] if isinstance(key, str) else frame[key[0]].str.cat(frame[key[1:]], "\t")


def _migrated(shape: Any, saved: dict[str, Any]) -> dict[str, Any]:
    """Under today's names. What an older file lacks is left to the defaults."""
    names = {FILE_KEYS.get(one.name, one.name): one.name for one in fields(shape)}
    if unknown := sorted(set(saved) - set(names)):
        raise newer(f"a setting {unknown[0]!r}")
    return {names[key]: value for key, value in saved.items()}
