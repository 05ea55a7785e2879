"""The goal of finding the rows of one class, through the public class."""

import numpy as np
import pandas as pd
import pytest

from active_labeller.project.project import journal_of, report_of
from active_labeller.reports import examples, explain, rare_rows
from alcore import InputError, Project, read_table
from alcore.strategies.registry import BUILT_IN

FILLER = ["the", "parcel", "order", "came", "today", "late", "box", "blue", "thanks", "again", "price", "size"]


@pytest.fixture(scope="module")
def notes():
    """Twelve of 400 notes are about a fire."""
    rng, truth = np.random.default_rng(0), np.where(np.arange(400) % 35 == 7, "hit", "rest")
    texts = [
        " ".join(rng.choice(FILLER, 7)) + " 😀 smoke flames" * (one == "hit") + f" n{row}"
        for row, one in enumerate(truth)
    ]
    return read_table(pd.DataFrame({"note": texts, "shop": rng.choice(["a", "b"], 400)})), truth


@pytest.fixture
def finding(notes, new_project):
    return new_project(notes[0], classes={"hit": "smoke", "rest": ""}, find="hit")


def test_a_description_brings_the_wanted_rows_first_and_none_is_withheld(notes, finding, answer):
    truth = notes[1]
    assert (finding.recall(), finding.advice()) == (None, "too early")
    assert set(answer(finding, truth, 12)) == set(np.flatnonzero(truth == "hit"))
    assert set(journal_of(finding).data.holdout) & set(finding.labels)
    assert not report_of(finding).evidence.check_rows
    assert "_words" not in vars(journal_of(finding).data), "the slow dense features were made"


def test_it_says_to_stop_only_when_the_bound_reaches_the_target_and_as_it_foretold(notes, finding, answer):
    finding.set_target(0.8)
    answer(finding, notes[1], 30)
    assert (finding.recall().found, finding.recall().reached, finding.advice()) == (12, False, "still improving")
    more = report_of(finding).goal.search.rows_to_reach(0.8)
    assert f"{more} more" in report_of(finding).advice.step
    answer(finding, notes[1], more - 1)
    assert (finding.recall().low < 0.8, finding.advice()) == (True, "levelled off")
    answer(finding, notes[1], 1)
    reopened = Project.open(finding.path)
    assert (reopened.recall().reached, reopened.advice(), reopened.ask()) == (True, "reached", finding.ask())
    assert f"We read {30 + more} of 400 rows and found 12" in report_of(finding).advice.statement
    before = finding.recall().low
    finding.skip(finding.ask())
    assert finding.recall().low < before


def test_rows_that_another_strategy_or_the_person_picked_are_no_evidence(notes, finding, answer):
    answer(finding, notes[1], 14)
    draws = len(report_of(finding).goal.search.draws)
    finding.switch(strategy="density")
    answer(finding, notes[1], 5)
    finding.set_label(next(row for row in range(400) if row not in finding.labels), "rest")
    assert len(report_of(finding).goal.search.draws) == draws
    finding.switch(strategy="random")
    answer(finding, notes[1], 3)
    assert len(report_of(finding).goal.search.draws) == draws + 3
    finding.set_goal("find", "rest")
    assert len(report_of(finding).goal.search.draws) == 0


def test_the_best_row_of_a_big_table_is_reached(new_project):
    values = np.random.default_rng(0).normal(size=40_000).round(4)
    labels = np.where(np.arange(40_000) < 20, np.where(values > 0, "big", "small"), "")
    table = read_table(pd.DataFrame({"x": values, "label": labels}))
    project = new_project(table, label_column="label", find="big", model="logistic")
    for row in [row for row in np.argsort(-values) if row >= 20][:3]:
        assert project.ask().row == row
        project.answer(project.ask(), "big")


@pytest.mark.parametrize("strategy", sorted(BUILT_IN))
def test_every_strategy_can_be_chosen(strategy, notes, new_project, answer):
    project = new_project(read_table(notes[0].frame[:60]), classes={"hit": "smoke"}, find="hit", strategy=strategy)
    assert project.classes == ["hit", "not hit"]
    assert len(set(answer(project, np.where(notes[1] == "hit", "hit", "not hit"), 6))) == 6
    assert Project.open(project.path).ask() == project.ask()
    experts = {name for step in report_of(project).expert_steps for name in step["weights"]}
    assert ("likeliest" in experts) == (strategy == "deal")


def test_the_goal_changes_both_ways_and_back_by_undo(notes, new_project, answer):
    project = new_project(notes[0], classes=["hit", "rest"], target=0.9)
    answer(project, notes[1], 5)
    project.set_goal("find", "HIT")
    assert (report_of(project).choices.strategy, report_of(project).target) == ("likeliest", None)
    answer(project, notes[1], 10)
    assert len(report_of(project).evidence.check_rows) == 1
    project.set_goal("sort")
    answer(project, notes[1], 5)
    assert (project.recall(), len(report_of(project).evidence.check_rows)) == (None, 2)
    for _ in range(17):
        project.undo()
    assert (report_of(project).choices.strategy, report_of(project).target) == ("uncertainty", 0.9)


def test_the_ranked_export_and_its_return(notes, finding, answer, new_project, tmp_path):
    answer(finding, notes[1], 5)
    finding.set_label(0, "rest")
    finding.export(tmp_path / "ranked.csv", ranked=True)
    ranked = pd.read_csv(tmp_path / "ranked.csv")
    assert ranked["note"][:12].str.contains("smoke").all()
    assert (list(ranked["label"][:5]), ranked["label"].iloc[-1]) == (["hit"] * 5, "rest")
    assert ranked["chance_wanted"].is_monotonic_decreasing
    again = new_project(read_table(tmp_path / "ranked.csv"), find="hit")
    assert [name for name, *_ in report_of(again).cells(0)] == ["note", "shop"]
    predicted = finding.predict(notes[0])
    assert predicted["confidence"].nunique() > 1
    assert len(predicted) == 400


def test_the_marked_pieces_make_up_the_text(notes, finding, answer):
    answer(finding, notes[1], 3)
    finding.set_label(0, "rest")
    row = finding.ask().row
    (_, pieces, _), (_, shop, _) = explain.marked_cells(report_of(finding), row)
    assert ("".join(pieces), len(shop)) == (notes[0].frame["note"][row], 1)
    assert "smoke" in pieces[1::2]


def test_bad_requests_name_their_cause(notes, finding, new_project, tmp_path):
    with pytest.raises(InputError, match="no class 'hits' to find"):
        new_project(notes[0], classes=["hit", "rest"], find="hits")
    with pytest.raises(InputError, match="Name a class"):
        finding.set_goal("find")
    finding.set_goal("sort")
    with pytest.raises(InputError, match="for finding"):
        finding.switch(strategy="likeliest")
    with pytest.raises(InputError, match="can be ranked"):
        finding.export(tmp_path / "out.csv", ranked=True)


def test_a_rare_class_is_noticed_and_a_common_one_is_not(notes, clouds, new_project, answer):
    for (table, truth), expected in ((notes, "hit"), (clouds(200), None)):
        project = new_project(table, classes=sorted(set(truth)), model="logistic")
        answer(project, truth, 24)
        assert rare_rows.rare_class(report_of(project)) is None
        answer(project, truth, 6)
        assert rare_rows.rare_class(report_of(project)) == expected


def test_examples_hold_every_word_and_are_unlabelled(notes, finding):
    finding.set_label(7, "hit")
    assert set(rare_rows.examples(report_of(finding), "FLAMES, smoke")) == set(range(42, 400, 35))
    assert not len(rare_rows.examples(report_of(finding), "smoke .*"))


def test_words_without_spaces_are_looked_up_in_any_order(new_project):
    texts = ["再次被重复扣费了", "包裹还没有送到", "请问怎么修改密码"] * 4
    project = new_project(pd.DataFrame({"text": texts}), classes=["x"], find="x", columns={"text": "text"})
    assert sorted(examples(report_of(project), "扣费再次")) == [0, 3, 6, 9]
