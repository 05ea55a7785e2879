"""Which row a project asks about next: a check row, or the learner's proposal."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from active_labeller.features.matrix import class_phrase
from active_labeller.features.term_features import reads_terms
from active_labeller.goals import goal_named
from active_labeller.goals.auditing import waiting_doubts
from active_labeller.learning.data import ProjectData
from active_labeller.learning.question import Question
from active_labeller.people.disagreements import answers_to, open_disagreements
from active_labeller.storage.events import Answer, Settle, Verdict
from active_labeller.storage.state import ProjectState
from active_labeller.titles import TRAITS, about, title_of
from alcore.arrays import Ints
from alcore.estimation.search import Search
from alcore.learner import Learner
from alcore.models import MODELS
from alcore.models.base import Estimator, InformedEstimator
from alcore.models.ranker import RelevanceRanker
from alcore.models.text import TextBlend
from alcore.pool import Pool
from alcore.strategies.cold_start import PATIENCE
from alcore.strategies.policy import LEARNED
from alcore.strategies.registry import STRATEGIES, make_strategy
from alcore.view import View


def strategy_in_use(state: ProjectState) -> tuple[str, dict[str, Any]]:
    """A strategy that was registered by another program is not here, and must not lock the labels away."""
    name, options = state.choices.strategy, state.choices.options
    known = all(one in STRATEGIES for one in (name, *options.get("experts", ())))
    return (name, options) if known else (goal_named(state.choices.goal).strategy, {})


def restore_learner(data: ProjectData, state: ProjectState, own_model: Any) -> Learner:
    """The learner that an unbroken run would have by now. Without the user's own classifier, auto stands in."""
    name = state.choices.model
    model = name if name in MODELS else "auto" if own_model is None else own_model
    phrases = [
        "" if label in state.merged_into else class_phrase(one, state.descriptions.get(label, ""))
        for label, one in enumerate(state.names)
    ]
    pool: Pool
    if state.wanted is not None and reads_terms(model, data.settings.columns):
        pool, estimator = data.term_pool(state.embedded), _ranker(data, state, state.wanted, phrases[state.wanted])
    else:
        pool, estimator = data.pool(state.embedded), data.estimator(model, state.embedded, phrases, state.label_type)
    done = [*state.labels, *state.skipped]
    still_open = goal_named(state.choices.goal).candidates(len(data.frame), data.settings.holdout, done)
    rows = np.array(list(state.training_rows), dtype=np.int64)
    labels = np.array([state.labels[row] for row in state.training_rows], dtype=np.int64)
    importance = np.array(list(state.training_rows.values()), dtype=float)
    repeats = _repeats(data, state)
    view = View(
        pool, estimator, still_open, rows, labels, importance, state.step, state.wanted, *repeats, state.label_type
    )
    strategy, options = strategy_in_use(state)
    # A model that knows the classes by name needs no search for them, unless the strategy would never stray.
    known = isinstance(estimator, TextBlend) and estimator.names.any(axis=1).sum() >= state.expected_classes
    expected = 2 if known and STRATEGIES[strategy].explores else state.expected_classes
    player = make_strategy(strategy, options, finding=state.wanted is not None)
    return Learner(view, player, state.memory, expected, state.pinned)


def _repeats(data: ProjectData, state: ProjectState) -> tuple[Ints | None, NDArray[np.bool_] | None]:
    """Rows that only look alike may differ in class. So a search reads them all, and a check row's twin may teach."""
    duplicates = data.duplicates
    if not duplicates.exist or (state.wanted is not None and not duplicates.copies):
        return None, None
    asked = {row for row, label in state.labels.items() if label != state.wanted} | state.skipped
    return duplicates.groups, duplicates.like(asked if duplicates.copies else asked.difference(data.settings.holdout))


def changes_the_learner(data: ProjectData, check_row: int) -> bool:
    """A check row teaches nothing, but its copies are asked no more."""
    return data.duplicates.copies and bool(data.duplicates.has_duplicate[check_row])


def _ranker(data: ProjectData, state: ProjectState, wanted: int, phrase: str) -> Estimator | InformedEstimator:
    other = next((label for label in state.classes if label != wanted), None)
    hint = data.terms.hint("" if other is None else phrase)
    return RelevanceRanker(data.terms.matrix, wanted, hint, other=wanted + 1 if other is None else other)


def search_so_far(state: ProjectState, rows: int) -> Search | None:
    if (wanted := state.wanted) is None:
        return None
    waved = {row for row in state.bulk if state.labels[row] != wanted}
    given = (
        (label for row, label in state.labels.items() if row not in state.bulk) if state.bulk else state.labels.values()
    )
    read = np.fromiter(given, int) == wanted
    draws = np.array([state.labels[row] == wanted for row, sought in state.draws.items() if sought == wanted], bool)
    return Search(state.names[wanted], rows, read, draws, len(state.skipped), len(waved), len(state.bulk) - len(waved))


def waiting_check_rows(data: ProjectData, state: ProjectState) -> list[int]:
    if not goal_named(state.choices.goal).checks:
        return []
    waiting = [row for row in data.settings.holdout if row not in state.labels and row not in state.skipped]
    if not (data.duplicates.exist and data.duplicates.copies):
        return waiting
    repeats = data.duplicates.like([*state.labels, *state.skipped])
    return sorted(waiting, key=repeats.__getitem__)


def next_question(data: ProjectData, state: ProjectState, learner: Learner) -> Question | None:
    goal = goal_named(state.choices.goal)
    if disputed := open_disagreements(state):
        left = f"{len(disputed):,} are left" if len(disputed) > 1 else "This is the last"
        reason = f"People disagree about this row. Your answer settles it, and the first answers are kept. {left}."
        return Question(disputed[0], state.resolved, False, reason, opinions=answers_to(state, disputed[0]))
    if goal.audits:
        doubt, name = next(waiting_doubts(data, state, learner.view), None), state.naming.of
        return doubt and Question(
            doubt.row, state.resolved, False, doubt.reason, {}, name(doubt.label), name(doubt.suggestion)
        )
    if (row := _check_row(data, state, learner, goal.check_due(state.answers, state.choices.check_every))) is not None:
        reason = "A check row, drawn at random to measure the model. Its guess is hidden, so as not to sway you."
        if len(data.settings.holdout) == data.settings.rows:
            reason = "Answer as you see it. No guess is shown, so as not to sway you."
        return Question(row, state.resolved, True, reason)
    if learner.query is None:
        return None
    row, model, probabilities, likely = learner.query.row, learner.view.model, {}, []
    if model is not None:
        guess = learner.view.probabilities_of(np.array([row]))
        probabilities = {state.names[one]: float(p) for one, p in zip(model.classes, guess[0], strict=True)}
        likely = [state.names[one] for one in state.label_type.classes(int(model.decide(guess)[0][0]))]
    return Question(row, state.resolved, False, _about_the_turn(learner, state), probabilities, likely=likely)


def _check_row(data: ProjectData, state: ProjectState, learner: Learner, due: bool) -> int | None:
    """One is asked when it is due or nothing else is left. Either way, a row that repeats another comes last."""
    repeats = learner.view.repeats
    only_repeats = repeats is not None and not (learner.view.open & ~repeats).any()
    if not (due or only_repeats or learner.query is None) or not (waiting := waiting_check_rows(data, state)):
        return None
    if repeats is None or learner.query is None:
        return waiting[0]
    fresh = not repeats[waiting[0]] or not data.duplicates.copies
    return waiting[0] if (fresh and (due or data.duplicates.copies)) or (due and only_repeats) else None


def state_after(state: ProjectState, question: Question) -> ProjectState:
    """For `next_question`, which goes by how many rows are labelled and by the learner, not by the class given."""
    if question.opinions:
        return state.copy().after([Settle(row=question.row, label=None)])
    if question.label is not None:
        return state.copy().after([Verdict(row=question.row, label=None)])
    return state.copy().after([Answer(row=question.row, label=0, check=question.check, source="person")])


def _about_the_turn(learner: Learner, state: ProjectState) -> str:
    assert learner.query is not None
    turn, why = learner.view.turn, learner.query.why
    if turn is not None and why.get("other_side"):
        return f"Your answers so far are all the same as to “{state.names[turn]}”. This row is the likeliest to differ."
    chosen = turn is not None and not why.get("opening") and not why.get("pinned")
    return (f"This turn is about “{state.names[turn or 0]}”. " if chosen else "") + _reason(learner, state)


def _reason(learner: Learner, state: ProjectState) -> str:
    assert learner.query is not None
    why, name = learner.query.why, strategy_in_use(state)[0]
    entry = STRATEGIES[name]
    model = learner.view.about(learner.view.turn).model
    if state.wanted is not None and why.get("opening"):
        return _before_the_first_find(learner.view, state.names[state.wanted])
    if learner.view.repeats is not None and learner.view.repeats[learner.query.row]:
        return "Every row that is left is identical to one that you have already seen."
    if model is None:
        return "Fewer than two classes have been seen, so there is no model yet. Showing varied rows."
    if why.get("pinned"):
        return "This row was chosen before the model last changed."
    if why.get("opening"):
        count = len(learner.view.labelled)
        if not count:
            return "A typical row of a big group. The guess comes from the classes' names alone, and may be poor."
        left = PATIENCE * learner.expected_classes - count
        rows = "varied rows" if learner.view.pool.text is None else "a typical row of one group after another"
        return f"Some classes have not turned up yet. Showing {rows} to find them" + (
            f", for at most {left} more." if len(set(learner.view.labels)) > 1 else "."
        )
    if entry.stand_in and len(model.classes) > 2:
        return f"{title_of(name)} is for two classes and there are more, so {title_of(entry.stand_in)} chose this row."
    if isinstance(learner.strategy, LEARNED):
        return _learned_reason(learner, state)
    if why.get("signed") and any(why["weights"].values()):
        heaviest = title_of(max(why["weights"], key=why["weights"].get))
        return f"Rated best by a weighted sum of the experts' scores, in which {heaviest} has the highest weight."
    if why.get("expert") == "exploration":
        return "Drawn at random, on no expert's advice, to explore."
    if "expert" in why:
        share = why["weights"][why["expert"]]
        return f"Proposed by the {title_of(why['expert'])} expert, which holds {share:.0%} of the weight."
    return about(name).summary


def _learned_reason(learner: Learner, state: ProjectState) -> str:
    assert learner.query is not None
    view = learner.view.about(learner.view.turn)
    reasons, why = learner.strategy.reasons(view, learner.query.row), learner.query.why
    reason = "Rated best, though little sets it apart from the other rows."
    if reasons:
        reason = f"Rated best of the rows compared, mainly because {', and '.join(TRAITS[one] for one in reasons)}."
    if "against_rest" in why:
        reason += f" It knows two classes only, so this turn is “{state.names[why['against_rest']]}” against the rest."
    return reason


def _before_the_first_find(view: View, name: str) -> str:
    if (view.labels == view.wanted).any():
        return f"Every row so far was “{name}”. The model needs one that is not."
    if view.wanted_probabilities is not None:
        return f"No “{name}” row is known yet. Showing varied rows, first those that fit its description or name."
    return f"No “{name}” row is known yet, so these are varied rows. Searching for an example is quicker."
