"""The box for typing classes, the dialogs that fill it from a file or from groups of rows, and the classes' preview."""

import html
from collections.abc import Callable
from itertools import accumulate

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from active_labeller import InputError, read_table
from active_labeller.labels import (
    MAX_CLASSES,
    check_class_count,
    find_class,
    parse_classes,
    table_classes,
    write_classes,
)
from active_labeller.palette import class_colour
from active_labeller.wording import counted
from pages.ui.component import mount
from pages.ui.text import hint, plain, reported

# Shows the groups, and gives the chosen ones as classes once its button is pressed.
GroupPicker = Callable[[], dict[str, str]]
BOX = "upload classes"
# About three lines of classes are shown, so that a long list does not push the Start button out of sight.
SHOWN_CHARACTERS, CHIP_PADDING = 250, 4
SORTING = (
    "Class names, one on each line. A description after a colon is optional.",
    "billing: charges, refunds\ndelivery: late or lost parcels",
)
PICTURES = "cat\ndog", "cat"
FINDING = (
    "A name for those rows. After a colon, you can add words that they might contain.",
    "complaint: angry, broken, refund",
)
HELP = (
    "A class is a category that a row can belong to. You can also put all the names on one line, with commas between "
    'them. If a name has a colon or a comma in it, put it in quotes: "Re: hello". You can add more classes later.'
)


def class_box(groups: GroupPicker | None, finding: bool, pictures: bool) -> tuple[dict[str, str], str]:
    """The typed names with their descriptions, and an error message if they could not be read."""
    if f"{BOX} next" in st.session_state:
        st.session_state[BOX] = st.session_state.pop(f"{BOX} next")
    with st.container(key="class-box", gap="xxsmall"):
        title, example = FINDING if finding else SORTING
        example = PICTURES[finding] if pictures else example
        typed = st.text_area(title, height=104, placeholder=f"For example:\n{example}", help=HELP, key=BOX)
        mount("projects/live", key="live-box", data={"selector": ".st-key-class-box textarea"})
        with st.container(horizontal=True):
            from_file = st.button("Add classes from a file", type="tertiary", icon=":material/upload:")
            from_groups = groups and st.button(
                "No classes yet? See groups of similar rows", type="tertiary", icon=":material/category:"
            )
    if from_file:
        _file_dialog()
    elif groups and from_groups:
        _groups_dialog(groups)
    try:
        return parse_classes(typed), ""
    except InputError as error:
        st.warning(plain(error))
        return {}, str(error)


def show_classes(classes: dict[str, str]) -> None:
    chips = []
    for label, pair in enumerate(classes.items()):
        name, text = map(html.escape, pair)
        after = f'<small title="{text}">{text}</small>' if text else ""
        chips.append(f'<div><span style="border-color:{class_colour(label)}" title="{name}">{name}</span>{after}</div>')
    if classes:
        total = f"<b>{counted(len(classes), 'class')}:</b>"
        ends = accumulate(len(name) + len(text) + CHIP_PADDING for name, text in classes.items())
        fitting = max(1, sum(end <= SHOWN_CHARACTERS for end in ends))
        shown, rest = "".join(chips[:fitting]), chips[fitting:]
        more = f"<details><summary>and {len(rest):,} more</summary>{''.join(rest)}</details>" * bool(rest)
        attributes = 'class="al-chips" data-testid="classes" tabindex="0" role="group" aria-label="The classes"'
        st.html(f"<div {attributes}>{total}{shown}{more}</div>")


@st.dialog("Add classes from a file")
def _file_dialog() -> None:
    hint("The file needs one row for each class, with its name and, if you like, a description in the next column.")
    if file := st.file_uploader("A small table of classes"):
        with reported():
            _add(_read_classes(file))


@st.dialog("Groups of similar rows in your table", width="large")
def _groups_dialog(groups: GroupPicker) -> None:
    with reported():
        if classes := groups():
            _add(classes)


def _read_classes(file: UploadedFile) -> dict[str, str]:
    if file.name.lower().endswith((".txt", ".md")):
        lines = read_table(file, separator="", header=None, footer=0, quotes=False).frame.iloc[:, 0]
        classes = parse_classes("\n".join(lines))
    else:
        table = read_table(file, header=None, footer=0)
        if len(table.frame) > 10 * MAX_CLASSES:
            raise InputError(f"That file has {len(table.frame):,} rows. Choose one with a row for each class.")
        if table.doubts:
            raise InputError(f"{next(iter(table.doubts))} Or paste the classes into the box.")
        # JSON and Parquet keep their column names apart from the rows.
        header = [] if table.frame.columns[0] == "column_1" else [list(table.frame)]
        classes = table_classes([*header, *table.frame.to_numpy().tolist()])
    if not classes:
        raise InputError("That file has no class names in it. Choose one with a row for each class.")
    return classes


def _add(new: dict[str, str]) -> None:
    """Adds the classes after those in the box, and closes the dialog."""
    classes = parse_classes(st.session_state.get(BOX, ""))
    typed = dict(enumerate(classes))
    for name, text in new.items():
        name = name if (place := find_class(name, typed)) is None else typed[place]
        classes[name] = classes.get(name) or text
    check_class_count(len(classes))
    st.session_state[f"{BOX} next"] = write_classes(classes)
    st.rerun()
