"""Everything that can happen to a project. A class here is the whole meaning of one kind of event."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import UTC, datetime
from enum import Enum, auto
from typing import Any, ClassVar

from active_labeller.labels.answers import Names
from active_labeller.labels.label_types import MULTI_LABEL, SINGLE_LABEL, NamedLabelType
from active_labeller.storage.provenance import EXPORTED_CHECKS_AT, Check, Provenance, Selection, Source
from active_labeller.storage.state import Audited, Choices, Embedded, ProjectState, Undone
from active_labeller.titles import title_of
from active_labeller.wording import counted, encodable
from alcore.learner import Learner
from alcore.strategies.base import COLD_START, Query

KINDS: dict[str, type["Event"]] = {}
# How a strategy or an expert chooses rows, where the figures need to know more than that a strategy did.
_SELECTIONS = {"likeliest": Selection.LIKELIEST, "random": Selection.RANDOM, "exploration": Selection.RANDOM}


class Refits(Enum):
    """When an event has the model fitted again."""

    NEVER = auto()
    # At once, with a snapshot for the charts.
    ALWAYS = auto()
    # At once, but only if the model reads the classes' names.
    WITH_NAMES = auto()
    # When something next asks for the model.
    LATER = auto()


@dataclass(frozen=True, kw_only=True)
class Event:
    """Its fields are the keys of its JSON in the file. One that is left at a default of None is not written."""

    kind: ClassVar[str]
    # Whether the program made it, not the person. Undo looks past it, and it outdates no screen.
    automatic: ClassVar[bool] = False
    # Whether it is a change that Undo can take back.
    undoable: ClassVar[bool] = True
    # Whether the row on screen stays the next one after a refit.
    keeps_row: ClassVar[bool] = False
    # The first word of the status line after it, as in "Saved: row 7 as spam".
    verb: ClassVar[str] = "Saved"
    # Who made it, in a team. None is the project's owner.
    person: str | None = None
    new_classes: list[str] | None = None
    # The row that was on screen, and stays the next although this event changed the model.
    keep: int | None = None
    # What the charts need of the model after this event. Empty if the model did not change.
    snapshot: bytes = b""
    time: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))

    def __init_subclass__(cls, kind: str = "") -> None:
        if kind:
            cls.kind, KINDS[kind] = kind, cls

    def __post_init__(self) -> None:
        """Makes typed text safe to encode. Doing it here also covers events that are read from older files."""
        for name in ("new_classes", "descriptions", "name", "text", "file_name"):
            if typed := getattr(self, name, None):
                object.__setattr__(self, name, encodable(typed) if isinstance(typed, str) else [*map(encodable, typed)])

    @classmethod
    def from_data(cls, data: Mapping[str, Any], snapshot: bytes, time: str) -> "Event":
        return cls(**data, snapshot=snapshot, time=time)

    def to_data(self) -> dict[str, Any]:
        written = (one for one in fields(self) if one.name not in ("snapshot", "time"))
        values = ((one, getattr(self, one.name)) for one in written)
        return {one.name: value for one, value in values if value is not None or one.default is not None}

    @property
    def refits(self) -> Refits:
        return Refits.ALWAYS

    @property
    def touched(self) -> Collection[int] | None:
        """The rows that it is about. None if it bears on the whole project, so that every later event rests on it."""
        return [row] if (row := getattr(self, "row", None)) is not None else getattr(self, "rows", None)

    def stack(self, active: list["Event"], undone: list[Undone]) -> int:
        """Updates the lists of active and undone events. Returns how many of the active ones are unchanged."""
        active.append(self)
        if not self.automatic:
            undone.clear()
        return len(active) - 1

    def names_after(self, names: list[str]) -> list[str]:
        return names + self.new_classes if self.new_classes else names

    def choices_after(self, choices: Choices) -> Choices:
        return choices

    def apply(self, state: ProjectState) -> None:
        """What it changes besides the names and the choices, which are as they were before it."""

    def summary(self, names: Names) -> str:
        """What Undo would take back, in words. Empty if it cannot be undone."""
        return ""

    def history(self, names: Names) -> dict[str, Any]:
        """For its line of the history: any of row, label and source, and then its details."""
        return {}

    def chart_mark(self) -> str:
        """What to write where the charts mark it, if they do."""
        return ""

    def ensemble_step(self) -> dict[str, Any]:
        """If an ensemble chose its row: expert, weights and restarted."""
        return {}


@dataclass(frozen=True, kw_only=True)
class Start(Event, kind="start"):
    choices: dict[str, Any]
    # The imported labels, and those of their rows that teach the model and that measure it.
    rows: list[int]
    labels: list[int]
    sources: list[str]
    taught: list[int]
    checked: list[int]
    skipped: list[int] | None = None
    # One for each class, if any has one.
    descriptions: list[str] | None = None
    # Whether labelling began without the embeddings, which an `Embed` then brings in.
    embed_later: bool | None = None
    several: bool | None = None
    # The class that a blank in the column of guesses stands for, if any.
    blank_guess: int | None = None

    undoable, touched = False, None

    @property
    def label_type(self) -> NamedLabelType:
        return MULTI_LABEL if self.several else SINGLE_LABEL

    def choices_after(self, choices: Choices) -> Choices:
        return choices.changed(self.choices)

    def apply(self, state: ProjectState) -> None:
        state.label_type, state.labels = self.label_type, dict(zip(self.rows, self.labels, strict=True))
        kinds = {source: Provenance.from_file(source) for source in set(self.sources)}
        state.provenance = dict(zip(self.rows, map(kinds.__getitem__, self.sources), strict=True))
        state.training_rows, state.guessed = dict.fromkeys(self.taught, 0.0), self.sources.count(Source.MODEL)
        # Any other of the `checked` rows is an imported label, which says nothing of the rows that came blank.
        checks = filter(state.is_check_row, self.checked)
        state.checks = {row: Check(state.labels[row], EXPORTED_CHECKS_AT) for row in checks}
        state.skipped, state.expected_classes = set(self.skipped or ()), len(self.new_classes or ())
        state.descriptions = dict(enumerate(self.descriptions or ()))
        state.embedded = Embedded.NO if self.embed_later else Embedded.YES
        state.blank_guess = self.blank_guess
        state.begin_goal()

    def history(self, names: Names) -> dict[str, Any]:
        return {"classes": names.classes, "imported": len(self.rows)}


@dataclass(frozen=True, kw_only=True)
class AddRows(Event, kind="rows"):
    """Another file's rows go after the table's last."""

    # The name of the part that holds its cells.
    part: str
    file_name: str
    # The numbers that its rows get, the second not included.
    start: int
    stop: int
    # Its own reserved rows, and the spellings that it adds to the answer key.
    holdout: list[int]
    key_labels: dict[str, int] | None = None
    # As in `Start`.
    rows: list[int]
    labels: list[int]
    sources: list[str]
    taught: list[int]

    touched = None

    def apply(self, state: ProjectState) -> None:
        state.labels |= zip(self.rows, self.labels, strict=True)
        state.provenance |= zip(self.rows, map(Provenance.from_file, self.sources), strict=True)
        state.training_rows |= dict.fromkeys(self.taught, 0.0)
        state.guessed += self.sources.count(Source.MODEL)
        state.added, state.added_at, state.pinned = (*state.added, self), len(state.active_events), None
        state.begin_goal()

    def summary(self, names: Names) -> str:
        return f"{counted(self.stop - self.start, 'row')} added from {self.file_name}"

    def history(self, names: Names) -> dict[str, Any]:
        return {"file": self.file_name, "first row": self.start + 1, "last row": self.stop, "imported": len(self.rows)}

    def chart_mark(self) -> str:
        return "rows added"


@dataclass(frozen=True, kw_only=True)
class Answer(Event, kind="answer"):
    row: int
    label: int
    check: bool
    source: str
    # Unless it is a check row: its importance weight, the strategy's new memory, and why it was asked.
    importance: float | None = None
    memory: dict[str, Any] | None = None
    why: dict[str, Any] | None = None

    @property
    def refits(self) -> Refits:
        """The learner takes the answer as one more step of its loop."""
        return Refits.WITH_NAMES if self.new_classes else Refits.NEVER

    def apply(self, state: ProjectState) -> None:
        state.resolve(self.check)
        state.answers += 1
        state.decisions += 1
        if self.check:
            _note_check(state, self.row, self.label)
        else:
            state.training_rows[self.row], state.memory = self.importance or 0.0, self.memory or {}
        source = Source.PERSON if self.source == "check" else Source(self.source)
        state.record(self.row, self.label, source, self._selection(state))
        # Multiples of the golden ratio spread evenly, so the share is met closely, whatever the rows hold.
        if source is Source.PERSON and (self.row + 1) * 0.6180339887498949 % 1 < state.choices.overlap:
            state.to_repeat[self.row] = self.person, self.label

    def with_step(self, query: Query, after: Learner, snapshot: bytes) -> "Answer":
        """With what the learner made of it, so that reopening need not run the strategy again."""
        why = {key: value for key, value in query.why.items() if key not in ("advised", "arms", "candidates", "turn")}
        if "dqn" in why.get("weights", ()):
            why["q_network"] = True  # In a file without this, that expert was the evolved scorer.
        importance = float(after.view.importance[-1])
        return replace(self, importance=importance, memory=after.memory, why=why, snapshot=snapshot)

    def _selection(self, state: ProjectState) -> Selection:
        why = self.why or {}
        if self.check or why.get(COLD_START) or why.get("pinned"):
            return Selection.CHECK if self.check else Selection.STRATEGY
        return _SELECTIONS.get(why.get("expert", state.choices.strategy), Selection.STRATEGY)

    def summary(self, names: Names) -> str:
        return f"row {self.row + 1:,} as {names.of(self.label)}"

    def history(self, names: Names) -> dict[str, Any]:
        why = {} if self.why is None else {"why": self.why}
        return {"row": self.row, "label": names.of(self.label), "source": self.source} | why

    def ensemble_step(self) -> dict[str, Any]:
        return self.why if self.why and "weights" in self.why else {}


@dataclass(frozen=True, kw_only=True)
class Skip(Event, kind="skip"):
    row: int
    check: bool

    refits = Refits.NEVER

    def apply(self, state: ProjectState) -> None:
        state.resolve(self.check)
        state.skipped.add(self.row)
        if self.check:
            _note_check(state, self.row, None)

    def summary(self, names: Names) -> str:
        return f"row {self.row + 1:,} skipped"

    def history(self, names: Names) -> dict[str, Any]:
        return {"row": self.row}


@dataclass(frozen=True, kw_only=True)
class SetLabel(Event, kind="label"):
    row: int
    label: int | None
    # A note that was saved with it.
    text: str | None = None

    def apply(self, state: ProjectState) -> None:
        if self.text is not None:
            state.notes[self.row] = self.text
        state.set_label(self.row, self.label)

    def summary(self, names: Names) -> str:
        row = f"row {self.row + 1:,}"
        return f"label removed from {row}" if self.label is None else f"{row} as {names.of(self.label)}"

    def history(self, names: Names) -> dict[str, Any]:
        label = "" if self.label is None else names.of(self.label)
        return {"row": self.row, "label": label, "source": "person"} | ({"text": self.text} if self.text else {})


@dataclass(frozen=True, kw_only=True)
class SetLabels(Event, kind="labels"):
    rows: list[int]
    labels: list[int | None]
    # Those of the rows that come to teach, and those that took the model's guess.
    taught: list[int]
    accepted: list[int] | None = None

    @property
    def touched(self) -> Collection[int]:
        """Leaves out accepted guesses, since no later answer depends on those."""
        return set(self.rows).difference(self.accepted or ())

    def apply(self, state: ProjectState) -> None:
        guesses = set(self.accepted or ())
        for row, label in zip(self.rows, self.labels, strict=True):
            if row in guesses and label is not None:
                state.record(row, label, Source.MODEL, Selection.BULK)
            else:
                state.set_label(row, label, Selection.BULK, teach=False)
        state.training_rows |= dict.fromkeys(self.taught, 0.0)

    def summary(self, names: Names) -> str:
        rows, (label, *others) = f"{len(self.rows):,} row{'s' * (len(self.rows) > 1)}", set(self.labels)
        return (
            f"{rows} labelled"
            if others
            else f"labels removed from {rows}"
            if label is None
            else f"{rows} as {names.of(label)}"
        )

    def history(self, names: Names) -> dict[str, Any]:
        rows: dict[str, list[int]] = {}
        for row, label in zip(self.rows, self.labels, strict=True):
            rows.setdefault("" if label is None else names.of(label), []).append(row + 1)
        return {"source": "accepted" if self.accepted else "person", "rows": rows}


@dataclass(frozen=True, kw_only=True)
class Keep(Event, kind="keep"):
    """Doubtful labels that are right, and are not to be shown again."""

    rows: list[int]

    refits = Refits.NEVER

    def apply(self, state: ProjectState) -> None:
        state.verdicts |= {row: state.labels[row] for row in self.rows}

    def summary(self, names: Names) -> str:
        return f"{len(self.rows):,} label{'s' * (len(self.rows) > 1)} kept"

    def history(self, names: Names) -> dict[str, Any]:
        return {"rows": [row + 1 for row in self.rows]}


@dataclass(frozen=True, kw_only=True)
class Verdict(Event, kind="verdict"):
    """On a doubtful label: it is kept, corrected or, with no label, passed over."""

    row: int
    label: int | None
    kept: bool = False
    # Whether the row was drawn at random, to count the wrong labels, instead of being doubted.
    random: bool | None = None

    @property
    def refits(self) -> Refits:
        """The next doubtful label does not depend on the model."""
        return Refits.NEVER if self.kept or self.label is None else Refits.LATER

    def apply(self, state: ProjectState) -> None:
        state.resolved, state.pinned, state.verdicts[self.row] = state.resolved + 1, None, self.label
        state.decisions += self.label is not None
        state.audited_rows[self.row] = Audited(bool(self.random), len(state.active_events))
        if self.label is not None and (not self.kept or state.provenance[self.row].selection is Selection.BULK):
            state.set_label(self.row, self.label, teach=bool(self.new_classes))

    def summary(self, names: Names) -> str:
        did = "skipped" if self.label is None else f"{'kept as' if self.kept else 'changed to'} {names.of(self.label)}"
        return f"row {self.row + 1:,} {did}"

    def history(self, names: Names) -> dict[str, Any]:
        label = {} if self.label is None else {"label": names.of(self.label), "source": "person", "kept": self.kept}
        return {"row": self.row} | label


@dataclass(frozen=True, kw_only=True)
class Opinion(Event, kind="opinion"):
    """Another person's answers. They change no label."""

    name: str
    rows: list[int]
    labels: list[int]

    refits = Refits.NEVER

    def apply(self, state: ProjectState) -> None:
        state.add_opinion(self.name, dict(zip(self.rows, self.labels, strict=True)))

    def summary(self, names: Names) -> str:
        return f"the opinion of {self.name}"

    def history(self, names: Names) -> dict[str, Any]:
        answers = {row + 1: names.of(label) for row, label in zip(self.rows, self.labels, strict=True)}
        return {"name": self.name, "answers": answers}


@dataclass(frozen=True, kw_only=True)
class SecondAnswer(Event, kind="second"):
    """A team member's answer to a row that another has labelled. It changes no label. With none, it is skipped."""

    row: int
    label: int | None

    @property
    def refits(self) -> Refits:
        return Refits.WITH_NAMES if self.new_classes else Refits.NEVER

    def apply(self, state: ProjectState) -> None:
        state.resolved += 1
        if self.label is not None:
            state.add_opinion(self.person, {self.row: self.label})
        state.to_repeat.pop(self.row, None)

    def summary(self, names: Names) -> str:
        return f"row {self.row + 1:,} {'skipped' if self.label is None else f'as {names.of(self.label)}'}"

    def history(self, names: Names) -> dict[str, Any]:
        return {"row": self.row} | ({} if self.label is None else {"label": names.of(self.label), "source": "person"})


@dataclass(frozen=True, kw_only=True)
class Settle(Event, kind="settle"):
    """On a row that people disagree about. With no label, it is put off."""

    row: int
    label: int | None

    @property
    def refits(self) -> Refits:
        return Refits.NEVER if self.label is None else Refits.ALWAYS

    def apply(self, state: ProjectState) -> None:
        state.resolved += 1
        if self.label is None:
            state.put_off[self.row] = state.decisions
            return
        state.decisions += 1
        state.settled.add(self.row)
        if self.label != state.labels.get(self.row) or not state.has_own_label(self.row):
            state.set_label(self.row, self.label)

    def summary(self, names: Names) -> str:
        return f"row {self.row + 1:,} {'skipped' if self.label is None else f'settled as {names.of(self.label)}'}"

    def history(self, names: Names) -> dict[str, Any]:
        return {"row": self.row} | ({} if self.label is None else {"label": names.of(self.label), "source": "person"})


@dataclass(frozen=True, kw_only=True)
class AskAgain(Event, kind="again"):
    """The disagreements that were skipped are asked next."""

    refits = Refits.NEVER

    def apply(self, state: ProjectState) -> None:
        state.put_off = {}

    def summary(self, names: Names) -> str:
        return "a return to the skipped disagreements"


@dataclass(frozen=True, kw_only=True)
class Note(Event, kind="note"):
    row: int
    text: str

    refits = Refits.NEVER

    def apply(self, state: ProjectState) -> None:
        state.notes[self.row] = self.text

    def summary(self, names: Names) -> str:
        return f"note on row {self.row + 1:,}"

    def history(self, names: Names) -> dict[str, Any]:
        return {"row": self.row, "text": self.text}


@dataclass(frozen=True, kw_only=True)
class AddClass(Event, kind="class"):
    label: int

    refits, keeps_row = Refits.WITH_NAMES, True

    def summary(self, names: Names) -> str:
        return _classes_added(self.new_classes or [])

    def history(self, names: Names) -> dict[str, Any]:
        return {"label": names[self.label]}


@dataclass(frozen=True, kw_only=True)
class Rename(Event, kind="rename"):
    label: int
    name: str

    refits, keeps_row = Refits.WITH_NAMES, True

    def names_after(self, names: list[str]) -> list[str]:
        return [*names[: self.label], self.name, *names[self.label + 1 :]]

    def summary(self, names: Names) -> str:
        return "a class renamed"

    def history(self, names: Names) -> dict[str, Any]:
        return {"label": names[self.label], "name": self.name}


@dataclass(frozen=True, kw_only=True)
class Describe(Event, kind="describe"):
    label: int
    text: str

    refits, keeps_row = Refits.WITH_NAMES, True

    @property
    def touched(self) -> Collection[int] | None:
        return None if self.new_classes else ()

    def apply(self, state: ProjectState) -> None:
        state.descriptions[self.label] = self.text

    def summary(self, names: Names) -> str:
        if self.new_classes:
            return _classes_added(self.new_classes) + " with its description" * (len(self.new_classes) == 1)
        return f"a description of {names[self.label]}"

    def history(self, names: Names) -> dict[str, Any]:
        added = {"new_classes": self.new_classes} if self.new_classes else {}
        return {"label": names[self.label], "text": self.text} | added


@dataclass(frozen=True, kw_only=True)
class Embed(Event, kind="embed"):
    """The embeddings are ready, and are used from here on."""

    # Whether they are those of the quicker model.
    quick: bool | None = None

    automatic, undoable, keeps_row = True, False, True

    def apply(self, state: ProjectState) -> None:
        state.embedded = Embedded.QUICK if self.quick else Embedded.YES

    def chart_mark(self) -> str:
        return "quick embeddings" if self.quick else "embeddings"


@dataclass(frozen=True, kw_only=True)
class Merge(Event, kind="merge"):
    label: int
    into: int

    def apply(self, state: ProjectState) -> None:
        earlier = {old: self.into if new == self.label else new for old, new in state.merged_into.items()}
        state.merged_into = earlier | {self.label: self.into}
        state.labels, state.first_answers = map(state.current_labels, (state.labels, state.first_answers))
        state.checks = {row: _merged(check, state) for row, check in state.checks.items()}
        state.opinions = {name: state.current_labels(labels) for name, labels in state.opinions.items()}
        state.labels_at_goal_start = state.current_labels(state.labels_at_goal_start)
        # Rows that were ranked for one of the two say little of how many of the other are left.
        mixed = [row for row, one in state.provenance.items() if one.sought in (self.label, self.into)]
        for row in mixed:
            if state.provenance[row].selection in _SELECTIONS.values():
                state.provenance[row] = state.provenance[row]._replace(selection=Selection.STRATEGY)

    def summary(self, names: Names) -> str:
        return "two classes merged"

    def history(self, names: Names) -> dict[str, Any]:
        return {"label": names[self.label], "into": names[self.into]}


@dataclass(frozen=True, kw_only=True)
class Choose(Event, kind="choose"):
    # Some fields of `Choices`. In the file they are the event's own keys.
    changes: dict[str, Any]
    # A scikit-learn classifier of the user's own, which the file cannot hold.
    own_model: Any = field(default=None, compare=False)

    @property
    def refits(self) -> Refits:
        return Refits.NEVER if set(self.changes) <= {"target", "check_every", "overlap"} else Refits.ALWAYS

    @property
    def touched(self) -> Collection[int] | None:
        return () if self.refits is Refits.NEVER else None

    @classmethod
    def from_data(cls, data: Mapping[str, Any], snapshot: bytes, time: str) -> Event:
        return cls(changes=dict(data), snapshot=snapshot, time=time)

    def to_data(self) -> dict[str, Any]:
        return self.changes

    def choices_after(self, choices: Choices) -> Choices:
        return choices.changed(self.changes)

    def apply(self, state: ProjectState) -> None:
        old, new = state.choices, self.choices_after(state.choices)
        if (old.strategy, old.options, old.wanted) != (new.strategy, new.options, new.wanted):
            state.memory, state.pinned = {}, None
        if "goal" in self.changes:
            state.last_choices[old.goal] = old
            state.begin_goal()
        if self.own_model is not None:
            state.own_model = self.own_model

    def summary(self, names: Names) -> str:
        named = (key for key in ("goal", "model", "strategy", "target") if key in self.changes)
        return f"a change of {next(named, 'settings')}"

    def history(self, names: Names) -> dict[str, Any]:
        wanted = {} if self.changes.get("wanted") is None else {"label": names[self.changes["wanted"]]}
        keys = ("goal", "target", "check_every", "overlap")
        return wanted | {key: self.changes[key] for key in keys if key in self.changes}

    def chart_mark(self) -> str:
        own = self.changes.get("options", {}).get("name")
        strategy = own or title_of(self.changes.get("strategy", ""))
        return " + ".join(filter(None, (strategy, self.changes.get("model")))) or "options"


@dataclass(frozen=True, kw_only=True)
class Undo(Event, kind="undo"):
    """Cancels the last event that is still active."""

    refits, verb = Refits.LATER, "Undone"

    def stack(self, active: list["Event"], undone: list[Undone]) -> int:
        if not (last := active.pop()).automatic:
            undone.append(Undone(last, len(active)))
        return len(active)


@dataclass(frozen=True, kw_only=True)
class Withdraw(Event, kind="withdraw"):
    """An undo of an event that others have followed. It stays in the history, with the new model's snapshot."""

    # The event's place among those that stand, from 0.
    place: int

    undoable, verb = False, Undo.verb

    def stack(self, active: list["Event"], undone: list[Undone]) -> int:
        event = active[self.place]
        active[self.place] = Withdrawn(new_classes=event.new_classes)
        active.append(self)
        undone.append(Undone(event, len(active), self.place))
        return self.place


@dataclass(frozen=True, kw_only=True)
class Withdrawn(Event):
    """Keeps a withdrawn event's place, and its new classes, which later events may name. It is never saved."""

    undoable = False


@dataclass(frozen=True, kw_only=True)
class Redo(Event, kind="redo"):
    """Brings back the last event that was undone."""

    refits, verb = Refits.LATER, "Redone"

    def stack(self, active: list["Event"], undone: list[Undone]) -> int:
        event, _, withdrawn_from = undone.pop()
        if withdrawn_from is None:
            active.append(event)
            return len(active) - 1
        active.pop()
        active[withdrawn_from] = event
        return withdrawn_from


def _classes_added(names: list[str]) -> str:
    return counted(len(names), "new class") if len(names) > 1 else "a new class"


def _note_check(state: ProjectState, row: int, label: int | None) -> None:
    if row not in state.checks or state.checks[row].label is None:
        state.checks[row] = Check(label, len(state.active_events), state.labels.get(row))


def _merged(check: Check, state: ProjectState) -> Check:
    label, accepted = (None if one is None else state.current_label(one) for one in (check.label, check.accepted))
    return check._replace(label=label, accepted=accepted)
