"""Projects with text: names and descriptions start the model, and embeddings come in without a jolt."""

import shutil
import threading
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from active_labeller.comparisons.comparison import Comparison
from active_labeller.comparisons.dataset import Dataset
from active_labeller.comparisons.protocols import standard_task
from active_labeller.features import embeddings
from active_labeller.features.embeddings import DEFAULT_MODEL, STRONG_MODEL
from active_labeller.project.embedding_job import EmbeddingJob
from active_labeller.project.project import journal_of, report_of
from active_labeller.reports import explain
from active_labeller.reports.history import history
from active_labeller.reports.methods import methods
from alcore import InputError, Project, compare, read_table
from alcore.models.auto import blend
from alcore.strategies.registry import GENERAL

TOPICS = {
    "money": ["invoice", "refund", "charge", "price"],
    "parcel": ["courier", "box", "delivery", "late"],
    "computer": ["crash", "login", "server", "bug"],
}
DESCRIBED = {name: ", ".join(words[:2]) for name, words in TOPICS.items()}
FILLER = ["the", "my", "please", "help", "with", "again", "today", "a"]


@pytest.fixture(scope="module")
def tickets():
    rng, truth = np.random.default_rng(0), np.resize(list(TOPICS), 240)
    texts = [" ".join(rng.permutation([*rng.choice(TOPICS[name], 2), *rng.choice(FILLER, 4)])) for name in truth]
    return read_table(pd.DataFrame({"text": texts})), truth


@pytest.fixture
def stand_in(monkeypatch):
    """A model that knows which words go with which topic, the topics' names among them."""
    meanings = {word: name for name, words in TOPICS.items() for word in (name, *words)}

    def vector(word):
        length = 0.2 if word in FILLER else 1
        return length * np.random.default_rng(zlib.crc32(meanings.get(word, word).encode())).normal(size=24)

    def embed(texts, *_):
        return np.array([sum(map(vector, text.split()), np.zeros(24)) for text in texts], "f4")

    monkeypatch.setattr("active_labeller.features.embeddings.embed", embed)
    return "stand-in"


def right(project, truth):
    return (np.array(project.classes)[report_of(project).guesses[0]] == truth).mean()


def test_descriptions_start_the_model_offline_and_can_be_edited(tickets, new_project):
    table, truth = tickets
    project = new_project(table, classes=DESCRIBED)
    question = project.ask()
    assert max(question.probabilities, key=question.probabilities.get) == truth[question.row]
    assert ("names alone" in question.reason, right(project, truth) > 0.9) == (True, True)
    project.describe_class("money", DESCRIBED["parcel"])
    project.describe_class("parcel", DESCRIBED["money"])
    reopened = Project.open(project.path)
    assert (reopened.ask(), right(reopened, truth) < 0.5) == (question, True)
    assert report_of(reopened).descriptions["money"] == "courier, box"
    assert project.undo() and project.undo() and right(project, truth) > 0.9
    with pytest.raises(InputError, match="no class called"):
        project.describe_class("other", "")


def test_names_that_say_nothing_make_no_guess(tickets, new_project):
    project = new_project(tickets[0], classes=["A", "B", "class 3"])
    assert (project.ask().probabilities, report_of(project).has_model) == ({}, False)


def test_misleading_names_are_outvoted_by_a_few_answers(tickets, new_project, answer, stand_in):
    table, truth = tickets
    swapped = dict(zip(TOPICS, np.roll(list(TOPICS), 1), strict=True))
    truth = np.array([swapped[name] for name in truth])
    project = new_project(table, classes=list(TOPICS), embeddings=stand_in, check_every=0)
    assert right(project, truth) < 0.1
    answer(project, truth, 4)
    assert right(project, truth) > 0.9


@pytest.mark.parametrize("embedded", [False, True])
def test_blank_texts_get_no_confident_guess_and_come_last(embedded, tickets, new_project, answer, stand_in):
    frame, blank = tickets[0].frame.assign(id=range(240)), np.arange(240) % 10 == 0
    frame.loc[blank, "text"] = ""
    project = new_project(
        read_table(frame), classes=DESCRIBED, embeddings=stand_in if embedded else None, check_every=0
    )
    assert report_of(project).guesses[1][blank].max() < 0.4
    assert not blank[answer(project, tickets[1], 30)].any()


def test_short_names_count_and_a_class_without_a_clue_is_named(tickets, new_project, stand_in):
    project = new_project(tickets[0], classes=["HR", "money", "C"], embeddings=stand_in)
    assert (set(project.ask().probabilities), report_of(project).unknown_classes) == ({"HR", "money"}, ["C"])


def test_without_their_model_names_still_help_by_words_and_say_so(tickets, new_project, stand_in, monkeypatch):
    def missing(*_):
        raise InputError("The model is gone.")

    project = new_project(tickets[0], classes=DESCRIBED, embeddings=stand_in)
    monkeypatch.setattr("active_labeller.features.embeddings.embed", missing)
    with pytest.warns(UserWarning, match="words alone"):
        project.describe_class("money", "invoice, price")
    assert ("is gone" in journal_of(project).data.names_problem, right(project, tickets[1]) > 0.9) == (True, True)


def test_numbers_beside_text_still_decide(tickets, new_project, answer, stand_in):
    size = np.random.default_rng(1).normal(size=240)
    truth = np.where(size > 0, "money", "parcel")
    table = read_table(tickets[0].frame.assign(size=size.round(3)))
    project = new_project(table, classes=["money", "parcel"], embeddings=stand_in, check_every=0)
    answer(project, truth, 8)
    assert report_of(project).member_weights.get("class centres", 0) < 0.3
    answer(project, truth, 62)
    assert right(project, truth) > 0.85
    assert explain.column_influence(report_of(project)).index[0] == "size"


@pytest.mark.parametrize("strategy", sorted(GENERAL))
def test_every_strategy_works_with_classes_that_have_no_label_yet(strategy, tickets, new_project, answer, stand_in):
    table, truth = tickets
    classes = [*TOPICS, "unheard of"]
    project = new_project(table, classes=classes, embeddings=stand_in, strategy=strategy)
    answer(project, truth, 12)
    project.answer(project.ask(), "a new topic")
    report, reopened = report_of(project), Project.open(project.path)
    assert (reopened.ask(), reopened.ask().probabilities) == (project.ask(), project.ask().probabilities)
    assert len(report.curve) == len(report.states) == 12
    assert bool(report.expert_steps) == (strategy in ("deal", "deal-paper", "albl", "comb", "lsa", "algd"))
    assert any("coverage" in step["weights"] for step in report.expert_steps) == (strategy == "deal")


def test_embeddings_come_in_under_the_row_on_screen(tickets, new_project, answer, stand_in):
    table, truth = tickets
    project = new_project(table, classes=list(TOPICS), embeddings=stand_in, _embed_later=True, strategy="coverage")
    rows = answer(project, truth, 3)
    question, before = project.ask(), report_of(project)
    EmbeddingJob(journal_of(project)).wait()
    report = report_of(project)
    assert (report.switches, report.last_change) == ([(3, "embeddings")], before.last_change)
    assert report.learner.view.pool.features.shape[1] > before.learner.view.pool.features.shape[1]
    assert Project.open(project.path).ask() == project.ask() == question
    with journal_of(project).held(before.version):
        project.answer(question, truth[question.row])
    assert project.undo() and project.undo()
    assert (list(project.labels), project.ask().row) == (rows[:2], rows[2])
    assert report_of(project).switches == [(2, "embeddings")]
    assert project.undo() and project.undo() and not project.undo()
    assert (history(journal_of(project).store.events)["kind"] == "undo").sum() == 4
    project = Project.open(project.path)
    assert project.redo() and project.redo()
    assert (list(project.labels), report_of(project).switches) == (rows[:2], [(2, "embeddings")])


def test_the_app_starts_on_the_quick_model_and_changes_over(tickets, new_project, answer, stand_in, monkeypatch):
    (table, truth), real, asked, go = tickets, embeddings.embed, threading.Event(), threading.Event()

    def embed(texts, model, cache, progress):
        if model == STRONG_MODEL and not go.is_set():
            progress(0, "Computing")
            asked.set()
            go.wait(30)
        return real(texts)[:, : 24 if model == STRONG_MODEL else 12]

    monkeypatch.setattr(embeddings, "embed", embed)
    project = new_project(table, classes=list(TOPICS), embeddings=STRONG_MODEL, _embed_later=True)
    job = EmbeddingJob(journal_of(project))
    assert asked.wait(30) and DEFAULT_MODEL in methods(report_of(project))
    rows, question = answer(project, truth, 3), project.ask()
    assert project.undo() and project.redo() and DEFAULT_MODEL in methods(report_of(project))
    go.set()
    job.wait()
    assert (project.ask(), Project.open(project.path).ask()) == (question, question)
    assert [mark for _, mark in report_of(project).switches] == ["quick embeddings", "embeddings"]
    assert project.undo() and project.ask().row == rows[2] and STRONG_MODEL in methods(report_of(project))


def test_a_check_of_labels_is_not_worked_out_again_on_reopening(tickets, new_project, monkeypatch):
    project = new_project(tickets[0].frame.assign(y=["parcel", *tickets[1][1:]]), label_column="y", model="logistic")
    doubts = project.doubts()
    monkeypatch.setattr("active_labeller.learning.quality_cache.judge_labels", lambda *_: 1 / 0)
    assert doubts.index[0] == 0 and Project.open(project.path).doubts().equals(doubts)
    for change in (lambda: project.set_label(0, "money"), lambda: project.switch(model="forest")):
        change()
        with pytest.raises(ZeroDivisionError):
            project.doubts()
        project.undo()


def test_of_a_table_that_grows_only_the_new_rows_are_embedded(tickets, new_project, monkeypatch):
    frame, seen = tickets[0].frame, []

    def compute(texts, *_):
        seen.extend(texts)
        return np.random.default_rng(0).normal(size=(len(texts), 8))

    monkeypatch.setattr("active_labeller.features.embeddings._compute", compute)
    project, more = new_project(frame, classes=["a", "b"], embeddings="counted"), frame[:30] + " please"
    seen.clear()
    project.add_rows(more)
    assert seen == more["text"].tolist() and report_of(project).features.meaning


def test_a_saved_text_project_opens_whole(stand_in, tmp_path):
    """The fixture holds the events that only a table with text has."""
    project = Project.open(shutil.copy(Path(__file__).parents[1] / "fixtures" / "format-1-text.alcore", tmp_path))
    report = report_of(project)
    assert report.descriptions == DESCRIBED | {"money": "invoice, price"}
    assert (len(project.labels), report.switches, report.skipped) == (4, [(2, "embeddings")], set())
    assert project.ask().row == report.state.active_events[-1].keep


def test_python_waits_for_embeddings_that_the_app_began_without(tickets, new_project, stand_in):
    table, truth = tickets
    project = new_project(table, classes=list(TOPICS), embeddings=stand_in, _embed_later=True)
    assert journal_of(project).awaits_embeddings
    assert right(Project.open(project.path), truth) > 0.9
    assert right(Project.open(project.path), truth) == (project.predict(table)["prediction"] == truth).mean()


def test_a_failed_or_cancelled_job_leaves_the_project_working(tickets, new_project, answer, monkeypatch):
    go = threading.Event()

    def embed(texts, model, cache, progress):
        go.wait()
        progress(0.5, "")
        raise InputError("No network.")

    monkeypatch.setattr("active_labeller.features.embeddings.embed", embed)
    project = new_project(tickets[0], classes=DESCRIBED, embeddings="absent", _embed_later=True)
    jobs = [EmbeddingJob(journal_of(project)), EmbeddingJob(journal_of(project))]
    jobs[1].cancel()
    answer(project, tickets[1], 2)
    go.set()
    for job in jobs:
        job.wait()
    assert [job.error for job in jobs] == [
        "No network.",
        "The embedding model was stopped before it had read every row.",
    ]
    assert right(project, tickets[1]) > 0.9


def test_reopening_reads_a_checked_cache(sample_data, new_project, answer, monkeypatch, tmp_path):
    table = read_table(read_table(sample_data / "sms_messages.csv").frame.head(400))
    project = new_project(table, answer_key="kind")
    answer(project, table.frame["kind"], 5)
    with monkeypatch.context() as patch:
        patch.setattr("active_labeller.features.tf_idf.fit_text", None)
        assert Project.open(project.path).ask().probabilities == project.ask().probabilities
    for file in (tmp_path / ".embeddings").iterdir():
        content = file.read_bytes()
        file.write_bytes(content[:5000] + bytes(20_000) + content[25_000:])
    assert Project.open(project.path).ask().probabilities == project.ask().probabilities


def test_a_long_project_refits_on_a_schedule_and_stays_exact(clouds, new_project, answer):
    table, truth = clouds(900, classes=3)
    table = read_table(table.frame.assign(known=truth[:400] + [""] * 500))
    project, models = new_project(table, label_column="known", check_every=0, model="logistic"), []
    for _ in range(20):
        before = project.ask()
        answer(project, truth, 1)
        assert Project.open(project.path).ask().probabilities == project.ask().probabilities
        models.append(report_of(project).learner.view.model)
    assert len(set(map(id, models))) in (3, 4)
    assert project.undo() and project.ask() == before
    project.answer(before, "new")
    assert "new" in project.ask().probabilities


def test_a_comparison_can_switch_embeddings_and_names_on(tickets, stand_in):
    # One telling word a row, so that a starting row does not show its topic's other words.
    rng, truth = np.random.default_rng(0), tickets[1]
    texts = [" ".join([rng.choice(TOPICS[name]), *rng.choice(FILLER, 6)]) for name in truth]
    table = read_table(pd.DataFrame({"text": texts, "topic": truth}))

    def start(**text):
        lines = compare(table, "topic", ["random"], model="auto", budget=1, trials=4, jobs=1, **text)
        return lines.query("queries == 0")["accuracy"].mean()

    assert start() < start(embeddings=stand_in, names=True)
    for names in (False, True):
        comparison = Comparison(
            Dataset.from_table(table, "topic"), ["random"], "auto", embeddings=stand_in, names=names
        )
        comparison.prepare()
        assert standard_task(comparison.dataset, blend, 0).estimator.names.any() == names
    with pytest.raises(InputError, match="Only the Automatic"):
        compare(table, "topic", ["random"], names=True)


def test_the_real_model_sorts_the_sample_from_its_names(real_model, sample_data, new_project):
    frame = read_table(sample_data / "bank_questions.csv").frame.head(500)
    project = new_project(read_table(frame), answer_key="intent", embeddings=real_model)
    assert right(project, frame["intent"]) > 0.75
