"""Which labels of a project are judged, and which of them wait for the person's verdict."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from active_labeller.goals.checking import AuditProgress
from active_labeller.learning.data import ProjectData
from active_labeller.storage.state import ProjectState
from alcore.estimation.label_quality import LabelQuality
from alcore.view import View

# How alike two names must be for one to be a slip for the other.
SLIP = 0.8


class Doubt(NamedTuple):
    row: int
    label: int
    suggestion: int
    reason: str


def audit_of(data: ProjectData, state: ProjectState, view: View) -> LabelQuality:
    """While checking, of the labels as they were when that began: so a verdict costs no fit, and reorders nothing."""
    return data.audit(view, state.labels if state.audited is None else state.audited)


def checking_so_far(data: ProjectData, state: ProjectState, view: View) -> AuditProgress:
    audit = audit_of(data, state, view)
    now = _labels_now(data, state)[audit.rows]
    finds = [now != was for now, was in _verdicts(state)]
    passed = (now == audit.labels) & np.isin(
        audit.rows, [row for row, label in state.verdicts.items() if label is None]
    )
    changed = (now != audit.labels) & (now >= 0)
    return AuditProgress(audit, _waiting(data, state, audit), changed, np.array(finds, bool), passed)


def doubts_table(data: ProjectData, state: ProjectState, view: View) -> pd.DataFrame:
    """A label that was kept or corrected on the card is settled, and is left out."""
    audit, names = audit_of(data, state, view), state.naming
    shown = _labels_now(data, state)[audit.rows] == audit.labels
    shown &= ~np.isin(audit.rows, [row for row, label in state.verdicts.items() if label is not None])
    suggestions = audit.suggestion.copy()
    for label, meant in _slips(state, audit).items():
        suggestions[audit.labels == label] = meant
    table = {"label": names.of_each(audit.labels), "belief": audit.quality, "suggestion": names.of_each(suggestions)}
    return pd.DataFrame(table, pd.Index(audit.rows, name="row"))[shown]


def waiting_doubts(data: ProjectData, state: ProjectState, view: View) -> Iterator[Doubt]:
    """The labels that the model disagrees with, in the order in which the card shows them."""
    audit = audit_of(data, state, view)
    places = np.flatnonzero(_waiting(data, state, audit) & (audit.suggestion != audit.labels))
    slips, counts = _slips(state, audit), _class_counts(state, audit)
    for place in places[np.argsort(audit.rows[places] != state.pinned, kind="stable")]:
        label, quality = int(audit.labels[place]), audit.quality[place]
        chance = "under 1%" if quality < 0.01 else f"{quality:.0%}"
        reason = f"By a model that was not shown this row, the chance that its label is right is {chance}."
        if any(counts[one] == 1 for one in state.label_type.classes(label)):
            reason = "No other row has this label. It may be a slip of the keyboard, or just rare."
        yield Doubt(int(audit.rows[place]), label, slips.get(label, int(audit.suggestion[place])), reason)


def _verdicts(state: ProjectState) -> Iterator[tuple[int, int]]:
    """Each label that was decided in this check, with what it was before."""
    audited = state.audited or {}
    for row in state.checked_now:
        if (label := state.verdicts.get(row)) is not None and row in audited:
            yield state.current_label(label), audited[row]


def _labels_now(data: ProjectData, state: ProjectState) -> NDArray[np.int64]:
    labels = np.full(data.settings.rows, -1)
    labels[np.fromiter(state.labels, int)] = np.fromiter(state.labels.values(), int)
    return labels


def _waiting(data: ProjectData, state: ProjectState, audit: LabelQuality) -> NDArray[np.bool_]:
    return (_labels_now(data, state)[audit.rows] == audit.labels) & ~np.isin(audit.rows, list(state.verdicts))


def _slips(state: ProjectState, audit: LabelQuality) -> dict[int, int]:
    """Each label with a class of one row whose name is nearly that of a common class, and the label that was meant."""
    counts = _class_counts(state, audit)
    common = {name.lower(): label for label, name in state.classes.items() if counts[label] > 1}
    lone = {label: name.lower() for label, name in state.classes.items() if counts[label] == 1}
    near = {label: get_close_matches(name, common, 2, SLIP) for label, name in lone.items()}
    # "grade 4" is as near to "grade 1" as to "grade 2", and a slip for neither.
    meant = {label: common[names[0]] for label, names in near.items() if len(names) == 1}
    slipped = (int(audit.labels[state.label_type.has(audit.labels, one)][0]) for one in meant)
    return {label: state.label_type.merged(label, meant) for label in slipped}


def _class_counts(state: ProjectState, audit: LabelQuality) -> dict[int, int]:
    return {one: int(state.label_type.has(audit.labels, one).sum()) for one in state.classes}
