"""Whether PyTorch is installed, which training needs. It is not available for every computer."""

from importlib.util import find_spec

NO_TORCH = (
    "Training needs PyTorch, which is not installed. Install it with: pip install torch. PyTorch is not available "
    "for Intel Macs, so on one of those, train on another computer and then add the policy file on the Train page. "
    "Labelling, Compare, Learn and trained policies all work without it."
)


def has_torch() -> bool:
    """Looks for it without importing it, which would take seconds."""
    return find_spec("torch") is not None
