"""What drives a project's model, and a flat map of its table."""

from itertools import chain, pairwise
from typing import Any

import numpy as np
import pandas as pd

from active_labeller.features.kinds import text_columns
from active_labeller.features.kinds.base import Display
from active_labeller.features.pictures import data_address, thumbnail
from active_labeller.reports.report import Report
from alcore.arrays import Floats
from alcore.models.guesses import Stack
from alcore.view import View

MAP_ROWS = 2000
# Rows times columns that are shuffled and predicted again.
EFFORT = 20_000
MARKED = 5
# The map is cut into so many tiles across and down, each with at most one picture of this size.
MAP_TILES, MAP_PICTURE = (12, 8), 64


def column_influence(report: Report) -> pd.Series:
    """How far the probabilities move, on average, when a column's cells are shuffled. Largest first.

    Empty when finding by terms, where the columns of text are read as one.
    """
    if report.reads_terms:
        return pd.Series(dtype=float)
    model, pool, own = report.learner.view.fitted, report.learner.view.pool, report.features.sources
    sources = np.array(own + [report.guess_column] * (pool.inputs.shape[1] - len(own)))
    names = list(dict.fromkeys(sources.tolist()))
    rows = pool.inputs[pool.sample_rows[: np.clip(EFFORT // len(names), 20, 500)]]
    before, other, moves = model.probabilities(rows), np.roll(rows, 1, axis=0), []
    for name in names:
        after = model.probabilities(np.where(sources == name, other, rows))
        moves.append(np.abs(after - before).sum(axis=1).mean() / 2)
    return pd.Series(moves, names).sort_values(ascending=False)


def telling_words(report: Report, count: int = 12) -> dict[str, list[str]]:
    """For each class, the words that go with the model's predicting it. Empty without TF-IDF text."""
    if report.wanted and (weights := term_weights(report.learner.view)) is not None:
        return {report.wanted: report.data.terms.terms.strongest(weights, count)}
    model, encoder = report.learner.view.fitted, report.data.encoder
    pool, sources = report.learner.view.pool, np.array(encoder.sources)
    rows, probabilities = pool.features[pool.sample_rows], model.probabilities(pool.inputs[pool.sample_rows])
    slopes = rows[:, : len(sources)].T @ (probabilities - probabilities.mean(axis=0))
    texts = text_columns(report.data.settings.columns)
    words = {}
    for label, slope in zip(model.classes, slopes.T, strict=True):
        found = [pair for name in texts for pair in encoder.words(name, slope[sources == name], 8 * count)]
        if best := [word for word, weight in sorted(found, key=lambda pair: -pair[1]) if weight > 0][:count]:
            words[report.state.names[label]] = best
    return words


def term_weights(view: View) -> Floats | None:
    """What each term adds to a row's being wanted, if the model reads terms."""
    model = view.model if view.pool.reads_terms else None
    if model is not None and isinstance(model.probabilities, Stack):
        model = model.probabilities.base
    return getattr(model.probabilities, "weights", None) if model else None


def marked_cells(report: Report, row: int, view: View | None = None) -> list[tuple[Any, ...]]:
    """The card's cells as plain data: the column, the text in pieces, how to show it and, for a picture, its address.

    Every second piece is a word that makes the model want the row. The address holds the picture itself.
    """
    weights, cells = term_weights(view or report.learner.view), []
    texts = text_columns(report.data.settings.columns)
    for name, text, display in report.card_cells(row):
        spans = [] if weights is None or name not in texts else report.data.terms.terms.weighty(text, weights, MARKED)
        cuts = [0, *chain.from_iterable(spans), len(text)]
        picture = [data_address(report.picture(row, name))] if display is Display.PICTURE else []
        cells.append((name, [text[start:end] for start, end in pairwise(cuts)], display, *picture))
    return cells


def table_map(report: Report, current: int | None) -> pd.DataFrame:
    """A sample of the rows, the labelled ones and the current one, on the features' two main axes."""
    pool, state, model = report.learner.view.pool, report.state, report.learner.view.model
    sample = np.random.default_rng(pool.seed).permutation(report.rows)[:MAP_ROWS]
    rows = np.unique([*sample, *list(state.labels)[-MAP_ROWS:], *([] if current is None else [current])])
    sketch = pool.sketch[sample, :-1]
    axes = np.linalg.svd(sketch - sketch.mean(axis=0), full_matrices=False)[2][:2]
    places = np.pad(pool.sketch[rows, :-1] @ axes.T, ((0, 0), (0, 2 - len(axes))))
    guesses = model.predict(pool.inputs[rows]) if model else np.full(len(rows), -1)
    answers = [state.labels.get(row, guess) for row, guess in zip(rows, guesses.tolist(), strict=True)]
    # A row with several classes is drawn as the rarest of them.
    counts = dict(zip(report.classes, report.counts.values(), strict=True))
    labels = [
        -1 if one < 0 else min(state.label_type.classes(one), key=counts.__getitem__, default=-1) for one in answers
    ]
    given = [row in state.labels for row in rows]
    return pd.DataFrame({"x": places[:, 0], "y": places[:, 1], "label": labels, "labelled": given}, rows)


def map_pictures(report: Report, places: pd.DataFrame) -> pd.DataFrame:
    """Some of the `table_map`'s rows that lie well apart, each with the address of a thumbnail."""
    if not report.has_pictures:
        return places[:0].assign(address="")
    # A check row's picture among the colours would give away the model's guess.
    places = places.drop(report.goal.waiting_check_rows, errors="ignore")
    points = places[["x", "y"]]
    tiles = (points - points.min()) / (points.max() - points.min()).clip(lower=1e-9) * (np.array(MAP_TILES) - 1)
    off_centre = (tiles - tiles.round()).abs().max(axis=1).sort_values(kind="stable")
    rows = tiles.round().loc[off_centre[(off_centre < 0.2) | (len(places) < 100)].index].drop_duplicates().index
    chosen = places.loc[rows].assign(address=[thumbnail(report.picture(row), MAP_PICTURE) for row in rows])
    return chosen[chosen["address"] != ""]
