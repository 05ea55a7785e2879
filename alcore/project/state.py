"""What a project's events add up to: its labels, classes, choices and the history behind its charts."""

from collections import Counter
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field
from typing import Any

from alcore.project.store import Event


@dataclass(frozen=True)
class Point:
    """A moment at which the model changed."""

    labels: int
    event: Event


@dataclass
class ProjectState:
    # A class's id is its place here. Ids only grow: a merged class keeps its place and points to its heir.
    names: list[str] = field(default_factory=list)
    merged_into: dict[int, int] = field(default_factory=dict)
    labels: dict[int, int] = field(default_factory=dict)
    sources: dict[int, str] = field(default_factory=dict)
    # The rows that the model learns from, in order, each with its importance weight.
    training_rows: dict[int, float] = field(default_factory=dict)
    # The rows that were labelled as check rows.
    check_rows: set[int] = field(default_factory=set)
    skipped: set[int] = field(default_factory=set)
    notes: dict[int, str] = field(default_factory=dict)
    # strategy, options, model, check_every and target.
    choices: dict[str, Any] = field(default_factory=dict)
    memory: dict[str, Any] = field(default_factory=dict)
    # Questions answered, questions answered or skipped, and those of them that the learner had asked.
    answers: int = 0
    resolved: int = 0
    step: int = 0
    points: list[Point] = field(default_factory=list)
    # The events that have not been undone. The first, which starts the project, cannot be.
    active_events: list[Event] = field(default_factory=list)

    def after(self, events: Iterable[Event]) -> "ProjectState":
        """This state brought up to date, or, if anything was undone, a new one."""
        active_events, undone = list(self.active_events), False
        for event in events:
            if event.kind == "undo":
                active_events.pop()
                undone = True
            else:
                active_events.append(event)
        state = ProjectState() if undone else self
        for event in active_events[len(state.active_events) :]:
            state._apply(event)
        return state

    def copy(self) -> "ProjectState":
        return ProjectState(**{name: copy(value) for name, value in vars(self).items()})

    @property
    def classes(self) -> dict[int, str]:
        return {label: name for label, name in enumerate(self.names) if label not in self.merged_into}

    @property
    def counts(self) -> Counter[int]:
        return Counter(self.labels.values())

    def current_class(self, label: int) -> int:
        return self.merged_into.get(label, label)

    def _apply(self, event: Event) -> None:
        data = event.data
        self.names += data.get("new_classes", [])
        match event.kind:
            case "start":
                self.choices = dict(data["choices"])
                self.labels = dict(zip(data["rows"], data["labels"], strict=True))
                self.sources = dict(zip(data["rows"], data["sources"], strict=True))
                self.training_rows, self.check_rows = dict.fromkeys(data["taught"], 0.0), set(data["checked"])
                self.skipped = set(data.get("skipped", ()))
            case "answer" | "skip":
                self._resolve(data)
            case "label":
                self._set(data["row"], data["label"])
            case "choose":
                if any(
                    data.get(key, old) != old for key, old in self.choices.items() if key in ("strategy", "options")
                ):
                    self.memory = {}
                self.choices = self.choices | data
            case "rename":
                self.names[data["label"]] = data["name"]
            case "merge":
                gone, heir = data["label"], data["into"]
                self.merged_into = {old: heir if new == gone else new for old, new in self.merged_into.items()} | {
                    gone: heir
                }
                self.labels = {row: self.current_class(label) for row, label in self.labels.items()}
            case "class" | "note":
                pass
            case _:
                raise ValueError(f"unknown event {event.kind!r}")
        if "text" in data:
            self.notes[data["row"]] = data["text"]
        self.active_events.append(event)
        if event.snapshot:
            self.points.append(Point(len(self.labels), event))

    def _resolve(self, data: dict[str, Any]) -> None:
        row = data["row"]
        self.resolved += 1
        self.step += not data["check"]
        if "label" not in data:
            self.skipped.add(row)
            return
        self.answers += 1
        self.labels[row], self.sources[row] = data["label"], data["source"]
        if data["check"]:
            self.check_rows.add(row)
        else:
            self.training_rows[row], self.memory = data["importance"], data["memory"]

    def _set(self, row: int, label: int | None) -> None:
        """A row that the user picked is no random sample, so it teaches, unless it was already a check row."""
        self.skipped.discard(row)
        if label is None:
            del self.labels[row], self.sources[row]
            self.training_rows.pop(row, None)
            self.check_rows.discard(row)
            return
        self.labels[row] = label
        if row in self.check_rows:
            self.sources[row] = "check"
        else:
            self.sources[row] = "person"
            self.training_rows.setdefault(row, 0.0)
