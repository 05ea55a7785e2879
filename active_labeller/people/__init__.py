"""Second opinions: samples for colleagues, their answers, and how well all agree."""

from active_labeller.people.agreement import Agreement, Estimate, in_words
from active_labeller.people.opinion_import import REPLACE
from active_labeller.people.sample import MAX_ROWS

# What the pages use.
__all__ = ["MAX_ROWS", "REPLACE", "Agreement", "Estimate", "in_words"]
