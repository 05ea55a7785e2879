"""The goal of finding the wrong labels among those already given."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from active_labeller.goals.base import Advice, Goal, Headline, Tally
from active_labeller.learning.data import ProjectData
from active_labeller.learning.doubts import class_counts, labels_now, typing_slips
from active_labeller.learning.question import Question, Reply
from active_labeller.storage.events import Event, Verdict
from active_labeller.storage.state import ProjectState
from active_labeller.wording import counted, share_in_words, were
from alcore.arrays import Ints
from alcore.estimation.accuracy import Accuracy, measure
from alcore.estimation.label_quality import LabelQuality

WEAK = 0.6
# The finds have dried up when at most so many of the last so many labels needed correcting.
DRY_FINDS, DRY_RUN = 1, 20


class LabelAudit(Goal):
    """The labels that a model doubts are shown, the most doubtful first, until few of them turn out wrong."""

    title, strategy, needs_labels = "Check my labels", None, True
    preparing = "Judging each label by a model that was not shown it"
    measured_on = "given label"
    why_no_accuracy = "Appears once several rows of two classes have labels."
    farewell = "No doubtful labels are left", "Download your table from Export."

    @classmethod
    def candidates(cls, data: ProjectData, state: ProjectState) -> NDArray[np.bool_]:
        return np.zeros(data.settings.rows, dtype=bool)

    @property
    def judged_labels(self) -> dict[int, int]:
        """As they were when the audit began, so that a verdict costs no fit and reorders nothing."""
        return self.state.labels_at_goal_start

    @cached_property
    def judged(self) -> LabelQuality:
        return self.data.label_quality(self.learner.view, self.judged_labels)

    def prepare(self) -> None:
        _ = self.judged

    @cached_property
    def _now(self) -> Ints:
        return labels_now(self.moment, self.judged)

    @cached_property
    def _waiting(self) -> NDArray[np.bool_]:
        """For each judged label, whether the model disagrees with it and the card has still to show it."""
        judged = self.judged
        unseen = (self._now == judged.labels) & ~np.isin(judged.rows, list(self.state.verdicts))
        return unseen & (judged.suggestion != judged.labels)

    @cached_property
    def _skipped(self) -> NDArray[np.bool_]:
        rows = [row for row, label in self.state.verdicts.items() if label is None]
        return (self._now == self.judged.labels) & np.isin(self.judged.rows, rows)

    @cached_property
    def finds(self) -> NDArray[np.bool_]:
        """For each label that was decided on the card, in order: whether it was corrected."""
        state, before = self.state, self.judged_labels
        verdicts = ((row, state.verdicts.get(row)) for row in state.audited_rows if row in before)
        return np.array([state.current_label(now) != before[row] for row, now in verdicts if now is not None], bool)

    @property
    def corrected(self) -> int:
        return int(((self._now != self.judged.labels) & (self._now >= 0)).sum())

    @property
    def look_wrong(self) -> int:
        """Among those left or skipped."""
        doubted = self._waiting | (self._skipped & (self.judged.suggestion != self.judged.labels))
        return round(float((1 - self.judged.quality[doubted]).sum()))

    @cached_property
    def question(self) -> Question | None:
        state, judged, places = self.state, self.judged, np.flatnonzero(self._waiting)
        if not len(places):
            return None
        place = places[(judged.rows[places] == state.pinned).argmax()]
        label, quality = int(judged.labels[place]), judged.quality[place]
        chance = "under 1%" if quality < 0.01 else f"{quality:.0%}"
        reason = f"By a model that was not shown this row, the chance that its label is right is {chance}."
        counts = class_counts(state, judged)
        if any(counts[one] == 1 for one in state.label_type.classes(label)):
            reason = "No other row has this label. It may be a slip of the keyboard, or just rare."
        suggestion, name = typing_slips(state, judged).get(label, int(judged.suggestion[place])), state.naming.of
        return Question(int(judged.rows[place]), state.resolved, False, reason, {}, name(label), name(suggestion))

    def event_for(self, question: Question, reply: Reply) -> Event:
        kept = reply.label == self.state.labels[question.row]
        return Verdict(row=question.row, label=reply.label, kept=kept, new_classes=reply.new_classes)

    def is_resolved(self, row: int, name: str | None) -> bool:
        return row in self.state.verdicts and name in (None, self.moment.label(row))

    @cached_property
    def accuracy(self) -> Accuracy | None:
        """Against the labels as they stood at the start. Taking the model's suggestions would only flatter it."""
        return measure(*self.graded)

    @property
    def graded(self) -> tuple[Ints, Ints]:
        return self.judged.labels, self.judged.suggestion

    @property
    def tally(self) -> Tally:
        waiting = "" if len(self.finds) else "Appears after your first decision."
        return Tally("Labels corrected", self.finds, "labels looked at", waiting)

    @property
    def headline(self) -> Headline:
        if (found := self.accuracy) is None:
            return Headline("–", "there are too few labels to check one against the others")
        corrected, count = self.corrected, self.look_wrong
        more = " more" * bool(corrected)
        look = f"About {count:,}{more} look{'s' * (count == 1)} wrong" if count else f"Hardly any{more} look wrong"
        done = f" You have corrected {corrected:,}." * bool(corrected)
        share = min(found.value, 0.99) if found.value < 1 else 1
        detail = (
            f"cross-validated accuracy, on {found.rows:,} labels as they stood when this check began.{done} {look}."
        )
        if found.value < WEAK and count:
            detail += " With so weak a model, many of those may be its own mistakes."
        return Headline(f"{share:.0%}", detail)

    @cached_property
    def advice(self) -> Advice:
        if self.accuracy is None:
            return Advice("too early", "too early", "Label several rows of two classes or more, then check again.")
        unseen = "A wrong label that the model agrees with is not found this way."
        waiting, skipped = int(self._waiting.sum()), int(self._skipped.sum())
        if not waiting and skipped:
            return Advice(
                "levelled off", "some skipped", f"You skipped {skipped:,} of the doubtful labels. Review lists them."
            )
        if not waiting:
            return Advice("reached", "all checked", f"No label that the model disagrees with is left. {unseen}")
        seen, finds = min(len(self.finds), DRY_RUN), int(self.finds[-DRY_RUN:].sum())
        left = f"The model disagrees with {waiting:,} that you have not seen"
        if not seen:
            return Advice("too early", "not started", f"{left}. The most doubtful come first.")
        recent = f"You corrected {finds} of the last {seen}."
        if seen == DRY_RUN and finds <= DRY_FINDS:
            return Advice(
                "levelled off", "dried up", f"{recent} {left}, but it doubts those less, so you can stop. {unseen}"
            )
        if not finds:
            return Advice("too early", "too early", f"{recent} {left}.")
        return Advice("still improving", "still finding", f"{recent} {left}.")

    def accuracy_methods(self) -> Iterator[str]:
        yield from ()

    def methods(self) -> Iterator[str]:
        if found := self.accuracy:
            yield (
                f"In cross-validation, this kind of model agreed with {share_in_words(found)} of "
                f"{counted(found.rows, 'label')} as they stood when the check began."
            )
            yield (
                f"We reviewed {len(self.finds):,} of the labels that it doubted, the most doubtful first, with its "
                f"suggestion in view. In that check, {were(self.corrected, 'label')} corrected."
            )
