"""The listening process. It hears one input until that is lost, or until its parent has gone.

Orders come pickled on stdin, and reports go pickled to stdout.
"""

import contextlib
import faulthandler
import pickle
import sys
import threading
from collections import deque
from collections.abc import Callable
from pathlib import Path

from vitrail.control.audio import devices
from vitrail.control.audio.analysis import Analyser
from vitrail.control.audio.process import EXIT_S, Orders, Report
from vitrail.problem import Problem
from vitrail.processes import take_pipes
from vitrail.show.sound import RATE

_ended = threading.Event()


def listen(orders: deque[Orders], send: Callable[[object], None]) -> None:
    source, analyser, count = orders[-1].source, Analyser(), 0
    starts: deque[float] = deque(maxlen=100)
    for samples, heard in (
        devices.play(source) if isinstance(source, Path) else devices.capture(source)
    ):
        if _ended.is_set():
            return
        # A block can come late but never early, so the earliest start that any implies is right.
        first_s, count = count / RATE, count + len(samples)
        starts.append(heard - count / RATE)
        start, hops = min(starts), analyser.hops
        analyser.levels.gain = orders[-1].gain
        pulses = [pulse._replace(at=start + pulse.at) for _, pulse in analyser.add(samples)]
        sound = analyser.sound() if analyser.hops > hops else None
        send(Report(sound, pulses, samples if orders[-1].samples else None, start + first_s))


def _end() -> None:
    """An orderly exit, since a JACK server stalls on any other. On a lost device it may hang."""
    _ended.set()
    faulthandler.dump_traceback_later(EXIT_S, exit=True)


def main() -> None:
    pipe, reports = take_pipes()
    sys.setswitchinterval(0.001)  # the device's callback waits for the GIL

    def send(report: object) -> None:
        with contextlib.suppress(OSError):  # the parent has gone
            pickle.dump(report, reports, pickle.HIGHEST_PROTOCOL)
            reports.flush()

    def take_orders() -> None:
        try:
            while True:
                orders.append(pickle.load(pipe))
        finally:
            _end()

    try:
        if "--list" in sys.argv:
            send(list(devices.inputs()))
        else:
            orders = deque([pickle.load(pipe)], maxlen=1)
            threading.Thread(target=take_orders, daemon=True).start()
            listen(orders, send)
    except Problem as problem:
        send(problem)
    except Exception as error:
        send(Problem(f"listening failed: {error!r}."))
    finally:
        _end()


if __name__ == "__main__":
    main()
