"""Many labels as one change."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from active_labeller.labels.answers import Answers
from active_labeller.project import creation
from active_labeller.reports.report import Report
from active_labeller.storage.events import SetLabels
from alcore.errors import InputError, whole_number


def bulk_change(report: Report, labels: Mapping[int, Any], is_guess: Callable[[int], bool]) -> SetLabels | None:
    """None if nothing would change. A bad row or name refuses the whole, and a guess replaces no person's label."""
    if not hasattr(labels, "items"):
        raise InputError('Give the labels by row, such as {0: "yes", 7: "no"}.')
    state, answers = report.state, Answers(report.classes, report.state.naming)
    known, changes = dict[str, int](), dict[int, int | None]()
    for row, answer in labels.items():
        row = whole_number("row", row, 0, report.rows - 1)
        if is_guess(row) and state.has_own_label(row):
            continue
        if answer is not None and repr(answer) not in known:
            known[repr(answer)] = answers.label(answer)
        label = None if answer is None else known[repr(answer)]
        if label != state.labels.get(row) or (report.is_guess(row) and not is_guess(row)):
            changes[row] = label
    if not changes:
        return None
    given = {row: label for row, label in changes.items() if label is not None and not state.is_check_row(row)}
    guessed = list(filter(is_guess, given))
    return SetLabels(
        rows=list(changes),
        labels=list(changes.values()),
        taught=_taught(report, {row: given[row] for row in sorted(given.keys() - set(guessed))}),
        accepted=guessed or None,
        new_classes=answers.new_classes,
    )


def _taught(report: Report, given: dict[int, int]) -> list[int]:
    """The rows that the model will learn from: a random sample that keeps refits quick, with some of each class."""
    state, rng = report.state, np.random.default_rng(report.data.settings.seed)
    counts = Counter(state.labels[row] for row in state.training_rows)
    room, taught = creation.MAX_IMPORTED - len(state.training_rows), list[int]()
    for row in rng.permutation([row for row in given if row not in state.training_rows]).tolist():
        label = given[row]
        if len(taught) < room or counts[label] < creation.LEAST_TAUGHT or label == state.wanted:
            taught.append(row)
            counts[label] += 1
    return taught
