"""The form that turns a table into a project."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from active_labeller import InputError, open_projects, read_table
from active_labeller.features import (
    LOOKALIKE,
    Column,
    guess_features,
    picture_columns,
    text_columns,
    usual_model,
)
from active_labeller.goals import GOALS, USUAL_RECALL, Goal
from active_labeller.labels import (
    MULTI_LABEL,
    SINGLE_LABEL,
    ExportColumns,
    added_to_an_export,
    answers_in,
    find_remains,
    find_results,
    names_of,
    opinion_columns,
)
from active_labeller.project import OpenProject, Origin, find_origin
from active_labeller.storage import home
from active_labeller.tables import Table, read_pictures, settled
from active_labeller.titles import MODEL_TITLES, title_of
from active_labeller.wording import counted, listed
from pages.ui import choices, session
from pages.ui.embedding_fields import embedding_fields, names_model_field, picture_model_fields
from pages.ui.projects.class_fields import class_fields
from pages.ui.projects.column_fields import column_fields
from pages.ui.projects.group_picker import PICTURE_FIELDS, picture_groups, text_groups
from pages.ui.samples import Sample
from pages.ui.text import heading, hint, plain, reported
from pages.ui.thumbnails import thumbnails

PREVIEW_ROWS, PREVIEW_PICTURES = 50, 12
GOAL_SUMMARIES = {
    "sort": "You label some rows, and a model learns to label the rest.",
    "find": "You read the likeliest rows first, until you have found nearly all that you want.",
    "check": "You are shown the labels in your table that look wrong, to keep or correct.",
}


def start(name: str, table: Table, exact: bool = False, **settings: Any) -> None:
    def create(free: str) -> None:
        for model in filter(None, settings["embeddings"].values()):
            home.approve(model)
        with session.progress_bar("Preparing the table") as progress:
            project = OpenProject.create(home.path_of(free), table, progress=progress, _embed_later=True, **settings)
            open_projects.keep(project)

    session.start_once(name, name, create, exact)


def start_sample(name: str, sample: Sample) -> None:
    goal = {"classes": {sample.find: sample.sought}, "find": sample.find, "target": USUAL_RECALL} if sample.find else {}
    labels = {"label_column": sample.label, "_goal": "check"} if sample.check else {"answer_key": sample.label}
    settings = {"embeddings": {"text": sample.embeddings}, "guesses": sample.guesses, "several": sample.several}
    start(name, read_table(sample.path), False, **settings, **labels, **goal)


def setup_form(table: Table) -> None:
    frame, key = table.frame, f"upload {table.name} {hash(tuple(table.frame))}"
    if st.session_state.get("upload guesses", (None,))[0] is not table:
        with st.spinner("Looking at the columns"):
            results = find_results(frame)
            origin = find_origin(frame)
            guesses = settled(frame, guess_features(frame) | (origin.columns if origin else {}), table.album)
            first = read_pictures(frame, picture_columns(guesses)[:1], table.album)
            pictures = list(filter(None, first.to_numpy().flat))
            st.session_state["upload guesses"] = table, guesses, results, origin, pictures
    _, guesses, results, origin, pictures = st.session_state["upload guesses"]
    groups = partial(text_groups, frame, texts, key) if (texts := text_columns(guesses)) else None
    groups = partial(picture_groups, pictures, key) if pictures else groups
    left, right = st.columns(2, gap="large")
    with left:
        fields, button = st.container(), st.container(horizontal=True, vertical_alignment="center", key="start")
        more = st.expander("More settings", type="compact")
    with more:
        name = st.text_input("Project name", home.free_name(table.stem), key=f"{key} name")
    with fields:
        goal = _goal_field()
        finding = goal.needs_class
        settings, question = class_fields(frame, results, origin, groups, key, goal, bool(pictures), more)
        if (checking := "_goal" in settings) and not goal.needs_labels:
            hint("Every row has a label already, so you will be shown the labels that look wrong, to keep or correct.")
    with more:
        strategy = choices.strategy_names()[0] if checking else _strategy_field(finding)
        settings |= _more_fields(finding, checking)
    with right:
        heading(table.name, f"{counted(len(frame), 'row')}, {counted(frame.shape[1], 'column')}", "h2")
        # If the user declines an export's labels, it is treated as an ordinary table.
        resumed = results and (settings["label_column"] or not results.label)
        hidden = {
            *names_of(settings["label_column"]),
            *names_of(settings["answer_key"]),
            *names_of(settings.get("guesses")),
            *(added_to_an_export(frame, results) if resumed else ()),
        }
        shown = {name: one for name, one in guesses.items() if name not in hidden}
        if resumed or (not results and settings["label_column"] == (find_remains(frame) or [""])[0]):
            lines = _carried_over(
                frame, settings["label_column"], results, origin, shown, settings.get("several", False)
            )
            st.info("\n".join(f"- {plain(line)}" for line in lines), title="This file is an export from this app")
        if pictures:
            spread = pictures[:: -(-len(pictures) // PREVIEW_PICTURES)]
            st.html(thumbnails(spread, 4.2, "One of the pictures"))
        st.dataframe(frame.head(PREVIEW_ROWS), height=167, hide_index=True, alt="The first rows")
        columns = column_fields(table, shown, key)
        settings["embeddings"] = _model_fields(frame, columns, finding)
    with button, reported():
        if st.button("Start checking" if checking else "Start labelling", type="primary", width=180):
            if question:
                raise InputError(question)
            kind, options = choices.resolve(strategy)
            start(name.strip(), table, True, strategy=kind, options=options, columns=columns, **settings)


def _goal_field() -> type[Goal]:
    with st.container(gap="xxsmall"):
        key = st.radio("What do you want to do?", GOALS, format_func=lambda one: GOALS[one].title, horizontal=True)
        hint(GOAL_SUMMARIES[key])
    return GOALS[key]


def _strategy_field(finding: bool) -> str:
    names = choices.strategy_names(finding)
    choices.mark_groups(menu := "How should rows be chosen?", names)
    help = "The strategy is the rule that picks the next row for you to label. You can change it later."
    with st.container(gap="xxsmall"):
        strategy = st.selectbox(menu, names, format_func=title_of, help=help)
        hint(choices.strategy_summary(strategy, finding))
    return strategy


def _model_fields(frame: pd.DataFrame, columns: dict[str, Column], finding: bool) -> dict[str, str | None]:
    models, texts = {}, text_columns(columns)
    if picture_columns(columns):
        models["picture"] = picture_model_fields(PICTURE_FIELDS, True)
        if models["picture"] and not finding:
            models["names"] = names_model_field("upload names model")
    if texts and not finding:
        usual = usual_model(sum(int(frame[name].str.len().sum()) for name in texts))
        models["text"] = embedding_fields("upload embeddings", True, usual, staged=True)
    return models


def _carried_over(
    frame: pd.DataFrame,
    labels: str | None,
    results: ExportColumns | None,
    origin: Origin | None,
    shown: dict[str, Column],
    several: bool,
) -> list[str]:
    """Sentences that say what the new project takes over from an export, and what it cannot."""
    lacks = ["notes", "history", "settings", *["the agreement with colleagues"] * bool(opinion_columns(frame))]
    if results is None:
        lines = [f"{counted((frame[labels] != '').sum(), 'label')} carry over. The column “label_source” is missing."]
        lacks[:0] = ["skips", "which labels were check rows"]
    elif results.label is None:
        lines = ["The file's column of labels has been deleted, so no labels carry over."]
    else:
        sources = frame[results.source]
        given = answers_in(frame, results.label, (), (), MULTI_LABEL if several else SINGLE_LABEL, results) != ""
        checks = int((given & (sources == "check")).sum())
        skips = counted((~given & (sources == "skipped")).sum(), "skipped row")
        lines = [f"{counted(given.sum(), 'label')} and {skips} carry over into a new project, with new guesses."]
        if checks:
            lines[0] += f" The labels include {counted(checks, 'check row')} (random rows that measure the model)."
    if origin:
        lines.append(f"The order of the classes and how each column is used come from your project “{origin.name}”.")
    else:
        lacks[:0] = [
            "the order of the classes (type their names to set it)",
            "classes that no row has",
            "how each column is used",
        ]
    lines.append(f"What does not carry over: {', '.join(lacks)}.")
    if alike := [f"“{name}”" for name, column in shown.items() if column.note == LOOKALIKE]:
        lines.append(f"The model will see {listed(alike, 8)}. {LOOKALIKE}")
    return lines


def _more_fields(finding: bool, checking: bool) -> dict[str, Any]:
    help = "The model learns from your labels, and guesses the class of the other rows."
    by_words = "With text, it learns which words and pairs of words mark the rows that you want. Without text: "
    with st.container(gap="xxsmall"):
        model = st.selectbox("Model", list(MODEL_TITLES), format_func=choices.model_title, help=help)
        hint(by_words * (finding and model == "auto") + MODEL_TITLES[model].summary)
    settings: dict[str, Any] = {"model": model}
    if finding or checking:
        settings["target"] = USUAL_RECALL if finding else None
    else:
        with st.container(gap="xxsmall"):
            settings["check_every"] = st.selectbox(
                "Check rows",
                [5, 3, 10, 0],
                format_func=lambda every: (
                    f"One in {every} of the rows that you are asked" if every else "None (accuracy is not measured)"
                ),
            )
            hint("A check row is picked at random, and your answer to it measures how often the model is right.")
    help = "Any number will do. The same number and the same answers give the same rows in the same order."
    return settings | {"seed": st.number_input("Random seed", 0, 2**31, 0, help=help)}
