"""What only the Label page uses."""
