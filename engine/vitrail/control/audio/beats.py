"""Finds the beat in onsets, as they come."""

from vitrail.control.audio.spectrum import Floats
from vitrail.show.conductor import Pulse


class Tracker:
    def add(self, rises: Floats) -> list[tuple[float, Pulse]]:
        return []
