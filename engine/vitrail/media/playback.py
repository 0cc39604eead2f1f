"""Plays one clip in one place: follows its clocks, and picks the frame to show."""

import logging
import math
from typing import NamedTuple

from vitrail.media.playhead import Cut, Playhead
from vitrail.media.reel import Reel, Span, span_of
from vitrail.media.shelf import Head
from vitrail.media.sources import Clip, Frame

log = logging.getLogger(__name__)

_TOO_LATE = 120
AHEAD_S, AHEAD_BYTES = 0.25, 96 * 2**20
# Going backwards costs a run from the last key frame for each stretch, so those are longer.
_BACKWARDS = 3
# A clip this small is decoded only once.
WHOLE_BYTES = 48 * 2**20
_WHOLE_FRAMES = 120
# While hidden, a clip that can start anywhere only keeps a recent frame.
_HIDDEN_STEP_S = 0.25


class Moment(NamedTuple):
    """The clocks and settings of a clip in one frame."""

    cut: Cut
    launch: object  # differs after each launch and restart
    age_s: float  # since then, on the layer's clock
    speed: float
    phase_s: float  # the running sum of the speed
    layer_speed: float
    beats: int
    beat: float
    beats_per_s: float


class Playback:
    def __init__(self, clip: Clip) -> None:
        self.reel, self.playhead = Reel(clip), Playhead()
        self.shown: Frame | None = None
        self._lateness = 0  # frames that were late, less those that were on time since
        self._before: Moment | None = None
        self._first_beat = 0
        self._offered: object = None
        self._asked_at_s = math.inf

    def advance(self, now: Moment) -> None:
        before, self._before = self._before, now
        if before is None or before.launch != now.launch:
            self.playhead, distance_s = Playhead(), max(now.age_s, 0) * now.speed
            since = now.age_s / (now.layer_speed or 1) * now.beats_per_s
            self._first_beat = round(now.beat - since) if now.launch else 0
        else:
            distance_s = now.phase_s - before.phase_s
        if now.beats:
            rounds = max(now.beat - self._first_beat, 0) / now.beats
            self.playhead = Playhead()
            distance_s = math.copysign(rounds * now.cut.seconds, now.speed)
        self.playhead.move(distance_s, now.cut, now.speed)

    def frame(self, head: Head | None, is_seen: bool, wait: bool) -> Frame | None:
        """With `wait`, the exact frame, or a Problem. Without, the nearest that there is."""
        reel, position = self.reel, self.playhead.position_s
        assert self._before
        if head and head.reel.frames is not self._offered:
            self._offered = head.reel.frames
            reel.offer(head.reel.frames)
        kept = self._kept(head)
        if is_seen or not reel.clip.is_intra:
            reel.ask(self._ahead(self._before, head), kept)
        elif abs(position - self._asked_at_s) > _HIDDEN_STEP_S:
            self._asked_at_s = position
            reel.ask([(position, position)], kept)
        if exact := reel.wait_for(position) if wait else reel.at(position):
            self.shown = exact
            self._lateness -= 0 < self._lateness < _TOO_LATE
            return exact
        self._lateness += is_seen and not reel.problem
        if self._lateness == _TOO_LATE:
            self._lateness += 1
            mend = "A smaller copy, or one in HAP, would play smoothly."
            log.warning("%s: decoding cannot keep up. %s", reel.clip.path, mend)
        first_s = self._before.cut.start_s
        at_hand = (self.shown, reel.newest, head and head.frame)
        near = (each for each in at_hand if each and each.end_s > first_s)
        self.shown = min(near, key=lambda x: abs(x.start_s - position), default=self.shown)
        return self.shown

    def _ahead(self, now: Moment, head: Head | None) -> list[Span]:
        rate = now.speed * now.layer_speed
        if now.beats:
            rate = math.copysign(now.cut.seconds * now.beats_per_s / now.beats, now.speed)
        is_backwards = (now.speed < 0) != self.playhead.is_returning
        more = _BACKWARDS if is_backwards and not self.reel.clip.is_intra else 1
        seconds = span_of(self.reel.clip, AHEAD_S * more * max(abs(rate), 1), AHEAD_BYTES * more, 3)
        head_s = 0.0
        if head and now.speed >= 0:
            head_s = head.span[1] - now.cut.start_s + 1 / self.reel.clip.fps
        return self.playhead.ahead(now.cut, now.speed, seconds, head_s)

    def _kept(self, head: Head | None) -> list[Span]:
        clip = self.reel.clip
        count = clip.seconds * clip.fps
        if count * clip.frame_bytes <= WHOLE_BYTES and count <= _WHOLE_FRAMES:
            return [(0, math.inf)]
        return [head.span] if head else []
