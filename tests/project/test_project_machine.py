"""Any mix of actions, against a plain record of what the labels should be."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from alcore import Project, read_table

ROWS = 15
NAMES = st.sampled_from(["a", "b", "late"])


class Labelling(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = TemporaryDirectory()
        table = read_table(pd.DataFrame({"x": [row * 7 % 11 for row in range(ROWS)]}))
        self.project = Project.create(Path(self.folder.name) / "p.alcore", table, classes=["a", "b"], model="logistic")
        self.labels, self.skipped, self.strategy, self.past = {}, set(), "uncertainty", []

    def remember(self):
        self.past.append((dict(self.labels), set(self.skipped), self.strategy, self.project.ask()))
        return self.project.ask()

    @precondition(lambda self: self.project.ask())
    @rule(name=NAMES)
    def answer(self, name):
        question = self.remember()
        self.project.answer(question, name)
        self.labels[question.row] = name

    @precondition(lambda self: self.project.ask())
    @rule()
    def skip(self):
        question = self.remember()
        self.project.skip(question)
        self.skipped.add(question.row)

    @rule(row=st.integers(0, ROWS - 1), name=st.none() | NAMES)
    def correct(self, row, name):
        if self.labels.get(row) != name:
            self.remember()
            self.skipped.discard(row)
        self.project.set_label(row, name)
        self.labels = {key: value for key, value in (self.labels | {row: name}).items() if value}

    @rule(strategy=st.sampled_from(["uncertainty", "dqn", "deal", "comb"]))
    def switch(self, strategy):
        if strategy != self.strategy:
            self.remember()
        self.project.switch(strategy=strategy)
        self.strategy = strategy

    @rule()
    def undo(self):
        assert self.project.undo() == bool(self.past)
        if self.past:
            self.labels, self.skipped, self.strategy, question = self.past.pop()
            assert self.project.ask() == question

    @rule()
    def reopen(self):
        before = self.project.ask(), self.project.accuracy()
        self.project = Project.open(self.project.path)
        assert (self.project.ask(), self.project.accuracy()) == before

    @invariant()
    def nothing_is_lost_or_asked_twice(self):
        assert self.project.labels == self.labels
        left, question = set(range(ROWS)) - set(self.labels) - self.skipped, self.project.ask()
        assert question.row in left if left else question is None

    def teardown(self):
        self.folder.cleanup()


TestLabelling = Labelling.TestCase
TestLabelling.settings = settings(max_examples=25, stateful_step_count=40)
