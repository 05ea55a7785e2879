"""How people write classes and labels, in answers, in columns and in exports."""

from active_labeller.labels.answers import find_class
from active_labeller.labels.classes import (
    MAX_CLASSES,
    class_key,
    merge_spellings,
    parse_classes,
    placeholders,
    table_classes,
    write_classes,
)
from active_labeller.labels.export_columns import (
    CHANCE,
    DIFFERS,
    FINAL,
    LABELLED_SOURCES,
    REVIEW,
    ExportColumns,
    added_columns,
    added_to_an_export,
    exported_guesses,
    find_remains,
    find_results,
    indicator_columns,
    opinion_columns,
)
from active_labeller.labels.final_edits import final_edits
from active_labeller.labels.guess_cells import check_guesses, guessed_classes, sounds_like_a_machine
from active_labeller.labels.imported import (
    EMPTY_LIST,
    answers_in,
    check_class_count,
    class_names,
    classes_named,
    empty_lists,
    names_of,
    untyped_classes,
)
from active_labeller.labels.label_types import MULTI_LABEL, SINGLE_LABEL, NamedLabelType
from active_labeller.labels.likely_column import likely_labels, named_as_labels, possible_labels
from active_labeller.labels.multilabel import NOTHING, flag_columns, single_names, single_parts

# What the pages use.
__all__ = [
    "CHANCE",
    "DIFFERS",
    "EMPTY_LIST",
    "FINAL",
    "LABELLED_SOURCES",
    "MAX_CLASSES",
    "MULTI_LABEL",
    "NOTHING",
    "REVIEW",
    "SINGLE_LABEL",
    "ExportColumns",
    "NamedLabelType",
    "added_columns",
    "added_to_an_export",
    "answers_in",
    "check_class_count",
    "check_guesses",
    "class_key",
    "class_names",
    "classes_named",
    "empty_lists",
    "exported_guesses",
    "final_edits",
    "find_class",
    "find_remains",
    "find_results",
    "flag_columns",
    "guessed_classes",
    "indicator_columns",
    "likely_labels",
    "merge_spellings",
    "named_as_labels",
    "names_of",
    "opinion_columns",
    "parse_classes",
    "placeholders",
    "possible_labels",
    "single_names",
    "single_parts",
    "sounds_like_a_machine",
    "table_classes",
    "untyped_classes",
    "write_classes",
]
