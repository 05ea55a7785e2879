"""A pool whose rows come with a machine's guesses."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from alcore.arrays import Floats, Inputs, Ints
from alcore.label_types import LabelType
from alcore.models.base import Estimator, InformedEstimator, Model
from alcore.models.guess_columns import learn_columns
from alcore.models.guesses import GuessBlend, Stack
from alcore.pool import Pool


class GuessPool(Pool):
    """Strategies see the wrapped pool's features, while the model also reads the guesses. -1 means no guess."""

    def __init__(self, pool: Pool, guesses: Ints, label_type: LabelType, probe_rows: Ints) -> None:
        self.wrapped, self.guesses, self._several = pool, guesses, label_type.several
        self.seed, self.shortlist, self.scheduled, self._fits = pool.seed, pool.shortlist, pool.scheduled, {}
        self.columns, self._similar = learn_columns(
            pool.inputs, guesses, label_type.seen(guesses[guesses >= 0]), label_type.has, pool.seed
        )
        self._inputs = self.columns.extend(pool.inputs, guesses, self._similar)
        self._probe_inputs = self._inputs[probe_rows]
        self._estimator: GuessBlend | None = None

    def estimator(self, base: Estimator | InformedEstimator, wanted: int | None) -> GuessBlend:
        """Returns the same object for the same arguments, so that its cached fits are reused."""
        known = self._estimator
        if known is None or known.base is not base or known.wanted != wanted:
            known = self._estimator = GuessBlend(base, self.columns, self._several, wanted)
        return known

    @property
    def inputs(self) -> Inputs:
        return self._inputs

    @property
    def probe_inputs(self) -> Inputs:
        return self._probe_inputs

    def wanted_probabilities(self, model: Model, wanted: int) -> Floats:
        """A shortcut that avoids splitting the joined sparse inputs, which would cost more than the ranking."""
        stack, known = model.probabilities, self._wanted
        if not isinstance(stack, Stack) or stack.wanted is None or stack.wanted.scorer.classes[0] != wanted:
            return super().wanted_probabilities(model, wanted)
        if known is None or known[0] is not model or known[1] != wanted:
            probabilities = stack.wanted.of_parts(self.wrapped.inputs, self.guesses, self._similar)
            known = self._wanted = model, wanted, probabilities[:, 0]
        return known[2]

    @cached_property
    def said(self) -> NDArray[np.bool_] | None:
        return self.wrapped.said

    @cached_property
    def features(self) -> Floats:  # type: ignore[override]
        return self.wrapped.features

    @cached_property
    def probes(self) -> Floats:  # type: ignore[override]
        return self.wrapped.probes

    @cached_property
    def text(self) -> Ints | None:  # type: ignore[override]
        return self.wrapped.text
