"""Recordings and renders, as ffprobe and ffmpeg read them."""

import os
import resource
import signal
import subprocess
import sys
import wave
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from tests.media.footage import (
    SIZE,
    centres,
    decode,
    encode,
    ffmpeg,
    ffprobe,
    number_in,
    numbered,
    patches,
)
from tests.rig.live import playing
from tests.rig.netns import isolated
from tests.rig.wait import until
from vitrail import folders
from vitrail.cli import main
from vitrail.media import outlet, recorder
from vitrail.media.outlet import Heard, Recording
from vitrail.problem import Problem
from vitrail.render.capture import Capture
from vitrail.render.targets import BYTES, Format, Target
from vitrail.show.output import RECORD
from vitrail.show.sound import RATE

ON = {RECORD: True, "/output/canvas": SIZE}


def beeps(times_s, length_s):
    track = np.zeros((round(length_s * RATE), 2), np.float32)
    for each in times_s:
        track[round(each * RATE) :][:2400] = 0.8 * np.cos(np.arange(2400) * 0.13)[:, None]
    return track


def beeps_in(path):
    raw = ffmpeg("-i", path, "-af", "aresample=async=1:first_pts=0", "-ac", 1, "-f", "f32le", "-")
    loud = np.flatnonzero(np.abs(np.frombuffer(raw, np.float32)) > 0.4)
    return loud[np.diff(loud, prepend=-RATE) > 4800] / RATE


def frame_times(path):
    entries = ["-select_streams", "v", "-show_entries", "packet=pts_time", "-of", "csv=p=0"]
    listed = subprocess.check_output(["ffprobe", "-v", "error", *entries, path])
    return np.sort(np.array(listed.replace(b",", b"").split(), float))


def flashes_in(path):
    lit = decode(path)[:, 24, 32, 1] > 127
    return frame_times(path)[: len(lit)][np.diff(lit.astype(int), prepend=0) > 0]


class Rig:
    """A stage whose clock the test moves."""

    def __init__(self, gpu):
        self.gpu, self.now, self.status = gpu, 50.0, {}
        self.capture = Capture(gpu, self.status.__setitem__, lambda: self.now + 1000)

    def frame(self, pixels, values=ON):
        picture = Target(self.gpu.ctx, Format(pixels.shape[1::-1], BYTES))
        picture.texture.write(np.ascontiguousarray(pixels[::-1]))
        self.capture.frame(picture, self.now, values)
        picture.release()

    def start(self, pixels):
        until(lambda: self.frame(pixels) or "/status/record/file" in self.status)
        self.feed = self.capture.feeds[RECORD]
        return Path(self.status["/status/record/file"])

    def step(self, pixels, seconds=1 / 30):
        """As on a machine that is quick enough to drop nothing."""
        until(lambda: self.feed.readback.advance() or self.feed.readback.is_idle)
        self.now += seconds
        self.frame(pixels)


@pytest.fixture
def rig(gpu):
    rig = Rig(gpu)
    yield rig
    rig.capture.close()


@pytest.mark.parametrize("killed", [False, True])
def test_sound_and_picture_agree_within_a_frame(rig, killed):
    dark, light = (np.full((48, 64, 4), level, np.uint8) for level in (0, 255))
    path, start = rig.start(dark), rig.now
    moments = [0.5, 1.5, 2.6]
    # The input starts late, comes 50 ms behind the picture, and drops out for a while.
    track, heard = beeps(moments, 5), 4800
    for n in range(1, 130):
        rig.step(light if any(0 <= n - each * 30 + 0.01 < 3 for each in moments) else dark)
        while heard + 512 < (n / 30 - 0.05) * RATE:
            if not 2 < heard / RATE < 2.3:
                rig.capture.hear(track[heard : heard + 512], RATE, 1000 + start + heard / RATE)
            heard += 512
    if killed:
        until(lambda: path.read_bytes().count(b"moof") > 6)
        rig.feed.outlet.process.send_signal(signal.SIGKILL)
    rig.capture.close()
    streams = ffprobe(path)
    assert (streams["video"]["codec_name"], streams["audio"]["codec_name"]) == ("h264", "aac")
    assert killed or streams["video"]["nb_read_frames"] == "130"
    assert flashes_in(path) == pytest.approx(moments, abs=0.002)
    assert beeps_in(path) == pytest.approx(moments, abs=0.002)
    assert ("crashed" in rig.status["/status/record/error"]) == killed


def test_a_sound_cards_drift_is_taken_out(tmp_path):
    """Its clock runs 0.1% fast, which is ten times a real one's error."""
    sink, moments = recorder.Recorder(Recording(tmp_path, SIZE, 10)), np.array([1.0, 19.0])
    track = beeps(moments * 1.001, 20)
    sink.show(patches().copy(), 0)
    for first in range(0, len(track), 1024):
        sink.hear(Heard(track[first : first + 1024], RATE, first / RATE / 1.001))
    sink.close()
    assert beeps_in(sink.name) == pytest.approx(moments, abs=0.005)


def test_colours_hold_through_any_change_of_canvas(rig):
    path = rig.start(patches())
    for size in ((32, 24), (128, 96), (64, 24)):
        rig.step(patches(size))
    rig.capture.close()
    *whole, letterboxed = decode(path)
    for frame in (*whole, letterboxed[12:36]):
        assert np.abs(centres(frame) - centres(patches())).max() <= (6 if len(frame) == 48 else 12)
    assert letterboxed[:8, :, :3].max() <= 6


def test_a_stuck_encoder_costs_counted_frames_and_no_wait(rig):
    large = np.kron(numbered(40), np.ones((1, 10, 10, 1), np.uint8))
    path = rig.start(large[0])
    os.kill(rig.feed.outlet.process.pid, signal.SIGSTOP)
    for pixels in large[1:30]:
        rig.now += 1 / 30
        rig.frame(pixels)
    os.kill(rig.feed.outlet.process.pid, signal.SIGCONT)
    for pixels in large[30:]:
        rig.step(pixels)
    rig.capture.close()
    numbers = [number_in(each) for each in decode(path)]
    assert 20 < rig.status["/status/record/dropped"] == 40 - len(numbers)
    assert frame_times(path) * 30 == pytest.approx(numbers, abs=0.01)


def test_an_encoder_that_never_finishes_is_ended(rig, monkeypatch):
    monkeypatch.setattr(outlet, "FINISHING_S", 0.1)
    rig.start(patches())
    os.kill(rig.feed.outlet.process.pid, signal.SIGSTOP)
    until(lambda: rig.frame(patches(), {}) or rig.status["/status/record/error"], "its end")
    assert rig.feed.outlet.process.returncode == -signal.SIGKILL


def test_a_disk_that_refuses_ends_only_the_recording(rig, caplog):
    noise = np.random.default_rng(1).integers(0, 255, (9, 48, 64, 4), np.uint8)
    path = rig.start(noise[0])
    resource.prlimit(rig.feed.outlet.process.pid, resource.RLIMIT_FSIZE, (200_000,) * 2)

    def has_stopped():
        rig.now += 1 / 30
        rig.frame(noise[round(rig.now * 30) % 9])
        return rig.status["/status/record/error"]

    assert path.name in until(has_stopped)
    assert "Recording has stopped" in caplog.text
    assert int(ffprobe(path)["video"]["nb_read_frames"]) > 10
    rig.frame(noise[0])
    assert not rig.capture.feeds


def test_room_is_left_and_no_file_is_overwritten(tmp_path, monkeypatch):
    for second in range(30):
        moment = datetime.now() + timedelta(seconds=second)
        (tmp_path / moment.strftime("%Y-%m-%d %H.%M.%S.mp4")).write_text("mine")
    sink = recorder.Recorder(Recording(tmp_path, SIZE, 30))
    sink.show(patches().copy(), 0)
    monkeypatch.setattr(recorder, "RESERVE_BYTES", 2**60)
    with pytest.raises(Problem, match="the disk has less than"):
        sink.show(patches().copy(), 1)
    sink.close()
    assert sink.name.endswith(" (2).mp4")
    assert ffprobe(sink.name)["video"]["nb_read_frames"] == "1"
    assert sum(each.read_bytes() == b"mine" for each in tmp_path.iterdir()) == 30


def write_wav(path, track):
    with wave.open(str(path), "wb") as file:
        file.setparams((2, 2, RATE, 0, "NONE", ""))
        file.writeframes((track * 32767).astype("<i2").tobytes())
    return path


def test_a_real_show_records_its_clip_and_input_and_survives_a_power_cut(tmp_path):
    clip = encode(tmp_path / "count.mp4", numbered(200))
    track = write_wav(tmp_path / "in.wav", beeps(np.arange(0, 20, 0.5), 20))
    settings = ["--set", "/master/flash_guard=off", "--set", "/output/flip_x=on", "--audio", track]
    with playing(clip, "--headless", "--size", "64x48", "--fps", 30, *settings) as show:
        show.send("/record/on", 1)
        path = Path(until(lambda: show.get("/status/record/file")))
        until(lambda: path.read_bytes().count(b"moof") > 4)
        assert path.parent.parent == folders.documents()
        assert show.get("/show/unsaved") in (False, None)
    steps = np.diff([number_in(each) for each in decode(path)]) % 200
    assert np.median(steps) == 1
    assert np.median(np.diff(beeps_in(path))) == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize(("name", "size"), [("out.mp4", SIZE), ("OUT.MOV", (65, 49))])
def test_render_writes_a_video_with_its_track(gpu, tmp_path, name, size):
    clip = encode(tmp_path / "count.mp4", numbered(60))
    track = write_wav(tmp_path / "in.wav", beeps([0.2, 0.7, 1.3], 1.5))
    words = ["render", clip, "-o", tmp_path / name, "--size", "{}x{}".format(*size), "--fps", 30]
    words += ["--time", 0.5, "--audio", track, "--set", "/master/flash_guard=off"]
    assert CliRunner().invoke(main, list(map(str, words))).exit_code == 0
    assert [number_in(each) for each in decode(tmp_path / name, size)] == list(range(15, 45))
    assert frame_times(tmp_path / name)[0] == 0
    assert beeps_in(tmp_path / name) == pytest.approx([0.2, 0.8], abs=0.002)


def test_a_render_that_fails_loses_nothing(gpu, tmp_path):
    clip = encode(tmp_path / "count.mp4", numbered(3))
    before = clip.read_bytes()
    for words, cause in (
        ([clip], "reads this file"),
        (["solid", "--audio", tmp_path / "missing.wav", "--frames", 2], "missing.wav"),
    ):
        result = CliRunner().invoke(main, list(map(str, ["render", "-o", clip, *words])))
        assert (result.exit_code, cause in result.output) == (1, True)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [before]


def test_an_ndi_receiver_gets_the_picture(tmp_path):
    clip = encode(tmp_path / "patches.mov", patches((320, 240))[None], "-c:v qtrle")
    command = isolated(sys.executable, "-m", "tests.media.ndi_receiver", clip, tmp_path / "got")
    # The system's Avahi would announce it outside, so the receiver is told where to look instead.
    (tmp_path / "ndi-config.v1.json").write_text('{"ndi": {"networks": {"ips": "127.0.0.1"}}}')
    private = {"NDI_CONFIG_DIR": str(tmp_path), "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={tmp_path}"}
    subprocess.run(command, check=True, cwd=Path(__file__).parents[2], env=os.environ | private)
    form = "-f rawvideo -pix_fmt uyvy422 -s 320x240 -colorspace bt709"
    got = decode(tmp_path / "got", (320, 240), form)[0]
    assert np.abs(centres(got) - centres(patches())).max() <= 6
