"""Which class a name in a returned sheet means. Classes may have been renamed or merged while it was away."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from active_labeller.labels.answers import find_class
from active_labeller.people.references import ANSWER, ANSWER_NOW, NOTHING_DONE, stamp_of
from active_labeller.storage.events import Event, Merge
from active_labeller.storage.replay import replayed
from active_labeller.storage.state import ProjectState
from active_labeller.wording import listed
from alcore.errors import InputError

_SAY_SO = (
    f"Check that every answer uses today's name for its class, and then change the heading “{ANSWER}” to "
    f"“{ANSWER_NOW}”. {NOTHING_DONE}"
)


class _Naming(NamedTuple):
    names: tuple[str, ...] = ()
    # After an undo an id can go to another class, so a class is known by its id and its first name together.
    first_names: tuple[str, ...] = ()
    merged: tuple[int, ...] = ()

    @property
    def classes(self) -> dict[int, str]:
        return {one: name for one, name in enumerate(self.names) if one not in self.merged}

    def after(self, event: Event) -> "_Naming":
        merged = (*self.merged, event.label) if isinstance(event, Merge) else self.merged
        first_names = (*self.first_names, *(event.new_classes or ()))
        return _Naming(tuple(event.names_after(list(self.names))), first_names, merged)


class ClassNames:
    def __init__(self, state: ProjectState, events: Sequence[Event], sent_with: list[str]) -> None:
        """`events` includes the undone ones, since a sheet may have gone out before the undo."""
        past = [naming for _, naming in replayed(events, _Naming(), _Naming.after)]
        namings = set(past)
        self._state, self._first_names, self._all = state, past[-1].first_names, namings
        self._stamps = {naming: stamp_of(naming.classes) for naming in namings}
        sent_with = [name for name in sent_with if name != state.label_type.blank]
        self._unstamped = {naming for naming in namings if list(naming.classes.values()) == sent_with} or namings

    @property
    def ever(self) -> set[str]:
        return {name for naming in self._all for name in naming.names}

    def meant(self, name: str, code: str, stamp: str | None) -> int:
        """The class that had this name when the sheet was made or, if none did, the one that got it later."""
        then = {naming for naming, its in self._stamps.items() if its == stamp} if stamp else self._unstamped
        if not then:
            raise InputError(
                "That sample was made by a copy of this project whose classes had other names, so its answers "
                f"may mean other classes here. {_SAY_SO}"
            )
        found = self._meanings(name, then)
        if not found and find_class(name, self._state.classes) is None:
            found = self._meanings(name, self._all)
        if len(found) > 1:
            now = " or ".join(f"“{self._state.names[one]}”" for one in sorted(found))
            raise InputError(
                f"In {code}, “{name[:60]}” could mean the class that is now called {now}, because each has had "
                f"that name. {_SAY_SO}"
            )
        return found.pop() if found else self.today(name, code)

    def today(self, name: str, code: str) -> int:
        if (found := find_class(name, self._state.classes)) is None:
            raise InputError(
                f"In {code}, “{name[:60]}” is not one of the classes: {listed(list(self._state.classes.values()), 12)}"
                f". Correct it in the file, or add that class here first. {NOTHING_DONE}"
            )
        return found

    def _meanings(self, name: str, namings: Iterable[_Naming]) -> set[int]:
        return {
            self._state.current_class(one)
            for naming in namings
            if (one := find_class(name, naming.classes)) is not None
            and self._first_names[one : one + 1] == naming.first_names[one : one + 1]
        }
