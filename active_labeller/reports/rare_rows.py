"""Helps with a rare class: notices one, and looks up examples of it."""

import re
import unicodedata

import numpy as np
import pyarrow.compute as pc

from active_labeller.features.cells import cells_of, normalised
from active_labeller.features.kinds import shown_columns
from active_labeller.features.unspaced import UNSPACED
from active_labeller.reports.report import Report
from alcore.arrays import Ints

RARE_SHARE = 0.05
# Among many classes each is rare, and a few labels say nothing.
MOST_CLASSES, LEAST_LABELS = 5, 25
# A strategy seeks out a rare class, so its share of the labels runs well above its share of the table.
MOST_OF_THE_LABELS = 0.35


def rare_class(report: Report) -> str | None:
    """In a project that asks check rows, the class that the model expects in the fewest rows, if those are few."""
    view, classes = report.learner.view, report.classes
    if not report.goal.asks_check_rows or not 2 <= len(classes) <= MOST_CLASSES or report.labelled < LEAST_LABELS:
        return None
    if report.labelled > report.rows / 2 or report.several:
        return None
    guesses = view.model.predict(view.pool.inputs[view.pool.sample_rows]) if view.model else view.labels
    label = min(classes, key=lambda label: np.count_nonzero(guesses == label))
    seldom = report.counts[classes[label]] < MOST_OF_THE_LABELS * report.labelled
    return classes[label] if seldom and len(guesses) and np.mean(guesses == label) < RARE_SHARE else None


def examples(report: Report, words: str) -> Ints:
    """The unlabelled rows that hold every one of the words, in any column, the likeliest first."""
    found = np.ones(report.rows, dtype=bool)
    found[list(report.state.labels)] = False
    shown = shown_columns(report.data.settings.columns)
    columns = [normalised(cells_of(report.data.frame[name]), "NFC") for name in shown]

    def holding(word: str) -> np.ndarray:
        return np.any([pc.match_substring(cells, word, ignore_case=True) for cells in columns], axis=0)

    for word in filter(None, re.split(r"[\s,;，、\"“”]+", unicodedata.normalize("NFC", words))):
        # In a script without spaces this may be several words, which a row can have in another order.
        whole, letters = holding(word), re.findall(f"[{UNSPACED}]|[^{UNSPACED}]+", word)
        found &= whole if (whole & found).any() else np.all([holding(one) for one in letters], axis=0)
    rows, probabilities = np.flatnonzero(found), report.learner.view.wanted_probabilities
    return rows if probabilities is None else rows[np.argsort(-probabilities[rows], kind="stable")]
