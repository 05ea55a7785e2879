"""Works out what follows an answer while the person is still reading. It changes no outcome, only the wait."""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from active_labeller.learning.learner import changes_the_learner
from active_labeller.learning.moment import Moment
from active_labeller.learning.question import Question, Reply
from active_labeller.reports.report import Report
from active_labeller.storage.snapshot import take_snapshot
from active_labeller.storage.state import ProjectState
from alcore.arrays import Ints
from alcore.learner import Learner
from alcore.view import View

# The learner after the answer, with its next query ready, and its model's snapshot.
Outcome = tuple[Learner, bytes]
_THREAD = ThreadPoolExecutor(1, "alcore-lookahead")
ANSWERS_AHEAD = 3


class Ahead(NamedTuple):
    """A question that the card can show at the key press."""

    # The answers that lead to it, or None if any does, and the view in which it is asked.
    after: list[str] | None
    question: Question
    view: View


class Lookahead:
    def __init__(self, holdout: Ints) -> None:
        self._holdout = holdout
        self._started: dict[tuple[Learner, int], Future[Outcome]] = {}

    def start(self, report: Report) -> None:
        """Gets ready for the likeliest answers to the report's question."""
        if (question := report.question) and _teaches(question):
            for label in _likeliest(report.state, question, report.learner):
                if (report.learner, label) not in self._started:
                    self._started[report.learner, label] = _THREAD.submit(self._work, report.learner, label)

    def questions(self, report: Report) -> tuple[list[Ahead], bool]:
        """The questions that follow the report's, as far as they are known by now, and whether more are to come."""
        if (question := report.question) is None:
            return [], False
        # What follows depends on how many rows are labelled and on the learner, not on the class that is recorded.
        reply = Reply(0 if question.label is None else None)
        state = report.state.copy().after([report.asker.event_for(question, reply)])

        def ahead(after: list[str] | None, learner: Learner) -> list[Ahead]:
            following = Report(Moment(report.data, state, learner), "").question
            return [Ahead(after, following, learner.view)] if following else []

        if question.opinions:
            # After the last disagreement, the next row depends on the answer.
            return [one for one in ahead(None, report.learner) if one.question.opinions], False
        if not _teaches(question):
            changes = _labels(question) and changes_the_learner(report.data, question.row)
            return [] if changes else ahead(None, report.learner), False
        # A check row falls due whatever the answer, unless duplicates drop out with this row.
        whatever = ahead(None, report.learner)
        if not whatever or (whatever[0].question.check and not report.data.duplicates.has_duplicate[question.row]):
            return whatever, False
        work = {
            label: self._started.get((report.learner, label)) for label in _likeliest(state, question, report.learner)
        }
        done = {label: one for label, one in work.items() if one and one.done()}
        learners = {label: one.result()[0] for label, one in done.items() if not one.exception()}
        names = {label: list(map(state.naming.of, _alike(report.learner, label))) for label in learners}
        found = [one for label, learner in learners.items() for one in ahead(names[label], learner)]
        return found, len(done) < len(work)

    def outcome(self, learner: Learner, label: int) -> Outcome:
        first = _alike(learner, label)[0]
        started = self._started.pop((learner, first), None)
        self.forget()
        # Work that is still queued is quicker done here than waited for.
        if started is None or started.cancel():
            return self._work(learner, label)
        after, snapshot = started.result()
        return after if label == first else learner.answer_like(label, after), snapshot

    def forget(self) -> None:
        while self._started:
            self._started.popitem()[1].cancel()

    def _work(self, learner: Learner, label: int) -> Outcome:
        after = learner.answer(label)
        _ = after.query
        return after, take_snapshot(after.view, self._holdout)


def _labels(question: Question) -> bool:
    """Whether it is about a row that has no label yet."""
    return not question.opinions and question.label is None


def _teaches(question: Question) -> bool:
    return _labels(question) and not question.check


def _alike(learner: Learner, label: int) -> list[int]:
    """The answers that have this one's outcome. The first stands for them all."""
    return learner.equal_answers if label in learner.equal_answers else [label]


def _likeliest(state: ProjectState, question: Question, learner: Learner) -> list[int]:
    """The model's guess, and then the likeliest classes on their own."""
    classes = sorted(state.classes, key=lambda one: -question.probabilities.get(state.names[one], 0))
    guess = [one for one in classes if state.names[one] in question.likely]
    answers = [guess] * bool(guess) + [[one] for one in classes]
    labels = list(dict.fromkeys(map(state.label_type.label, answers)))[:ANSWERS_AHEAD]
    return list(dict.fromkeys([*(_alike(learner, label)[0] for label in labels), *learner.equal_answers[:1]]))
