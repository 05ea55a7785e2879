"""`Project.classifier()` among scikit-learn's own tools."""

import pickle
from contextlib import suppress
from unittest import SkipTest

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.ensemble import VotingClassifier
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.model_selection import KFold, cross_val_predict, cross_val_score
from sklearn.utils import check_array
from sklearn.utils.estimator_checks import estimator_checks_generator

from active_labeller.labels.answers import Names
from active_labeller.labels.label_types import MULTI_LABEL, SINGLE_LABEL
from active_labeller.project.classifier import Classifier, MultiLabelClassifier, Recipe
from alcore import InputError
from alcore.models import make_estimator
from alcore.models.base import InformedEstimator

WORDS = {"refund": "refund charge invoice", "parcel": "parcel box courier", "login": "login password locked"}


def numbered(first, count):
    y = np.arange(count * 12) % count
    points = np.eye(count)[y] * 4 + np.random.default_rng(0).normal(size=(len(y), count))
    return pd.DataFrame(points.round(3)).add_prefix("x"), y + first


def messages(rows=90):
    rng, y = np.random.default_rng(0), np.resize(list(WORDS), rows)
    filler = "please help me with my order today thanks".split()  # noqa: SIM905
    texts = [" ".join([*rng.choice(WORDS[one].split(), 2), *rng.choice(filler, 5)]) for one in y]
    return pd.DataFrame({"text": texts}), y


@pytest.mark.parametrize(("first", "count"), [(0, 12), (1, 12), (1, 2)])
def test_whole_number_classes_keep_their_type_and_order(first, count, new_project):
    X, y = numbered(first, count)
    model = new_project(X.assign(label=y), label_column="label", model="logistic").classifier()
    assert model.classes_.tolist() == sorted(map(str, set(y))) and model.score(X, y) > 0.9
    assert cross_val_score(model, X, y, cv=3, scoring="roc_auc_ovr", error_score="raise").min() > 0.95
    held_out = cross_val_predict(model, X, y, cv=3, method="predict_proba")
    assert (held_out.argmax(axis=1) + first == cross_val_predict(model, X, y, cv=3)).all()
    assert (held_out.argmax(axis=1) + first == y).mean() > 0.85
    again = pickle.loads(pickle.dumps(model.fit(X, y)))
    assert again.classes_.tolist() == sorted(set(y)) and (again.predict(X) == y).mean() > 0.9


@pytest.mark.parametrize("settings", [{}, {"find": "parcel"}, {"model": "logistic"}], ids=str)
def test_a_refit_has_the_classes_of_y_and_no_others(settings, new_project):
    X, y = messages()
    model = new_project(X.assign(label=y), label_column="label", **settings).classifier()
    for voting in ("hard", "soft"):
        assert VotingClassifier([("ours", model)], voting=voting).fit(X, y).score(X, y) > 0.95
    for rows, labels in [(y != "login", y), (y != "parcel", y), (y != "", np.char.add("other ", y))]:
        refit = clone(model).fit(X[rows], labels[rows])
        assert refit.classes_.tolist() == sorted(set(labels[rows]))
        assert refit.predict_proba(X).shape == (len(X), len(refit.classes_))
        assert (refit.predict(X[rows]) == labels[rows]).mean() > 0.95


def test_a_refit_reads_the_names_of_its_own_classes_only(new_project):
    X, y = messages()
    model = new_project(X.assign(label=y), classes=WORDS, label_column="label").classifier()
    # Rows that say nothing of their classes, so that only the names can tell.
    blank, rows = pd.DataFrame({"text": ["please help"] * 2}), y != "parcel"
    assert clone(model).fit(blank, ["refund", "login"]).score(X[rows], y[rows]) > 0.9
    assert np.ptp(clone(model).fit(blank, ["refund", "spam"]).predict_proba(X), axis=0).max() < 0.01


def test_spellings_of_one_class_are_learned_together(new_project):
    X, y = messages()
    model = new_project(X.assign(label=y), label_column="label", model="logistic").classifier()
    spelt = np.where(np.arange(len(y)) % 5 < 2, np.char.upper(y), y)
    assert model.fit(X, spelt).predict_proba(X).max(axis=1).mean() > 0.7
    assert model.predict(X).tolist() == y.tolist() and model.score(X, spelt) == 1


@pytest.fixture
def coded(new_project):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(120, 3)).round(3), columns=list("xyz"))
    flags = (X > 0.3).astype(int).set_axis(["staff", "price", "delay"], axis=1)
    lists = [list(flags.columns[row]) for row in flags.to_numpy(bool)]
    project = new_project(X.assign(codes=lists), label_column="codes", several=True, unlabelled=[], model="logistic")
    return project.classifier(), X, flags, lists


def test_several_classes_can_be_cross_validated(coded):
    model, X, flags, lists = coded
    for y in (flags, flags.to_numpy(), flags[["price", "delay"]], lists):
        assert cross_val_score(model, X, y, cv=KFold(3), error_score="raise").mean() > 0.7
    for scoring in ("f1_macro", "roc_auc"):
        assert cross_val_score(model, X, flags, cv=3, scoring=scoring, error_score="raise").mean() > 0.85
    assert roc_auc_score(flags, cross_val_predict(model, X, flags, cv=3, method="predict_proba")) > 0.95
    assert model.score(X, flags) == model.score(X, lists) > 0.7
    assert model.fit(X, flags).classes_.tolist() == list(flags)
    assert f1_score(flags, pickle.loads(pickle.dumps(model)).predict(X), average="macro") > 0.85


def test_columns_of_labels_are_checked(coded):
    model, X, flags, _ = coded
    with pytest.raises(InputError, match="only 0 and 1"):
        model.fit(X, flags * 2)
    with pytest.raises(InputError, match="3 classes and 2 columns"):
        model.score(X, flags[["price", "delay"]])


class AnyNumbers(Recipe):
    """The checks bring arrays of their own, where a project reads only its columns."""

    def inputs(self, frame, with_guesses=False):
        return check_array(frame, dtype=np.float32, order="C", copy=True)


class OnItsOwnRows(InformedEstimator):
    """A project's estimator of several classes holds a sample of its table."""

    def fit(self, features, labels, seed):
        return MULTI_LABEL.estimator(make_estimator("logistic"), features, None, None, False, 0).fit(
            features, labels, seed
        )


def passed_checks(kind, label_type, estimator, applies):
    recipe = AnyNumbers({}, None, None, estimator, 0, {0: "a", 1: "b"}, Names(["a", "b"], label_type))
    passed = set()
    for classifier, check in estimator_checks_generator(kind(recipe)):
        if applies(name := check.func.__name__):
            with suppress(SkipTest):
                check(classifier)
                passed.add(name)
    return passed


def test_scikit_learns_estimator_checks():
    # Columns go by their names, so a table may have more or fewer than the one that was fitted.
    by_place = "check_n_features_in_after_fitting"
    passed = passed_checks(Classifier, SINGLE_LABEL, make_estimator("logistic"), lambda name: name != by_place)
    assert {"check_classifiers_classes", "check_classifiers_train", "check_estimators_pickle"} <= passed


def test_scikit_learns_checks_of_several_classes():
    passed = passed_checks(MultiLabelClassifier, MULTI_LABEL, OnItsOwnRows(), lambda name: "multilabel" in name)
    assert "check_classifiers_multilabel_representation_invariance" in passed
