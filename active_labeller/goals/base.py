"""What a goal is. Projects, pages and simulations ask it, and never test which one it is."""

from collections.abc import Collection
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from active_labeller.goals.checking import AuditProgress
from active_labeller.labels.label_types import NamedLabelType
from alcore.arrays import Ints
from alcore.estimation.grades import Grades
from alcore.estimation.search import Search


class Evidence(Protocol):
    """What a goal judges by. A project's report is one."""

    @property
    def label_type(self) -> NamedLabelType: ...
    @property
    def rows(self) -> int: ...
    @property
    def labelled(self) -> int: ...
    @property
    def accepted(self) -> int: ...
    @property
    def grades(self) -> Grades | None: ...
    @property
    def can_measure(self) -> bool: ...
    @property
    def can_teach(self) -> bool: ...
    @property
    def asks_only_checks(self) -> bool: ...
    @property
    def measured_on(self) -> str: ...
    @property
    def holdout_predictions(self) -> Ints: ...
    @property
    def check_rows_left(self) -> int: ...
    @property
    def target(self) -> float | None: ...
    @property
    def search(self) -> Search | None: ...
    @property
    def checking(self) -> AuditProgress | None: ...


class Headline(NamedTuple):
    figure: str
    detail: str


class Advice(NamedTuple):
    # As Python reports it, such as "reached", and as the headline does.
    state: str
    badge: str
    reason: str
    # What was done and how it is known, fit to be quoted.
    statement: str = ""


class Goal(Protocol):
    # The goal in the person's words, what its target is a share of, and the strategy that it starts with.
    title: str
    measure: str
    strategy: str
    # Whether it asks check rows, and whether it asks about the labels given, in place of the rows that have none.
    checks: bool
    audits: bool

    def holdout(self, rows: Ints, every: int, rng: np.random.Generator) -> Ints:
        """Those of these unlabelled rows that are kept to measure the model, if one in `every` may be."""

    def candidates(self, rows: int, holdout: Collection[int], done: Collection[int]) -> NDArray[np.bool_]:
        """For each row, whether a strategy may ask it. `done` are labelled or skipped."""

    def check_due(self, answers: int, every: int) -> bool:
        """Whether the question after so many answers is a check row."""

    def headline(self, evidence: Evidence) -> Headline: ...

    def advice(self, evidence: Evidence) -> Advice | None:
        """Whether to stop. None while nothing is known."""
