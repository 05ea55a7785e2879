"""Reads a colleague's answers out of a sample that has come back. If one cannot be matched to a row, none is used."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from active_labeller.labels.classes import class_key
from active_labeller.labels.export_columns import LABELLED_SOURCES, find_results
from active_labeller.labels.multilabel import code_cells, single_parts
from active_labeller.learning.moment import Moment
from active_labeller.people.class_names import ClassNames
from active_labeller.people.disagreements import OWNER
from active_labeller.people.members import members
from active_labeller.people.placing import check_in_step, lines_by_cells
from active_labeller.people.references import (
    ANSWER,
    ANSWER_NOW,
    NOTHING_DONE,
    PATTERN,
    SHUFFLED,
    answer_columns,
    row_code,
)
from active_labeller.people.returned import read_returned, reference_column
from active_labeller.people.sample import shown_cells
from active_labeller.storage.events import Opinion
from active_labeller.storage.store import Store
from active_labeller.wording import counted, encodable, listed
from alcore.errors import InputError

MAX_NAME = 60
REPLACE = "Replace their earlier answers"


class Brought(NamedTuple):
    event: Opinion
    # How many of its answers take the place of earlier ones.
    replaced: int
    # What to say of the corrections that were not taken, if there are any.
    left_out: str


def opinion_in(moment: Moment, store: Store, source: Any, name: str, replace: bool = False) -> Brought:
    """The person's earlier answers are kept unless `replace`, since agreement is measured on first answers."""
    name, state = " ".join(encodable(str(name or "")).split()), moment.state
    if not 0 < len(name) <= MAX_NAME or class_key(name) == OWNER:
        raise InputError(f"Give your colleague's name, in at most {MAX_NAME} characters. “{OWNER}” stands for you.")
    name = next((known for known in members(state) if class_key(known) == class_key(name)), name)
    labelled = {row: state.labels[row] for row, one in state.provenance.items() if one.person == name}
    answers, before = _answers(moment, store, source), labelled | state.opinions.get(name, {})
    changed = [row for row, label in answers.items() if before.get(row, label) != label]
    taken = {row: label for row, label in answers.items() if row not in before or (replace and row in changed)}
    left_out = ""
    if changed and not replace:
        left_out = (
            f"That file changes {counted(len(changed), 'answer')} that {name} gave before, in row"
            f"{'s' * (len(changed) > 1)} {listed([row + 1 for row in sorted(changed)], 8)}, but first answers are "
            f"kept. To use the corrections, bring it in again with “{REPLACE}” ticked (replace=True in Python)."
        )
    if not taken:
        raise InputError(f"{left_out or f'{name} has already given all of these answers.'} {NOTHING_DONE}")
    return Brought(Opinion(name=name, rows=list(taken), labels=list(taken.values())), len(changed) * replace, left_out)


def _answers(moment: Moment, store: Store, source: Any) -> dict[int, int]:
    sheets, sent_with = read_returned(source)
    if not sheets:
        raise InputError(
            "That file is not a sample from this project: it has no column of references, the codes that identify "
            f"the rows. {NOTHING_DONE}"
        )
    classes, answers = ClassNames(moment.state, store.events, sent_with), dict[int, int]()
    for sheet in sheets:
        for code, row, label in _of_sheet(moment, store.identity, sheet, classes):
            if answers.setdefault(row, label) != label:
                where = "is there twice" if len(sheets) == 1 else "is in that workbook twice, perhaps on two sheets"
                raise InputError(f"{code} {where}, with different answers. Keep one. {NOTHING_DONE}")
    if not answers:
        raise InputError(f"No row of that file has an answer yet. {NOTHING_DONE}")
    return answers


def _of_sheet(
    moment: Moment, identity: bytes, sheet: pd.DataFrame, classes: ClassNames
) -> Iterator[tuple[str, int, int]]:
    """The reference, row and label of each line that has an answer."""
    heading, whole = str(reference_column(sheet)), shown_cells(moment)
    sheet = sheet.set_axis(sheet[heading].str.strip())
    said = _said(moment, sheet, whole.columns, classes)
    kept = [names is not None or bool(PATTERN.fullmatch(code)) for code, names in zip(sheet.index, said, strict=True)]
    sheet, said = sheet[kept], [names for names, keep in zip(said, kept, strict=True) if keep]
    references = _references(sheet.index.tolist(), identity)
    rows = [int(found["number"]) - 1 for found in references]
    if heading.strip().lower() == SHUFFLED:
        rows = [rows[line] for line in lines_by_cells(sheet, whole.iloc[rows], [names is not None for names in said])]
    else:
        check_in_step(sheet, whole.iloc[rows], whole, heading)
    today = any(name.strip().lower() == ANSWER_NOW for name in sheet if name not in whole)
    for found, row, names in zip(references, rows, said, strict=True):
        if names is not None:
            code = found[0]
            ids = [classes.today(one, code) if today else classes.meant(one, code, found["stamp"]) for one in names]
            yield code, row, moment.state.label_type.label(ids)


def _said(moment: Moment, sheet: pd.DataFrame, sent: pd.Index, classes: ClassNames) -> list[list[str] | None]:
    """Each line's names: None if it has no answer."""
    label_type, codes = moment.state.label_type, sheet.index
    sheet = sheet.reset_index(drop=True)
    # A heading that is there twice has been given a number.
    bare = {name: re.sub(r"_\d+$", "", name.strip().lower()) for name in sheet if name not in sent}
    columns = [name for name in bare if bare[name] in (*answer_columns(), ANSWER_NOW)]
    if (results := find_results(sheet)) and (label := results.label):
        # The colleague labelled the project file, and sent its export.
        own, columns = sheet[results.source].isin(LABELLED_SOURCES[:2]), [label]
        sheet = sheet.assign(**{label: sheet[label].mask(sheet[label] == "", label_type.blank).where(own, "")})
    if not columns:
        raise InputError(f"The answers belong in the column “{ANSWER}”, which that file lacks. Add it. {NOTHING_DONE}")
    if label_type.several:
        sheet = sheet.assign(**{name: code_cells(sheet, name, (), classes.ever) for name in columns})
    lines: list[list[str] | None] = []
    for code, cells in zip(codes, sheet[columns].to_numpy().tolist(), strict=True):
        said = list(dict.fromkeys(cell.strip() for cell in cells if cell.strip()))
        if len(said) > 1 and not label_type.several:
            raise InputError(
                f"{code} has more than one answer, but a row can have only one class. Keep one. {NOTHING_DONE}"
            )
        names = [name for cell in said for name in single_parts(cell)] if label_type.several else said
        lines.append(names if said else None)
    return lines


def _references(codes: list[str], identity: bytes) -> list[re.Match[str]]:
    matches = map(PATTERN.fullmatch, codes)
    ours = {found[0]: found for found in matches if found and row_code(identity, int(found["number"]) - 1) == found[1]}
    if not ours:
        raise InputError(f"That file is a sample from another project. Bring it in there. {NOTHING_DONE}")
    if "" in codes:
        raise InputError(
            "A row has an answer but no reference, the code that says which row it is. Put the reference back, or "
            f"delete the row. {NOTHING_DONE}"
        )
    if foreign := [code for code in codes if code not in ours]:
        raise InputError(
            f"The reference “{foreign[0][:40]}” is not one of this project's. Put it back as it was, or delete that "
            f"row. {NOTHING_DONE}"
        )
    return [ours[code] for code in codes]
