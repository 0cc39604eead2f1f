"""The stage's own time per frame, with 8 layers, 24 effects and 200 modulated parameters.

python -m bench.stage_time
"""

import ctypes
import multiprocessing
import statistics
import tempfile
import time
from pathlib import Path

from tests.rig.gl import isf, write
from vitrail.live import link, messages
from vitrail.live.child import Lifeline
from vitrail.live.stage import Stage
from vitrail.render.programs import Programs
from vitrail.settings import Settings
from vitrail.target import open_target

KNOBS = [{"NAME": f"k{n}", "TYPE": "float", "DEFAULT": 0.5} for n in range(7)]
SUM = " + ".join(knob["NAME"] for knob in KNOBS)
FILES = {
    "scene.fs": isf(f"gl_FragColor = vec4(fract(TIME + {SUM}));", *KNOBS),
    "tone.fs": isf(
        f"gl_FragColor = IMG_THIS_PIXEL(inputImage) * ({SUM}) / 4.;", "inputImage", *KNOBS
    ),
    "warp.fs": isf(
        f"gl_FragColor = IMG_NORM_PIXEL(inputImage, isf_FragNormCoord * ({SUM}));",
        "inputImage",
        *KNOBS,
    ),
}
KINDS = ("lfo", "audio", "envelope", "steps")


def show_text():
    layer = '[[layer]]\nscene = "scene"\nopacity = 0.8\neffects = ["tone", "warp", "tone"]\n'
    owners = [f"/layer/{n}{x}" for n in range(1, 9) for x in ("", "/fx/1", "/fx/2", "/fx/3")]
    addresses = [f"{owner}/knob/{knob}" for knob in range(1, 8) for owner in owners][:200]
    routes = (
        f'[[modulator]]\nkind = "{KINDS[n % 4]}"\nto = "{x}"\n' for n, x in enumerate(addresses)
    )
    return layer * 8 + "".join(routes)


def frame_ms(stage, desk, board, frames):
    """This is the desk: it moves a knob for every frame, and passes every fused program."""
    spans = []
    for frame in range(frames):
        board.set("/layer/1/opacity", 0.5 + frame % 9 / 20, smooth=True)
        desk.send(board.take_changes())
        for message in desk.receive():
            if isinstance(message, messages.Warm):
                desk.send(message)
        start = time.thread_time()
        stage._step()
        spans.append((time.thread_time() - start) * 1e3)
        time.sleep(0.002)
    median, worst = statistics.median(spans), sorted(spans)[-frames // 100]
    return f"median {median:.2f} ms, 99th percentile {worst:.2f} ms"


def main():
    with tempfile.TemporaryDirectory() as name:
        write(Path(name), FILES | {"show.toml": show_text()})
        board = open_target(f"{name}/show.toml").board(time.perf_counter)
    near, far = multiprocessing.Pipe()
    options = messages.Options(Settings(), headless=True, size=(64, 36), fps=10)
    stage, desk, ends = (
        Stage(Lifeline(far, ctypes.c_double(), None), options, 0),
        link.Link(),
        link.pair(),
    )
    desk.connect(ends[0])
    near.send(messages.Connect("desk", ends[1]))
    for path in {unit.path for unit in board.show.units()}:
        desk.send(messages.Load(path, 0, board.library.load(path), [], 0.0))
    desk.send(messages.Begin())
    frame_ms(stage, desk, board, 400)
    print(f"{len(stage._renderer.plan.draws)} passes on {stage._gpu.name}")
    print("with the driver's work in this thread:", frame_ms(stage, desk, board, 1000))
    Programs.run = lambda *_: None
    print("with the draw calls left out:         ", frame_ms(stage, desk, board, 1000))


if __name__ == "__main__":
    main()
