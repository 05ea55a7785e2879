"""Says how many rows an export flags for review, and how right the others are."""

from active_labeller.wording import percent, range_in_words
from alcore.estimation.unsure import FEWEST_CHECKS, Unsure


def in_words(unsure: Unsure, measured_on: str | None) -> str:
    """`measured_on` is None if the goal measures no accuracy."""
    flagged, rest, found = int(unsure.flagged.sum()), unsure.rest, unsure.accuracy
    said = f"{flagged:,} {'row needs' if flagged == 1 else 'rows need'} review." if flagged else "No row needs review."
    others = f"{'other ' * bool(flagged)}{rest:,} row{'s' * (rest != 1)} that the model guessed"
    if not rest or not measured_on:
        return said
    if found:
        return (
            f"{said} Of the {others}, about {percent(found.value)} are right (likely {range_in_words(found)}). That is "
            f"measured on the {found.rows:,} {measured_on}s with equally confident guesses, of which the model got "
            f"{round(found.value * found.rows):,} right."
        )
    have = f"there {'is' if unsure.checks == 1 else 'are'} {unsure.checks or 'none'}"
    return (
        f"{said} It is too early to say how many of the {others} are right. That needs {FEWEST_CHECKS} {measured_on}s "
        f"with equally confident guesses, and so far {have}."
    )
