"""How people write classes: spellings of the same one, lists of them, and ways to say that there is none."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest

import pandas as pd

from active_labeller.labels.keys import class_key
from active_labeller.labels.lists import KnownClasses, names_listed
from alcore.errors import InputError

MAX_CLASSES = 200
# Each of these can also be a true class, so it is a question for the user.
_PLACEHOLDER = re.compile(
    r"[-–—?.]+|#?n\.?/?a\.?|<na>|nan|null|none|nil|missing|unknown|\\n|-1|-9+|9{2,}|unlabell?ed|to ?do|tbd"
    r"|un(read|seen|screened|coded)|not[ _](yet[ _])?(seen|read|screened|coded|labell?ed)"
)
# A colon counts only before a space, and a dash not between numbers: 10:30, a:b and 0 - 10 are names.
_MARK = re.compile(r"\t|:(?:\s|$)|：(?!\d)|(?<!\d)\s(?:--?|[–—])(?:\s|$)|\s(?:--?|[–—])\s(?!\s*\d)")
_QUOTED = re.compile(r'["“]((?:[^"”]|""|”(?!\s*[,;，；、]))+?)["”](?:[,;]?|\s*[\t:：](.*)|\s+[-–—]+\s(.*))')
_BULLET = re.compile(r"^(?:[-*+–—]\s+(?![-–—:]\s)|[•◦▪‣●·\uf0b7]\s*)(?=\S)")
_NUMBER = re.compile(r"^(?:\(?\d{1,3}[.)、]\s*(?=[^\W\d])|\(?\d{1,3}[.)]\s+(?=\S)|\(?[a-z]\)\s+(?=\S))")
_NAME_HEADER = re.compile(
    r"(?i)(class|label|category|intent|topic|tag)?[ _]?names?|class(es)?|labels?|categor(y|ies)|intents?|topics?|tags?"
    r"|klassen?|kategorien?|nom|nombre|classe|clase|catégorie|categoría"
)
_DESCRIPTION_HEADER = re.compile(r"(?i)(\w+[ _])?(desc|descri\w+|d[eé]finition|meaning|explanation|beschreibung)s?")


def merge_spellings(values: pd.Series) -> dict[str, str]:
    """Each non-blank spelling, in order of first appearance, to the commonest of its group.

    >>> merge_spellings(pd.Series(["spam ", "NA", "Spam", "", "Spam"]))
    {'spam ': 'Spam', 'NA': 'NA', 'Spam': 'Spam'}
    """
    counts = {name: count for name, count in values.value_counts(sort=False).items() if name.strip()}
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for name, count in counts.items():
        groups[class_key(name)][name.strip()] += count
    return {name: groups[class_key(name)].most_common(1)[0][0] for name in counts}


def split_names(typed: str) -> list[str]:
    """Splits at semicolons or tabs if there are any, and otherwise at commas. A quoted name is never split.

    >>> split_names('billing, refunds; technical'), split_names('"x; y", z,')
    (['billing, refunds', 'technical'], ['x; y', 'z'])
    """
    # A quote is special only around a whole name: 5" screen is one.
    quoted = r"""(?:^|(?<=[;；؛\t,，、،]))\s*["“]([^"”]*)["”]\s*(?=$|[;；؛\t,，、،])"""
    pieces = re.split(quoted, typed)
    marks = "[;；؛\t]" if re.search("[;；؛\t]", "".join(pieces[::2])) else "[,，、،]"
    names = (name for place, piece in enumerate(pieces) for name in ([piece] if place % 2 else re.split(marks, piece)))
    return [name.strip() for name in names if name.strip()]


def parse_classes(typed: str) -> dict[str, str]:
    r"""Names with their descriptions, one class a line. A single line may hold several names.

    >>> parse_classes("1. billing: charges, refunds\n2. 10:30"), parse_classes("a, b")
    ({'billing': 'charges, refunds', '10:30': ''}, {'a': '', 'b': ''})
    """
    # A spreadsheet puts quotes around a cell that has a line break.
    typed = re.sub(r'(?m)(?<=\t)"((?:[^"\t]|"")*)"(?=\t|\r?$)', lambda cell: _spaced(cell[1]).replace('""', '"'), typed)
    lines = [line for line in typed.splitlines() if line.strip()]
    if len(lines) == 1 and (names := _several(lines[0].strip())):
        return _collected(names)
    bare = _unlisted([line.strip() for line in lines])
    if bare == [line.strip() for line in lines] and len(lines) > 1 and all("\t" in line for line in lines):
        return table_classes([line.split("\t") for line in lines])
    return _collected(map(_described, bare))


def table_classes(rows: Sequence[Sequence[str]]) -> dict[str, str]:
    """The classes in a table's rows. The first is a header if it has a word such as "name" or "description".

    >>> table_classes([["id", "Label", "Description"], ["1", "billing", "charges"]]), table_classes([["a"], ["b"]])
    ({'billing': 'charges'}, {'a': '', 'b': ''})
    """
    rows = [[_spaced(cell) for cell in row] for row in rows if "".join(row).strip()]
    # A title may stand above the header.
    if len(rows) > 2 and sum(map(bool, rows[0])) == 1 and any(map(_DESCRIPTION_HEADER.fullmatch, rows[1][1:])):
        del rows[0]
    columns = [column for column in zip_longest(*rows, fillvalue="") if any(column)]
    names = [column for column in columns if _NAME_HEADER.fullmatch(column[0])]
    texts = [column for column in columns if _DESCRIPTION_HEADER.fullmatch(column[0])]
    top = int(bool(names or (texts and len(columns) > 1)))
    others = [column for column in columns if column not in names + texts]
    # Numbers are the names only where nothing else could be.
    while len(names + texts + others) > 2 - bool(names and not texts) and others and _numbers(others[0][top:]):
        others.pop(0)
    chosen = [*names[:1], *others, *names[1:]] or texts
    if not chosen:
        return {}
    described = next(iter([column for column in texts if column is not chosen[0]] + chosen[1:]), [""] * len(rows))
    return _collected(zip(chosen[0][top:], described[top:], strict=True))


def write_classes(classes: Mapping[str, str]) -> str:
    """Lines that `parse_classes` reads as these classes.

    >>> print(write_classes({"billing": "charges", "Re: hello": ""}))
    billing: charges
    "Re: hello"
    """
    lines = []
    for name, text in classes.items():
        name, tail = _spaced(name), f": {_spaced(text)}" if text.strip() else ""
        odd = _MARK.search(f"{name} ") or re.search(r"^\W|[;；؛,，、،]|[-–—.]$|^\w+\)$", name) or _NUMBER.match(name)
        lines.append(('"' + name.replace('"', '""') + '"' if odd else name) + tail)
    return "\n".join(lines)


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _numbers(cells: Sequence[str]) -> bool:
    return all(cell.isdigit() for cell in cells)


def _described(line: str) -> tuple[str, str]:
    """Splits a line into a name and a description. A quoted name is never split."""
    if quoted := _QUOTED.fullmatch(line):
        return quoted[1].replace('""', '"').strip(), _spaced(quoted[2] or quoted[3] or "")
    name, *rest = line.split("\t", 1) if "\t" in line else _MARK.split(line, maxsplit=1)
    return (name.strip(), _spaced(rest[0])) if rest else (line.rstrip(",;，；、 "), "")


def _several(line: str) -> list[tuple[str, str]]:
    """The classes on a lone line, or none if it is one class, whose description may have commas of its own."""
    name, text = _described(line)
    pieces = split_names(line)
    if "\t" in line:
        # A row of cells, unless the second of two reads like a description.
        described = len(pieces) == 2 and re.search(r",| .+ ", text)
        return [] if described or _unlisted([line]) != [line] else [(piece, "") for piece in pieces]
    whole = [piece for piece in pieces if re.search(f'["“]{re.escape(piece)}["”]', line)]
    if _QUOTED.fullmatch(line):
        return []
    found = [(piece, "") if piece in whole else _described(piece) for piece in _unlisted(pieces)]
    several = not text or len(split_names(name)) > 1 or all(description for _, description in found)
    return found if several and len(found) > 1 else []


def _unlisted(lines: list[str]) -> list[str]:
    """Removes bullets and list numbers, unless they seem to be part of the names, as in "1. Liga" and "2. Liga"."""
    lines = [_BULLET.sub("", line) for line in lines]
    bare = [_NUMBER.sub("", line) for line in lines]
    numbered = sum(line != one for line, one in zip(lines, bare, strict=True))
    return bare if 2 * numbered > len(lines) and len(set(bare)) == len(set(lines)) else lines


def _collected(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    classes: dict[str, str] = {}
    for name, text in pairs:
        if not name:
            if text:
                raise InputError(f"The description “{text[:60]}” has no class name before it.")
            continue
        if text and classes.get(name) not in (None, "", text):
            raise InputError(
                f"“{name[:60]}” is there twice, with different descriptions. Keep one of them or, "
                "if what follows is part of the name, put quotes around the whole name."
            )
        classes[name] = text or classes.get(name, "")
    return classes


def blank_keys(unlabelled: Iterable[str]) -> set[str]:
    """The keys of the cells that mean "no label". ASReview marks the papers that nobody has read."""
    return {"", "asreview_not_seen", *(class_key(str(name)) for name in unlabelled)}


def label_cells(cells: pd.Series, unlabelled: Iterable[str] = (), classes: Iterable[str] = ()) -> pd.Series:
    """A column of labels, with lists opened, and blank wherever it says one of `unlabelled`.

    >>> label_cells(pd.Series(['["a"]', "[]", "['b', 'a']", "", "na"]), ["NA"]).tolist()
    ['a', '', 'a; b', '', '']
    """
    spellings = cells.unique()
    if len(spellings) > 20 * MAX_CLASSES:
        return cells
    blanks, known = blank_keys(unlabelled), KnownClasses(classes)
    unknown = [cell for cell in spellings if cell not in known and class_key(cell) not in blanks]
    lists = {cell: names for cell in unknown if (names := names_listed(cell)) is not None}
    # Pairs of numbers alone, such as [0, 5] and [5, 10], are the names of ranges.
    if all(map(_two_numbers, lists.values())):
        lists = {}
    # A row has one class here, so en>fr and fr>en are classes of their own.
    typed = {cell: [name] for cell in unknown if (name := known.alone(cell))}
    meant = {cell: cell for cell in spellings} | {cell: "; ".join(names) for cell, names in (typed | lists).items()}
    return cells.map({cell: "" if class_key(name) in blanks else name for cell, name in meant.items()}).astype("str")


def _two_numbers(names: list[str]) -> bool:
    return len(names) == 2 and bool(re.fullmatch(r"[-\d.]+", "".join(names)))


def placeholders(cells: pd.Series, classes: Iterable[str] = ()) -> dict[str, int]:
    """Labels such as NA and -1 that may mean "no label", with their counts. Typed classes are left out."""
    counts, named = cells.value_counts().head(MAX_CLASSES), set(map(class_key, classes))
    keys = {cell: class_key(cell) for cell in counts.index}
    return {cell: int(counts[cell]) for cell, key in keys.items() if key not in named and _PLACEHOLDER.fullmatch(key)}
