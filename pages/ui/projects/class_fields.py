"""The part of the new-project form that asks for the classes, and for columns that hold some."""

from collections import Counter
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from active_labeller import InputError
from active_labeller.goals import GOALS, Goal
from active_labeller.labels import (
    EMPTY_LIST,
    MAX_CLASSES,
    MULTI_LABEL,
    NOTHING,
    SINGLE_LABEL,
    ExportColumns,
    NamedLabelType,
    answers_in,
    check_guesses,
    class_key,
    class_names,
    classes_named,
    empty_lists,
    final_edits,
    flag_columns,
    guessed_classes,
    likely_labels,
    merge_spellings,
    named_as_labels,
    names_of,
    placeholders,
    possible_labels,
    sounds_like_a_machine,
    untyped_classes,
)
from active_labeller.project import Origin, clean_description, exported_labels, opposite
from active_labeller.wording import counted
from pages.ui.projects.class_box import GroupPicker, class_box, show_classes
from pages.ui.projects.corrected_column import corrected_column
from pages.ui.projects.guess_fields import MACHINE, maker_key, who_made
from pages.ui.text import hint, plain

ROLES = {
    "label_column": (
        "Labels I already have",
        "If a column of your table already gives the class of some or all rows, choose it here.",
    ),
    "answer_key": (
        "Answer key",
        "A column with every row's true class, for teaching or for trying out the app. Unlike labels that you already "
        "have, it stays hidden while you label, and is used to measure how often the model is right.",
    ),
}
# Menu entries that cannot clash with a column, since no column's name is blank.
NONE, FLAGS = "", " "


def class_fields(
    frame: pd.DataFrame,
    results: ExportColumns | None,
    origin: Origin | None,
    groups: GroupPicker | None,
    key: str,
    aim: type[Goal],
    pictures: bool = False,
    more: DeltaGenerator | None = None,
) -> tuple[dict[str, Any], str]:
    """Arguments for `OpenProject.create`, and what the user still has to answer first, if anything.

    The field for the answer key, which few people need, goes in the container `more`.
    """
    finding, known = aim.needs_class, origin.descriptions if origin else {}
    described, problem = class_box(groups, finding, pictures)
    classes = list(described)
    joined = bool(results and results.label and frame[results.label].str.contains("; ").any())
    line = st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
    places = [line.container(), more or line]
    several = not finding and line.checkbox("A row can have several classes", origin.several if origin else joined)
    label_type = MULTI_LABEL if several else SINGLE_LABEL
    roles, question = _column_fields(frame, results, classes, key, aim, label_type, places)
    roles["label_column"], final, unsaid = corrected_column(frame, results, roles["label_column"], several, key)
    roles |= who_made(frame, roles, results, key)
    guesses = roles.pop("guesses")

    def read(unlabelled: list[str]) -> dict[str, pd.Series]:
        chosen = {role: column for role, column in roles.items() if column}
        return {
            role: answers_in(frame, column, unlabelled, classes, label_type, results, bool(final))
            for role, column in chosen.items()
        }

    try:
        # In an export's own column, even a label such as NA is a real class.
        theirs = [cells for role, cells in read([]).items() if roles[role] != (results and results.label)]
        counts = placeholders(pd.concat(theirs), classes) if theirs else {}
        if empty := sum(int(empty_lists(frame, column, label_type).sum()) for column in roles.values() if column):
            counts[EMPTY_LIST] = empty
        unlabelled, undecided = _placeholder_fields(counts, key)
        answers = read(unlabelled)
        if several and not undecided and (empty := int((answers.get("label_column", pd.Series()) == NOTHING).sum())):
            hint(f"{counted(empty, 'row')} will be labelled “{NOTHING}”. Blank cells stay unlabelled.")
    except InputError as error:
        st.warning(plain(error))
        return roles, str(error)
    doubts = [
        untyped_classes(cells, roles[role], classes, label_type)
        for role, cells in answers.items()
        if roles[role] != (results and results.label)
    ]
    if results and roles["label_column"] == results.label:
        doubts += final_edits(frame, results, several, bool(final)).doubts
    for doubt in filter(None, doubts):
        st.warning(plain(doubt))
    found = {role: classes_named(cells, roles[role], label_type) for role, cells in answers.items()}
    if results and results.label and roles["label_column"]:
        found["export"] = classes_named(frame[results.label], results.label, label_type)
    if not several and (
        example := next((cell for one in answers.values() for cell in one.head(2000) if ";" in cell), "")
    ):
        hint(f"“{example[:60]}” will be one class. If it means several, tick “A row can have several classes”.")
    named = set(map(class_key, classes))
    if not classes or roles["label_column"]:
        classes += [name for name in known if class_key(name) not in named]
    merge = _merge_field(classes, found)
    # A typed description replaces the earlier project's, however the class's name is spelt.
    spelling = class_key if merge else str
    listed = set(map(spelling, classes))
    pairs = (*known.items(), *described.items())
    said = {spelling(name): text for name, text in pairs if text and spelling(name) in listed}
    goal = {}
    try:
        columns = [found[name] for name in sorted(found, key=lambda role: role != "answer_key")]
        flags = [name.strip() for role in reversed(ROLES) if isinstance(roles[role], list) for name in roles[role]]
        names = class_names([*classes, *flags], columns, merge)
        if guesses and len(classes) < 2:
            names += guessed_classes(frame[guesses], names, unlabelled, label_type)
        label_type.check_classes(names, len(names))
        if finding and names:
            goal["find"] = _wanted_field(names, classes, [*columns, *(frame[name] for name in names_of(guesses))])
            names += [opposite(names[0])] * (len(names) == 1)
        # Until the user says whether a value such as NA is a class, the list would be a guess.
        if not undecided:
            show_classes({name: clean_description(said.get(spelling(name))) for name in names})
        if guesses and not roles["label_column"]:
            _warn_of_unused_labels(frame, names, [guesses, *names_of(roles["answer_key"])])
        if guesses and (unusable := check_guesses(frame[guesses], names, label_type)):
            hint(unusable)
    except InputError as error:
        st.warning(plain(error))
    labels = answers.get("label_column")
    if (
        labels is not None
        and not finding
        and (aim.needs_labels or ((labels.str.strip() != "").all() and not undecided))
    ):
        goal["_goal"] = "check"
    if aim.needs_labels and labels is None and guesses:
        question = (
            question or f"To measure how often a machine's guesses are right, choose “{GOALS['sort'].title}” above."
        )
    elif aim.needs_labels and labels is None:
        question = question or "Under “Labels I already have”, choose the column that you want checked."
    elif not (classes or found or guesses):
        question = question or "Type the class names, or choose a column that holds some labels."
    elif finding and not goal:
        question = question or "Type a name for the rows that you want to find."
    settings = {
        "classes": {name: said.get(spelling(name), "") for name in classes},
        "unlabelled": unlabelled,
        "merge_spellings": merge,
        "several": several,
        "guesses": guesses,
    }
    return roles | settings | goal | final, problem or question or unsaid or undecided


def _warn_of_unused_labels(frame: pd.DataFrame, classes: list[str], chosen: list[str]) -> None:
    keys = set(map(class_key, classes))
    for column, values in _possible(frame).items():
        held = {class_key(value) for value in set(values) if value.strip()}
        if column not in chosen and held and held <= keys:
            advice = "If they are people's labels, choose it above. Otherwise it counts as ordinary data."
            st.warning(plain(f"The column “{column}” also holds class names. {advice}"))
            return


def _wanted_field(names: list[str], typed: list[str], columns: list[pd.Series]) -> str:
    """The menu for the class to find. It defaults to the first typed class, or else the rarest in the columns."""
    if len(names) == 1:
        return names[0]
    counts = Counter[str]()
    for cells in columns:
        for spelling, count in cells.value_counts().items():
            counts[class_key(str(spelling))] += count
    first = names[0] if typed else min(names, key=lambda name: counts[class_key(name)])
    return st.selectbox("The class to find", names, names.index(first))


def _column_fields(
    frame: pd.DataFrame,
    results: ExportColumns | None,
    classes: list[str],
    key: str,
    aim: type[Goal],
    label_type: NamedLabelType,
    places: list[DeltaGenerator],
) -> tuple[dict[str, Any], str]:
    """The menus for the labels and the answer key, each in its own place.

    A column is preselected only if its name says that it holds labels, and it adds no class to the typed ones.
    """
    names = [name for name in frame if name not in (results or ())[1:]]
    exported = exported_labels(frame)
    likely = exported or likely_labels(
        {name: cells for name, cells in _possible(frame).items() if name in names}, classes
    )
    guesses: dict[str, str | None] = dict.fromkeys(ROLES, NONE)
    offer, values = "", []
    if likely:
        cells = (
            answers_in(frame, likely, (), classes, label_type, results) if results or not exported else frame[likely]
        )
        blanks = cells.str.strip().isin(["", *([] if exported else placeholders(cells, classes))])
        values = classes_named(cells[~blanks], likely, label_type).unique()[: MAX_CLASSES + 1].tolist()
        theirs, typed = set(map(class_key, values)), set(map(class_key, classes))
        # A column with no blanks is offered as labels to check, or as an answer key if the user has typed classes.
        labels = exported or blanks.any() or aim.needs_labels or (aim.asks_check_rows and not typed)
        offer = "" if len(values) > MAX_CLASSES else "label_column" if labels else "answer_key"
        named = exported or named_as_labels(likely)
        if offer and not exported and sounds_like_a_machine(likely) and theirs & typed:
            guesses[offer := "label_column"] = likely
        elif offer and named and (theirs <= typed or (offer == "label_column" and not typed)):
            guesses[offer] = likely
        # None makes the user answer the offer. An ordinary column of yes and no may match by chance, so it does not.
        elif offer and (exported or (theirs & typed and (named or labels))):
            guesses[offer] = None

    picked = st.session_state.setdefault(f"{key} picked", {})
    if likely in picked.values():
        guesses = dict.fromkeys(ROLES, NONE)
    options = [NONE, *[FLAGS] * label_type.several, *names]
    roles: dict[str, Any] = guesses | {role: name for role, name in picked.items() if name in options}
    for place, (role, (title, help)) in zip(places, ROLES.items(), strict=True):
        field = f"{key} {role}"
        st.session_state[field] = roles[role]
        place.selectbox(
            title,
            options,
            format_func=lambda name: {NONE: "None", FLAGS: "A 0/1 column for each class"}.get(name, name),
            placeholder="Choose",
            help=help,
            key=field,
            on_change=lambda role=role, field=field: picked.update({role: st.session_state[field] or NONE}),
        )
    undecided = None in roles.values()
    if roles["answer_key"] not in (None, NONE, FLAGS):
        hint(
            f"The column “{roles['answer_key']}” is the answer key: it is hidden while you label, and measures how "
            "often the model is right. You can change that under More settings."
        )

    def take_as_guesses() -> None:
        picked["label_column"], st.session_state[maker_key(key, str(likely))] = likely, MACHINE

    if offer and values and likely not in roles.values() and offer not in picked:
        with st.container(border=True, gap="xsmall"):
            listed = ", ".join(value[:30] for value in values[:5]) + "…" * (len(values) > 5)
            keyed = " If so, it can be the answer key, which is hidden while you label and measures the model."
            hint(
                f"The column “{likely}” holds {listed}. Are those the classes that you want?"
                + keyed * (offer == "answer_key")
            )
            with st.container(horizontal=True, gap="xsmall"):
                use = "Yes, keep these labels" if offer == "label_column" else "Yes, as the answer key"
                st.button(use, on_click=picked.update, args=({offer: likely},))
                if not exported:
                    st.button("Yes, but they are a machine's guesses", on_click=take_as_guesses)
                st.button("No, it is ordinary data", on_click=picked.update, args=({offer: NONE},))
    question = f"First answer the question above about the column “{likely}”." if undecided else ""
    for role in (role for role, name in roles.items() if name == FLAGS):
        title = f"{ROLES[role][0]}: choose the 0/1 columns. Each column's name becomes a class."
        flags = [name for name in flag_columns(frame) if name in names]
        typed_flags = [name for name in flags if class_key(name) in map(class_key, classes)]
        roles[role] = st.multiselect(title, names, typed_flags or flags, key=f"{key} {role} flags", wrap=True)
        question = question or "First choose the 0/1 columns that hold the classes." * (not roles[role])
    if set(names_of(roles["label_column"] or None)) & set(names_of(roles["answer_key"] or None)):
        question = "One column cannot be both the labels and the answer key. Set one of the two to None."
    return {role: name or None for role, name in roles.items()}, question


def _possible(frame: pd.DataFrame) -> dict[str, list[str]]:
    """Cached, because it reads every cell and the form reruns as the user types."""
    if st.session_state.get("upload possible labels", (None,))[0] is not frame:
        st.session_state["upload possible labels"] = frame, possible_labels(frame)
    return st.session_state["upload possible labels"][1]


def _placeholder_fields(counts: dict[str, int], key: str) -> tuple[list[str], str]:
    unlabelled, question = [], ""
    for name, count in counts.items():
        title = plain(f"What does “{name}” mean? It is in {counted(count, 'row')}.")
        answer = "The row has none of the classes" if name == EMPTY_LIST else "A class"
        meaning = st.radio(title, ["Not labelled yet", answer], None, key=f"{key} means {name}", horizontal=True)
        if meaning is None:
            question = f"First answer the question above about what “{name}” means."
        elif meaning != answer:
            unlabelled.append(name)
    return unlabelled, question


def _merge_field(classes: list[str], found: dict[str, pd.Series]) -> bool:
    cells = pd.concat([pd.Series(classes, dtype="str"), *found.values()])
    spellings = merge_spellings(cells) if cells.nunique() <= 5 * MAX_CLASSES else {}
    odd = [f"“{cell}” as “{usual}”" for cell, usual in spellings.items() if cell.strip() != usual]
    merge = not odd or st.checkbox("Treat names that differ only in capitals or spaces as one class", True)
    if odd and merge:
        hint(f"This reads {', '.join(odd[:10])}.")
    return merge
