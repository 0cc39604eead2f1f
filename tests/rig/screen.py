"""X servers of our own, and what the audience would see on them."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import ImageGrab

from tests.rig.wait import until

_QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
_TWO_SCREENS = """
Section "Device"
  Identifier "card"
  Driver "dummy"
  VideoRam 64000
EndSection
Section "Screen"
  Identifier "screen"
  Device "card"
  DefaultDepth 24
  SubSection "Display"
    Depth 24
    Virtual 2048 1024
  EndSubSection
EndSection
"""


class Display:
    def __init__(self, name):
        self.name = name
        self.env = {"DISPLAY": name}

    def run(self, *command):
        done = subprocess.run(command, env=os.environ | self.env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def grab(self):
        return np.asarray(ImageGrab.grab(xdisplay=self.name))

    def shows(self, color, box=None, tolerance=2):
        """Whether all of `box` (left, top, right, bottom) or the screen is that colour."""
        picture = self.grab()
        part = picture[box[1] : box[3], box[0] : box[2]] if box else picture
        return part.size > 0 and np.abs(part.astype(int) - color).max() <= tolerance

    def wait_for(self, color, box=None):
        until(lambda: self.shows(color, box), f"{color} on the screen")


@contextmanager
def _running(*command, **options):
    process = subprocess.Popen(command, **_QUIET, **options)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


@contextmanager
def _server(*command):
    reading, writing = os.pipe()
    options = ("-displayfd", str(writing), "-nolisten", "tcp", "-noreset")
    with _running(*command, *options, pass_fds=[writing]), os.fdopen(reading) as answer:
        os.close(writing)
        number = answer.readline().strip()
        assert number, f"{command[0]} did not start"
        yield Display(f":{number}")


def xvfb(width=320, height=180, *options):
    return _server("Xvfb", "-screen", "0", f"{width}x{height}x24", *options)


@contextmanager
def laptop(folder: Path):
    """A 640x480 laptop screen under a window manager, with a white desktop and a free socket."""
    (folder / "xorg.conf").write_text(_TWO_SCREENS)
    # Started directly and from its own folder, Xorg needs neither root nor a console.
    command = [
        "env",
        "-C",
        folder,
        "/usr/lib/xorg/Xorg",
        "-config",
        "xorg.conf",
        "-logfile",
        "xorg.log",
    ]
    with _server(*command) as display:
        display.run("xrandr", "--output", "DUMMY0", "--mode", "640x480", "--primary")
        with _running("openbox", env=os.environ | display.env):
            until(lambda: "window id" in display.run("xprop", "-root", "_NET_SUPPORTING_WM_CHECK"))
            display.run("xsetroot", "-solid", "white")
            yield display


def plug_in(display, mode="800x600", where=("--right-of", "DUMMY0")):
    display.run("xrandr", "--addmode", "DUMMY1", mode)
    display.run("xrandr", "--output", "DUMMY1", "--mode", mode, *where)


def unplug(display):
    display.run("xrandr", "--output", "DUMMY1", "--off")
