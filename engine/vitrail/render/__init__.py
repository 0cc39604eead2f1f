"""Programs, targets and the frame function."""
