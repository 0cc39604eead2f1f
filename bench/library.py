"""Lists what every bundled scene, effect and transition costs, the costliest first.

    python -m bench.library [--size 1280x720] [--frames 9] [NAME_OR_FILE[,PARAM=VALUE...] ...]

Each is drawn at its defaults as a show would draw it, fused where it can be, and every frame is
finished. A scene's figure is the whole frame. An effect's or a transition's is what it adds to a
frame that shows a still picture. Figures are medians. CPU time counts all of a software renderer's
threads, and is steadier than wall time on a busy machine.
"""

import time
from pathlib import Path

import click
import numpy as np

from tests.library.easel import EVERYTHING, bundled, easel, music
from vitrail.cli.options import SIZE
from vitrail.glsl.load import load_shader
from vitrail.render.gpu import headless
from vitrail.render.grouping import Fusion

WARM_UP_FRAMES = 2
# These two should cost the same at any radius.
RADII = ("blur,radius=2", "blur,radius=200", "bloom,radius=4", "bloom,radius=200")


def frame_ms(gpu, view, frames):
    """Wall and CPU milliseconds."""
    sound, clocks = music(), []
    for frame in range(WARM_UP_FRAMES + frames):
        view.offline.draw(3 + frame / 60, sound)
        gpu.ctx.finish()
        clocks.append((time.perf_counter(), time.process_time()))
    return 1000 * np.median(np.diff(clocks, axis=0)[-frames:], axis=0)


@click.command(help=__doc__)
@click.argument("entries", nargs=-1)
@click.option("--size", type=SIZE, default="1280x720")
@click.option("--frames", type=click.IntRange(1), default=9)
def main(entries, size, frames):
    gpu = headless()
    with easel(gpu, "invert", frame=size, fusion=Fusion.WHOLE) as view:
        view.offline.board.set("/layer/2/fx/invert/mix", 0)
        still = frame_ms(gpu, view, frames)
    rows = []
    for entry in entries or (*EVERYTHING, *RADII):
        name, *settings = entry.split(",")
        shader = bundled(name) if name in EVERYTHING else load_shader(Path(name).resolve())
        params = dict(setting.split("=") for setting in settings)
        with easel(gpu, shader, frame=size, fusion=Fusion.WHOLE) as view:
            cost = frame_ms(gpu, view.set(**params), frames) - (shader.role != "scene") * still
        rows.append((shader.role, *cost, len(shader.passes), entry))

    print(f"{gpu.name}, {size[0]}x{size[1]}. The still picture alone: {still[0]:.1f} ms.")
    print(f"{'role':10} {'wall ms':>8} {'CPU ms':>8} {'passes':>6}  name")
    for role, wall_ms, cpu_ms, passes, entry in sorted(rows, key=lambda row: (row[0], -row[1])):
        print(f"{role:10} {wall_ms:8.2f} {cpu_ms:8.2f} {passes:6}  {entry}")


if __name__ == "__main__":
    main()
