"""Times the scenes from the articles against the shaders that the articles publish.

    python -m bench.published FOLDER [--size 640x360] [--frames 12] [--sheet FILE.png]

FOLDER holds liquid-metal.frag, noise-ring.frag, star-grid.frag, mandelbrot.frag and
ray-sphere.frag. The two sides take turns, frame by frame, at the same size and moments, and each
figure is a mean. "Shader" is the scene's own passes, clearing included. "Frame" is all that Vitrail
draws for it: there a short shader that covers the frame shares the output pass, and others cannot.
`--sheet` saves the pairs side by side, to show that the settings are alike.
"""

import argparse
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from vitrail.render.gpu import headless
from vitrail.render.grouping import Fusion
from vitrail.render.offline import Offline
from vitrail.target import open_target


class Pair(NamedTuple):
    scene: str
    published: str
    label: str
    params: str
    goal: float  # times as fast as the published shader


ARTICLE = "frequency=1.5 flow=0.5 amplitude=0.8 octaves=4 zoom=1"
PAIRS = (
    Pair("liquid-metal", "liquid-metal", "the article's settings", ARTICLE, 5),
    Pair("liquid-metal", "liquid-metal", "its own defaults", "", 2),
    Pair("noise-ring", "noise-ring", "one thread", "threads=1 radius=0.8 wobble=0.1", 1),
    Pair("star-field", "star-grid", "one still layer", "layers=1 speed=0 density=2.6", 1),
    Pair("mandelbrot", "mandelbrot", "60 iterations", "depth=0 iterations=60 spin=0", 1),
    Pair("spheres", "ray-sphere", "one sphere", "rows=1 wave=0 radius=0.5 zoom=1", 1),
)
STEP_S = 1.37  # between frames, so that a few of them meet many shapes


def shader_seconds(player, now):
    spans, last = [], time.perf_counter()

    def after(draw):
        nonlocal last
        player.renderer.gpu.ctx.finish()
        if any(node.shader for node in draw.planned.nodes):
            spans.append(time.perf_counter() - last)
        last = time.perf_counter()

    player.draw(now, after=after)
    return sum(spans)


def frame_seconds(player, now):
    start = time.perf_counter()
    player.draw(now)
    player.renderer.gpu.ctx.finish()
    return time.perf_counter() - start


def players(gpu, pair, folder, size, fusion):
    theirs = open_target(str(folder / f"{pair.published}.frag"))
    settings = [f"/layer/1/param/{each}" for each in pair.params.split()]
    return (
        Offline(gpu, theirs, size, [], fusion),
        Offline(gpu, open_target(pair.scene), size, settings, fusion),
    )


def mean_ms(both, measure, frames):
    """For each of the two. The first frames compile, and are left out."""
    rows = [[measure(player, n * STEP_S) for player in both] for n in range(frames + 2)]
    return 1000 * np.mean(rows[2:], axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--size", default="640x360")
    parser.add_argument("--frames", type=int, default=12)
    parser.add_argument("--sheet", type=Path)
    args = parser.parse_args()
    size = tuple(map(int, args.size.split("x")))
    gpu, pictures = headless(), []
    print(f"{gpu.ctx.info['GL_RENDERER']}, {args.size}, ms: published, ours, ratio")
    for pair in PAIRS:
        columns = []
        for name, fusion, measure in (
            ("shader", Fusion.STEPS, shader_seconds),
            ("frame", Fusion.WHOLE, frame_seconds),
        ):
            both = players(gpu, pair, args.folder, size, fusion)
            theirs, ours = mean_ms(both, measure, args.frames)
            verdict = "met " if theirs / ours >= pair.goal else "MISS"
            columns.append(f"{name} {theirs:6.1f} {ours:5.1f} {theirs / ours:5.2f}x {verdict}")
            picture = np.hstack([player.renderer.read() for player in both])
            for player in both:
                player.renderer.release()
        pictures.append(picture)
        print(f"{pair.scene:13}{pair.label:23} goal {pair.goal}x |", " | ".join(columns))
    if args.sheet:
        Image.fromarray(np.vstack(pictures)).save(args.sheet)


if __name__ == "__main__":
    main()
