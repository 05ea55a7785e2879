"""Brings a file of an earlier format up to date."""

import sqlite3
from contextlib import closing, suppress

from active_labeller.errors import DamagedError
from active_labeller.storage.store import VERSION, Store
from alcore.errors import InputError

# The SQL that takes each format to the next. Formats 2 and 3 add to what a file may say, and change nothing in it.
STEPS = {1: "PRAGMA user_version = 2", 2: "PRAGMA user_version = 3"}


def migrate(store: Store) -> None:
    """It works on a copy, which must hold the same history. A file that cannot be written is read as it is."""
    if store.format == VERSION:
        return
    with suppress(InputError), store.rewriting() as draft:
        before = Store(draft)
        history = before.events_after(0)
        with closing(sqlite3.connect(draft)) as database:
            for version in range(max(before.format, 1), VERSION):
                database.executescript(STEPS[version])
        after = Store(draft)
        after.refresh()
        if (after.format, after.identity, after.events) != (VERSION, store.identity, history):
            raise DamagedError("The upgraded copy does not match the original.")
