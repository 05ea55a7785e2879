"""Warnings about columns that seem to hold numbers or dates, and will not be used as such."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from active_labeller.features.cells import cells_of, sample_of
from active_labeller.features.shared_causes import ColumnWarning, once_for_each_cause
from active_labeller.features.values import is_missing, to_numbers

_YEAR = r"(19|20)\d\d"
_DATE = rf"^(\pL+,? )?(\d\d?\W+(\d\d?|\pL+( \pL+){{0,2}})\W+{_YEAR}|{_YEAR}\D{{1,2}}\d\d?\D{{1,2}}\d\d?)(\D.{{0,24}})?$"
_AMOUNT = r"^(\pL{1,4}\.? |[^\pL\d]{1,3})?\d([\d,' ]*\.|[\d.' ]*,)\d\d?( ?\D{1,8})?$"


def unread_columns(frame: pd.DataFrame, kinds: Mapping[str, str]) -> list[str]:
    return once_for_each_cause(_by_column(frame, kinds))


def _by_column(frame: pd.DataFrame, kinds: Mapping[str, str]) -> Iterator[ColumnWarning]:
    for name, series in sample_of(frame, 2000).items():
        cells = pc.utf8_trim_whitespace(cells_of(series))
        if kinds[name] in ("number", "date"):
            errors = cells.filter(pc.starts_with(cells, "#"))
            if 2 * len(errors) > pc.not_equal(cells, "").true_count:
                text = f'The column "{name}" is mostly errors such as "{errors[0]}", which count as missing.'
                yield ColumnWarning("errors", name, f"{text} Correct them in the file.")
            continue
        values = cells.filter(~is_missing(cells))
        if kinds[name] in ("ignored", "picture", "vector") or len(values.unique()) <= max(5, min(len(values) / 4, 30)):
            continue
        numbers = np.isfinite(to_numbers(values, ".")) | np.isfinite(to_numbers(values, ","))
        dates, amounts = (np.asarray(pc.match_substring_regex(values, shape)) for shape in (_DATE, _AMOUNT))
        if numbers.all() and not amounts.any() and pc.utf8_is_digit(values).false_count == 0:
            continue  # codes
        what, form = ("dates", "2024-01-31") if dates.mean() > 0.5 else ("numbers", "1234.5, all in the same unit")
        if max(dates.mean(), (numbers | amounts).mean()) > 0.5:
            text = (
                f'The column "{name}" seems to hold {what}, but too many of its cells cannot be read, so it is used as '
                f"{'text' if kinds[name] == 'text' else 'categories'}. To use it as {what}, write them like {form}."
            )
            yield ColumnWarning(what, name, text)
