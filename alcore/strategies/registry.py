"""Every strategy by name, with the options that it takes."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from alcore.arrays import Floats
from alcore.errors import InputError, choice, number, whole_number
from alcore.strategies import experts as criteria
from alcore.strategies.albl import Albl
from alcore.strategies.algd import Algd, discovery, novelty
from alcore.strategies.base import Greedy, Scorer, Strategy
from alcore.strategies.bmdr import bmdr
from alcore.strategies.comb import Comb
from alcore.strategies.coverage import coverage
from alcore.strategies.deal import HEAD_START, SURPRISE_TUNING, Deal
from alcore.strategies.dual import Dual
from alcore.strategies.lal import Lal
from alcore.strategies.lsa import Lsa
from alcore.strategies.policy import Policy, shipped_policy
from alcore.strategies.quire import quire
from alcore.strategies.rewards import REWARDS
from alcore.view import View

PAPER_EXPERTS = ("uncertainty", "representative", "density", "random")


@dataclass(frozen=True)
class Entry:
    # Takes the strategy's options as keywords.
    build: Callable[..., Strategy]
    # For a two-class method: the strategy that stands in when there are more.
    stand_in: str | None = None
    # False if it keeps to the borders between known classes, and so gains from a long cold start.
    explores: bool = True
    # Whether it works only when a class is being looked for.
    finds: bool = False
    # The options whose defaults differ then.
    when_finding: dict[str, Any] = field(default_factory=dict)
    # What the program that registered it says about it. None for a built-in strategy.
    summary: str | None = None

    def defaults(self, finding: bool) -> dict[str, Any]:
        return self.options | self.when_finding if finding else self.options

    @property
    def options(self) -> dict[str, Any]:
        """Each option with its default."""
        return {name: option.default for name, option in inspect.signature(self.build).parameters.items()}

    @property
    def is_expert(self) -> bool:
        """Whether it scores rows without a memory, and so can sit in an ensemble."""
        return "experts" not in self.options and not self.build().learns


def make_strategy(name: str, options: dict[str, Any] | None = None, finding: bool = False) -> Strategy:
    """`finding` says that the views will have a wanted class."""
    entry = choice("strategy", name, STRATEGIES)
    if finding and not STRATEGIES["likeliest"].finds:
        raise InputError("Finding rows relies on the built-in 'likeliest'. Register yours under another name.")
    for option in options or {}:
        if option not in entry.options:
            known = ", ".join(entry.options) or "none"
            raise InputError(f"The strategy {name} has no option {option!r}. Its options: {known}.")
    strategy = entry.build(**(entry.when_finding if finding else {}) | (options or {}))
    if not finding and (part := needs_finding(name, options or {})):
        raise InputError(f"{part} is for finding the rows of one class. Say which class to find, or choose another.")
    return strategy


def needs_finding(name: str, options: dict[str, Any]) -> str:
    """The part of a strategy that makes sense only when a class is being looked for, if any."""
    finders = [one for one in (name, *options.get("experts", ())) if one in STRATEGIES and STRATEGIES[one].finds]
    return f"The strategy {finders[0]}" if finders else "The reward found" * (options.get("reward") == "found")


def register_strategy(name: str, scorer: Scorer, summary: str = "") -> None:
    """Add a strategy that asks for the candidate to which `scorer(view)` gives the highest score.

    Parameters
    ----------
    name : str
        What to call it wherever a strategy is chosen. Registering a name again replaces the earlier strategy.
    scorer : callable
        Takes a `View`, and returns one number for each row in `view.candidates`. It can read the model's
        `view.probabilities` for those rows, their `view.candidate_features`, and the labels given so far.
    summary : str, optional
        A sentence that describes the strategy in the app.

    Examples
    --------
    >>> from alcore import ActiveLearner
    >>> register_strategy("largest", lambda view: view.candidate_features[:, 0], "Asks about the largest value.")
    >>> X, y = [[1.0], [2.0], [9.0], [5.0]], ["low", None, None, "high"]
    >>> int(ActiveLearner(X, y, estimator="logistic", strategy="largest").query()[0])
    2
    >>> del STRATEGIES["largest"]
    """
    if name in _RESERVED:
        raise InputError(f"{name!r} is a built-in strategy. Choose another name.")
    if not callable(scorer):
        raise InputError(f"The scorer of {name!r} must be a function that takes a view, not {scorer!r}.")
    STRATEGIES[name] = Entry(_greedy(partial(_checked_scores, name, scorer)), summary=summary)


def _checked_scores(name: str, scorer: Scorer, view: View) -> Floats:
    given, count = scorer(view), len(view.candidates)
    try:
        scores = np.asarray(given, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"The strategy {name} must return numbers, one for each of view.candidates.") from None
    if scores.shape not in ((count,), (count, 1)):
        raise InputError(
            f"The strategy {name} must return one score for each of the {count:,} rows in view.candidates, "
            f"but what it returned has the shape {scores.shape}."
        )
    if np.isnan(scores).any():
        raise InputError(f"The strategy {name} returned NaN as a score. Give such rows a low score instead.")
    # An infinite score keeps its place in the order, but the ensembles could not rescale it.
    bound = 2 * np.abs(scores[np.isfinite(scores)]).max(initial=0) + 1
    return scores.ravel().clip(-bound, bound)


def _greedy(scorer: Scorer) -> Callable[[], Strategy]:
    return lambda: Greedy(scorer)


def _uncertainty(measure: str = "margin") -> Strategy:
    return Greedy(choice("measure", measure, criteria.UNCERTAINTY_MEASURES), reads_labels=False)


def _dqn(shipped: str, policy: str | None = None, name: str = "") -> Strategy:
    """`policy` is the text of a policy file, so that a project keeps its own copy. `name` is what to call it."""
    return (shipped_policy(shipped) if policy is None else Policy.from_json(policy)).strategy()


def _panel(names: Sequence[str]) -> dict[str, Scorer]:
    if not isinstance(names, list | tuple) or len(set(map(str, names))) < 2:
        raise InputError("An ensemble needs a list of at least two different experts.")
    for name in names:
        if not choice("strategy", name, STRATEGIES).is_expert:
            raise InputError(f"{name} cannot be an expert, because it is itself a mix of strategies.")
    return {name: partial(STRATEGIES[name].build().scores, memory={}) for name in names}


def _deal(
    as_printed: bool,
    experts: Sequence[str] = (*PAPER_EXPERTS, "dqn"),
    reward: str = "surprise",
    restart: int | None = None,
    gamma: float | None = None,
    alpha: float = 0.1,
    beta: float = 100.0,
) -> Strategy:
    """The restart length and gamma default to what suits the reward."""
    deal = Deal(_panel(experts), choice("reward", reward, REWARDS), as_printed=as_printed)
    if reward in ("surprise", "found"):
        deal = replace(deal, **SURPRISE_TUNING)
    if reward == "surprise" and set(HEAD_START) <= set(experts) and not as_printed:
        deal = replace(deal, head_start=HEAD_START)
    return replace(
        deal,
        restart=deal.restart if restart is None else whole_number("restart", restart, 1, 100_000),
        gamma=deal.gamma if gamma is None else number("gamma", gamma, 0.001, 1),
        alpha=number("alpha", alpha, 0.001, 10),
        beta=number("beta", beta, 0.1, 10_000),
    )


def _albl(experts: Sequence[str] = PAPER_EXPERTS, horizon: int = 100) -> Strategy:
    return Albl(_panel(experts), REWARDS["accuracy"], whole_number("horizon", horizon, 1, 10**6))


def _comb(experts: Sequence[str] = PAPER_EXPERTS, horizon: int = 100) -> Strategy:
    return Comb(_panel(experts), REWARDS["entropy"], whole_number("horizon", horizon, 1, 10**6))


def _lsa(
    experts: Sequence[str] = ("uncertainty", "representative", "density", "quire"), optimism: float = 1.0
) -> Strategy:
    return Lsa(_panel(experts), REWARDS["accuracy"], number("optimism", optimism, 0.01, 100))


def _algd() -> Strategy:
    return Algd({"uncertainty": criteria.margin, "novelty": novelty}, discovery)


STRATEGIES = {
    "likeliest": Entry(_greedy(criteria.likeliest), finds=True),
    "uncertainty": Entry(_uncertainty, explores=False),
    "dqn": Entry(partial(_dqn, "dqn")),
    "deal": Entry(
        partial(_deal, False),
        when_finding={"experts": ("likeliest", "uncertainty", "representative", "random"), "reward": "found"},
    ),
    "random": Entry(_greedy(criteria.random)),
    "coverage": Entry(_greedy(coverage)),
    "density": Entry(_greedy(criteria.density)),
    "furthest-first": Entry(_greedy(criteria.furthest_first)),
    "representative": Entry(_greedy(criteria.representative), stand_in="furthest-first"),
    "quire": Entry(_greedy(quire)),
    "bmdr": Entry(_greedy(bmdr), stand_in="uncertainty"),
    "dqn-paper": Entry(partial(_dqn, "dqn-paper")),
    "evolved": Entry(partial(_dqn, "evolved")),
    "lal-ind": Entry(_greedy(Lal("lal-ind")), stand_in="uncertainty"),
    "lal-iter": Entry(_greedy(Lal("lal-iter")), stand_in="uncertainty"),
    "deal-paper": Entry(partial(_deal, True, experts=PAPER_EXPERTS, reward="accuracy")),
    "albl": Entry(_albl),
    "comb": Entry(_comb),
    "lsa": Entry(_lsa),
    "algd": Entry(_algd),
    "dual": Entry(Dual),
}
BUILT_IN = frozenset(STRATEGIES)
# Never add to these: any other name was free in a release, so a program may be using it for its own strategy.
_RESERVED = {
    *("uncertainty", "dqn", "deal", "random", "dqn-paper", "deal-paper", "albl", "comb", "dual", "quire"),
    *("representative", "density", "furthest-first", "lal-ind", "lal-iter"),
}
# Those that work whatever the goal.
GENERAL = [name for name, entry in STRATEGIES.items() if not entry.finds]
