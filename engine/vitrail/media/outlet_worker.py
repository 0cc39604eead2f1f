"""The process behind an `Outlet`. It ends when its input does."""

import contextlib
import os
import pickle
import signal
import sys
import threading
from collections.abc import Iterator
from queue import Queue
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from vitrail.media.ndi import NdiSender
from vitrail.media.outlet import Heard, Picture, Recording
from vitrail.media.recorder import Recorder
from vitrail.problem import Problem
from vitrail.processes import take_pipes

_NICENESS = 15
# It rides out a slow disk or a busy moment. Beyond it, the stage drops frames.
_BACKLOG_BYTES = 256 * 2**20

_Item = tuple[Picture, NDArray[np.uint8]] | Heard


def main() -> None:
    # Whatever ends the stage ends this too, but with the file finished.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    source, answers = take_pipes()
    orders = pickle.load(source)
    try:
        if isinstance(orders, Recording):
            sink: Recorder | NdiSender = Recorder(orders)
            backlog = max(_BACKLOG_BYTES // (orders.size[0] * orders.size[1] * 4), 2)
        else:
            sink, backlog = NdiSender(orders), 1
        with contextlib.closing(sink):
            answers.write(pickle.dumps(sink.name))
            answers.flush()
            for item in _received(source, backlog):
                if isinstance(item, Heard):
                    sink.hear(item)
                else:
                    sink.show(item[1], item[0].number)
    except Problem as problem:
        answers.write(pickle.dumps(problem))
        answers.flush()


def _received(source: BinaryIO, backlog: int) -> Iterator[_Item]:
    """Reads ahead by up to `backlog` pictures, and turns each top row first."""
    queue: Queue[_Item | None] = Queue()
    room = threading.Semaphore(backlog)

    def read() -> None:
        with contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                message = pickle.load(source)
                if isinstance(message, Picture):
                    room.acquire()
                    pixels = np.empty((message.size[1], message.size[0], 4), np.uint8)
                    if source.readinto(pixels.data) < pixels.size:  # type: ignore[attr-defined]
                        break
                    message = (message, np.ascontiguousarray(pixels[::-1]))
                queue.put(message)
        queue.put(None)

    threading.Thread(target=read, daemon=True).start()
    while item := queue.get():
        yield item
        if not isinstance(item, Heard):
            room.release()


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(_NICENESS)
    main()
