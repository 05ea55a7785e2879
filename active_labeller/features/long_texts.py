"""How much of a long text is read, and the sentence that says so."""

from collections.abc import Iterable, Iterator

import pandas as pd

from active_labeller.wording import counted

# Characters of each cell: for TF-IDF, and for the terms that a search reads.
MAX_CHARACTERS, MAX_SEARCHED = 5000, 10_000


def unread_ends(frame: pd.DataFrame, texts: Iterable[str]) -> Iterator[str]:
    for name in texts:
        if count := int((frame[name].str.len() > MAX_CHARACTERS).sum()):
            yield (
                f'"{name}" has {counted(count, "text")} of more than {MAX_CHARACTERS:,} characters. The model reads '
                f"only that many of a text, or at most {MAX_SEARCHED:,} when it is finding rows. If the ends matter, "
                "split the long texts into several rows."
            )
