"""Sources of the beat that arrive on a cable."""
