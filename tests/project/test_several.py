"""Projects in which a row can have several classes."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from active_labeller.learning.class_scores import f1_scores
from active_labeller.project.project import journal_of, report_of
from active_labeller.reports import explain
from active_labeller.reports.history import history
from alcore import InputError, Project, read_table
from alcore.strategies.registry import GENERAL

CODES = ["price", "staff", "queue"]


def survey(rows=300):
    points = np.random.default_rng(0).normal(size=(rows, 3)).round(3)
    flags = pd.DataFrame(points > [0, 0.4, 0.9], columns=CODES)
    return pd.DataFrame(points, columns=list("xyz")), [list(flags.columns[row]) for row in flags.to_numpy()], flags


@pytest.fixture
def coded(new_project, answer):
    frame, truth, _ = survey()
    project = new_project(frame, classes=CODES, several=True)
    answer(project, truth, 60)
    return project


@pytest.mark.parametrize("model", ["auto", "logistic"])
def test_it_learns_each_class_and_grades_each(model, new_project, answer):
    frame, truth, flags = survey()
    project = new_project(frame, classes=CODES, several=True, model=model)
    rows = answer(project, truth, 80)
    assert project.labels == {row: truth[row] for row in rows} and [] in project.labels.values()
    out, report = project.to_frame(indicators=True), report_of(project)
    assert f1_score(flags, out[[f"label_is_{code}" for code in CODES]], average="macro") > 0.88
    checks = sorted(report.evidence.check_rows)
    guesses = out["prediction"].str.get_dummies("; ")[CODES].iloc[checks]
    expected = [f1_score(flags.iloc[checks], guesses, average=average) for average in ("micro", "macro")]
    assert f1_scores(report.class_report) == pytest.approx(expected)
    assert f"{expected[0]:.2f} out of 1 (micro F1)" in report.goal.remarks
    assert Project.open(project.path).ask() == project.ask()


@pytest.mark.parametrize("strategy", GENERAL)
def test_every_strategy_takes_the_classes_in_turn(strategy, new_project):
    frame, truth, _ = survey(80)
    given = [truth[row] if row < 30 else None for row in range(80)]
    project = new_project(
        frame.assign(codes=given), label_column="codes", several=True, strategy=strategy, unlabelled=[]
    )
    reasons = []
    for _ in range(3):
        project.answer(question := project.ask(), truth[question.row])
        reasons.append(question.reason.split("whether “")[1].split("”")[0])
    assert sorted(reasons) == sorted(CODES)
    assert report_of(project).states.shape == (4, 30)


def test_a_check_row_has_no_likely_classes(coded):
    seen = []
    for _ in range(5):
        coded.answer(question := coded.ask(), ["price"])
        seen.append((question.check, bool(question.probabilities)))
        assert not (question.check and question.likely)
    assert sorted(seen) == [(False, True)] * 4 + [(True, False)]


def test_merging_renaming_and_undo_reach_every_answer(coded):
    before, curve = coded.labels, report_of(coded).curve
    coded.rename_class("queue", "staff")
    coded.rename_class("price", "cost")
    renamed = {"price": "cost", "staff": "staff", "queue": "staff"}
    assert coded.labels == {row: sorted({renamed[code] for code in codes}) for row, codes in before.items()}
    assert "queue" not in " ".join(coded.to_frame()["prediction"]) and report_of(coded).curve["value"].iloc[-2] > 0.7
    assert "price; staff" in history(journal_of(coded).store.events)["label"].tolist()
    assert coded.undo() and coded.undo() and coded.labels == before and report_of(coded).curve.equals(curve)
    assert set(explain.table_map(report_of(coded), None)["label"]) == {-1, 0, 1, 2}


@pytest.mark.parametrize(
    "cells",
    [
        [["price", "staff"], [], None, ["staff"]],
        ["price; staff", "none of these", "", "staff"],
        ["staff|Price", "None", "NA", "staff|"],
        ["price, staff", "[]", " ", "staff"],
        ["['staff', 'price']", "[]", "", '["staff"]'],
    ],
)
def test_labels_come_as_people_write_them(cells, new_project):
    frame = pd.DataFrame({"x": [1, 2, 3, 4], "codes": cells})
    project = new_project(frame, classes=CODES, label_column="codes", several=True, unlabelled=["NA"])
    assert (project.labels, project.classes) == ({0: ["price", "staff"], 1: [], 3: ["staff"]}, CODES)


def test_a_named_class_keeps_its_comma(new_project):
    frame = pd.DataFrame({"x": [1, 2], "codes": ["Yes, always, staff", "staff"]})
    project = new_project(frame, classes=["Yes, always"], label_column="codes", several=True)
    assert project.labels[0] == ["Yes, always", "staff"]


def test_one_column_a_class_as_labels_or_as_the_key(new_project):
    frame, truth, flags = survey()
    partly = flags.astype(float).where(pd.Series(frame.index < 40), axis=0)
    project = new_project(frame.join(partly), label_column=CODES, several=True)
    assert project.labels == dict(enumerate(truth[:40])) and list(report_of(project).data.settings.columns) == list(
        "xyz"
    )
    keyed = new_project(frame.join(flags), answer_key=CODES, several=True)
    for _ in range(30):
        keyed.answer_from_key(keyed.ask())
    assert keyed.labels == {row: truth[row] for row in keyed.labels} and Project.open(keyed.path).accuracy().rows == 75
    with pytest.raises(InputError, match="'x' should hold 0 or 1"):
        new_project(frame.join(flags), label_column=["x", "price"], several=True)


def test_an_export_carries_on_with_its_empty_answers(coded, new_project, tmp_path):
    coded.export(tmp_path / "out.xlsx", final=True, indicators=True, keep_types=True)
    table = read_table(tmp_path / "out.xlsx")
    empty = [row for row, codes in coded.labels.items() if not codes]
    assert empty and set(table.frame.loc[empty, ["label", "final_label"]].stack()) == {""}
    again = new_project(table, classes=CODES, several=True)
    assert again.labels == coded.labels and again.accuracy().rows == coded.accuracy().rows
    assert [name for name, _, _ in report_of(again).cells(0)] == list("xyz")
    assert list(again.to_frame(final=True, indicators=True)) == list(table.frame)


def test_the_model_leaves_whole(coded):
    frame, truth, flags = survey()
    model, predicted = pickle.loads(pickle.dumps(coded.classifier())), coded.predict(frame)["prediction"]
    assert predicted.tolist() == coded.to_frame()["prediction"].tolist()
    assert (model.predict(frame) == predicted.str.get_dummies("; ")[model.classes_].to_numpy()).all()
    assert model.predict_proba(frame).shape == (300, 3) and model.score(frame, truth) == model.score(frame, flags) > 0.7


def test_names_and_descriptions_give_a_first_guess(new_project):
    texts = [f"the {word} was bad on day {day} of our stay" for day in range(30) for word in ("soup", "bed")]
    project = new_project(pd.DataFrame({"text": texts}), classes={"A": "soup", "B": ""}, several=True)
    project.describe_class("B", "bed")
    assert project.to_frame()["prediction"].head(2).tolist() == ["A", "B"]


def test_a_wrong_answer_is_doubted(new_project):
    frame, truth, _ = survey()
    slip = int(frame["x"].idxmax())
    given = [[code for code in codes if (row, code) != (slip, "price")] for row, codes in enumerate(truth)]
    project = new_project(frame.assign(codes=given), label_column="codes", several=True, unlabelled=[])
    project.set_goal("check")
    assert project.ask().row == slip and "price" in project.ask().suggestion


def test_what_cannot_be_done_says_so(coded, new_project):
    for attempt, words in [
        (lambda: coded.set_goal("find", "price"), "one class"),
        (lambda: coded.add_class("a; b"), "semicolon"),
        (lambda: coded.rename_class("price", "None of these"), "answer with no class"),
        (lambda: coded.set_label(0, [str(number) for number in range(58)]), "limit is 60"),
        (lambda: new_project(survey()[0], classes=CODES).set_label(0, ["price"]), "several=True"),
    ]:
        with pytest.raises(InputError, match=words):
            attempt()
    assert coded.classes == CODES


def test_the_sixtieth_class_is_not_rounded_away(new_project):
    names = [f"code {number}" for number in range(60)]
    frame = pd.DataFrame({"x": range(40), "codes": ["code 0; code 59", "code 1; code 59"] * 10 + [""] * 20})
    project = new_project(frame, classes=names, label_column="codes", several=True, model="logistic")
    assert Project.open(project.path).labels[0] == ["code 0", "code 59"]
    assert project.to_frame()["prediction"].str.endswith("code 59").all()
