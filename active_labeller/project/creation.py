"""Turns a table and the user's choices into a new project's settings and first event."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from active_labeller.features.editions import LATEST
from active_labeller.features.guessing import KINDS, Column
from active_labeller.features.kinds import text_columns
from active_labeller.features.leaks import guess_features, refuse_predictions
from active_labeller.features.long_texts import unread_ends
from active_labeller.features.model_choice import Models, chosen_models
from active_labeller.features.records import kinds_by_field
from active_labeller.labels.answers import clean_name, find_class
from active_labeller.labels.classes import class_key, placeholders
from active_labeller.labels.export_columns import (
    added_to_an_export,
    exported_guesses,
    find_remains,
    find_results,
    written_afresh,
)
from active_labeller.labels.final_edits import final_edits, labels_meant
from active_labeller.labels.guess_cells import blank_guess, check_guesses, guessed_classes
from active_labeller.labels.imported import (
    answers_in,
    column_or_list,
    empty_lists,
    labels_of,
    names_of,
    register,
    untyped_classes,
)
from active_labeller.labels.label_types import SINGLE_LABEL, NamedLabelType
from active_labeller.project.sources import label_sources, refuse_guesses
from active_labeller.storage.events import Start
from active_labeller.storage.provenance import Source
from active_labeller.storage.settings import Settings, key_texts
from active_labeller.tables.picture_columns import check_columns, settled
from active_labeller.tables.table import Table
from active_labeller.wording import counted, listed
from alcore.errors import InputError, whole_number

# With an answer key, one row in this many is held out for the curve.
HELD_OUT = 4
MAX_HOLDOUT = 1000
# The model learns from a sample of this many imported labels, so that a refit stays quick.
MAX_IMPORTED, LEAST_TAUGHT = 5000, 5
MAX_DESCRIPTION = 2000


def clean_description(text: Any) -> str:
    text = "" if text is None or text != text else " ".join(str(text).split())  # NaN is a blank cell
    if len(text) > MAX_DESCRIPTION:
        raise InputError(f"A class's description can have at most {MAX_DESCRIPTION:,} characters. Shorten it.")
    return text


def initial_settings(
    table: Table,
    classes: Sequence[str] | Mapping[str, str],
    label_column: Any,
    answer_key: Any,
    columns: Mapping[str, str | Column],
    merge: bool,
    check_every: int,
    embeddings: Models,
    seed: int,
    unlabelled: Sequence[str] | None,
    find: str | None = None,
    label_type: NamedLabelType = SINGLE_LABEL,
    guesses: str | None = None,
) -> tuple[Settings, Start]:
    """Checks the arguments of `Project.create`. The caller adds the strategy and model to the `Start` event."""
    frame, rng = table.frame, np.random.default_rng(whole_number("seed", seed, 0, 2**32 - 1))
    if whole_number("check_every", check_every, 0, 1000) == 1:
        raise InputError("With check_every=1 no label would teach the model. Use 0 for none, or 2 and up.")
    if isinstance(classes, str):
        raise InputError('Give the classes as a list, such as ["yes", "no"].')
    if isinstance(unlabelled, str):
        raise InputError('Give what means "no label" as a list, such as ["NA"].')
    label_column, answer_key = (column_or_list(given, label_type) for given in (label_column, answer_key))
    label_column, in_final = labels_meant(frame, label_column)
    columns = kinds_by_field(columns, frame)
    if not isinstance(guesses, str | None):
        raise InputError("Give the name of one column as the guesses.")
    for name in (*names_of(label_column), *names_of(answer_key), *names_of(guesses), *columns):
        if name not in frame:
            raise InputError(f"The table has no column {name!r}. Its columns: {', '.join(frame.columns[:30])}.")
    refuse_predictions(frame, *names_of(label_column), *names_of(answer_key))
    results, typed = find_results(frame), [clean_name(name) for name in classes]
    refuse_guesses(frame, results, names_of(answer_key))
    ours = exported_labels(frame)
    # Giving that column a kind makes it ordinary data, and starts other work on the same rows.
    if ours in columns and ours != label_column:
        results = ours = None
    resumed = results is not None and label_column in (None, ours)
    if (
        ours
        and label_column is None
        and (results or (ours not in (answer_key, guesses) and _among(frame[ours], typed)))
    ):
        label_column = ours
    if results and guesses is None and (earlier := exported_guesses(frame)) not in columns:
        guesses = earlier
    written, answered = written_afresh(frame, results), {*names_of(label_column), *names_of(answer_key)}
    if guesses in answered:
        raise InputError(f"The column {guesses!r} holds a machine's guesses, so it cannot be labels or an answer key.")
    if resumed and guesses in written:
        raise InputError(f"The column {guesses!r} is written afresh by each export. Rename it to use it as guesses.")
    hidden = {*answered, *names_of(guesses), *added_to_an_export(frame, results)}
    if results and resumed and (edits := final_edits(frame, results, label_type.several, in_final)).column:
        # It holds the model's guesses, which a check row must not show. An edit that was not used stays in the table.
        hidden.add(edits.column)
        written += [edits.column] * (edits.spent and edits.column not in written)

    def labels_in(column: Any) -> pd.Series:
        cells = answers_in(frame, column, unlabelled or (), typed, label_type, results, in_final)
        if unlabelled is None and column != ours and (empty := empty_lists(frame, column, label_type)).any():
            # Labelling tools write an empty list for a row that nobody has seen, too.
            unseen = empty.mean() > 0.5
            taken, other = ("not labelled yet", "[]") if unseen else ("“none of these”", '["[]"]')
            message = f"In {column!r}, the empty list in {counted(int(empty.sum()), 'row')} is taken as {taken}."
            warnings.warn(f"{message} If that is wrong, pass unlabelled={other}.", stacklevel=4)
            cells = cells.mask(empty & unseen, "")
        if unlabelled is None and column != ours and (doubtful := list(placeholders(cells, typed))):
            message = f'In {column!r}, {doubtful[0]!r} is taken as a class. If it means "no label", pass '
            warnings.warn(f"{message}unlabelled={doubtful!r}; if not, unlabelled=[].", stacklevel=4)
        if column != ours and (untyped := untyped_classes(cells, column, typed, label_type)):
            warnings.warn(untyped, stacklevel=4)
        if column != ours and not label_type.several and (joined := _joined(cells, frame[column])):
            message = f"In {column!r}, {joined[:60]!r} is taken as one class. If it means several, pass several=True."
            warnings.warn(message, stacklevel=4)
        return cells

    cells = labels_in(label_column) if label_column else pd.Series(dtype="str")
    if results and ours and not resumed:
        # An export's labels always carry over. Where another column was chosen, they fill its blanks.
        cells = cells.where(cells.str.strip() != "", labels_in(ours))

    names: dict[int, str] = {}
    register(pd.Series(typed, dtype="str"), names, merge, None)
    key_labels = {}
    if answer_key:
        key = labels_in(answer_key)
        ids = labels_of(key, answer_key, names, merge, label_type)
        meant = key.groupby(key_texts(frame, answer_key), sort=False).first()
        key_labels = {spelling: ids[name] for spelling, name in meant.items() if name in ids}
    ids = labels_of(cells, label_column, names, merge, label_type)
    codes, spellings = (filled := cells[cells.isin(list(ids))]).factorize()
    given = pd.Series(np.array([ids[spelling] for spelling in spellings], np.int64)[codes], filled.index)
    if guesses is not None and len(typed) < 2:
        more = guessed_classes(frame[guesses], names.values(), unlabelled or (), label_type)
        names |= enumerate(more, len(names))
        label_type.check_classes(names.values(), len(names), f" with {guesses!r}")
    wanted = None if find is None else _wanted(find, names)
    if guesses is not None and (doubt := check_guesses(frame[guesses], list(names.values()), label_type)):
        warnings.warn(doubt, stacklevel=4)
    sources, skipped = pd.Series("imported", given.index), []
    if results:
        skipped = frame.index[frame[results.source] == "skipped"].difference(given.index).tolist()
        edits = final_edits(frame, results, label_type.several, in_final)
        edited = edits.cells[given.index] != ""
        sources = label_sources(frame, results, names_of(label_column), cells[given.index], resumed, edited)
        for doubt in edits.warnings if resumed else ():
            warnings.warn(doubt, stacklevel=3)

    free = in_the_key(frame, answer_key, key_labels)
    candidates = np.setdiff1d(
        np.flatnonzero(free), [*given.index[sources != Source.MODEL], *skipped], assume_unique=True
    )
    # Every goal reserves these rows, since the goal may change.
    every = HELD_OUT if answer_key else check_every
    fresh = rng.permutation(candidates)[: min(len(candidates) // every, MAX_HOLDOUT) if every else 0]
    checked = given.index[sources == "check"].tolist()
    kinds = settled(frame, _kinds(frame, hidden, columns), table.album)
    problems = check_columns(frame, kinds, table.album)
    text_model, picture_model, names_model = chosen_models(embeddings, kinds)
    settings = Settings(
        file_name=table.name,
        read_options=table.options,
        rows=len(frame),
        columns=kinds,
        results=written if resumed else [],
        answer_key=answer_key,
        key_labels=key_labels,
        holdout=checked + fresh.tolist(),
        check_every=0 if answer_key else int(check_every),
        embeddings=text_model,
        picture_model=picture_model,
        names_model=names_model,
        seed=int(seed),
        edition=LATEST,
        guesses=guesses,
        unlabelled=list(map(str, unlabelled or ())),
    )
    for doubt in (*unread_ends(frame, text_columns(kinds)), *problems):
        warnings.warn(doubt, stacklevel=3)
    described = {find_class(clean_name(name), names): classes[name] for name in classes if isinstance(classes, Mapping)}
    descriptions = [clean_description(described.get(label)) for label in names]
    return settings, Start(
        descriptions=descriptions if any(descriptions) else None,
        new_classes=list(names.values()),
        choices={} if wanted is None else {"wanted": wanted},
        rows=given.index.tolist(),
        labels=given.tolist(),
        sources=sources.tolist(),
        taught=to_teach(given[sources != Source.MODEL].drop(checked), rng, wanted),
        checked=checked,
        skipped=skipped or None,
        several=label_type.several or None,
        blank_guess=None if guesses is None else blank_guess(frame[guesses], list(names.values()), label_type),
    )


def in_the_key(frame: pd.DataFrame, answer_key: Any, key_labels: Mapping[str, int]) -> np.ndarray:
    """For every row, whether the answer key has its class. All true if there is no key."""
    if answer_key is None:
        return np.ones(len(frame), dtype=bool)
    return key_texts(frame, answer_key).isin(key_labels).to_numpy()


def _joined(labels: pd.Series, cells: pd.Series) -> str:
    """The first label that was made of a list of several classes."""
    return next(iter(labels[(labels != cells) & labels.str.contains("; ", regex=False)].head(1)), "")


def _wanted(find: str, names: dict[int, str]) -> int:
    """Adds to `names` what is missing of the two classes that a search needs."""
    name = clean_name(find)
    if (wanted := find_class(name, names)) is None:
        if len(names) > 1:
            raise InputError(f"There is no class {name!r} to find. The classes: {listed(list(names.values()), 12)}.")
        wanted = len(names)
        names[wanted] = name
    if len(names) == 1:
        names[1] = opposite(name)
    return wanted


def opposite(name: str) -> str:
    return f"not {name}"


def _among(labels: pd.Series, typed: Sequence[str]) -> bool:
    """Whether the labels would add no class, or no class was typed."""
    return not typed or set(map(class_key, labels.unique())) <= {"", *map(class_key, typed)}


def exported_labels(frame: pd.DataFrame) -> str | None:
    """If the table is an export, the column that holds its labels."""
    if results := find_results(frame):
        return results.label
    remains = find_remains(frame)
    return remains[0] if remains and (frame[remains[0]] == "").any() else None


def _kinds(frame: pd.DataFrame, hidden: set[str], chosen: Mapping[str, str | Column]) -> dict[str, Column]:
    shown = [name for name in frame if name not in hidden]
    if not shown:
        raise InputError("Besides its labels, the table has no column to show or to learn from.")
    columns = {} if all(isinstance(chosen.get(name), Column) for name in shown) else guess_features(frame)
    for name in shown:
        kind: Any = chosen.get(name)
        if isinstance(kind, Column):
            columns[name] = kind
        elif kind is not None:
            if kind not in KINDS:
                raise InputError(f"A column cannot be of kind {kind!r}. Choose one of: {', '.join(KINDS)}.")
            columns[name] = replace(columns[name], kind=kind, note="")
    return {name: columns[name] for name in shown}


def to_teach(labels: pd.Series, rng: np.random.Generator, wanted: int | None, room: int | None = None) -> list[int]:
    """The rows in a random order, cut to the limit, but with some of every class, and as many again of a wanted one."""
    shuffled = labels.iloc[rng.permutation(len(labels))]
    least = np.where(shuffled == wanted, MAX_IMPORTED, LEAST_TAUGHT)
    keep = (np.arange(len(shuffled)) < (room or MAX_IMPORTED)) | (shuffled.groupby(shuffled).cumcount() < least)
    return shuffled.index[keep].tolist()
