"""Undo and redo."""

import math
import pickle
import zlib
from collections import deque
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from vitrail.param import trigger, whole
from vitrail.show import fields, looks
from vitrail.show.control import Control, Section, command
from vitrail.show.model import Cue

if TYPE_CHECKING:
    from vitrail.show.board import Board

MAX_STEPS = 100
# Knob moves and launches with less than this between them are one step.
_GESTURE_S = 1.0
IN_A_LOOK = (
    "/layer/",
    "/master/fx/",
    "/master/transition/",
    "/master/crossfader",
    "/mod/",
    "/macro/",
)
_NOT_SAVED = ("/pointer", "/audio/", *(f"/master/{name}" for name in fields.NEVER_SAVED))


class _Step(NamedTuple):
    show: bytes  # compressed, since long scene lists would be kept a hundred times over
    cues: list[Cue]
    current_cue: int


class History:
    def __init__(self, board: "Board") -> None:
        self._board = board
        self._past: deque[_Step] = deque(maxlen=MAX_STEPS)
        self._future: deque[_Step] = deque(maxlen=MAX_STEPS)
        self._last_gesture = -math.inf
        self.last_activity = -math.inf
        self.edits = 0  # grows with every change that a save would record

    def section(self) -> Section:
        steps = whole(0, 0, MAX_STEPS, "How many steps can be taken back.")
        return {
            "undo": command(
                trigger("Takes back the last recall, edit or run of knob moves."),
                lambda: self._travel(self._past, self._future),
            ),
            "redo": command(
                trigger("Does it again."), lambda: self._travel(self._future, self._past)
            ),
            "undo_steps": Control(steps, read=lambda: len(self._past)),
        }

    def note_write(self, key: str) -> None:
        if key.startswith(IN_A_LOOK):
            self.checkpoint(gesture=True)
        elif not key.startswith(_NOT_SAVED):
            self.edits += 1

    def checkpoint(self, gesture: bool = False) -> None:
        """To be called before a change by hand."""
        now = self.last_activity = self._board.now
        if not gesture or now - self._last_gesture >= _GESTURE_S:
            self._past.append(self._step())
            self._future.clear()
        self._last_gesture = now if gesture else -math.inf
        self.edits += 1

    def clear(self) -> None:
        self._past.clear()
        self._future.clear()
        self._last_gesture = -math.inf

    def _step(self) -> _Step:
        board = self._board
        show = pickle.dumps(replace(board.show, clocks={}, glides={}))
        return _Step(zlib.compress(show, 1), list(board.cues), board.current_cue)

    def _travel(self, source: deque[_Step], other: deque[_Step]) -> None:
        if not source:
            return
        board, step = self._board, source.pop()
        other.append(self._step())
        board.schedule.cancel()
        board.set_cues(step.cues)
        board.current_cue = step.current_cue
        looks.replace(board, pickle.loads(zlib.decompress(step.show)))
        self._last_gesture = -math.inf
        self.edits += 1
