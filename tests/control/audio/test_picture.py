"""From sound to pixels, through the commands."""

import subprocess
import sys
import time

import numpy as np
from PIL import Image
from pytest import approx

from tests.control.audio.clicker import METER, NAME, clicker
from tests.control.audio.patterns import track, write_wav
from tests.rig.gl import isf, write
from tests.rig.live import playing
from tests.rig.screen import xvfb
from tests.rig.wait import until


def test_the_screen_answers_a_real_capture_stream(jack, tmp_path):
    write(tmp_path, {"meter.fs": METER})
    with (
        clicker() as click,
        xvfb(64, 48) as display,
        playing(tmp_path / "meter.fs", "--audio", NAME, env=display.env) as show,
    ):
        show.send("/master/flash_guard", 0)
        show.wait_for("/status/audio/state", "listening")
        display.wait_for((0, 0, 255))

        def lights_up():
            click()
            time.sleep(0.04)
            return (display.grab() > 128).all()

        until(lights_up, "a click on the screen")
        display.wait_for((0, 0, 255))
        show.quit()


def test_a_render_is_in_step_and_the_same_from_any_start(tmp_path):
    song = track("house", 100, (6, 0, 0), bpm=132)
    write_wav(tmp_path / "song.wav", song.samples)
    write(tmp_path, {"m.fs": isf("gl_FragColor = vec4(AUDIO_ONSET, AUDIO_BASS, BEAT_PHASE, 1.0);")})

    def render(name, start_s, fps, frames, *more):
        options = ["--time", start_s, "--fps", fps, "--frames", frames, "--size", "8x8", *more]
        command = ["render", "m.fs", "--audio", "song.wav", "-o", f"{name}%02d.png", *options]
        command += ["--set", "/master/flash_guard=0"]
        subprocess.run(
            [sys.executable, "-m", "vitrail", *map(str, command)], cwd=tmp_path, check=True
        )
        files = sorted(tmp_path.glob(f"{name}*.png"))
        return np.array([np.asarray(Image.open(file))[4, 4, :3] for file in files], int)

    kick_s = song.beats[20]
    before, after, later = render("a", kick_s - 0.02, 25, 3)
    assert before[0] < 128 and after[0] == 255 and after[1] > 200
    assert (before[2], after[2]) == approx((255 * (1 - 0.02 * 2.2), 255 * 0.02 * 2.2), abs=5)
    assert render("b", kick_s - 0.94, 5, 6)[-1] == approx(later, abs=1)
    trimmed = render("c", kick_s + 0.02, 25, 1, "--set", "/audio/trim=-6")[0]
    assert trimmed[1] == approx(after[1] / 2, abs=2)
