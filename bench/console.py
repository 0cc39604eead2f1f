"""What an open console costs the reference show, and how soon a slider shows on the output.

    python -m bench.console FOLDER [--fps 5] [--rounds 8] [--only local|remote|slider]

FOLDER holds the reference show's published scenes. The show plays at 1280x720, at a rate that the
machine can hold at full size. Short spells with and without a console take turns. With a software
renderer the browser competes for the cores that draw, so besides Chromium (`local`) there is a
client that takes the same data and pictures and draws nothing, as a phone would (`remote`).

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
from contextlib import contextmanager
from pathlib import Path

import aiohttp
import numpy as np

from tests.rig.browser import along, chromium, console, slider
from tests.rig.live import playing
from tests.rig.screen import xvfb
from tests.rig.wait import until

REFERENCE = Path(__file__).parent / "reference" / "show.toml"
SPELL_S, SETTLING_S = 1.4, 0.4
MOVES = 60
PARTS = ["local", "remote", "slider"]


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


@contextmanager
def awake(debugger):
    """The page is held still between spells, since loading it anew is not what is measured."""
    debugger.send("Debugger.resume")
    yield
    debugger.send("Debugger.pause")


def is_at_full_size(show):
    parts = ["/status", *(f"/status/layer/{n}" for n in "1234")]
    return all(show.get(f"{part}/scale") == 1 for part in parts)


def mean_frame_ms(show):
    time.sleep(SETTLING_S)
    first = show.get("/status/frames")
    time.sleep(SPELL_S)
    count = show.get("/status/frames") - first
    assert is_at_full_size(show), "the show was scaled down to keep time; lower --fps"
    return np.mean(show.get("/status/frame_times_ms")[-count:])


def compare(show, name, client, rounds):
    until(lambda: is_at_full_size(show), "the show to be at full size; lower --fps")
    pairs = []
    for _ in range(rounds):
        with client():
            watched_ms = mean_frame_ms(show)
        pairs.append((mean_frame_ms(show), watched_ms))
    closed, watched = np.array(pairs).T
    low, middle, high = np.percentile(watched / closed, [0, 50, 100])
    print(
        f"{name}: {watched.mean():.1f} ms a frame against {closed.mean():.1f} ms, "
        f"{watched.mean() / closed.mean():.3f}x "
        f"(rounds: median {middle:.3f}, {low:.2f} to {high:.2f})"
    )


def cost(browser, folder, fps, rounds, parts):
    with playing(REFERENCE, "--library", folder, "--headless", "--fps", fps) as show:
        if "remote" in parts:
            compare(show, "a console elsewhere", lambda: remote_console(show), rounds)
        if "local" in parts:
            with console(browser, show) as page:
                finish_loading(page)
                until(lambda: is_at_full_size(show), "the show to be at full size; lower --fps")
                debugger = page.context.new_cdp_session(page)
                debugger.send("Debugger.enable")
                debugger.send("Debugger.pause")
                time.sleep(1)
                compare(show, "Chromium on this machine", lambda: awake(debugger), rounds)
                debugger.send("Debugger.disable")


def finish_loading(page):
    """Thumbnails are made once, and then cached."""
    page.locator(".tile").first.wait_for()
    page.get_by_text("Reading the library").wait_for(state="hidden")
    for tile in page.locator(".tile").all()[:12]:
        tile.locator('[style*="url"]').wait_for()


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
            "void (onpointermove = (event) => (at = performance.timeOrigin + event.timeStamp))"
        )
        finish_loading(page)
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
    parser.add_argument("--fps", type=float, default=5)
    parser.add_argument("--rounds", type=int, default=8)
    parser.add_argument("--only", choices=PARTS)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        os.environ.setdefault("VITRAIL_HOME", scratch)
        parts = [given.only] if given.only else PARTS
        if parts != ["slider"]:
            cost(browser, given.folder.resolve(), given.fps, given.rounds, parts)
        if "slider" in parts:
            slider_delay(browser, scratch)


if __name__ == "__main__":
    main()
