"""What a release saved opens whole. fixtures/released/make.py made the files."""

import json
import lzma
import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from alcore import Project

RELEASED = Path(__file__).parent / "fixtures" / "released" / "052946b"
EXPECTED = json.loads((RELEASED / "expected.json").read_text())
UNSEEN = pd.read_csv(RELEASED / "unseen.csv")


def released_model(name):
    return pickle.loads(lzma.decompress((RELEASED / f"{name}.pickle.xz").read_bytes()))


@pytest.mark.parametrize("goal", EXPECTED["projects"])
def test_a_project_of_each_goal_opens_and_goes_on(goal, tmp_path):
    project, said = Project.open(shutil.copy(RELEASED / f"{goal}.alcore", tmp_path)), EXPECTED["projects"][goal]
    assert {str(row): name for row, name in project.labels.items()} == said["labels"]
    assert (project.classes, project.ask().row) == (said["classes"], said["next"])
    export = project.to_frame()
    assert (export["prediction"].tolist(), export["label_source"].tolist()) == (said["predictions"], said["sources"])
    project.answer(project.ask(), "staff")
    assert Project.open(project.path).labels[said["next"]] == "staff"


@pytest.mark.parametrize("name", EXPECTED["models"])
def test_a_pickled_classifier_predicts_as_it_did_and_can_be_fitted_again(name, request):
    if name == "embeddings":
        request.getfixturevalue("real_model")
    said = EXPECTED["models"][name]
    for model in (released_model(name), pickle.loads(pickle.dumps(released_model(name)))):
        assert (model.classes_.tolist(), model.predict(UNSEEN).tolist()) == (said["classes"], said["predictions"])
        assert np.allclose(model.predict_proba(UNSEEN), said["probabilities"], atol=2e-3)
        assert not np.allclose(
            model.fit(UNSEEN, UNSEEN["label"]).predict_proba(UNSEEN), said["probabilities"], atol=0.02
        )
