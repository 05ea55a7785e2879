"""Trains a policy from a folder of tables and saves it, with a progress bar."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from alcore.data.write import save
from alcore.models import make_trainer
from alcore.simulation.dataset import load_folder
from alcore.strategies.policy import Policy
from alcore.training.episodes import split_by_family
from alcore.training.lal_table import SIZES, lal_rows
from alcore.training.schedule import PRESETS


def train_policy(data: Path, out: Path, label: str, model: str, preset: str, seed: int, log: Path | None) -> None:
    """`log` receives one line of JSON for each iteration, which the Train page follows."""
    trainer = make_trainer(model)
    training, validation = split_by_family(load_folder(data, label), seed)
    made_by = {
        "command": f"alcore train --data DIR --out FILE --model {model} --preset {preset} --seed {seed}",
        "trained_on": [dataset.name for dataset in training],
        "validated_on": [dataset.name for dataset in validation],
    }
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

        from alcore.training.q_learning import train

        weights = train(training, validation, trainer, PRESETS[preset], seed, report)
    save(Policy("paper", weights, made_by).to_json().encode(), out)


def make_lal_table(name: str, out: Path, tasks: int, seed: int) -> None:
    sizes = tqdm(lal_rows(name == "lal-iter", tasks, seed), total=len(SIZES), desc=name, unit="size")
    table = np.concatenate(list(sizes)).astype(np.float16)
    np.savez_compressed(out, table=table)
