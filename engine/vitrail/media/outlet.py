"""The stage's end of a process that takes its pictures and sound: the recorder, or NDI.

A process of its own can run at a lower priority than the show, can crash alone, and outlives a
stage that is killed, to finish its file.
"""

import contextlib
import pickle
import subprocess
import threading
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue
from typing import NamedTuple

from vitrail import processes
from vitrail.problem import Problem
from vitrail.show.sound import Samples

_COMMAND = processes.command("vitrail.media.outlet_worker")
# Half a minute of sound, or more. Past it, the process has hung.
_MAX_WAITING = 4000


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

    def join(self, timeout_s: float) -> None:
        self._thread.join(timeout_s)
        if not self.has_ended and self.process:
            self.process.kill()
            self._thread.join(1)

    def _run(self) -> None:
        try:
            process = self.process = subprocess.Popen(
                _COMMAND,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                pipesize=2**20,
                **processes.APART,
            )
        except OSError as error:
            self.problem = Problem(f"its process cannot start: {error.strerror}.")
            return
        assert process.stdin
        with contextlib.suppress(OSError), process.stdin as pipe:
            pipe.write(pickle.dumps(self.orders))
            pipe.flush()
            if self._listen():
                while item := self._queue.get():
                    message, rgba, done = item
                    pipe.write(pickle.dumps(message))
                    pipe.write(rgba or b"")
                    pipe.flush()
                    done()
        if not self.problem:
            self._listen()
        with process:
            if process.wait() and not self.problem:
                self.problem = Problem("its process has crashed.", self.name)

    def _listen(self) -> bool:
        """The process says its name at the start, and a Problem if it gives up."""
        assert self.process and self.process.stdout
        try:
            word = pickle.load(self.process.stdout)
        except (EOFError, pickle.UnpicklingError):
            return False
        if isinstance(word, Problem):
            self.problem = word
        else:
            self.name = word
        return not self.problem
