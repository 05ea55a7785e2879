"""The Learn page's lessons. tests/lessons/test_lessons.py checks each one's claim across seeds."""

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
        "A DQN (deep Q-network) is a small neural network that has learned, on other tables, which point to ask about. "
        "It never sees your columns. It reads the model's scores for 30 fixed points, sorted, which is one column of "
        "the heatmap and is called the state vector. As the model grows surer, the pale, unsure band narrows.",
        "Drag the slider back, and compare how the pale bands narrow.",
        Setup("blobs", model="logistic", strategies=("random", "uncertainty", "dqn-paper")),
    ),
    "q-values": Lesson(
        "4 Inside the DQN",
        "The DQN gives each point a rating, called its Q-value, and asks about the highest. It learned its ratings on "
        "other tables, by losing a point for each label that it needed. Nobody told it to, but it came to like points "
        "that the model is unsure of, and that are far from those labelled. In the maps, brighter is rated higher.",
        "Each dot is an unlabelled point. The ratings hardly change, so what has changed between the two maps?",
        Setup("blobs", model="logistic", strategies=("dqn-paper", "uncertainty")),
    ),
    "restarts": Lesson(
        "5 Why DEAL restarts",
        "DEAL has several strategies, called experts, and gives more weight to those whose points helped. A method "
        "that learns by trial which adviser to follow is called a bandit, and EXP4 is the classic one. It never "
        "forgets, so it stays loyal to an early winner. REXP4, which DEAL uses, resets its weights now and then, and "
        "so can follow a change.",
        "The two charts at the side are a made-up game in which two experts swap places. Which bandit notices sooner?",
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
