"""Sets the beat: by hand, or from the best of the sources that are heard."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from vitrail.param import Value, choice, number, switch, trigger, whole
from vitrail.show import tempo
from vitrail.show.control import Control, Section, command, stored
from vitrail.show.model import BEAT, Clock
from vitrail.show.pulses import Beats

if TYPE_CHECKING:
    from vitrail.show.board import Board

# The span of a source that knows its place in the song, and so the bar and the phrase.
SONG = math.inf
_NUDGE_S = 0.01
# The drawn beat catches up with the grid at between half and twice its speed.
_SLOWER, _FASTER = 0.5, 1.0
_SHORTEST_SLEW_S = 0.2

_STORED = stored("/tempo", tempo.FIELDS)
_BPM = Control(tempo.FIELDS["bpm"], tempo.BPM, clock=BEAT, clock_scale=1 / 60)
_OWN_BPM = Control(number(0, 0, 400), tempo.OWN_BPM)
_SLEW = Control(number(0, -1, 1), tempo.SLEW)
# Tapping takes over for tonight; the source that the show saves stays as it was chosen.
_TAKEN_OVER = Control(switch(False), "/tempo/taken_over")
_FOLLOWING = choice("manual", ("manual", *tempo.SOURCES), "What sets the beat just now.")


class Pulse(NamedTuple):
    """A source's word: it was at `beat` at show time `at`."""

    beat: float
    at: float
    bpm: float
    span: float = 1.0  # it knows its place only within this many beats
    good_for_s: float = 1.0  # with no newer word by then, the source is lost


class Conductor:
    def __init__(self, board: "Board") -> None:
        self._board = board
        self._taps = Beats(16, jitter_s=0.02)
        self._sent = Beats(32, jitter_s=0.001)
        self._heard: dict[str, float] = {}  # until when each source counts as present
        # The VJ's corrections to the source that was last followed.
        self._corrected, self._span, self._times, self._shift = "", 1.0, 1.0, 0.0

    def section(self) -> Section:
        commands: dict[str, tuple[str, Callable[[], None]]] = {
            "tap": ("Tap on each beat to set the tempo.", self._tap),
            "downbeat": ("This is the first beat of a bar and of a phrase.", self._downbeat),
            "half": ("Halves the tempo.", partial(self._scale, 0.5)),
            "double": ("Doubles the tempo.", partial(self._scale, 2.0)),
            "earlier": ("Nudges the beat 10 ms earlier.", partial(self._nudge, _NUDGE_S)),
            "later": ("Nudges the beat 10 ms later.", partial(self._nudge, -_NUDGE_S)),
            "beat": ("For another program to send on each beat.", partial(self._count, None)),
        }
        return {
            **_STORED,
            "bpm": replace(_BPM, act=self._set_bpm),
            "offset": replace(_STORED["offset"], act=self._set_offset),
            "source": replace(_STORED["source"], act=self._choose, read=lambda: self.chosen),
            "following": Control(_FOLLOWING, read=lambda: self.following),
            **{name: command(trigger(words), act) for name, (words, act) in commands.items()},
            "nudge": Control(
                number(0, -0.1, 0.1, "Moves the beat earlier by this many seconds, or later."),
                act=self._nudge,
            ),
            "count": Control(
                whole(
                    1, 0, 1_000_000, "Like `/tempo/beat`, with the beat's number, counted from 1."
                ),
                act=self._count,
            ),
        }

    @property
    def chosen(self) -> str:
        values = self._board.show.values
        return "manual" if values.get(_TAKEN_OVER.key) else str(values.get("/tempo/source", "auto"))

    @property
    def following(self) -> str:
        chosen, now = self.chosen, self._board.now
        allowed = (each for each in tempo.SOURCES if chosen in ("auto", each))
        return next((each for each in allowed if self._heard.get(each, now) > now), "manual")

    def hear(self, source: str, pulse: Pulse, restarted: bool = False) -> None:
        """Takes a source's word, if it is the one to follow. `restarted` says its song moved."""
        if not _BPM.param.low * 0.99 <= pulse.bpm <= _BPM.param.high * 1.01:
            return
        self._heard[source] = self._board.now + pulse.good_for_s
        if self.following != source:
            return
        self._keep_own_bpm()
        if source != self._corrected:
            self._corrected, self._times, restarted = source, 1.0, True
        if restarted:
            self._shift = 0.0
        self._span = pulse.span
        span = min(pulse.span * min(self._times, 1), self._bar)
        bpm = _clamped(pulse.bpm * self._times)
        told = Clock(pulse.beat * self._times + self._shift, bpm / 60, pulse.at)
        grid = self._nearest(told, span)
        if restarted and pulse.span == SONG:
            self._start_phrase(grid.value - told.value)
        self._move(grid)

    def start_from(self, bpm: Value) -> None:
        """A file's tempo, which gives way to a source that is being followed."""
        if self.following == "manual":
            self._board.set(tempo.BPM, bpm, "file")
        else:
            self._board.store(_OWN_BPM, bpm)

    def _keep_own_bpm(self) -> None:
        if not self._board.show.values.get(tempo.OWN_BPM):
            self._board.store(_OWN_BPM, tempo.own_bpm(self._board.show))

    def _choose(self, source: str) -> None:
        self._corrected = ""
        self._board.store(_TAKEN_OVER, False)
        self._board.history.note_write("/tempo/source")
        self._board.store(_STORED["source"], source)

    def _set_bpm(self, bpm: float) -> None:
        # A program that sends beats may well send its tempo too.
        if self.following not in ("manual", "osc"):
            self._board.store(_TAKEN_OVER, True)
        if self.following == "manual":
            self._board.store(_OWN_BPM, 0.0)
            self._board.history.note_write(_BPM.key)
        self._move(self._grid.with_rate(bpm / 60, self._board.now), bpm)

    def _set_offset(self, seconds: float) -> None:
        board = self._board
        drawn = tempo.beat_at(board.show, board.now)
        board.history.note_write("/tempo/offset")
        board.store(_STORED["offset"], seconds)
        self._slew_from(drawn)

    def _tap(self) -> None:
        if line := self._taps.add(self._board.now):
            self._board.store(_TAKEN_OVER, True)
            self._board.store(_OWN_BPM, 0.0)
            self._move(self._nearest(Clock(0.0, _clamped(60 / line.period) / 60, line.at), 1))

    def _count(self, count: int | None) -> None:
        if line := self._sent.add(self._board.now):
            beat, span = (self._sent.count, 1.0) if count is None else (count - 1, self._bar)
            self.hear("osc", Pulse(beat, line.at, 60 / line.period, span, 3.5 * line.period))

    def _downbeat(self) -> None:
        grid, now = self._grid, self._board.now
        beat = grid.read(now)
        if self.following != "manual" and self._span >= 1:
            # The source knows its beats better than a finger does.
            beat = round(beat / min(self._times, 1)) * min(self._times, 1)
        start = round(beat / self._bar) * self._bar
        self._start_phrase(start)
        self._push(start - beat)

    def _nudge(self, seconds: float) -> None:
        self._push(seconds * self._grid.rate)

    def _push(self, beats: float) -> None:
        self._shift += beats
        self._move(self._grid._replace(value=self._grid.value + beats))

    def _scale(self, times: float) -> None:
        grid, now = self._grid, self._board.now
        if abs(_clamped(bpm := grid.rate * 60 * times) - bpm) > 1e-6:
            return
        self._times, self._shift = self._times * times, self._shift * times
        # The two grids share the start of this bar, so the new beats fall on the old ones.
        start = tempo.start_of(self._board.show, "bar", grid.read(now))
        scaled = Clock(start + (grid.read(now) - start) * times, grid.rate * times, now)
        self._move(self._nearest(scaled, self._bar * min(times, 1)))

    @property
    def _grid(self) -> Clock:
        return tempo.clock(self._board.show)

    @property
    def _bar(self) -> float:
        return tempo.beats_in(self._board.show, "bar")

    def _nearest(self, told: Clock, span: float) -> Clock:
        """`told`, renumbered by whole spans to lie nearest to the grid."""
        now = self._board.now
        spans = round((self._grid.read(now) - told.read(now)) / span)
        return told._replace(value=told.value + spans * span)

    def _start_phrase(self, beat: float) -> None:
        self._board.set_clock(tempo.PHRASE, Clock(beat, 0.0))

    def _move(self, grid: Clock, bpm: float | None = None) -> None:
        board = self._board
        drawn = tempo.beat_at(board.show, board.now)
        bpm = bpm or round(grid.rate * 60, 2)
        if bpm != tempo.setting(board.show, "bpm"):
            board.store(_BPM, bpm)
        board.set_clock(BEAT, grid)
        self._slew_from(drawn)

    def _slew_from(self, drawn: float) -> None:
        board, grid, bar = self._board, self._grid, self._bar
        ahead = drawn - grid.read(board.now + tempo.setting(board.show, "offset"))
        # Renumbering by whole bars changes nothing that is heard, and shortens the way.
        # Hurrying is twice as quick as waiting, so the beat may be left twice as far behind.
        if ahead > max(bar * 0.35, 1) or -ahead > max(bar * 0.7, 1):
            bars = math.ceil(ahead / bar - 1 / 3)
            board.set_clock(BEAT, grid._replace(value=grid.value + bars * bar))
            self._start_phrase(board.show.clock(tempo.PHRASE, 0.0).value + bars * bar)
            ahead -= bars * bar
        if abs(ahead) > 1e-9 or tempo.SLEW in board.show.glides:
            seconds = max(ahead / _SLOWER, -ahead / _FASTER) / grid.rate
            board.store(_SLEW, float(ahead))
            board.store(_SLEW, 0.0, max(seconds, _SHORTEST_SLEW_S))


def _clamped(bpm: float) -> float:
    return min(max(bpm, _BPM.param.low), _BPM.param.high)
