"""The sample tables that ship with the app."""

from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).resolve().parents[2] / "sample_data"


class Sample(NamedTuple):
    file: str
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
        "Twenty topics, guessed from their names alone. Fetches a 90 MB model once.",
        "sentence-transformers/all-MiniLM-L6-v2",
    ),
    "Lost cards": Sample(
        "lost_cards.csv",
        "topic",
        "Find the 40 among 2,000 bank questions that report a lost or stolen card.",
        find="lost or stolen card",
        sought="My card is lost, or someone has stolen it.",
    ),
    "Guessed topics": Sample(
        "guessed_topics.csv",
        "topic",
        "A weak model has labelled every row. See how right it is, and improve on it.",
        guesses="model_guess",
    ),
    "SMS messages": Sample("sms_messages.csv", "kind", "Spam or not? Text that anyone can label."),
    "Digits": Sample("digits.zip", "digit", "Small pictures of handwritten digits. Needs no download."),
    "Penguins": Sample("penguins.csv", "species", "Three species, from beaks, flippers and islands."),
    "Breast cancer": Sample("breast_cancer.csv", "diagnosis", "Benign or malignant, from 30 measurements."),
    "Two moons": Sample("moons.csv", "moon", "Generated points that no straight line separates."),
}
