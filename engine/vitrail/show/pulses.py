"""Finds the steady pulse behind jittered times: taps, MIDI clocks, beats heard or sent."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# Two fits disagree when they are this many standard errors apart.
_DISAGREE = 3.5


class Line(NamedTuple):
    at: float  # when the last pulse was due
    period: float


def fit(counts: Sequence[float], times: Sequence[float], least: int, jitter_s: float) -> Line:
    """The line through as many of the latest pulses as keep one tempo, and `least` at least.

    A long stretch averages the jitter away and a short one follows a change, so the stretch is
    doubled for as long as the answer stays within the error of the shorter ones.
    """
    x, y = np.array(counts) - counts[-1], np.array(times) - times[-1]
    size = min(least, len(x))
    line = _line(x[-size:], y[-size:], jitter_s)
    if size < len(x):
        # Neighbouring intervals show the jitter whatever the tempo does.
        jitter_s = max(jitter_s, _middle(np.abs(np.diff(np.diff(y) / np.diff(x)))) / 1.65)
    low, high = -math.inf, math.inf
    while size < len(x):
        error = _DISAGREE * jitter_s * 2 / math.sqrt(size)
        low, high = max(low, line.at - error), min(high, line.at + error)
        size = min(2 * size, len(x))
        longer = _line(x[-size:], y[-size:], jitter_s)
        if not low <= longer.at <= high:
            break
        line = longer
    return Line(times[-1] + line.at, line.period)


def _line(x: NDArray[np.float64], y: NDArray[np.float64], jitter_s: float) -> Line:
    """Least squares in which stragglers count for little."""
    third = max(len(x) // 3, 1)
    period = _middle((y[third:] - y[:-third]) / (x[third:] - x[:-third]))
    at = _middle(y - period * x)
    for _ in range(2):
        misses = np.abs(y - at - period * x)
        weights = 1 / (1 + (misses / (4 * _middle(misses) + jitter_s)) ** 4)
        total = weights.sum()
        x_mean, y_mean = weights @ x / total, weights @ y / total
        spread = weights * (x - x_mean)
        period = float(spread @ y / (spread @ x))
        at = float(y_mean - period * x_mean)
    return Line(at, period)


def _middle(values: NDArray[np.float64]) -> float:
    return float(np.sort(values)[len(values) // 2])


class Beats:
    """Pulses that come once a beat. One may be missed or doubled, and the tempo may change."""

    _SHORTEST_S, _LONGEST_S = 0.12, 3.1

    def __init__(self, kept: int, jitter_s: float) -> None:
        self._kept, self._jitter_s = kept, jitter_s
        self._counts: list[float] = []
        self._times: list[float] = []
        self._period = 0.0
        self._skipped = False
        self.count = 0

    def add(self, at: float) -> Line | None:
        """Nothing for the first of a run, or for a bouncing button."""
        gap = at - self._times[-1] if self._times else math.inf
        if 0 <= gap < self._SHORTEST_S:
            return None
        beats = gap / self._period if self._period else 1.0
        skipped = abs(beats - 2) < 0.25 and not self._skipped and len(self._times) > 2
        self._skipped = skipped
        if not 0 < gap < self._LONGEST_S or (beats > 2.25 and len(self._times) > 2):
            keep = 0
        else:
            keep = self._kept - 1 if skipped or abs(beats - 1) < 0.25 else 1
        self.count += 2 if skipped else 1
        start = max(len(self._times) - keep, 0)
        self._counts, self._times = [*self._counts[start:], self.count], [*self._times[start:], at]
        line = fit(self._counts, self._times, 4, self._jitter_s) if keep else None
        self._period = line.period if line else 0.0
        return line
