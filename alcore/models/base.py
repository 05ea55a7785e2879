"""What a fitted classifier looks like to the rest of the program."""

from collections.abc import Callable
from dataclasses import dataclass

from alcore.arrays import Floats, Ints

# Rows of features -> one column of probabilities for each class.
Predictor = Callable[[Floats], Floats]
# (features, targets 0..k-1, k, seed) -> predictor. The same arguments always give the same predictor.
Trainer = Callable[[Floats, Ints, int, int], Predictor]


@dataclass(frozen=True)
class Model:
    """A classifier fitted on two classes or more. Column j of its probabilities is `classes[j]`."""

    classes: Ints
    probabilities: Predictor

    def predict(self, features: Floats) -> Ints:
        return self.classes[self.probabilities(features).argmax(axis=1)]
