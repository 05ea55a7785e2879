"""Works out what follows an answer while the person is still reading. It changes no outcome, only the wait."""

from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor

from active_labeller.storage.snapshot import take_snapshot
from alcore.arrays import Ints
from alcore.learner import Learner

# The learner after the answer, with its next proposal ready, and its model's snapshot.
Outcome = tuple[Learner, bytes]
_THREAD = ThreadPoolExecutor(1, "alcore-lookahead")


class Lookahead:
    def __init__(self, holdout: Ints) -> None:
        self._holdout = holdout
        self._started: dict[tuple[Learner, int], Future[Outcome]] = {}

    def start(self, learner: Learner, labels: Iterable[int]) -> None:
        for label in labels:
            if (learner, label) not in self._started:
                self._started[learner, label] = _THREAD.submit(self._work, learner, label)

    def finished(self, learner: Learner, label: int) -> Future[Outcome] | None:
        started = self._started.get((learner, label))
        return started if started and started.done() else None

    def outcome(self, learner: Learner, label: int) -> Outcome:
        started = self._started.pop((learner, label), None)
        self.forget()
        # Work that is still queued is quicker done here than waited for.
        return self._work(learner, label) if started is None or started.cancel() else started.result()

    def forget(self) -> None:
        while self._started:
            self._started.popitem()[1].cancel()

    def _work(self, learner: Learner, label: int) -> Outcome:
        after = learner.answer(label)
        _ = after.query
        return after, take_snapshot(after.view, self._holdout)
