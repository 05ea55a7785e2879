"""What a project's events add up to: its labels, classes, choices and the history behind its charts."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any, NamedTuple

from active_labeller.errors import newer
from active_labeller.labels.answers import Names
from active_labeller.labels.label_types import SINGLE_LABEL, NamedLabelType
from active_labeller.storage.provenance import Check, Provenance, Selection, Source


@dataclass(frozen=True)
class Choices:
    """What the user may change at any time. A new field's default is what older files meant."""

    strategy: str = "uncertainty"
    options: dict[str, Any] = field(default_factory=dict)
    model: str = "auto"
    check_every: int = 5
    target: float | None = None
    goal: str = "sort"
    # The id of the class that is being looked for.
    wanted: int | None = None
    # In a team, the share of the answered rows that also go to a second person.
    overlap: float = 0.0

    def changed(self, changes: dict[str, Any]) -> "Choices":
        if unknown := sorted(set(changes) - set(vars(self))):
            raise newer(f"a setting {unknown[0]!r}")
        return replace(self, **changes)


class Embedded(IntEnum):
    """Which embeddings a project's features hold."""

    NO = 0
    YES = 1
    # Those of a quicker model, which serve until the project's own are ready.
    QUICK = 2


class Refit(NamedTuple):
    """A moment at which the model changed."""

    labels: int
    event: Any
    accepted: int = 0
    # How many files the table was made of then.
    files: int = 1


class Undone(NamedTuple):
    event: Any
    # How many events stood once it was undone and, if others had followed it, where it had stood.
    place: int
    withdrawn_from: int | None = None


class Audited(NamedTuple):
    # Whether the row was drawn at random, instead of being doubted by the model.
    random: bool
    at: int


@dataclass
class ProjectState:
    # A class's id is its place here. Ids only grow: a merged class keeps its place.
    names: list[str] = field(default_factory=list)
    # Every name that a class has had, with the first class to have had it. Other files may still use an old one.
    every_name: dict[str, int] = field(default_factory=dict)
    label_type: NamedLabelType = SINGLE_LABEL
    merged_into: dict[int, int] = field(default_factory=dict)
    descriptions: dict[int, str] = field(default_factory=dict)
    blank_guess: int | None = None
    # Only the classes named at the start are looked for, so that adding one never swaps the row on screen.
    expected_classes: int = 0
    labels: dict[int, int] = field(default_factory=dict)
    provenance: dict[int, Provenance] = field(default_factory=dict)
    # How many of the labels are the model's guesses.
    guessed: int = 0
    # The rows that the model learns from, in order, each with its importance weight.
    training_rows: dict[int, float] = field(default_factory=dict)
    checks: dict[int, Check] = field(default_factory=dict)
    # The events that added rows to the table, and the number of the last.
    added: tuple[Any, ...] = ()
    added_at: int = 0
    # The labels as they were when the goal was last set, without the model's guesses, and the verdicts since then.
    labels_at_goal_start: dict[int, int] = field(default_factory=dict)
    audited_rows: dict[int, Audited] = field(default_factory=dict)
    # Each doubtful label that the person has seen: what they made it, or None if they passed.
    verdicts: dict[int, int | None] = field(default_factory=dict)
    # For the rows that several people have answered: the others' first answers by their names, the owner's, and the
    # rows of which a disagreement has been settled.
    opinions: dict[str, dict[int, int]] = field(default_factory=dict)
    first_answers: dict[int, int] = field(default_factory=dict)
    settled: set[int] = field(default_factory=set)
    # The rows whose label has been kept among those, as the first answer of whoever gave it.
    first_kept: set[int] = field(default_factory=set)
    # The rows that wait for a second person, each with who answered it first and their label.
    to_repeat: dict[int, tuple[str | None, int]] = field(default_factory=dict)
    # The disagreements that were skipped, each with the number of `decisions` at the time.
    put_off: dict[int, int] = field(default_factory=dict)
    skipped: set[int] = field(default_factory=set)
    notes: dict[int, str] = field(default_factory=dict)
    choices: Choices = field(default_factory=Choices)
    # For each goal that has been left, the choices that it had then.
    last_choices: dict[str, Choices] = field(default_factory=dict)
    # The scikit-learn classifier that this program last switched to, if any.
    own_model: Any = None
    memory: dict[str, Any] = field(default_factory=dict)
    # Whether the embeddings, if the project has any, are in use by now.
    embedded: Embedded = Embedded.YES
    pinned: int | None = None
    # Questions answered, questions answered or skipped, and those of them that the learner had asked.
    answers: int = 0
    resolved: int = 0
    step: int = 0
    # Questions of every kind that were answered: doubtful labels and disagreements too.
    decisions: int = 0
    refits: list[Refit] = field(default_factory=list)
    # The events that have not been undone. The first, which starts the project, cannot be.
    # Events know the state and change it, so their type is not named here.
    active_events: list[Any] = field(default_factory=list)
    # What Redo can bring back, the next last, and whether each person last saved, undid or redid a change.
    undone: list[Undone] = field(default_factory=list)
    last_verbs: dict[str | None, str] = field(default_factory=dict)
    # Who made the event that is being applied.
    acting: str | None = None

    def after(self, events: Iterable[Any]) -> "ProjectState":
        """This state brought up to date or, if any of its events was undone, a new one."""
        active, kept = list(self.active_events), len(self.active_events)
        undone, verbs = list(self.undone), dict(self.last_verbs)
        for event in events:
            kept = min(kept, event.stack(active, undone))
            if not event.automatic:
                verbs[event.person] = event.verb
        state = self if kept == len(self.active_events) else ProjectState()
        state.undone, state.last_verbs = undone, verbs
        for event in active[len(state.active_events) :]:
            state.acting = event.person
            event.apply(state)
            if (names := event.names_after(state.names)) is not state.names:
                state.names, state.every_name = names, {name: one for one, name in enumerate(names)} | state.every_name
            state.choices = event.choices_after(state.choices)
            state.pinned = state.pinned if event.keep is None else event.keep
            state.active_events.append(event)
            if event.snapshot:
                state.refits.append(Refit(len(state.labels), event, state.guessed, 1 + len(state.added)))
        return state

    def copy(self) -> "ProjectState":
        shared = ("labels_at_goal_start", "label_type", "own_model")  # They are only ever replaced.
        return ProjectState(**{name: value if name in shared else copy(value) for name, value in vars(self).items()})

    @property
    def naming(self) -> Names:
        return Names(self.names, self.label_type)

    @property
    def classes(self) -> dict[int, str]:
        return {label: name for label, name in enumerate(self.names) if label not in self.merged_into}

    @property
    def described_classes(self) -> dict[str, str]:
        return {name: self.descriptions.get(label, "") for label, name in self.classes.items()}

    def changes_by(self, person: str | None) -> list[int]:
        """The places of the events that this person's Undo can take back, the latest last."""
        return [place for place, event in enumerate(self.active_events) if event.person == person and event.undoable]

    def undone_by(self, person: str | None) -> Any:
        """The event that this person's Redo would bring back, if any."""
        return self.undone[-1].event if self.undone and self.undone[-1].event.person == person else None

    @property
    def wanted(self) -> int | None:
        return None if self.choices.wanted is None else self.current_class(self.choices.wanted)

    def current_class(self, one: int) -> int:
        return self.merged_into.get(one, one)

    def current_label(self, label: int) -> int:
        return self.label_type.merged(label, self.merged_into)

    def current_labels(self, labels: dict[int, int]) -> dict[int, int]:
        now = {label: self.current_label(label) for label in set(labels.values())}
        return {row: now[label] for row, label in labels.items()}

    @property
    def own_labels(self) -> dict[int, int]:
        """All but the model's accepted guesses."""
        return {row: label for row, label in self.labels.items() if not self.provenance[row].is_guess}

    def has_own_label(self, row: int) -> bool:
        return row in self.provenance and not self.provenance[row].is_guess

    def is_check_row(self, row: int) -> bool:
        return row in self.provenance and self.provenance[row].selection is Selection.CHECK

    def record(self, row: int, label: int, source: Source, selection: Selection) -> None:
        """Gives a row its label, in the event that is being applied."""
        old, bulk = self.provenance.get(row), selection is Selection.BULK
        if old and not old.is_guess:
            # A row that is looked at on its own after a bulk change has now been read.
            chosen = selection if old.selection is Selection.BULK else old.selection
            new = old._replace(source=source, selection=chosen, in_bulk=bulk, person=self.acting)
        else:
            new = Provenance(source, selection, len(self.active_events), self.wanted, bulk, self.acting)
        self.guessed += new.is_guess - bool(old and old.is_guess)
        self.labels[row], self.provenance[row] = label, new
        self.skipped.discard(row)

    def set_label(self, row: int, label: int | None, selection: Selection = Selection.HAND, teach: bool = True) -> None:
        """Sets or removes a label by hand. The model learns from it, unless the row was a check row."""
        if row in self.first_kept:
            self.settled.add(row)  # A label that is changed anywhere settles a disagreement.
        if label is not None:
            self.record(row, label, Source.PERSON, selection)
            if teach and not self.is_check_row(row):
                self.training_rows.setdefault(row, 0.0)
            return
        del self.labels[row]
        self.guessed -= self.provenance.pop(row).is_guess
        self.training_rows.pop(row, None)
        self.verdicts.pop(row, None)
        self.to_repeat.pop(row, None)
        if (check := self.checks.get(row)) and not check.snapshot and self.refits:
            self.checks[row] = check._replace(snapshot=self.refits[-1].event.snapshot)

    def has_opinions(self, row: int) -> bool:
        return row in self.first_answers or any(row in labels for labels in self.opinions.values())

    def add_opinion(self, person: str | None, answers: dict[int, int]) -> None:
        """A row's label is kept beside the first opinion on it, as the first answer of whoever gave it."""
        everyone: dict[str | None, dict[int, int]] = {None: dict(self.first_answers)}
        everyone |= {name: dict(labels) for name, labels in self.opinions.items()}
        for row in answers:
            if self.has_own_label(row) and row not in self.first_kept:
                first, label = self.to_repeat.get(row) or (self.provenance[row].person, self.labels[row])
                everyone.setdefault(first, {})[row] = self.current_label(label)
                self.first_kept.add(row)
        everyone.setdefault(person, {}).update(answers)
        self.first_answers = everyone[None]
        self.opinions = {name: labels for name, labels in everyone.items() if name is not None}
        self.settled -= {row for row, label in answers.items() if label != self.labels.get(row)}

    def begin_goal(self) -> None:
        self.labels_at_goal_start, self.audited_rows = self.own_labels, {}
        # A new check shows again what was passed over, but not what was decided.
        self.verdicts = {row: label for row, label in self.verdicts.items() if label is not None}

    def resolve(self, check: bool) -> None:
        self.resolved += 1
        self.step += not check
        self.pinned = self.pinned if check else None
