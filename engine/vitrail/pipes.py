"""Helper processes that hold a device or a file, and the words that pass through their pipes.

Such a helper ends when its stdin does, so it can close what it holds and is never orphaned. If it
gives up, its last word is a Problem. This file imports little, so that helpers start quickly.
"""

import contextlib
import faulthandler
import os
import pickle
import struct
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from queue import SimpleQueue
from typing import IO, Any

from vitrail.problem import Problem

LENGTH = struct.Struct("<I")
CLOSING_S = 2.0
_ANSWER_S = 20.0
# Arguments for Popen. Drivers print as they please, and Ctrl-C is for the parent alone.
PIPED: dict[str, Any] = {
    "stdin": subprocess.PIPE,
    "stdout": subprocess.PIPE,
    "stderr": subprocess.DEVNULL,
}
if sys.platform == "win32":
    PIPED["creationflags"] = subprocess.CREATE_NO_WINDOW
else:
    PIPED["process_group"] = 0


def command(module: str, *arguments: str) -> list[str]:
    # -P keeps the show's folder, and any Python files in it, off the import path.
    return [sys.executable, "-P", "-m", module, *arguments]


def pack(word: object) -> bytes:
    body = pickle.dumps(word, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(body)) + body


def unpack(buffer: bytearray) -> list[Any]:
    """Takes the whole words out of `buffer`."""
    found, start = [], 0
    while len(buffer) >= start + LENGTH.size:
        end = start + LENGTH.size + LENGTH.unpack_from(buffer, start)[0]
        if end > len(buffer):
            break
        found.append(pickle.loads(buffer[start + LENGTH.size : end]))
        start = end
    del buffer[:start]
    return found


def words(source: IO[bytes]) -> Iterator[Any]:
    """Until the other end has gone, even in mid-word."""
    with contextlib.suppress(OSError, EOFError, struct.error, pickle.UnpicklingError):
        while True:
            yield pickle.loads(source.read(*LENGTH.unpack(source.read(LENGTH.size))))


def ask(module: str, *arguments: str) -> Any:
    """The word of a helper that runs `answer`, or None if it has none. Raises its Problem."""
    with contextlib.suppress(OSError), subprocess.Popen(command(module, *arguments), **PIPED) as it:
        assert it.stdout
        word = next(words(it.stdout), None)
        if isinstance(word, Problem):
            raise word
        return word
    return None


class Parent:
    """A helper's end of its pipes, taken out of the reach of libraries.

    On Windows, a DLL hangs in loading while the real stdin is being read.
    """

    def __init__(self) -> None:
        self.source, self._answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        nothing = os.open(os.devnull, os.O_RDONLY)
        os.dup2(nothing, 0)
        os.close(nothing)
        os.dup2(2, 1)
        self.orders: SimpleQueue[Any] = SimpleQueue()  # after `follow`; None is the last
        self.has_left = threading.Event()

    def say(self, word: object) -> None:
        with contextlib.suppress(OSError):  # it has gone
            self._answers.write(pack(word))
            self._answers.flush()

    def follow(self) -> None:
        def read() -> None:
            for word in words(self.source):
                self.orders.put(word)
            self.leave()

        threading.Thread(target=read, daemon=True).start()

    def leave(self) -> None:
        """Time for an orderly exit: a JACK server stalls on any other. A lost device may hang."""
        faulthandler.dump_traceback_later(CLOSING_S, exit=True)
        self.orders.put(None)
        self.has_left.set()


def serve(work: Callable[[Parent], None]) -> None:
    """A helper's whole life."""
    parent = Parent()
    try:
        work(parent)
    except Problem as problem:
        parent.say(problem)
    except Exception as error:
        parent.say(Problem(f"its process failed: {error!r}."))
    finally:
        parent.leave()


def answer(find: Callable[[], object]) -> None:
    """The life of a helper that has one thing to say."""
    faulthandler.dump_traceback_later(_ANSWER_S, exit=True)
    serve(lambda parent: parent.say(find()))
