"""Columns with nothing to learn from. The number and text kinds recognise most identifiers themselves."""

import re

from active_labeller.features.column import Column
from active_labeller.features.kinds.base import ColumnKind, Display
from active_labeller.features.kinds.sample import IDENTIFIER, ColumnSample, distinct, share

_HASH_NAME = re.compile(r"(?i:(^|[\W_])(hash|md5|sha-?\d+|checksum|digest))$|[a-z]Hash$")
_HASH = r"(?i)^\{?[0-9a-f]{8}(-?[0-9a-f]{4}){4,}\}?$"


def _guess(sample: ColumnSample) -> Column | None:
    series = sample.series
    if len(series) and not (series == series.iloc[0]).all():
        named = _HASH_NAME.search(sample.name) and share(sample.values, r"^\S{6,}$") > 0.9
        return IDENTIFIER if named or (share(sample.values, _HASH) > 0.9 and distinct(series)[1] > 0.5) else None
    if len(series) and str(series.iloc[0]).strip():
        return Column("ignored", note="Every row has the same value.")
    return Column("ignored", note="It is empty.")


IGNORED = ColumnKind(turn=0, guess=_guess, part=None, display=Display.MUTED)
