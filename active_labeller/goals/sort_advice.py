"""When sorting: whether to stop, why, and the one step that helps most."""

from dataclasses import dataclass

from active_labeller.goals.base import ONLY_CHECKS, Advice
from active_labeller.goals.trend import trend
from active_labeller.learning.moment import Moment
from active_labeller.wording import counted, percent
from alcore.estimation import stopping
from alcore.estimation.grades import Grades

EXPORT = "You can stop and export."
# The number of new check rows that gives a useful figure.
FRESH_CHECKS = 20
# Without a target, a range that is wider than this is worth narrowing.
WIDE = 0.1
BADGES = {
    "too early": "too early to judge",
    "still improving": "still improving",
    "levelled off": "no longer improving",
}


@dataclass(frozen=True)
class Situation:
    moment: Moment
    measured_on: str
    check_rows_left: int
    only_checks: bool
    can_teach: bool
    # Why the check rows that were answered give no figure, or nothing.
    lapsed: str

    @property
    def target(self) -> float | None:
        return self.moment.state.choices.target

    def more_checks(self, count: int) -> str:
        rows = counted(min(count, self.check_rows_left), "more check row")
        if self.only_checks or not self.can_teach:
            return f"Answer {rows} on the Label page."
        return f"Turn on “{ONLY_CHECKS.title}” on the Progress page, and answer {rows}."

    @property
    def more_labels(self) -> str:
        if not self.can_teach:
            return "Label or correct the remaining rows on the Review page."
        return f"Turn off “{ONLY_CHECKS.title}” to let the model learn." if self.only_checks else "Keep labelling."


def advise(now: Situation) -> Advice:
    if advice := _by_labels_alone(now):
        return advice
    if (grades := now.moment.grades) is None:
        return Advice("too early", BADGES["too early"], *_without_a_figure(now))
    if now.target is not None and stopping.reached(grades, now.target):
        name = now.measured_on
        reason = f"The {name}s show that at least {100 * now.target:g}% of all rows have the right class."
        if rare := len(grades.rare_classes):
            reason += (
                f" For {counted(rare, 'class')}, though, there are too few {name}s to tell how well the model does."
            )
        return Advice("reached", "target reached", reason, EXPORT)
    state, progress = _progress(now, grades)
    outlook, step = _outlook(now, grades, state)
    return Advice(state, "only measuring" if now.only_checks else BADGES[state], f"{progress} {outlook}".strip(), step)


def _by_labels_alone(now: Situation) -> Advice | None:
    evidence, rows = now.moment.evidence, now.moment.rows
    known = rows - int(evidence.unknown.sum())
    if len(evidence.own) == rows:
        return Advice(
            "reached", "all labelled", "Every row has a label, so the model has nothing left to guess.", EXPORT
        )
    if known == rows:
        return Advice("reached", "all labelled", "Every other row is a copy of one that you labelled.", EXPORT)
    if now.target is None or known < now.target * rows - 1e-9:
        return None
    reason = (
        f"Your labels alone cover {percent(known / rows)} of the table, so the target is met even if the model gets "
        "all the rest wrong."
    )
    return Advice("reached", "target reached", reason, EXPORT)


def _without_a_figure(now: Situation) -> tuple[str, str]:
    if now.moment.learner.view.model is None:
        other = "Label a row of another class. Searching on the Review page is a quick way to find one."
        return (
            "There is no model until two rows have different labels.",
            other if now.moment.state.training_rows else now.more_labels,
        )
    if not now.check_rows_left:
        return f"{now.lapsed or 'The model is not measured.'} No check row is left to ask.", now.more_labels
    if now.lapsed:
        return now.lapsed, now.more_checks(FRESH_CHECKS)
    return "No check row has measured the model yet.", _first_checks(now, 0)


def _first_checks(now: Situation, checks: int) -> str:
    """Early on, check rows come soon enough by themselves, so the advice is simply to keep labelling."""
    state = now.moment.state
    young = len(state.training_rows) < stopping.FIRST_LOOK * state.choices.check_every
    if not now.check_rows_left or (young and now.can_teach and not now.only_checks):
        return now.more_labels
    return now.more_checks(FRESH_CHECKS - checks)


def _progress(now: Situation, grades: Grades) -> tuple[str, str]:
    """The state of a project that has not reached its target, and the reason for it."""
    if not now.can_teach:
        return "levelled off", "No row is left to ask that would teach the model."
    if now.only_checks:
        state = "levelled off" if now.target and grades.export.high < now.target else "too early"
        return state, "Only check rows are being asked, so the model is not learning."
    if (checks := len(grades.truth)) < stopping.FIRST_LOOK:
        shared = ", because each file's are used in proportion to its size" * bool(now.moment.state.added)
        return "too early", f"The figure rests on only {counted(checks, now.measured_on)}{shared}."
    return trend(grades, now.moment.holdout_predictions)


def _outlook(now: Situation, grades: Grades, state: str) -> tuple[str, str]:
    """What stands between the project and its target, and the step that deals with it."""
    target, export = now.target, grades.export
    if len(grades.truth) < stopping.FIRST_LOOK:
        return "", _first_checks(now, len(grades.truth))
    if target is not None and export.high < target:
        stuck = state == "levelled off" and now.can_teach and not now.only_checks
        step = (
            "Try another model, or look for mistakes by showing “Doubtful labels” on the Review page."
            if stuck
            else now.more_labels
        )
        return "The accuracy is clearly below your target.", step
    if grades.weakened and now.check_rows_left:
        return "The rows that are left may be easier or harder than the earlier check rows.", now.more_checks(
            FRESH_CHECKS
        )
    noun = now.moment.state.label_type.noun
    behind = f"The {now.measured_on}s do not yet prove that the model beats always guessing the commonest {noun}."
    beats = stopping.beats_baseline(grades)
    if target is None:
        wide = export.high - export.low > WIDE and now.check_rows_left and (state == "levelled off" or now.only_checks)
        return behind * (not beats), now.more_checks(FRESH_CHECKS) if wide else now.more_labels
    if not beats and (grades.baseline >= target or stopping.meets(grades, target)):
        return f"{behind} Until they do, the target does not count as reached.", _to_beat_baseline(now, grades)
    return _to_settle(now, grades, target, state)


def _to_beat_baseline(now: Situation, grades: Grades) -> str:
    if (more := stopping.checks_to_beat_baseline(grades)) is None:
        return (
            now.more_labels
            if now.only_checks
            else "Label more rows of the rarer classes. You can search for them on the Review page."
        )
    if more <= now.check_rows_left:
        return now.more_checks(more)
    return (
        f"There are too few {now.measured_on}s left to show it. If the rare rows matter, change the goal to finding "
        "them. Otherwise you can export now."
    )


def _to_settle(now: Situation, grades: Grades, target: float, state: str) -> tuple[str, str]:
    said, left, name = [], now.check_rows_left, now.measured_on
    if grades.export.low >= target:
        said.append("The likely range is above your target, but it takes more evidence to be safe to stop.")
    elif grades.export.value >= target:
        said.append(f"The estimate meets your target, but the truth could be as low as {percent(grades.export.low)}.")
    if skipped := int(grades.skipped.sum()):
        said.append(f"To be safe, {counted(skipped, 'skipped check row')} must count as wrong.")
    few, many = stopping.checks_to_settle(grades, target, left)
    question = "show whether the target is met"
    if not left:
        said.append(f"There are no more {name}s to {question}.")
    elif few is None:
        said.append(f"{name.capitalize()}s alone will probably not {question}, so more labels are needed.")
    elif many is None:
        more = counted(few, f"more {name}")
        said.append(f"It will probably take at least {more} to {question}, and {left:,} can still be asked.")
    else:
        said.append(
            f"It will probably take {f'{few:,} to ' * (few < many)}{counted(many, f'more {name}')} to {question}."
        )
    # Check rows would only confirm that a model which is still learning is below the target.
    learning = grades.export.value < target and state != "levelled off" and now.can_teach and not now.only_checks
    return " ".join(said), now.more_labels if few is None or learning else now.more_checks(few)
