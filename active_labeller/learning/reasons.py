"""Says why the learner chose a row."""

from active_labeller.storage.state import ProjectState
from active_labeller.titles import TRAITS, about, title_of
from alcore.guess_pool import GuessPool
from alcore.learner import Learner
from alcore.strategies.base import COLD_START
from alcore.strategies.cold_start import PATIENCE
from alcore.strategies.policy import LEARNED
from alcore.strategies.registry import STRATEGIES
from alcore.view import View


def reason_for_query(learner: Learner, state: ProjectState, strategy: str) -> str:
    assert learner.query is not None
    turn, why = learner.view.turn, learner.query.why
    if turn is not None and why.get("other_side"):
        return f"Your answers so far are all the same as to “{state.names[turn]}”. This row is the likeliest to differ."
    chosen = turn is not None and not why.get(COLD_START) and not why.get("pinned")
    return (f"This turn is about “{state.names[turn or 0]}”. " if chosen else "") + _reason(learner, state, strategy)


def _reason(learner: Learner, state: ProjectState, name: str) -> str:
    assert learner.query is not None
    why, entry = learner.query.why, STRATEGIES[name]
    model = learner.view.about(learner.view.turn).model
    if state.wanted is not None and why.get(COLD_START):
        return _before_the_first_find(learner.view, state.names[state.wanted])
    if learner.view.repeats is not None and learner.view.repeats[learner.query.row]:
        return "Every row that is left is a duplicate of one that you have already seen."
    if model is None:
        return "Fewer than two classes have been seen, so there is no model yet. Showing varied rows."
    if why.get("pinned"):
        return "This row was chosen before the model last changed."
    if why.get(COLD_START):
        count = len(learner.view.labelled)
        if isinstance(learner.view.pool, GuessPool):
            return "You have not labelled a row of every class yet, so the first rows are varied ones."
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
