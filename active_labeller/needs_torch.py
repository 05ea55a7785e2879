"""Whether a Q-network can be trained here. PyTorch is not made for every computer."""

from importlib.util import find_spec

NO_TORCH = (
    "Training needs PyTorch, which is not installed. Install it with: pip install torch. It is not made for "
    "Intel Macs: there, train on another computer and add the policy file. Labelling, Compare, Learn and trained "
    "policies work without it."
)


def has_torch() -> bool:
    """Importing it to find out would take seconds."""
    return find_spec("torch") is not None
