"""The questions that follow the likeliest answers, so that the card can show one at the key press."""

from typing import NamedTuple

from active_labeller.learning.asking import changes_the_learner, next_question, state_after
from active_labeller.learning.question import Question
from active_labeller.project.project import Project, journal_of
from alcore.view import View

ANSWERS_AHEAD = 3


class Ahead(NamedTuple):
    # The answer that leads to the question, or None if any does, and the view in which it is asked.
    after: str | None
    question: Question
    view: View


def look_ahead(project: Project, question: Question) -> None:
    """Gets ready for the likeliest answers."""
    with (journal := journal_of(project)).held():
        if not (question.check or question.opinions) and question.label is None:
            journal.lookahead.start(journal.learner, _likeliest(project, question))


def questions_ahead(project: Project, question: Question) -> tuple[list[Ahead], bool]:
    """The next questions known by now, and whether more are to come.

    Call it while the project is held.
    """
    journal, after = journal_of(project), state_after(journal_of(project).state, question)
    following = next_question(journal.data, after, journal.learner)
    if question.opinions:
        # After the last disagreement, the next row depends on the answer.
        return [Ahead(None, following, journal.learner.view)] if following and following.opinions else [], False
    # Its twins drop out with a row, which may change whether a check row follows.
    has_duplicate = bool(journal.data.duplicates.has_duplicate[question.row]) and question.label is None
    if has_duplicate and question.check and changes_the_learner(journal.data, question.row):
        return [], False
    if following is None or question.check or question.label is not None or (following.check and not has_duplicate):
        # A check row or a verdict teaches nothing now, and a check row falls due whatever the answer.
        return [Ahead(None, following, journal.learner.view)] if following else [], False
    work = {label: journal.lookahead.finished(journal.learner, label) for label in _likeliest(project, question)}
    learners = {label: done.result()[0] for label, done in work.items() if done and not done.exception()}
    found = {label: next_question(journal.data, after, learner) for label, learner in learners.items()}
    return [
        Ahead(after.naming.of(label), one, learners[label].view) for label, one in found.items() if one
    ], None in work.values()


def _likeliest(project: Project, question: Question) -> list[int]:
    """The model's guess, and then the likeliest classes on their own."""
    state = journal_of(project).state
    classes = sorted(state.classes, key=lambda one: -question.probabilities.get(state.names[one], 0))
    guess = [one for one in classes if state.names[one] in question.likely]
    answers = [guess] * bool(guess) + [[one] for one in classes]
    return list(dict.fromkeys(map(state.label_type.label, answers)))[:ANSWERS_AHEAD]
