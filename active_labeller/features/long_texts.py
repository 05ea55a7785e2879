"""How much of a long text is read, and the sentence that says so."""

from collections.abc import Iterable

import pandas as pd

from active_labeller.features.shared_causes import ColumnWarning, once_for_each_cause
from active_labeller.wording import counted

# Characters of each cell: for TF-IDF, and for the terms that a search reads.
MAX_CHARACTERS, MAX_SEARCHED = 5000, 10_000


def unread_ends(frame: pd.DataFrame, texts: Iterable[str]) -> list[str]:
    """A warning if any of these columns has texts that are too long to be read whole."""
    found = []
    for name in texts:
        if count := int((frame[name].str.len() > MAX_CHARACTERS).sum()):
            text = (
                f'The column "{name}" has {counted(count, "text")} of more than {MAX_CHARACTERS:,} characters. '
                f"The model reads only the first {MAX_CHARACTERS:,}, or at most {MAX_SEARCHED:,} when it is finding "
                "rows. If the rest matters, split the long texts into several rows."
            )
            found.append(ColumnWarning("long", name, text))
    return once_for_each_cause(found)
