"""The members of a team: their names, and what each has done."""

import unicodedata
from collections import Counter

import pandas as pd

from active_labeller.people.disagreements import OWNER
from active_labeller.storage.events import SecondAnswer, Verdict
from active_labeller.storage.provenance import Source
from active_labeller.storage.state import ProjectState
from alcore.errors import InputError

MAX_NAME = 40
# Unicode counts signs with these names as letters or marks, but they are invisible.
_BLANK = ("FILLER", "VARIATION SELECTOR", "GRAPHEME JOINER")


def clean_person(name: str) -> str:
    """Without the invisible signs that would let two names look alike.

    >>> clean_person(" Ana\\u200b  Lee ")
    'Ana Lee'
    """
    signs = " ".join(name.split()) if isinstance(name, str) else ""
    # The invisible signs go first. They can keep two signs from joining, which a second cleaning would then join.
    kept = unicodedata.normalize("NFKC", "".join(sign for sign in signs if unicodedata.category(sign)[0] != "C"))
    if not name_key(kept):
        raise InputError("Give a name with at least one letter or digit in it.")
    if len(kept) > MAX_NAME:
        raise InputError(f"A name can have at most {MAX_NAME} characters.")
    return " ".join(kept.split())


def name_key(name: str) -> str:
    """Names that differ only in case, spacing or punctuation are one name.

    >>> name_key("Ana-Lee.") == name_key("ana lee") != name_key("Aná Lee")
    True
    """
    kept = (sign for sign in name.casefold() if unicodedata.category(sign)[0] in "LMN")
    return "".join(sign for sign in kept if not any(word in unicodedata.name(sign, "") for word in _BLANK))


def members(state: ProjectState) -> list[str]:
    """Everyone but the owner who has ever made a change here, or whose opinion was brought in."""
    return list(dict.fromkeys([*filter(None, state.last_verbs), *state.opinions]))


def labelled_by(state: ProjectState) -> dict[int, str]:
    """By row. A label that was imported, or came from the model or an answer key, has nobody's name."""
    return {row: one.person or OWNER for row, one in state.provenance.items() if one.source is Source.PERSON}


def tally(state: ProjectState) -> pd.DataFrame:
    """How many labels, second answers and checks each person has given, owner first. Empty without a team."""
    people = [OWNER, *filter(None, state.last_verbs)]
    others = Counter(
        (event.person or OWNER, type(event))
        for event in state.active_events
        if isinstance(event, SecondAnswer | Verdict) and event.label is not None
    )
    labels = Counter(labelled_by(state).values())
    lines = {name: (labels[name], others[name, SecondAnswer], others[name, Verdict]) for name in people}
    table = pd.DataFrame.from_dict(lines, "index", columns=["labels", "second answers", "labels checked"])
    return table if len(people) > 1 else table[:0]
