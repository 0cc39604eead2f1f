"""Synthesised dance music with known beats."""

import wave
from typing import NamedTuple

import numpy as np

RATE = 48_000


class Style(NamedTuple):
    """Each part is a row of sixteenths: x is loud, o is soft."""

    bpm: tuple[float, float]
    kick: str
    snare: str
    hat: str
    bass: str
    swing: float = 0.0


_FOUR, _BACKBEAT = "x...", "....x..."
STYLES = {
    "downtempo": Style((70, 84), "x......ox.x.....", _BACKBEAT, "x.o.", "x.......x.x....."),
    "hiphop": Style((84, 100), "x..o....o.x..o..", _BACKBEAT, "x.x.x.xo", "x.........x.....", 0.2),
    "disco": Style((104, 120), _FOUR, _BACKBEAT, "ooxo", "x.x."),
    "house": Style((118, 128), _FOUR, _BACKBEAT, "..x.", "..x...x..x.x..x.", 0.1),
    "breaks": Style((124, 140), "x.x.......xx....", "....x..o.o..x..o", "x.x.", "x..x......x....."),
    "trance": Style((132, 148), _FOUR, _BACKBEAT, "ooxo", ".xxx"),
    "hardcore": Style((155, 180), _FOUR, _BACKBEAT, "..x.", "..x."),
    "jungle": Style((164, 180), "x.........x.....", "....x..o....x...", "x.x.", "x.....x........."),
    "dembow": Style((88, 104), _FOUR, "...x..x.", "o.o.", "x..x..x."),
    "techno": Style((126, 150), _FOUR, "............o...", "oox.", ".ox."),
    "garage": Style((128, 138), "x......o..x.....", _BACKBEAT, "..xo", "x..x..x...x.....", 0.25),
    "electro": Style((110, 132), "x.....x...x..o..", _BACKBEAT, "xoxo", "x..x..x.x..x..x."),
}
# What plays while the drums and the bass rest.
BREAKDOWNS = ("silence", "pad", "arpeggio", "voice")


class Track(NamedTuple):
    samples: np.ndarray
    beats: np.ndarray
    breakdown: tuple[float, float]


def track(style, seed, bars=(12, 16, 8), breakdown="pad", bpm=None):
    """Some bars of the full groove, a breakdown, and the groove again."""
    style, random = STYLES[style], np.random.default_rng(seed)
    step_s = 15 / (bpm or random.uniform(*style.bpm))
    first_s, steps = random.uniform(0.1, 0.9), 16 * sum(bars)
    mix = np.zeros(round((first_s + steps * step_s + 4) * RATE), np.float32)
    sounds = _kit(random, step_s)
    root_hz = random.uniform(41, 62)

    def play(sound, step, loudness):
        late = style.swing * (step % 2) if isinstance(step, int) else 0
        start = round((first_s + (step + late) * step_s) * RATE)
        mix[start : start + len(sound)] += loudness * sound[: len(mix) - start]

    for step in range(steps):
        resting = bars[0] <= step // 16 < bars[0] + bars[1]
        if step % 16 == 0:
            chord_hz = root_hz * 2 ** (random.choice([0, 3, 5, 7]) / 12)
            sounds["bass"] = _note(chord_hz, 1.8 * step_s, 0.004, 5) * 0.35
            if not (resting and breakdown == "silence"):
                for ratio in (4, 4.76, 6):
                    play(_note(chord_hz * ratio, 18 * step_s, 0.4, 3), step, 0.05)
        for part, sound in sounds.items():
            row = getattr(style, part)
            if not resting and (mark := row[step % len(row)]) != ".":
                play(sound, step, random.uniform(0.85, 1) * (1 if mark == "x" else 0.45))
        if breakdown == "arpeggio" and step % 3 == 0:
            play(_note(chord_hz * random.choice([8, 12, 16]), 0.15, 0.002, 5), step, 0.12)
        if breakdown == "voice" and random.random() < 0.15:
            sung = _note(chord_hz * random.choice([5, 6, 8]), random.uniform(0.2, 0.6), 0.03, 8)
            play(sung, step + random.random(), 0.15)
    mix = mix[: round((first_s + steps * step_s) * RATE)]
    mix = np.tanh(mix + random.normal(0, 1e-4, len(mix))) * 10 ** random.uniform(-1.2, -0.1)
    rest = first_s + 16 * step_s * np.array([bars[0], bars[0] + bars[1]])
    beats = first_s + np.arange(steps // 4) * 4 * step_s
    return Track(stereo(mix), beats, tuple(rest))


def stereo(mono):
    return np.stack([mono, mono], axis=1).astype(np.float32)


def tone(hz, seconds, peak=0.5, rate=RATE):
    return stereo(peak * np.sin(2 * np.pi * hz * np.arange(round(seconds * rate)) / rate))


def write_wav(path, samples, rate=RATE):
    with wave.open(str(path), "wb") as file:
        file.setparams((samples.shape[1], 2, rate, 0, "NONE", ""))
        file.writeframes((samples.clip(-1, 1) * 32767).astype("<i2").tobytes())
    return path


def _kit(random, step_s):
    t = np.arange(RATE // 3) / RATE
    pitch = random.uniform(42, 60) + random.uniform(80, 220) * np.exp(-t / 0.02)
    kick = np.sin(2 * np.pi * np.cumsum(pitch) / RATE) * np.exp(-t / random.uniform(0.05, 0.12))
    kick += _noise(random, t, 1000, 5000, 0.003) * random.uniform(0, 0.15)
    snare = _noise(random, t, random.uniform(300, 900), 8000, random.uniform(0.03, 0.07)) * 0.2
    snare += np.sin(2 * np.pi * 190 * t) * np.exp(-t / 0.04) * random.uniform(0, 0.4)
    hat = _noise(random, t, 6000, 16000, random.uniform(0.1, 0.5) * step_s)
    fade = np.linspace(1, 0, len(t)) ** 0.5
    return {"kick": 0.8 * kick * fade, "snare": snare, "hat": hat * random.uniform(0.04, 0.14)}


def _noise(random, t, low_hz, high_hz, decay_s):
    spectrum = np.fft.rfft(random.normal(size=len(t)))
    hz = np.fft.rfftfreq(len(t), 1 / RATE)
    noise = np.fft.irfft(spectrum * ((hz > low_hz) & (hz < high_hz)))
    return noise / noise.std() * np.exp(-t / decay_s)


def _note(hz, seconds, attack_s, harmonics):
    t = np.arange(round(seconds * RATE), dtype=np.float32) / RATE
    turn = np.float32(2 * np.pi * hz) * t
    sound = sum(np.sin(turn * n) / n for n in range(1, harmonics + 1))
    return sound * np.minimum(t / attack_s, 1) * np.minimum(2 * (1 - t / seconds), 1)
