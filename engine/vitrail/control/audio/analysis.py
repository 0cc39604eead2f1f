"""Turns samples into a Sound and a beat. The result does not depend on how they are cut up."""

import numpy as np

from vitrail.control.audio import spectrum
from vitrail.control.audio.beats import Tracker
from vitrail.control.audio.levels import Levels
from vitrail.control.audio.onsets import Onsets, Rises
from vitrail.control.audio.spectrum import HOP
from vitrail.show.conductor import Pulse
from vitrail.show.sound import FFT_BINS, WAVE_SAMPLES, Samples, Sound

# Shadertoy reads a Web Audio analyser at its defaults, once a frame. Three hops are a frame.
_TOY_SIZE, _TOY_HOPS, _TOY_KEPT, _TOY_DB = 2048, 3, 0.8, (-100, -30)
_TOY_WINDOW = np.blackman(_TOY_SIZE + 1)[:-1] / _TOY_SIZE
# Both textures are gained as if the loud parts had this RMS, as a mastered track's do.
_USUAL_RMS = 0.35
# Music falls by about 3 dB an octave, which ISF's editor makes up for too.
_TILT = np.sqrt(1 + spectrum.HZ / 150)


class Analyser:
    def __init__(self) -> None:
        self.levels = Levels()
        self.hops = 0
        self._rises, self._onsets, self._tracker = Rises(20), Onsets(), Tracker()
        self._samples = np.zeros((_TOY_SIZE, 2), np.float32)  # those kept, then those waiting
        self._power = np.zeros((2, FFT_BINS))
        self._toy = np.zeros(FFT_BINS)

    def add(self, block: Samples) -> list[tuple[float, Pulse]]:
        """Each new word on the beat, and when it was given, in seconds from the first sample."""
        if not np.abs(block).max(initial=0) < 16:
            block = np.nan_to_num(block).clip(-16, 16)
        samples = np.concatenate([self._samples, block])
        count = (len(samples) - _TOY_SIZE) // HOP
        self._samples = samples[count * HOP :]
        if not count:
            return []
        powers = spectrum.powers(samples[_TOY_SIZE - spectrum.SIZE + HOP :])
        self._power, power = powers[-1], powers.mean(axis=1)
        scales = []
        for hop, rms in enumerate(spectrum.band_rms(power).tolist(), 1):
            self.levels.add(rms)
            scales.append([self.levels.scale])
            if (self.hops + hop) % _TOY_HOPS == 0:
                self._smooth_toy(samples[hop * HOP : hop * HOP + _TOY_SIZE])
        fine = spectrum.fine_rms(power) * scales
        for rise in self._rises.add(fine).mean(axis=1).tolist():
            self._onsets.add(rise)
        self.hops += count
        return self._tracker.add(fine)

    def sound(self) -> Sound:
        gain = self._texture_gain
        wave = self._samples[_TOY_SIZE - WAVE_SAMPLES : _TOY_SIZE].T * np.float32(gain)
        decibels = 20 * np.log10(self._toy + 1e-9)
        low, high = _TOY_DB
        toy = [(decibels - low) * (255 / (high - low)), 128 * (1 + wave.mean(axis=0)[-FFT_BINS:])]
        return Sound(
            (*self.levels.bands, self._onsets.level),
            np.ascontiguousarray((wave.clip(-1, 1) + 1) / 2),
            np.tanh(np.sqrt(self._power) * _TILT * (gain / _USUAL_RMS)).astype(np.float32),
            np.array(toy).clip(0, 255).astype(np.uint8),
        )

    @property
    def _texture_gain(self) -> float:
        return float(self.levels.scale * _USUAL_RMS * 10 ** (self.levels.gain.trim_db / 20))

    def _smooth_toy(self, samples: Samples) -> None:
        mono = (samples[:, 0] + samples[:, 1]) * _TOY_WINDOW
        magnitudes = np.abs(np.fft.rfft(mono)[:FFT_BINS]) * (self._texture_gain / 2)
        self._toy = magnitudes + (self._toy - magnitudes) * _TOY_KEPT
