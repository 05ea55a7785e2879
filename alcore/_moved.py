"""Keeps old import paths and old pickles working, by mapping each released name to where it is now.

New pickles refer to our classes and functions by these released names too. So to move or rename one, change only its
entry here.
"""

import sys
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# Released module (without "alcore.") -> (current module, its names). "Old>New" marks a name that has changed.
_MODULES = {
    # The public objects, and the types of their results.
    "cli": ("active_labeller.cli", "main"),
    "io.read": ("active_labeller.tables.read", "read_table"),
    "io.table": ("active_labeller.tables.table", "Table"),
    "project.project": ("active_labeller.project.project", "Project"),
    "project.asking": ("active_labeller.learning.question", "Question"),
    "simulation.comparison": ("active_labeller.comparisons.comparison", "compare"),
    "goals.estimates": ("alcore.estimation.accuracy", "Accuracy"),
    "goals.search": ("alcore.estimation.search", "Recall"),
    "goals.agreement": ("active_labeller.people.agreement", "Agreement Estimate"),
    "errors": ("active_labeller.errors", "StaleError DamagedError ReplacedError"),
    # What a pickled classifier holds.
    "features.column": ("active_labeller.features.column", "Column"),
    "features.encoder": ("active_labeller.features.encoder", "Encoder JoinedParts"),
    "features.features": ("active_labeller.features.matrix", "Features ModelEmbedder"),
    "features.kinds.base": ("active_labeller.features.kinds.base", "Scale>ZScores"),
    "features.kinds.category": ("active_labeller.features.kinds.category", "_Category"),
    "features.kinds.date": ("active_labeller.features.kinds.date", "_Date"),
    "features.kinds.number": ("active_labeller.features.kinds.number", "_Number"),
    "features.kinds.text": ("active_labeller.features.kinds.text", "TfIdf NewWords"),
    "features.kinds.vector": ("active_labeller.features.kinds.vector", "ShortVectors VectorReader"),
    "features.picture_vectors": ("active_labeller.features.picture_vectors", "PictureEmbedder pixels"),
    "features.smoothed": ("active_labeller.features.smoothed", "Smoothed"),
    "features.meaning": ("active_labeller.features.meaning", "Meaning"),
    "features.term_features": ("active_labeller.features.term_features", "TermFeatures"),
    "features.terms": ("active_labeller.features.terms", "Terms _Vocabulary"),
    "features.text": ("active_labeller.features.tf_idf", "TextVectors WordVectors _Terms"),
    "project.guess_column": ("active_labeller.learning.guess_column", "GuessReader"),
    "project.answers": ("active_labeller.labels.answers", "Names"),
    "project.classifier": (
        "active_labeller.project.classifier",
        "Classifier Recipe SeveralClassifier>MultiLabelClassifier",
    ),
    "targets": ("active_labeller.labels.label_types", "Target>NamedLabelType SeveralClasses>NamedMultiLabel"),
    "models.finder": ("alcore.models.ranker", "Chances>RankerPredictor Finder>RelevanceRanker Scale _Ranking"),
    "models.scikit": ("alcore.models.scikit_learn", "ScikitTrainer>ScikitEstimator _probabilities rbf_svm"),
    "models.several": (
        "alcore.models.multilabel",
        "EachClass>MultiLabelEstimator SeveralModel>MultiLabelModel _side_by_side",
    ),
    # These modules still exist, so released pickles look in them directly. Leave these names where they are.
    "models.auto": ("alcore.models.auto", "Blend blend"),
    "models.base": ("alcore.models.base", "Model"),
    "models.centres": ("alcore.models.centres", "_predict"),
    "models.guess_columns": ("alcore.models.guess_columns", "GuessColumns"),
    "models.guesses": ("alcore.models.guesses", "Scorer Stack WantedScorer"),
    "models.joint": ("alcore.models.joint", "Joint Space"),
    "models.kernel": ("alcore.models.kernel", "_predict _whitened"),
    "models.linear": ("alcore.models.linear", "_predict linear_svm logistic"),
    "models.text": ("alcore.models.text", "TextBlend _in_places _on_directions"),
    "models.trees": ("alcore.models.trees", "Forest forest"),
}
# For a released class, the attributes that have another name now.
RENAMED_ATTRIBUTES = {
    "models.several.EachClass": {"trainer": "estimator"},
    "project.classifier.Recipe": {"trainer": "estimator"},
    "project.answers.Names": {"target": "label_type"},
}
# Each released name, with its module and name now.
HOMES = {
    f"{old}.{name.split('>')[0]}": (new, name.split(">")[-1])
    for old, (new, names) in _MODULES.items()
    for name in names.split()
}


def find(released: str) -> Any:
    module, name = HOMES[released]
    return getattr(import_module(module), name)


def restore(instance: object, released: str, state: dict[str, Any]) -> None:
    """Sets an empty instance's attributes from a pickled state, renaming those that have changed since."""
    renamed = RENAMED_ATTRIBUTES.get(released, {})
    vars(instance).update({renamed.get(name, name): value for name, value in state.items()})


@cache
def _for_released_pickles(released: str) -> Any:
    """The object that a released name stands for.

    If it is a class whose attributes were renamed, this returns a subclass that renames them on unpickling, and then
    turns the instance into the real class.
    """
    if released not in RENAMED_ATTRIBUTES:
        return find(released)

    def load(instance: object, state: dict[str, Any]) -> None:
        object.__setattr__(instance, "__class__", find(released))
        restore(instance, released, state)

    return type(released, (find(released),), {"__setstate__": load})


class _MovedModules(Loader):
    """An import hook for modules that have moved. It is last in `sys.meta_path`, so real modules come first."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        known = name.startswith("alcore.") and any(f"alcore.{one}.".startswith(f"{name}.") for one in _MODULES)
        return ModuleSpec(name, self, is_package=True) if known else None

    def exec_module(self, module: ModuleType) -> None:
        def attribute(name: str) -> Any:
            if (released := f"{module.__name__.removeprefix('alcore.')}.{name}") not in HOMES:
                raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
            return _for_released_pickles(released)

        vars(module)["__getattr__"] = attribute


def install() -> None:
    sys.meta_path.append(_MovedModules())
