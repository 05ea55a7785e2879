"""How many rows each class has, as a small bar chart with the largest class first."""

import html
from collections.abc import Mapping
from pathlib import Path

import streamlit as st

from active_labeller.palette import class_colour
from active_labeller.reports import Report

# With more classes than this, the bars stand side by side, and their names are in a list that opens.
NAMED_CLASSES = 6
_STYLE = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
# A class's name, colour and number of rows.
Bar = tuple[str, str, int]


def labelled_counts(report: Report) -> None:
    total = f"<b>{report.labelled:,}</b> of {report.rows:,} rows labelled"
    class_bars(total, report.classes, report.counts, "class-counts")


def class_bars(total: str, classes: Mapping[int, str], counts: Mapping[str, int], test_id: str) -> None:
    """`total` is the chart's title, as HTML."""
    bars = [(html.escape(name), class_colour(label), int(counts.get(name, 0))) for label, name in classes.items()]
    bars.sort(key=lambda bar: -bar[2])
    chart = f"<span>{total}</span>{_named(bars)}" if len(bars) <= NAMED_CLASSES else _folded(total, bars)
    st.html(f'<div class="al-bars" data-testid="{test_id}">{chart}</div><style>{_STYLE}</style>')


def _named(bars: list[Bar], attributes: str = "") -> str:
    items = (
        f'<li title="{name}" style="{_size(colour, count, bars)}"><span>{name}</span> <b>{count:,}</b></li>'
        for name, colour, count in bars
    )
    letters = max((len(name) for name, *_ in bars), default=0)
    return f'<ul style="--letters:{letters}"{attributes}>{"".join(items)}</ul>'


def _folded(total: str, bars: list[Bar]) -> str:
    columns = (
        f'<i title="{name}: {count:,}" style="{_size(colour, count, bars)}"></i>' for name, colour, count in bars
    )
    used = sum(count > 0 for *_, count in bars)
    classes = f"{used} of {len(bars)}" if used < len(bars) else f"all {used}"
    names = _named(bars, ' tabindex="0" aria-label="Rows in each class"')
    return (
        f"<details><summary><span>{total}, in {classes} classes</span> <u>Show each class</u>"
        f'<span class="al-columns" aria-hidden="true">{"".join(columns)}</span></summary>{names}</details>'
    )


def _size(colour: str, count: int, bars: list[Bar]) -> str:
    return f"--colour:{colour};--size:{count / max(bars[0][2], 1):.1%}"
