"""Times the reference show against its scenes alone and against GStreamer GL, on one driver.

    python -m bench.reference PUBLISHED [--size 1280x720] [--frames 30] [--no-gstreamer]

PUBLISHED is the folder with noise-ring.frag, star-grid.frag, mandelbrot.frag and ray-sphere.frag.
Every engine draws every scene at full size, and finishes each frame. It exits 1 on a miss.
"""

import argparse
import sys
from pathlib import Path

import numpy as np

from bench import peers
from bench.timing import frame_ms, verdict
from vitrail.render.gpu import headless
from vitrail.render.grouping import Fusion
from vitrail.render.offline import Offline
from vitrail.target import open_target

UNGUARDED = "/master/flash_guard=false"
# The effects do not declare that they keep a picture opaque, so with them the layer covers nothing.
COVERING = tuple(
    f"/layer/4/{setting}"
    for setting in ("blend=normal", "opacity=1", "fx/tint/bypass=true", "fx/contrast/bypass=true")
)
COMPARED_FRAME = 5
# GStreamer rounds to 8 bits after each step, and the two differ on a few of the fractal's edges.
LEVELS, MOST_PIXELS_APART = 4, 0.002


def agrees(name, ours, theirs):
    apart = np.abs(ours.astype(int) - theirs).max(-1)
    is_met = (apart > LEVELS).mean() <= MOST_PIXELS_APART
    print(
        f"pixels against {name}: {apart.mean():.2f}/255 apart on average, "
        f"{(apart > LEVELS).mean():.3%} past {LEVELS}/255: {verdict(is_met)}"
    )
    return is_met


def ratio(name, value, least=0.0, most=np.inf):
    goal = f"at least {least}" if least else f"at most {most}"
    print(f"{name}: {value:.2f}x ({goal}): {verdict(least <= value <= most)}")
    return least <= value <= most


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("published", type=Path)
    parser.add_argument("--size", default="1280x720")
    parser.add_argument("--frames", type=int, default=30)
    parser.add_argument("--no-gstreamer", action="store_true")
    given = parser.parse_args()
    gpu, size = headless(), tuple(map(int, given.size.split("x")))
    peer = (given.published, size)

    def vitrail(*settings, fusion=Fusion.WHOLE, layers=slice(None)):
        opened = open_target(str(peers.SHOW), [given.published])
        opened.document.show.layers = opened.document.show.layers[layers]
        return Offline(gpu, opened, size, settings, fusion)

    shows = {
        "Vitrail": vitrail(),
        "Vitrail, flash guard off": vitrail(UNGUARDED),
        "Vitrail, scenes in passes of their own": vitrail(fusion=Fusion.MIXER),
        "top layer alone": vitrail(*(x.replace("4", "1") for x in COVERING), layers=slice(3, 4)),
        "top layer over 3 hidden": vitrail(*COVERING, *(f"/layer/{n}/opacity=0" for n in "123")),
        "top layer over 3 covered": vitrail(*COVERING),
    }
    frames = {"the scenes alone": peers.scenes_alone(gpu.ctx, *peer)}
    frames |= {name: show.draw for name, show in shows.items()}
    ms = frame_ms(gpu.ctx, frames, given.frames, peers.FPS)
    results = []
    if not given.no_gstreamer:
        ours = vitrail().picture(COMPARED_FRAME / peers.FPS)
        for name, by_hand in (("GStreamer", False), ("GStreamer, layers merged by hand", True)):
            # This also fills the driver's shader cache before the clock starts.
            theirs = peers.gstreamer_picture(*peer, COMPARED_FRAME, by_hand)
            results.append(agrees(name, ours, theirs))
            ms[name] = peers.gstreamer_ms(*peer, given.frames, by_hand)
    print(f"\n{gpu.name}, {given.size}, ms a frame over {given.frames} frames")
    for name, each in ms.items():
        print(f"{each:9.2f}  {name}")
    print()
    for name in ("Vitrail", "Vitrail, flash guard off"):
        results.append(
            ratio(f"{name} / scenes alone", ms[name] / ms["the scenes alone"], most=1.25)
        )
        if not given.no_gstreamer:
            results.append(ratio(f"GStreamer / {name}", ms["GStreamer"] / ms[name], least=2))
    for name in ("top layer over 3 hidden", "top layer over 3 covered"):
        results.append(ratio(f"{name} / alone", ms[name] / ms["top layer alone"], most=1.05))
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
