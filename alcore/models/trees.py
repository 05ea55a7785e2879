"""Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006), compiled so that a refit feels instant."""

from dataclasses import dataclass

import numpy as np

from alcore.arrays import Floats, Ints
from alcore.models.compiled import compiled

BLOCK = 128


@dataclass(frozen=True)
class Forest:
    """Arrays of shape (trees, nodes). A leaf is its own left child, and its threshold is infinite."""

    column: Ints
    threshold: Floats
    left: Ints
    vote: Ints
    depths: Ints
    importances: Floats
    classes: int

    def votes(self, features: Floats) -> Ints:
        """Shape (trees, rows)."""
        rows = np.ascontiguousarray(features, dtype=np.float32)
        return _descend(rows, self.column, self.threshold, self.left, self.vote)

    def __call__(self, features: Floats) -> Floats:
        return _vote_frequencies(self.votes(features), self.classes)


def forest(features: Floats, targets: Ints, classes: int, seed: int, trees: int = 100) -> Forest:
    return grow(features, targets, classes, seed, np.tile(np.arange(len(targets)), (trees, 1)))


def grow(features: Floats, targets: Ints, classes: int, seed: int, bags: Ints, cuts: int = 1) -> Forest:
    """One tree for each row of `bags`. A node tries `cuts` random thresholds on sqrt(width) columns."""
    columns = np.ascontiguousarray(features.T, dtype=np.float32)
    tries = max(1, round(len(columns) ** 0.5))
    parts = _grow(columns, targets, classes, bags.copy(), tries, cuts, seed % 2**32)
    return Forest(*parts, classes)  # type: ignore[call-arg]


@compiled()
def _grow(
    columns: Floats, targets: Ints, classes: int, bags: Ints, tries: int, cuts: int, seed: int
) -> tuple[Ints, Floats, Ints, Ints, Ints, Floats]:
    np.random.seed(seed)  # Compiled code has a generator of its own in each thread.
    trees, size = bags.shape
    shape = (trees, 2 * size)
    column, left, vote = np.zeros(shape, np.uint32), np.zeros(shape, np.uint32), np.zeros(shape, np.int16)
    threshold = np.full(shape, np.inf, np.float32)
    depths, importances = np.zeros(trees, np.int64), np.zeros(len(columns))
    spans, counts = np.zeros((2 * size, 3), np.int64), np.zeros((2, classes), np.int64)
    order = np.arange(len(columns))
    for tree in range(trees):
        bag, node, nodes = bags[tree], 0, 1
        spans[0, 1] = size
        while node < nodes:
            start, stop, depth = spans[node, 0], spans[node, 1], spans[node, 2]
            rows = bag[start:stop]
            best, cut, gain = _best_split(columns, targets, rows, order, counts, tries, cuts)
            if best < 0:
                # A leaf votes for the class of a random row in it, so the trees together show a mixed leaf's shares.
                left[tree, node], vote[tree, node] = node, targets[rows[int(np.random.random() * len(rows))]]
                depths[tree] = depth
            else:
                middle = start
                for i in range(start, stop):
                    if columns[best, bag[i]] <= cut:
                        bag[i], bag[middle] = bag[middle], bag[i]
                        middle += 1
                column[tree, node], threshold[tree, node], left[tree, node] = best, cut, nodes
                importances[best] += gain
                spans[nodes, 0], spans[nodes, 1], spans[nodes, 2] = start, middle, depth + 1
                spans[nodes + 1, 0], spans[nodes + 1, 1], spans[nodes + 1, 2] = middle, stop, depth + 1
                nodes += 2
            node += 1
    return column, threshold, left, vote, depths, importances


@compiled()
def _best_split(
    columns: Floats, targets: Ints, rows: Ints, order: Ints, counts: Ints, tries: int, cuts: int
) -> tuple[int, float, float]:
    """The column, threshold and fall in Gini impurity. The column is -1 if the rows cannot be split."""
    whole, below = counts[0], counts[1]
    whole[:] = 0
    for row in rows:
        whole[targets[row]] += 1
    best, best_cut, best_gain = -1, 0.0, -1.0
    if whole[targets[rows[0]]] == len(rows):
        return best, best_cut, best_gain
    for drawn in range(len(order)):
        other = drawn + int(np.random.random() * (len(order) - drawn))
        order[drawn], order[other] = order[other], order[drawn]
        values = columns[order[drawn]]
        low = high = values[rows[0]]
        for row in rows:
            low, high = min(low, values[row]), max(high, values[row])
        if low == high:
            continue
        for _ in range(cuts):
            cut = np.float32(low + np.random.random() * (high - low))
            cut = cut if cut < high else low
            below[:] = 0
            size = 0
            for row in rows:
                is_below = values[row] <= cut
                below[targets[row]] += is_below
                size += is_below
            lower = upper = both = 0
            for k in range(len(whole)):
                lower += below[k] * below[k]
                upper += (whole[k] - below[k]) * (whole[k] - below[k])
                both += whole[k] * whole[k]
            gain = lower / size + upper / (len(rows) - size) - both / len(rows)
            if gain > best_gain:
                best, best_cut, best_gain = order[drawn], float(cut), gain
        tries -= 1
        if tries == 0:
            break
    return best, best_cut, best_gain


@compiled()
def _descend(rows: Floats, column: Ints, threshold: Floats, left: Ints, vote: Ints) -> Ints:
    """Moves a block of rows down each tree together, which avoids mispredicted branches."""
    votes = np.zeros((len(column), len(rows)), np.int16)
    at, moving = np.zeros(BLOCK, np.uint32), np.zeros(BLOCK, np.uint32)
    for start in range(0, len(rows), BLOCK):
        block = rows[start : start + BLOCK]
        for tree in range(len(column)):
            columns, thresholds, lefts = column[tree], threshold[tree], left[tree]
            count = len(block)
            for i in range(count):
                at[i], moving[i] = 0, i
            while count:
                still = 0
                for place in range(count):
                    i = moving[place]
                    node = at[i]
                    at[i] = lefts[node] + np.uint32(block[i, columns[node]] > thresholds[node])
                    moving[still] = i
                    still += at[i] != node
                count = still
            for i in range(len(block)):
                votes[tree, start + i] = vote[tree, at[i]]
    return votes


@compiled()
def _vote_frequencies(votes: Ints, classes: int) -> Floats:
    probabilities = np.zeros((votes.shape[1], classes))
    for tree in range(len(votes)):
        for row in range(votes.shape[1]):
            probabilities[row, votes[tree, row]] += 1 / len(votes)
    return probabilities
