"""What each person first said of the rows that several have labelled."""

from typing import TYPE_CHECKING

import pandas as pd

from active_labeller.people.agreement import Agreement, agreement
from active_labeller.storage.events import Answer
from active_labeller.storage.state import Choices, ProjectState

if TYPE_CHECKING:
    from active_labeller.reports.report import Report

# What the project's own labeller is called beside the others.
OWNER = "me"
RANDOM, PICKED, OTHER = "drawn at random", "picked by a strategy", "imported or chosen by hand"


def first_answers(state: ProjectState) -> dict[str, dict[int, int]]:
    return {OWNER: state.first_answers} | state.opinions if state.opinions else {}


def answers_to(state: ProjectState, row: int) -> dict[str, str]:
    return {name: state.naming.of(labels[row]) for name, labels in first_answers(state).items() if row in labels}


def disagreements(state: ProjectState) -> list[int]:
    said: dict[int, set[int]] = {}
    for labels in first_answers(state).values():
        for row, label in labels.items():
            said.setdefault(row, set()).add(label)
    return sorted(row for row, labels in said.items() if len(labels) > 1)


def open_disagreements(state: ProjectState) -> list[int]:
    return [row for row in disagreements(state) if row not in state.settled]


def origins(state: ProjectState, rows: int) -> dict[int, str]:
    """How each labelled row came to be labelled. Where all of them are, any sample of them is a random one."""
    if len(state.labels) - len(state.accepted) == rows:
        return dict.fromkeys(state.labels, RANDOM)
    choices, found = Choices(), dict.fromkeys(state.labels, OTHER)
    for event in state.active_events:
        choices = event.choices_after(choices)
        if isinstance(event, Answer):
            found[event.row] = (
                RANDOM if choices.strategy == "random" and not (event.why or {}).get("opening") else PICKED
            )
    return found | dict.fromkeys(state.check_rows, RANDOM)


def agreement_of(report: "Report") -> Agreement | None:
    state = report.state
    answers = pd.DataFrame({name: pd.Series(labels, dtype="Int64") for name, labels in first_answers(state).items()})
    answers = answers[answers.count(axis=1) > 1]
    if answers.empty:
        return None
    origin = pd.Series(origins(state, report.rows)).reindex(answers.index, fill_value=OTHER)
    return agreement(answers, state.classes, state.label_type, origin)


def disagreements_left(report: "Report") -> int:
    return len(open_disagreements(report.state))
