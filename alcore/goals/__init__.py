"""What the person is after, one file each."""
