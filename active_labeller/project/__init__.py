"""A labelling project that is saved in a file."""

from active_labeller.learning.data import CACHE_FOLDER
from active_labeller.learning.question import Question
from active_labeller.project.creation import clean_description, exported_labels, opposite
from active_labeller.project.embedding_job import EmbeddingJob
from active_labeller.project.open_project import OpenProject
from active_labeller.project.origin import Origin, find_origin
from alcore.view import View

# What the pages use.
__all__ = [
    "CACHE_FOLDER",
    "EmbeddingJob",
    "OpenProject",
    "Origin",
    "Question",
    "View",
    "clean_description",
    "exported_labels",
    "find_origin",
    "opposite",
]
