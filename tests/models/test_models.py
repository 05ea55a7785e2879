import numpy as np
import pytest
from sklearn import metrics as reference
from sklearn.datasets import load_breast_cancer, load_wine, make_circles
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import SVC, LinearSVC

from alcore import Project
from alcore.evaluation.metrics import METRICS
from alcore.models import MODELS, make_estimator
from alcore.models.auto import blend
from alcore.models.kernel import MAX_ANCHORS, RIDGE, kernel_ridge
from alcore.models.linear import solve
from alcore.models.trees import forest


def shuffled(load):
    features, labels = load(return_X_y=True)
    order = np.random.default_rng(0).permutation(len(labels))
    return scale(features)[order].astype(np.float32), labels[order]


@pytest.mark.parametrize("rows", [12, 150])
@pytest.mark.parametrize("load", [load_breast_cancer, load_wine])
@pytest.mark.parametrize("hinge", [False, True])
def test_solver_agrees_with_scikit_learn(load, hinge, rows):
    features, labels = (part[:rows] for part in shuffled(load))
    settings = {"fit_intercept": False, "tol": 1e-9, "max_iter": 100_000}
    # A column of ones is a penalised intercept.
    theirs = (LinearSVC if hinge else LogisticRegression)(**settings).fit(np.c_[features, np.ones(rows)], labels)
    assert solve(features, labels, labels.max() + 1, 1.0, hinge) == pytest.approx(theirs.coef_, abs=3e-3)


def test_forest_agrees_with_extra_trees():
    features, labels = shuffled(load_wine)
    ours = forest(features[:60], labels[:60], 3, 0, trees=1000)(features[60:])
    theirs = ExtraTreesClassifier(300, max_features=4, random_state=0).fit(features[:60], labels[:60])
    assert np.abs(ours - theirs.predict_proba(features[60:])).mean() < 0.025


def test_identical_rows_with_different_labels_share_the_vote():
    shares = forest(np.ones((4, 2)), np.array([0, 1, 1, 1]), 2, 0, trees=2000)(np.ones((1, 2)))
    assert shares[0] == pytest.approx([0.25, 0.75], abs=0.04)


def test_kernel_ridge_by_hand():
    """Rows at -1 and 1: the width is sqrt(2), so their kernel value is exp(-sqrt(2))."""
    rows, far = np.array([[-1.0], [1.0]], dtype=np.float32), np.exp(-(2**0.5))
    gap = (1 - far) / (1 - far + RIDGE)
    shares = kernel_ridge(rows, np.array([0, 1]), 2, lambda same: same)(rows)
    assert shares[1, 1] == pytest.approx(1 / (1 + np.exp(-4 * gap)), abs=1e-3)


@pytest.mark.parametrize("name", MODELS)
def test_every_model_learns_and_repeats_itself(name):
    features, labels = shuffled(load_wine)
    first, second = (make_estimator(name)(features[:40], labels[:40], 3, 7)(features[40:]) for _ in range(2))
    assert np.array_equal(first, second)
    assert first.sum(axis=1) == pytest.approx(1, abs=1e-4)
    assert (first.argmax(axis=1) == labels[40:]).mean() > 0.9


@pytest.mark.parametrize("rows", [120, MAX_ANCHORS + 100])
def test_auto_drops_the_line_where_no_line_fits(rows):
    features, labels = make_circles(rows + 300, noise=0.08, factor=0.5, random_state=0)
    features = scale(features).astype(np.float32)
    fitted = blend(features[:rows], labels[:rows], 2, 0)
    assert fitted.weights.get("linear", 0) < 0.05
    assert (fitted(features[rows:]).argmax(axis=1) == labels[rows:]).mean() > 0.95


def test_auto_drops_the_trees_on_a_slanted_line():
    features = np.random.default_rng(0).normal(size=(150, 15)).astype(np.float32)
    shares = blend(features, (features.sum(axis=1) > 0).astype(int), 2, 0).weights
    assert shares["linear"] > 0.4 > 0.1 > shares.get("trees", 0)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "estimator",
    [KNeighborsClassifier(), RidgeClassifier(), LinearDiscriminantAnalysis(), make_pipeline(StandardScaler(), SVC())],
    ids=lambda estimator: type(estimator).__name__,
)
def test_any_scikit_learn_classifier_is_a_model(estimator, clouds, new_project, answer):
    table, truth = clouds(100)
    project = new_project(table, model=estimator)
    answer(project, truth, 40)
    assert project.accuracy().value > 0.7
    assert Project.open(project.path, model=estimator).ask() == project.ask()
    assert Project.open(project.path).labels == project.labels


def test_metrics_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    truth, shares = rng.choice(3, 200, p=[0.6, 0.3, 0.1]), rng.multinomial(10, [0.4, 0.3, 0.3], 200) / 10
    guesses = shares.argmax(axis=1)
    assert {name: metric(truth, np.arange(3), shares) for name, metric in METRICS.items()} == pytest.approx(
        {
            "accuracy": reference.accuracy_score(truth, guesses),
            "balanced-accuracy": reference.balanced_accuracy_score(truth, guesses),
            "macro-f1": reference.f1_score(truth, guesses, average="macro"),
            "auc": reference.roc_auc_score(truth, shares, multi_class="ovr"),
        }
    )
