"""Grades the model on the check rows that are still a fair sample."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from active_labeller.learning.data import ProjectData
from active_labeller.learning.duplicates import by_duplicates
from active_labeller.learning.evidence import CheckSample, Evidence
from active_labeller.learning.files import File
from active_labeller.storage.snapshot import Snapshot
from active_labeller.storage.state import ProjectState
from alcore.arrays import Floats, Ints
from alcore.estimation.check_rows import in_proportion
from alcore.estimation.grades import Grades
from alcore.view import View

SAMPLE_ROWS = 1500
GOLDEN = (5**0.5 - 1) / 2


def standing_checks(view: View, evidence: Evidence, file: File) -> CheckSample:
    rows = fixed_sample(np.fromiter(evidence.of_file(evidence.accepted, file), np.int64))
    if view.model is None or not len(rows):
        return evidence.check_sample(file, 0.0)
    differs = view.model.guess(view.pool.inputs[rows])[0] != [evidence.accepted[row] for row in rows.tolist()]
    return evidence.check_sample(file, float(differs.mean()))


def grade(
    data: ProjectData, state: ProjectState, view: View, evidence: Evidence, sample: CheckSample, files: Sequence[File]
) -> Grades | None:
    """For the rows of these files, which follow one another. None until there is a model, and a row to grade it on.

    Review shows the model's guess, and people look there for answers that disagree with it. So nothing done there may
    turn a miss into a hit: a check row is right only if the guess is both its first, blind answer and its label now.
    """
    checks, keyed, model = sample.checks, data.settings.answer_key is not None, view.model
    if model is None or not (checks or keyed) or not any(file.reserved for file in files):
        return None
    holdout, own, duplicates = data.holdout[: files[-1].reserved.stop], evidence.own, data.duplicates
    span = File("", range(files[0].rows.start, files[-1].rows.stop), range(files[0].reserved.start, len(holdout)))
    taught = {row: label for row, label in own.items() if row not in state.checks} if duplicates.exist else {}
    voted = duplicates.votes(taught) if duplicates.exist else None

    def exported(rows: Ints, accepted: dict[int, int]) -> tuple[Ints, Floats]:
        """The model's guess, or an earlier one that was accepted, and how likely the model finds it."""
        guesses, confidence = model.guess(view.pool.inputs[rows])
        if voted is not None:
            guesses, confidence = by_duplicates(guesses, confidence, voted[0][rows], voted[1][rows], duplicates.copies)
        if accepted and (kept := np.array([row in accepted for row in rows.tolist()])).any():
            guesses[kept] = [accepted[row] for row in rows[kept].tolist()]
            confidence[kept] = model.probability_of(
                model.all_probabilities(view.pool.inputs[rows[kept]]), guesses[kept]
            )
        return guesses, confidence

    before = {row: check.accepted for row, check in checks.items() if check.accepted is not None}
    guesses, confidence = exported(holdout, evidence.accepted | before if keyed else before)
    truth = np.full(len(holdout), -1)
    keys = data.holdout_key.tolist()
    for place in span.reserved:
        key, check = keys[place], checks.get(row := data.settings.holdout[place])
        if row in state.training_rows:
            if not (check and check.snapshot):
                continue
            # The model has since learned this check row, so grade the guess of an earlier model that had not.
            earlier = Snapshot.unpack(check.snapshot, state.label_type).predictions
            if place >= len(earlier):
                continue
            guesses[place] = state.current_label(int(earlier[place]))
        if key >= 0 and (check or row not in own):
            truth[place] = state.current_label(key)
        elif check and check.label is not None:
            label = own.get(row, check.label)
            truth[place] = check.label if guesses[place] == label else label

    unknown, unlabelled = evidence.unknown.copy(), np.array([row not in own for row in holdout.tolist()])
    copied = ~unknown
    copied[list(own)] = False
    for mask in (unknown, copied):
        mask[: span.rows.start] = mask[span.rows.stop :] = False
    if evidence.copies_count and voted is not None and unknown.any():
        # The copies of a labelled row are known, and the check rows stand for the other rows.
        retaught = [row for row, check in checks.items() if check.snapshot]
        truth[(voted[0][holdout] >= 0) & ~np.isin(holdout, retaught)] = -1
    imbalance = _thin_out(truth, unknown, files) if len(files) > 1 else 0.0
    if not (truth >= 0).any():
        return None
    unknown[holdout[truth >= 0]] = copied[holdout[truth >= 0]] = False
    skipped = np.isin(holdout, [row for row, check in checks.items() if check.label is None]) & (truth < 0)
    rows = fixed_sample(np.flatnonzero(unknown))
    sampled = exported(rows, evidence.accepted) if len(rows) else (guesses[:0], confidence[:0])
    return Grades(
        rows=len(span.rows),
        labelled=len(evidence.of_file(state.labels, span)),
        classes=list(state.classes),
        holdout_truth=truth,
        holdout_guesses=guesses,
        holdout_confidence=confidence,
        unlabelled=unlabelled,
        skipped=skipped,
        sample_guesses=sampled[0],
        sample_confidence=sampled[1],
        accepted=len(evidence.of_file(evidence.accepted, span)),
        copied=int(copied.sum()),
        label_type=state.label_type,
        # An answer key grades the reserved rows that are unknown now, however the others were picked.
        picked=0.0 if keyed else float(sample.weights.sum()),
        unvouched=evidence.outside_the_draw(files) + (0.0 if keyed else sample.stale) + imbalance,
        imbalance=imbalance,
    )


def _thin_out(truth: Ints, unknown: NDArray[np.bool_], files: Sequence[File]) -> float:
    """Keeps each file's latest graded rows, in proportion to its size. Returns how many rows they do not represent."""
    graded = [[place for place in file.reserved if truth[place] >= 0] for file in files]
    sizes = np.array([unknown[file.slice].sum() for file in files])
    kept, imbalance = in_proportion(np.array([len(places) for places in graded]), sizes)
    for places, count in zip(graded, kept, strict=True):
        truth[places[: len(places) - count]] = -1
    return imbalance


def fixed_sample(rows: Ints) -> Ints:
    """Spread evenly over the table, and nearly the same from one answer to the next, so the figure does not jitter."""
    return rows if len(rows) <= SAMPLE_ROWS else rows[np.argpartition(rows * GOLDEN % 1, SAMPLE_ROWS)[:SAMPLE_ROWS]]
