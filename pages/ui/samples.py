"""The sample tables that ship with the app."""

from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).resolve().parents[2] / "sample_data"


class Sample(NamedTuple):
    file: str
    # The column with every row's class. It is the answer key, unless the labels are there to be checked.
    label: str
    summary: str
    embeddings: str | None = None
    # The class to find, and a description of it, if the sample is for finding rare rows.
    find: str | None = None
    sought: str = ""
    # The column that holds a machine's guesses, if there is one.
    guesses: str | None = None
    # Whether a row can have several classes.
    several: bool = False
    # Whether some labels are wrong on purpose, for the user to check.
    check: bool = False

    @property
    def path(self) -> Path:
        return FOLDER / self.file


# These give each row one true class, which Compare, Train and Classroom need.
SAMPLES = {
    "Bank questions": Sample(
        "bank_questions.csv",
        "intent",
        "Give each question one of 20 topics. Needs a 90 MB download.",
        "sentence-transformers/all-MiniLM-L6-v2",
    ),
    "Lost cards": Sample(
        "lost_cards.csv",
        "topic",
        "Find the 40 reports of a lost or stolen card in 2,000 messages.",
        find="lost or stolen card",
        sought="My card is lost, or someone has stolen it.",
    ),
    "Guessed topics": Sample(
        "guessed_topics.csv",
        "topic",
        "Another program has guessed the topics. Test it, and do better.",
        guesses="model_guess",
    ),
    "SMS messages": Sample("sms_messages.csv", "kind", "Tell spam from ordinary messages. Try this one first."),
    "Digits": Sample("digits.zip", "digit", "Say which handwritten digit each picture shows."),
    "Penguins": Sample("penguins.csv", "species", "Tell three species apart by their beaks and flippers."),
    "Breast cancer": Sample("breast_cancer.csv", "diagnosis", "Tell benign tumours from malignant ones."),
    "Two moons": Sample("moons.csv", "moon", "Tell two curved groups of made-up points apart."),
}
ALL_SAMPLES = SAMPLES | {
    "Customer comments": Sample(
        "customer_comments.csv", "topics", "Tick every topic that a comment mentions.", several=True
    ),
    "Penguin labels": Sample(
        "penguin_labels.csv", "species", "Find the 12 penguins that were given the wrong species.", check=True
    ),
}
# The samples by the job that they show, in the order of the first page.
JOBS = {
    "Sort texts": ("SMS messages", "Bank questions"),
    "Code a survey": ("Customer comments",),
    "Find rare rows": ("Lost cards",),
    "Start from a machine's guesses": ("Guessed topics",),
    "Sort rows of measurements": ("Penguins", "Breast cancer", "Two moons"),
    "Sort pictures": ("Digits",),
    "Check labels": ("Penguin labels",),
}
