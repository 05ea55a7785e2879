"""In a team, a share of the rows goes to a second person, to measure how well people agree."""

from collections.abc import Collection
from functools import cached_property

from active_labeller.learning.moment import Moment
from active_labeller.learning.question import Question, Reply
from active_labeller.storage.events import Event, SecondAnswer

REASON = "Someone else has labelled this row too. Their answer and the model's guess are hidden, so as not to sway you."


class SecondAnswers:
    def __init__(self, moment: Moment, person: str | None, left_out: Collection[int] = ()) -> None:
        self._state, self._person, self._left_out = moment.state, person, left_out

    @cached_property
    def question(self) -> Question | None:
        rows = (row for row in self._state.to_repeat if row not in self._left_out and self._is_open(row))
        return next((Question(row, self._state.resolved, False, REASON) for row in rows), None)

    def event_for(self, question: Question, reply: Reply) -> Event:
        return SecondAnswer(row=question.row, label=reply.label, new_classes=reply.new_classes)

    def is_resolved(self, row: int, name: str | None) -> bool:
        return any(
            (event.person, event.row) == (self._person, row)
            and name == (None if event.label is None else self._state.naming.of(event.label))
            for event in self._state.active_events
            if isinstance(event, SecondAnswer)
        )

    def still_asks(self, question: Question) -> bool:
        return question.row in self._state.to_repeat and self._is_open(question.row)

    def _is_open(self, row: int) -> bool:
        """Whether this person may give the second answer: they have not answered or corrected the row."""
        return self._person not in (self._state.to_repeat[row][0], self._state.provenance[row].person)
