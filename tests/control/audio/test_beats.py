import numpy as np
import pytest

from tests.control.audio.following import drawn_beats
from tests.control.audio.patterns import RATE, stereo, track, write_wav
from vitrail.control.audio.analysis import Analyser


def misses_s(folder, samples, beats):
    """For each true beat, the distance to its drawn one; they must pair off one to one."""
    drawn = drawn_beats(write_wav(folder / "track.wav", samples), len(samples) / RATE)
    drawn = drawn[(drawn > beats[0] - 0.1) & (drawn < beats[-1] + 0.1)]
    assert len(drawn) == len(beats)
    return np.abs(drawn - beats)


@pytest.mark.parametrize(
    ("style", "bpm", "breakdown"),
    [("hiphop", 92, "silence"), ("house", 124, "arpeggio"), ("hardcore", 178, "voice")],
)
def test_the_beat_is_found_and_held_through_sixteen_bars(tmp_path, style, bpm, breakdown):
    song = track(style, 100, (10, 16, 2), breakdown, bpm)
    assert misses_s(tmp_path, song.samples, song.beats[32:]).max() < 0.025


@pytest.mark.parametrize(("style", "bpm"), [("house", 125), ("house", 128), ("trance", 140)])
def test_it_follows_a_cut_to_another_track_within_six_bars(tmp_path, style, bpm):
    first = track("house", 102, (12, 0, 0), bpm=125)
    second = track(style, 104, (10, 0, 0), bpm=bpm)
    samples = np.concatenate([first.samples, second.samples])
    beats = second.beats[24:] + len(first.samples) / RATE
    assert misses_s(tmp_path, samples, beats).max() < 0.025


def test_it_follows_a_pitch_fader(tmp_path):
    """Four per cent in ten seconds."""
    song = track("house", 106, (16, 0, 0), bpm=124)
    now = np.arange(len(song.samples)) / RATE
    place = np.cumsum(np.interp(now, [12, 22], [1, 1.04]))
    samples = stereo(np.interp(place, now * RATE, song.samples[:, 0]))
    beats = np.interp(song.beats * RATE, place, now)
    assert misses_s(tmp_path, samples, beats[16:]).max() < 0.05


def test_noise_and_scattered_sounds_have_no_beat():
    random = np.random.default_rng(5)
    assert Analyser().add(stereo(random.normal(0, 0.1, 10 * RATE))) == []
    assert Analyser().add(track("house", 108, (0, 10, 0), "voice").samples) == []
