"""Vitrail: a real-time VJ engine."""
