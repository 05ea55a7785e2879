"""What each of a project's charts shows now, in words. The pages and the HTML report share these."""

from active_labeller.reports.report import Report
from active_labeller.titles import title_of
from active_labeller.wording import counted, percent

# The model is called sure of a row when it gives its own guess at least this probability.
SURE = 0.7


def learning_curve(report: Report) -> str:
    if (curve := report.curve).empty:
        return "It will show how the share of rows with the right class grows as you label."
    last = curve.iloc[-1]
    now = "about " * bool(last["low"] < last["high"]) + percent(last["value"])
    return f"The share of rows that are right is now {now}. The band is its likely range."


def running_count(report: Report, random_order: bool = True) -> str:
    """For a goal that charts a running count. `random_order` says whether the chart draws that line too."""
    tally = report.goal.tally
    assert tally is not None
    if tally.waiting:
        return ""
    hits = int(tally.hits.sum())
    said = tally.caption.format(hits=f"{hits:,}", seen=counted(len(tally.hits), tally.unit))
    if tally.rows and random_order:
        said += " The dashed line shows how slowly you would have found those same rows in random order."
    return said


def state_vector(report: Report) -> str:
    if not (snapshots := report.moment.snapshots):
        return "It will show how sure the model is of some sample rows, after each label."
    # A small table fills the state vector by repeating its rows, and each must count once.
    rows = len(report.data.files[0].rows)
    first, last = (one.confidence[:rows] >= SURE for one in (snapshots[0], snapshots[-1]))
    now, before = int(last.sum()), int(first.sum())
    change = f", {'up' if now > before else 'down'} from {before}" * (now != before)
    caution = "A sure guess can still be wrong." if 2 * now > len(last) else "An unsure guess can still be right."
    caution = "A fall need not mean more mistakes." if now < before else caution
    return (
        f"The model is at least {SURE:.0%} sure of {now} of {counted(len(last), 'sample row')}{change}. "
        f"Paler means less sure. {caution}"
    )


def expert_weights(report: Report) -> str:
    experts = "Several strategies (experts)"
    if not (steps := report.expert_steps):
        return f"{experts} share the choice of rows. This will show how much say each has."
    weights, signed = steps[-1]["weights"], steps[-1].get("signed")
    shown = {name: f"{weight:+.2f}" if signed else f"{weight:.0%}" for name, weight in weights.items()}
    best = max(weights, key=weights.get)
    leaders = [name for name in shown if shown[name] == shown[best]]
    past = report.experts_retired
    if len(leaders) == len(shown):
        latest = f"They {'had' if past else 'have'} equal say"
    else:
        names, several = " and ".join(map(title_of, leaders)), len(leaders) > 1
        has = "had" if past else "have" if several else "has"
        latest = f"{names} {has} the most say ({shown[best]}{' each' * several})"
    if past:
        did = "scored the rows" if signed else "shared the choice of rows"
        said = f"Before the strategy was changed, {experts.lower()} {did}."
    else:
        said = f"{experts} {'score the rows' if signed else 'share the choice of rows'}."
    return f"{said} {latest}." + " Below 0, a high score counts against a row." * bool(signed)
