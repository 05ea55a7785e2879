"""Widgets for choosing a strategy, its options and a model."""

from typing import Any

import streamlit as st

from active_labeller.palette import GREY
from active_labeller.storage import home
from active_labeller.titles import MODEL_TITLES, WHEN_WORTH_IT, about, title_of
from alcore.strategies.experts import UNCERTAINTY_MEASURES
from alcore.strategies.registry import STRATEGIES
from pages.ui.text import hint

# A trained policy's entry in a list of strategies. No strategy's name has a colon.
OWN, COPY = "policy: ", "this project's copy: "
ADVICE = "\n\n".join(f"**{title_of(name)}.** {about(name).summary} {when}" for name, when in WHEN_WORTH_IT.items())
GROUP_STYLE = "margin-left: auto; padding-left: 0.5rem; font-size: 0.75rem; opacity: 0.7;"
REWARD_TITLES = {
    "surprise": "How much the answer surprised the model (recommended)",
    "accuracy": "The model's accuracy on the rows so far (as in the paper)",
    "none": "Nothing, so the weights stay equal",
}
FINDING_TITLES = {"found": "Finding a wanted row (recommended)", "surprise": "How much the answer surprised the model"}
NUMBERS = {
    "restart": ("Forget the weights after this many labels", 1, 1000),
    "gamma": ("How often the weights are ignored, to explore (gamma)", 0.001, 1.0),
    "alpha": ("How strongly an expert prefers its top rows (alpha)", 0.001, 10.0),
    "beta": ("How closely the draw keeps to those rows (beta)", 0.1, 10_000.0),
    "optimism": ("Bonus for untried mixes of scores (alpha)", 0.01, 100.0),
}


def strategy_names(finding: bool = False) -> list[str]:
    usable = [name for name, entry in STRATEGIES.items() if finding or not entry.finds]
    return [*usable, *(OWN + name for name in home.names(home.POLICY))]


def mark_groups(menu: str, names: list[str]) -> None:
    """Streamlit's menus have no groups, so styles draw a line above each, and put its name beside its options."""
    groups, rules = [about(name).group if name in STRATEGIES else "yours" for name in names], []
    for place, (name, group) in enumerate(zip(names, groups, strict=True)):
        option = f'[role="listbox"][aria-label="{menu}"] [data-key="{place}"]'
        note = "our tuned form" if name == "deal" else group
        rules.append(f'{option} > div::after {{ content: "{note}" / ""; {GROUP_STYLE} }}')
        if place and group != groups[place - 1]:
            rules.append(f"{option} {{ box-shadow: 0 -1px {GREY}; }}")
    st.html(f"<style>{' '.join(rules)}</style>")


def strategy_summary(name: str, finding: bool) -> str:
    """What it does and, for the three main ways of sorting, when it is worth choosing."""
    if name not in STRATEGIES:
        return "A strategy that you trained or uploaded on the Train page."
    return about(name).summary if finding else f"{about(name).summary} {WHEN_WORTH_IT.get(name, '')}".strip()


def model_title(name: str) -> str:
    return MODEL_TITLES[name].title if name in MODEL_TITLES else "Your own (the app uses Automatic instead)"


def resolve(name: str) -> tuple[str, dict[str, Any]]:
    """The registry's name and options for an entry of `strategy_names`."""
    if not name.startswith(OWN):
        return name, {}
    own = name.removeprefix(OWN)
    return "dqn", {"policy": home.read_policy(own), "name": own}


def entry_of(strategy: str, options: dict[str, Any]) -> str:
    """A project keeps its own copy of a policy, and another may since have been saved under that name."""
    if not (name := options.get("name")):
        return strategy
    saved = name in home.names(home.POLICY) and home.read_policy(name) == options.get("policy")
    return OWN + name if saved else f"{COPY}{name}"


def has_options(name: str) -> bool:
    return name in STRATEGIES and bool({"measure", "experts"} & set(STRATEGIES[name].options))


def option_fields(name: str, chosen: dict[str, Any], key: str, finding: bool = False, **widget: Any) -> dict[str, Any]:
    """Fields for a strategy's options. Returns those that differ from its defaults."""
    defaults = STRATEGIES[name].defaults(finding)
    values = defaults | chosen
    if "measure" in values:
        measures = list(UNCERTAINTY_MEASURES)
        help = (
            "Margin is the gap between the two likeliest classes. Entropy is how evenly the chances are spread over "
            "all classes. Least confidence is the chance of the likeliest class. With two classes they agree."
        )
        values["measure"] = st.selectbox(
            "Measure", measures, measures.index(values["measure"]), key=f"{key} m", help=help, **widget
        )
    if "experts" in values:
        experts = [one for one, entry in STRATEGIES.items() if entry.is_expert and (finding or not entry.finds)]
        values["experts"] = tuple(
            st.multiselect("Experts", experts, values["experts"], title_of, key=f"{key} experts", **widget)
        )
        if "representative" in values["experts"]:
            hint(
                "Representative needs two classes. With more, Furthest first takes its place, or in DEAL on a table "
                "with text, Coverage does."
            )
    if "reward" in values:
        rewards = list(dict.fromkeys([defaults["reward"], *["found"] * finding, *REWARD_TITLES, values["reward"]]))
        values["reward"] = st.selectbox(
            "What earns an expert weight",
            rewards,
            rewards.index(values["reward"]),
            lambda reward: (REWARD_TITLES | FINDING_TITLES if finding else REWARD_TITLES).get(reward, reward),
            key=f"{key} reward",
            **widget,
        )
    for option, (title, low, high) in NUMBERS.items():
        if option in values:
            value = None if values[option] is None else min(max(type(low)(values[option]), low), high)
            values[option] = st.number_input(
                title, low, high, value, format="%g", key=f"{key} {option}", placeholder="automatic", **widget
            )
    return {option: value for option, value in values.items() if value != defaults[option]}
