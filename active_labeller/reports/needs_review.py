"""Says how many rows an export flags for review, and how right the others are."""

from active_labeller.wording import share_in_words
from alcore.estimation.unsure import FEWEST_CHECKS, Unsure


def in_words(unsure: Unsure, measured_on: str | None) -> str:
    """`measured_on` is None if the goal measures no accuracy."""
    flagged, rest, found = int(unsure.flagged.sum()), unsure.rest, unsure.accuracy
    said = f"{flagged:,} {'row needs' if flagged == 1 else 'rows need'} review." if flagged else "No row needs review."
    others = f"{'other ' * bool(flagged)}{rest:,} model-labelled row{'s' * (rest != 1)}"
    if not rest or not measured_on:
        return said
    if found:
        return (
            f"{said} Of the {others}, about {share_in_words(found)} are right: the model got "
            f"{round(found.value * found.rows):,} of the {found.rows:,} {measured_on}s that it is as sure of."
        )
    have = f"there {'is' if unsure.checks == 1 else 'are'} {unsure.checks or 'none'}"
    return (
        f"{said} The accuracy of the {others} is not measured: that takes {FEWEST_CHECKS} {measured_on}s that the "
        f"model is as sure of, and {have}."
    )
