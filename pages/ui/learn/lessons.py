"""The Learn page's lessons. tests/lessons/test_lessons.py checks each one's claim across seeds."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

from active_labeller.lessons import TOYS, switching
from active_labeller.titles import MODEL_TITLES

STEPS = 40
OWN_TABLE = "own"
METHOD = (
    "The app's real strategies and models run on these points. Every strategy starts from the same labelled point of "
    "each class. Accuracy is measured on separate test points, which are not drawn and never get a label. "
    "With few labels, one more can move the border a long way, so a curve may dip."
)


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
        """A copy with the values in the page's address. Any that is missing or invalid is left as it was."""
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
    # Details and sources, which follow METHOD behind "How is this worked out?".
    method: str = ""


DQN_PAPER = "Konyushkova, Sznitman and Fua, “Discovering General-Purpose Active Learning Strategies”"
LESSONS = {
    "choosing": Lesson(
        "1 Why choose points?",
        "A model learns to tell blue points from orange ones, and each label costs someone time. A **strategy** "
        "chooses which point to label next. Random spends many labels on points that the model already gets right. "
        "Uncertainty picks the point that the model is least sure of, so its accuracy climbs sooner.",
        "Press Play, and see how many labels each strategy needs to pass 90%.",
        Setup(),
    ),
    "blind-spot": Lesson(
        "2 Blind spots",
        "The small island of points on the far left is really orange. The model is sure that it is blue, so "
        "Uncertainty keeps asking where the two big clouds overlap. Furthest first picks the point that is furthest "
        "from every labelled one, so it finds the island. Random may find it by luck.",
        "Tick “Reveal the classes”, press Play, and watch which strategy reaches the island first.",
        Setup("rare-cluster", 0.3, model="forest", strategies=("uncertainty", "furthest-first", "random")),
    ),
    "state": Lesson(
        "3 The state vector",
        "Take the model's probabilities for 30 sample points, and sort them. That list is the **state vector**, and "
        "each column of the charts below is one. The **DQN** is a strategy that reads it to tell how far the model "
        "has come. It is a second learner: a neural network that was trained to choose points.",
        "Drag the slider from 0 to 40. Under which strategy does the model stay unsure for longest?",
        Setup("blobs", model="logistic", strategies=("random", "uncertainty", "dqn-paper")),
        method=f"DQN stands for deep Q-network. The state vector and its chart come from {DQN_PAPER}. “DQN as "
        "published” follows that paper, and “Learned DQN” is this app's own version.",
    ),
    "q-values": Lesson(
        "4 Inside the DQN",
        "The **DQN** gives each point a rating, called its **Q-value**, and picks the highest. It was trained on other "
        "tables to make a model accurate with few labels. It came to prefer points that the model is unsure of and "
        "that are unlike the labelled ones. When no point is both, it has to compromise.",
        "Find the red ring in each small map on the right. Why does the DQN pick that point?",
        Setup("blobs", model="logistic", strategies=("dqn-paper", "uncertainty")),
        method=f"The network is that of {DQN_PAPER}. It rates a point by the model's probability for it, and by its "
        "mean cosine distances to the labelled and the unlabelled points. The maps show the first two, and hold the "
        "third at its average. Each map has its own scales for distance and colour.",
    ),
    "restarts": Lesson(
        "5 Why DEAL restarts",
        "**DEAL** takes advice from other strategies, its **experts**, and gives more weight to those whose points "
        "helped. But the best expert can change: here, exploring helps first, and refining the border helps later. "
        "So DEAL **restarts** now and then, which means that it forgets the weights and learns them afresh.",
        "Press Play to see whose advice DEAL takes. Then see on the right what happens without restarts.",
        Setup("rare-cluster", 0.3, model="forest", strategies=("furthest-first", "uncertainty", "deal")),
        {"deal": {"experts": ["furthest-first", "uncertainty"], "restart": 10}},
        "Here DEAL has two experts, and restarts every 10 labels. In the made-up game, the better expert's advice "
        f"wins {switching.GOOD:.0%} of the time and the other's {switching.BAD:.0%}, and there is a restart "
        f"every {switching.RESTART} choices. The wins missed are known as regret. A method that learns by trial "
        "and error whom to follow is called a bandit. The one without restarts is EXP4 (Auer and others, 2002), and "
        "the one with them is REXP4. DEAL stands for Dynamic Ensemble Active Learning (Pang and others, 2018).",
    ),
    "honest": Lesson(
        "6 Honest accuracy",
        "Uncertainty picks the hardest points on purpose. So when the classes overlap, the model looks far worse on "
        "those points than it really is. That is why a project measures accuracy on **check rows**, which are rows "
        "drawn at random.",
        "Compare the percentages under the learning curves. Then reduce the overlap under “Change the example”.",
        Setup("blobs", 0.5, model="logistic"),
        method="The accuracy on the labelled points is cross-validated: each point is guessed by a model that did not "
        "learn from it. So the gap comes from how the points were chosen.",
    ),
    "race": Lesson(
        "Beat the machine",
        "Click a grey point in your panel to label it. Each time, your rivals label a point too. Uncertainty picks the "
        "one that the model is least sure of, and the DQN is a neural network that has learned how to pick. "
        "Everyone has the same kind of model, and the most accurate one is ahead.",
        "Can you get ahead of both, and stay there?",
        Setup(strategies=("uncertainty", "dqn")),
    ),
}
