"""Many labels as one change."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from alcore.errors import InputError, whole_number
from alcore.project import intake
from alcore.project.events import SetLabels
from alcore.project.report import Report


def bulk_change(report: Report, labels: Mapping[int, str | None]) -> SetLabels | None:
    """None if nothing would change. A bad row or name refuses the whole."""
    if not hasattr(labels, "items"):
        raise InputError('Give the labels by row, such as {0: "yes", 7: "no"}.')
    state, known, ids = report.state, dict(report.classes), dict[str | None, int | None]({None: None})
    new_classes, changes = list[str](), dict[int, int | None]()
    for row, name in labels.items():
        row = whole_number("row", row, 0, report.rows - 1)
        if name not in ids:
            clean = intake.clean_name(name if name == name else None)  # NaN is a blank cell
            if (label := intake.find_class(clean, known)) is None:
                label = len(state.names) + len(new_classes)
                known[label] = clean
                new_classes.append(clean)
                intake.check_class_count(len(known))
            ids[name] = label
        if ids[name] != state.labels.get(row):
            changes[row] = ids[name]
    if not changes:
        return None
    given = {row: label for row, label in changes.items() if label is not None and row not in state.check_rows}
    return SetLabels(
        rows=list(changes),
        labels=list(changes.values()),
        taught=_taught(report, given),
        accepted=_accepted(report, {row: label for row, label in given.items() if row not in state.labels}),
        new_classes=new_classes or None,
    )


def _taught(report: Report, given: dict[int, int]) -> list[int]:
    """As many as keep a refit quick, in a random order, and always a class's first few."""
    state, rng = report.state, np.random.default_rng(report.data.settings.seed)
    counts = Counter(state.labels[row] for row in state.training_rows)
    room, taught = intake.MAX_IMPORTED - len(state.training_rows), list[int]()
    for row in rng.permutation([row for row in given if row not in state.training_rows]).tolist():
        label = given[row]
        if len(taught) < room or counts[label] < intake.LEAST_TAUGHT or label == state.wanted:
            taught.append(row)
            counts[label] += 1
    return taught


def _accepted(report: Report, new: dict[int, int]) -> list[list[int]] | None:
    """Each newly labelled row that takes the model's guess, with the model's confidence in thousandths."""
    if report.guesses is None:
        return None
    guesses, confidence = report.guesses
    return [[row, round(1000 * float(confidence[row]))] for row, label in new.items() if guesses[row] == label] or None
