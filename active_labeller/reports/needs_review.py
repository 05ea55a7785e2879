"""Says how many rows an export flags for review, and how right the others are."""

from active_labeller.wording import percent, range_in_words
from alcore.estimation.unsure import FEWEST_CHECKS, Unsure


def in_words(unsure: Unsure, measured_on: str | None, check_rows_left: int) -> str:
    """`measured_on` is None if the goal measures no accuracy."""
    flagged, rest, found = int(unsure.flagged.sum()), unsure.rest, unsure.accuracy
    said = f"{flagged:,} {'row needs' if flagged == 1 else 'rows need'} review." if flagged else "No row needs review."
    others = f"{'other ' * bool(flagged)}{rest:,} row{'s' * (rest != 1)} that the model guessed"
    if not rest or not measured_on:
        return said
    if found:
        return (
            f"{said} Of the {others}, about {percent(found.value)} are right (likely {range_in_words(found)}), judging "
            f"by {found.rows:,} {measured_on}s like them."
        )
    if unsure.checks + check_rows_left < FEWEST_CHECKS:
        return f"{said} The accuracy of the {others} is not measured."
    return (
        f"{said} It is too early to say how reliable the {others} are. That takes more {measured_on}s "
        "(random rows that test the model)."
    )
