"""What `dqn` sees: the state vector, the situation, and features of the rows that it rates.

None depends on what the columns mean or on the order of the classes. All are scaled to about -2 to 2.
A new input goes at the end of its list, so that the networks in older policy files can ignore it.
"""

from typing import NamedTuple

import numpy as np

from alcore.arrays import Floats, Ints, softmax, squared_distances
from alcore.models.linear import is_linear
from alcore.strategies import evolved
from alcore.strategies.reasons import DOUBT, LIKE_LABELLED, TELLING, TYPICAL, Traits
from alcore.view import View

# So many candidates are rated, and so many stand for the table. Both bound the cost of a step.
RATED, SAMPLED = 64, 320
RIDGE = 0.1
# Even a row that the model is sure of is worth covering a little.
LEAST_DOUBT = 0.02
CHANGES = ("few changes", "many changes")
ROW_FEATURES: dict[str, Traits] = evolved.ROW_FEATURES | {
    "gap between its two likeliest classes, unscaled": DOUBT,
    "chance that the guess is wrong": DOUBT[::-1],
    "place in the order of doubt": DOUBT,
    "labels that its two likeliest classes have": ("few labels", "many labels"),
    "share of the table that is guessed to be one of the two": ("rare classes", "common classes"),
    "the nearby labels' vote between the two": ("labels disagree", "labels agree"),
    "the nearby guesses' vote between the two": ("guesses disagree", "guesses agree"),
    "doubt about the nearby rows": ("sure neighbours", "unsure neighbours"),
    "distance to the nearest label": LIKE_LABELLED[::-1],
    "how many rows lie near it": TYPICAL,
    "doubtful rows that are nearer to it than to any label": TELLING,
    "a kernel's variance at it": LIKE_LABELLED[::-1],
    "variance that its label would take from the doubtful rows": TELLING,
    "guesses that would change if the guess is right": CHANGES,
    "guesses that would change if it is wrong": CHANGES,
    "expected rise in the other guesses' confidence": TELLING,
    "share of the table's doubt that its label would cover": TELLING,
}
SITUATION = (
    *evolved.SITUATION[1:],
    "how small the pool is",
    "labels that their neighbours contradict",
    "commonest guess",
    "whether the model is a built-in linear one",
)


class Observation(NamedTuple):
    state: Floats
    situation: Floats
    # A line of features for each rated row, the most doubtful first, and where those rows are among the candidates.
    actions: Floats
    places: Ints


def observe(view: View) -> Observation:
    probabilities = view.probabilities
    count, classes = probabilities.shape
    situation, basic = evolved.describe(view)
    shuffled = view.rng(6).permutation(count)
    ranks, sample = rated_ranks(count), shuffled[:SAMPLED]
    places = shuffled[np.argsort(basic[0, shuffled], kind="stable")[ranks]]

    own, others = probabilities[places], probabilities[sample].astype(np.float32)
    second, first = own.argsort(axis=1)[:, -2:].T
    lines = np.arange(len(places))
    top, runner_up = own[lines, first], own[lines, second]
    gap, doubt = (top - runner_up).astype(np.float32), 1 - others.max(axis=1)
    labels = (view.labels[-evolved.RECENT :, None] == view.fitted.classes).astype(np.float32)
    guessed = np.bincount(probabilities.argmax(axis=1), minlength=classes) / count
    taught = labels.sum(axis=0)

    rows, table, known = _stretched(view, places, sample, others)
    to_table, to_known = _distances(rows, table), _distances(rows, known)
    table_to_known = _distances(table, known)
    width = float(table_to_known.mean()) + 1e-6
    reach = float(table_to_known.std()) / 3 + 1e-3 * width
    nearest, table_nearest = to_known.min(axis=1), table_to_known.min(axis=1)
    # A row is no neighbour of itself.
    to_table[places[:, None] == sample] = 10 * width
    neighbours, votes = softmax(to_table / -reach), softmax(to_known / -reach) @ labels
    sides = others.T[first] - others.T[second]

    # A Gaussian process stands in for the model, to say how far an answer would move the other rows.
    inverse = np.linalg.inv(np.exp(_distances(known, known) / -width) + RIDGE * np.eye(len(known))).astype(np.float32)
    kernel = np.exp(to_known / -width)
    pulled = kernel @ inverse
    variance = np.maximum(1 - np.einsum("ij,ij->i", pulled, kernel), 0) + RIDGE
    moves = (np.exp(to_table / -width) - pulled @ np.exp(table_to_known / -width).T) / variance[:, None]
    concerned = others.T[first] + others.T[second]
    if_right, if_wrong = sides + moves * (1 - gap[:, None]), sides - moves * (1 + gap[:, None])
    rise = (1 + gap[:, None]) * np.abs(if_right) + (1 - gap[:, None]) * np.abs(if_wrong) - 2 * np.abs(sides)
    left_out = labels - inverse @ labels / inverse.diagonal()[:, None]

    absolute = [
        4 * gap - 1,
        5 * (1 - top) - 2,
        np.log1p(ranks) / 2 - 1.5,
        np.log((taught[first] + taught[second] + 1) * classes / (2 * len(labels) + classes)),
        np.log((guessed[first] + guessed[second]) * classes / 2 + 0.1),
        2 * (votes[lines, first] - votes[lines, second]),
        3 * np.einsum("ij,ij->i", neighbours, sides),
    ]
    relative = np.array(
        [
            neighbours @ doubt,
            nearest / width,
            np.log(np.exp(to_table / -(2 * reach)).sum(axis=1) + 1e-9),
            np.sqrt(np.maximum(table_nearest - to_table, 0) @ doubt**2 / width),
            variance,
            np.log(moves**2 @ doubt**2 * variance + 1e-9),
            np.sqrt(np.einsum("ij,ij->i", concerned, if_right * sides < 0)),
            np.sqrt(np.einsum("ij,ij->i", concerned, if_wrong * sides < 0)),
            np.sqrt(np.maximum(np.einsum("ij,ij->i", concerned, rise), 0)),
        ]
    )
    relative -= relative.mean(axis=1, keepdims=True)
    relative = 2 * np.tanh(relative / (2 * relative.std(axis=1, keepdims=True) + 1e-4))
    more = [
        300 / (np.count_nonzero(view.open) + len(view.labelled)) - 1,
        5 * np.mean(left_out.argmax(axis=1) != labels.argmax(axis=1)) - 2,
        5 * guessed.max() - 3,
        2 * is_linear(view.fitted) - 1,
    ]
    # The row stands for itself alone, and each sampled row for several.
    itself = (1 - top + LEAST_DOUBT) * len(sample) / count
    covers = _doubt_covered(to_table, nearest, table_nearest, width, doubt + LEAST_DOUBT, itself)
    actions = np.vstack([basic[:, places], absolute, relative, 4 * covers - 3]).T.clip(-3, 3).astype(np.float32)
    return Observation(state_vector(view), np.clip([*situation[1:], *more], -2, 2), actions, places)


def rated_ranks(count: int) -> Ints:
    """The most doubtful rows, and then ever fewer down the order of doubt.

    >>> rated_ranks(4000)[[0, 1, 2, 20, 40, -1]].tolist()
    [0, 1, 2, 33, 231, 3999]
    """
    rated = min(count, RATED)
    return np.arange(rated) + np.geomspace(1, count - rated + 1, rated).round().astype(np.int64) - 1


def state_vector(view: View) -> Floats:
    """The sorted scores that the app charts. Of two classes it speaks for the likelier, as they come in any order."""
    probes = view.probe_probabilities
    scores = probes[:, probes.sum(axis=0).argmax()] if probes.shape[1] == 2 else probes.max(axis=1)
    return np.sort(scores)


def _doubt_covered(
    to_table: Floats, nearest: Floats, table_nearest: Floats, width: float, doubt: Floats, itself: Floats
) -> Floats:
    """How much nearer to a label each rated row would bring the table's doubtful rows, from 0 to 1 for the best."""
    # If most rows are copies of labelled ones, the median distance is only rounding error, and so are the least gains.
    reach, least = max(float(np.median(table_nearest)), 0.05 * width) ** 2, 0.002
    closer = np.maximum(np.exp(to_table**2 / -reach) - np.exp(table_nearest**2 / -reach) - least, 0)
    gain = closer @ doubt + itself * np.maximum(1 - np.exp(nearest**2 / -reach) - least, 0) + 1e-9
    return (gain / gain.max()) ** 0.3


def _stretched(view: View, places: Ints, sample: Ints, guesses: Floats) -> list[Floats]:
    """The rated, sampled and labelled rows, with the columns that go with the model's guesses counting for more."""
    parts = [
        view.candidate_features[places],
        view.candidate_features[sample],
        view.labelled_features[-evolved.RECENT :],
    ]
    if view.pool.text is not None:
        return [view.pool.directions(part) for part in parts]
    centred = parts[1] - parts[1].mean(axis=0)
    relevance = np.linalg.norm(guesses.T @ centred, axis=0) / (np.linalg.norm(centred, axis=0) + 1e-3)
    scales = np.sqrt(0.25 + relevance / (relevance.mean() + 1e-9)).astype(np.float32)
    return [part * scales for part in parts]


def _distances(rows: Floats, others: Floats) -> Floats:
    return np.sqrt(squared_distances(rows, others))
