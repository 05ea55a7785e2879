"""What a guest can do: the card's few events, on a team's project or on a student's own run.

Each row is sent with a signed ticket, and an event counts only for the row on its ticket. So a guest cannot reach any
other row, a repeated event is saved once, and an answer outlives a restart of the app.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from itsdangerous import BadData, URLSafeSerializer

from active_labeller import open_projects
from active_labeller.errors import ReplacedError, StaleError
from active_labeller.labels.answers import Answers
from active_labeller.learning.question import Context, Question
from active_labeller.project.open_project import OpenProject
from active_labeller.reports.card import card_data
from active_labeller.reports.report import Report
from active_labeller.sharing.classroom import BY_HAND, Classroom, Run, about_way
from active_labeller.sharing.invitations import TEAM, Guest, Invitation
from active_labeller.storage import home
from active_labeller.storage.events import Event, Undo
from active_labeller.wording import counted, encodable
from alcore.errors import InputError

ANSWERED_ELSEWHERE = "This was not saved: you had just done something else, perhaps in another tab."
NOT_STORED = "This was not saved: the computer that holds the project could not store it. Tell whoever invited you."


class Refusal(Exception):
    """An error whose message is safe to show to a guest."""

    def __init__(self, problem: str, status: int = 400) -> None:
        super().__init__(problem)
        self.status = status


class Desk:
    """Serves one member of a team."""

    def __init__(self, project: OpenProject, guest: Guest, key: str) -> None:
        if (name := project.member(guest.name)) is None:
            raise Refusal("That name is kept for the project's owner.", 403)
        self.project, self.name = project, name
        self._tickets = URLSafeSerializer(key, salt=guest.digest)
        self._outbox = f"card-{guest.digest[:16]}"

    @property
    def events(self) -> tuple[str, ...]:
        """Guests have no Redo, since any colleague's answer would cancel it. An undone row is shown again instead."""
        return "answer", "skip", "undo"

    def serve(self, message: dict[str, Any]) -> dict[str, Any]:
        receipt = {}
        with self.project.held():
            if message.get("do") == "event":
                receipt = {"id": _text(message, "id"), "error": self._apply(message)}
            elif message.get("do") not in ("show", "join"):
                raise Refusal("An invitation does not allow that.", 403)
            question, report = self._question(message), self.project.report()
            card = card_data(report, question, self.name, self.project.rows_held)
            card |= {"version": self._ticket(question), "receipt": receipt, "hasKey": False, "toRedo": ""}
            card |= {"name": self._outbox, "session": "guest", "ahead": [], "moreAhead": False}
            return self._page(report, card) | {"events": self.events}

    def _question(self, message: dict[str, Any]) -> Question | None:
        return self.project.ask(self.name)

    def _page(self, report: Report, card: dict[str, Any]) -> dict[str, Any]:
        if not self.project.rows_held:
            card["farewell"] = "No rows are left", "Thank you. All your answers are saved."
        own = f"You have done {counted(card['depth'], 'row')}."
        first = "Any percentages are the app's own guesses."
        own = first if not card["depth"] and card["row"] is not None else own
        return {
            "card": card,
            "progress": f"{own} In all, {report.labelled:,} of {report.rows:,} rows are labelled.",
        }

    def _ticket(self, question: Question | None) -> str:
        about = (question.row, question.check, question.label, question.context) if question else None
        return self._tickets.dumps([self.project.changes_made_by(self.name), about])

    def _apply(self, event: dict[str, Any]) -> str:
        """What to tell the guest, or nothing if it is saved."""
        kind, name = _text(event, "kind"), _text(event, "name") if event.get("kind") == "answer" else None
        try:
            number, about = self._tickets.loads(_text(event, "version"))
        except BadData as error:
            raise Refusal("That row was not sent to you.", 403) from error
        if kind not in self.events:
            raise Refusal("An invitation does not allow that.", 403)
        row, check, label, context = about or (None, False, None, None)
        if kind != "undo" and (row is None or event.get("row") != row):
            raise Refusal("That row was not sent to you.", 403)
        report = self.project.report()
        if name is not None and not (name.strip() and report.knows(name)):
            return "This was not saved: there is no such class. It may just have been renamed."
        if saved := self.project.saved_for(self.name, number):
            return "" if _is_repeat(report, saved, kind, row, name) else ANSWERED_ELSEWHERE
        # If the owner has put an older copy of the project back, the guest has made fewer changes than the ticket says.
        number = self.project.changes_made_by(self.name)
        context = context and Context(*context)
        try:
            self._save(kind, Question(row or 0, number, check, label=label, person=self.name, context=context), name)
        except StaleError as error:
            return str(error)
        except InputError:
            return NOT_STORED
        return ""

    def _save(self, kind: str, question: Question, name: str | None) -> None:
        match kind:
            case "undo":
                self.project.undo(self.name)
            case "key":
                self.project.answer_from_key(question)
            case _ if name is None:
                self.project.skip(question)
            case _:
                self.project.answer(question, name)


class StudentDesk(Desk):
    def __init__(self, run: Run, guest: Guest, key: str) -> None:
        super().__init__(run.project, guest, key)
        self._run, self._room = run, run.classroom

    @property
    def events(self) -> tuple[str, ...]:
        """A student who uses the answer key cannot undo, or they could look at classes without using up labels."""
        return ("key",) if self._room.plan.keyed or self._run.strategy == BY_HAND else super().events

    def _question(self, message: dict[str, Any]) -> Question | None:
        if self._run.labels >= self._room.plan.budget:
            return None
        if self._run.strategy == BY_HAND:
            return self._run.look_at(message.get("look"))
        # Once nothing else is left, a project asks the rows that it kept back. Here those are the test rows.
        return question if (question := super()._question(message)) and not question.check else None

    def _save(self, kind: str, question: Question, name: str | None) -> None:
        if self._run.strategy == BY_HAND:
            self._run.reveal(question.row)
        else:
            super()._save(kind, question, name)

    def _page(self, report: Report, card: dict[str, Any]) -> dict[str, Any]:
        run, budget, curve = self._run, self._room.plan.budget, self._run.curve()
        card["farewell"] = "You have finished", "Look at the lecturer's screen to see how the others did."
        progress = f"You have labelled {run.labels} of {counted(budget, 'row')}."
        progress += f" Your model is right on {curve[run.labels]:.0%} of the test rows." if run.labels in curve else ""
        progress += f" Your way of picking rows is “{about_way(run.strategy).title}”."
        page: dict[str, Any] = {"card": card, "progress": progress, "curve": [*curve.items()], "budget": budget}
        page["name"] = f"{self.name} ({run.title(hide_name=True)})"
        if "key" in self.events and run.labels:
            row = next(reversed(report.state.labels))
            page["revealed"] = f"Your last row was “{report.label(row)}”."
        return page | ({"map": run.points()} if run.strategy == BY_HAND else {})


class TeamVenue:
    def __init__(self, invitation: Invitation) -> None:
        self._project = _opened(invitation)
        self.welcome: dict[str, Any] = {"kind": invitation.kind, "title": invitation.target}

    @property
    def names(self) -> list[str]:
        return self._project.report().members

    def strategy_for(self, wish: object, others: Sequence[Guest]) -> str:
        return ""

    def next_number(self, invitation: Invitation) -> int:
        return len(invitation.guests) + 1

    def desk(self, guest: Guest, key: str) -> Desk:
        return Desk(self._project, guest, key)


class ClassVenue:
    def __init__(self, invitation: Invitation) -> None:
        self._room = Classroom.open(invitation.target)
        plan = self._room.plan
        ways = [[way, *about_way(way)[:2]] for way in plan.strategies if plan.students_choose]
        self.welcome: dict[str, Any] = {"kind": invitation.kind, "title": plan.title, "strategies": ways}

    @property
    def names(self) -> list[str]:
        return [run.name for run in self._room.runs]

    def strategy_for(self, wish: object, others: Sequence[Guest]) -> str:
        """The student's own choice, or else one that the fewest have."""
        plan, counts = self._room.plan, Counter(guest.strategy for guest in others if not guest.removed)
        if not plan.students_choose:
            return min(plan.strategies, key=counts.__getitem__)
        if wish not in plan.strategies:
            raise Refusal("Choose how your rows will be picked.")
        return str(wish)

    def next_number(self, invitation: Invitation) -> int:
        """An earlier invitation to this classroom may have left runs."""
        return 1 + max([0, *(guest.number for guest in invitation.guests), *(run.number for run in self._room.runs)])

    def desk(self, guest: Guest, key: str) -> Desk:
        return StudentDesk(self._room.run_of(guest.number, guest.name, guest.strategy), guest, key)


def venue_of(invitation: Invitation) -> TeamVenue | ClassVenue:
    return TeamVenue(invitation) if invitation.kind == TEAM else ClassVenue(invitation)


def _opened(invitation: Invitation) -> OpenProject:
    """The project that the owner's tabs have open too. Another one of the same name is not what was shared."""
    path = home.path_of(invitation.target)
    with open_projects.one_tab_at_a_time(path):
        if (project := open_projects.find(path)) is None:
            project = OpenProject.read(path)
            project.prepare(all(map(home.is_approved, project.embedding_models)), lambda *_: None)
            open_projects.embedding_job(project)
        open_projects.keep(project)
    if project.identity != invitation.identity:
        raise ReplacedError("The project that was shared is gone.")
    return project


def _is_repeat(report: Report, saved: Event, kind: str, row: int | None, name: str | None) -> bool:
    """Whether this is the event that was saved, sent again because its receipt was lost."""
    if kind == "undo":
        return saved.verb == Undo.verb
    if getattr(saved, "row", -1) != row:
        return False
    label = None if name is None else Answers(report.classes, report.state.naming).label(name)
    return kind == "key" or getattr(saved, "label", None) == label


def _text(message: dict[str, Any], name: str) -> str:
    if not isinstance(value := message.get(name), str) or encodable(value) != value:
        raise Refusal("The message could not be read.")
    return value
