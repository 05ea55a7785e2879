"""What is said of a column of a machine's guesses: how right it is, and which classes it confuses."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from active_labeller.features.kinds.base import Display
from active_labeller.labels.guess_cells import blanks_in_words, respelled_guesses, unusable_guesses
from active_labeller.reports.report import Report
from active_labeller.wording import counted, percent, range_in_words, share_in_words

EXAMPLES, EXAMPLE_LETTERS = 3, 200
NO_GUESS = "(no class)"


def verdict(report: Report) -> str:
    """How right the column of guesses is."""
    found, column, right = report.guess_accuracy, f"The column “{report.guess_column}”", report.label_type.right
    if found is None:
        where = " on the added rows" * bool(report.state.added and report.evidence.has_checks)
        return (
            _in_a_search(report) if report.wanted else f"{column} has not been graded{where} yet. {_to_grade(report)}"
        )
    if found.low == found.high:
        return f"{column} agrees with {percent(found.value)} of your labels."
    return f"{column} is {percent(found.value)} {right} (likely {range_in_words(found)}), before any help from you."


def _to_grade(report: Report) -> str:
    if not report.goal.asks_check_rows:
        return "To grade it, change the goal to “Sort every row”, which asks some rows at random."
    if not report.goal.waiting_check_rows:
        return "That needs rows drawn at random (check rows), and this project has none left to ask."
    if report.evidence.has_checks and not report.state.answers:
        return (
            "That needs new check rows (random rows), because an exported file does not record how its own were drawn."
        )
    return "That needs check rows, which are random rows that you answer without seeing the guess."


def _in_a_search(report: Report) -> str:
    """A search reads no random rows, so these are counts and not rates."""
    assert report.state.wanted is not None
    own, wanted = report.evidence.own, report.state.wanted
    called, has = report.guess_labels[list(own)] == wanted, np.fromiter(own.values(), np.int64) == wanted
    total = int((report.guess_labels == wanted).sum())
    return (
        f"The column “{report.guess_column}” guesses “{report.wanted}” for {counted(total, 'row')}. You have labelled "
        f"{called.sum():,} of those, and agreed on {(called & has).sum():,}. "
        f"You have found {(has & ~called).sum():,} that it missed."
    )


def cell_notes(report: Report) -> str:
    """How many guesses were blank, no class, or spelled another way."""
    assert report.data.guesses is not None
    cells, labels = report.data.guesses.cells, report.guess_labels
    unusable = unusable_guesses(cells, labels)
    respelled = respelled_guesses(cells, labels, report.state.every_name, report.label_type)
    fate = "Those count as wrong, and the model gives those rows a class." * bool(unusable)
    return " ".join(filter(None, [_blanks(report), unusable, fate, respelled]))


def _blanks(report: Report) -> str:
    one = report.state.blank_guess
    return "" if one is None else blanks_in_words(report.classes[report.state.current_class(one)])


def confusions(report: Report) -> pd.DataFrame:
    """Among the labelled rows, the commonest first: really, guessed, and the `rows` where that happened."""
    guesses, rows = report.guess_labels, defaultdict(list)
    for row, label in report.evidence.own.items():
        if label != guesses[row]:
            for pair in _pairs(report, label, int(guesses[row])):
                rows[pair].append(row)
    lines = [(*pair, some) for pair, some in sorted(rows.items(), key=lambda item: -len(item[1]))]
    return pd.DataFrame(lines, columns=["really", "guessed", "rows"])


def _pairs(report: Report, label: int, guess: int) -> Iterator[tuple[str, str]]:
    """With several classes a row, each class that was missed or added is a mistake of its own."""
    names = report.state.naming
    if guess < 0 or not report.several:
        yield names.of(label), NO_GUESS if guess < 0 else names.of(guess)
        return
    yield from ((names[one], f"not {names[one]}") for one in report.label_type.classes(label & ~guess))
    yield from ((f"not {names[one]}", names[one]) for one in report.label_type.classes(guess & ~label))


def examples(report: Report, rows: list[int]) -> list[str]:
    def text(row: int) -> str:
        cells = [cell for cell in report.card_cells(row) if cell.text and cell.display is not Display.MUTED]
        said = " · ".join(one.text if one.display is Display.PROSE else f"{one.column}: {one.text}" for one in cells)
        return f"Row {row + 1:,}: {said[:EXAMPLE_LETTERS]}{'…' * (len(said) > EXAMPLE_LETTERS)}"

    return [text(row) for row in rows[:EXAMPLES]]


def methods(report: Report) -> Iterator[str]:
    if report.guess_column is None:
        return
    yield (
        f"The table came with a machine's guess of each row's class, in the column “{report.guess_column}”. "
        "The model started from those guesses, and none of them was counted as a label."
    )
    assert report.data.guesses is not None
    yield from filter(None, [_blanks(report)])
    if unusable := unusable_guesses(report.data.guesses.cells, report.guess_labels):
        yield unusable
    if (found := report.guess_accuracy) and found.low < found.high:
        yield (
            f"From {counted(found.rows, 'row')} drawn at random, and taking our own labels for them as right, "
            f"we estimate it to be {report.label_type.right} on {share_in_words(found)} of the table."
        )
