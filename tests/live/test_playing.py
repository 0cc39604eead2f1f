"""A show on a real X screen, played from MIDI, OSC, the keys and the mouse."""

import os
import signal
import socket
import subprocess
import sys
import time

import numpy as np
import pytest
import rtmidi

from tests.rig.gl import isf, write
from tests.rig.live import Playing, playing
from tests.rig.screen import xvfb
from tests.rig.wait import until

RED, BLUE, BLACK = (255, 0, 0), (0, 0, 255), (0, 0, 0)


@pytest.fixture
def display():
    with xvfb(480, 270) as display:
        yield display


def test_midi_moves_the_crossfader_and_osc_the_frosted_glass(display, tmp_path, jack):
    files = {
        "edge.fs": isf("gl_FragColor = vec4(step(.5, isf_FragNormCoord.x), 0, 0, 1);"),
        "blue.frag": "void main() { gl_FragColor = vec4(0, 0, 1, 1); }",
        "show.toml": """
            [[layer]]
            scene = "edge"
            side = "a"
            effects = [{ name = "frosted-glass", params = { radius = 0 } }]
            [[layer]]
            scene = "blue"
            side = "b"
        """,
        "desk.toml": 'device = "Faders"\n[[control]]\ncc = 7\nto = "/master/crossfader"',
    }
    write(tmp_path, files)
    faders = rtmidi.MidiOut(rtmidi.API_UNIX_JACK, "Faders")
    faders.open_virtual_port("out")

    def blurred_columns():
        red = display.grab()[..., 0]
        return int(((red.min(axis=0) < 50) & (red.max(axis=0) > 200)).sum())

    def sweep(*values):
        for value in values:
            faders.send_message([0xB0, 7, value])

    # So few frames that the governor never lowers the resolution, however busy the machine.
    options = ("--mapping", tmp_path / "desk.toml", "--fps", "4")
    with playing(tmp_path / "show.toml", *options, env=display.env) as show:
        display.wait_for(RED, (241, 0, 480, 270))
        assert display.shows(BLACK, (0, 0, 239, 270))
        show.wait_for_log("Faders")
        radius = "/layer/1/fx/frosted-glass/param/radius"
        subprocess.run(["oscsend", "127.0.0.1", str(show.osc_port), radius, "f", "40"], check=True)
        # 40 pixels of 1080 are 10 of 270, to each side.
        until(lambda: 18 <= blurred_columns() <= 22, "the glass")
        sweep(0, 30, 64)
        display.wait_for((255 * 63 / 127, 0, 255 * 64 / 127), (260, 0, 480, 270))
        sweep(100, 127)
        display.wait_for(BLUE)
        show.wait_for_log("127.0.0.1")
        show.wait_for_log("Hold Esc")
        # A JACK client that is killed stalls its server.
        assert show.quit() == 0
    faders.delete()


def test_the_windows_keys_and_mouse(display, show_file):
    with playing(show_file, env=display.env) as show:
        display.wait_for(RED)
        for key, color in (("c", BLUE), ("b", BLACK), ("b", BLUE)):
            display.run("xdotool", "key", key)
            display.wait_for(color)

        display.run("xdotool", "mousemove", "9", "9", "mousedown", "1", "mousemove", "120", "54")
        until(lambda: show.get("/pointer") == pytest.approx([0.25, 0.8], abs=0.01), "the drag")
        assert show.get("/pointer/down")
        display.run("xdotool", "mouseup", "1", "click", "4")
        until(lambda: show.get("/pointer/zoom") > 1, "the wheel")

        display.run("xdotool", "key", "Escape")
        time.sleep(1.5)
        assert show.get("/output/fullscreen")
        display.run("xdotool", "keydown", "Escape")
        show.wait_for("/output/fullscreen", False)
        display.run("xdotool", "keyup", "Escape")
        until(lambda: np.mean(display.grab()[..., 2] > 250) == pytest.approx(4 / 9, abs=0.01))
        # Held, it acts once, though the window is shown anew in the middle of its repeats.
        display.run("xdotool", "keydown", "f", "sleep", "1.5", "keyup", "f")
        display.wait_for(BLUE)
        # Its release may come while the window is away, and the next press must still count.
        for is_covering in (False, True, False):
            display.run("xdotool", "keydown", "f", "sleep", "0.03", "keyup", "f")
            show.wait_for("/output/fullscreen", is_covering)
            until(lambda now=is_covering: display.shows(BLUE) == now and display.grab().any())

        display.run("xdotool", "key", "ctrl+q")
        assert show.process.wait(30) == 0
        until(lambda: not show.processes(), "every process to end")
    assert show.log.count("Output: ") == 6  # the start, Esc, and each of four presses of F


@pytest.mark.parametrize(
    ("how", "code"), [(signal.SIGINT, 0), (signal.SIGTERM, 0), (signal.SIGKILL, -9)]
)
def test_no_process_outlives_the_show(show_file, how, code):
    with playing(show_file, "--size", "32x18") as show:
        show.wait_for_log("There is no display")
        assert show.quit(how) == code


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGHUP])
def test_the_terminal_can_end_a_show_that_is_still_starting(show_file, how):
    # If the tests run under nohup, the show would rightly ignore a hang-up.
    program = ("env", "--default-signal=HUP", sys.executable, "-m", "vitrail")
    show = Playing(show_file, "--headless", "--size", "32x18", program=program)
    try:
        until(lambda: len(show.processes()) > 2, "the first children")
        os.killpg(show.process.pid, how)
        assert show.process.wait(30) == 0
        until(lambda: not show.processes(), "every process to end")
        assert "Traceback" not in show.log
        assert "It restarts" not in show.log
    finally:
        show.kill()


def test_a_machine_that_slept_restarts_nothing(show_file):
    with playing(show_file, "--headless", "--size", "32x18", "--fps", "10") as show:
        until(lambda: show.get("/status/frames") > 5)
        stage, frames = show.pid("stage"), show.get("/status/frames")
        os.killpg(show.process.pid, signal.SIGSTOP)
        time.sleep(2.5)
        # The GPU wakes last.
        for pid in show.processes().keys() - {stage}:
            os.kill(pid, signal.SIGCONT)
        time.sleep(1)
        os.kill(stage, signal.SIGCONT)
        until(lambda: show.get("/status/frames", 0) > frames + 10)
        assert show.pid("stage") == stage


def test_the_console_opens_in_the_browser_beside_a_window(display, show_file, tmp_path):
    write(tmp_path, {"browser": f'#!/bin/sh\necho "$1" >> {tmp_path}/opened'})
    (tmp_path / "browser").chmod(0o755)
    env = display.env | {"BROWSER": str(tmp_path / "browser")}
    with playing(show_file, "--browser", "--window", "64x36", env=env) as show:
        until(lambda: (tmp_path / "opened").exists() and (tmp_path / "opened").read_text())
        assert show.quit() == 0
        assert (tmp_path / "opened").read_text() == f"http://127.0.0.1:{show.http_port}/console/\n"


def test_a_fault_of_our_own_reaches_the_log_file(show_file, tmp_path, home):
    write(tmp_path, {"broken/wakepy.py": "raise RuntimeError('a broken install')"})
    show = Playing(show_file, "--size", "32x18", env={"PYTHONPATH": str(tmp_path / "broken")})
    try:
        show.wait_until_playing()
        until(lambda: any("a broken install" in x.read_text() for x in home.rglob("restarts.log")))
        show.wait_for_log("The curtain failed")
    finally:
        show.kill()


def refusal(*arguments):
    show = Playing(*arguments, "--headless")
    assert show.process.wait(60) == 1
    until(lambda: not show.processes(), "every process to end")
    assert "Traceback" not in show.log
    return show.log


def test_a_mistake_at_the_start_is_one_message(show_file):
    assert 'Did you mean "/master/brightness"?' in refusal(
        show_file, "--set", "/master/brigthness=1"
    )
    with socket.socket(type=socket.SOCK_DGRAM) as taken:
        taken.bind(("127.0.0.1", 0))
        port = str(taken.getsockname()[1])
        assert port in refusal(show_file, "--osc-port", port)
    show_file.write_text(show_file.read_text().replace('"blue"', '"blu"'))
    assert 'show.toml:8: scene: there is no scene "blu"' in refusal(show_file)
