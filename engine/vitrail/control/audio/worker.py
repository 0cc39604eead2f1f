"""The listening process. It hears one input until that is lost, or until its parent has gone."""

import sys
from collections import deque
from pathlib import Path

from vitrail import pipes
from vitrail.control.audio import devices
from vitrail.control.audio.analysis import Analyser
from vitrail.control.audio.process import Orders, Report
from vitrail.show.sound import RATE


def listen(parent: pipes.Parent) -> None:
    sys.setswitchinterval(0.001)  # the device's callback waits for the GIL
    parent.follow()
    orders: Orders | None = parent.orders.get()
    if orders is None:
        return
    source, analyser, count = orders.source, Analyser(), 0
    starts: deque[float] = deque(maxlen=100)
    for samples, heard in (
        devices.play(source) if isinstance(source, Path) else devices.capture(source)
    ):
        while not parent.orders.empty():
            if (orders := parent.orders.get()) is None:
                return
        # A block can come late but never early, so the earliest start that any implies is right.
        first_s, count = count / RATE, count + len(samples)
        starts.append(heard - count / RATE)
        start, hops = min(starts), analyser.hops
        analyser.levels.gain = orders.gain
        pulses = [pulse._replace(at=start + pulse.at) for _, pulse in analyser.add(samples)]
        sound = analyser.sound() if analyser.hops > hops else None
        parent.say(Report(sound, pulses, samples if orders.samples else None, start + first_s))


if __name__ == "__main__":
    if "--list" in sys.argv:
        pipes.answer(lambda: list(devices.inputs()))
    else:
        pipes.serve(listen)
