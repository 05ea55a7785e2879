"""Scripts that put no spaces between words: Chinese, Japanese, Thai, Lao, Burmese and Khmer."""

import re
from itertools import pairwise

import pyarrow as pa
import pyarrow.compute as pc

from active_labeller.features.cells import rewritten

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"
_RUN = re.compile(f"[{UNSPACED}]+")
# Thai's and Lao's vowel and tone marks stay with the letter that they sit on.
_LETTER = re.compile(".[\u0e31\u0e34-\u0e3a\u0e47-\u0e4e\u0eb1\u0eb4-\u0ebc\u0ec8-\u0ecd]*")


def has_unspaced(cells: pa.Array) -> bool:
    return bool(pc.match_substring_regex(cells.filter(pc.invert(pc.string_is_ascii(cells))), _RUN.pattern).true_count)


def in_pairs(cells: pa.Array) -> pa.Array:
    """In such a script each letter, and each pair of neighbours, becomes a word, which needs no dictionary.

    >>> in_pairs(pa.array(["iPhone退款了", "café"])).to_pylist()
    ['iPhone 退 款 了 退款 款了 ', 'café']
    """

    def spaced(run: re.Match[str]) -> str:
        letters = _LETTER.findall(run[0])
        return " ".join(["", *letters, *map("".join, pairwise(letters)), ""])

    return rewritten(cells, lambda cell: _RUN.sub(spaced, cell))
