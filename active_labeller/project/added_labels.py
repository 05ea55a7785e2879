"""The labels that come with rows which are added to a project."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from active_labeller.features.leaks import refuse_predictions
from active_labeller.labels.answers import Answers, find_class
from active_labeller.labels.classes import class_key, placeholders
from active_labeller.labels.export_columns import added_to_an_export, find_results
from active_labeller.labels.final_edits import final_edits
from active_labeller.labels.imported import answers_in, column_or_list, empty_lists, labels_of, names_of
from active_labeller.labels.likely_column import likely_labels, named_as_labels, possible_labels
from active_labeller.project.sources import label_sources
from active_labeller.reports.report import Report
from active_labeller.storage.provenance import Source
from active_labeller.storage.settings import key_texts
from active_labeller.wording import counted, listed
from alcore.arrays import Ints


def usual_label_column(report: Report, frame: pd.DataFrame, matched: Mapping[str, str], spare: list[str]) -> Any:
    """The default column of labels: an export's own, the one that gave the first labels, or one named like "label".

    Any other may well hold a machine's guesses, and is taken only if it is asked for.
    """
    if (results := find_results(frame)) and results.label:
        return results.label
    first = report.data.frame.iloc[: len(report.data.files[0].rows), : report.data.first_width]
    ours = first.columns.drop(added_to_an_export(first, find_results(first)))
    settings = report.data.settings
    same = [matched[name] for name in ours if matched.get(name) in spare and name not in settings.columns]
    if len(same) == 1 or (same and report.several):
        return same[0] if len(same) == 1 else same
    if settings.guesses is not None and settings.guesses not in matched:
        return None  # The guesses may have come under another name.
    return next((name for name in spare if named_as_labels(name) == 2), None)


class AddedLabels:
    """`given` and `sources` go by the place among the `kept` rows. Likely `spare` columns are pointed out."""

    def __init__(self, report: Report, frame: pd.DataFrame, column: Any, spare: list[str], kept: Ints) -> None:
        self._report, self._answers = report, Answers(report.classes, report.state.naming)
        self.notes, self.warnings, self.left_out = list[str](), list[str](), ""
        self.given, self.sources = pd.Series(dtype=np.int64, index=kept[:0]), pd.Series(dtype="str", index=kept[:0])
        if column is not None:
            self._read(frame, column_or_list(column, report.label_type), kept)
        elif likely := likely_labels(possible_labels(frame[spare]), list(report.classes.values())):
            self.warnings.append(
                f"The column “{likely}” may hold labels, but none is imported from it. If people gave them, choose it "
                "as the label column."
            )

    @property
    def new_classes(self) -> list[str] | None:
        return self._answers.new_classes

    def key_labels(self, cells: pd.DataFrame) -> dict[str, int]:
        """The spellings that these rows add to the project's answer key."""
        settings = self._report.data.settings
        if settings.answer_key is None:
            return {}
        key, texts = self._cells(cells, settings.answer_key), key_texts(cells, settings.answer_key)
        key = key[~texts.isin(settings.key_labels)]
        labels = self._labels(key, settings.answer_key)
        return {text: labels[name] for text, name in key.groupby(texts, sort=False).first().items() if name in labels}

    def _read(self, frame: pd.DataFrame, column: Any, kept: Ints) -> None:
        refuse_predictions(frame, *names_of(column))
        every, results = self._cells(frame, column), find_results(frame)
        cells = every.iloc[kept][lambda some: some.str.strip() != ""]
        sources = pd.Series(Source.IMPORT.value, cells.index, "str")
        if results:
            edits = final_edits(frame, results, self._report.several)
            edited, resumed = edits.cells[cells.index] != "", column == results.label
            came = label_sources(frame, results, names_of(column), cells, resumed, edited)
            # Another project's check rows were not drawn from these rows, but its guesses are still guesses.
            sources = came.where(came.isin([Source.MODEL.value, "bulk"]), sources)
            self.warnings += edits.doubts if resumed else ()
        places, labels = kept.searchsorted(cells.index), self._labels(cells, column)
        self.given = pd.Series([labels[cell] for cell in cells.tolist()], places, np.int64)
        self.sources = sources.set_axis(places)
        if lost := int((every.str.strip() != "").sum()) - len(cells):
            self.left_out = (
                f" The file's labels for {lost:,} of them are not imported, so those rows stay as they are in the "
                "project."
            )
        where = listed([f"“{name}”" for name in names_of(column)], 5)
        self.notes.append(f"{counted(len(cells), 'label')} will be imported from {where}.")
        if self.new_classes:
            names = listed([f"“{name[:40]}”" for name in self.new_classes], 8)
            self.warnings.append(f"This adds {counted(len(self.new_classes), 'class')} to the project: {names}.")

    def _cells(self, frame: pd.DataFrame, column: Any) -> pd.Series:
        """The project's classes are known by now, so the likes of NA are no label unless they are one of those."""
        names, label_type, results = list(self._report.state.every_name), self._report.label_type, find_results(frame)
        cells = answers_in(frame, column, self._report.data.settings.unlabelled, names, label_type, results)
        if results and column == results.label:
            return cells
        blank = cells.isin(list(placeholders(cells, names)))
        # Labelling tools write an empty list for a row that nobody has seen, too.
        if (empty := empty_lists(frame, column, label_type)).mean() > 0.5:
            blank |= empty
        elif empty.any():
            self.warnings.append(f"The empty list in {counted(int(empty.sum()), 'row')} is taken as “none of these”.")
        if blank.any():
            said = frame[names_of(column)[0]][blank].iloc[0]
            self.warnings.append(
                f"Cells such as “{said}” are read as having no label. That affects {counted(int(blank.sum()), 'row')}."
            )
        return cells.mask(blank, "")

    def _labels(self, cells: pd.Series, column: str | Sequence[str]) -> dict[str, int]:
        """By spelling. A name that no class has now means the class that once had it."""
        state, names = self._report.state, dict[int, str]()
        # A project that keeps two spellings of a name apart does so for these rows too.
        merge = len(set(map(class_key, state.classes.values()))) == len(state.classes)
        labels = labels_of(cells, column, names, merge, state.label_type)
        former = list(state.every_name)

        def class_of(name: str) -> int:
            if (
                find_class(name, state.classes) is None
                and (place := find_class(name, dict(enumerate(former)))) is not None
            ):
                return state.current_class(state.every_name[former[place]])
            return self._answers.class_id(name)

        ids = {one: class_of(name) for one, name in names.items()}
        return {
            cell: state.label_type.label([ids[one] for one in state.label_type.classes(label)])
            for cell, label in labels.items()
        }
