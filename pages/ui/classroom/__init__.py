"""What only the Class page uses."""
