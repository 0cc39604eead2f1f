"""Launches and cues that wait for the next beat, bar or phrase."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from vitrail.show import tempo

if TYPE_CHECKING:
    from vitrail.show.board import Board

# A press this soon after the beat was meant for it.
_LATE_S = 0.06


class _Waiting(NamedTuple):
    span: str
    beat: float
    what: object
    go: Callable[[], None]


class Schedule:
    """Each slot (a layer, or the cue list) holds one thing; a newer one replaces it."""

    def __init__(self, board: "Board") -> None:
        self._board = board
        self._slots: dict[str, _Waiting] = {}

    def on_beat(self, slot: str, what: object, go: Callable[[], None]) -> None:
        show, now = self._board.show, self._board.now
        span = str(show.values.get("/tempo/quantize", "off"))
        self.cancel(slot)
        if span == "off" or (beat := self._next(span, now - _LATE_S)) <= tempo.beat_at(show, now):
            go()
        else:
            self._slots[slot] = _Waiting(span, beat, what, go)

    def waiting(self, slot: str) -> object:
        return self._slots[slot].what if slot in self._slots else None

    def cancel(self, slot: str | None = None) -> None:
        for each in [slot] if slot else list(self._slots):
            self._slots.pop(each, None)

    def run(self, until: float) -> None:
        board = self._board
        for slot, waiting in list(self._slots.items()):
            # A new downbeat may have moved the grid since.
            beat = min(waiting.beat, self._next(waiting.span, board.now - _LATE_S))
            if tempo.beat_at(board.show, until) >= beat:
                self.cancel(slot)
                with board.at(max(moment_of(board, beat), board.now - _LATE_S)):
                    waiting.go()
                board.touch()

    def _next(self, span: str, now: float) -> float:
        length = tempo.beats_in(self._board.show, span)
        return math.ceil(tempo.beat_at(self._board.show, now) / length) * length


def moment_of(board: "Board", beat: float) -> float:
    """When a beat is drawn, if the tempo holds."""
    now = board.now
    return now + (beat - tempo.beat_at(board.show, now)) / tempo.clock(board.show).rate
