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

PLAIN_REASONS = {
    "uncertainty": "The model is least sure of this row.",
    "likeliest": "Of the unread rows, this is the likeliest to be one that you are looking for.",
    "random": "This row was drawn at random.",
}


def reason_for_query(learner: Learner, state: ProjectState, strategy: str) -> str:
    assert learner.query is not None
    turn, why = learner.view.turn, learner.query.why
    if turn is not None and why.get("other_side"):
        return _one_sided(learner.view, turn, state.names[turn])
    chosen = turn is not None and not why.get(COLD_START) and not why.get("pinned")
    reason = _reason(learner, state, strategy)
    if not chosen:
        return reason
    name = state.names[turn or 0]
    if reason == PLAIN_REASONS["uncertainty"]:
        return f"The model is least sure whether “{name}” fits this row."
    return f"This row was picked to learn whether “{name}” fits it. {reason}"


def _one_sided(view: View, one: int, name: str) -> str:
    if view.label_type.has(view.labels, one).any():
        return f"Every row that the model has learned from has “{name}”. This row is the likeliest not to have it."
    return f"The model has not learned from any row with “{name}” yet. This row is the likeliest to have it."


def _reason(learner: Learner, state: ProjectState, name: str) -> str:
    assert learner.query is not None
    why, entry = learner.query.why, STRATEGIES[name]
    model = learner.view.about(learner.view.turn).model
    if state.wanted is not None and why.get(COLD_START):
        return _before_the_first_find(learner.view, state.names[state.wanted])
    if learner.view.repeats is not None and learner.view.repeats[learner.query.row]:
        return "Every row that is left is a duplicate of one that you have already seen."
    if model is None:
        return "You are shown varied rows until you have used two classes. Then the model starts to guess."
    if why.get("pinned"):
        return "This row was picked earlier. Label it as usual."
    if why.get(COLD_START):
        count = len(learner.view.labelled)
        if isinstance(learner.view.pool, GuessPool):
            return "You have not labelled a row of every class yet, so the first rows are varied ones."
        if not count:
            return (
                "Many other rows are like this one. The model's guess comes from the classes' names alone, and "
                "may be poor."
            )
        left = PATIENCE * learner.expected_classes - count
        rows = "varied rows" if learner.view.pool.text is None else "typical rows of different groups"
        return f"Some classes have not turned up yet, so you are shown {rows} to find them" + (
            f", for at most {left} more labels." if len(set(learner.view.labels)) > 1 else "."
        )
    if entry.stand_in and len(model.classes) > 2:
        return f"{title_of(name)} works with two classes only, so {title_of(entry.stand_in)} chose this row."
    if isinstance(learner.strategy, LEARNED):
        return _learned_reason(learner, state)
    if why.get("signed") and any(why["weights"].values()):
        heaviest = title_of(max(why["weights"], key=why["weights"].get))
        return f"This row did best on a weighted sum of the experts' scores, in which {heaviest} has the most say."
    if why.get("expert") == "exploration":
        return "This row was drawn at random, in case every expert strategy is missing something."
    if "expert" in why:
        return f"This row was chosen by “{title_of(why['expert'])}”, one of the strategies (experts) in the mix."
    return PLAIN_REASONS.get(name) or f"The strategy “{title_of(name)}” chose this row. {about(name).summary}"


def _learned_reason(learner: Learner, state: ProjectState) -> str:
    assert learner.query is not None
    view = learner.view.about(learner.view.turn)
    reasons, why = learner.strategy.reasons(view, learner.query.row), learner.query.why
    reason = "The strategy rated this row best to learn from, though little sets it apart from the others."
    if traits := ", and ".join(TRAITS[one] for one in reasons):
        reason = f"The strategy rated this row best to learn from, mainly because, compared with others, {traits}."
    if "against_rest" in why:
        reason += f" It handles two classes at a time, here “{state.names[why['against_rest']]}” against the rest."
    return reason


def _before_the_first_find(view: View, name: str) -> str:
    if (view.labels == view.wanted).any():
        return f"Every row so far was “{name}”. The model also needs a row that is not."
    if view.wanted_probabilities is not None:
        return (
            f"No “{name}” row has been found yet, so you are shown varied rows, starting with those that fit its name "
            "or description."
        )
    return f"No “{name}” row has been found yet, so you are shown varied rows. It is quicker to search for an example."
