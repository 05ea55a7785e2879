"""Trains a policy from a folder of tables and saves it, with a progress bar."""

import json
import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from active_labeller.atomic_files import save
from active_labeller.comparisons.dataset import Dataset, load_folder
from active_labeller.needs_torch import NO_TORCH, has_torch
from alcore.errors import InputError, choice, whole_number
from alcore.evaluation.parallel import end_with, give_way, use_one_thread
from alcore.models import make_estimator
from alcore.strategies.policy import Policy
from alcore.training import evolution
from alcore.training.schedule import PRESETS

# The second is the preset's older name.
EVOLVED = ("evolved", "dueling")


def split_by_family(datasets: Sequence[Dataset], seed: int) -> tuple[list[Dataset], list[Dataset]]:
    """Training and validation tables: a third of the real families is left out. A lone family has to be both."""
    real = [dataset for dataset in datasets if not dataset.generated] or datasets
    families = sorted({dataset.family for dataset in real})
    left_out = set(np.random.default_rng(seed).permutation(families)[: max(1, len(families) // 3)])
    validation = [dataset for dataset in datasets if dataset.family in left_out]
    return [dataset for dataset in datasets if dataset.family not in left_out] or validation, validation


def train_policy(data: Path, out: Path, label: str, model: str, preset: str, seed: int, log: Path | None) -> None:
    """`log` receives one line of JSON for each iteration, which the Train page follows."""
    # Only the paper's schedules keep to one model.
    practised = f" --model {model}" * (preset in PRESETS)
    command = f"alcore train --data DIR --out FILE{practised} --preset {preset} --seed {seed}"
    train_on(lambda: load_folder(data, label), command, out, model, preset, seed, log)


def train_on(
    load: Callable[[], Sequence[Dataset]], command: str, out: Path, model: str, preset: str, seed: int, log: Path | None
) -> None:
    """The tables are loaded only once the settings have been checked. The policy file records `command`."""
    estimator, schedule = make_estimator(model), choice("preset", preset, PRESETS | dict.fromkeys(("deep", *EVOLVED)))
    whole_number("seed", seed, 0, 2**32 - 1)
    if preset not in EVOLVED and not has_torch():
        raise InputError(NO_TORCH)
    use_one_thread()
    if log:
        give_way()
    # The Train page sets it. A training that was started by hand may outlive its shell.
    if app := os.environ.get("ALCORE_APP_PID"):
        end_with(int(app))
    training, validation = split_by_family(load(), seed)
    made_by = {
        "command": command,
        "trained_on": [dataset.name for dataset in training],
        "validated_on": [dataset.name for dataset in validation],
        "sha256": {dataset.origin[0]: dataset.checksum for dataset in (*training, *validation)},
    }
    arrays = [dataset.arrays for dataset in training], [dataset.arrays for dataset in validation]
    with ExitStack() as stack:
        bar = stack.enter_context(tqdm(desc="Training", unit="iteration"))
        lines = stack.enter_context(log.open("w", encoding="utf-8")) if log else None

        def report(progress: dict[str, Any]) -> None:
            bar.total = progress["iterations"]
            if "validation" in progress:
                bar.set_postfix({key: progress[key] for key in ("validation", "uncertainty", "random")})
            bar.update()
            if lines:
                print(json.dumps(progress), file=lines, flush=True)

        if preset == "deep":
            from alcore.training import dqn

            policy = Policy("q-network", dqn.train(*arrays, seed, report), made_by)
        elif schedule is None:
            policy = Policy("dueling", evolution.train(*arrays, seed, report), made_by)
        else:
            from alcore.training.dqn_paper import train

            policy = Policy("paper", train(*arrays, estimator, schedule, seed, report), made_by)
    save(policy.to_json().encode(), out)
