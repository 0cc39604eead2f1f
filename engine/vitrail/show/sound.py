"""What the stage knows of the audio input."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

WAVE_SAMPLES = 1024
FFT_BINS = 512


@dataclass(frozen=True, slots=True)
class Sound:
    """The defaults are silence."""

    # Level, bass, mid, high and onset, each 0..1. An onset is 1 when it is heard, then decays.
    bands: tuple[float, ...] = (0.0,) * 5
    # ISF's textures, a row for each channel.
    wave: NDArray[np.float32] = field(
        default_factory=lambda: np.full((2, WAVE_SAMPLES), 0.5, np.float32)
    )
    fft: NDArray[np.float32] = field(default_factory=lambda: np.zeros((2, FFT_BINS), np.float32))
    # Shadertoy's texture: the spectrum, then the wave.
    shadertoy: NDArray[np.uint8] = field(
        default_factory=lambda: np.repeat(np.array([[0], [128]], np.uint8), FFT_BINS, axis=1)
    )
