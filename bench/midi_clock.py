"""How closely the beat follows a MIDI clock whose ticks are jittered by 2 ms.

    python -m bench.midi_clock jack     two bars at several tempos, from a real JACK port
    python -m bench.midi_clock night    four simulated hours

The beat is compared with the sender's own, so the port's delay counts as an error.
"""

import argparse
import asyncio
import os
import tempfile
from pathlib import Path

import numpy as np

from tests.control.clock import cable
from tests.control.clock.sequencer import START, Sequencer
from tests.rig.jack import jack_server
from tests.show.stopwatch import beats_off


async def from_a_port(folder):
    async with cable.plugged_in(folder) as (board, port):
        for bpm in (70, 174, 100, 140.5, 128):
            first_at = await cable.play(port, bpm, beats=8)
            off_s = beats_off(board, (board.now - first_at) * bpm / 60, span=4) * 60 / bpm
            tempo_off = board.get("/tempo/bpm") - bpm
            print(f"{bpm:5} BPM: after two bars {tempo_off:+.2f} BPM, {off_s * 1000:+.1f} ms")


def through_a_night(bpm=126.3):
    sender = Sequencer(bpm)
    sender.send(START)
    sender.play(beats=8)
    for hour in range(1, 5):
        offs_ms = []
        while sender.due_s < hour * 3600:
            sender.play(beats=1)
            offs_ms.append(sender.off_s() * 1000)
        print(f"hour {hour}: mean {np.mean(offs_ms):+.3f} ms, worst {np.abs(offs_ms).max():.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("jack", "night"))
    if parser.parse_args().part == "night":
        through_a_night()
        return
    name = os.environ["JACK_DEFAULT_SERVER"] = "vitrail-bench"
    with jack_server(name), tempfile.TemporaryDirectory() as folder:
        os.environ["VITRAIL_HOME"] = folder
        asyncio.run(from_a_port(Path(folder)))


if __name__ == "__main__":
    main()
