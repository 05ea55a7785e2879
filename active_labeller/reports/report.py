"""A project at one moment, with everything that the charts and reports read from it."""

from collections.abc import Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from active_labeller.features.kinds import kind_of, shown_columns
from active_labeller.features.kinds.base import Display
from active_labeller.features.matrix import Features
from active_labeller.features.pictures import Picture
from active_labeller.goals import GOALS, goal_named
from active_labeller.goals.base import Advice, Goal, Headline, Toggle
from active_labeller.labels.answers import Names
from active_labeller.labels.label_types import NamedLabelType
from active_labeller.learning.class_scores import class_scores
from active_labeller.learning.data import ProjectData
from active_labeller.learning.doubts import doubts_table
from active_labeller.learning.evidence import Evidence
from active_labeller.learning.guess_column import GuessReader
from active_labeller.learning.guess_grades import guess_accuracy
from active_labeller.learning.moment import Moment
from active_labeller.learning.question import Asker, Question
from active_labeller.people.agreement import Agreement
from active_labeller.people.disagreements import Disagreements, agreement_of, open_disagreements, skipped_disagreements
from active_labeller.people.members import members, tally
from active_labeller.people.second_answers import SecondAnswers
from active_labeller.reports.needs_review import in_words
from active_labeller.storage.events import Choose, Undo
from active_labeller.storage.state import Choices, ProjectState
from active_labeller.wording import counted
from alcore.arrays import Floats, Ints
from alcore.estimation.accuracy import RARE, Accuracy
from alcore.estimation.grades import Grades
from alcore.estimation.unsure import Unsure, unsure_rows
from alcore.learner import Learner
from alcore.models.auto import Blend
from alcore.models.base import Estimator, InformedEstimator
from alcore.models.guesses import GuessBlend, Stack
from alcore.view import no_rows


class Cell(NamedTuple):
    column: str
    text: str
    display: Display


class UndoState(NamedTuple):
    """What Undo and Redo would do for one person."""

    # How many changes they can undo, and what Undo and Redo would do, or nothing.
    changes: int
    to_undo: str
    to_redo: str
    # What they did last, such as "Undone: row 7 as spam".
    status: str


@dataclass(frozen=True, eq=False)
class Report:
    """Pages use its properties, but not `moment`, `data`, `state`, `evidence` and `learner`."""

    moment: Moment
    # A checksum of the user's changes, so it is new after each of them, an undo too.
    version: str

    @property
    def data(self) -> ProjectData:
        return self.moment.data

    @property
    def state(self) -> ProjectState:
        return self.moment.state

    @property
    def evidence(self) -> Evidence:
        return self.moment.evidence

    @property
    def learner(self) -> Learner:
        return self.moment.learner

    @cached_property
    def goal(self) -> Goal:
        return goal_named(self.state.choices.goal)(self.moment)

    @cached_property
    def asker(self) -> Asker:
        """Whoever asks the next question. A skipped disagreement comes back last, and only after another answer."""
        askers: list[Asker] = [Disagreements(self.moment), self.goal, Disagreements(self.moment, put_off_for=1)]
        return next((asker for asker in askers if asker.question), self.goal)

    @property
    def question(self) -> Question | None:
        return self.asker.question

    def is_resolved(self, row: int, name: str | None, disputed: bool) -> bool:
        """Whether a question about this row has had this answer or, with None, has been skipped."""
        if not disputed and SecondAnswers(self.moment, None).is_resolved(row, name):
            return True
        return (Disagreements(self.moment) if disputed else self.goal).is_resolved(row, name)

    @property
    def goal_menu(self) -> dict[str, tuple[str, str | None]]:
        """By its title: each goal that could be set, and the class that it names."""
        goals = sorted(GOALS.items(), key=lambda pair: pair[1].needs_class)
        return {title: (key, name) for key, goal in goals for title, name in goal.menu(self.state).items()}

    @property
    def wanted(self) -> str | None:
        """The class that is being looked for, if any."""
        return None if self.state.wanted is None else self.state.names[self.state.wanted]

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
        return self.state.guessed

    @property
    def rows(self) -> int:
        return self.data.settings.rows

    @property
    def skipped(self) -> Set[int]:
        return self.state.skipped

    def knows(self, answer: str) -> bool:
        """Whether it names only classes that there are."""
        return {name.strip() for name in self.state.label_type.names_in(answer)} <= set(self.classes.values())

    def label(self, row: int) -> str | None:
        return self.moment.label(row)

    def is_guess(self, row: int) -> bool:
        """Whether its label is a guess of the model's that was accepted."""
        return row in self.evidence.accepted

    @property
    def colleagues(self) -> list[str]:
        """Those besides the owner who have answered a row that another has answered too."""
        return list(self.state.opinions)

    def note(self, row: int) -> str:
        return self.state.notes.get(row, "")

    def cells(self, row: int) -> list[Cell]:
        """Those that a person can read, in the order of the table's columns."""
        cells, columns = self.data.row(row), shown_columns(self.data.settings.columns)
        kinds = {name: kind_of(column) for name, column in columns.items()}
        return [Cell(name, kind.caption(cells[name]), kind.display) for name, kind in kinds.items()]

    @property
    def has_pictures(self) -> bool:
        return bool(self.data.pictures.shape[1])

    def picture(self, row: int, column: str | None = None) -> Picture:
        """By default, that of the first column of pictures."""
        pictures = self.data.pictures
        return pictures[pictures.columns[0] if column is None else column].iat[row]

    def card_cells(self, row: int) -> list[Cell]:
        """In the order in which a person reads them."""
        return sorted(self.cells(row), key=lambda cell: list(Display).index(cell.display))

    @property
    def choices(self) -> Choices:
        """With the strategy that is really in use."""
        strategy, options = self.goal.strategy_in_use(self.state)
        return replace(self.state.choices, strategy=strategy, options=options)

    @property
    def missing_strategy(self) -> str:
        return self.goal.missing_strategy(self.state)

    @property
    def target(self) -> float | None:
        return self.state.choices.target

    @property
    def questions_resolved(self) -> int:
        return self.state.resolved

    def undo_state(self, person: str | None = None) -> UndoState:
        state = self.state
        places, undone = state.changes_by(person), state.undone_by(person)
        to_undo = state.active_events[places[-1]].summary(state.naming) if places else ""
        to_redo = undone.summary(Names(state.names + (undone.new_classes or []), self.label_type)) if undone else ""
        verb = state.last_verbs.get(person, "")
        change = to_redo if verb == Undo.verb else to_undo
        return UndoState(len(places), to_undo, to_redo, change and f"{verb}: {change}")

    @property
    def changes(self) -> int:
        return self.undo_state().changes

    @property
    def last_change(self) -> str:
        return self.undo_state().to_undo

    @property
    def undone_change(self) -> str:
        return self.undo_state().to_redo

    @property
    def status(self) -> str:
        return self.undo_state().status

    @property
    def members(self) -> list[str]:
        return members(self.state)

    @cached_property
    def team(self) -> pd.DataFrame:
        """Each person's counts. Empty unless someone besides the owner has answered."""
        return tally(self.state)

    @property
    def second_answers_waiting(self) -> int:
        return len(self.state.to_repeat)

    @property
    def has_answer_key(self) -> bool:
        return self.moment.has_answer_key

    @property
    def only_random(self) -> Toggle | None:
        """The switch that has only random rows asked, if this project can ask any."""
        return self.goal.only_random if self.data.settings.check_every or self.goal.needs_labels else None

    @property
    def is_sample(self) -> bool:
        """Whether this is a colleague's sample, in which no row teaches."""
        return len(self.data.settings.holdout) == self.rows

    @property
    def has_model(self) -> bool:
        return self.learner.view.model is not None

    @property
    def can_rank(self) -> bool:
        return self.learner.view.wanted_probabilities is not None

    @property
    def reads_terms(self) -> bool:
        return self.learner.view.pool.reads_terms

    @property
    def unknown_classes(self) -> list[str]:
        """Those that the model cannot predict yet."""
        model = self.learner.view.model
        return [name for label, name in self.classes.items() if model and label not in model.classes]

    @property
    def member_weights(self) -> dict[str, float]:
        """Of the model that learns from the labels alone. Empty unless that is a blend."""
        model = self.learner.view.model
        model = model.probabilities.base if model and isinstance(model.probabilities, Stack) else model
        return model.probabilities.weights if model and isinstance(model.probabilities, Blend) else {}

    @property
    def headline(self) -> Headline:
        return self.goal.headline

    @property
    def advice(self) -> Advice:
        return self.goal.advice

    @property
    def accuracy(self) -> Accuracy | None:
        """The model's, on the unlabelled rows. The headline and the curve count the labelled rows too."""
        return self.goal.accuracy

    @property
    def measured_on(self) -> str:
        return self.goal.measured_on

    @property
    def grades(self) -> Grades | None:
        return self.moment.grades

    @property
    def guesses(self) -> tuple[Ints, Floats] | None:
        return self.goal.guesses

    @property
    def guess_column(self) -> str | None:
        """The name of the column that holds a machine's guesses, if there is one."""
        return self.data.settings.guesses

    @property
    def guess_labels(self) -> Ints:
        """What that column says of every row. Below zero where it names no class."""
        assert self.data.guesses is not None
        return self.data.guesses.labels(self.state)

    @property
    def plain_estimator(self) -> Estimator | InformedEstimator:
        """The one that learns from the labels alone, without that column."""
        estimator = self.learner.view.estimator
        return estimator.base if isinstance(estimator, GuessBlend) else estimator

    @property
    def guess_reader(self) -> GuessReader | None:
        return GuessReader.of(self.guess_column, self.state, self.learner.view.pool)

    @cached_property
    def guess_accuracy(self) -> Accuracy | None:
        return None if self.guess_column is None else guess_accuracy(self.moment, self.guess_labels)

    @cached_property
    def agreement(self) -> Agreement | None:
        return agreement_of(self.moment)

    @property
    def disagreements_left(self) -> int:
        return len(open_disagreements(self.state))

    @property
    def disagreements_skipped(self) -> int:
        return len(skipped_disagreements(self.state))

    @property
    def farewell(self) -> tuple[str, str]:
        """What the card says when it has no row."""
        title, text = self.goal.farewell
        if skipped := self.disagreements_skipped:
            text += f" You skipped {counted(skipped, 'disagreement')}, which Progress offers under Second opinion."
        return title, text

    @cached_property
    def unsure(self) -> Unsure:
        """The rows that an export flags for review, and the accuracy of the model's others."""
        unlabelled, skipped = np.ones(self.rows, bool), np.zeros(self.rows, bool)
        unlabelled[list(self.state.labels)], skipped[list(self.skipped)] = False, True
        unlabelled[list(self.evidence.accepted)] = True
        guesses = self.guesses if unlabelled.any() else None
        return unsure_rows(guesses[1] if guesses else None, unlabelled, skipped, self.grades)

    @property
    def needs_review(self) -> str:
        goal = self.goal
        return in_words(self.unsure, goal.measured_on if goal.asks_check_rows else None, goal.check_rows_left)

    @property
    def curve(self) -> pd.DataFrame:
        return self.moment.curve

    def has_model_of(self, other: "Report") -> bool:
        return self.learner is other.learner

    @property
    def file_names(self) -> list[str]:
        return [file.name for file in self.data.files]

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
        scores = np.array([snapshot.confidence for snapshot in self.moment.snapshots])
        if self.two_sided:
            likeliest = self.moment.current_labels(np.array([snapshot.likeliest for snapshot in self.moment.snapshots]))
            scores = np.where(likeliest == min(self.state.classes), scores, 1 - scores)
        return np.sort(scores, axis=1)

    @property
    def expert_steps(self) -> list[dict]:
        """For each row that an ensemble chose: labels, expert, weights and restarted.

        Only the latest ensemble's unbroken run, or the chart would bridge rows that another strategy chose.
        """
        steps, broken = list[dict](), False
        for at, event, *_ in self.state.refits:
            broken |= isinstance(event, Choose) and "strategy" in event.changes
            if step := event.ensemble_step():
                steps, broken = [] if broken else steps, False
                steps.append(step | {"labels": at})
        return steps

    @property
    def experts_retired(self) -> bool:
        """Whether another strategy has been chosen since the last of `expert_steps`."""
        for _, event, *_ in reversed(self.state.refits):
            if event.ensemble_step():
                return False
            if isinstance(event, Choose) and "strategy" in event.changes:
                return True
        return False

    @property
    def switches(self) -> list[tuple[int, str]]:
        """Where the strategy or the model was changed, and to what."""
        return [(labels, mark) for labels, event, *_ in self.state.refits if (mark := event.chart_mark())]

    @property
    def confusion(self) -> pd.DataFrame:
        """True classes down, predicted classes across. Only where a row has one class."""
        counts = np.zeros((len(self.state.names),) * 2, dtype=int)
        np.add.at(counts, self.goal.graded, 1)
        labels, names = list(self.state.classes), list(self.state.classes.values())
        return pd.DataFrame(counts[np.ix_(labels, labels)], names, names)

    @property
    def mistakes(self) -> pd.DataFrame:
        truth, guesses = map(self.state.naming.of_each, self.goal.graded)
        pairs = pd.DataFrame({"true class": truth, "the model's guess": guesses})
        return pairs[self.goal.graded[0] != self.goal.graded[1]].value_counts().rename("rows").reset_index()

    @property
    def class_report(self) -> pd.DataFrame:
        scores = class_scores(*self.goal.graded, list(self.classes), self.state.label_type)
        return scores.assign(too_rare=scores["rows"] < RARE).set_axis(list(self.classes.values()))

    @cached_property
    def doubts(self) -> pd.DataFrame:
        """By row, the most doubtful first: label, belief (the model's probability for it) and suggestion."""
        return doubts_table(self.moment, self.moment.label_quality(self.goal.judged_labels))

    @cached_property
    def conflicts(self) -> Ints:
        """The rows that are identical to a row with another label, duplicates together."""
        return self.data.duplicates.conflicts(self.evidence.own) if self.data.duplicates.exist else no_rows()
