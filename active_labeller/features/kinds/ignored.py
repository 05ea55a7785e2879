"""Columns with nothing to learn from. Identifiers are told by the kinds that they resemble."""

from active_labeller.features.column import Column
from active_labeller.features.kinds.base import ColumnKind, Display
from active_labeller.features.kinds.sample import ColumnSample


def _guess(sample: ColumnSample) -> Column | None:
    series = sample.series
    if len(series) and not (series == series.iloc[0]).all():
        return None
    if len(series) and str(series.iloc[0]).strip():
        return Column("ignored", note="Every row has the same value.")
    return Column("ignored", note="It is empty.")


IGNORED = ColumnKind(turn=0, guess=_guess, part=None, display=Display.MUTED)
