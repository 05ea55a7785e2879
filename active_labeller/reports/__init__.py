"""What is shown and exported of a project."""

from active_labeller.learning.class_scores import f1_scores
from active_labeller.reports import browse, by_file, captions, explain, export, guesses, html_report, shares
from active_labeller.reports.card import card_data, face
from active_labeller.reports.rare_rows import RARE_SHARE, examples, rare_class
from active_labeller.reports.report import Report
from alcore.estimation.accuracy import RARE

# What the pages use.
__all__ = [
    "RARE",
    "RARE_SHARE",
    "Report",
    "browse",
    "by_file",
    "captions",
    "card_data",
    "examples",
    "explain",
    "export",
    "f1_scores",
    "face",
    "guesses",
    "html_report",
    "rare_class",
    "shares",
]
