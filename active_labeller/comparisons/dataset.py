"""A table whose classes are all known."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from active_labeller.features.cells import Progress, cells_of, normalised
from active_labeller.features.embeddings import MODELS, PICTURE_MODELS, offered
from active_labeller.features.guessing import Column
from active_labeller.features.kinds import kind_of, picture_columns, text_columns
from active_labeller.features.kinds.text import joined_texts
from active_labeller.features.kinds.vector import LONG
from active_labeller.features.leaks import guess_features, refuse_predictions
from active_labeller.features.matrix import Features, ModelEmbedder, class_phrase
from active_labeller.features.picture_vectors import PictureEmbedder
from active_labeller.labels.classes import MAX_CLASSES, label_cells, merge_spellings
from active_labeller.labels.export_columns import OWN_SOURCES, find_results, partly_predicted
from active_labeller.tables.formats import SUFFIXES
from active_labeller.tables.picture_columns import check_columns, read_pictures, settled, with_pictures
from active_labeller.tables.read import read_table
from active_labeller.tables.table import Table
from alcore.arrays import Floats, Ints
from alcore.errors import InputError
from alcore.evaluation.protocols import LabelledData

MIN_ROWS = 10
SOURCES = "SOURCES.tsv"


@dataclass(frozen=True, eq=False)
class KnownEmbeddings:
    texts: pa.Array
    rows: Floats

    def __call__(self, texts: pa.Array, progress: Progress | None) -> Floats:
        return self.rows[np.asarray(pc.index_in(texts, self.texts))]


@dataclass(eq=False)
class Dataset:
    name: str
    frame: pd.DataFrame
    columns: dict[str, Column]
    labels: Ints
    classes: list[str]
    # Tables of one family are too alike to be split between training and validation.
    family: str = ""
    generated: bool = False
    # The file and the column that it came from, and the reader's guesses that the user overruled.
    origin: tuple[str, str] = ("", "")
    overrides: dict[str, Any] = field(default_factory=dict)
    # How many rows were left out for having no class.
    blanks: int = 0
    # Whether the model is told the classes' names, and the sentence embeddings of the texts and the names.
    named: bool = False
    embedder: "KnownEmbeddings | None" = None
    # The SHA-256 of the file, which a policy that was trained on it records.
    checksum: str = ""

    @classmethod
    def from_table(cls, table: Table, label: str) -> "Dataset":
        """Rows with a blank label are left out, and so are an export's accepted guesses."""
        if label not in table.frame:
            names = ", ".join(table.frame.columns[:30])
            raise InputError(f"{table.name} has no column {label!r}. Its columns: {names}.")
        refuse_predictions(table.frame, label)
        cells, results = label_cells(table.frame[label]), find_results(table.frame)
        if results and label in {results.label, *partly_predicted(table.frame, results)}:
            cells = cells[table.frame[results.source].isin(OWN_SOURCES)]
        named = cells.map(merge_spellings(cells)).dropna()
        labels, classes = pd.factorize(named, sort=True)
        if not 2 <= len(classes) <= MAX_CLASSES or len(classes) > len(named) / 2 or len(named) < MIN_ROWS:
            raise InputError(
                f"The column {label!r} of {table.name} has {len(classes):,} classes in {len(named):,} rows. "
                f"A simulation needs 2 to {MAX_CLASSES} classes, in at least {MIN_ROWS} rows and two rows a class."
            )
        unseen = {label, *(results or ())}
        columns = {name: column for name, column in guess_features(table.frame).items() if name not in unseen}
        columns = settled(table.frame, columns, table.album)
        check_columns(table.frame, columns, table.album)
        frame = table.frame.loc[named.index, list(columns)].reset_index(drop=True)
        frame = with_pictures(frame, read_pictures(frame, picture_columns(columns), table.album))
        return cls(
            table.stem,
            frame,
            columns,
            labels.astype(np.int64),
            list(classes),
            family=table.stem,
            origin=(table.name, label),
            blanks=len(table.frame) - len(frame),
            checksum=hashlib.sha256(table.source).hexdigest(),
        )

    def describe(self) -> str:
        left_out = f", leaving out {self.blanks:,} with no class" if self.blanks else ""
        return f"{self.name}: {len(self.labels):,} rows in {len(self.classes)} classes{left_out}."

    @property
    def texts(self) -> list[str]:
        return text_columns(self.columns)

    @property
    def pictures(self) -> list[str]:
        return picture_columns(self.columns)

    def takes(self, model: str) -> bool:
        """Whether it has a column that this embedding model could read."""
        name = offered(model)
        return bool((self.texts and name not in PICTURE_MODELS) or (self.pictures and name not in MODELS))

    @property
    def phrases(self) -> list[str]:
        return list(map(class_phrase, self.classes))

    def embedded(self, model: str, cache: Path | None, progress: Progress | None = None) -> "Dataset":
        """Embeds every text once, so that no trial needs the model."""
        names = normalised(cells_of(pd.Series(self.phrases, dtype="str")))
        texts = pa.concat_arrays([joined_texts(self.frame, self.texts), names]).unique()
        return replace(self, embedder=KnownEmbeddings(texts, ModelEmbedder(model, cache)(texts, progress)))

    def with_vectors(self, picture_model: str | None, cache: Path | None, progress: Progress | None) -> "Dataset":
        """Turns each picture and each long vector into an array once, so that no trial has to."""
        arrays = {}
        for name, column in self.columns.items():
            read = (
                PictureEmbedder(picture_model) if picture_model and name in self.pictures else kind_of(column).vectors
            )
            if read and (rows := read(self.frame[name], cache, progress or (lambda *_: None))).shape[1] >= LONG:
                arrays[name] = pd.Series(list(rows), self.frame.index, object)
        columns = self.columns | dict.fromkeys(arrays, Column("vector"))
        return replace(self, frame=self.frame.assign(**arrays), columns=columns) if arrays else self

    def features(self, rows: Ints) -> Features:
        frame = self.frame.iloc[rows]
        features = Features.fit(frame, self.columns, None)
        return features.with_embeddings(frame, self.embedder) if self.embedder else features

    @cached_property
    def arrays(self) -> LabelledData:
        """Features fitted on every row, for training and the papers' protocols, which rescale them in each trial."""
        features = self.features(np.arange(len(self.labels)))
        names = features.place(self.phrases) if self.texts else None
        return LabelledData(features.matrix, self.labels, features.text_columns, names, features.only_text)


def load_folder(folder: str | Path, label: str = "label") -> list[Dataset]:
    """Every table in a folder. A SOURCES.tsv there may give each `name` a `family` and a `kind`."""
    folder = Path(folder)
    paths = [path for path in sorted(folder.glob("*")) if path.suffix in SUFFIXES and path.name != SOURCES]
    if not paths:
        raise InputError(f"There are no tables in {folder}. It should hold files with a column {label!r}.")
    datasets = [Dataset.from_table(read_table(path), label) for path in paths]
    if (folder / SOURCES).exists():
        facts = {row.get("name"): row for row in read_table(folder / SOURCES).frame.to_dict("records")}
        for dataset in datasets:
            dataset.family = facts.get(dataset.name, {}).get("family", dataset.name)
            dataset.generated = facts.get(dataset.name, {}).get("kind") == "generated"
    return datasets
