"""Where the operator's messages go: the terminal, a rotating file and `/status/message`."""

import logging
import queue
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from logging.handlers import QueueHandler, QueueListener, RotatingFileHandler
from typing import TYPE_CHECKING

from vitrail import folders

if TYPE_CHECKING:
    from vitrail.show.board import Board

_FILE_BYTES = 2 << 20
_OLD_FILES = 4


class Forward(logging.Handler):
    def __init__(self, send: Callable[[int, str], object]) -> None:
        super().__init__(logging.INFO)
        self._send = send

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._send(record.levelno, self.format(record))


def route_to(*handlers: logging.Handler) -> None:
    logging.basicConfig(level=logging.WARNING, format="%(message)s", handlers=handlers, force=True)
    logging.getLogger("vitrail").setLevel(logging.INFO)


@contextmanager
def written_out(file_name: str = "vitrail.log") -> Iterator[None]:
    """From a thread, since a terminal that has been paused blocks whoever prints."""
    logging.raiseExceptions = False  # a full disk must not fill the terminal too
    handlers: list[logging.Handler] = [logging.StreamHandler(sys.stderr)]
    with suppress(OSError):
        folders.state().mkdir(parents=True, exist_ok=True)
        path = folders.state() / file_name
        handlers.append(
            RotatingFileHandler(path, "a", _FILE_BYTES, _OLD_FILES, "utf-8", errors="replace")
        )
        handlers[-1].setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    records: queue.Queue[logging.LogRecord] = queue.Queue(10_000)
    listener = QueueListener(records, *handlers)
    route_to(QueueHandler(records))
    listener.start()
    try:
        yield
    finally:
        listener.stop()


def publish(board: "Board") -> None:
    import asyncio  # the supervisor and the stage start sooner without it

    loop = asyncio.get_running_loop()

    def report(level: int, text: str) -> None:
        board.report("/status/message", text, "The latest message for the operator.")
        board.report(
            "/status/message_is_error", level >= logging.WARNING, "Whether it tells of a fault."
        )

    report(logging.INFO, "")
    logging.getLogger("vitrail").addHandler(
        Forward(lambda *x: loop.call_soon_threadsafe(report, *x))
    )
