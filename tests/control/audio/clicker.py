"""A JACK client that clicks, and a shader that shows it."""

import queue
import random
import subprocess
import sys
import time
from contextlib import contextmanager

from tests.rig.gl import isf

NAME = "PortAudio"  # what Vitrail sees it as
RATE, CLICK_SAMPLES = 48_000, 48
METER = isf("gl_FragColor = vec4(AUDIO_ONSET, AUDIO_LEVEL, 1.0, 1.0);")


@contextmanager
def clicker():
    """Yields a function that makes one click, and returns when it would have been heard."""
    command = [sys.executable, "-m", __name__]
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True, bufsize=1) as player:
        assert player.stdout.readline()

        def click():
            player.stdin.write("\n")
            return float(player.stdout.readline())

        yield click


def main():
    import numpy as np
    import sounddevice

    wanted, made = queue.SimpleQueue(), queue.SimpleQueue()
    noise = np.random.default_rng(0).uniform(-1, 1, (CLICK_SAMPLES, 1))

    def fill(block, frames, *_):
        block[:] = 1e-6  # a real input is never all zeros
        if wanted.qsize():
            wanted.get()
            place = random.randrange(frames - CLICK_SAMPLES)
            block[place : place + CLICK_SAMPLES] = 0.8 * noise
            # A sound card hands over a block when its last sample has come in.
            made.put(time.perf_counter() - (frames - place) / RATE)

    with sounddevice.OutputStream(RATE, device="system JACK", channels=2, callback=fill):
        print("ready", flush=True)
        for _ in sys.stdin:
            wanted.put(None)
            print(made.get(), flush=True)


if __name__ == "__main__":
    main()
