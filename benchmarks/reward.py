"""Do DEAL's weights mean something? Each reward against frozen weights, and against the best single expert."""

from pathlib import Path

import numpy as np

from alcore.evaluation.paired import mean_interval
from alcore.evaluation.protocols import deal_paper_task
from alcore.models import make_estimator
from alcore.strategies.registry import PAPER_EXPERTS, make_strategy
from benchmarks.harness import arguments, by_kind, datasets, markdown, publish, resumable

TRIALS, BUDGET = 20, 100
# With these experts every reward starts from equal weights.
EXPERTS = (*PAPER_EXPERTS, "evolved")
REWARDS = ("surprise", "accuracy", "none")


def reward_trial(data: Path, name: str, seed: int) -> dict[str, float]:
    task = deal_paper_task(datasets(data / "deal_paper")[name].arrays, make_estimator("logistic"), seed, 1000)
    players = {one: make_strategy(one) for one in EXPERTS}
    players |= {reward: make_strategy("deal", {"reward": reward, "experts": EXPERTS}) for reward in REWARDS}
    return {title: 100 * float(task.curve(player, BUDGET).mean()) for title, player in players.items()}


def main() -> None:
    options = arguments(__doc__)
    sets = datasets(options.data / "deal_paper")
    found = resumable(reward_trial, [(name, seed) for name in sets for seed in range(TRIALS)], options)
    rows = []
    for kind, names in by_kind(sets).items():
        areas = {
            one: np.array([[found[name, seed][one] for seed in range(TRIALS)] for name in names])
            for one in (*EXPERTS, *REWARDS)
        }
        experts = np.array([areas[one] for one in EXPERTS])
        best = experts[experts.mean(axis=2).argmax(axis=0), np.arange(len(names))]
        for one, area in areas.items():
            leads = [mean_interval((area - other).mean(axis=0)).text("+.2f") for other in (areas["none"], best)]
            title = f"deal, reward {one}" if one in REWARDS else f"{one} alone"
            if one in (*REWARDS, "uncertainty", "evolved"):
                rows.append(
                    [f"{kind} ({len(names)})", title, float(area.mean()), "" if one == "none" else leads[0], leads[1]]
                )
    publish(
        "reward",
        markdown(["sets", "method", "mean accuracy, %", "over frozen weights", "over each set's best expert"], rows),
    )


if __name__ == "__main__":
    main()
