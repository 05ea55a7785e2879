"""What holds for every kind of column, a new one included."""

import numpy as np
import pandas as pd
import pytest

from active_labeller.features.encoder import Encoder
from active_labeller.features.guessing import KINDS, Column, guess_columns
from active_labeller.features.kinds import BY_NAME
from active_labeller.features.kinds.base import ColumnKind, Match
from active_labeller.features.matching import match_table

COMPOSED = pd.DataFrame({"x": ["Le café était froid", "Un été très chaud", "Le délai a été long", "Zut alors"] * 2})


@pytest.mark.parametrize("kind", [kind for kind in KINDS if not BY_NAME[kind].vectors])
def test_how_accents_are_stored_changes_nothing(kind):
    mixed = COMPOSED.copy()
    mixed.loc[:3, "x"] = mixed["x"].str.normalize("NFD")
    cells, column = mixed["x"].tolist(), Column(kind)
    one, other = (Encoder(frame, {"x": column}).transform(frame) for frame in (COMPOSED, mixed))
    np.testing.assert_array_equal(one, other)
    np.testing.assert_array_equal(*(BY_NAME[kind].sort_keys(frame["x"], column) for frame in (COMPOSED, mixed)))
    assert guess_columns(mixed) == guess_columns(COMPOSED)
    assert mixed["x"].tolist() == cells != COMPOSED["x"].tolist()


def test_a_new_kind_is_one_entry(monkeypatch):
    class Length:
        width = 1

        def __call__(self, series, progress):
            return series.str.len().to_numpy()[:, None]

    stars = ColumnKind(
        turn=1,
        guess=lambda evidence: Column("stars") if evidence.series.str.fullmatch(r"\*+").all() else None,
        part=lambda series, column, room: Length(),
        match=lambda theirs, own, column: Match(theirs.cells.str.replace("★", "*"), np.ones(len(theirs.cells), bool)),
    )
    monkeypatch.setitem(BY_NAME, "stars", stars)
    own = pd.DataFrame({"rating": ["*", "***"]})
    columns = guess_columns(own)
    matched = match_table(pd.DataFrame({"Rating": ["★★"]}), own, columns)
    assert matched.frame["rating"].tolist() == ["**"]
    assert Encoder(own, columns).transform(matched.frame).tolist() == [[2]]
