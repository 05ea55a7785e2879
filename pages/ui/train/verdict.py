"""Says how a trained policy did in its tests, against Random and Uncertainty."""

from typing import Literal

import pandas as pd

from alcore.training.schedule import PRESETS


def verdict(progress: pd.DataFrame, preset: str) -> tuple[Literal["success", "info", "warning"], str]:
    """The kind of message, and its text.

    The log does not say which of the best few versions was saved, so the text claims only what holds for them all.
    """
    tests = progress.dropna(subset="validation")
    finalists = tests["validation"].nsmallest(PRESETS[preset].finalists).round(1)
    best, worst = finalists.min(), finalists.max()
    random, uncertainty = tests[["random", "uncertainty"]].iloc[-1].round(1)
    needed = f"{best}" if best == worst else f"{best} to {worst}"
    figures = (
        f"Its best versions needed {needed} labels, against {random} for Random and {uncertainty} for Uncertainty."
    )
    retry = "Full training or more tables" if preset == "quick" else "more tables"
    advice = f"Use Uncertainty for now, or try again with {retry}."
    if best > random:
        return "warning", f"This policy did worse than Random in its tests. {figures} {advice}"
    if worst >= random:
        return "warning", f"This policy did about as well as Random in its tests. {figures} {advice}"
    check = "A small lead can be luck, so try it on Compare with another table."
    if worst >= uncertainty:
        rival = "but did worse than" if best > uncertainty else "and did about as well as"
        return "info", f"This policy beat Random in its tests, {rival} Uncertainty. {figures} {check}"
    return "success", f"This policy beat Random and Uncertainty in its tests. {figures} {check}"
