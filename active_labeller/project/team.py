"""Gives each person a row of their own while several label one project.

The holds are in memory only. A question says what it was asked under, so its answer is saved even if its hold is gone.
"""

import time
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import replace
from math import inf
from typing import NamedTuple

from active_labeller.errors import StaleError
from active_labeller.goals.base import Goal
from active_labeller.learning.question import DISAGREEMENT, GOAL, SECOND, Asker, Context, Question, Reply
from active_labeller.people.disagreements import Disagreements
from active_labeller.people.second_answers import SecondAnswers
from active_labeller.reports.report import Report
from active_labeller.storage.events import Answer, Event, SecondAnswer, SetLabel, Skip, Verdict
from alcore.strategies.base import Query

# After this long without an answer, a held row may go to someone else.
HOLD_SECONDS = 600
# How many of each person's questions are remembered, so that Undo can show them again.
REMEMBERED = 10
UNDONE = "You took back your answer to this row."
OVERTAKEN = "This was not saved: the project has changed since this row was shown, and it is no longer asked."


class Hold(NamedTuple):
    question: Question
    # The strategy's query, if it chose the row, and the settings that it was chosen under.
    query: Query | None
    settings: tuple[object, ...]
    since: float


class Team:
    """The owner is the person None. While nobody else is at work, the owner is asked as if there were no team."""

    def __init__(self) -> None:
        self._holds: dict[str | None, Hold] = {}
        self._answered: defaultdict[str | None, deque[Hold]] = defaultdict(lambda: deque(maxlen=REMEMBERED))
        self._last_member = -inf
        # The version at which the owner was last asked alone, and when.
        self._owner_asked = "", -inf

    @property
    def at_work(self) -> bool:
        return None in self._holds or time.monotonic() - self._last_member < HOLD_SECONDS

    def enter(self, report: Report) -> None:
        """Call this before a team member does anything. It holds the row on the owner's screen for the owner."""
        version, since = self._owner_asked
        if not self.at_work and version == report.version and (hold := self._draw(report, None, [])):
            self._holds[None] = hold._replace(since=since)
        self._last_member = time.monotonic()

    def ask(self, report: Report, person: str | None, number: int | None = None) -> Question | None:
        if not self.at_work and not SecondAnswers(report.moment, None).question:
            self._owner_asked = report.version, time.monotonic()
            return report.question
        others = [hold.question for name, hold in self._holds.items() if name != person and _is_live(report, hold)]
        hold = self._holds.pop(person, None)
        taken = hold is not None and any(one.row == hold.question.row for one in others)
        if hold is None or taken or hold.settings != _settings(report) or not _stands(report, hold.question):
            hold = self._draw(report, person, others)
        if hold is None:
            return None
        question = hold.question if number is None else replace(hold.question, number=number)
        self._holds[person] = hold._replace(question=question, since=time.monotonic())
        return question

    def held_for(self, person: str | None) -> Question | None:
        return hold.question if (hold := self._holds.get(person)) else None

    def rows_held(self, report: Report) -> int:
        return sum(_is_live(report, hold) for hold in self._holds.values())

    def outcome(self, report: Report, question: Question, reply: Reply) -> tuple[Event, Query]:
        """The event that a reply becomes, and the query that it answers."""
        hold, row = self._holds.get(question.person), question.row
        chosen = hold.query if hold and question.is_same(hold.question) and hold.settings == _settings(report) else None
        event = replace(_event_for(report, question, reply), person=question.person)
        # Without its query the row earns no expert a reward, and does not count towards a bound on recall.
        return event, chosen or Query(row, why={"pinned": True})

    def answered(self, person: str | None) -> None:
        if hold := self._holds.pop(person, None):
            self._answered[person].append(hold)

    def undone(self, report: Report, person: str | None, event: Event) -> None:
        """The person is shown that row again, so that they can correct their answer."""
        if not isinstance(event, Answer | Skip | SecondAnswer | Verdict):
            return
        answered = self._answered[person]
        hold = answered.pop() if answered and answered[-1].question.row == event.row else None
        if hold is None or hold.settings != _settings(report):
            label = report.label(event.row) if isinstance(event, Verdict) else None
            check = bool(event.random if isinstance(event, Verdict) else getattr(event, "check", False))
            context = _context(report, SECOND if isinstance(event, SecondAnswer) else GOAL, event.row)
            question = Question(
                event.row, report.state.resolved, check, UNDONE, {}, label, label, [], {}, person, context
            )
            hold = Hold(question, None, _settings(report), 0)
        self._holds[person] = hold._replace(since=time.monotonic())

    def release(self, person: str | None) -> None:
        self._holds.pop(person, None)

    def _draw(self, report: Report, person: str | None, others: list[Question]) -> Hold | None:
        for kind, asker in self._askers(report, person, others):
            if question := asker.question:
                question = replace(question, person=person, context=_context(report, kind, question.row))
                query = asker.learner.query if isinstance(asker, Goal) and not question.check else None
                return Hold(question, query, _settings(report), time.monotonic())
        return None

    def _askers(self, report: Report, person: str | None, others: list[Question]) -> Iterator[tuple[str, Asker]]:
        """In order. Only the owner settles disagreements."""
        moment, held = report.moment, [question.row for question in others]
        if person is None:
            yield DISAGREEMENT, Disagreements(moment)
        # A person's last answer waits, since they could not undo it once another had answered that row too.
        latest = [answered[-1].question.row for answered in self._answered.values() if answered]
        yield SECOND, SecondAnswers(moment, person, {*held, *latest})
        yield GOAL, type(report.goal)(moment, [one for one in others if one.context and one.context.asker == GOAL])
        yield SECOND, SecondAnswers(moment, person, held)
        if person is None:
            yield DISAGREEMENT, Disagreements(moment, put_off_for=1)


def _event_for(report: Report, question: Question, reply: Reply) -> Event:
    """The event for a reply. A late answer is still kept, as a label set by hand or as a second opinion."""
    state, row, context = report.state, question.row, question.context
    if _stands(report, question):
        return _asker(report, question).event_for(question, reply)
    same_row = context is not None and row < report.rows and context.file == _context(report, "", row).file
    if not same_row or reply.label is None or reply.source != "person" or question.label or question.opinions:
        raise StaleError(OVERTAKEN)
    by_another = state.has_own_label(row) and state.provenance[row].person != question.person
    return (SecondAnswer if by_another else SetLabel)(row=row, label=reply.label, new_classes=reply.new_classes)


def _asker(report: Report, question: Question) -> Asker:
    assert question.context is not None
    if question.context.asker == SECOND:
        return SecondAnswers(report.moment, question.person)
    return report.goal if question.context.asker == GOAL else Disagreements(report.moment)


def _stands(report: Report, question: Question) -> bool:
    context, row = question.context, question.row
    same = context is not None and row < report.rows and context == _context(report, context.asker, row)
    return same and _asker(report, question).still_asks(question)


def _is_live(report: Report, hold: Hold) -> bool:
    return time.monotonic() - hold.since < HOLD_SECONDS and _stands(report, hold.question)


def _context(report: Report, asker: str, row: int) -> Context:
    state = report.state
    file = next((added.part for added in state.added if added.start <= row < added.stop), "")
    return Context(asker, f"{state.choices.goal} {state.wanted}", file)


def _settings(report: Report) -> tuple[object, ...]:
    choices = report.state.choices
    return choices.strategy, choices.options, choices.check_every, len(report.state.added)
