"""How well each class is found."""

from collections.abc import Sequence

import pandas as pd

from alcore.arrays import Ints
from alcore.label_types import LabelType


def class_scores(truth: Ints, guesses: Ints, classes: Sequence[int], label_type: LabelType) -> pd.DataFrame:
    """By class: the rows that have it, that are called it, and both; then precision, recall and F1."""
    pairs = ((label_type.has(truth, one), label_type.has(guesses, one)) for one in classes)
    counts = [(actual.sum(), called.sum(), (actual & called).sum()) for actual, called in pairs]
    table = pd.DataFrame(counts, list(classes), ["rows", "called", "right"], dtype=int)
    rows, called, right = (table[name] for name in table)
    return table.assign(precision=right / called, recall=right / rows, f1=2 * right / (rows + called))


def f1_scores(scores: pd.DataFrame) -> tuple[float, float]:
    """Micro and macro. A class that is neither there nor guessed has no F1, and is left out."""
    if not (both := scores["rows"].sum() + scores["called"].sum()):
        return 1.0, 1.0
    return float(2 * scores["right"].sum() / both), float(scores["f1"].mean())
