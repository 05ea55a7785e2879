"""Follows one small thing, such as the classes' names, through a whole history, with its undos and redos."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from active_labeller.storage.events import Event
from active_labeller.storage.state import Undone

Value = TypeVar("Value")


def replayed(
    events: Iterable[Event], first: Value, after: Callable[[Value, Event], Value]
) -> Iterator[tuple[Event, Value]]:
    """After each event: the last one that stands then, and what those that stand make of `first`."""
    active, undone, values = list[Event](), list[Undone](), [first]
    for event in events:
        event.stack(active, undone)
        if len(active) == len(values):
            values.append(after(values[-1], active[-1]))
        else:
            values.pop()
        yield active[-1], values[-1]
