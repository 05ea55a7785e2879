"""How a language model or a set of rules writes its guess of a row's class."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from active_labeller.labels.classes import placeholders
from active_labeller.labels.keys import class_key, natural_order
from active_labeller.labels.label_types import NamedLabelType
from active_labeller.labels.lists import names_listed
from active_labeller.labels.multilabel import code_cells, single_parts
from alcore.arrays import Ints
from alcore.errors import InputError

# In place of a label: a cell with nothing in it, and one that names no class.
BLANK, NO_CLASS = -1, -2
_LEAD_IN = re.compile(r"^(the )?(label|class|category|answer|intent|topic|output)( is\b:?|\W*:)\s*")
# Other marks at a name's edge are part of it: A+, C#, -1 and >50K.
_WRAPPING = " \"'“”‘’`*.。!"
_REFUSAL = re.compile(
    r"\b(i|as an ai)\b.*\b(cannot|can ?not|can't|unable|don't|do not|not sure)\b|^(i'm |i am )?sorry\b"
    r"|^(cannot|can't|unable to) (say|tell|determine|classify)|^(not sure|unsure|unclear|error)$"
)
_MACHINE = re.compile(
    r"(?i)gpt|llm|claude|gemini|llama|mistral|guess|predict|(^|[\W_])(ai|auto|machine|model|pred|rules?|zero.?shot)($|[\W_])"
)
_SENTENCE = 6  # words


def sounds_like_a_machine(column: str) -> bool:
    return bool(_MACHINE.search(column))


def _bare(cell: str) -> str:
    """
    >>> [_bare(cell) for cell in ("Label: Lost_Card.", '**"lost-card"**', "['lost card']", "-1")]
    ['lost card', 'lost card', 'lost card', '-1']
    """
    listed = names_listed(cell)
    key = _LEAD_IN.sub("", class_key(listed[0] if listed and len(listed) == 1 else cell).lstrip(_WRAPPING))
    return class_key(re.sub(r"_|(?<=[^\W\d])-(?=\w)", " ", key.strip(_WRAPPING)))


def read_guesses(cells: pd.Series, names: Mapping[str, int], label_type: NamedLabelType) -> Ints:
    """Each cell's label, `BLANK` or `NO_CLASS`. Of several names, those that are no class are passed over.

    A blank is a class too if "" is among the names.
    """
    alike: dict[str, set[int]] = defaultdict(set)
    for name in filter(None, names):
        alike[_bare(name)].add(names[name])

    def class_of(name: str) -> int:
        fitting = {names[name.strip()]} if name.strip() in names else alike.get(_bare(name), set())
        return next(iter(fitting)) if len(fitting) == 1 else NO_CLASS

    def label_of(cell: str) -> int:
        if not cell.strip():
            return names.get("", BLANK)
        if not label_type.several:
            return class_of(cell)
        found = [class_of(name) for name in single_parts(cell)]
        known = [one for one in found if one >= 0]
        return label_type.label(known) if known or not found else NO_CLASS

    codes, distinct = _listed(cells, names, label_type).factorize()
    return np.array([label_of(cell) for cell in distinct], np.int64)[codes]


def guessed_classes(
    cells: pd.Series, known: Iterable[str], unlabelled: Iterable[str], label_type: NamedLabelType
) -> list[str]:
    """The classes that the guesses name besides the known ones, each in its commonest spelling.

    >>> from active_labeller.labels.label_types import SINGLE_LABEL
    >>> cells = pd.Series(["spam", "Spam.", "spam", "ham", "I cannot say", "N/A", ""])
    >>> guessed_classes(cells, [], [], SINGLE_LABEL)
    ['ham', 'spam']
    """
    known = list(known)
    counts = Counter[str]()
    for cell, count in _listed(cells, known, label_type).value_counts().items():
        for name in single_parts(cell) if label_type.several else [cell.strip()]:
            counts[name] += count
    passed = {"", *map(_bare, (*known, *unlabelled, *placeholders(pd.Series(list(counts), dtype="str"))))}
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for name, count in counts.items():
        if (key := _bare(name)) not in passed and not _REFUSAL.search(key.replace("’", "'")):
            groups[key][name] += count
    # A sentence that is written only once is the machine's remark on that row.
    named = (key for key, group in groups.items() if group.total() > 1 or len(key.split()) < _SENTENCE)
    return sorted((_tidy(groups[key].most_common(1)[0][0]) for key in named), key=natural_order)


def _tidy(name: str) -> str:
    name = (names_listed(name) or [name])[0].lstrip(_WRAPPING)
    return re.sub(_LEAD_IN.pattern, "", name, flags=re.IGNORECASE).strip(_WRAPPING)


def _listed(cells: pd.Series, names: Iterable[str], label_type: NamedLabelType) -> pd.Series:
    return code_cells(cells.to_frame("guess"), "guess", (), names) if label_type.several else cells


def blank_guess(cells: pd.Series, classes: list[str], label_type: NamedLabelType) -> int | None:
    """A rule often marks the rows of one class and leaves the rest blank. Of two classes, a blank is then the other."""
    if label_type.several or len(classes) != 2:
        return None
    said = set(read_guesses(cells, {name: one for one, name in enumerate(classes)}, label_type).tolist()) - {NO_CLASS}
    return 1 - max(said) if BLANK in said and len(said) == 2 else None


def blanks_in_words(name: str) -> str:
    return f"The guesses name only one of the two classes, so a blank is read as a guess of “{name}”."


def check_guesses(cells: pd.Series, classes: list[str], label_type: NamedLabelType) -> str:
    """Refuses a column in which no guess names a class, and otherwise says how many do not."""
    guesses = read_guesses(cells, {name: one for one, name in enumerate(classes)}, label_type)
    if not (guesses >= 0).any():
        example = "".join(f" It holds cells such as “{cell[:40]}”." for cell in cells[guesses == NO_CLASS].head(1))
        raise InputError(
            f"No guess in the column “{cells.name}” names one of the classes.{example} Give the classes the names that "
            "the guesses use, or choose another column."
        )
    said = []
    if (other := blank_guess(cells, classes, label_type)) is not None:
        said, guesses = [blanks_in_words(classes[other])], np.where(guesses == BLANK, other, guesses)
    if unusable := unusable_guesses(cells, guesses):
        said.append(f"{unusable} Those rows are treated as having no guess.")
    return " ".join(said)


def unusable_guesses(cells: pd.Series, guesses: Ints) -> str:
    """How many are blank or name no class, in words. Empty if there are none."""
    blank, odd = int((guesses == BLANK).sum()), cells[guesses == NO_CLASS]
    said = [f"{blank:,} {'is' if blank == 1 else 'are'} blank"] * bool(blank)
    if len(odd):
        examples = " and ".join(f"“{cell.strip()[:40]}”" for cell in odd.value_counts().index[:2])
        said.append(f"{len(odd):,} name{'s' * (len(odd) == 1)} no class, such as {examples}")
    return f"Of the {len(cells):,} guesses, {', and '.join(said)}." if said else ""


def respelled_guesses(cells: pd.Series, guesses: Ints, names: Iterable[str], label_type: NamedLabelType) -> str:
    """How many were read as a class that is spelled another way, in words. Empty if there are none."""
    exact = set(names)
    listed = _listed(cells, exact, label_type)[(guesses >= 0) & (cells.str.strip() != "").to_numpy()]
    parts = single_parts if label_type.several else lambda cell: [cell.strip()]
    counts = listed.value_counts()
    odd = counts[[not exact.issuperset(parts(cell)) for cell in counts.index]]
    if odd.empty:
        return ""
    have = "guess has" if odd.sum() == 1 else "guesses have"
    return f"{odd.sum():,} {have} another spelling of a class, such as “{odd.index[0].strip()[:40]}”."
