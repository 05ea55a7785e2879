"""What each person first said of the rows that several have labelled."""

from functools import cached_property

import pandas as pd

from active_labeller.learning.evidence import OTHER
from active_labeller.learning.moment import Moment
from active_labeller.learning.question import Question, Reply
from active_labeller.people.agreement import Agreement, agreement
from active_labeller.storage.events import Event, Settle
from active_labeller.storage.state import ProjectState

# What the project's own labeller is called beside the others.
OWNER = "me"
# A disagreement that was skipped comes back after this many answers.
PUT_OFF_FOR = 20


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


def skipped_disagreements(state: ProjectState) -> list[int]:
    return [row for row in open_disagreements(state) if row in state.put_off]


def agreement_of(moment: Moment) -> Agreement | None:
    state = moment.state
    answers = pd.DataFrame({name: pd.Series(labels, dtype="Int64") for name, labels in first_answers(state).items()})
    answers = answers[answers.count(axis=1) > 1]
    if answers.empty:
        return None
    origin = pd.Series(moment.evidence.origins, dtype="str").reindex(answers.index, fill_value=OTHER)
    return agreement(answers, state.classes, state.label_type, origin)


class Disagreements:
    """Asks about the rows that people disagree on, before the goal asks anything."""

    def __init__(self, moment: Moment, put_off_for: int = PUT_OFF_FOR) -> None:
        self._moment, self._put_off_for = moment, put_off_for

    @cached_property
    def question(self) -> Question | None:
        state = self._moment.state
        disputed, latest = open_disagreements(state), state.decisions - self._put_off_for
        due = [row for row in disputed if state.put_off.get(row, latest) <= latest]
        if not due:
            return None
        row = min(due, key=state.put_off.__contains__)
        left = f"{len(disputed):,} are left" if len(disputed) > 1 else "This is the last one"
        reason = (
            f"People disagree about this row{', which you skipped earlier' * (row in state.put_off)}. "
            f"Your answer becomes its label, and their answers stay on record. {left}."
        )
        return Question(row, state.resolved, False, reason, opinions=answers_to(state, row))

    def event_for(self, question: Question, reply: Reply) -> Event:
        return Settle(row=question.row, label=reply.label, new_classes=reply.new_classes)

    def is_resolved(self, row: int, name: str | None) -> bool:
        state = self._moment.state
        return row in state.put_off if name is None else row in state.settled and name == self._moment.label(row)

    def still_asks(self, question: Question) -> bool:
        return question.row not in self._moment.state.settled and self._moment.state.has_opinions(question.row)
