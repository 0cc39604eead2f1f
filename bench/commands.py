"""How long each command takes, and how a frame's cost grows with layers and pixels.

python -m bench.commands
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.rig.browser import chromium
from tests.rig.gl import flat, write
from tests.rig.live import playing

LAYER = '[[layer]]\nscene = "op-art"\nopacity = 0.5\nblend = "screen"\neffects = ["vignette"]\n'
COMMANDS = (
    "--help",
    "devices",
    "list",
    "list --library 2000",
    "render liquid-metal -o it.png --size 1280x720",
    "render s7 --library 20 -o it.png --size 1280x720",
    "render s7 --library 2000 -o it.png --size 1280x720",
    "check 20",
    "check 4.toml --size 640x360",
)


def vitrail(folder, words):
    command = [sys.executable, "-m", "vitrail", *words.split()]
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, check=True)
    return time.perf_counter() - start, done.stdout


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name) / "work"
        os.environ["VITRAIL_HOME"] = f"{name}/home"
        write(folder, {f"{n}/s{k}.fs": flat(k / n, 0, 0) for n in (20, 2000) for k in range(n)})
        write(folder, {f"{count}.toml": LAYER * count for count in (1, 4, 16)})
        for words in COMMANDS:
            print(f"{min(vitrail(folder, words)[0] for _ in range(2)):5.2f} s  vitrail {words}")
        for count, size in (
            (1, "1280x720"),
            (4, "1280x720"),
            (16, "1280x720"),
            (4, "1920x1080"),
            (4, "3840x2160"),
        ):
            _, printed = vitrail(folder, f"bench {count}.toml --size {size} --frames 5 --json")
            print(f"{json.loads(printed)['frame_ms']:6.1f} ms  {count} layers at {size}")
        with playing("--headless", "--size", "64x36", "--fps", "10") as show, chromium() as browser:
            for _ in range(2):
                page, start = browser.new_page(), time.perf_counter()
                page.goto(f"http://127.0.0.1:{show.http_port}/console/")
                page.get_by_text("front-b").first.wait_for()
                print(f"{time.perf_counter() - start:5.2f} s  console, to the demo's layers")


if __name__ == "__main__":
    main()
