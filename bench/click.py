"""The delay from a click in a real capture stream to the frame that shows it on an X screen.

    python -m bench.click [--clicks 40]

The stream is JACK's, with 256 samples a period, and the wait for a period to fill is counted. At
500 frames a second, next to none of the delay is the wait for the next frame.
"""

import argparse
import mmap
import os
import random
import tempfile
import time
from pathlib import Path

import numpy as np

from bench.timing import verdict
from tests.control.audio.clicker import METER, NAME, clicker
from tests.rig.jack import jack_server
from tests.rig.live import playing
from tests.rig.screen import xvfb

WIDTH, HEIGHT = 64, 48
TARGET_MS = 25


def delays_ms(click, screen, count):
    red = len(screen) - 4 * (WIDTH * HEIGHT // 2 + WIDTH // 2) + 2
    delays = []
    for _ in range(count):
        time.sleep(random.uniform(0.25, 0.3))
        assert screen[red] < 128, "the last click still shows"
        heard = click()
        while screen[red] < 200:
            assert time.perf_counter() < heard + 1, "a click was missed"
            time.sleep(0.0002)
        delays.append((time.perf_counter() - heard) * 1000)
    return delays


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clicks", type=int, default=40)
    count = parser.parse_args().clicks
    server = os.environ["JACK_DEFAULT_SERVER"] = "vitrail-bench"
    with (
        tempfile.TemporaryDirectory() as folder,
        jack_server(server),
        clicker() as click,
        xvfb(WIDTH, HEIGHT, "-fbdir", folder) as display,
        Path(folder, "Xvfb_screen0").open("rb") as file,
    ):
        screen = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        (meter := Path(folder, "meter.fs")).write_text(METER)
        for fps in (500, 60):
            options = ["--audio", NAME, "--fps", fps, "--set", "/master/flash_guard=0", "--fresh"]
            with playing(meter, *options, env=display.env | {"VITRAIL_HOME": folder}) as show:
                show.wait_for("/status/audio/state", "listening")
                time.sleep(1)
                median, p95, worst = np.percentile(delays_ms(click, screen, count), [50, 95, 100])
                show.quit()
            limit = TARGET_MS + 1000 / fps
            print(
                f"{fps} fps: median {median:.1f} ms, 95% {p95:.1f}, worst {worst:.1f};"
                f" limit {limit:.1f}: {verdict(worst <= limit)}"
            )


if __name__ == "__main__":
    main()
