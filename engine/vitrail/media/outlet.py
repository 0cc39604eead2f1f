"""The stage's end of a process that takes its pictures and sound: the recorder, or NDI.

A process of its own can run at a lower priority than the show, can crash alone, and outlives a
stage that is killed, to finish its file.
"""

import contextlib
import subprocess
import threading
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue
from typing import NamedTuple

from vitrail import pipes
from vitrail.problem import Problem
from vitrail.show.sound import Samples

_COMMAND = pipes.command("vitrail.media.outlet_worker")
# Half a minute of sound, or more. Past it, the process has hung.
_MAX_WAITING = 4000
# Time to encode all that it has read ahead. One that is killed still leaves a file that plays.
FINISHING_S = 60.0


class Recording(NamedTuple):
    folder: Path
    size: tuple[int, int]
    fps: int


class Ndi(NamedTuple):
    name: str
    size: tuple[int, int]
    fps: int


class Picture(NamedTuple):
    """Its RGBA bytes follow it, bottom row first."""

    size: tuple[int, int]
    number: int  # of the frame, counted from the start


class Heard(NamedTuple):
    samples: Samples
    rate: int
    at_s: float  # of the first, from the start


class Outlet:
    """No method waits, but `join`."""

    def __init__(self, orders: Recording | Ndi) -> None:
        self.orders = orders
        self.name = ""  # of the file or the source, once the process is ready
        self.problem: Problem | None = None
        self.process: subprocess.Popen[bytes] | None = None
        self._queue: SimpleQueue[tuple[object, memoryview | None, Callable[[], None]] | None]
        self._queue = SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="outlet", daemon=True)
        self._thread.start()

    @property
    def has_ended(self) -> bool:
        return not self._thread.is_alive()

    def show(self, picture: Picture, rgba: memoryview, done: Callable[[], None]) -> None:
        self._queue.put((picture, rgba, done))

    def hear(self, heard: Heard) -> None:
        if self._queue.qsize() < _MAX_WAITING:
            self._queue.put((heard, None, lambda: None))

    def finish(self) -> None:
        self._queue.put(None)
        threading.Thread(target=self.join, args=[FINISHING_S], daemon=True).start()

    def join(self, timeout_s: float) -> None:
        self._thread.join(timeout_s)
        if not self.has_ended and self.process:
            self.process.kill()
            self._thread.join(1)

    def _run(self) -> None:
        try:
            process = self.process = subprocess.Popen(_COMMAND, pipesize=2**20, **pipes.PIPED)
        except OSError as error:
            self.problem = Problem(f"its process cannot start: {error.strerror}.")
            return
        assert process.stdin and process.stdout
        words = pipes.words(process.stdout)  # its name, and a Problem if it gives up
        with contextlib.suppress(OSError), process.stdin as pipe:
            pipe.write(pipes.pack(self.orders))
            pipe.flush()
            if isinstance(first := next(words, None), str):
                self.name = first
                while item := self._queue.get():
                    message, rgba, done = item
                    pipe.write(pipes.pack(message))
                    pipe.write(rgba or b"")
                    pipe.flush()
                    done()
            else:
                self.problem = first
        with process:
            self.problem = self.problem or next(words, None)
            if process.wait() and not self.problem:
                self.problem = Problem("its process has crashed.", self.name)
