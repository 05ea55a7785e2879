import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from active_labeller.labels.classes import label_cells, split_names
from active_labeller.project.project import journal_of, report_of
from active_labeller.reports import browse, explain
from alcore import InputError, Project, read_table, register_strategy
from alcore.strategies.registry import STRATEGIES

FIXTURES = Path(__file__).parents[1] / "fixtures"


def visible(project):
    report = report_of(project)
    charts = report.curve.to_dict("list"), report.expert_steps, report.states.tolist() if report.steps else None
    return project.ask(), project.labels, project.classes, project.accuracy(), report.state.memory, charts


@pytest.mark.parametrize(
    ("strategy", "model"),
    [
        ("uncertainty", "auto"),
        ("dqn", "forest"),
        ("deal", "auto"),
        ("deal-paper", "svm"),
        ("dual", "logistic"),
        ("albl", "linear-svm"),
    ],
)
def test_reopening_after_every_event_equals_an_unbroken_run(strategy, model, clouds, new_project):
    table, truth = clouds(classes=3)
    unbroken, broken = (new_project(table, classes=["c0", "c1"], strategy=strategy, model=model) for _ in range(2))
    for step in range(30):
        broken = Project.open(broken.path)
        assert visible(broken) == visible(unbroken)
        journal_of(unbroken).lookahead.start(report_of(unbroken))
        for project in (unbroken, broken):
            question = project.ask()
            if step % 7 == 3:
                project.skip(question)
            elif step % 11 == 10:
                project.undo()
            else:
                project.answer(question, truth[question.row])


@pytest.mark.parametrize("strategy", ["uncertainty", "dqn", "deal"])
def test_answer_then_undo_changes_nothing(strategy, clouds, new_project, answer):
    table, truth = clouds()
    project = new_project(table, classes=["c0", "c1"], strategy=strategy)
    for _ in range(12):
        before = visible(project)
        project.answer(project.ask(), "a new class")
        assert project.undo()
        assert visible(project) == before
        answer(project, truth, 1)


def test_undo_stops_at_the_imported_labels(new_project):
    table = read_table(b"x,y\n1,a\n2,\n3,b\n4,\n")
    project = new_project(table, label_column="y")
    assert not project.undo()
    assert project.labels == {0: "a", 2: "b"}


def test_a_stale_question_raises_and_changes_nothing(clouds, new_project):
    project = new_project(clouds()[0])
    question = project.ask()
    project.answer(question, "yes")
    for act in (lambda: project.answer(question, "no"), lambda: project.skip(question)):
        with pytest.raises(InputError, match="not saved"):
            act()
    assert (project.labels, project.classes) == ({question.row: "yes"}, ["yes"])


def test_notes_and_new_classes_leave_the_question_standing(clouds, new_project, answer):
    table, truth = clouds()
    project = new_project(table, classes=["c0", "c1"], strategy="random")
    answer(project, truth, 3)
    question = project.ask()
    project.add_class("other")
    project.set_note(5, "odd")
    project.rename_class("c0", "first")
    project.set_target(0.9)
    assert Project.open(project.path).ask() == project.ask() == question


def test_one_question_in_five_is_a_check_that_never_teaches(clouds, new_project):
    table, truth = clouds(100)
    project, checks = new_project(table, classes=["c0", "c1"]), []
    for number in range(20):
        assert (project.accuracy() is None) == (number < 5)
        question = project.ask()
        assert question.check == (number % 5 == 4)
        if question.check:
            assert not question.probabilities
            checks.append(question.row)
        project.answer(question, truth[question.row])
    assert not set(checks) & set(report_of(project).learner.view.labelled)
    assert project.accuracy().rows == 4
    assert report_of(project).curve["value"].iloc[-1] == pytest.approx((20 + 80 * project.accuracy().value) / 100)


def test_accuracy_on_coin_flips_is_a_coin_flip(clouds, new_project, answer):
    """A forest is perfect on its own training rows, so any leak would show."""
    project = new_project(clouds(400)[0], model="forest", check_every=2)
    answer(project, np.random.default_rng(0).choice(["heads", "tails"], 400), 160)
    assert project.accuracy().low < 0.5 < project.accuracy().high < 0.7


def test_without_check_rows_there_is_no_accuracy(clouds, new_project, answer):
    table, truth = clouds()
    project = new_project(table, check_every=0)
    answer(project, truth, 20)
    assert project.accuracy() is None


@pytest.mark.parametrize("role", ["label_column", "answer_key"])
def test_labels_never_become_features(role, penguin_table, new_project):
    project = new_project(penguin_table, **{role: "species"}, columns={"species": "category"})
    assert "species" not in report_of(project).data.encoder.sources
    assert project.classes == ["Adelie", "Chinstrap", "Gentoo"]


def test_the_answer_key_plays_and_grades_on_held_out_rows(penguin_table, new_project):
    project = new_project(penguin_table, answer_key="species")
    for _ in range(25):
        project.answer_from_key(project.ask())
    assert all(penguin_table.frame["species"][row] == name for row, name in project.labels.items())
    assert (project.accuracy().rows, project.accuracy().value > 0.9) == (86, True)
    project.set_label(report_of(project).data.settings.holdout[0], "Adelie")
    assert project.accuracy().rows == 85


def test_class_spellings(new_project):
    table = read_table(
        pd.DataFrame({"x": range(9), "y": ["Spam", "spam ", "Spam", "NA", "0", ">50K", "a#b", "x, y", ""]})
    )
    project = new_project(table, label_column="y", unlabelled=[])
    project.answer(project.ask(), " SPAM")
    assert project.classes == ["0", ">50K", "a#b", "NA", "Spam", "x, y"]
    assert project.labels[1] == project.labels[8] == "Spam"
    assert new_project(table, label_column="y", merge_spellings=False, unlabelled=[]).classes[4:6] == ["Spam", "spam"]


def test_typed_classes_get_the_first_keys_and_a_columns_follow_in_order(new_project):
    table = read_table(b"x,stars\n1,10\n2,2\n3,\n4,1\n5,none\n")
    assert new_project(table, classes=["none", "?"], label_column="stars").classes == ["none", "?", "1", "2", "10"]


@pytest.mark.parametrize("role", ["label_column", "answer_key"])
def test_na_is_unlabelled_only_if_the_user_says_so(role, faults, new_project):
    table = read_table(faults / "unlabelled_as_na.csv")
    with pytest.warns(UserWarning, match=r"unlabelled=\['NA'\]"):
        assert "NA" in new_project(table, **{role: "label"}).classes
    project = new_project(table, **{role: "label"}, unlabelled=["na"])
    assert project.classes == ["billing", "shipping", "technical"]
    known = table.frame["label"][table.frame["label"] != "NA"].to_dict()
    if role == "label_column":
        assert project.labels == known
    else:
        assert set(report_of(project).data.settings.holdout) < set(known)


@pytest.mark.parametrize("typed", ["好评，差评", "好评、差评", " 好评 ；差评；", "“好评”, 差评", "好评\t差评"])
def test_typed_names_are_parted_as_people_part_them(typed):
    assert split_names(typed) == ["好评", "差评"]


def test_inches_are_no_quotes_and_pairs_of_words_are_lists():
    assert split_names('5" screen, 7" screen') == ['5" screen', '7" screen']
    assert label_cells(pd.Series(['["a","b"]', '["b","a"]'])).tolist() == ["a; b", "a; b"]


def test_labels_as_lists(faults, new_project):
    project = new_project(read_table(faults / "labels_as_lists.jsonl"), label_column="label")
    assert (project.classes, len(project.labels), project.labels[0]) == (["complaint", "praise"], 8, "praise")
    ranges = read_table(pd.DataFrame({"x": range(3), "y": ["[0, 5]", "[5, 9]", "[spam]"]}))
    assert new_project(ranges, label_column="y").classes == ["[0, 5]", "[5, 9]", "[spam]"]


def test_labels_that_pandas_wrote_as_floats(new_project):
    project = new_project(read_table(b"x,y\n5,1.0\n6,\n7,0.0\n"), classes=["0", "1"], label_column="y")
    assert project.labels == {0: "1", 2: "0"}


def test_merging_regrades_the_whole_curve_and_can_be_undone(penguin_table, new_project):
    project = new_project(penguin_table, answer_key="species")
    for _ in range(12):
        project.answer_from_key(project.ask())
    before, curve = visible(project), report_of(project).curve["value"]
    project.rename_class("Chinstrap", "adelie")
    assert set(project.labels.values()) == set(project.classes) == {"Adelie", "Gentoo"}
    assert (report_of(project).curve["value"][:-1] - curve).sum() > 0
    project.undo()
    assert visible(project) == before


def test_a_switch_keeps_the_labels_and_marks_the_charts(clouds, new_project, answer):
    table, truth = clouds()
    project = new_project(table)
    rows = answer(project, truth, 7)
    project.switch(strategy="deal", model="forest", options={"experts": ["dqn", "quire"], "restart": 2})
    rows += answer(project, truth, 6)
    report = report_of(Project.open(project.path))
    assert (list(report.state.labels), report.switches) == (rows, [(7, "DEAL ensemble + forest")])
    assert [step["restarted"] for step in report.expert_steps] == [False, False, True, False, True]
    assert set(report.expert_steps[0]["weights"]) == {"dqn", "quire"}


def test_a_project_outlives_a_strategy_that_is_gone(clouds, new_project, answer):
    table, truth = clouds()
    register_strategy("leftmost", lambda view: -view.candidate_features[:, 0])
    project = new_project(table, strategy="leftmost")
    answer(project, truth, 6)
    del STRATEGIES["leftmost"]
    assert "least sure" in Project.open(project.path).ask().reason


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"label_column": "z"}, "no column 'z'"),
        ({"classes": "yes,no"}, "as a list"),
        ({"classes": ["yes", " "]}, "needs a name"),
        ({"classes": list(map(str, range(201)))}, "limit is 200"),
        ({"model": "deep"}, "no model called"),
        ({"check_every": 1}, "no label would teach"),
        ({"seed": -1}, "seed must be"),
        ({"columns": {"x": "colour"}}, "cannot be of kind"),
    ],
)
def test_bad_settings_leave_no_file(settings, message, clouds, new_project, tmp_path):
    with pytest.raises(InputError, match=message):
        new_project(clouds()[0], **settings)
    assert not list(tmp_path.iterdir())


def test_review_finds_sorts_and_doubts(penguin_table, new_project, answer):
    truth = penguin_table.frame["species"]
    project = new_project(penguin_table, answer_key="species", strategy="random")
    rows = answer(project, truth, 50)
    slip = next(row for row in rows if truth[row] == "Gentoo")
    project.set_label(slip, "Adelie")
    project.set_note(3, "Look [again]")
    report = report_of(project)

    def find(search="", show="All rows", class_name=None, order=None, descending=False):
        return browse.find_rows(report, search, show, class_name, order, descending).tolist()

    assert find(show=browse.DOUBTFUL)[0] == slip
    assert find("[AGAIN") == find(show="With a note") == [3]
    assert find("torger") == penguin_table.frame.query("island == 'Torgersen'").index.tolist()
    assert find(show="Labelled", class_name="Gentoo") == sorted(
        row for row in rows if truth[row] == "Gentoo" and row != slip
    )
    assert sorted(find(show="Unlabelled") + rows) == list(range(344))
    heaviest = browse.describe_rows(report, np.array(find(order="body_mass_g", descending=True)[:1]))
    assert "6300" in heaviest[0]["cells"]
    assert find("gentoo") == find(show="Labelled", class_name="Gentoo")


def test_explanations_point_at_what_matters(new_project):
    rng = np.random.default_rng(0)
    spam = rng.random(200) < 0.5
    texts = [
        f"{'prize' if one else 'lunch'} {' '.join(rng.choice(['we', 'see', 'you', 'at', 'the', 'big'], 5))}"
        for one in spam
    ]
    frame = pd.DataFrame({"noise": rng.random(200), "text": texts, "y": np.where(spam, "spam", "ham")})
    frame.loc[40:, "y"] = ""
    report = report_of(new_project(read_table(frame), label_column="y"))
    assert explain.column_influence(report).index[0] == "text"
    assert {name: words[0] for name, words in explain.telling_words(report).items()} == {
        "spam": "prize",
        "ham": "lunch",
    }
    assert explain.table_map(report, 50)["labelled"].tolist() == [True] * 40 + [False] * 160


def test_format_1_opens_whole(tmp_path):
    """The fixture holds every kind of event. Its export was saved beside it on the day it was made."""
    project = Project.open(shutil.copy(FIXTURES / "format-1.alcore", tmp_path))
    project.export(tmp_path / "out.csv")
    ours, saved = (read_table(path).frame.iloc[:, :-2] for path in (tmp_path / "out.csv", FIXTURES / "format-1.csv"))
    assert ours.equals(saved)
    report = report_of(project)
    assert {event.kind for event in report.state.active_events} == {
        "start",
        "answer",
        "skip",
        "label",
        "class",
        "rename",
        "merge",
        "note",
        "choose",
    }
    assert (report.state.notes, report.state.choices.target, report.switches) == (
        {7: "a note"},
        0.9,
        [(23, "Learned DQN + forest")],
    )
    assert report.expert_steps and list(report.curve["labels"]) == sorted(set(report.curve["labels"]))
    project.answer(project.ask(), "Gentoo")


def test_a_project_opens_without_its_embedding_model(new_project, monkeypatch):
    def missing(*arguments):
        raise InputError("The model is not here.")

    table = read_table(
        pd.DataFrame({"text": ["win a big prize now", "see you at lunch today"] * 5, "y": ["a", "b"] + [""] * 8})
    )
    settings = {"label_column": "y", "columns": {"text": "text"}, "embeddings": "some model"}
    monkeypatch.setattr(
        "active_labeller.features.embeddings.embed",
        lambda texts, *_: np.array([[len(text), 20.0] for text in texts], "f4"),
    )
    project = new_project(table, **settings)
    monkeypatch.setattr("active_labeller.features.embeddings.embed", missing)
    shutil.rmtree(project.path.parent / ".embeddings")
    with pytest.warns(UserWarning, match="read by its words"):
        report = report_of(Project.open(project.path))
    assert (report.data.lacks_embeddings, report.guesses[0].tolist()) == (True, [0, 1] * 5)
    with pytest.raises(InputError, match="not here"):
        new_project(table, **settings)
