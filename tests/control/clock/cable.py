"""A sequencer on a real JACK port, heard through the desk's own MIDI input."""

import asyncio
import random
import time
from contextlib import asynccontextmanager

import rtmidi

from tests.control.clock.sequencer import JITTER_S, START
from tests.show.stopwatch import bare_board
from vitrail.control.music import Music
from vitrail.control.surfaces import Surfaces
from vitrail.control.traffic import Traffic
from vitrail.settings import Settings


@asynccontextmanager
async def plugged_in(folder):
    """A board, and a port that it is known to hear."""
    board, _ = bare_board(time.perf_counter)
    traffic, port = Traffic(), rtmidi.MidiOut(rtmidi.API_UNIX_JACK, "Sequencer")
    surfaces = Surfaces(board, Settings(), traffic, folder)
    surfaces.on_clock = Music(board, Settings(), print).midi_clock
    port.open_virtual_port("clock")
    task = asyncio.create_task(surfaces.run())
    try:
        async with asyncio.timeout(45):
            while not traffic.count:
                port.send_message([0xFC])
                await asyncio.sleep(0.05)
        yield board, port
    finally:
        task.cancel()
        await asyncio.wait([task])
        port.delete()


async def play(port, bpm, beats):
    """Starts a song and sends jittered ticks. Returns the time of its first beat."""
    first_at, chance = time.perf_counter() + 0.05, random.Random(bpm)

    def send():
        port.send_message(START)
        for tick in range(beats * 24 + 1):
            due = first_at + tick * 2.5 / bpm + chance.gauss(0, JITTER_S)
            time.sleep(max(due - time.perf_counter(), 0))
            port.send_message([0xF8])

    await asyncio.to_thread(send)
    return first_at
