"""What an open console costs the reference show, and how soon a slider shows on the output.

    python -m bench.console FOLDER [--fps 8] [--rounds 4] [--only cost|slider]

FOLDER holds the reference show's published scenes. The show plays at 1280x720, at a rate that the
machine can hold at full size. Spells with no console and with one open in Chromium take turns. With
a software renderer the browser competes for the cores that draw, so a third spell has a client that
takes all the same data and pictures and draws nothing, as when the console is on a phone.

For the slider, a plain scene plays at 60 frames a second under Xvfb. The time runs from the
browser's own stamp on the mouse event to the first changed pixel in the X server's memory.
"""

import argparse
import asyncio
import mmap
import os
import random
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from pathlib import Path

import aiohttp
import numpy as np

from tests.rig.browser import along, chromium, console, slider
from tests.rig.live import playing
from tests.rig.screen import xvfb

REFERENCE = Path(__file__).parent / "reference" / "show.toml"
SPELL_S, SETTLING_S = 2.5, 1.0
MOVES = 60


@contextmanager
def remote_console(show):
    stop = threading.Event()

    async def follow(session, path, answer):
        async with session.ws_connect(f"http://127.0.0.1:{show.http_port}/console/{path}") as feed:
            async for _ in feed:
                if stop.is_set():
                    return
                await feed.send_str(answer)

    async def watch():
        async with aiohttp.ClientSession() as session:
            await asyncio.gather(
                follow(session, "socket", '{"type": "seen"}'), follow(session, "preview/output", "")
            )

    with ThreadPoolExecutor() as pool:
        watching = pool.submit(asyncio.run, watch())
        yield
        stop.set()
        watching.result()


def frame_times(show):
    time.sleep(SETTLING_S)
    first = show.get("/status/frames")
    time.sleep(SPELL_S)
    count = show.get("/status/frames") - first
    scales = [show.get("/status/scale"), *(show.get(f"/status/layer/{n}/scale") for n in "1234")]
    assert min(scales) == 1, "the show was scaled down to keep time; lower --fps"
    return show.get("/status/frame_times_ms")[-count:]


def cost(browser, folder, fps, rounds):
    with playing(REFERENCE, "--library", folder, "--headless", "--fps", fps) as show:
        with console(browser, show) as page:  # thumbnails are made once, and then cached
            page.wait_for_function("() => document.querySelector('.tile')")
            page.wait_for_load_state("networkidle")
        clients = {
            "no console": nullcontext,
            "a console elsewhere": lambda: remote_console(show),
            "Chromium on this machine": lambda: console(browser, show),
        }
        times = {name: [] for name in clients}
        for _ in range(rounds):
            for name, client in clients.items():
                with client():
                    times[name] += frame_times(show)
    for name, each in times.items():
        ratio = np.mean(each) / np.mean(times["no console"])
        print(f"{name}: {np.mean(each):.1f} ms a frame, {ratio:.3f}x ({len(each)} frames)")


def moment_of_change(screen):
    before, deadline = screen[-4], time.time() + 5
    while abs(screen[-4] - before) < 16:
        assert time.time() < deadline, "the output never changed"
        time.sleep(0.0005)
    return time.time()


def slider_delay(browser, scratch):
    with (
        xvfb(320, 180, "-fbdir", scratch) as display,
        playing("solid", "--set", "/master/flash_guard=0", "--fps", 60, env=display.env) as show,
        console(browser, show) as page,
        Path(scratch, "Xvfb_screen0").open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as screen,
        ThreadPoolExecutor() as pool,
    ):
        page.evaluate(
            "onpointermove = (event) => (window.at = performance.timeOrigin + event.timeStamp)"
        )
        page.wait_for_load_state("networkidle")
        ends = [along(slider(page, "Layer 1 opacity"), x) for x in (0.2, 0.8)]
        page.mouse.move(*ends[1])
        page.mouse.down()
        delays_ms = []
        for move in range(MOVES):
            time.sleep(0.1 + random.random() / 60)
            changed = pool.submit(moment_of_change, screen)
            page.mouse.move(*ends[move % 2])
            delays_ms.append(changed.result() * 1e3 - page.evaluate("at"))
    frames = np.array(delays_ms) * 60 / 1e3
    middle, high = np.percentile(frames, [50, 95])
    print(f"slider to output: median {middle:.2f} frames, p95 {high:.2f}, most {frames.max():.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--fps", type=float, default=8)
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--only", choices=["cost", "slider"])
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        os.environ.setdefault("VITRAIL_HOME", scratch)
        if given.only != "slider":
            cost(browser, given.folder.resolve(), given.fps, given.rounds)
        if given.only != "cost":
            slider_delay(browser, scratch)


if __name__ == "__main__":
    main()
