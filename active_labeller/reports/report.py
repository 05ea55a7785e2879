"""A project at one moment, with everything that the charts and reports read from it."""

from collections.abc import Collection, Set
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from active_labeller.features.matrix import Features
from active_labeller.goals import goal_named
from active_labeller.goals.auditing import checking_so_far, doubts_table
from active_labeller.goals.base import Advice, Goal, Headline
from active_labeller.goals.checking import AuditProgress
from active_labeller.labels.label_types import NamedLabelType
from active_labeller.learning.asking import search_so_far, strategy_in_use, waiting_check_rows
from active_labeller.learning.class_scores import class_scores
from active_labeller.learning.data import ProjectData
from active_labeller.learning.duplicates import by_duplicates
from active_labeller.learning.grading import grade
from active_labeller.reports.needs_review import in_words
from active_labeller.storage.events import Choose
from active_labeller.storage.snapshot import Snapshot
from active_labeller.storage.state import Choices, ProjectState
from alcore.arrays import Floats, Ints
from alcore.estimation.accuracy import RARE, Accuracy
from alcore.estimation.grades import Grades
from alcore.estimation.search import Search
from alcore.estimation.unsure import Unsure, unsure_rows
from alcore.learner import Learner
from alcore.models.auto import Blend
from alcore.pool import TermPool
from alcore.view import no_rows


@dataclass(frozen=True, eq=False)
class Report:
    """Pages use its properties. Its first three fields are for this package alone."""

    data: ProjectData
    state: ProjectState
    learner: Learner
    # Names the whole history, so it is new after every change by a person, an undo too.
    version: str

    @property
    def classes(self) -> dict[int, str]:
        """By id, in the order of their keys."""
        return self.state.classes

    @property
    def descriptions(self) -> dict[str, str]:
        return self.state.described_classes

    @property
    def features(self) -> Features:
        return self.data.features(self.state.embedded)

    @property
    def counts(self) -> dict[str, int]:
        labels = np.fromiter(self.state.labels.values(), np.int64)
        return {name: int(self.state.label_type.has(labels, one).sum()) for one, name in self.classes.items()}

    @property
    def label_type(self) -> NamedLabelType:
        return self.state.label_type

    @property
    def several(self) -> bool:
        """Whether a row can have several classes."""
        return self.state.label_type.several

    @property
    def labelled(self) -> int:
        return len(self.state.labels)

    @property
    def accepted(self) -> int:
        """How many of the labels are the model's guesses, accepted in bulk."""
        return len(self.state.accepted)

    @property
    def rows(self) -> int:
        return self.data.settings.rows

    @property
    def skipped(self) -> Set[int]:
        return self.state.skipped

    @property
    def verdicts(self) -> Collection[int]:
        """The doubtful labels that were kept, corrected or passed over on the card."""
        return self.state.verdicts.keys()

    def knows(self, answer: str) -> bool:
        """Whether it names only classes that there are."""
        return {name.strip() for name in self.state.label_type.names_in(answer)} <= set(self.classes.values())

    def label(self, row: int) -> str | None:
        return self.state.naming.of(self.state.labels[row]) if row in self.state.labels else None

    @property
    def colleagues(self) -> list[str]:
        """Those whose opinions have been brought in."""
        return list(self.state.opinions)

    @property
    def settled(self) -> Set[int]:
        """The disagreements that were settled or passed over on the card."""
        return self.state.settled

    def note(self, row: int) -> str:
        return self.state.notes.get(row, "")

    def cells(self, row: int) -> list[tuple[str, str, str]]:
        """Each column's name, its text in this row, and its kind."""
        cells = self.data.row(row)
        return [(name, cells[name], column.kind) for name, column in self.data.settings.columns.items()]

    @property
    def choices(self) -> Choices:
        """With the strategy that is really in use."""
        strategy, options = strategy_in_use(self.state)
        return replace(self.state.choices, strategy=strategy, options=options)

    @property
    def goal(self) -> Goal:
        return goal_named(self.state.choices.goal)

    @cached_property
    def search(self) -> Search | None:
        """How the search stands, if a class is being looked for."""
        return search_so_far(self.state, self.rows)

    @cached_property
    def checking(self) -> AuditProgress | None:
        """How the check of the labels stands, if that is the goal."""
        return checking_so_far(self.data, self.state, self.learner.view) if self.goal.audits else None

    @property
    def target(self) -> float | None:
        return self.state.choices.target

    @property
    def questions_resolved(self) -> int:
        return self.state.resolved

    @property
    def changes(self) -> int:
        """How many can be undone."""
        return len(self.state.changes)

    @property
    def last_change(self) -> str:
        """What Undo would take back, or nothing."""
        made = (event for event in reversed(self.state.active_events) if not event.automatic)
        return next(made).summary(self.state.naming)

    @property
    def has_answer_key(self) -> bool:
        return self.data.settings.answer_key is not None

    @property
    def asks_check_rows(self) -> bool:
        return self.goal.checks and bool(self.data.settings.check_every)

    @property
    def is_sample(self) -> bool:
        """Whether this is a colleague's sample, in which no row teaches."""
        return len(self.data.settings.holdout) == self.rows

    @property
    def can_measure(self) -> bool:
        return bool(self.data.settings.holdout)

    @property
    def measured_on(self) -> str:
        return "given label" if self.goal.audits else "held-out row" if self.has_answer_key else "check row"

    @property
    def check_rows_left(self) -> int:
        return 0 if self.has_answer_key else len(waiting_check_rows(self.data, self.state))

    @property
    def asks_only_checks(self) -> bool:
        return self.state.choices.check_every == 1 and self.check_rows_left > 0

    @property
    def can_teach(self) -> bool:
        """Whether a strategy has any row left to ask."""
        return bool(self.learner.view.open.any())

    @property
    def has_model(self) -> bool:
        return self.learner.view.model is not None

    @property
    def can_rank(self) -> bool:
        return self.learner.view.wanted_probabilities is not None

    @property
    def reads_terms(self) -> bool:
        return isinstance(self.learner.view.pool, TermPool)

    @property
    def unknown_classes(self) -> list[str]:
        """Those that the model cannot predict yet."""
        model = self.learner.view.model
        return [name for label, name in self.classes.items() if model and label not in model.classes]

    @property
    def member_weights(self) -> dict[str, float]:
        """Empty unless the model is a blend."""
        model = self.learner.view.model
        return model.probabilities.weights if model and isinstance(model.probabilities, Blend) else {}

    @property
    def headline(self) -> Headline:
        return self.goal.headline(self)

    @cached_property
    def advice(self) -> Advice | None:
        return self.goal.advice(self)

    @cached_property
    def grades(self) -> Grades | None:
        return grade(self.data, self.state, self.learner.view)

    @property
    def graded(self) -> tuple[Ints, Ints]:
        """The true and the predicted classes of the rows that measure the model."""
        if self.checking:
            return self.checking.audit.labels, self.checking.audit.suggestion
        return (self.grades.truth, self.grades.guesses) if self.grades else (no_rows(), no_rows())

    @property
    def accuracy(self) -> Accuracy | None:
        """The model's, on the unlabelled rows. The headline and the curve count the labelled rows too."""
        return self.checking.accuracy if self.checking else self.grades.accuracy if self.grades else None

    @cached_property
    def guesses(self) -> tuple[Ints, Floats] | None:
        """Every row's predicted class and its probability, once there is a model. A labelled twin overrules it."""
        model, duplicates = self.learner.view.model, self.data.duplicates
        guessed = model.guess(self.learner.view.pool.inputs) if model else None
        if guessed is None or not duplicates.exist:
            return guessed
        # A check row has no say over rows that only look like it, or it would grade its own guess.
        labels, silent = (
            self.state.labels,
            self.state.accepted | (set() if duplicates.copies else self.state.check_rows),
        )
        votes, share = duplicates.votes({row: label for row, label in labels.items() if row not in silent})
        votes[list(labels)] = -1
        return by_duplicates(*guessed, votes, share, duplicates.copies)

    @cached_property
    def unsure(self) -> Unsure:
        """The rows that an export flags for review, and the accuracy of the model's others."""
        unlabelled, skipped = np.ones(self.rows, bool), np.zeros(self.rows, bool)
        unlabelled[list(self.state.labels)], skipped[list(self.skipped)] = False, True
        unlabelled[list(self.state.accepted)] = True
        guesses = self.guesses if unlabelled.any() else None
        return unsure_rows(guesses[1] if guesses else None, unlabelled, skipped, self.grades)

    @property
    def needs_review(self) -> str:
        return in_words(self.unsure, self.measured_on if self.goal.checks else None)

    @cached_property
    def curve(self) -> pd.DataFrame:
        """The share of the export that was right at every model so far, by every row whose class is known by now."""
        if self.grades is None or not self.state.refits:
            return pd.DataFrame(columns=["labels", "value", "low", "high"])
        return self.grades.curve(
            self.steps, self.holdout_predictions, np.array([one.accepted for one in self.state.refits])
        )

    @property
    def steps(self) -> list[int]:
        """How many rows were labelled at each model."""
        return [refit.labels for refit in self.state.refits]

    @property
    def two_sided(self) -> bool:
        """Whether every row is one or the other of two classes."""
        return len(self.state.classes) == 2 and not self.several

    @property
    def states(self) -> Floats:
        """Each model's 30 sorted scores: the first class's probability, or else that of its guess."""
        scores = np.array([snapshot.confidence for snapshot in self._snapshots])
        if self.two_sided:
            likeliest = self._current(np.array([snapshot.likeliest for snapshot in self._snapshots]))
            scores = np.where(likeliest == min(self.state.classes), scores, 1 - scores)
        return np.sort(scores, axis=1)

    @property
    def expert_steps(self) -> list[dict]:
        """For each row that an ensemble chose: labels, expert, weights and restarted.

        Only the latest ensemble's unbroken run, or the chart would bridge rows that another strategy chose.
        """
        steps, broken = list[dict](), False
        for at, event, _ in self.state.refits:
            broken |= isinstance(event, Choose) and "strategy" in event.changes
            if step := event.ensemble_step():
                steps, broken = [] if broken else steps, False
                steps.append(step | {"labels": at})
        return steps

    @property
    def switches(self) -> list[tuple[int, str]]:
        """Where the strategy or the model was changed, and to what."""
        return [(labels, mark) for labels, event, _ in self.state.refits if (mark := event.chart_mark())]

    @property
    def confusion(self) -> pd.DataFrame:
        """True classes down, predicted classes across. Only where a row has one class."""
        counts = np.zeros((len(self.state.names),) * 2, dtype=int)
        np.add.at(counts, self.graded, 1)
        labels, names = list(self.state.classes), list(self.state.classes.values())
        return pd.DataFrame(counts[np.ix_(labels, labels)], names, names)

    @property
    def mistakes(self) -> pd.DataFrame:
        truth, guesses = map(self.state.naming.of_each, self.graded)
        pairs = pd.DataFrame({"really": truth, "the model says": guesses})
        return pairs[self.graded[0] != self.graded[1]].value_counts().rename("rows").reset_index()

    @property
    def class_report(self) -> pd.DataFrame:
        scores = class_scores(*self.graded, list(self.classes), self.state.label_type)
        return scores.assign(too_rare=scores["rows"] < RARE).set_axis(list(self.classes.values()))

    @cached_property
    def doubts(self) -> pd.DataFrame:
        """By row, the most doubtful first: label, belief (the model's probability for it) and suggestion."""
        return doubts_table(self.data, self.state, self.learner.view)

    @cached_property
    def conflicts(self) -> Ints:
        """The rows that are identical to a row with another label, twins together."""
        return self.data.duplicates.conflicts(self.state.labels) if self.data.duplicates.exist else no_rows()

    def _current(self, labels: Ints) -> Ints:
        if not self.state.merged_into:
            return labels
        codes, distinct = pd.factorize(labels.ravel())
        return np.array([self.state.current_label(label) for label in distinct.tolist()])[codes].reshape(labels.shape)

    @cached_property
    def _snapshots(self) -> list[Snapshot]:
        return [Snapshot.unpack(refit.event.snapshot, self.state.label_type) for refit in self.state.refits]

    @cached_property
    def holdout_predictions(self) -> Ints:
        """A row for each model so far."""
        return self._current(np.array([snapshot.predictions for snapshot in self._snapshots]))
