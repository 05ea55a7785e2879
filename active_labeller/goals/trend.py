"""Whether more labels are still helping the model."""

import numpy as np

from alcore.arrays import Ints
from alcore.estimation.grades import Grades

# The model is compared with the one from WINDOW updates ago, or from further back in a long project.
WINDOW, LABELS_AN_UPDATE = 20, 25
# The guesses are steady if the number that changed is under this share of those outside the commonest class.
STEADY = 0.02
# A flat curve is believed only with this many models and check rows behind it.
FLAT_MODELS, FLAT_CHECKS = 60, 20


def trend(grades: Grades, predictions: Ints) -> tuple[str, str]:
    """The state, and what it rests on. `predictions` has a row for each model so far, on the holdout rows."""
    window = max(WINDOW, (grades.labelled - len(grades.truth)) // LABELS_AN_UPDATE)
    if len(predictions) <= window:
        return "too early", "The model has been updated too few times to show a trend."
    last = predictions[-1]
    others = 1 - np.unique(last, return_counts=True)[1].max() / len(last)
    changed = float((last != predictions[-1 - window]).mean())
    if not others:
        return (
            "too early",
            "So far, the model guesses the same class for every row that it is tested on.",
        )
    if changed <= STEADY * others:
        return "levelled off", "Your recent labels have changed almost none of the model's guesses."
    third = len(predictions) // 3
    right = (predictions[-2 * third :, grades.graded] == grades.truth).sum(axis=1)
    if right[third:].sum() > right[:third].sum():
        return "still improving", "The model gets more guesses right than it did earlier."
    if len(predictions) >= FLAT_MODELS and len(grades.truth) >= FLAT_CHECKS:
        return "levelled off", "The model's guesses still change, but it gets no more of them right than before."
    return "too early", "The model's guesses still change, and it is too early to tell whether they are getting better."
