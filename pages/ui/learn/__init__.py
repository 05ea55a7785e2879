"""What only the Learn page uses."""
