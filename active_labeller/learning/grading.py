"""Which rows grade the model, and by which of their labels."""

import numpy as np

from active_labeller.learning.data import ProjectData
from active_labeller.learning.duplicates import by_duplicates
from active_labeller.storage.events import Answer, SetLabel, SetLabels, Skip, Start
from active_labeller.storage.snapshot import Snapshot
from active_labeller.storage.state import ProjectState
from alcore.arrays import Floats, Ints
from alcore.estimation.grades import Grades
from alcore.view import View

SAMPLE_ROWS = 1500
GOLDEN = (5**0.5 - 1) / 2


def grade(data: ProjectData, state: ProjectState, view: View) -> Grades | None:
    """None until there is a model, and a row to grade it on.

    Review shows the model's guess, and people look there for answers that disagree with it. So nothing done there may
    turn a miss into a hit: a check row is right only if the guess is both its first, blind answer and its label now.
    """
    first, skipped, last_untaught = _check_history(state)
    if view.model is None or not (first or (data.holdout_key >= 0).any()):
        return None
    holdout, truth = data.holdout, np.full(len(data.holdout), -1)
    # Where duplicates are copies, those of a labelled row are known. The check rows then stand for the other rows.
    by_copies = data.duplicates.exist and data.duplicates.copies and data.settings.answer_key is None
    own = {row: label for row, label in state.labels.items() if row not in state.accepted}
    taught = {row: label for row, label in own.items() if row not in first}
    voted = data.duplicates.votes(taught) if data.duplicates.exist else None

    def guess(rows: Ints) -> tuple[Ints, Floats]:
        assert view.model is not None
        guessed = view.model.guess(view.pool.inputs[rows])
        return (
            guessed
            if voted is None
            else by_duplicates(*guessed, voted[0][rows], voted[1][rows], data.duplicates.copies)
        )

    guesses, confidence = guess(holdout)
    for place, (row, key) in enumerate(zip(data.settings.holdout, data.holdout_key.tolist(), strict=True)):
        if row in state.training_rows:
            if not last_untaught.get(row):
                continue
            # A check row that has come to teach keeps the guess of a model that had not seen it.
            guesses[place] = state.current_label(
                int(Snapshot.unpack(last_untaught[row], state.label_type).predictions[place])
            )
        if key >= 0:
            truth[place] = state.current_label(key)
        elif row in first:
            blind = state.current_label(first[row])
            label = state.labels.get(row, blind)
            truth[place] = blind if guesses[place] == label else label
    if not (truth >= 0).any():
        return None

    unknown = np.ones(len(data.frame), dtype=bool)
    unknown[list(state.labels)] = False
    unlabelled = unknown[holdout]
    unknown[holdout[truth >= 0]] = False
    unanswered = np.isin(holdout, skipped) & (truth < 0)
    copied = unknown & (data.duplicates.votes(own)[1] == 1) if by_copies else np.zeros_like(unknown)
    unknown &= ~copied
    unknown[list(state.accepted)] = True
    if by_copies and voted is not None and unknown.any():
        truth[(voted[0][holdout] >= 0) & ~np.isin(holdout, list(last_untaught))] = -1
        if not (truth >= 0).any():
            return None
    sample = _fixed_sample(np.flatnonzero(unknown))
    sampled = guess(sample) if len(sample) else (guesses[:0], confidence[:0])
    if (accepted := np.isin(sample, list(state.accepted))).any():
        # They keep an earlier model's guess, which is as likely to be right as this model finds it.
        given = sampled[0][accepted] = np.array([state.labels[row] for row in sample[accepted].tolist()])
        sampled[1][accepted] = view.model.probability_of(
            view.model.all_probabilities(view.pool.inputs[sample[accepted]]), given
        )
    counts, aside = (len(data.frame), len(state.labels), list(state.classes)), (len(state.accepted), int(copied.sum()))
    return Grades(*counts, truth, guesses, confidence, unlabelled, unanswered, *sampled, *aside, state.label_type)


def _check_history(state: ProjectState) -> tuple[dict[int, int], list[int], dict[int, bytes]]:
    """Each check row's first answer, those that were skipped, and the snapshot at which any lost its label."""
    first: dict[int, int] = {}
    skipped, last_untaught, snapshot = [], dict[int, bytes](), b""
    for event in state.active_events:
        snapshot = event.snapshot or snapshot
        if isinstance(event, Start) and event.checked:
            given = dict(zip(event.rows, event.labels, strict=True))
            first = {row: given[row] for row in event.checked}
        elif isinstance(event, Answer) and event.check:
            first.setdefault(event.row, event.label)
        elif isinstance(event, Skip) and event.check:
            skipped.append(event.row)
        elif isinstance(event, SetLabel) and event.label is None and event.row in first:
            last_untaught.setdefault(event.row, snapshot)
        elif isinstance(event, SetLabels):
            cleared = (row for row, label in zip(event.rows, event.labels, strict=True) if label is None)
            last_untaught = {row: snapshot for row in cleared if row in first} | last_untaught
    return first, skipped, last_untaught


def _fixed_sample(rows: Ints) -> Ints:
    """Spread evenly over the table, and nearly the same from one answer to the next, so the figure does not jitter."""
    return rows if len(rows) <= SAMPLE_ROWS else rows[np.argpartition(rows * GOLDEN % 1, SAMPLE_ROWS)[:SAMPLE_ROWS]]
