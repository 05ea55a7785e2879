"""A quick form of the benchmark of a wandering user."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.wanderer import HISTORIES, Wanderer
from benchmarks.wandering import INTERVALS, as_frame


@pytest.mark.slow
def test_the_figures_hold_whatever_the_person_did(tmp_path):
    walks = {}
    for number, history in enumerate(HISTORIES):
        rng, folder = np.random.default_rng((number, 0)), tmp_path / str(number)
        truth = rng.choice(3, 400, p=[0.6, 0.32, 0.08])
        frame = pd.DataFrame(rng.normal(size=(400, 3)) + 2 * np.eye(3)[truth], columns=list("xyz")).round(3)
        folder.mkdir()
        wanderer = Wanderer(frame, np.array(list("abc"))[truth], history, 10 * number, folder, model="logistic")
        if "add_rows" in wanderer.actions:
            # So short a walk may never draw this action, and the figures of each file would go untested.
            wanderer.answer()
            wanderer.add_rows()
        walks[number, 0] = list(wanderer.walk(7))
    looks = as_frame(walks)
    figures = looks.groupby("figure")["held"]
    for figure in (*INTERVALS, "reached"):
        held = figures.get_group(figure)
        # The looks of one walk rest on the same check rows, so an unlucky draw counts once.
        assert held.groupby(looks["history"]).mean().mean() >= 0.9 and held.notna().mean() > 0.3, figure
