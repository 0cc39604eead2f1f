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
    since: float  # it goes on the first boundary from this beat on
    what: object
    go: Callable[[], None]


class Schedule:
    """Each slot (a layer, or the cue list) holds one thing; a newer one replaces it."""

    def __init__(self, board: "Board") -> None:
        self._board = board
        self._slots: dict[str, _Waiting] = {}

    def on_beat(self, slot: str, what: object, go: Callable[[], None]) -> None:
        show, now = self._board.show, self._board.now
        since = tempo.beat_at(show, now - _LATE_S)
        self.cancel(slot)
        if self._due(since) <= tempo.beat_at(show, now):
            go()
        else:
            self._slots[slot] = _Waiting(since, what, go)
            self._board.touch()

    def waiting(self, slot: str) -> object:
        return self._slots[slot].what if slot in self._slots else None

    def cancel(self, slot: str | None = None) -> None:
        for each in [slot] if slot else list(self._slots):
            self._slots.pop(each, None)

    def run(self, until: float) -> None:
        board = self._board
        for slot, waiting in list(self._slots.items()):
            beat, earliest = self._due(waiting.since), board.now - _LATE_S
            if tempo.beat_at(board.show, until) >= beat:
                self.cancel(slot)
                moment = tempo.moment_of(board.show, beat) if math.isfinite(until + beat) else None
                with board.at(board.now if moment is None else max(moment, earliest)):
                    waiting.go()
                board.touch()
            else:
                # If a new downbeat moves the boundaries, those that are past do not count.
                self._slots[slot] = waiting._replace(since=tempo.beat_at(board.show, earliest))

    def _due(self, since: float) -> float:
        show = self._board.show
        span = str(show.values.get("/tempo/quantize", "off"))
        if span == "off":
            return -math.inf
        start = tempo.start_of(show, span, since)
        return start if start == since else start + tempo.beats_in(show, span)
