"""Trains the DQN paper's network (its section 3.3 and appendix A)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from alcore.arrays import Floats
from alcore.evaluation.protocols import LabelledData
from alcore.evaluation.task import Task
from alcore.models.base import Estimator
from alcore.strategies.base import Greedy, Memory, Query, Strategy
from alcore.strategies.dqn_paper import SHAPES, PaperDqn, Weights, observe, q_values
from alcore.strategies.experts import margin, random
from alcore.training.episodes import draw_task
from alcore.training.replay import ReplayBuffer
from alcore.training.schedule import Schedule
from alcore.view import View

Network = dict[str, torch.Tensor]


def train(
    training: Sequence[LabelledData],
    validation: Sequence[LabelledData],
    estimator: Estimator,
    schedule: Schedule,
    seed: int,
    report: Callable[[dict[str, Any]], None] = lambda progress: None,
) -> Weights:
    """The weights of the checkpoint that needs the fewest labels on the validation tables."""
    torch.set_num_threads(1)
    rng = np.random.default_rng(seed)
    replay = ReplayBuffer(schedule.replay_size, schedule.pool_size, schedule.priority_exponent)
    online = new_network(rng)
    # These arrays share the tensors' memory, so episodes always follow the newest weights.
    weights = {name: tensor.detach().numpy() for name, tensor in online.items()}

    def draw(datasets: Sequence[LabelledData]) -> Task:
        return draw_task(datasets, estimator, rng, schedule.pool_size, schedule.regroup)

    def play(count: int, exploration: float) -> float:
        explorer = Explorer(weights, exploration, rng)
        return float(np.mean([play_episode(draw(training), explorer, replay) for _ in range(count)]))

    def learn(count: int) -> float:
        return float(np.mean([update(online, target_network, optimiser, replay, schedule, rng) for _ in range(count)]))

    def validate(strategy: Strategy, tasks: Sequence[Task]) -> float:
        return float(np.mean([task.duration(strategy) for task in tasks]))

    # Instead of normalising rewards, start the last bias at a typical return.
    weights["value_bias"][...] = -play(schedule.warm_episodes, 1.0) / 2
    target_network = {name: tensor.detach().clone() for name, tensor in online.items()}
    optimiser = torch.optim.Adam(online.values(), schedule.learning_rate, fused=True)
    learn(schedule.warm_updates)

    tasks = [draw(validation) for _ in range(schedule.validation_tasks)]
    baselines = {"random": validate(Greedy(random), tasks), "uncertainty": validate(Greedy(margin), tasks)}
    checkpoints = []
    # The weights jitter from update to update, so a checkpoint is their running average.
    average = {name: value.astype(float) for name, value in weights.items()}
    every = max(1, schedule.iterations // schedule.checkpoints)
    for iteration in range(1, schedule.iterations + 1):
        exploration = 1 - (1 - schedule.final_exploration) * iteration / schedule.iterations
        progress = {"iteration": iteration, "iterations": schedule.iterations, "exploration": exploration}
        progress |= {"episode": play(schedule.episodes, exploration), "loss": learn(schedule.updates)}
        average = {name: value + (weights[name] - value) / every for name, value in average.items()}
        if (schedule.iterations - iteration) % every == 0:
            saved = PaperDqn(average)
            checkpoints.append((validate(saved, tasks), saved))
            progress |= {"validation": checkpoints[-1][0], **baselines}
        report(progress)

    finalists = [saved for _, saved in sorted(checkpoints, key=lambda pair: pair[0])[: schedule.finalists]]
    tasks = [draw(validation) for _ in range(schedule.final_tasks)]
    return min(finalists, key=lambda saved: validate(saved, tasks)).weights


def new_network(rng: np.random.Generator) -> Network:
    """Glorot-uniform weights and zero biases."""
    network = {}
    for name, shape in SHAPES.items():
        limit = 0.0 if name.endswith("bias") else np.sqrt(6 / sum((*shape, 1)[:2]))
        network[name] = torch.tensor(rng.uniform(-limit, limit, shape), dtype=torch.float32, requires_grad=True)
    return network


def forward(network: Network, states: torch.Tensor, actions: torch.Tensor) -> torch.Tensor:
    """`q_values` for a batch: states (batch, 30) and actions (batch, n, 3) give values (batch, n)."""
    summary = torch.addmm(network["state_bias"], states, network["state"]).sigmoid()
    context = torch.addmm(network["joint_bias"], summary, network["summary"])
    return (actions @ network["action"] + context[:, None]).sigmoid() @ network["value"] + network["value_bias"]


@dataclass(frozen=True)
class Explorer(Strategy):
    """Epsilon-greedy. Its queries carry what it saw, for the replay buffer."""

    weights: Weights
    exploration: float
    rng: np.random.Generator

    def select(self, view: View, memory: Memory) -> Query:
        state, actions = observe(view)
        explores = self.rng.random() < self.exploration
        place = self.rng.integers(len(actions)) if explores else q_values(self.weights, state, actions).argmax()
        return Query(int(view.candidates[place]), why={"seen": (state, actions), "action": actions[place]})


def play_episode(task: Task, explorer: Explorer, replay: ReplayBuffer) -> int:
    previous: tuple[Floats, Floats] | None = None
    for learner in task.play(explorer):
        view = learner.view
        ended = task.ends_episode(view, task.score(view.fitted))
        why = learner.query.why if not ended and learner.query else None
        if previous:
            replay.add(*previous, why["seen"] if why else None)
        if why is None:
            break
        previous = why["seen"][0], why["action"]
    return view.step + 1


def update(
    online: Network,
    target_network: Network,
    optimiser: torch.optim.Optimizer,
    replay: ReplayBuffer,
    schedule: Schedule,
    rng: np.random.Generator,
) -> float:
    """One step of double DQN, with a reward of -1 a label and no discount."""
    slots = replay.sample(schedule.batch, rng)
    states, actions, next_states, next_actions, continues = (
        torch.from_numpy(part[slots])
        for part in (replay.states, replay.actions, replay.next_states, replay.next_actions, replay.continues)
    )
    with torch.no_grad():
        best = forward(online, next_states, next_actions).argmax(dim=1)
        chosen = next_actions[torch.arange(len(slots)), best, None]
        returns = continues * forward(target_network, next_states, chosen)[:, 0] - 1
    errors = forward(online, states, actions)[:, 0] - returns
    loss = errors.square().mean()
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    with torch.no_grad():
        for name, tensor in target_network.items():
            tensor.lerp_(online[name], schedule.target_rate)
    replay.reprioritise(slots, errors.detach().numpy())
    return loss.item()
