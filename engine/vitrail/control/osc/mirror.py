"""One copy of every value in the tree, shared by all who follow the show."""

import asyncio
import time

from vitrail.param import Value
from vitrail.show.board import Board
from vitrail.show.control import Control

PERIOD_S = 1 / 30
# A device's value may change with no word to the board.
_STALE_S = 0.25
# Reads between two chances for input to be handled: about a quarter of a millisecond.
_SLICE = 200
# The most that copying may take of the desk's time, however large the show.
_SHARE = 0.1


class Mirror:
    """Followers compare it with what they last sent, so a slow one skips and never queues."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._lock = asyncio.Lock()
        self._seen = (-1, -1)
        self._was_overtaken = False
        self._read_at = self._rest_until = 0.0
        # Each is replaced when it changes, never edited, so `is` tells whether to look.
        self.controls: dict[str, Control] = {}
        self.values: dict[str, Value] = {}

    async def refresh(self) -> None:
        async with self._lock:
            board, now = self._board, time.monotonic()
            seen = (board.tree.revision, board.revision)
            if now < self._rest_until or (seen == self._seen and now < self._read_at + _STALE_S):
                return
            spent_s = time.thread_time()
            controls = self.controls if seen[0] == self._seen[0] else dict(board.tree.items())
            values: dict[str, Value] = {}
            for count, (address, control) in enumerate(controls.items(), 1):
                if control.readable:
                    values[address] = board.read(control)
                if count % _SLICE == 0 and not self._was_overtaken:
                    await asyncio.sleep(0)
                    if board.tree.revision != seen[0]:
                        self._was_overtaken = True  # the next try goes through in one piece
                        return
            self._was_overtaken = False
            self.controls, self._seen, self._read_at = controls, seen, now
            if values != self.values:
                self.values = values
            self._rest_until = now + min((time.thread_time() - spent_s) / _SHARE, 1.0)


def news(values: dict[str, Value], sent: dict[str, Value]) -> dict[str, Value]:
    if values is sent:
        return {}
    return {address: value for address, value in values.items() if sent.get(address) != value}
