"""Short-time spectra: 21 ms of sound, every 5 ms."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from vitrail.show.sound import FFT_BINS, RATE, Samples

Floats = NDArray[np.float64]

HOP = 256
HOP_S = HOP / RATE
SIZE = 2 * FFT_BINS
HZ = np.arange(FFT_BINS) * RATE / SIZE
_WINDOW = np.hanning(SIZE + 1)[:-1]
# Scaled so that the powers of all bins add up to the mean square of the sound.
_WINDOW *= np.sqrt(2 / SIZE / (_WINDOW @ _WINDOW))

_BAND_STARTS = np.searchsorted(HZ, [0, 200, 2500])
# Narrow bands, for finding onsets: single bins at first, then about three to the octave.
_FINE_STARTS = np.unique(np.geomspace(1, 260, 27).round().astype(np.intp))
FINE_HZ = HZ[_FINE_STARTS]


def powers(samples: Samples) -> Floats:
    """By hop, channel and bin, for each whole window in `samples`."""
    windows = sliding_window_view(samples, SIZE, axis=0)[::HOP]
    # An input's DC offset is not bass.
    spectra = np.fft.rfft((windows - windows.mean(axis=2, keepdims=True)) * _WINDOW)[..., :-1]
    power: Floats = spectra.real**2 + spectra.imag**2
    return power


def band_rms(power: Floats) -> Floats:
    """Level, bass, mid and high, from powers by hop and bin."""
    bands = np.add.reduceat(power, _BAND_STARTS, axis=1)
    rms: Floats = np.sqrt(np.concatenate([bands.sum(axis=1, keepdims=True), bands], axis=1))
    return rms


def fine_rms(power: Floats) -> Floats:
    rms: Floats = np.sqrt(np.add.reduceat(power, _FINE_STARTS, axis=1))
    return rms
