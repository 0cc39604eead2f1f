"""Weighs every tempo and phase at once, by folding recent onsets over each beat length."""

import math

import numpy as np

from vitrail.control.audio.spectrum import HOP_S, Floats
from vitrail.show.pulses import Line

_PERIODS = 60 / np.geomspace(66, 200, 280)
_PHASES = 48
_MEMORY_S = 4.0
# Onsets between the beats count against a tempo: that tells it from half of itself.
_OFFBEAT = 0.25
_USUAL_BPM, _USUAL_OCTAVES = 135, 1.0
# Music repeats after 1, 2 and 4 beats: that tells a tempo from two thirds of itself.
_REPEATS, _REPEAT_WEIGHTS, _REPEAT_POWER = (1, 2, 4), (0.1, 0.3, 0.6), 1.5
_REPEAT_MEMORY_S = 8.0
_LAGS = math.ceil(4 * _PERIODS[0] / HOP_S) + 1
# What lies this near to a beat, in tempo and in phase, is the same beat.
_SAME_TEMPO, _SAME_PHASE = 0.02, 0.1


class Folding:
    def __init__(self, voices: int) -> None:
        self._history = np.zeros((voices, _LAGS - 1))
        self._usual = np.zeros((voices, 1))
        self._likeness = np.zeros(_LAGS)  # the autocorrelation, by lag in hops
        self._sums = np.zeros((len(_PERIODS), _PHASES))
        self._counts = np.zeros_like(self._sums)
        self._scores = np.zeros_like(self._sums)
        self._prior = np.exp(-0.5 * (np.log2(_PERIODS * _USUAL_BPM / 60) / _USUAL_OCTAVES) ** 2)
        self._now = 0.0
        self.mean = 0.0  # of recent onset strengths
        self.regularity = 0.0  # 1 if the music repeats exactly, near 0 for noise

    def add(self, voices: Floats, times: Floats) -> None:
        """`voices` holds onset strengths by range of pitch and by hop."""
        phases = (times / _PERIODS[:, None] * _PHASES).astype(np.intp) % _PHASES
        cells = (phases + _PHASES * np.arange(len(_PERIODS))[:, None]).ravel()
        kept, self._now = math.exp((self._now - times[-1]) / _MEMORY_S), float(times[-1])
        weights = np.tile(voices.sum(axis=0), len(_PERIODS))
        for table, each in ((self._sums, weights), (self._counts, None)):
            table *= kept
            table += np.bincount(cells, each, table.size).reshape(table.shape)
        folded = self._sums / (self._counts + 1e-3)
        self.mean = float(folded[0].mean())
        offbeat = _OFFBEAT * np.roll(folded, _PHASES // 2, axis=1) + (1 - _OFFBEAT) * self.mean
        self._scores = (folded - offbeat) * (self._prior * self._repeats(voices, kept))[:, None]

    def best(self) -> tuple[Line, float]:
        row, phase = divmod(int(self._scores.argmax()), _PHASES)
        period = float(_PERIODS[row])
        at = self._now - (self._now - (phase + 0.5) / _PHASES * period) % period
        return Line(at, period), float(self._scores[row, phase])

    def score(self, line: Line) -> float:
        """The best score of all that are the same beat as `line`."""
        rows = np.abs(_PERIODS / line.period - 1) < _SAME_TEMPO
        at = self._now - (self._now - line.at) % line.period
        apart = (np.arange(_PHASES) + 0.5) / _PHASES - at / _PERIODS[rows, None]
        return float(self._scores[rows][np.abs(apart - apart.round()) < _SAME_PHASE].max(initial=0))

    def _repeats(self, voices: Floats, kept: float) -> Floats:
        """For each tempo, 0 to 1: how well the music repeats in step with it."""
        self._usual += (voices.mean(axis=1, keepdims=True) - self._usual) * 0.1
        new = voices - self._usual
        history = np.concatenate([self._history, new], axis=1)
        self._history = history[:, 1 - _LAGS :]
        products = sum(np.correlate(*pair) for pair in zip(history, new, strict=True))
        self._likeness = self._likeness * kept ** (_MEMORY_S / _REPEAT_MEMORY_S) + np.flip(products)
        at_lags = np.interp(np.outer(_REPEATS, _PERIODS / HOP_S), np.arange(_LAGS), self._likeness)
        repeats: Floats = np.maximum(_REPEAT_WEIGHTS @ at_lags, 0)
        self.regularity = float(repeats.max() / (self._likeness[0] + 1e-12))
        return (repeats / (float(repeats.max()) + 1e-12)) ** _REPEAT_POWER
