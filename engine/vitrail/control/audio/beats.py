"""Finds the beat in onsets as they come, and holds it while the drums rest.

`Folding` proposes a beat. The tracker then times the onset at each of its beats and fits a line
through those times, which is exact enough to coast on. Only onsets about as strong as the groove's
own may move the line or replace it, so the pads and arpeggios of a breakdown do neither.
"""

import math
from collections import deque

import numpy as np

from vitrail.control.audio.folding import Folding
from vitrail.control.audio.onsets import Rises
from vitrail.control.audio.spectrum import FINE_HZ, HOP_S, Floats
from vitrail.show.conductor import Pulse
from vitrail.show.pulses import Line, fit

_STEP_HOPS = 32
_STEP_S = _STEP_HOPS * HOP_S
_KEPT_HOPS = round(6 / HOP_S)
# Kicks and snares mark the beat; hats often fall between.
_VOICE_STARTS, _WEIGHTS = np.searchsorted(FINE_HZ, [0, 150, 600, 5000]), (1.6, 1.0, 1.0, 0.3)
_KNEE = 3
_BLUR = np.hanning(9)[1:-1]
_LAG_S = 0.0145  # from a sound's start to the top of its rise
_FORGET_S = 120.0  # how long a groove is remembered, and its beat kept up without it

# Onsets count for less while the bass is below this part of what it has been.
_FULL_BASS, _LEAST_TRUST = 0.4, 0.15
_BASS_BANDS, _BASS_RELEASE_S = np.searchsorted(FINE_HZ, 100), 1.0

# A new beat must outscore the mean onset strength, a third of what the groove scored, and by a
# quarter the present beat. Then its lead over that is summed until it makes `_PROOF_S`.
_FIRST_S, _FIRST_REGULAR, _REGULAR = 2.0, 0.2, 0.1
_CLEAR, _AS_STRONG, _BETTER = 1.0, 0.3, 1.25
_MOST_LEAD, _PROOF_S = 1.5, 3.0
_SETTLED_BEATS = 48  # a younger beat gives way sooner
# A tempo that halves or doubles in mid-track looks worse than either of the two.
_BETTER_OCTAVE, _OCTAVE_BEATS = 3.0, 24

# An onset times a beat if it is this near, and has this part of the groove's strength.
_REACH_S, _ON_BEAT = 0.04, 0.5
_JITTER_S = 0.004
_BEATS_KEPT = 96


class Tracker:
    def __init__(self) -> None:
        self._rises = Rises(_KNEE)
        self._folding = Folding(len(_WEIGHTS))
        self._waiting = np.zeros((len(_BLUR) - 1, len(_WEIGHTS)))
        self._strengths = np.zeros(_KEPT_HOPS)
        self._times = (np.arange(-_KEPT_HOPS, 0) + 1 - len(_BLUR) // 2) * HOP_S - _LAG_S
        self._steps = 0
        self._bass = self._usual_bass = 0.0
        self._line: Line | None = None  # its `at` is the next beat to be timed
        self._count = 0
        self._timed: deque[tuple[int, float]] = deque(maxlen=_BEATS_KEPT)
        self._groove_score = self._groove_strength = 0.0
        self._beaten_s = 0.0

    def add(self, fine: Floats) -> list[tuple[float, Pulse]]:
        """Each new word on the beat, and when it was given."""
        rises = np.add.reduceat(self._rises.add(fine), _VOICE_STARTS, axis=1)
        self._waiting = np.concatenate([self._waiting, rises * _WEIGHTS * self._trust(fine)])
        pulses = []
        while len(self._waiting) >= (size := _STEP_HOPS + len(_BLUR) - 1):
            new = np.array([np.convolve(x, _BLUR, "valid") for x in self._waiting[:size].T])
            self._waiting = self._waiting[_STEP_HOPS:]
            self._strengths = np.concatenate([self._strengths[_STEP_HOPS:], new.sum(axis=0)])
            self._times += _STEP_S
            self._steps += 1
            self._folding.add(new, self._times[-_STEP_HOPS:])
            if self._steps * _STEP_S > _FIRST_S:
                self._choose()
            if self._time_beats() and (line := self._line):
                pulse = Pulse(self._count, line.at, 60 / line.period, good_for_s=2.0)
                pulses.append((self._steps * _STEP_S, pulse))
        return pulses

    def _trust(self, fine: Floats) -> list[list[float]]:
        trust = []
        for bass in fine[:, :_BASS_BANDS].sum(axis=1).tolist():
            self._bass = max(bass, self._bass * (1 - HOP_S / _BASS_RELEASE_S))
            follow_s = 2.0 if self._bass > self._usual_bass else _FORGET_S
            self._usual_bass += (self._bass - self._usual_bass) * HOP_S / follow_s
            part = self._bass / (_FULL_BASS * self._usual_bass + 1e-3)
            trust.append([max(min(part, 1.0), _LEAST_TRUST) if self._usual_bass > 0.1 else 1.0])
        return trust

    def _choose(self) -> None:
        best, score = self._folding.best()
        held = self._folding.score(self._line) if self._line else 0.0
        forget = math.exp(-_STEP_S / _FORGET_S)
        self._groove_strength *= forget
        self._groove_score *= forget
        self._groove_score += max(held - self._groove_score, 0) * _STEP_S / 4
        is_octave = self._line and abs(abs(math.log2(best.period / self._line.period)) - 1) < 0.05
        better = _BETTER_OCTAVE if is_octave and len(self._timed) > _OCTAVE_BEATS else _BETTER
        needed = max(better * held, _AS_STRONG * self._groove_score, _CLEAR * self._folding.mean)
        lead = min(score / (held + 1e-9) - 1, _MOST_LEAD)
        # A few stray sounds are often regular by chance.
        regular = _REGULAR if self._line else _FIRST_REGULAR + 1 / (self._steps * _STEP_S)
        is_ahead = score > needed + 0.05 and self._folding.regularity > regular
        self._beaten_s = self._beaten_s + _STEP_S * lead if is_ahead else 0.0
        if self._beaten_s > _PROOF_S * min(0.3 + len(self._timed) / _SETTLED_BEATS, 1):
            self._take_up(best, score)

    def _take_up(self, line: Line, score: float) -> None:
        """Starts afresh from the oldest beat still in memory."""
        back = math.floor((line.at - self._times[0] - _REACH_S) / line.period)
        beats = [line.at - n * line.period for n in range(back, -1, -1)]
        peaks = [self._peak(at) for at in beats[:-1]]
        self._groove_strength = float(np.quantile([strength for _, strength in peaks], 0.7))
        self._timed.clear()
        for at, strength in peaks:
            self._note(at, strength)
        self._line, self._groove_score, self._beaten_s = line, score, 0.0

    def _time_beats(self) -> bool:
        """Whether a beat has gone by."""
        before = self._count
        while (line := self._line) and line.at + _REACH_S < self._times[-1]:
            if self._note(*self._peak(line.at)) and len(self._timed) >= 4:
                counts, times = zip(*self._timed, strict=True)
                fitted = fit(counts, times, 8, _JITTER_S)
                line = fitted if 0.25 < fitted.period < 1 else line
            coasted = not self._timed or line.at - self._timed[-1][1] > _FORGET_S
            self._line = None if coasted else Line(line.at + line.period, line.period)
        return self._count > before

    def _note(self, at: float, strength: float) -> bool:
        self._count += 1
        if heard := strength > _ON_BEAT * self._groove_strength:
            self._timed.append((self._count, at))
            self._groove_strength += (strength - self._groove_strength) / 16
        return heard

    def _peak(self, near: float) -> tuple[float, float]:
        """The time and strength of the strongest onset within reach."""
        start, end = np.searchsorted(self._times, [near - _REACH_S, near + _REACH_S])
        top = int(start + self._strengths[start:end].argmax())
        if top in (start, end - 1):
            return near, 0.0
        before, here, after = self._strengths[top - 1 : top + 2].tolist()
        between = (after - before) / (2 * (2 * here - before - after))
        return float(self._times[top]) + between * HOP_S, here
