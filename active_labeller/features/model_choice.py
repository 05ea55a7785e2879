"""Which of a table's columns an embedding model is meant for: its text or its pictures."""

from collections.abc import Mapping

from active_labeller.features.column import Column
from active_labeller.features.embeddings import MODELS, PICTURE_MODEL, PICTURE_MODELS, offered
from active_labeller.features.kinds import picture_columns, text_columns
from alcore.errors import InputError

# One model, or one each for "text", for "picture" and for the classes' "names" among the pictures.
Models = str | Mapping[str, str | None] | None


def chosen_models(given: Models, columns: Mapping[str, Column]) -> tuple[str | None, ...]:
    """The models for the text, the pictures and the names."""
    has_text, has_pictures = bool(text_columns(columns)), bool(picture_columns(columns))
    if not isinstance(given, Mapping):
        for_pictures = given and (offered(str(given)) in PICTURE_MODELS or (has_pictures and not has_text))
        given = {"picture" if for_pictures else "text": given}
    if not set(given) <= {"text", "picture", "names"} or not all(isinstance(one, str | None) for one in given.values()):
        raise InputError('Give embeddings as a model\'s name or folder, or one each for "text", "picture" and "names".')
    text, picture, names = given.get("text"), given.get("picture"), given.get("names")
    if names and not picture:
        raise InputError(f'A model for "names" needs one for "picture" too, such as "{PICTURE_MODEL}".')
    if picture and not has_pictures:
        raise InputError(f'"{picture}" is a model for pictures, and the table has no column of pictures that is used.')
    if picture and offered(picture) in MODELS:
        raise InputError(f'"{picture}" is a model for text. For pictures, choose one such as "{PICTURE_MODEL}".')
    if text and offered(text) in PICTURE_MODELS:
        raise InputError(f'"{text}" is a model for pictures, and cannot read text.')
    return text, picture or None, names or None
