"""Whether the model does better or worse on the file that was added last than on the one before."""

from active_labeller.learning.moment import Moment
from active_labeller.wording import percent
from alcore.estimation.stopping import FIRST_LOOK

LEVEL = 0.05


def drift(moment: Moment) -> str:
    """A sentence if Fisher's exact test on the two files' check rows finds a difference, and otherwise nothing."""
    from scipy.stats import fisher_exact  # It takes a second to import.

    files = moment.data.files[-2:]
    old, new = (moment.grades_of([file]) for file in files)
    if old is None or new is None or min(len(old.truth), len(new.truth)) < FIRST_LOOK:
        return ""
    counts = [[one.right.sum(), (~one.right).sum()] for one in (old, new)]
    agrees = (new.right.mean() - old.right.mean()) * (new.export.value - old.export.value) > 0
    if not agrees or fisher_exact(counts).pvalue > LEVEL:
        return ""
    return (
        f"“{files[1].name}” looks different: {percent(new.export.value)} of its rows have the right class, against "
        f"{percent(old.export.value)} of “{files[0].name}”."
    )
