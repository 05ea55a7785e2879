"""Every strategy by name, with the options that it takes."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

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

PAPER_EXPERTS = ("uncertainty", "representative", "density", "random")
# What proposes rows in an ensemble without being a strategy.
OTHER_TITLES = {"exploration": "Exploration", "novelty": "Novelty"}


@dataclass(frozen=True)
class Entry:
    title: str
    # One plain sentence, for someone who has read neither paper.
    summary: str
    # Takes the strategy's options as keywords.
    build: Callable[..., Strategy]
    # For a two-class method: the strategy that stands in when there are more.
    stand_in: str | None = None
    # False if it keeps to the borders between known classes, and so gains from a long opening.
    explores: bool = True
    # Whether it works only when a class is being looked for.
    finds: bool = False
    # The options whose defaults differ then.
    when_finding: dict[str, Any] = field(default_factory=dict)
    # The menus keep each group together.
    group: str = "added"

    def defaults(self, finding: bool) -> dict[str, Any]:
        return self.options | self.when_finding if finding else self.options

    @property
    def options(self) -> dict[str, Any]:
        """Each option with its default."""
        return {name: option.default for name, option in inspect.signature(self.build).parameters.items()}

    @property
    def is_expert(self) -> bool:
        """Whether it scores rows without a memory, and so can sit in an ensemble."""
        return type(self.build()).update is Strategy.update if "experts" not in self.options else False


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


def title_of(name: str) -> str:
    """What to call a strategy or an expert on screen. A name that is neither, such as a policy's, stays as it is."""
    return STRATEGIES[name].title if name in STRATEGIES else OTHER_TITLES.get(name, name)


def register_strategy(name: str, scorer: Scorer, summary: str = "") -> None:
    """Add a strategy that asks for the candidate to which `scorer(view)` gives the highest score."""
    if name in _RESERVED:
        raise InputError(f"{name!r} is a built-in strategy. Choose another name.")
    STRATEGIES[name] = Entry(name, summary, _greedy(scorer))


def _greedy(scorer: Scorer) -> Callable[[], Strategy]:
    return lambda: Greedy(scorer)


def _uncertainty(measure: str = "margin") -> Strategy:
    return Greedy(choice("measure", measure, criteria.UNCERTAINTY_MEASURES))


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


_MAIN = {
    "likeliest": Entry(
        "Likeliest first",
        "Asks about the row of the whole table that is most likely to be one that you want.",
        _greedy(criteria.likeliest),
        finds=True,
    ),
    "uncertainty": Entry(
        "Uncertainty", "Asks about the row that the model is least sure of.", _uncertainty, explores=False
    ),
    "dqn": Entry(
        "Learned DQN",
        "A small neural network, trained on other tables, picks the row that should put the most guesses right.",
        partial(_dqn, "dqn"),
    ),
    "deal": Entry(
        "DEAL ensemble",
        "Our tuned form of DEAL: several strategies each propose a row, and those that proved useful lately get "
        "more say.",
        partial(_deal, False),
        when_finding={"experts": ("likeliest", "uncertainty", "representative", "random"), "reward": "found"},
    ),
}
_FIXED = {
    "random": Entry("Random", "Asks about any row: the baseline to beat.", _greedy(criteria.random)),
    "coverage": Entry(
        "Coverage",
        "Asks about the row that stands for the most doubtful rows that no labelled one is like.",
        _greedy(coverage),
    ),
    "density": Entry("Density", "Asks about the most typical row.", _greedy(criteria.density)),
    "furthest-first": Entry(
        "Furthest first",
        "Asks about the row least like any labelled so far.",
        _greedy(criteria.furthest_first),
    ),
    "representative": Entry(
        "Representative",
        "Asks about the middle of the biggest group of uncertain rows (two classes).",
        _greedy(criteria.representative),
        stand_in="furthest-first",
    ),
    "quire": Entry("QUIRE", "Asks about rows that are both uncertain and like many others.", _greedy(quire)),
    "bmdr": Entry(
        "BMDR",
        "Asks about rows that make the labelled ones a fair sample, and that are uncertain (two classes).",
        _greedy(bmdr),
        stand_in="uncertainty",
    ),
}
_LEARNED = {
    "dqn-paper": Entry(
        "DQN as published",
        "The learned network of the DQN paper; with more than two classes, it takes one against the rest.",
        partial(_dqn, "dqn-paper"),
    ),
    "evolved": Entry(
        "Evolved scorer",
        "A weighted sum of eight facts about a row, tuned by evolution to reach a target accuracy early.",
        partial(_dqn, "evolved"),
    ),
    "lal-ind": Entry(
        "LAL independent",
        "Predicts how much each row would lower the error, from practice on random labels (two classes).",
        _greedy(Lal("lal-ind")),
        stand_in="uncertainty",
    ),
    "lal-iter": Entry(
        "LAL iterative",
        "Predicts how much each row would lower the error, from practice on its own picks (two classes).",
        _greedy(Lal("lal-iter")),
        stand_in="uncertainty",
    ),
}
_ADAPTIVE = {
    "deal-paper": Entry(
        "DEAL as published",
        "DEAL exactly as printed: it often explores at random, and its weights barely move.",
        partial(_deal, True, experts=PAPER_EXPERTS, reward="accuracy"),
    ),
    "albl": Entry("ALBL ensemble", "Like DEAL, but it never forgets: it looks for one best expert.", _albl),
    "comb": Entry("COMB ensemble", "Favours the experts whose rows even out the predicted classes.", _comb),
    "lsa": Entry("LSA ensemble", "Learns a weighted sum of its experts' scores, instead of following one.", _lsa),
    "algd": Entry("ALGD ensemble", "Looks for classes that have not turned up, as well as for uncertain rows.", _algd),
    "dual": Entry("DUAL", "Starts with typical rows, then switches once towards uncertain ones.", Dual),
}
_GROUPS = {"main": _MAIN, "fixed rule": _FIXED, "learned": _LEARNED, "adaptive": _ADAPTIVE}
STRATEGIES = {name: replace(entry, group=group) for group, part in _GROUPS.items() for name, entry in part.items()}
BUILT_IN = frozenset(STRATEGIES)
# Never add to these: any other name was free in a release, so a program may be using it for its own strategy.
_RESERVED = {
    *("uncertainty", "dqn", "deal", "random", "dqn-paper", "deal-paper", "albl", "comb", "dual", "quire"),
    *("representative", "density", "furthest-first", "lal-ind", "lal-iter"),
}
# Those that work whatever the goal.
GENERAL = [name for name, entry in STRATEGIES.items() if not entry.finds]
