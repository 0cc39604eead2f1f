"""What the stage knows of the audio input."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from vitrail.param import number

RATE = 48_000  # every input is brought to this
WAVE_SAMPLES = 1024
FFT_BINS = 512

Samples = NDArray[np.float32]  # a row for each moment: left, right

# Under /audio. They suit one room's input, so a show does not save them.
FIELDS = {
    "trim": number(0, -24, 24, "Decibels added after the automatic gain."),
    "gate": number(-60, -90, -20, "Sound below this many dBFS counts as silence."),
}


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

    def faded(self, part: float) -> "Sound":
        """What is left when `part` of it remains."""
        silence = Sound()
        toy = silence.shadertoy + (self.shadertoy.astype(np.float32) - silence.shadertoy) * part
        return Sound(
            tuple(band * part for band in self.bands),
            silence.wave + (self.wave - silence.wave) * part,
            self.fft * part,
            toy.round().astype(np.uint8),
        )
