"""What a VJ waits for at the desk, for small and large shows: `python -m bench.waits`.

Each cell is the wait in milliseconds and, in brackets, the longest that the desk's loop was held
meanwhile. No GL is involved: shaders are read, not compiled.
"""

import argparse
import asyncio
import gc
import inspect
import os
import pickle
import sys
import tempfile
import time
from pathlib import Path

from vitrail.live.autosave import Autosave
from vitrail.live.messages import Options
from vitrail.live.shows import Shows
from vitrail.problem import Problem
from vitrail.settings import Settings
from vitrail.target import open_target

SHADER = """/*{"INPUTS": [{"NAME": "size", "TYPE": "float"}, {"NAME": "tint", "TYPE": "color"}]}*/
void main() { gl_FragColor = tint * size; }
"""
# Layers, cues and shaders. With no layers, the library's folder is played.
SIZES = [
    *((layers, cues, 20) for cues in (10, 1000) for layers in (1, 4, 16)),
    *((4, 10, 2000), (0, 0, 20), (0, 0, 2000)),
]


def show_text(layers, cues):
    def layer(header, place, turn):
        return (
            f'\n[[{header}]]\nid = "layer-{place}"\nscene = "scene-{(place + turn) % 20}"\n'
            f"opacity = 0.{turn % 9 + 1}\nparams = {{ size = 0.{turn % 7 + 1} }}\n"
            'effects = [{ name = "vignette", mix = 0.5 }]\n'
        )

    places = range(1, layers + 1)
    parts = ["version = 1\n", *(layer("layer", place, 0) for place in places)]
    for turn in range(1, cues + 1):
        parts.append(f'\n[[cue]]\nnumber = {turn}\nname = "look {turn}"\nfade = 2.0\n')
        parts += [layer("cue.layer", place, turn) for place in places]
    return "".join(parts)


async def timed(work):
    """The time until `work` is done, and the longest that the loop could not answer."""
    gaps = []

    async def pulse():
        while True:
            before = time.perf_counter()
            await asyncio.sleep(0.0005)
            gaps.append(time.perf_counter() - before)

    beating = asyncio.create_task(pulse())
    await asyncio.sleep(0)
    start = time.perf_counter()
    try:
        if inspect.isawaitable(result := work()):
            await result
    except Problem as problem:
        assert "opactiy" in problem.cause and problem.line
    seconds = time.perf_counter() - start
    await asyncio.sleep(0.002)
    beating.cancel()
    return f"{seconds * 1000:.1f} ({min(max(gaps), seconds) * 1000:.0f})"


async def measure(folder, layers, cues, shaders):
    library = folder / "library"
    library.mkdir()
    for number in range(shaders):
        (library / f"scene-{number}.fs").write_text(SHADER)
    target = folder / "show" / "show.toml" if layers else library
    if layers:
        target.parent.mkdir()
        target.write_text(show_text(layers, cues))
    settings = Settings(libraries=(library,))
    start = time.perf_counter()
    opened = open_target(str(target), settings.libraries)
    board = opened.board(time.perf_counter)
    shows, autosave = Shows(board, opened, settings), Autosave(Options(settings, str(target)))
    row = {"start": f"{(time.perf_counter() - start) * 1000:.1f}"}
    gc.freeze()  # as the desk does

    def send(address, value=None):
        board.set(address, value)
        pickle.dumps(board.take_changes())  # what goes to the stage

    def then_wait(address, value=None):
        return lambda: board.set(address, value) or shows.finish()

    def edit(old, new):
        shows.path.write_text(new.join(shows.path.read_text().rsplit(old, 1)))
        return shows.reload

    send("/layer/1/scene", "scene-18")
    row["launch"] = await timed(lambda: send("/layer/1/scene", "scene-19"))
    row["store"] = await timed(lambda: send("/cue/store", "mine"))
    row["recall"] = await timed(lambda: send("/cue/1/go"))
    row["undo"] = await timed(lambda: send("/show/undo"))
    await autosave.write(board, shows)
    send("/layer/1/opacity", 0.25)
    row["autosave"] = await timed(lambda: autosave.write(board, shows))
    row["save"] = await timed(then_wait("/show/save"))
    assert not shows.is_unsaved
    row["reload"] = await timed(edit("opacity = 0.25", "opacity = 0.75"))
    assert board.get("/layer/1/opacity") == 0.75
    row["open"] = await timed(then_wait("/show/open", shows.name))
    row["typo"] = await timed(edit("opacity", "opactiy"))
    return row


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", metavar="LAYERS,CUES,SHADERS")
    sizes = [tuple(map(int, each.split(","))) for each in parser.parse_args().sizes] or SIZES
    sys.setswitchinterval(0.0005)  # as the desk does
    for place, size in enumerate(sizes):
        with tempfile.TemporaryDirectory() as folder:
            os.environ["VITRAIL_HOME"] = str(Path(folder, "home"))
            row = asyncio.run(measure(Path(folder).resolve(), *size))
        if not place:
            print("layers  cues shaders" + "".join(f"{name:>15}" for name in row))
        start = f"{size[0] or 'folder':>6}{size[1]:6}{size[2]:8}"
        print(start + "".join(f"{cell:>15}" for cell in row.values()), flush=True)


if __name__ == "__main__":
    main()
