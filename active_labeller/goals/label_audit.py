"""The goal of finding the wrong labels among those already given."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from active_labeller.goals.base import Advice, Goal, Headline, Tally, Toggle
from active_labeller.learning.data import ProjectData
from active_labeller.learning.doubts import class_counts, labels_now, typing_slips
from active_labeller.learning.evidence import PICKED
from active_labeller.learning.question import Question, Reply
from active_labeller.storage.events import Event, Verdict
from active_labeller.storage.state import ProjectState
from active_labeller.wording import counted, listed, share_in_words, were
from alcore.arrays import Ints
from alcore.estimation.accuracy import Accuracy, measure
from alcore.estimation.label_quality import LabelQuality
from alcore.estimation.stopping import FIRST_LOOK
from alcore.estimation.wrong_labels import WrongLabels, wrong_labels

# Mistakes count as rare once at most DRY_FINDS of the last DRY_RUN labels needed correcting.
DRY_FINDS, DRY_RUN = 1, 20
# The number of random rows that are asked before the check ends.
SAMPLE = 20
ONLY_RANDOM = Toggle(
    "Ask only random rows",
    "The Label page then shows labels that are drawn at random, instead of the doubtful ones. They give a more "
    "precise estimate of how many labels are still wrong.",
)
TURN_ON = f"turn on “{ONLY_RANDOM.title}” on the Progress page"


class LabelAudit(Goal):
    """The labels that a model doubts are shown, the most doubtful first, and random ones count the wrong labels."""

    title, strategy, needs_labels = "Check my labels", None, True
    preparing = "Looking for labels that the model disagrees with"
    method = (
        "Each label is compared with the guess of a model that was trained without that row (cross-validation). You "
        "are shown the labels that it disagrees with, the most doubtful first. A model cannot spot mistakes that it "
        "shares, so the number of labels that are still wrong is estimated from rows drawn at random. The likely "
        "range is a 95% interval."
    )
    only_random = ONLY_RANDOM
    why_no_accuracy = "This appears once several rows of at least two classes have labels."
    farewell = "No labels are left to check", "Download your corrected table from the Export page."

    @classmethod
    def candidates(cls, data: ProjectData, state: ProjectState) -> NDArray[np.bool_]:
        return np.zeros(data.settings.rows, dtype=bool)

    @property
    def judged_labels(self) -> dict[int, int]:
        """The labels as they were when the check began, so that a decision needs no refit and changes no order."""
        return self.state.labels_at_goal_start

    @cached_property
    def judged(self) -> LabelQuality:
        return self.moment.label_quality(self.judged_labels)

    def prepare(self) -> None:
        _ = self.judged

    @cached_property
    def _now(self) -> Ints:
        return labels_now(self.moment, self.judged)

    @cached_property
    def _waiting(self) -> NDArray[np.bool_]:
        """For each judged label, whether the model disagrees with it and the card has still to show it."""
        judged = self.judged
        unseen = (self._now == judged.labels) & ~np.isin(judged.rows, [*self.state.verdicts, *self.held_rows])
        return unseen & (judged.suggestion != judged.labels)

    @cached_property
    def _skipped(self) -> NDArray[np.bool_]:
        rows = [row for row, label in self.state.verdicts.items() if label is None]
        return (self._now == self.judged.labels) & np.isin(self.judged.rows, rows)

    @cached_property
    def finds(self) -> NDArray[np.bool_]:
        """For each doubted label that was decided on the card, in order: whether it was corrected."""
        doubted = (row for row, how in self.state.audited_rows.items() if not how.random)
        return np.array([wrong for row in doubted if (wrong := self._was_wrong(row)) is not None], bool)

    def _was_wrong(self, row: int) -> bool | None:
        """Whether the person changed this row's label. None if they skipped it."""
        verdict = self.state.verdicts.get(row)
        return (
            None
            if verdict is None or row not in self.judged_labels
            else self.state.current_label(verdict) != self.judged_labels[row]
        )

    @cached_property
    def _unseen(self) -> Ints:
        """The rows that nobody has looked at again, in a fixed random order."""
        order = np.random.default_rng((self.data.settings.seed, 2)).permutation(self.moment.rows)
        unseen = np.zeros(self.moment.rows, bool)
        unseen[self.judged.rows[self._now == self.judged.labels]] = True
        unseen[[*self.state.verdicts, *self.held_rows]] = False
        return order[unseen[order]]

    @cached_property
    def sample(self) -> list[bool | None]:
        """For each row of the random sample: whether its label was wrong, or None if it was skipped.

        A random row is dropped once the list of doubted labels has passed it. It would have been shown anyway, so it is
        no longer a fair sample of the unseen labels.
        """
        audited, judged = self.state.audited_rows, self.judged
        shown = np.flatnonzero(np.isin(judged.rows, [row for row, how in audited.items() if not how.random]))
        reach = np.argmax(self._waiting) if self._waiting.any() else len(judged.rows) * bool(len(shown))
        passed = set(judged.rows[:reach][(judged.suggestion != judged.labels)[:reach]].tolist())
        return [self._was_wrong(row) for row, how in audited.items() if how.random and row not in passed]

    @cached_property
    def wrong_left(self) -> WrongLabels | None:
        """An estimate of how many labels are still wrong. None until enough random rows have been answered."""
        answers, audited = [wrong for wrong in self.sample if wrong is not None], self.state.audited_rows
        unanswered, skipped = len(self.sample) - len(answers), int(self._skipped.sum())
        unjudged = len(self.judged_labels) - len(self.judged.rows)
        if not len(self._unseen) and not skipped:
            return WrongLabels(0, 0, unjudged)
        if len(answers) < FIRST_LOOK:
            return None
        elsewhere = ~np.isin(self.judged.rows, list(audited))
        mended = int(
            (
                elsewhere & ((self._now != self.judged.labels) | np.isin(self.judged.rows, list(self.state.verdicts)))
            ).sum()
        )
        return wrong_labels(
            sum(answers), len(answers), unanswered, len(self._unseen), mended, max(0, skipped - unanswered) + unjudged
        )

    @property
    def _random_row_due(self) -> bool:
        """The most doubtful labels come first, since those are the likeliest to be wrong."""
        every, asked = self.state.choices.check_every, len(self.state.audited_rows) + len(self.held_rows)
        if not every or not len(self._unseen):
            return False
        if not self._waiting.any():
            return every == 1 or len(self.sample) < SAMPLE
        return every == 1 or (asked >= DRY_RUN and (asked + 1) % every == 0)

    @property
    def corrected(self) -> int:
        return int(((self._now != self.judged.labels) & (self._now >= 0)).sum())

    @cached_property
    def question(self) -> Question | None:
        state, judged, places = self.state, self.judged, np.flatnonzero(self._waiting)
        if self._random_row_due:
            given = self.moment.label(row := int(self._unseen[0]))
            reason = "This row was drawn at random, to estimate how many labels are wrong."
            return Question(row, state.resolved, True, reason, {}, given, given)
        if not len(places):
            return None
        place = places[(judged.rows[places] == state.pinned).argmax()]
        label, quality = int(judged.labels[place]), judged.quality[place]
        chance = "under 1%" if quality < 0.01 else f"{quality:.0%}"
        reason = f"The model disagrees, but may be wrong. It gives the present label a chance of {chance}."
        counts = class_counts(state, judged)
        if any(counts[one] == 1 for one in state.label_type.classes(label)):
            reason = "No other row has this label. It may be a typing mistake, or just a rare class."
        suggestion, name = typing_slips(state, judged).get(label, int(judged.suggestion[place])), state.naming.of
        return Question(int(judged.rows[place]), state.resolved, False, reason, {}, name(label), name(suggestion))

    def event_for(self, question: Question, reply: Reply) -> Event:
        kept = reply.label == self.state.labels[question.row]
        return Verdict(
            row=question.row, label=reply.label, kept=kept, random=question.check or None, new_classes=reply.new_classes
        )

    def is_resolved(self, row: int, name: str | None) -> bool:
        return row in self.state.verdicts and name in (None, self.moment.label(row))

    def still_asks(self, question: Question) -> bool:
        return question.row not in self.state.verdicts and self.moment.label(question.row) == question.label

    @property
    def _by_check_rows(self) -> bool:
        """Labels that a strategy picked are no fair test of the model, so any check rows are used instead."""
        return bool(self.moment.evidence.unknown.any() and self.moment.grades)

    @cached_property
    def accuracy(self) -> Accuracy | None:
        """Against the labels as they stood at the start. Taking the model's suggestions would only flatter it."""
        if self._by_check_rows or PICKED in self.moment.evidence.origins.values():
            return super().accuracy
        return measure(*self.graded)

    @property
    def graded(self) -> tuple[Ints, Ints]:
        return super().graded if self._by_check_rows else (self.judged.labels, self.judged.guesses)

    @property
    def measured_on(self) -> str:
        return super().measured_on if self._by_check_rows else "existing label"

    @property
    def tally(self) -> Tally:
        waiting = "" if len(self.finds) else "This chart appears once you have kept or corrected a doubtful label."
        caption = "Of the {seen} that you have looked at, you corrected {hits}. Each step up is a correction."
        return Tally("Labels corrected", self.finds, "doubtful labels looked at", "doubtful label", caption, waiting)

    @property
    def headline(self) -> Headline:
        if not len(self.judged.rows):
            return Headline("–", "There are too few labels to check one against the others.")
        said = [f"of {counted(len(self.judged_labels), 'label')} corrected.", self._wrong_in_words]
        if guesses := len(self.moment.evidence.accepted):
            said.append(f"The {guesses:,} guesses that you accepted from the model are not part of this check.")
        return Headline(f"{self.corrected:,}", " ".join(said))

    @property
    def _wrong_in_words(self) -> str:
        if (wrong := self.wrong_left) is None:
            return "It takes more random rows to estimate how many are still wrong."
        if not wrong.high:
            return "You have looked at all of them."
        basis = f"Judging by {counted(len(self.sample), 'random row')}"
        if not wrong.value:
            return f"{basis}, at most {wrong.high:,} are still wrong, and perhaps none."
        are = "is" if wrong.value == 1 else "are"
        return f"{basis}, about {wrong.value:,} {are} still wrong (likely {wrong.low:,} to {wrong.high:,})."

    @property
    def _blind_spot(self) -> str:
        if not (names := [f"“{self.state.names[one]}”" for one in self.judged.unrecognised]):
            return ""
        return f" The model is poor at recognising {listed(names, 3)}, so it does not question those labels."

    @cached_property
    def advice(self) -> Advice:
        if not len(self.judged.rows):
            step = "Change the goal to “Sort every row”, and label several rows of two classes or more."
            return Advice(
                "too early", "too early to judge", "There are too few labels to check one against the others.", step
            )
        state, badge, reason, step = self._with_doubts_left() if self._waiting.any() else self._with_no_doubts_left()
        return Advice(state, badge, reason + self._blind_spot, step)

    def _with_doubts_left(self) -> tuple[str, str, str, str]:
        seen, finds = min(len(self.finds), DRY_RUN), int(self.finds[-DRY_RUN:].sum())
        left = f"The model disagrees with {counted(int(self._waiting.sum()), 'label')} that you have not checked"
        only_random = self.state.choices.check_every == 1
        step = f"Turn off “{ONLY_RANDOM.title}” to see those." if only_random and self.wrong_left else "Keep checking."
        if not seen:
            return "too early", "not started", f"{left}. The most doubtful come first.", step
        recent = f"You corrected {finds} of the last {seen}."
        if seen == DRY_RUN and finds <= DRY_FINDS:
            step = "You can stop and export." if self.wrong_left else self._more_random_rows
            return "levelled off", "few mistakes lately", f"{recent} {left}, but it doubts those less.", step
        return (
            ("still improving", "still finding mistakes", f"{recent} {left}.", step)
            if finds
            else ("too early", "too early to judge", f"{recent} {left}.", step)
        )

    def _with_no_doubts_left(self) -> tuple[str, str, str, str]:
        done, wrong = "You have seen every label that the model disagrees with.", self.wrong_left
        if skipped := int(self._skipped.sum()):
            return (
                "levelled off",
                "some skipped",
                f"You skipped {counted(skipped, 'label')}.",
                "To see those again, switch to another goal and then back to this one.",
            )
        if wrong is None or (self._random_row_due and self.state.choices.check_every != 1):
            return (
                "too early",
                "asking random rows",
                f"{done} It can miss wrong labels, so random rows are checked as well.",
                self._more_random_rows,
            )
        if any(self.sample) and wrong.high:
            step = f"The only way to find those is to read the rows. To do so, {TURN_ON}."
            reading = self.state.choices.check_every == 1
            return (
                "levelled off",
                "more labels are wrong",
                f"{done} But the random rows show that the model misses some wrong labels.",
                "Keep reading." if reading else step,
            )
        return (
            "reached",
            "no doubts left",
            f"{done} No random row had a wrong label." if wrong.high else done,
            "You can stop and export.",
        )

    @property
    def _more_random_rows(self) -> str:
        rows = f"Answer {counted(min(max(SAMPLE - len(self.sample), 1), len(self._unseen)), 'more random row')}"
        return f"{rows}." if self._random_row_due else f"{rows}. To get them, {TURN_ON}."

    def accuracy_methods(self) -> Iterator[str]:
        yield from super().accuracy_methods() if self._by_check_rows else ()

    def methods(self) -> Iterator[str]:
        if found := measure(self.judged.labels, self.judged.guesses):
            yield (
                f"In cross-validation, this kind of model agreed with {share_in_words(found)} of "
                f"{counted(found.rows, 'label')} as they stood when the check began."
            )
            yield (
                f"We reviewed {len(self.finds):,} of the labels that it doubted, the most doubtful first, with its "
                f"suggestion in view. In that check, {were(self.corrected, 'label')} corrected."
            )
        if self.sample and self.wrong_left:
            yield f"We also reviewed rows drawn at random from the others. {self._wrong_in_words}"
