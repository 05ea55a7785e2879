"""What each of a project's charts shows now, in words. The pages and the HTML report share these."""

from active_labeller.reports.report import Report
from active_labeller.titles import title_of
from active_labeller.wording import counted, percent

# The model is called sure of a row when it gives its own guess at least this probability.
SURE = 0.7


def learning_curve(report: Report) -> str:
    if (curve := report.curve).empty:
        return "It will show how the share of rows with the right class grows as you label."
    first, last = curve.iloc[0], curve.iloc[-1]
    about = "about " * bool(last["low"] < last["high"])
    said = f"The share of rows with the right class{'es' * report.several} is now {about}{percent(last['value'])}"
    if first["labels"] < last["labels"]:
        change = _change(percent(first["value"]), percent(last["value"]))
        said += f", {change} at {counted(int(first['labels']), 'label')}"
    return f"{said}. The band is the range in which the true share probably lies."


def running_count(report: Report, random_order: bool = True) -> str:
    """For a goal that charts a running count. `random_order` says whether the chart draws that line too."""
    tally = report.goal.tally
    assert tally is not None
    if tally.waiting:
        return ""
    hits = int(tally.hits.sum())
    said = tally.caption.format(hits=f"{hits:,}", seen=counted(len(tally.hits), tally.unit))
    if tally.rows and random_order:
        said += f" The dashed line is the pace of reading in random order, if the table has only {hits:,} to find."
    return said


def state_vector(report: Report) -> str:
    if not (snapshots := report.moment.snapshots):
        return "It will show how sure the model is of some sample rows, after each label."
    # A small table fills the state vector by repeating its rows, and each must count once.
    rows = len(report.data.files[0].rows)
    first, last = (one.confidence[:rows] >= SURE for one in (snapshots[0], snapshots[-1]))
    said = f"The model is sure of {last.sum()} of {counted(len(last), 'sample row')}"
    if len(snapshots) > 1:
        said += f", {_change(str(first.sum()), str(last.sum()))} at first"
    return f"{said}. “Sure” means that it gives its guess a chance of {SURE:.0%} or more. Paler means less sure."


def expert_weights(report: Report) -> str:
    experts = "Several strategies (experts)"
    if not (steps := report.expert_steps):
        return f"{experts} share the choice of rows. This will show how much say each has."
    weights, signed = steps[-1]["weights"], steps[-1].get("signed")
    shown = {name: f"{weight:+.2f}" if signed else f"{weight:.0%}" for name, weight in weights.items()}
    best = max(weights, key=weights.get)
    leaders = [name for name in shown if shown[name] == shown[best]]
    if len(leaders) == len(shown):
        latest = "they had equal say"
    else:
        latest = (
            f"{' and '.join(map(title_of, leaders))} had the most say ({shown[best]}{' each' * (len(leaders) > 1)})"
        )
    if signed:
        return f"{experts} score the rows. Last time, {latest}. Below 0, a high score counts against a row."
    return f"{experts} propose rows. Last time, {latest}. A thicker band has more say."


def _change(before: str, now: str) -> str:
    """Compares two figures as they are printed, so that it never says "98%, up from 98%".

    >>> _change("9", "24"), _change("99.5%", "98%"), _change("98%", "98%")
    ('up from 9', 'down from 99.5%', 'the same as')
    """
    if before == now:
        return "the same as"
    return f"{'up' if float(now.rstrip('%')) > float(before.rstrip('%')) else 'down'} from {before}"
