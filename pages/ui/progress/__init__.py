"""What only the Progress page uses."""
