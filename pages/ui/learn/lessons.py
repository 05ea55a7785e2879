"""The Learn page's lessons. tests/test_lessons.py checks each one's claim across seeds."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

from active_labeller.lessons import TOYS
from active_labeller.titles import MODEL_TITLES

STEPS = 40
OWN_TABLE = "own"


@dataclass(frozen=True)
class Setup:
    data: str = "moons"
    noise: float = 0.2
    share: float = 0.5
    model: str = "svm"
    strategies: tuple[str, ...] = ("uncertainty", "random")
    seed: int = 0

    def to_address(self) -> dict[str, Any]:
        return asdict(self) | {"strategies": list(self.strategies)}

    def with_address(self, address: Mapping[str, str], strategies: list[str]) -> "Setup":
        """Whatever the address gets wrong keeps this set-up's value."""
        changes: dict[str, Any] = {"strategies": tuple(dict.fromkeys(strategies))[:3]} if strategies else {}
        for name, allowed in (("data", [*TOYS, OWN_TABLE]), ("model", list(MODEL_TITLES))):
            changes |= {name: address[name]} if address.get(name) in allowed else {}
        for name, low, high in (("noise", 0.0, 1.0), ("share", 0.05, 0.5), ("seed", 0, 9999)):
            try:
                value = type(low)(address.get(name, ""))
            except ValueError:
                continue
            changes |= {name: value} if low <= value <= high else {}
        return replace(self, **changes)


class Lesson(NamedTuple):
    title: str
    text: str
    task: str
    setup: Setup
    # Options for its strategies, by name.
    options: Mapping[str, Mapping[str, Any]] = {}


LESSONS = {
    "choosing": Lesson(
        "1 Why choose?",
        "Each label costs someone time. Random spends many on points that the model already gets right. "
        "Uncertainty asks where the model is least sure, along its boundary, so its accuracy climbs sooner.",
        "Press Play, then find how many labels each needs to pass 90%.",
        Setup(),
    ),
    "blind-spot": Lesson(
        "2 Blind spots",
        "An island of one class lies far to the left. The model is sure about it, and wrong, so uncertainty "
        "keeps asking in the muddle between the clouds. A strategy that explores finds the island and does better.",
        "Tick “Reveal the classes”, and watch who visits the island first.",
        Setup("rare-cluster", 0.3, model="forest", strategies=("uncertainty", "furthest-first", "random")),
    ),
    "state": Lesson(
        "3 The state vector",
        "A DQN never sees your columns. Its state is the model's scores for 30 fixed points, sorted: one column of "
        "the heatmap. That means the same on any table. As the model grows surer, the pale, unsure band narrows.",
        "Drag the slider back, and compare how the pale bands narrow.",
        Setup("blobs", model="logistic", strategies=("random", "uncertainty", "dqn-paper")),
    ),
    "q-values": Lesson(
        "4 Inside the DQN",
        "The published DQN practised on other tables, losing a point for each label. Its Q-value ranks the points. "
        "Nobody told it to, but it learned to like points that the model is unsure of, and far from those labelled.",
        "In the two maps, find the best-rated spot early and late.",
        Setup("blobs", model="logistic", strategies=("dqn-paper", "uncertainty")),
    ),
    "restarts": Lesson(
        "5 Why DEAL restarts",
        "Exploring helps at first and refining later, so the best expert changes. A bandit that never forgets "
        "stays loyal to the early winner. One that resets its weights now and then follows the change, and loses less.",
        "In the bandits' two charts, see how long each takes to notice the swap.",
        Setup("rare-cluster", 0.3, model="forest", strategies=("furthest-first", "uncertainty", "deal")),
        {"deal": {"experts": ["furthest-first", "uncertainty"], "restart": 10}},
    ),
    "honest": Lesson(
        "6 Honest accuracy",
        "Uncertainty picks the hardest points on purpose. Test the model on those, even with cross-validation, and "
        "wherever the classes overlap it looks far worse than it is. "
        "That is why a project measures accuracy on random check rows.",
        "Compare the two figures under the curve. Then lower the noise.",
        Setup("blobs", 0.5, model="logistic"),
    ),
    "race": Lesson(
        "Beat the machine",
        "Click a grey point in your panel to reveal its class. Each time, your rivals pick one too. "
        "All start from the same two points, with the same model.",
        "Can you be ahead after 15 labels?",
        Setup(strategies=("uncertainty", "dqn")),
    ),
}
