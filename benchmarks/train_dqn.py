"""Trains the network that ships as `dqn`, on the tuning tables, and saves it in alcore/policies/."""

import argparse
from pathlib import Path

from active_labeller.training import train_on
from benchmarks.harness import ROOT, RUNS, tuning

COMMAND = "python -m benchmarks.train_dqn --data DATA"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that docs/results/README.md describes")
    data, out = parser.parse_args().data, ROOT / "alcore" / "policies" / "dqn.json"
    RUNS.mkdir(exist_ok=True)
    train_on(lambda: tuning(data), COMMAND, out, "auto", "deep", 0, RUNS / "train_dqn.log")


if __name__ == "__main__":
    main()
