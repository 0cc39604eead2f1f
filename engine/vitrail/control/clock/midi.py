"""Follows MIDI clock: 24 ticks a beat, with start, stop, continue and song position."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from vitrail.show.board import Board
from vitrail.show.conductor import SONG, Pulse
from vitrail.show.pulses import fit

POSITION, TICK, START, CONTINUE, STOP = 0xF2, 0xF8, 0xFA, 0xFB, 0xFC
TICKS_A_BEAT = 24
_KEPT = 16 * TICKS_A_BEAT
_FIT_EVERY = 6
_BUNCHED_S = 0.002
_LOST_S = 0.5  # four ticks at the slowest tempo


@dataclass
class _Sender:
    times: deque[tuple[int, float]] = field(default_factory=lambda: deque(maxlen=_KEPT))
    last: float = -math.inf
    ticks: int = 0
    position: int | None = None  # of the next tick in the song, where the sender has told it
    playing: bool = False
    moved: bool = False  # the song has started or jumped since the last word to the conductor


class MidiClock:
    """Keeps to one port while it ticks, unless it is stopped and another one plays."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._senders: dict[str, _Sender] = {}
        self.port = ""

    def receive(self, port: str, message: Sequence[int], at: float) -> None:
        """`at` is the message's show time."""
        if (sender := self._senders.get(port)) is None:
            sender = self._senders[port] = _Sender()
        status = message[0] if message else 0
        if status == TICK:
            self._tick(port, sender, at)
        elif status in (START, CONTINUE):
            sender.position = 0 if status == START else sender.position
            sender.playing = sender.moved = True
            # Many senders start their ticks afresh here, out of step with the earlier ones.
            sender.times.clear()
        elif status == STOP:
            sender.playing = False
        elif status == POSITION and len(message) == 3:
            sender.position = (message[1] | message[2] << 7) * TICKS_A_BEAT // 4
            sender.moved = True

    def _tick(self, port: str, sender: _Sender, at: float) -> None:
        times = sender.times
        if times and at - sender.last > _LOST_S:
            times.clear()
            if sender.playing and not sender.moved:
                sender.position = None  # the ticks that were lost cannot be counted
        elif times and at - sender.last < _BUNCHED_S:
            times.pop()  # it was held up, so its time says nothing
        sender.last, sender.ticks = at, sender.ticks + 1
        times.append((sender.ticks, at))
        tick, span = sender.ticks, 1 / TICKS_A_BEAT
        if sender.playing and sender.position is not None:
            tick, span = sender.position, SONG
            sender.position += 1
        if sender.ticks % _FIT_EVERY or len(times) < TICKS_A_BEAT / 2 or not self._leads(port, at):
            return
        counts, moments = zip(*times, strict=True)
        line = fit(counts, moments, TICKS_A_BEAT, jitter_s=0.0003)
        if line.period > 0:
            bpm = 60 / TICKS_A_BEAT / line.period
            pulse = Pulse(tick / TICKS_A_BEAT, line.at, bpm, span, 2 * _LOST_S)
            self._board.conductor.hear("midi", pulse, restarted=sender.moved and span == SONG)
            sender.moved &= span != SONG

    def _leads(self, port: str, at: float) -> bool:
        sender, leader = self._senders[port], self._senders.get(self.port)
        if not leader or at - leader.last > _LOST_S or sender.playing > leader.playing:
            self.port, sender.moved = port, sender.moved or port != self.port
        return port == self.port
