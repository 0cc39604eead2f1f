import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from tests.control.audio.patterns import RATE, stereo, tone, track
from vitrail.control.audio.analysis import Analyser
from vitrail.control.audio.levels import Gain

LEVEL, BASS, MID, HIGH, ONSET = range(5)
FRAME = RATE // 50


def hear(samples, analyser=None, frame=FRAME):
    """The bands after each frame."""
    analyser, rows = analyser or Analyser(), []
    for start in range(0, len(samples), frame):
        analyser.add(samples[start : start + frame])
        rows.append(analyser.sound().bands)
    return np.array(rows)


def last_sound(samples):
    analyser = Analyser()
    analyser.add(samples)
    return analyser.sound()


@pytest.fixture(scope="module")
def groove():
    samples = track("house", 1, bars=(3, 0, 0), bpm=120).samples
    return samples / np.abs(samples).max()


@pytest.mark.parametrize(("hz", "band"), [(40, BASS), (100, BASS), (800, MID), (8000, HIGH)])
def test_a_tone_is_in_its_own_band_and_is_one_onset(hz, band):
    rows = hear(tone(hz, 2))
    assert rows[-1, LEVEL] > 0.8 and rows[-1, band] > 0.8
    assert all(rows[-1, other] < 0.1 for other in {BASS, MID, HIGH} - {band})
    assert rows[0, ONSET] == 1 and rows[10:, ONSET].max() < 0.3


def test_a_quiet_feed_looks_like_a_loud_one(groove):
    loud, quiet = hear(groove), hear(groove * 10 ** (-30 / 20))
    assert loud[100:].max(axis=0).min() > 0.9
    assert np.abs(loud - quiet)[100:].mean() < 0.01


def test_a_breakdown_stays_quiet_and_a_turned_down_feed_recovers():
    analyser = Analyser()
    hear(tone(100, 5), analyser, RATE)
    levels = hear(tone(100, 75, peak=0.1), analyser, RATE)[:, LEVEL]
    assert levels[1:55].max() < 0.25
    assert levels[-1] > 0.9


def test_one_bang_does_not_set_the_gain():
    quiet = tone(100, 6, peak=0.05)
    samples = np.concatenate([quiet, tone(100, 0.05, peak=1), quiet])
    assert last_sound(samples).bands[LEVEL] > 0.9


def test_hiss_and_a_dc_offset_are_silence():
    sound = last_sound(stereo(np.random.default_rng(0).normal(0.02, 3e-4, 8 * RATE)))
    assert sound.bands == (0,) * 5
    assert (sound.wave == 0.5).all() and not sound.fft.any()
    assert not sound.shadertoy[0].any() and (sound.shadertoy[1] == 128).all()


@pytest.mark.parametrize(("gain", "level"), [(Gain(-6, -60), 0.5), (Gain(0, -20), 0)])
def test_trim_and_gate(gain, level):
    analyser = Analyser()
    analyser.levels.gain = gain
    assert hear(tone(800, 2, peak=0.1), analyser)[-1, LEVEL] == approx(level, abs=0.02)


def test_each_drum_is_one_onset_within_15_ms():
    song = track("hardcore", 3, bars=(4, 0, 0), bpm=160)
    full = hear(song.samples, frame=256)[:, ONSET] == 1
    found = (np.flatnonzero(full[1:] & ~full[:-1]) + 2) * 256 / RATE
    eighths = song.beats[0] + np.arange(32) * 30 / 160
    assert found[found > eighths[0]] - eighths == approx(0.0075, abs=0.0075)


def test_steady_noise_has_no_onsets():
    noise = stereo(np.random.default_rng(0).normal(0, 0.1, 5 * RATE))
    assert hear(noise)[50:, ONSET].max() < 0.1


def test_isf_textures_have_a_row_for_each_channel():
    samples = np.stack([tone(3000, 1)[:, 0], tone(750, 1)[:, 0]], axis=1)[: 180 * 256]
    sound = last_sound(samples)
    assert sound.fft.shape == (2, 512) and sound.wave.shape == (2, 1024)
    assert (sound.fft.argmax(axis=1) * RATE / 1024).tolist() == [3000, 750]
    assert sound.wave == approx((samples[-1024:].T + 1) / 2, abs=0.01)


def test_shadertoys_texture_follows_web_audios_analyser():
    """By its specification, a sine of peak A on a bin has the magnitude A x 0.42 / 2."""
    bin_hz = RATE / 2048
    samples = tone(20 * bin_hz, 3) + tone(300 * bin_hz, 3, peak=0.001)
    samples = samples[: 560 * 256]
    spectrum, wave = last_sound(samples).shadertoy.astype(float)
    assert spectrum[20] == 255 and spectrum[150] == 0
    assert spectrum[300] == approx((20 * np.log10(0.001 * 0.21) + 100) / 70 * 255, abs=2)
    assert wave == approx(128 * (1 + samples[-512:, 0]), abs=3)


@settings(max_examples=8)
@given(st.lists(st.integers(0, 5 * RATE), max_size=30))
def test_the_result_does_not_depend_on_the_blocks(groove, cuts):
    whole, cut = Analyser(), Analyser()
    pulses = [each for block in np.split(groove, sorted(cuts)) for each in cut.add(block)]
    assert pulses and pulses == whole.add(groove)
    assert {type(x) for _, pulse in pulses for x in pulse} <= {int, float}  # the autosave's JSON
    assert cut.sound().bands == whole.sound().bands
    assert (cut.sound().shadertoy == whole.sound().shadertoy).all()


def test_samples_that_are_not_numbers_leave_no_trace():
    bad = stereo(np.array([np.nan, np.inf, -np.inf, 1e30] * 100))
    sound = last_sound(np.concatenate([tone(800, 3), bad, tone(800, 6)]))
    assert sound.bands[MID] > 0.9 and np.isfinite(sound.fft).all()
