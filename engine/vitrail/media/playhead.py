"""Where a clip is, and what it will need next. No clock and no decoder."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from vitrail.media.reel import Span

# A playhead starts this far into its first frame, so that rounded times never decide a frame.
NUDGE_S = 0.001
_MAX_JITTER_S, _PACE_FRAMES = 0.004, 120


class Cut(NamedTuple):
    """The part of a clip that plays, and how."""

    start_s: float
    end_s: float
    mode: str = "loop"

    @classmethod
    def of(cls, start_s: float, end_s: float, mode: str, clip_s: float) -> "Cut":
        """Points that have crossed leave one frame."""
        start_s = max(min(start_s, clip_s - 2 * NUDGE_S), 0)
        return cls(start_s, max(min(end_s, clip_s), start_s + 2 * NUDGE_S), mode)

    @property
    def seconds(self) -> float:
        return self.end_s - self.start_s

    def entry(self, rate: float) -> float:
        return self.end_s - NUDGE_S if rate < 0 else self.start_s + NUDGE_S


@dataclass
class Playhead:
    position_s: float = math.nan  # outside every cut, so it enters at the first move
    is_returning: bool = False  # from a bounce

    def move(self, distance_s: float, cut: Cut, rate: float) -> None:
        if not cut.start_s <= self.position_s <= cut.end_s:
            self.position_s, self.is_returning = cut.entry(rate), False
        length, offset = cut.seconds, self.position_s - cut.start_s
        if cut.mode == "bounce":
            offset = (2 * length - offset if self.is_returning else offset) + distance_s
            offset %= 2 * length
            self.is_returning = offset > length
            offset = 2 * length - offset if self.is_returning else offset
        else:
            offset, self.is_returning = offset + distance_s, False
            once = min(max(offset, NUDGE_S), length - NUDGE_S)
            offset = offset % length if cut.mode == "loop" else once
        self.position_s = min(cut.start_s + offset, cut.end_s)

    def ahead(self, cut: Cut, rate: float, distance_s: float, head_s: float) -> list[Span]:
        """What it will pass next, most urgent first. The first `head_s` are decoded already, so
        the decoder is sent beyond them, and has that time for its seek."""
        position, last = self.position_s, cut.end_s - NUDGE_S / 2
        is_forward = (rate >= 0) != self.is_returning
        spans: list[Span] = [(position, position)]
        for _ in range(2):
            if is_forward:
                end = max(position + distance_s, min(cut.start_s + head_s, last))
                spans.append((position, min(end, last)))
                distance_s -= cut.end_s - position
            else:
                # In whole steps, since each step back costs a seek.
                step = max(distance_s / 2, NUDGE_S)
                start = (math.floor(position / step) - 1) * step
                spans.append((max(start, cut.start_s), min(position, last)))
                distance_s -= position - cut.start_s
            if distance_s <= 0 or cut.mode == "once":
                break
            is_forward = is_forward != (cut.mode == "bounce")
            position = cut.start_s if is_forward else last
        return spans


class Pace:
    """Takes the jitter out of the frames' times, which would else drop and double a clip's frames
    whenever their edges are near the screen's. It fits a line through the latest times."""

    def __init__(self) -> None:
        self._steady_s = self._step_s = 0.0
        self._count = 0

    def skew(self, now: float) -> float:
        """What to add to `now`."""
        error_s = now - self._steady_s - self._step_s
        is_in_step = self._count < 2 or abs(error_s) < _MAX_JITTER_S
        count = self._count = min(self._count + 1, _PACE_FRAMES) if is_in_step else 1
        self._steady_s += self._step_s + error_s * 2 * (2 * count - 1) / (count * (count + 1))
        self._step_s += error_s * 6 / (count * (count + 1)) if count > 1 else 0
        return self._steady_s - now
