"""Level, bass, mid and high, under an automatic gain and a gate."""

import math
from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

from vitrail.control.audio.spectrum import HOP_S
from vitrail.param import Value
from vitrail.show.sound import FIELDS

_RELEASE = math.exp(-HOP_S / 0.12)
_PEAK_RELEASE = math.exp(-HOP_S / 1.0)
_HOPS_A_SECOND = round(1 / HOP_S)
# Longer than a breakdown, which must go on looking quiet.
_MEMORY_S = 64
_FALL_A_SECOND = 0.8
# A band that the music hardly has is not raised to look like one that it does.
_LEAST_SHARE = (1.0, 0.2, 0.1, 0.03)
_KNEE = 2.0
_MOST_GAIN = 4.0  # full scale is at least this far above the gate


class Gain(NamedTuple):
    trim_db: float
    gate_db: float


def gain_of(values: Mapping[str, Value]) -> Gain:
    """What a show's values say."""
    return Gain(*(x.numbers(values.get(f"/audio/{n}", x.default))[0] for n, x in FIELDS.items()))


class Levels:
    def __init__(self) -> None:
        self.gain = gain_of({})
        self.bands = [0.0] * 4
        self.scale = 0.0  # times a sample, it gives 1 for the RMS of the loud parts
        self._peaks = [0.0] * 4
        self._loud = [0.0] * 4
        self._this_second, self._hops = [0.0] * 4, 0
        self._seconds: deque[list[float]] = deque(maxlen=_MEMORY_S)

    def add(self, rms: list[float]) -> None:
        gate, trim = 10 ** (self.gain.gate_db / 20), 10 ** (self.gain.trim_db / 20)
        self._peaks = [max(a, b * _PEAK_RELEASE) for a, b in zip(rms, self._peaks, strict=True)]
        opening = min(max((self._peaks[0] / gate - 1) / (_KNEE - 1), 0.0), 1.0)
        if rms[0] > gate:
            self._remember(rms)
        full = max(self._loud[0], self._peaks[0], gate * _MOST_GAIN)
        self.scale = opening / full
        for n, share in enumerate(_LEAST_SHARE):
            level = rms[n] * opening * trim / max(self._loud[n], self._peaks[n], full * share)
            left = self.bands[n] * _RELEASE
            self.bands[n] = max(min(level, 1.0), left if left > 1e-3 else 0.0)

    def _remember(self, rms: list[float]) -> None:
        self._this_second = list(map(max, rms, self._this_second))
        self._hops += 1
        if self._hops % _HOPS_A_SECOND == 0:
            self._seconds.append(self._this_second)
            self._this_second = [0.0] * 4
            for n, peaks in enumerate(zip(*self._seconds, strict=True)):
                # Not the very loudest, so that a pulled plug's bang does not set the gain.
                loud = sorted(peaks, reverse=True)[min(len(peaks) // 2, 2)]
                self._loud[n] = max(loud, self._loud[n] * _FALL_A_SECOND)
