"""The form that turns a table into a project."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from active_labeller import InputError, open_projects, read_table
from active_labeller.features import (
    BY_NAME,
    LOOKALIKE,
    Column,
    guess_features,
    picture_columns,
    text_columns,
    used_columns,
    usual_model,
)
from active_labeller.goals import GOALS, USUAL_RECALL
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
from active_labeller.tables import Table, read_pictures, settled, unread_cells
from active_labeller.titles import MODEL_TITLES, title_of
from active_labeller.wording import counted, listed
from pages.ui import choices, session
from pages.ui.embedding_fields import embedding_fields, names_model_field, picture_model_fields
from pages.ui.projects.class_fields import class_fields
from pages.ui.projects.group_picker import PICTURE_FIELDS, picture_groups, text_groups
from pages.ui.samples import Sample
from pages.ui.text import heading, hint, plain, reported
from pages.ui.thumbnails import thumbnails

PREVIEW_ROWS, PREVIEW_PICTURES = 50, 12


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
    columns = {"answer_key": sample.label, "guesses": sample.guesses}
    start(name, read_table(sample.path), False, embeddings={"text": sample.embeddings}, **columns, **goal)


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
    left, right = st.columns([2, 3], gap="large")
    with left:
        goal = GOALS[st.radio("What are you after?", GOALS, format_func=lambda one: GOALS[one].title, horizontal=True)]
        finding = goal.needs_class
        heading("What do you want to find?" if finding else "What are the classes?", tag="h2")
        settings, question = class_fields(frame, results, origin, groups, key, goal, bool(pictures))
        checking, names = "_goal" in settings, choices.strategy_names(finding)
        if checking:
            strategy, full = names[0], "Every row has a label, so you" if not goal.needs_labels else "You"
            hint(f"{full} will be shown the labels that a model doubts, to keep or correct.")
        else:
            choices.mark_groups(menu := "How should rows be chosen?", names)
            strategy = st.selectbox(menu, names, format_func=title_of)
            hint(choices.strategy_summary(strategy))
        button, more = st.container(), st.expander("More settings", type="compact")
    with right:
        heading(table.name, f"{counted(len(frame), 'row')}, {counted(frame.shape[1], 'column')}", "h2")
        # With its labels set to None, an export is an ordinary table.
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
            st.info("\n".join(f"- {plain(line)}" for line in lines), title="This is an earlier export")
        offer = st.container()
        if pictures:
            spread = pictures[:: -(-len(pictures) // PREVIEW_PICTURES)]
            st.html(thumbnails(spread, 4.2, "One of the pictures"))
        st.dataframe(frame.head(PREVIEW_ROWS), height=180, hide_index=True, alt="The first rows")
        hint("Double-click a kind to correct it. The model does not see ignored columns.", "Columns.")
        columns = _column_editor(shown, key)
        columns = _checked(table, columns, guesses)
        with offer:
            settings["embeddings"] = _model_fields(frame, columns, finding)
    with more:
        name = st.text_input("Project name", home.free_name(table.stem), key=f"{key} name")
        settings |= _more_fields(finding, checking)
    with button, reported():
        if st.button("Start checking" if checking else "Start labelling", type="primary", width="stretch"):
            if question:
                raise InputError(question)
            kind, options = choices.resolve(strategy)
            start(name.strip(), table, True, strategy=kind, options=options, columns=columns, **settings)


def _checked(table: Table, columns: dict[str, Column], guesses: dict[str, Column]) -> dict[str, Column]:
    """Says so if a column cannot be of the kind that the user has made it."""
    corrected = {name: one for name, one in columns.items() if one.kind != guesses[name].kind}
    with reported():
        for problem in unread_cells(table.frame, corrected, table.album):
            st.warning(plain(problem))
    return columns | settled(table.frame, corrected, table.album)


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
    """What an export brings with it, and what it cannot."""
    lacks = ["notes", "history", "settings", *["the agreement with colleagues"] * bool(opinion_columns(frame))]
    if results is None:
        lines = [f"{counted((frame[labels] != '').sum(), 'label')} carry over. Its column label_source is gone."]
        lacks[:0] = ["skips", "which labels were check rows"]
    elif results.label is None:
        lines = ["Its column of labels has been deleted, so no label carries over."]
    else:
        sources = frame[results.source]
        given = answers_in(frame, results.label, (), (), MULTI_LABEL if several else SINGLE_LABEL, results) != ""
        count, checks = given.sum(), counted((given & (sources == "check")).sum(), "check row")
        skips = counted((~given & (sources == "skipped")).sum(), "skip")
        lines = [f"{counted(count, 'label')} ({checks}) and {skips} carry over. The predictions are made afresh."]
    if origin:
        lines.append(f"The order of the classes and the columns' kinds come from your project “{origin.name}”.")
    else:
        lacks[:0] = ["the order of the classes (type their names to set it)", "classes with no label", "column kinds"]
    lines.append(f"Not in the file: {', '.join(lacks)}.")
    if ignored := [f"“{name}”" for name in shown if name not in used_columns(shown)]:
        lines.append(f"The model will not see {listed(ignored, 8)}.")
    if alike := [f"“{name}”" for name, column in shown.items() if column.note == LOOKALIKE]:
        lines.append(f"The model will see {listed(alike, 8)}. {LOOKALIKE}")
    return lines


def _column_editor(guesses: dict[str, Column], key: str) -> dict[str, Column]:
    """The editor starts afresh when its rows change, so the user's corrections are kept apart from it."""
    corrections = st.session_state.setdefault(f"{key} corrections", {})
    editor = f"{key} kinds {hash(tuple(guesses.items()))}"
    if editor not in st.session_state:
        st.session_state[f"{key} opening"] = {name: corrections.get(name, one) for name, one in guesses.items()}
    opening = st.session_state[f"{key} opening"]
    rows = [(name, one.kind, one.decimal == ",", one.day_first, one.note) for name, one in opening.items()]
    changed = st.session_state.get(editor, {}).get("edited_rows", {}).values()
    kinds = {one.kind for one in opening.values()} | {row.get("kind") for row in changed}
    ticks = [kind.tick_box for name, kind in BY_NAME.items() if kind.tick_box and name in kinds]
    edited = st.data_editor(
        pd.DataFrame(rows, columns=["column", "kind", "decimal comma", "day first", "note"]),
        column_config={"kind": st.column_config.SelectboxColumn(options=list(BY_NAME), required=True)},
        disabled=["column", "note"],
        # The two ticks take room only where they could matter.
        column_order=["column", "kind", *ticks, "note"],
        hide_index=True,
        height=min(250, 38 + 35 * len(rows)),
        key=editor,
    )
    columns = {}
    for name, kind, comma, day_first, _ in edited.itertuples(index=False):
        columns[name] = replace(guesses[name], kind=kind, decimal="," if comma else ".", day_first=bool(day_first))
        corrections.pop(name, None)
        if columns[name] != guesses[name]:
            corrections[name] = columns[name] = replace(columns[name], note="")
    return columns


def _more_fields(finding: bool, checking: bool) -> dict[str, Any]:
    model = st.selectbox("Model", list(MODEL_TITLES), format_func=choices.model_title)
    hint(
        ("With text, it weighs words and pairs of words. Otherwise: " * (finding and model == "auto"))
        + MODEL_TITLES[model].summary
    )
    if finding or checking:
        target = USUAL_RECALL if finding else None
        return {"model": model, "target": target, "seed": st.number_input("Random seed", 0, 2**31, 0)}
    check_every = st.selectbox(
        "Check rows",
        [5, 3, 10, 0],
        format_func=lambda every: f"One question in {every}" if every else "None (no accuracy figure)",
        help="Random rows that the model never learns from. They are what makes the accuracy honest.",
    )
    return {"model": model, "check_every": check_every, "seed": st.number_input("Random seed", 0, 2**31, 0)}
