"""A project on one page of HTML that needs no network, and the shorter summary that a notebook shows."""

from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from html import escape
from pathlib import Path

import numpy as np
import pandas as pd

from active_labeller.atomic_files import save
from active_labeller.learning.class_scores import f1_scores
from active_labeller.people.agreement import Estimate, in_words
from active_labeller.people.disagreements import first_answers
from active_labeller.reports import by_file, captions, guesses, shares, svg_charts
from active_labeller.reports.methods import methods
from active_labeller.reports.report import Report
from active_labeller.titles import title_of
from active_labeller.wording import counted, listed, share_in_words
from alcore.errors import InputError
from alcore.estimation.accuracy import RARE

# Passed as the number of classes where a row can have several, so that the heatmap's scale starts at about 0.
MANY = 1000
_STYLE = """
:root { color-scheme: light dark }
body { font: 14px/1.45 system-ui, sans-serif; max-width: 62em; margin: 2em auto; padding: 0 1em }
body { overflow-wrap: anywhere }
h1 { font-size: 1.6em; margin: 0 } h2 { font-size: 1.1em; margin: 1.3em 0 .3em } p { margin: .3em 0 }
strong { font-size: 1.8em } small, figcaption { font-size: .88em; opacity: .8 }
table { border-collapse: collapse } tr { border-bottom: 1px solid #8884 }
th, td { padding: .15em 0 .15em 1.6em; text-align: right; white-space: nowrap }
th:first-child, td:first-child { padding-left: 0; text-align: left; white-space: normal; min-width: 9em }
th { white-space: normal; overflow-wrap: normal }
.charts { display: flex; flex-wrap: wrap; gap: 1em } figure { flex: 1 1 15em; max-width: 30em; margin: 0 }
.key { display: inline-block; margin-right: .6em }
@media print { body { font-size: 11px; margin: 0 } figure, tr { break-inside: avoid } }
"""


def page(report: Report, name: str, opinions: bool = False, by: str | None = None) -> str:
    """`opinions` adds what each person said of each row that several answered, and `by` splits the shares."""
    sections = SECTIONS + [("Each person's first answers", _first_answers)] * opinions
    if by is not None:
        sections.insert(SECTIONS.index(("Agreement", _agreement)), (f"Shares by {escape(by)}", partial(_split, by)))
    about = f"Data: {listed(report.file_names, 3)} · Goal: {report.goal.title} · {date.today().isoformat()}"
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(name)}</title><style>{_STYLE}</style></head><body><h1>{escape(name)}</h1>{_note(about)}\n"
        + "\n".join(f"<h2>{title}</h2>{body}" for title, section in sections if (body := section(report)))
        + "\n</body></html>\n"
    )


def save_page(report: Report, name: str, path: Path, opinions: bool, by: str | None) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The name {path.name!r} must end in .html.")
    save(page(report, name, opinions, by).encode(errors="replace"), path)


def summary_text(report: Report, name: str) -> str:
    counts = listed([f"{one} {count:,}" for one, count in report.counts.items()], 12)
    lines = [_progress(report), counts, " ".join(report.headline).removeprefix("– "), _advice(report)]
    return "\n  ".join([f"Project {name!r}", *filter(None, lines)])


def summary_html(report: Report, name: str) -> str:
    heading = f"<p><b>{escape(name)}</b> · {escape(_progress(report))}</p>"
    return f"<div>{heading}{_headline(report)}{_paragraph(_advice(report))}{_table(_by_class(report), 12)}</div>"


def _result(report: Report) -> str:
    said = [report.goal.remarks]
    if (found := report.accuracy) and report.grades and report.labelled < report.rows:
        said.append(f"Leaving out the labelled rows, {share_in_words(found)} of the model's guesses are right.")
    elif found:
        said.append(f"The model agrees with {share_in_words(found)} of {counted(found.rows, report.measured_on)}.")
    if report.has_model and report.labelled - report.accepted < report.rows:
        said.append(report.needs_review)
    return _headline(report) + "".join(map(_paragraph, said))


def _counts(report: Report) -> str:
    left = "guessed by the model" if report.has_model else "unlabelled"
    counts = report.evidence.ways | {left: report.rows - report.labelled}
    return _paragraph(f"{counted(report.rows, 'row')}: {', '.join(f'{n:,} {way}' for way, n in counts.items() if n)}.")


def _charts(report: Report) -> str:
    figures = [
        f"<figure>{svg}<figcaption><b>{title}.</b> {how}</figcaption></figure>" for title, svg, how in _drawn(report)
    ]
    return f'<div class="charts">{"".join(figures)}</div>' * bool(figures)


def _drawn(report: Report) -> Iterator[tuple[str, str, str]]:
    """Each chart that has something to show: its title, its SVG and, in HTML, how to read it."""
    if (tally := report.goal.tally) and not tally.waiting:
        yield (
            tally.title,
            svg_charts.running_count(tally.hits, tally.across),
            escape(captions.running_count(report, random_order=False)),
        )
    elif not report.curve.empty:
        how = captions.learning_curve(report) + " The dashed line is the target." * bool(report.target)
        yield "Learning curve", svg_charts.learning_curve(report.curve, report.target), how
    if len(set(report.steps)) > 1 and (classes := MANY if report.several else len(report.classes)) > 1:
        key = (
            dict(zip(report.classes.values(), (svg_charts.BLUE, svg_charts.ORANGE), strict=False))
            if classes == 2
            else {}
        )
        how = f"{captions.state_vector(report)} {_key(key)}"
        yield "State vector", svg_charts.state_heatmap(report.steps, report.states, classes), how
    if len(steps := report.expert_steps) > 1:
        svg, colours = svg_charts.expert_weights(steps)
        key = {title_of(name): colour for name, colour in colours.items()}
        yield "Expert weights", svg, f"{escape(captions.expert_weights(report))} {_key(key)}"


def _classes(report: Report) -> str:
    table, notes = _by_class(report), []
    if report.guesses and report.labelled < report.rows:
        table.insert(2, "guessed", _predicted_counts(report))
        notes.append(f"{shares.WARNING} So the estimated rows need not equal labelled plus guessed.")
    found = shares.shares(report)
    table["estimated share"] = [_share(*line) for line in found.to_numpy()]
    table["estimated rows"] = [_count(count) for count in (found["value"] * report.rows).round()]
    notes.append(shares.basis(report))
    if report.accuracy:
        micro, macro = f1_scores(report.class_report)
        notes.append(
            "Precision is how often the model is right when it guesses the class. Recall is the share of the class's "
            f"rows that it finds. F1 combines the two, from 0 (worst) to 1 (best). It is {micro:.2f} over all rows "
            f"(micro F1), and {macro:.2f} as an average of the classes (macro F1)."
        )
        if report.class_report["too_rare"].any():
            notes.append(f"* This class has fewer than {RARE} {report.measured_on}s, so its figures are only rough.")
    return _table(table) + "".join(map(_note, notes)) if len(table) else ""


def _share(value: float, low: float, high: float) -> str:
    return f"{value:.1%}" if low == high else f"{'' if np.isnan(value) else f'{value:.1%} '}({low:.1%} to {high:.1%})"


def _count(count: float) -> str:
    return "–" if np.isnan(count) else f"{count:,.0f}"


def _split(by: str, report: Report) -> str:
    lines = [
        [f"{group or '(blank)'} ({counted(rows, 'row')})", name, _share(value, low, high), _count(count)]
        for (group, name), value, low, high, rows, count in shares.shares_to_show(report, by).itertuples()
    ]
    note = _note(f"Each group's estimate uses only its own {report.goal.graded_row}s, so its range is wider.")
    return _table(pd.DataFrame(lines, columns=[by, "class", "share of the group", "rows"])) + note


def _guesses(report: Report) -> str:
    if report.guess_column is None:
        return ""
    confused = guesses.confusions(report)
    confused = confused.assign(rows=[f"{len(rows):,}" for rows in confused["rows"]])
    said = _paragraph(guesses.verdict(report)) + _paragraph(guesses.cell_notes(report))
    return said + _note("These are its mistakes among the labelled rows.") * bool(len(confused)) + _table(confused, 12)


def _files(report: Report) -> str:
    if len(report.file_names) < 2:
        return ""
    share_table = _table(by_file.share_table(report).reset_index(allow_duplicates=True))
    return (
        _table(by_file.accuracy_table(report))
        + _note("This is each class's share of each file, with its likely range.")
        + share_table
    )


def _agreement(report: Report) -> str:
    if (found := report.agreement) is None:
        return ""
    measure, table = "kappa" if found.kappa else "alpha", found.by_class
    cells = {"class": table.index, "agree": [f"{one:.0%}" for one in table["percent"]]}
    cells[measure] = [in_words(Estimate(*line)) for line in table.filter(like=measure).to_numpy()]
    return _paragraph(f"{found} {found.basis}") + _table(pd.DataFrame(cells))


def _first_answers(report: Report) -> str:
    people, name = first_answers(report.state), report.state.naming.of
    rows = sorted({row for labels in people.values() for row in labels})
    lines = [
        [f"{row + 1:,}", *(name(own[row]) if row in own else "" for own in people.values()), report.label(row) or ""]
        for row in rows
    ]
    return _table(pd.DataFrame(lines, columns=["row", *people, "label now"]))


def _methods(report: Report) -> str:
    return _paragraph(methods(report))


SECTIONS: list[tuple[str, Callable[[Report], str]]] = [
    ("Result", _result),
    ("Counts", _counts),
    ("Charts", _charts),
    ("Class by class", _classes),
    ("Imported guesses", _guesses),
    ("File by file", _files),
    ("Agreement", _agreement),
    ("Methods", _methods),
]


def _by_class(report: Report) -> pd.DataFrame:
    table = pd.DataFrame({"class": list(report.counts), "labelled": [f"{n:,}" for n in report.counts.values()]})
    if report.accuracy:
        scores = report.class_report
        table[f"{report.measured_on}s"] = [f"{n:,}{'*' * (n < RARE)}" for n in scores["rows"]]
        for name in ("precision", "recall"):
            table[name] = [
                "–" if pd.isna(one) else f"{one if one == 1 else min(one, 0.99):.0%}" for one in scores[name]
            ]
        table["F1"] = ["–" if pd.isna(one) else f"{one:.2f}" for one in scores["f1"]]
    return table


def _predicted_counts(report: Report) -> list[str]:
    assert report.guesses
    predicted = np.delete(report.guesses[0], np.fromiter(report.state.labels, int))
    return [f"{report.state.label_type.has(predicted, one).sum():,}" for one in report.classes]


def _progress(report: Report) -> str:
    return f"{report.goal.title}: {report.labelled:,} of {counted(report.rows, 'row')} labelled"


def _advice(report: Report) -> str:
    advice = report.advice
    return f"{advice.badge.capitalize()}. {advice.text} {advice.statement}".strip()


def _headline(report: Report) -> str:
    figure, detail = map(escape, report.headline)
    return f"<p>{detail}</p>" if figure == "–" else f"<p><strong>{figure}</strong> {detail}</p>"


def _table(cells: pd.DataFrame, most: int | None = None) -> str:
    def line(tag: str, texts: pd.Index | tuple[str, ...]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(text)}</{tag}>' for text in texts)}</tr>"

    rows = [line("td", row) for row in cells[:most].itertuples(index=False, name=None)]
    more = _note(f"And {len(cells) - len(rows):,} more.") * (len(rows) < len(cells))
    return f"<table>{line('th', cells.columns)}{''.join(rows)}</table>{more}" * bool(rows)


def _key(colours: dict[str, str]) -> str:
    keys = (
        f'<span class="key"><span style="color:{one}">■</span> {escape(name)}</span>' for name, one in colours.items()
    )
    return f"<br>{' '.join(keys)}" * bool(colours)


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>" * bool(text)


def _note(text: str) -> str:
    return f"<p><small>{escape(text)}</small></p>" * bool(text)
