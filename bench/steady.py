"""Plays shows in a window on an X server of its own, and counts the frames that come on time.

    python -m bench.steady PUBLISHED [--only overload|demo] [--seconds 80] [--cue N]

The overload is the reference show, at the frame rate that gives it a third of the time it needs.
The demo plays at the default rate. A frame is on time if its work fits the budget and it did not
miss its turn. Each show loads behind a blackout, and counting starts 2 s after that is lifted.
It exits 1 on a miss.
"""

import argparse
import json
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

import numpy as np
from PIL import Image

from bench import peers
from bench.timing import frame_ms, verdict
from tests.rig.live import playing
from tests.rig.screen import xvfb
from vitrail.render.gpu import headless
from vitrail.render.offline import Offline
from vitrail.target import open_target

SIZE = (1280, 720)
SETTLE_S, POLL_S, ON_TIME = 2, 0.25, 0.99


def status(show):
    """Everything under /status at one moment, by the rest of its address."""
    with urllib.request.urlopen(f"http://127.0.0.1:{show.http_port}/status", timeout=5) as reply:
        nodes, found = [json.load(reply)], {}
    for node in nodes:
        nodes += node.get("CONTENTS", {}).values()
        if value := node.get("VALUE"):
            found[node["FULL_PATH"].removeprefix("/status/")] = value if value[1:] else value[0]
    return found


def scales_in(seen):
    layers = (f"{key[:-6]} {x:.2f}" for key, x in seen.items() if key.endswith("/scale") and x != 1)
    return ", ".join([f"canvas {seen['scale']:.2f}", *sorted(layers)])


def watch(name, arguments, given):
    window = ("--window", "{}x{}".format(*SIZE), "--blackout")
    with (
        tempfile.TemporaryDirectory() as home,
        xvfb(*SIZE) as display,
        playing(*arguments, *window, env=display.env | {"VITRAIL_HOME": home}) as show,
    ):
        fps, programs = show.get("/status/target_fps"), None
        print(f"\n{name} at {fps:.1f} fps")
        while programs != (programs := status(show)["programs"]):
            time.sleep(1.5)
        if name == "demo" and given.cue:
            show.send(f"/cue/{given.cue}/go", 1)
            show.send("/autopilot/on", 1)
        show.send("/master/blackout", 0)
        start, first, last, scales = time.monotonic(), None, None, ""
        work_ms, canvases, rates, is_guarded = [], [], [], False
        while (now := time.monotonic() - start) < SETTLE_S + given.seconds:
            seen = status(show)
            if scales != (scales := scales_in(seen)):
                print(f"{now:6.1f} s  {scales}")
            if first and (count := seen["frames"] - last["frames"]):
                work_ms += seen["frame_times_ms"][-count:]
                canvases.append(seen["scale"])
            is_guarded |= seen["flash_guard"]
            first, last = first or (seen if now >= SETTLE_S else None), seen
            rates += [seen["fps"]] if first else []
            time.sleep(POLL_S)
        if given.pictures:
            Image.fromarray(display.grab()).save(given.pictures / f"{name}.png")
    missed = last["late_frames"] - first["late_frames"]
    over = sum(each > 1000 / fps for each in work_ms)
    on_time = 1 - max(missed, over) / len(work_ms)
    print(
        f"{len(work_ms)} frames, {np.mean(rates):.1f} a second. Work: median "
        f"{np.median(work_ms):.1f} ms, longest {max(work_ms):.1f}, of {1000 / fps:.1f}. "
        f"{over} ran over, and {missed} missed their turn.\n"
        f"Canvas: median {np.median(canvases):.2f}. The flash guard "
        f"{'acted' if is_guarded else 'never acted'}.\n"
        f"On time: {on_time:.1%} (at least {ON_TIME:.0%}): {verdict(on_time >= ON_TIME)}"
    )
    return on_time >= ON_TIME


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("published", type=Path)
    parser.add_argument("--only", choices=("overload", "demo"))
    parser.add_argument(
        "--seconds", type=float, default=80, help="a round of the demo's cues takes 80"
    )
    parser.add_argument("--cue", help="where the demo starts")
    parser.add_argument("--pictures", type=Path, help="a folder for a picture of each screen")
    given, results = parser.parse_args(), []
    if given.only != "demo":
        gpu = headless()
        offline = Offline(gpu, open_target(str(peers.SHOW), [given.published]), SIZE)
        needs_ms = frame_ms(gpu.ctx, {"": offline.draw}, 10)[""]
        print(f"{gpu.name}: the reference show needs {needs_ms:.1f} ms at full size")
        show = (peers.SHOW, "--library", given.published, "--fps", 3000 / needs_ms)
        results.append(watch("overload", show, given))
    if given.only != "overload":
        results.append(watch("demo", (), given))
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
