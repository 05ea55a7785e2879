"""What only the Export page uses."""
