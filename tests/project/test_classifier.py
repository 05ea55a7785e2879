import pickle
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from active_labeller.project.classifier import Classifier
from alcore import InputError
from alcore.models import MODELS

WORDS = {"refund": "money charge invoice card", "parcel": "late box courier lost", "login": "password reset locked app"}


def tickets(rows, seed):
    rng, everything = np.random.default_rng(seed), " ".join(WORDS.values()).split()
    kinds = np.resize(list(WORDS), rows)
    texts = [" ".join([*rng.choice(WORDS[kind].split(), 2), *rng.choice(everything, 4)]) for kind in kinds]
    days = pd.Timestamp("2026-01-01") + pd.to_timedelta(rng.integers(300, size=rows), "D")
    frame = pd.DataFrame({"text": texts, "size": rng.random(rows), "day": days, "shop": rng.choice(["a", "b"], rows)})
    return frame, kinds


@pytest.fixture
def taught(new_project):
    def make(**settings):
        frame, kinds = tickets(90, 0)
        frame = frame.assign(kind=np.where(frame.index < 24, kinds, ""))
        return new_project(frame, classes=[*WORDS, "unseen"], label_column="kind", **settings)

    return make


@pytest.mark.parametrize(
    "settings",
    [*({"model": name} for name in MODELS), {"model": GaussianNB()}, {"find": "parcel"}, {"embeddings": "stand/in"}],
    ids=str,
)
def test_the_classifier_agrees_with_predict_after_pickling(settings, taught, monkeypatch):
    def embed(texts, *_):
        return np.array([[text.count(letter) for letter in "aeioulrc"] for text in texts], np.float32)

    monkeypatch.setattr("active_labeller.features.embeddings.embed", embed)
    project, other = taught(**settings), tickets(200, 1)[0]
    expected, classifier = project.predict(other), pickle.loads(pickle.dumps(project.classifier()))
    probabilities = classifier.predict_proba(other[other.columns[::-1]])
    assert list(classifier.classes_) == ["login", "parcel", "refund", "unseen"]
    assert list(classifier.predict(other)) == list(expected["prediction"])
    assert probabilities.max(axis=1) == pytest.approx(expected["confidence"], abs=6e-4)
    assert probabilities.sum(axis=1) == pytest.approx(1)


def test_it_works_in_another_process_without_the_project(taught, tmp_path):
    project, other = taught(), tickets(900, 1)[0]
    expected, saved = project.predict(other)["prediction"], pickle.dumps((project.classifier(), other))
    project.path.unlink()
    shutil.rmtree(tmp_path / ".embeddings")
    script = "import pickle, sys; model, rows = pickle.load(sys.stdin.buffer); print(*model.predict(rows))"
    said = subprocess.run([sys.executable, "-c", script], input=saved, capture_output=True, check=True).stdout
    assert said.decode().split() == list(expected)
    assert not (tmp_path / ".embeddings").exists()


def test_it_works_in_a_pipeline_and_cross_validation_learns_afresh(taught):
    project, (other, kinds) = taught(model="logistic"), tickets(90, 1)
    classifier, expected = project.classifier(), list(project.predict(other)["prediction"])
    pipeline = make_pipeline(FunctionTransformer(lambda frame: frame.rename(columns={"body": "text"})), classifier)
    renamed = other.rename(columns={"text": "body"})
    assert is_classifier(pipeline)
    assert list(pipeline.predict(renamed)) == list(pipeline.fit(renamed).predict(renamed)) == expected
    with pytest.raises(NotFittedError):
        clone(classifier).predict(other)
    swapped = np.roll(kinds, 1)
    assert pipeline.score(renamed, swapped) < 0.3 < 0.6 < cross_val_score(pipeline, renamed, swapped, cv=3).mean()
    assert list(project.predict(other)["prediction"]) == expected


def test_bad_input_gets_a_clear_message(taught, new_project):
    classifier, (other, kinds) = taught(model="logistic").classifier(), tickets(9, 1)
    for call, message in [
        (lambda: classifier.predict(other.to_numpy()), "takes a DataFrame"),
        (lambda: classifier.predict(other.drop(columns="size")), 'lacks columns.*"size"'),
        (lambda: classifier.predict(other[:0]), "no rows"),
        (lambda: classifier.fit(other, ["refund"] * 9), "more than one class"),
        (lambda: classifier.fit(other, [*kinds[:8], None]), "no label"),
        (lambda: classifier.score(other, kinds[:5]), "9 rows and 5 labels"),
        (lambda: classifier.fit(other, kinds[:5]), "9 rows and 5 labels"),
        (lambda: new_project(other).classifier(), "no model yet"),
    ]:
        with pytest.raises(InputError, match=message):
            call()


class Mine(Classifier):
    pass


def test_a_subclass_can_be_pickled(clouds, new_project):
    table, truth = clouds()
    recipe = new_project(table.frame.assign(label=truth), label_column="label").classifier().recipe
    mine = Mine(recipe).fit(table.frame, truth)
    assert (pickle.loads(pickle.dumps(mine)).predict(table.frame) == mine.predict(table.frame)).all()
