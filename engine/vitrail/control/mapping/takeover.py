"""Soft takeover: a knob that stands apart from its value must not make it jump."""

from vitrail.control.mapping import travel
from vitrail.control.mapping.model import Binding
from vitrail.param import Param, Value
from vitrail.show.board import Board
from vitrail.show.control import Control

# A knob this near the value has it. Worn faders stop a step or two short of their ends.
NEAR = 2.5 / 127
# A knob that draws a value along moves it at most this much faster than it moves itself.
MAX_GAIN = 3.0


def applies(binding: Binding, control: Control) -> bool:
    kind = control.param.kind
    return binding.takeover != "jump" and kind in ("float", "int", "choice") and control.readable


def has_value(binding: Binding, param: Param, value: Value, before: float, now: float) -> bool:
    """Whether a knob that went from `before` to `now` stood at the value, or passed it.

    No flag is kept: once anything else moves the value away, this is false again.
    """
    at = travel.position_of(binding, param, value)
    if min(before, now) - NEAR <= at <= max(before, now) + NEAR:
        return True
    return any(value == travel.value_at(binding, param, each) for each in (before, now))


class Takeover:
    def __init__(self, board: Board) -> None:
        self._board = board
        # Where each first touch last moved its value from. Jitter around there moves nothing.
        self._anchors: dict[tuple[Binding, str], float] = {}

    def position(
        self, binding: Binding, control: Control, before: float, now: float, sender: str
    ) -> float | None:
        """Where along the travel the value goes after this move, or None while the knob waits."""
        if not applies(binding, control):
            return now
        param, value, key = control.param, self._board.read(control), control.root.key
        anchor = self._anchors.pop((binding, key), None)
        if has_value(binding, param, value, before, now):
            return now
        at = travel.position_of(binding, param, value)
        if param.kind != "float":
            return None
        if binding.takeover == "scale":
            return _drawn(at, before, now)
        # Until somebody has played the address, a fader that does nothing looks broken. So one
        # that moves away from the value draws it along; one that moves towards it will meet it.
        played_by = self._board.senders.get(key)
        if played_by is not None and (anchor is None or played_by != sender):
            return None
        if anchor is None or abs(anchor - before) > NEAR:
            anchor = before
        is_leaving = (now - anchor) * (at - now) < 0
        draws = is_leaving and (abs(now - anchor) > NEAR or now in (0, 1))
        self._anchors[binding, key] = anchor if is_leaving and not draws else now
        return _drawn(at, anchor, now) if draws else None


def _drawn(at: float, before: float, now: float) -> float:
    """Where a value at `at` goes, to reach the end of the travel together with its knob."""
    end = 1.0 if now > before else 0.0
    gain = (end - at) / (end - before) if end != before else 0.0
    return min(max(at + (now - before) * min(gain, MAX_GAIN), 0.0), 1.0)
