"""What a release saved opens whole. fixtures/released/make.py made the files."""

import io
import json
import lzma
import pickle
import shutil
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from alcore import Project, _moved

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
    # That release's predictions were wrong when finding: they went by a score that only ranks.
    expected = said["labels"] if goal == "find" else dict(enumerate(said["predictions"]))
    assert [export["prediction"][int(row)] for row in expected] == list(expected.values())
    assert export["label_source"].tolist() == said["sources"]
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
        refitted = model.fit(UNSEEN, UNSEEN["label"]).predict_proba(UNSEEN)
        assert model.classes_.tolist() == sorted(set(UNSEEN["label"]))
        before = pd.DataFrame(said["probabilities"], columns=said["classes"])[model.classes_]
        assert not np.allclose(refitted, before, atol=0.02)


@pytest.mark.parametrize("name", EXPECTED["models"])
def test_a_new_pickle_imports_one_name_of_ours(name):
    imported = set()

    class Watching(pickle.Unpickler):
        def find_class(self, module, name):
            imported.add(f"{module}.{name}")
            return super().find_class(module, name)

    Watching(io.BytesIO(pickle.dumps(released_model(name)))).load()
    assert {one for one in imported if one.startswith(("alcore", "active_"))} == {"active_labeller.pickles.unpack"}


@pytest.mark.parametrize("released", _moved.HOMES)
def test_every_released_name_can_be_imported(released):
    module, _, name = released.rpartition(".")
    found = getattr(import_module(f"alcore.{module}"), name)
    assert _moved.find(released) in (found, *getattr(found, "__bases__", ()))


def test_a_module_that_never_existed_is_not_invented():
    for name in ("alcore.features.nothing", "alcore.feat"):
        with pytest.raises(ModuleNotFoundError):
            import_module(name)
