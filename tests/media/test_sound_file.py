import av
import numpy as np
import pytest
from pytest import approx

from tests.control.audio.patterns import RATE, tone, write_wav
from vitrail.media.sound_file import read_blocks
from vitrail.problem import Problem


def read(path):
    return np.concatenate(list(read_blocks(path)))


@pytest.mark.parametrize("rate", [8000, 44_100, 48_000, 96_000])
def test_every_rate_keeps_its_pitch_and_its_timing(tmp_path, rate):
    samples = read(write_wav(tmp_path / "ночь 100%d.WAV", tone(440, 1, rate=rate), rate))
    assert samples.dtype == np.float32 and len(samples) == approx(RATE, abs=2)
    assert np.abs(samples[500:40_000] - tone(440, 1)[500:40_000]).max() < 0.002


@pytest.mark.parametrize("channels", [1, 6])
def test_any_layout_becomes_stereo(tmp_path, channels):
    samples = read(write_wav(tmp_path / "a.wav", tone(440, 0.1, 0.2)[:, [0] * channels]))
    assert samples.shape == (4800, 2) and (samples.max(axis=0) > 0.1).all()


def test_a_damaged_file_plays_as_far_as_it_can(tmp_path):
    path = tmp_path / "a.flac"
    with av.open(path, "w") as file:
        file.metadata["title"] = "Cafe"
        stream = file.add_stream("flac", RATE)
        frame = av.AudioFrame.from_ndarray(tone(440, 4).reshape(1, -1), "flt", "stereo")
        frame.sample_rate = RATE
        file.mux([*stream.encode(frame), *stream.encode(None)])
    data = path.read_bytes().replace(b"Cafe", "Café".encode("latin-1"))
    third = len(data) // 3
    path.write_bytes(data[:third] + bytes(300) + data[third + 300 : -1000])
    assert 3.5 * RATE < len(read(path)) < 4 * RATE


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), (b"", "no sound"), (b"version = 1\n" * 50, "no sound")],
)
def test_what_is_not_sound_is_named(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "a.mp3").write_bytes(content)
    with pytest.raises(Problem, match=rf"a\.mp3: .*{cause}"):
        read(tmp_path / "a.mp3")
