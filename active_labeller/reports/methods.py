"""What was done in a project, as a paragraph for a paper. Each function adds its sentences only where they are true."""

from collections import Counter
from collections.abc import Callable, Iterator

from active_labeller.features.kinds import BY_NAME, used_columns
from active_labeller.features.kinds.base import ColumnKind, Display
from active_labeller.features.matrix import ModelEmbedder
from active_labeller.reports import guesses
from active_labeller.reports.report import Report
from active_labeller.storage.events import Answer, Verdict
from active_labeller.storage.state import Choices
from active_labeller.titles import MODEL_TITLES, title_of
from active_labeller.wording import counted, listed, were
from alcore.models.auto import blend
from alcore.models.multilabel import MultiLabelEstimator
from alcore.models.scikit_learn import ScikitEstimator
from alcore.models.text import CENTRES
from alcore.strategies.base import COLD_START
from alcore.strategies.registry import STRATEGIES

_MODELS = {
    "logistic": "logistic regression",
    "linear-svm": "a linear support vector machine",
    "svm": "a support vector machine with an RBF kernel",
    "forest": "a forest of extremely randomised trees",
}
_MEMBERS = {
    "linear": "logistic regression",
    "trees": "extremely randomised trees",
    "kernel": "kernel ridge regression",
    "discriminant kernel": "kernel ridge regression on whitened features",
    CENTRES: "a nearest-centroid classifier",
}


def methods(report: Report) -> str:
    return " ".join(sentence for part in PARTS for sentence in part(report))


def model_in_words(report: Report) -> str:
    estimator, weights = report.plain_estimator, report.member_weights
    if report.reads_terms:
        return "a linear support vector machine"
    if isinstance(estimator, MultiLabelEstimator):
        if estimator.estimator is blend:
            return "a kernel ridge regression for all classes, calibrated by leave-one-out scores"
        estimator = estimator.estimator
    if isinstance(estimator, ScikitEstimator):
        return f"scikit-learn's {' '.join(repr(estimator.estimator).split())}"
    if len(weights) > 1:
        members = sorted(weights, key=lambda name: -weights[name])
        return "a weighted blend of " + _and([f"{_MEMBERS.get(name, name)} ({weights[name]:.0%})" for name in members])
    if weights:
        return _MEMBERS.get(name := next(iter(weights)), name)
    return _MODELS.get(name := report.choices.model) or MODEL_TITLES.get(name, MODEL_TITLES["auto"]).title.lower()


def _table(report: Report) -> Iterator[str]:
    names = [f"“{name}”" for name in report.classes.values()]
    classes = f" and {counted(len(names), 'class')} ({listed(names, 10)})" if names else ""
    yield f"We used Active Labeller on a table with {counted(report.rows, 'row')}{classes}."
    if report.state.added:
        yield f"Its rows came from {len(report.file_names)} files in turn ({listed(report.file_names, 12)})."
    if report.several:
        yield "A row could have any number of the classes."
    ways = [f"{were(count)} {way}" for way, count in report.evidence.ways.items()]
    yield f"Of {counted(report.labelled, 'label')}, {_and(ways)}." if ways else "No row was labelled."
    if (people := int(report.team.any(axis=1).sum())) > 1:
        yield f"{people} people shared the work. They taught one model, and divided the rows among them."
    if report.skipped:
        yield f"{were(len(report.skipped), 'row')} skipped."


def _strategies(report: Report) -> Iterator[str]:
    choices, chosen = Choices(), dict[int, str]()
    for event in report.state.active_events:
        choices = event.choices_after(choices)
        if isinstance(event, Answer) and not event.check and event.row in report.state.labels:
            why = event.why or {}
            # Only the releases in which `dqn` was the evolved scorer saved a "q".
            older = "q" in why and choices.strategy == "dqn" and not choices.options.get("policy")
            used = choices.changed({"strategy": "evolved"}) if older else choices
            if "dqn" in why.get("weights", ()) and "q_network" not in why:
                experts = ["evolved" if name == "dqn" else name for name in why["weights"]]
                used = choices.changed({"options": choices.options | {"experts": experts}})
            chosen[event.row] = "an opening search for examples" if why.get(COLD_START) else _strategy(used, report)
    if chosen:
        ways = [f"{count:,} by {way}" for way, count in Counter(chosen.values()).items()]
        how = (
            "one at a time"
            if report.team.empty
            else "one at a time for each person, and unlike the rows that the others were answering"
        )
        yield f"Rows to label were chosen {how}{', for each class in turn' * report.several}: {_and(ways)}."


def _strategy(choices: Choices, report: Report) -> str:
    if (entry := STRATEGIES.get(choices.strategy)) is None:
        return f"the strategy “{choices.strategy}”"
    if choices.options.get("policy"):
        return "a learned policy from a file"
    defaults = entry.defaults(choices.wanted is not None)
    options = {name: value for name, value in (defaults | choices.options).items() if name not in ("policy", "name")}
    said = [
        f"{name}: {', '.join(map(title_of, value)) if isinstance(value, list | tuple) else value}"
        for name, value in options.items()
        if value != defaults.get(name) or name in ("measure", "experts")
    ]
    if entry.stand_in and len(report.classes) > 2 and not report.several:
        said.append(f"{title_of(entry.stand_in)} stood in once the model knew more than two classes")
    return f"the strategy “{title_of(choices.strategy)}”" + f" ({'; '.join(said)})" * bool(said)


def _model(report: Report) -> Iterator[str]:
    if not report.has_model:
        return
    taught = len(report.learner.view.labelled)
    source = (
        f"had {counted(taught, 'label')} to learn from" if taught else "went by the classes' names and descriptions"
    )
    if report.guess_column is None:
        yield f"The final model, {model_in_words(report)}, {source}."
    else:
        own = f", and {model_in_words(report)} that {source}" * bool(taught)
        yield f"The final model combined, by a conditional logit, each row's guess, the guesses for similar rows{own}."
    kinds = Counter(column.kind for column in used_columns(report.data.settings.columns).values())
    columns = [
        f"{counted(count, f'{kind} column')} ({_features(BY_NAME[kind], report)})" for kind, count in kinds.items()
    ]
    if columns:
        yield f"It read {_and(columns)}."
    if left := report.rows - report.labelled:
        duplicates = report.data.duplicates.exist and report.data.duplicates.like(report.evidence.own).sum() > len(
            report.evidence.own
        )
        copied = ", but a duplicate of a labelled row took that row's label" * bool(duplicates)
        yield f"The other {were(left, 'row')} labelled by the model{copied}."


def _features(kind: ColumnKind, report: Report) -> str:
    if kind.has_words and report.reads_terms:
        return "TF-IDF of words, stems and word pairs, with latent topics"
    if kind.to_embed and isinstance(embedder := report.features.embedder, ModelEmbedder):
        return f"{kind.method}, and sentence embeddings from {embedder.model}"
    if kind.display is Display.PICTURE and (model := report.features.picture_model):
        names = report.features.picture_names
        return f"embeddings from {model}" + (f", with the classes' names placed by {names.model}" if names else "")
    return kind.method


def _earlier_audits(report: Report) -> Iterator[str]:
    verdicts = (event for event in report.state.active_events if isinstance(event, Verdict))
    corrected = {event.row for event in verdicts if event.label is not None and not event.kept}
    if earlier := len(corrected.difference(report.state.audited_rows)):
        yield f"In an earlier check of the labels that a model doubted, {were(earlier)} corrected."


def _shares(report: Report) -> Iterator[str]:
    if report.grades and report.grades.unknown:
        yield (
            "The classes' shares were estimated from the model's predictions, corrected by those rows under a "
            "Dirichlet prior from its probabilities, with intervals by stratified prediction-powered inference."
        )


def _opinions(report: Report) -> Iterator[str]:
    if (found := report.agreement) and report.team["second answers"].any():
        yield f"Some rows also went to a second person, who did not see the first answer. {found} {found.basis}"
    elif found:
        others = counted(len(report.colleagues), "other person").replace("persons", "people")
        yield f"A sample was labelled again, without our labels in it, by {others}. {found} {found.basis}"


PARTS: list[Callable[[Report], Iterator[str]]] = [
    _table,
    guesses.methods,
    _strategies,
    _model,
    lambda report: report.goal.accuracy_methods(),
    _shares,
    _opinions,
    _earlier_audits,
    lambda report: report.goal.methods(),
]


def _and(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
