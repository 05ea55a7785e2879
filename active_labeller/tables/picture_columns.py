"""Reads a table's columns of pictures, and warns about pictures and vectors that cannot be read."""

from collections.abc import Iterable, Iterator, Mapping

import pandas as pd

from active_labeller.features.cells import Progress
from active_labeller.features.column import Column
from active_labeller.features.kinds import picture_columns, used_columns
from active_labeller.features.kinds.picture import ADDRESSES
from active_labeller.features.kinds.vector import UNUSABLE, vector_problem
from active_labeller.features.matching import Matched
from active_labeller.features.pictures import NO_PICTURE
from active_labeller.features.shared_causes import ColumnWarning, once_for_each_cause
from active_labeller.tables.album import Album, in_words
from active_labeller.wording import counted
from alcore.errors import InputError

NOT_READ = Column("ignored", note="It names pictures, but none of them could be read.")
_REMEDY = "Say which folder holds them (pictures= in Python), or put them in one zip archive with the table."


def read_pictures(
    frame: pd.DataFrame, names: Iterable[str], album: Album | None, progress: Progress | None = None
) -> pd.DataFrame:
    """These columns, with a `Picture` for each path."""
    found = {name: album.pictures(frame[name].tolist(), progress) if album else NO_PICTURE for name in names}
    return pd.DataFrame(found, frame.index, dtype=object)


def with_pictures(frame: pd.DataFrame, pictures: pd.DataFrame) -> pd.DataFrame:
    """The table as the model reads it."""
    return frame.assign(**{name: pictures[name] for name in pictures}) if pictures.shape[1] else frame


def by_content(frame: pd.DataFrame, pictures: pd.DataFrame, blank_if_unread: bool = True) -> pd.DataFrame:
    """The table with checksums in place of paths, so that pictures are compared by content and not by name."""
    sums = {name: pd.Series([one.checksum for one in pictures[name]], frame.index, "str") for name in pictures}
    return frame.assign(**{name: one.where(blank_if_unread | (one != ""), frame[name]) for name, one in sums.items()})


def settled(frame: pd.DataFrame, columns: Mapping[str, Column], album: Album | None) -> dict[str, Column]:
    """A column of paths is ignored if none of them leads to a picture."""
    pictures = read_pictures(frame, picture_columns(columns), album)
    return dict(columns) | {name: NOT_READ for name in pictures if not any(pictures[name])}


def check_columns(frame: pd.DataFrame, columns: Mapping[str, Column], album: Album | None) -> list[str]:
    """Warnings about `settled` columns. It raises if the model would be left with nothing."""
    problems = unread_cells(frame, columns, album)
    if problems and not used_columns(columns):
        raise InputError(f"There is nothing to learn from. {problems[0]}")
    return problems


def unread_cells(frame: pd.DataFrame, columns: Mapping[str, Column], album: Album | None) -> list[str]:
    """Warnings about pictures and vectors. Raises InputError if a column's vectors differ in length."""
    return once_for_each_cause(warning for warning in _by_column(frame, columns, album) if warning.text)


def _by_column(frame: pd.DataFrame, columns: Mapping[str, Column], album: Album | None) -> Iterator[ColumnWarning]:
    for name, column in columns.items():
        if column.note in (*UNUSABLE, ADDRESSES.note):
            yield ColumnWarning(column.note, name, f'The column "{name}" is ignored. {column.note}')
        elif column.kind == "vector":
            yield ColumnWarning("vectors", name, vector_problem(frame[name]))
        elif column.kind == "picture" or column.note == NOT_READ.note:
            none_read = not any(read_pictures(frame, [name], album)[name])
            yield ColumnWarning(("pictures", none_read), name, _picture_problem(frame[name], album))
            if len(again := frame[name][frame[name].duplicated() & (frame[name] != "")]):
                text = (
                    f'In "{name}", {counted(len(again), "row")} will show the picture of an earlier row that has the '
                    f'same path, such as "{again.iloc[0][-120:]}". '
                    "If they are different pictures from different folders, add the folders to the paths."
                )
                yield ColumnWarning("repeated paths", name, text)


def matched_pictures(matched: Matched, columns: Mapping[str, Column], album: Album | None) -> pd.DataFrame:
    """For another file's rows. What could not be read is added to the warnings."""
    pictures = read_pictures(matched.frame, picture_columns(columns), album)
    for name in pictures:
        problem = _picture_problem(matched.frame[name].rename(matched.names[name]), album)
        if problem and not any(pictures[name]):
            raise InputError(problem)
        matched.warnings += filter(None, [problem])
    return pictures


def _picture_problem(cells: pd.Series, album: Album | None) -> str:
    names = [name for name in dict.fromkeys(cells.tolist()) if name.strip()]
    if names and album is None:
        return f'The column "{cells.name}" names pictures, which did not come with the table. {_REMEDY}'
    if not (problems := album.problems(names) if album else {}):
        return ""
    if len(problems) == len(names):
        example = in_words(dict([next(iter(problems.items()))]))
        return f'None of the pictures in "{cells.name}" could be read. For example, {example}. {_REMEDY}'
    count = counted(len(problems), "picture")
    return f'In "{cells.name}", {count} could not be read: {in_words(problems)}. Those rows are kept without one.'
