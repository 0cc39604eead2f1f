"""The process behind an `Outlet`. It ends when its input does."""

import contextlib
import ctypes
import os
import signal
import sys
import threading
from collections.abc import Iterator
from queue import Queue
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from vitrail import pipes
from vitrail.media.ndi import NdiSender
from vitrail.media.outlet import Heard, Picture, Recording
from vitrail.media.recorder import Recorder

_NICENESS = 15
_THIS_PROCESS, _BELOW_NORMAL_PRIORITY = -1, 0x4000  # Windows
# It rides out a slow disk or a busy moment. Beyond it, the stage drops frames.
_BACKLOG_BYTES = 256 * 2**20

_Item = tuple[Picture, NDArray[np.uint8]] | Heard


def main(parent: pipes.Parent) -> None:
    orders = next(pipes.words(parent.source))
    if isinstance(orders, Recording):
        sink: Recorder | NdiSender = Recorder(orders)
        backlog = max(_BACKLOG_BYTES // (orders.size[0] * orders.size[1] * 4), 2)
    else:
        sink, backlog = NdiSender(orders), 1
    with contextlib.closing(sink):
        parent.say(sink.name)
        for item in _received(parent.source, backlog):
            if isinstance(item, Heard):
                sink.hear(item)
            else:
                sink.show(item[1], item[0].number)


def _received(source: BinaryIO, backlog: int) -> Iterator[_Item]:
    """Reads ahead by up to `backlog` pictures, and turns each top row first."""
    queue: Queue[_Item | None] = Queue()
    room = threading.Semaphore(backlog)

    def read() -> None:
        for message in pipes.words(source):
            if isinstance(message, Picture):
                room.acquire()
                pixels = np.empty((message.size[1], message.size[0], 4), np.uint8)
                if source.readinto(pixels.data) < pixels.size:  # type: ignore[attr-defined]
                    break
                queue.put((message, np.ascontiguousarray(pixels[::-1])))
            else:
                queue.put(message)
        queue.put(None)

    threading.Thread(target=read, daemon=True).start()
    while item := queue.get():
        yield item
        if not isinstance(item, Heard):
            room.release()


if __name__ == "__main__":
    # Whatever ends the stage ends this too, but with the file finished.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if sys.platform == "win32":
        this = ctypes.c_void_p(_THIS_PROCESS)
        ctypes.windll.kernel32.SetPriorityClass(this, _BELOW_NORMAL_PRIORITY)
    else:
        os.nice(_NICENESS)
    pipes.serve(main)
    os._exit(0)  # at this priority, Python's own tidying up could pass for a hang
