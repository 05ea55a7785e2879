"""The sample tables that ship with the app."""

from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).resolve().parents[2] / "sample_data"


class Sample(NamedTuple):
    file: str
    # The column with every row's true class.
    label: str
    summary: str
    embeddings: str | None = None
    # The class to find, and a description of it, if the sample is for finding rare rows.
    find: str | None = None
    sought: str = ""
    # The column that holds a machine's guesses, if there is one.
    guesses: str | None = None

    @property
    def path(self) -> Path:
        return FOLDER / self.file


SAMPLES = {
    "Bank questions": Sample(
        "bank_questions.csv",
        "intent",
        "Sort customers' questions into 20 topics. Downloads a 90 MB language model once.",
        "sentence-transformers/all-MiniLM-L6-v2",
    ),
    "Lost cards": Sample(
        "lost_cards.csv",
        "topic",
        "Find the 40 reports of a lost or stolen card among 2,000 questions to a bank.",
        find="lost or stolen card",
        sought="My card is lost, or someone has stolen it.",
    ),
    "Guessed topics": Sample(
        "guessed_topics.csv",
        "topic",
        "Another program has guessed each row's topic. See how often it is right, and do better.",
        guesses="model_guess",
    ),
    "SMS messages": Sample("sms_messages.csv", "kind", "Tell spam from ordinary messages. Try this one first."),
    "Digits": Sample("digits.zip", "digit", "Say which digit, from 0 to 9, each small handwritten picture shows."),
    "Penguins": Sample("penguins.csv", "species", "Tell three species apart by their beaks, flippers and islands."),
    "Breast cancer": Sample(
        "breast_cancer.csv", "diagnosis", "Tell benign tumours from malignant ones by 30 measurements."
    ),
    "Two moons": Sample(
        "moons.csv", "moon", "Separate two curved groups of made-up points. No straight line can do it."
    ),
}
# The samples by the job that they show, in the order of the first page.
JOBS = {
    "Sort texts": ("SMS messages", "Bank questions"),
    "Find rare rows": ("Lost cards",),
    "Start from a machine's guesses": ("Guessed topics",),
    "Sort rows of measurements": ("Penguins", "Breast cancer", "Two moons"),
    "Sort pictures": ("Digits",),
}
