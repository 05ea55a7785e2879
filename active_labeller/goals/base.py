"""The base class of the goals. Other code calls its methods, and never tests which goal it has."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from active_labeller.learning.data import ProjectData
from active_labeller.learning.learner import restore_learner
from active_labeller.learning.moment import Moment
from active_labeller.learning.question import Question, Reply
from active_labeller.learning.reasons import reason_for_query
from active_labeller.storage.events import Answer, Event, Skip
from active_labeller.storage.provenance import Provenance
from active_labeller.storage.state import ProjectState
from active_labeller.titles import title_of
from active_labeller.wording import counted, listed, share_in_words
from alcore.arrays import Floats, Ints
from alcore.estimation.accuracy import Accuracy
from alcore.estimation.search import Recall
from alcore.learner import Learner
from alcore.strategies.registry import STRATEGIES
from alcore.view import no_rows

LAPSED = (
    "So many labels have changed that the earlier check rows are no longer a fair sample of the rows that are left."
)


class Toggle(NamedTuple):
    title: str
    help: str


ONLY_CHECKS = Toggle(
    "Ask only check rows",
    "The Label page then asks only rows that are drawn at random. They make the figures more precise, but do not "
    "teach the model.",
)


class Headline(NamedTuple):
    figure: str
    detail: str


class Advice(NamedTuple):
    # What `Project.advice` returns, such as "reached", and the few words that stand beside the headline.
    state: str
    badge: str
    # What is so, and then the one thing to do next.
    reason: str
    step: str
    # What was done and how it was measured, for quoting in a paper.
    statement: str = ""

    @property
    def text(self) -> str:
        return f"{self.reason} {self.step}"


class Tally(NamedTuple):
    """A running count, charted in place of the learning curve."""

    title: str
    # For each row that was looked at, in order: whether it counts.
    hits: NDArray[np.bool_]
    # The title of the horizontal axis, and the noun for one step along it.
    across: str
    unit: str
    # A template with the fields `hits` and `seen`.
    caption: str
    # What to say while there is nothing to chart. Empty once there is.
    waiting: str
    # The table's size, if random order is drawn beside the count.
    rows: int | None = None


class Goal:
    """A project's goal at one moment: its next question, headline and advice. By default the learner picks the row."""

    title: ClassVar[str]
    # The strategy that it starts with, or None if no strategy chooses its rows.
    strategy: ClassVar[str | None] = "uncertainty"
    # If it has a target: the name of what is measured, the help for the target's field, and the usual target.
    measure: ClassVar[str] = ""
    measure_help: ClassVar[str] = ""
    usual_target: ClassVar[float | None] = None
    asks_check_rows: ClassVar[bool] = False
    # The switch that makes it ask only rows that are drawn at random, if it asks any.
    only_random: ClassVar[Toggle | None] = None
    # What a project must be given before it can have this goal.
    needs_class: ClassVar[bool] = False
    needs_labels: ClassVar[bool] = False
    # How its headline and advice are worked out, for those who ask.
    method: ClassVar[str]
    # What a page says while `prepare` is at work.
    preparing: ClassVar[str] = ""

    def __init__(self, moment: Moment, held: Sequence[Question] | None = None) -> None:
        """In a team, `held` are the questions that other people are answering, and its own is about another row."""
        self.moment, self.data, self.state, self.learner = moment, moment.data, moment.state, moment.learner
        self.held_rows = [question.row for question in held or ()]
        if held is not None:
            self.learner = self.learner.beside([question.row for question in held if not question.check])

    @classmethod
    def menu(cls, state: ProjectState) -> dict[str, str | None]:
        """Its entries in the menu of goals, each with the class that it names."""
        return {cls.title: None}

    @classmethod
    def strategy_in_use(cls, state: ProjectState) -> tuple[str, dict[str, Any]]:
        """The strategy and its options. If that is not installed, the goal's own stands in, so the project opens."""
        name, options = state.choices.strategy, state.choices.options
        known = all(one in STRATEGIES for one in (name, *options.get("experts", ())))
        return (name, options) if known else (cls.first_strategy(), {})

    @classmethod
    def missing_strategy(cls, state: ProjectState) -> str:
        """What to tell the person, if the project's strategy or one of its experts is not here."""
        used = (state.choices.strategy, *state.choices.options.get("experts", ()))
        if not cls.strategy or not (missing := [f"“{name[:60]}”" for name in used if name not in STRATEGIES]):
            return ""
        return (
            f"This project uses the strategy {listed(missing, 3)}, which is not installed here, so "
            f"{title_of(cls.first_strategy())} chooses the rows instead. "
            "To use it again, install it or start the app with --strategy-file."
        )

    @classmethod
    def first_strategy(cls) -> str:
        return cls.strategy or "uncertainty"

    @classmethod
    def candidates(cls, data: ProjectData, state: ProjectState) -> NDArray[np.bool_]:
        """For each row, whether a strategy may ask it."""
        still_open = np.ones(data.settings.rows, dtype=bool)
        still_open[[*state.labels, *state.skipped]] = False
        return still_open

    @classmethod
    def restore_learner(cls, data: ProjectData, state: ProjectState, own_model: Any) -> Learner:
        return restore_learner(data, state, own_model, cls.strategy_in_use(state), cls.candidates(data, state))

    @cached_property
    def question(self) -> Question | None:
        state, view, query = self.state, self.learner.view, self.learner.query
        if query is None:
            return None
        probabilities, likely = {}, []
        if view.model is not None:
            guess = view.probabilities_of(np.array([query.row]))
            probabilities = {state.names[one]: float(p) for one, p in zip(view.model.classes, guess[0], strict=True)}
            likely = [state.names[one] for one in state.label_type.classes(int(view.model.decide(guess)[0][0]))]
        reason = reason_for_query(self.learner, state, self.strategy_in_use(state)[0])
        if self.data.guesses is not None and (guessed := self.data.guesses.labels(state)[query.row]) >= 0:
            reason += f" The imported guess is “{state.naming.of(int(guessed))}”."
        return Question(query.row, state.resolved, False, reason, probabilities, likely=likely)

    def event_for(self, question: Question, reply: Reply) -> Event:
        row, check = question.row, question.check
        if reply.label is None:
            return Skip(row=row, check=check)
        source = "check" if check and reply.source == "person" else reply.source
        return Answer(row=row, check=check, source=source, label=reply.label, new_classes=reply.new_classes)

    def is_resolved(self, row: int, name: str | None) -> bool:
        if name is None:
            return row in self.state.skipped
        return self.state.has_own_label(row) and self.moment.label(row) == name

    def still_asks(self, question: Question) -> bool:
        return not (self.state.has_own_label(question.row) or question.row in self.state.skipped)

    def prepare(self) -> None:
        """Does the slow work that its question and headline need, so that a page can show that it is busy."""

    @property
    def menu_title(self) -> str:
        return self.title

    @property
    def waiting_check_rows(self) -> list[int]:
        return []

    @property
    def check_rows_left(self) -> int:
        return 0 if self.moment.has_answer_key else len(self.waiting_check_rows)

    @property
    def lapsed(self) -> str:
        """Why the check rows that were answered give no figure, or nothing."""
        if not self.moment.evidence.has_checks:
            return ""
        if not self.moment.check_sample.checks:
            return LAPSED
        names = [f"“{file.name}”" for file in self.moment.unmeasured_files]
        return f"The model has not been checked on the rows of {listed(names, 3)} yet." if names else ""

    @property
    def farewell(self) -> tuple[str, str]:
        """What the card says when it has no row."""
        skipped = " You can label the rows that you skipped on the Review page." * bool(self.state.skipped)
        return "No rows are left", f"Download your labelled table from the Export page.{skipped}"

    @property
    def headline(self) -> Headline:
        raise NotImplementedError

    @property
    def remarks(self) -> str:
        """What the headline rests on. Label leaves this out, to save room."""
        return ""

    @property
    def advice(self) -> Advice:
        """Whether to stop, and what to do next."""
        raise NotImplementedError

    @property
    def tally(self) -> Tally | None:
        return None

    @property
    def guesses(self) -> tuple[Ints, Floats] | None:
        """For the export: every row's predicted class, and its probability."""
        return self.moment.guesses

    @property
    def wanted_probabilities(self) -> Floats | None:
        """For every row, if a class is being looked for and the model knows it."""
        return None

    @property
    def recall(self) -> Recall | None:
        return None

    @property
    def accuracy(self) -> Accuracy | None:
        """The model's, on the unlabelled rows."""
        return self.moment.grades.accuracy if self.moment.grades else None

    @property
    def graded(self) -> tuple[Ints, Ints]:
        """The true and the predicted classes of the rows that measure the model."""
        grades = self.moment.grades
        return (grades.truth, grades.guesses) if grades else (no_rows(), no_rows())

    @property
    def graded_row(self) -> str:
        """What to call a random row that grades the model. It is a check row only if a person answers it."""
        return "set-aside row" if self.moment.has_answer_key else "check row"

    @property
    def measured_on(self) -> str:
        return self.graded_row

    @property
    def why_no_accuracy(self) -> str:
        return (
            "Accuracy is measured on rows that are drawn at random, and this goal asks none. To measure it, change the "
            "goal to “Sort every row”."
        )

    @property
    def judged_labels(self) -> dict[int, int]:
        """The labels whose quality Review's list of doubts is about."""
        return self.moment.evidence.own

    def label_source(self, provenance: Provenance) -> str:
        """What the export says of a label."""
        return provenance.label_source

    def accuracy_methods(self) -> Iterator[str]:
        """How the accuracy was measured, for the methods paragraph."""
        if self.learner.view.model is None:
            return
        if (grades := self.moment.grades) is None:
            yield "The model's accuracy was not measured."
            return
        keyed = self.moment.has_answer_key
        how = "with their classes taken from the answer key" if keyed else "labelled without seeing its guess"
        yield (
            f"The model was {self.state.label_type.right} on {grades.right.sum():,} of "
            f"{counted(len(grades.truth), 'row')} drawn at random, withheld from training and {how}."
        )
        if self.state.added:
            yield (
                "Those rows were drawn from each file separately, and used in proportion to its number of unlabelled "
                "rows."
            )
        if grades.unknown:
            models = f"its accuracy on the model-labelled rows at {share_in_words(grades.accuracy)}, and "
            yield (
                f"By a Bayesian calibration of its confidence on those rows, we estimate "
                f"{models * (grades.labelled < grades.rows)}the share of the whole table that is right at "
                f"{share_in_words(grades.export)}, counting our own labels as right."
            )
        if picked := len(self.moment.check_sample.picked) * bool(grades.picked):
            yield (
                f"That interval was widened to allow for {counted(picked, 'row')} that we picked by hand, or may have, "
                "after some of those rows were drawn."
            )

    def methods(self) -> Iterator[str]:
        """The goal's own sentences for the methods paragraph."""
        yield from ()
