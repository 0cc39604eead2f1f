"""A laptop with a white desktop, a window manager, and a projector that comes and goes."""

import os
import signal
import time

import numpy as np
import pytest

from tests.rig.live import playing
from tests.rig.screen import laptop, plug_in, unplug
from tests.rig.wait import until

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)
LAPTOP, PROJECTOR = (0, 0, 640, 480), (640, 0, 1440, 600)


@pytest.fixture
def display(tmp_path):
    with laptop(tmp_path) as display:
        yield display


def share_of_red(display):
    return np.mean((display.grab()[:480, :640] == RED).all(axis=2))


def test_the_output_follows_the_projector_and_leaves_the_laptop_free(display, show_file):
    plug_in(display)
    with playing(show_file, "--fps", "20", env=display.env) as show:
        display.wait_for(RED, PROJECTOR)
        assert display.shows(WHITE, LAPTOP)

        unplug(display)
        until(lambda: 0.1 < share_of_red(display) < 0.5, "a window on the laptop")

        plug_in(display, "1024x768")
        display.wait_for(RED, (640, 0, 1664, 768))
        display.wait_for(WHITE, LAPTOP)
        show.wait_for("/status/size", "1024x768")

        show.send("/output/screen", "dummy0")
        display.wait_for(RED, LAPTOP)
        display.wait_for(WHITE, PROJECTOR)


def test_a_projector_plugged_in_later_takes_the_output_and_a_mirror_is_named(display, show_file):
    with playing(show_file, "--fps", "20", env=display.env) as show:
        display.wait_for(RED, LAPTOP)
        # A curtain that comes down late must not stay in front.
        show.send("/output/fullscreen", 0)
        until(lambda: 0.1 < share_of_red(display) < 0.5, "a window")
        curtain = show.pid("curtain")
        os.kill(curtain, signal.SIGSTOP)
        show.send("/output/fullscreen", 1)
        display.wait_for(RED, LAPTOP)
        os.kill(curtain, signal.SIGCONT)
        time.sleep(0.5)
        display.wait_for(RED, LAPTOP)

        plug_in(display, "640x480", ("--same-as", "DUMMY0"))
        show.wait_for_log("mirrored")
        plug_in(display)
        display.wait_for(RED, PROJECTOR)
        display.wait_for(WHITE, LAPTOP)


def colors_seen_until_it_is_back(show, display, name, how, color):
    old, seen = show.pid(name), set()
    os.kill(old, how)

    def is_back():
        seen.update(map(tuple, display.grab()[5:600:190, 645:1440:190].reshape(-1, 3).tolist()))
        is_replaced = show.pid(name) not in (None, old) and show.get("/status/frames")
        return is_replaced and display.shows(color, PROJECTOR)

    until(is_back, f"the {name} to come back")
    return seen


def test_the_audience_never_sees_the_desktop_whichever_process_fails(display, show_file):
    plug_in(display)
    with playing(show_file, "--fps", "20", "--size", "80x60", env=display.env) as show:
        for name in ("stage", "desk", "curtain"):
            for how, position, color in ((signal.SIGKILL, 1.0, BLUE), (signal.SIGSTOP, 0.0, RED)):
                show.send("/master/crossfader", position)
                display.wait_for(color, PROJECTOR)
                seen = colors_seen_until_it_is_back(show, display, name, how, color)
                assert seen <= ({color, (0, 0, 0)} if name == "stage" else {color}), (name, how)
                assert show.get("/master/crossfader") == position
        assert show.quit() == 0
