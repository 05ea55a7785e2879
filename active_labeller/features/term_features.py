"""What the model reads when it looks for rare rows in text: the terms, and the other columns beside them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd
from scipy import sparse

from active_labeller.features.cells import Progress
from active_labeller.features.column import Column
from active_labeller.features.encoder import Encoder
from active_labeller.features.kinds import picture_columns, text_columns, used_columns
from active_labeller.features.terms import Terms
from alcore.arrays import Inputs

# Class names such as "include", which say nothing about a row's content.
_VERDICT = re.compile(r"(in|includ(e|ed)|relevant|wanted|keep|eligible|(accept|select|flag|match)(g?ed)?|hit)(: |$)")


def reads_terms(model: Any, columns: Mapping[str, Column]) -> bool:
    """When finding, the automatic model of a table with text and no pictures is the `RelevanceRanker`."""
    return isinstance(model, str) and model == "auto" and bool(text_columns(columns)) and not picture_columns(columns)


@dataclass(frozen=True, eq=False)
class TermFeatures:
    terms: Terms
    others: Encoder | None

    @classmethod
    def fit(cls, frame: pd.DataFrame, columns: Mapping[str, Column]) -> "TermFeatures":
        texts = text_columns(columns)
        rest = {name: column for name, column in used_columns(columns).items() if name not in texts}
        others = Encoder(frame, rest) if rest else None
        return cls(Terms.fit(frame, texts, others.transform(frame) if others else None), others)

    def grown(self, old: pd.DataFrame, new: pd.DataFrame, columns: Mapping[str, Column]) -> "TermFeatures":
        """With the `new` rows after the `old` ones, which it was fitted on."""
        others, matrix = (
            self.others.grown(self.others.transform(old), old, new, columns) if self.others else (None, None)
        )
        return TermFeatures(self.terms.grown(new, matrix), others)

    @property
    def matrix(self) -> Inputs:
        return self.terms.matrix

    def hint(self, phrase: str) -> sparse.csr_matrix:
        """The row that a `class_phrase` describes. Zeros if it gives no clue."""
        verdict = _VERDICT.match(phrase)
        return self.terms.place(phrase[verdict.end() :] if verdict else phrase)

    def transform(self, frame: pd.DataFrame, progress: Progress | None = None) -> Inputs:
        return self.terms.transform(frame, self.others.transform(frame, progress) if self.others else None)
