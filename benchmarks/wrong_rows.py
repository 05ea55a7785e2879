"""What a person gets from each main strategy: the export's wrong rows after 100 answers, with the automatic model."""

from pathlib import Path

import numpy as np

from active_labeller.project.project import report_of
from benchmarks.harness import arguments, by_kind, datasets, held_out, markdown, publish, resumable, simulated_project
from benchmarks.model import change

STRATEGIES = ("uncertainty", "dqn", "deal")
ANSWERS, TRIALS = 100, 20


def wrong_rows(data: Path, name: str, strategy: str, seed: int) -> int:
    dataset = held_out(data)[name]
    for answers, project in enumerate(simulated_project(dataset, seed, ANSWERS, strategy=strategy), 1):
        if answers == ANSWERS:
            report = report_of(project)
            assert report.guesses is not None
            return int(np.delete(report.guesses[0] != dataset.labels, list(report.state.labels)).sum())
    raise ValueError(f"{name} has fewer than {ANSWERS} rows to ask.")


def main() -> None:
    options = arguments(__doc__)
    sets = held_out(options.data)
    jobs = [(name, one, seed) for seed in range(TRIALS) for name in sets for one in STRATEGIES]
    found = resumable(wrong_rows, jobs, options)
    means = {
        name: np.array([np.mean([found[name, one, seed] for seed in range(TRIALS)]) for one in STRATEGIES])
        for name in sets
    }
    ratios = {name: (mean[1:] + 1) / (mean[0] + 1) for name, mean in means.items()}

    def overall(title: str, names: list[str]) -> list[str]:
        changes = (f"**{change(list(line))}**" for line in np.transpose([ratios[name] for name in names]))
        return [f"**{title}**", "", *changes]

    rows = []
    for kind, names in by_kind(sets).items():
        for name in names:
            pairs = zip(means[name][1:], ratios[name], strict=True)
            rows.append([name, means[name][0], *(f"{mean:.1f} ({ratio - 1:+.0%})" for mean, ratio in pairs)])
        rows.append(overall(f"{len(names)} {kind} sets, %", names))
    # `evolved`, which the network learned from, was made from the whole corpus. Only these sets are new to both.
    unseen = [name for name in by_kind(sets)["real"] if name in datasets(options.data / "deal_paper")]
    rows.append(overall(f"the {len(unseen)} real sets of deal_paper, %", unseen))
    rows.append(overall(f"all {len(sets)}, %", list(sets)))
    rows.append(["**the median set, %**", "", *(f"**{100 * (x - 1):+.0f}**" for x in np.median([*ratios.values()], 0))])
    publish("wrong-rows", markdown(["wrong rows after 100 answers", *STRATEGIES], rows))


if __name__ == "__main__":
    main()
