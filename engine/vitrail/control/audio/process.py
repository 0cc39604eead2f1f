"""The desk's end of the listening process.

PortAudio lives only there: it can crash or hang, and it sees new devices only when it starts.
"""

import contextlib
import pickle
import subprocess
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from vitrail import processes
from vitrail.control.audio.levels import Gain
from vitrail.problem import Problem, suggest
from vitrail.show.conductor import Pulse
from vitrail.show.sound import Samples, Sound

DEFAULT = "default"
EXIT_S = 2.0
_COMMAND = processes.command("vitrail.control.audio.worker")
_LISTING_S = 20


class Orders(NamedTuple):
    source: str | Path  # a device's name, or a file
    gain: Gain
    samples: bool  # whether to send the sound itself too


class Report(NamedTuple):
    """Times are those of `perf_counter`, which all processes share."""

    sound: Sound | None
    pulses: list[Pulse]
    samples: Samples | None
    first_sample_at: float


def input_names() -> list[str]:
    """The default input is first. Raises Problem if the system cannot be asked."""
    try:
        done = subprocess.run(
            [*_COMMAND, "--list"],
            input=b"",
            capture_output=True,
            timeout=_LISTING_S,
            **processes.APART,
        )
        names: list[str] | Problem = pickle.loads(done.stdout)
    except (subprocess.TimeoutExpired, EOFError):
        raise Problem("the sound system did not list its inputs.") from None
    if isinstance(names, Problem):
        raise names
    return names


def choose(wanted: str, names: Sequence[str]) -> str:
    """The input of that name, or else the first with `wanted` in its name, in any letter case."""
    folded = wanted.strip().casefold()
    if names and folded == DEFAULT:
        return DEFAULT
    for name in sorted(names, key=lambda name: name.casefold() != folded):
        if folded in name.casefold():
            return name
    mend = suggest(wanted, names) or f" Inputs: {', '.join(names) or 'none'}."
    raise Problem(f'there is no audio input "{wanted[:80]}".{mend}')


class Listener:
    """One listening process. `deliver` is called on a thread, with a Problem as its last word."""

    def __init__(self, orders: Orders, deliver: Callable[[Report | Problem], None]) -> None:
        self._orders: Orders | None = None
        self.process = subprocess.Popen(
            _COMMAND,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            **processes.APART,
        )
        self.order(orders)
        self._reader = threading.Thread(target=self._read, args=[deliver], daemon=True)
        self._reader.start()

    def order(self, orders: Orders) -> None:
        assert self.process.stdin
        if orders != self._orders:
            self._orders = orders
            with contextlib.suppress(OSError):
                self.process.stdin.write(pickle.dumps(orders))
                self.process.stdin.flush()

    def stop(self) -> None:
        assert self.process.stdin
        last_resort = threading.Timer(2 * EXIT_S, self.process.kill)
        last_resort.daemon = True
        last_resort.start()
        with contextlib.suppress(OSError):
            self.process.stdin.close()

    def _read(self, deliver: Callable[[Report | Problem], None]) -> None:
        assert self.process.stdout
        with self.process.stdout as reports:
            try:
                while isinstance(word := pickle.load(reports), Report):
                    deliver(word)
            except (EOFError, pickle.UnpicklingError):
                word = Problem("the audio input has stopped.")
        deliver(word)
        self.process.wait()
