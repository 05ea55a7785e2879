"""What batches of ten cost against single rows, on scikit-learn's digits."""

from sklearn.datasets import load_digits

from alcore import simulate
from alcore.evaluation.paired import mean_interval
from alcore.evaluation.parallel import use_one_thread
from benchmarks.harness import markdown, publish

STRATEGIES = ["uncertainty", "dqn", "deal"]
TRIALS = {"auto": 10, "logistic": 20}


def main() -> None:
    use_one_thread()
    features, labels = load_digits(return_X_y=True)
    rows = []
    for model, trials in TRIALS.items():
        single, batched = (simulate(features, labels, STRATEGIES, 100, size, trials, model) for size in (1, 10))
        for name in STRATEGIES:
            one, ten = 100 * single[name][:, -1], 100 * batched[name][:, -1]
            rows.append([model, name, trials, one.mean(), ten.mean(), mean_interval(one - ten).text()])
    header = ["model", "strategy", "trials", "one at a time, %", "ten at a time, %", "cost, points"]
    publish("batches", markdown(header, rows))


if __name__ == "__main__":
    main()
