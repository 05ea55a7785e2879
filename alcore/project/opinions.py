"""What each person first said of the rows that several have labelled."""

from alcore.project.state import ProjectState

# What the project's own labeller is called beside the others.
OWNER = "me"


def first_answers(state: ProjectState) -> dict[str, dict[int, int]]:
    return {OWNER: state.first_answers} | state.opinions if state.opinions else {}


def answers_to(state: ProjectState, row: int) -> dict[str, str]:
    return {name: state.naming.of(labels[row]) for name, labels in first_answers(state).items() if row in labels}


def disagreements(state: ProjectState) -> list[int]:
    said: dict[int, set[int]] = {}
    for labels in first_answers(state).values():
        for row, label in labels.items():
            said.setdefault(row, set()).add(label)
    return sorted(row for row, labels in said.items() if len(labels) > 1)


def open_disagreements(state: ProjectState) -> list[int]:
    """A label that has since been changed elsewhere is settled too."""
    unchanged = (row for row in disagreements(state) if state.labels.get(row) == state.first_answers.get(row))
    return [row for row in unchanged if row not in state.settled]
