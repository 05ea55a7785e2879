"""What only the Classroom page uses."""
