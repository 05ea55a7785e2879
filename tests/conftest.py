import gc
import inspect
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, settings

from active_labeller.features import bert, hub
from active_labeller.features.embeddings import DEFAULT_MODEL
from alcore import Project, read_table
from alcore.errors import InputError
from alcore.evaluation.parallel import use_one_thread
from alcore.models import make_estimator
from alcore.pool import Pool
from alcore.view import View

SAMPLE_DATA = Path(__file__).parent.parent / "sample_data"
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
use_one_thread()


def names_in(code):
    return set(code.co_names).union(*(names_in(inner) for inner in code.co_consts if inspect.iscode(inner)))


def starts_a_process(function, helpers=True):
    """Whether it names `subprocess`, itself or in a helper that it calls."""
    if not inspect.isfunction(function):
        return False
    names = names_in(function.__code__)
    return "subprocess" in names or (
        helpers and any(starts_a_process(function.__globals__.get(name), helpers=False) for name in names)
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks the slow tests by what they do, so that nobody has to keep a list."""
    seen = set()
    for item in items:
        function, test = getattr(item, "obj", None), item.nodeid.partition("[")[0]
        # Every case there trains models, so the first stands for the rest.
        further_case = test in seen and item.path.parent.name in ("project", "strategies")
        seen.add(test)
        generated = getattr(function, "is_hypothesis_test", False)
        if further_case or generated or starts_a_process(function) or "real_model" in getattr(item, "fixturenames", ()):
            item.add_marker("slow")


def pytest_collection_finish():
    # Each full garbage collection would walk through all the libraries again.
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ALCORE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True, scope="session")
def own_secrets(tmp_path_factory):
    """Invitations are kept outside the home folder, and those of the tests must not end up among the user's."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(scope="session")
def sample_data():
    return SAMPLE_DATA


@pytest.fixture(scope="session")
def real_model():
    """The default embedding model's name, once it is on disk."""
    try:
        hub.fetch(DEFAULT_MODEL, bert.FILES, lambda _: None)
    except InputError as error:
        pytest.skip(f"Not tested with the real model. {error}")
    return DEFAULT_MODEL


@pytest.fixture(scope="session")
def faults():
    return Path(__file__).parent / "fixtures" / "faults"


@pytest.fixture(scope="session")
def penguin_table():
    return read_table(SAMPLE_DATA / "penguins.csv")


@pytest.fixture(scope="session")
def clouds():
    """Makes a table of overlapping clouds, and its hidden class names."""

    def make(rows=60, classes=2, seed=0):
        rng, labels = np.random.default_rng(seed), np.arange(rows) % classes
        points = rng.normal(size=(rows, 2)) + 2 * np.column_stack([np.cos(2.1 * labels), np.sin(2.1 * labels)])
        return read_table(pd.DataFrame(points.round(3), columns=["x", "y"])), [f"c{label}" for label in labels]

    return make


@pytest.fixture
def new_project(tmp_path):
    def make(table, **settings):
        return Project.create(tmp_path / f"{len(list(tmp_path.glob('*.alcore')))}.alcore", table, **settings)

    return make


@pytest.fixture(scope="session")
def answer():
    """Answers so many questions truthfully, and returns their rows."""

    def run(project, truth, count):
        rows = []
        while len(rows) < count and (question := project.ask()):
            project.answer(question, truth[question.row])
            rows.append(question.row)
        return rows

    return run


@pytest.fixture(scope="session")
def view_of():
    """A view in which the first rows have the given labels. `predictor` replaces the model."""

    def make(features, labels, predictor=None, seed=0):
        features = np.array(features, dtype=np.float32).reshape(len(features), -1)
        estimator = (lambda *_: predictor) if predictor else make_estimator("logistic")
        pool, rows = Pool(features, seed, features[np.arange(30) % len(features)]), np.arange(len(labels))
        return View(
            pool, estimator, np.arange(len(features)) >= len(labels), rows, np.array(labels), np.zeros(len(rows))
        )

    return make
