"""The labels that a model doubts, with the class that it suggests for each."""

from difflib import get_close_matches

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from active_labeller.learning.moment import Moment
from active_labeller.storage.state import ProjectState
from alcore.estimation.label_quality import LabelQuality

# How alike two names must be for one to count as a mistyping of the other.
SLIP = 0.8


def doubts_table(moment: Moment, judged: LabelQuality) -> pd.DataFrame:
    """A label that was kept or corrected on the card is settled, and is left out."""
    state, names = moment.state, moment.state.naming
    shown = labels_now(moment, judged) == judged.labels
    shown &= ~np.isin(judged.rows, [row for row, label in state.verdicts.items() if label is not None])
    suggestions = judged.suggestion.copy()
    for label, meant in typing_slips(state, judged).items():
        suggestions[judged.labels == label] = meant
    table = {"label": names.of_each(judged.labels), "belief": judged.quality, "suggestion": names.of_each(suggestions)}
    return pd.DataFrame(table, pd.Index(judged.rows, name="row"))[shown]


def labels_now(moment: Moment, judged: LabelQuality) -> NDArray[np.int64]:
    """The label that each judged row has by now, or -1."""
    labels = np.full(moment.rows, -1)
    labels[np.fromiter(moment.state.labels, int)] = np.fromiter(moment.state.labels.values(), int)
    return labels[judged.rows]


def typing_slips(state: ProjectState, judged: LabelQuality) -> dict[int, int]:
    """Maps each label that looks mistyped to the one meant: its class has one row, and nearly a common class's name."""
    counts = class_counts(state, judged)
    common = {name.lower(): label for label, name in state.classes.items() if counts[label] > 1}
    lone = {label: name.lower() for label, name in state.classes.items() if counts[label] == 1}
    near = {label: get_close_matches(name, common, 2, SLIP) for label, name in lone.items()}
    # "grade 4" is as near to "grade 1" as to "grade 2", and a slip for neither.
    meant = {label: common[names[0]] for label, names in near.items() if len(names) == 1}
    slipped = (int(judged.labels[state.label_type.has(judged.labels, one)][0]) for one in meant)
    return {label: state.label_type.merged(label, meant) for label in slipped}


def class_counts(state: ProjectState, judged: LabelQuality) -> dict[int, int]:
    return {one: int(state.label_type.has(judged.labels, one).sum()) for one in state.classes}
