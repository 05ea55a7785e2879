"""How right a column of a machine's guesses is.

The guesses never change, so every reserved row up to the last check row is one random sample of its file, however it
came by its label.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from active_labeller.learning.files import File
from active_labeller.learning.moment import Moment
from active_labeller.storage.provenance import EXPORTED_CHECKS_AT
from alcore.arrays import Ints
from alcore.estimation.accuracy import Accuracy, interval

# Files with no check row may hold this share of the table. The interval then allows for any of their guesses.
UNSAMPLED = 0.02


class _Count(NamedTuple):
    """Of one file's guesses: how many are known to be right, and how many cannot be told."""

    right: int
    unknown: int
    # Its random sample: how many were right, how many were graded, and how many could not be.
    hits: int
    graded: int
    skipped: int
    # How many rows the sample was drawn from. Of the others, how many are known to be right, and how many unknown.
    population: int
    right_outside: int
    unknown_outside: int


def guess_accuracy(moment: Moment, guesses: Ints) -> Accuracy | None:
    """Of the whole table. A guess that is blank, or names no class, is not right."""
    counts = [_count(moment, guesses, file) for file in moment.data.files]
    right, unknown = sum(one.right for one in counts), sum(one.unknown for one in counts)
    if not unknown:
        return Accuracy(share := right / moment.rows, share, share, moment.rows)
    graded = sum(one.graded for one in counts)
    unsampled = sum(one.unknown for one in counts if not one.graded)
    if not graded or unsampled > UNSAMPLED * moment.rows:
        return None
    usual = sum(one.hits for one in counts) / graded
    value, sampling, allowance = 0.0, np.zeros(2), np.zeros(2)
    for one in counts:
        untold = one.unknown_outside if one.graded else one.unknown
        value, allowance = value + usual * untold, allowance + untold * np.array([usual, 1 - usual])
        if not (one.graded and one.unknown):
            value += one.right
            continue
        share, asked = one.hits / one.graded, one.graded + one.skipped
        ends = np.array([share - interval(one.hits, asked)[0], interval(one.hits + one.skipped, asked)[1] - share])
        value, sampling = value + one.right_outside + share * one.population, np.hypot(sampling, ends * one.population)
    below, above = sampling + allowance
    value, low, high = (np.clip([value, value - below, value + above], right, right + unknown) / moment.rows).tolist()
    return Accuracy(value, low, high, graded)


def _count(moment: Moment, guesses: Ints, file: File) -> _Count:
    known, outside = moment.evidence.known[file.slice], moment.evidence.never_drawn[file.slice]
    right, unknown = (known == guesses[file.slice]) & (known >= 0), known < 0
    hits, graded = _sample(moment, guesses, file)
    sample = hits.sum(), graded.sum(), (~graded).sum()
    counts = right.sum(), unknown.sum(), *sample, (~outside).sum(), right[outside].sum(), unknown[outside].sum()
    return _Count(*map(int, counts))


def _sample(moment: Moment, guesses: Ints, file: File) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """For each row of the file's sample, whether its guess is right, and whether that can be told."""
    data, places = moment.data, np.arange(file.reserved.start, file.reserved.stop)
    if moment.has_answer_key:
        truth = moment.current_labels(data.holdout_key[places])
        return truth == guesses[data.holdout[places]], truth >= 0
    # An export's check rows come without the rest of their draw, which may have been labelled by hand.
    checks = {row: check for row, check in moment.state.checks.items() if check.at != EXPORTED_CHECKS_AT}
    rows = data.holdout[places][~moment.evidence.never_drawn[data.holdout[places]]]
    rows = rows[: 1 + np.flatnonzero(np.isin(rows, list(checks))).max(initial=-1)]
    now = moment.evidence.known[rows]
    blind = [checks[row].label if row in checks else None for row in rows.tolist()]
    first = np.array([-1 if label is None else label for label in blind], np.int64)
    # Review shows what the model makes of the guess, so nothing that is done there may turn a miss into a hit.
    first, now = np.where(first < 0, now, first), np.where(now < 0, first, now)
    return (first == guesses[rows]) & (now == first) & (now >= 0), now >= 0
