"""What only the Projects page uses."""
