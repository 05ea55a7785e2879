"""Paths of picture files. Its features are given `Picture`s in place of the paths."""

from active_labeller.features.column import Column
from active_labeller.features.kinds.base import ColumnKind, Display
from active_labeller.features.kinds.sample import ColumnSample, distinct, share
from active_labeller.features.picture_vectors import SIDE, pixels
from active_labeller.features.pictures import ENDING, file_name
from active_labeller.features.smoothed import Smoothed

# The column that the reader makes of a folder's pictures.
FILE = "file"
ADDRESS = r"(?i)^([a-z][a-z0-9+.-]+://|data:)"
SUBFOLDER = Column("ignored", note="It names each picture's subfolder, which would give its class away.")
ADDRESSES = Column("ignored", note="It holds the web addresses of pictures, which are never fetched.")


def _guess(sample: ColumnSample) -> Column | None:
    if share(sample.values, ENDING.removesuffix("$") + r"([?#]\S*)?$") <= 0.9:
        return None
    if share(sample.values, ADDRESS) > 0.5:
        return ADDRESSES
    # A few names that repeat, such as those of icons, are categories.
    count, variety = distinct(sample.series)
    return Column("picture") if count > 20 or variety > 0.5 else None


PICTURE = ColumnKind(
    turn=2,
    guess=_guess,
    part=lambda series, column, room: Smoothed(series, pixels, room.cache),
    vectors=pixels,
    display=Display.PICTURE,
    caption=file_name,
    method=f"pixels at {SIDE} by {SIDE}",
)
