"""What the row card shows, as plain data. The owner's page and a guest's paint the same card."""

from typing import Any

from active_labeller.labels.multilabel import NOTHING
from active_labeller.learning.question import SECOND, Question
from active_labeller.palette import class_colour
from active_labeller.reports.explain import marked_cells
from active_labeller.reports.report import Report
from alcore.view import View

OTHERS_HOLD_THE_REST = (
    "No row is free just now",
    "Other people are answering the last rows. If they stop, those rows will be offered again.",
)


def card_data(report: Report, question: Question | None, person: str | None = None, held: int = 0) -> dict[str, Any]:
    """`held` is how many rows are held for people."""
    descriptions, undo = report.descriptions, report.undo_state(person)
    return face(report, question) | {
        "version": report.version,
        "classes": [
            {"name": name, "colour": class_colour(label), "description": descriptions[name]}
            for label, name in report.classes.items()
        ],
        "nothing": NOTHING if report.several else None,
        "status": undo.status,
        "toUndo": undo.to_undo,
        "toRedo": undo.to_redo,
        "depth": undo.changes,
        "farewell": OTHERS_HOLD_THE_REST if held and question is None else report.farewell,
        "hasKey": report.has_answer_key,
    }


def face(report: Report, question: Question | None, view: View | None = None) -> dict[str, Any]:
    """What changes from row to row. `view` is that of a question ahead."""
    cells = marked_cells(report, question.row, view) if question else []
    if question and question.context and question.context.asker == SECOND:
        # The model has learned the first answer, and its marks would give that away.
        cells = [(name, ["".join(pieces)], *rest) for name, pieces, *rest in cells]
    probabilities = question.probabilities if question else {}
    return {
        "row": question.row if question else None,
        "number": question.number if question else report.questions_resolved,
        "check": bool(question and question.check),
        "reason": question.reason if question else "",
        "label": question and question.label,
        "suggestion": question and question.suggestion,
        "likely": question.likely if question and report.several else [],
        "opinions": list(question.opinions.items()) if question else [],
        # A disagreement starts from the row's label, so that Enter keeps that.
        "ticked": _disputed_classes(report, question) if question and question.opinions and report.several else [],
        "cells": cells,
        "probabilities": [probabilities.get(name) for name in report.classes.values()],
    }


def _disputed_classes(report: Report, question: Question) -> list[str]:
    label = report.label(question.row) or next(iter(question.opinions.values()))
    return [name.strip() for name in report.label_type.names_in(label)]
