"""What each figure may rest on. Figures ask here, and never pick labels from the state themselves.

The model's accepted guesses are never evidence. Check rows are a random sample of the rows whose class was unknown when
they were drawn. Each row that the person picks by hand afterwards makes that sample less representative, and a check
row "stands" for as long as it is representative enough to use.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from active_labeller.learning.data import ProjectData
from active_labeller.learning.files import File
from active_labeller.storage.provenance import EXPORTED_AT, EXPORTED_CHECKS_AT, Check, Provenance, Selection, Source
from active_labeller.storage.state import ProjectState
from alcore.arrays import Floats, Ints
from alcore.estimation.check_rows import first_standing
from alcore.estimation.search import Search

RANDOM, PICKED, OTHER = "drawn at random", "picked by a strategy", "imported or chosen by hand"
Value = TypeVar("Value")
_WAYS = {Source.IMPORT: "imported with the table", Source.ANSWER_KEY: "taken from an answer key"}


class CheckSample(NamedTuple):
    """The check rows that are still a fair sample of the unknown rows, and what has changed since they were drawn."""

    checks: dict[int, Check]
    # The rows that were picked by hand after some of those checks, each with the share of the checks that came first.
    picked: Ints
    weights: Floats
    # False if some checks came with an export, which does not say whether they came before those rows.
    order_known: bool
    # How many accepted guesses differ from what the checks have graded.
    stale: float

    @classmethod
    def joined(cls, samples: Sequence["CheckSample"]) -> "CheckSample":
        checks, picked, weights, order_known, stale = zip(*samples, strict=True)
        together = {row: check for some in checks for row, check in some.items()}
        return cls(together, np.concatenate(picked), np.concatenate(weights), all(order_known), sum(stale))


class Evidence:
    def __init__(self, data: ProjectData, state: ProjectState) -> None:
        self._data, self._state = data, state

    @cached_property
    def own(self) -> dict[int, int]:
        """The labels that count as right: those of people, of an import and of an answer key."""
        return self._state.own_labels if self._state.guessed else self._state.labels

    @cached_property
    def accepted(self) -> dict[int, int]:
        own = self.own
        return (
            {row: label for row, label in self._state.labels.items() if row not in own} if self._state.guessed else {}
        )

    @cached_property
    def check_rows(self) -> set[int]:
        """Those that still have their label."""
        return set(filter(self._state.is_check_row, self._state.checks))

    @property
    def copies_count(self) -> bool:
        """Whether a copy of a labelled row is taken as known. An answer key may say otherwise."""
        duplicates = self._data.duplicates
        return duplicates.exist and duplicates.copies and self._data.settings.answer_key is None

    @cached_property
    def known(self) -> Ints:
        """For every row, its own label or the one that all its labelled copies have, or -1."""
        labels = np.full(self._data.settings.rows, -1)
        if self.copies_count:
            votes, agreed = self._data.duplicates.votes(self.own)
            labels[agreed == 1] = votes[agreed == 1]
            labels[list(self.accepted)] = -1  # The export has the accepted guess there, whatever a copy says.
        labels[list(self.own)] = list(self.own.values())
        return labels

    @cached_property
    def unknown(self) -> NDArray[np.bool_]:
        return self.known < 0

    @cached_property
    def never_drawn(self) -> NDArray[np.bool_]:
        """For every row, whether it could not have been reserved here, such as one that came with a label."""
        start, outside = self._state.active_events[0], ~self._data.has_key_label
        outside[list(start.skipped or ())] = True
        for event in (start, *self._state.added):
            guesses = [row for row, source in zip(event.rows, event.sources, strict=True) if source == Source.MODEL]
            outside[event.rows] = True
            # Projects of format 2 reserved none of an export's accepted rows.
            outside[guesses] = not np.isin(self._data.holdout, guesses).any()
        return outside

    def outside_the_draw(self, files: Sequence[File]) -> int:
        """How many unknown rows could never have been drawn as check rows, such as those whose import was undone."""
        return sum(int((self.never_drawn[file.slice] & self.unknown[file.slice]).sum()) for file in files)

    def of_file(self, by_row: Mapping[int, Value], file: File) -> Mapping[int, Value]:
        return {row: value for row, value in by_row.items() if row in file.rows} if self._state.added else by_row

    def check_sample(self, file: File, stale_share: float) -> CheckSample:
        """`stale_share` of the accepted guesses are not what the model would say now."""
        provenance, unknown = self.of_file(self._state.provenance, file), int(self.unknown[file.slice].sum())
        checks = sorted(self.of_file(self._state.checks, file).items(), key=lambda pair: pair[1].at)
        times = np.array([check.at for _, check in checks], np.int64)
        first = int(times[0]) if len(times) and unknown else np.inf
        picked = {row: one.at for row, one in provenance.items() if one.at > first and _hand_picked(one)}
        picks = np.fromiter(picked.values(), np.int64)
        accepts = np.array([provenance[row].at for row in self.of_file(self.accepted, file)], np.int64)
        stale = stale_share * _later(accepts, times)
        start = first_standing(_later(picks, times), stale + self.outside_the_draw([file]), unknown)
        standing = times[start:]
        weights = standing.searchsorted(picks) / max(len(standing), 1)
        rows = np.fromiter(picked, np.int64)[weights > 0]
        mean_stale = float(stale[start:].mean()) if len(standing) else 0.0
        return CheckSample(
            dict(checks[start:]), rows, weights[weights > 0], EXPORTED_CHECKS_AT not in standing, mean_stale
        )

    def taken_by_strategy(self, file: File, sample: CheckSample) -> Ints:
        """The rows that a strategy chose, and that the check rows are also a sample of.

        A strategy never takes a reserved row, but a pick by hand may. So only the rows count that were chosen after the
        last pick by hand that came before the check rows.
        """
        provenance = self.of_file(self._state.provenance, file)
        first = min((one.at for one in self.of_file(sample.checks, file).values()), default=np.inf)
        since = max((one.at for one in provenance.values() if one.at < first and _hand_picked(one)), default=0)
        taken = (row for row, one in provenance.items() if one.selection is Selection.STRATEGY and one.at > since)
        return np.array([row for row in taken if not _hand_picked(provenance[row])], np.int64)

    @property
    def taught_by_hand(self) -> bool:
        """Whether so many of the model's labels were picked by hand that it may have the classes' sizes wrong."""
        taught = self._state.training_rows
        return sum(_hand_picked(self._state.provenance[row]) for row in taught) > len(taught) / 5

    @property
    def has_checks(self) -> bool:
        return any(check.label is not None for check in self._state.checks.values())

    def search(self, wanted: int) -> Search:
        """The reading so far, as the bound on recall needs it.

        Rows with an accepted guess, or ruled out in bulk, count as unread. Imported labels have no order of reading.
        Rows that were read before more were added do not raise the bound, since the new rows could not be drawn then.
        """
        state, earlier, swept, read = self._state, list[bool](), list[int](), []
        for row, label in self.own.items():
            one = state.provenance[row]
            if one.selection is Selection.BULK:
                swept += [one.at] * (label == wanted)
            elif one.at <= EXPORTED_AT:
                earlier.append(label == wanted)
            else:
                fair = one.sought == wanted and one.selection in (Selection.LIKELIEST, Selection.RANDOM)
                read.append((one.at, label == wanted, fair and one.at > state.added_at))
        times, hits, drawn = np.array(sorted(read), np.int64).reshape(-1, 3).T
        others = _later(np.r_[times[drawn == 0], swept], times[drawn == 1])
        set_aside = len(state.labels) - len(earlier) - len(read) - len(swept)
        skipped = sum(row not in state.labels for row in state.skipped)
        counts = (skipped, set_aside, len(swept), len(earlier), sum(earlier), int((times < state.added_at).sum()))
        return Search(self._data.settings.rows, hits == 1, hits[drawn == 1] == 1, others, *counts)

    @cached_property
    def origins(self) -> dict[int, str]:
        """How each row with a label of its own was chosen. If all rows have one, any sample of them is a random one."""
        if len(self.own) == self._data.settings.rows:
            return dict.fromkeys(self.own, RANDOM)
        named = dict.fromkeys((Selection.CHECK, Selection.RANDOM), RANDOM)
        named |= dict.fromkeys((Selection.LIKELIEST, Selection.STRATEGY), PICKED)
        return {row: named.get(self._state.provenance[row].selection, OTHER) for row in self.own}

    @property
    def ways(self) -> dict[str, int]:
        """How many labels came about in each way, in words that follow "were"."""

        def way(one: Provenance) -> str:
            if one.is_guess:
                return "accepted in bulk from the model"
            return "given in bulk" if one.in_bulk else _WAYS.get(one.source, "given by hand")

        return dict(Counter(map(way, self._state.provenance.values())).most_common())


def _hand_picked(one: Provenance) -> bool:
    """Whether the row was chosen in a way that the estimates cannot allow for: by hand, in bulk or in a search."""
    by_hand = one.selection in (Selection.HAND, Selection.BULK, Selection.FILE)
    return not one.is_guess and (by_hand or one.sought is not None)


def _later(events: Ints, times: Ints) -> Ints:
    """For each of the times, how many of the events came after it."""
    return len(events) - np.sort(events).searchsorted(times, side="right")
