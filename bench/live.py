"""What a VJ waits for in a running show, read off a real X screen.

python -m bench.live HEAVY_SHADER [SHOW...]

The start is also timed for the demo, and for each SHOW.
"""

import os
import signal
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from tests.rig.gl import flat, isf, write
from tests.rig.live import Playing, playing
from tests.rig.screen import laptop, plug_in, unplug, xvfb
from tests.rig.wait import until
from vitrail.folders import DEMO

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
SIZE = (96, 54)
# The frame's number, as a colour, in the corner.
COUNTER = isf("gl_FragColor = vec4(FRAMEINDEX % 256, 0, 0, gl_FragCoord.x < 2. ? 255 : 0) / 255.;")
FILES = {
    "red.fs": flat(1, 0, 0),
    "green.fs": flat(0, 1, 0),
    "counter.fs": COUNTER,
    "edited.frag": "void main() { gl_FragColor = vec4(0, 0, 1, 1); }",
    "show.toml": """
        [[layer]]
        scenes = ["red", "green", "edited"]
        fade = 0
        [[layer]]
        scene = "counter"
        [master]
        flash_guard = false
        [[cue]]
        name = "again"
        layer = [{ scene = "red", fade = 0 }, { scene = "counter" }]
    """,
}


class Watch:
    """Polls the X server's own memory, which costs no round trip."""

    def __init__(self, folder):
        data = np.memmap(folder / "Xvfb_screen0", np.uint8, "r")
        self.pixels = data[-SIZE[0] * SIZE[1] * 4 :].reshape(SIZE[1], SIZE[0], 4)[..., 2::-1]

    def seconds_until(self, condition, since=None, poll_s=0.0005):
        since = since or time.perf_counter()
        while not condition():
            assert time.perf_counter() - since < 30
            time.sleep(poll_s)
        return time.perf_counter() - since

    def shows(self, color):
        return tuple(self.pixels[2, -2]) == color

    def has_picture(self):
        return (self.pixels[::4, ::4] % 255).any() or self.shows(RED)

    def longest_gap_s(self, seconds, each_poll):
        start = last_at = time.perf_counter()
        last, longest = self.pixels[2, 0, 0], 0.0
        while (now := time.perf_counter()) < start + seconds:
            if self.pixels[2, 0, 0] != last:
                last, longest, last_at = self.pixels[2, 0, 0], max(longest, now - last_at), now
            each_poll(now - start)
            time.sleep(0.0005)
        return longest


def report(name, seconds):
    median, worst = statistics.median(seconds) * 1e3, max(seconds) * 1e3
    print(f"{name:50} median {median:5.0f} ms, worst {worst:5.0f} ms")


def swap(watch, path, text):
    """The time to the screen, and the longest gap between frames until all has settled."""
    path.write_text(FILES["edited.frag"])
    watch.seconds_until(lambda: watch.shows(BLUE))
    time.sleep(1.5)
    # A constant that no driver's cache has seen.
    path.write_text(
        text.replace("void main()", "void heavy()")
        + f"""
        void main() {{ heavy(); gl_FragColor.r += {time.time() % 1 / 1e3 + 1e-4:.9f}; }}"""
    )
    shown = []
    gap_s = watch.longest_gap_s(3, lambda at: watch.shows(BLUE) or shown.append(at))
    return shown[0], gap_s


def start(watch, display, path):
    until(lambda: not watch.has_picture())
    since = time.perf_counter()
    show = Playing(path, "--fresh", "--fps", "60", env=display.env)
    # A start fills both cores, and quicker polling would slow it.
    seconds = watch.seconds_until(watch.has_picture, since, poll_s=0.004)
    show.quit()
    return seconds


def on_one_screen(folder, heavy, shows):
    with xvfb(*SIZE, "-fbdir", str(folder)) as display:
        watch = Watch(folder)
        named = {"two small shaders": folder / "show.toml", "the demo": DEMO}
        for name, path in (named | {path[-20:]: path for path in shows}).items():
            starts = [start(watch, display, path) for _ in range(7)]
            report(f"start to picture, warm: {name}", starts[1:])
        with playing(folder / "show.toml", "--fresh", "--fps", "60", env=display.env) as show:
            time.sleep(4)

            def after(color, *message):
                time.sleep(0.113)
                show.send(*message)
                return watch.seconds_until(lambda: watch.shows(color))

            pairs = [
                (after(GREEN, "/layer/1/scene", "green"), after(RED, "/cue/again/go"))
                for _ in range(10)
            ]
            report("scene launch to screen", [launch for launch, _ in pairs])
            report("cue recall to screen", [cue for _, cue in pairs])
            after(BLUE, "/layer/1/scene", "edited")
            swaps = [swap(watch, folder / "edited.frag", heavy) for _ in range(4)]
            report("never-seen heavy shader: saved to screen", [shown for shown, _ in swaps])
            report("  longest gap between frames (16.7 ms is none)", [gap for _, gap in swaps])
            for name, how in (("crash", signal.SIGKILL), ("hang", signal.SIGSTOP)):
                found, back = [], []
                for color in (GREEN, RED):
                    after(color, "/layer/1/scene", "green" if color == GREEN else "red")
                    time.sleep(0.3)
                    os.kill(show.pid("stage"), how)
                    found.append(watch.seconds_until(lambda: watch.shows((0, 0, 0))))
                    back.append(watch.seconds_until(lambda: watch.shows(color)))  # noqa: B023
                    show.send("/show/unbench")
                    time.sleep(1)
                report(f"stage {name}: to black", found)
                report("  black to picture", back)
                if how == signal.SIGKILL:
                    # Or the counter, on screen at both hangs, would be benched.
                    show.send("/layer/2/remove")


def on_two_screens(folder):
    with (
        laptop(folder) as display,
        playing(folder / "show.toml", "--fresh", "--fps", "20", env=display.env),
    ):
        returns = []
        for _ in range(3):
            plug_in(display)
            since = time.perf_counter()
            display.wait_for(RED, (700, 0, 1440, 600))
            returns.append(time.perf_counter() - since)
            unplug(display)
            until(lambda: display.shows((255, 255, 255), (0, 0, 50, 50)))
            time.sleep(0.5)
        report("projector plugged in to picture", returns)


def main():
    heavy = Path(sys.argv[1]).read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["VITRAIL_HOME"] = str(folder / ".home")
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        write(folder, FILES)
        on_one_screen(folder, heavy, sys.argv[2:])
        on_two_screens(folder)


if __name__ == "__main__":
    main()
