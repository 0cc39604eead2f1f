"""Tells when a new sound begins, without waiting to hear its peak."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vitrail.control.audio.spectrum import FINE_HZ, HOP_S, Floats

# A band has risen when it passes all that it was from 6 to 2 hops ago.
_FURTHEST, _NEAREST = 6, 2
_LEAST_RISE = 0.035
_ABOVE_USUAL = 2.5
_USUAL_KEPT = math.exp(-HOP_S / 0.3)
_APART_S = 0.08
# It stays at 1 for two frames, so that no frame can step over it.
_HOLD_S, _DECAY_S = 0.035, 0.1


class Rises:
    """How much each narrow band has just grown, on a scale between loudness and amplitude."""

    def __init__(self, knee: float) -> None:
        self._knee = knee  # the higher, the more a quiet band counts
        self._before = np.zeros((_FURTHEST, len(FINE_HZ)))

    def add(self, fine: Floats) -> Floats:
        """`fine` is by hop and band, after the automatic gain."""
        loudness = np.concatenate([self._before, np.log1p(fine * self._knee)])
        self._before = loudness[-_FURTHEST:]
        earlier = sliding_window_view(loudness[:-_NEAREST], _FURTHEST - _NEAREST + 1, axis=0)
        rises: Floats = np.maximum(loudness[_FURTHEST:] - earlier.max(axis=2), 0)
        return rises


class Onsets:
    def __init__(self) -> None:
        self._usual = 0.0
        self._since_s = math.inf

    def add(self, rise: float) -> None:
        self._since_s += HOP_S
        if rise > _LEAST_RISE + _ABOVE_USUAL * self._usual and self._since_s >= _APART_S:
            self._since_s = 0.0
        self._usual = rise + (self._usual - rise) * _USUAL_KEPT

    @property
    def level(self) -> float:
        level = math.exp(-max(self._since_s - _HOLD_S, 0) / _DECAY_S)
        return level if level > 1e-3 else 0.0
