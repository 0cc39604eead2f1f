"""A clip's frames around where it plays, kept ready by a thread."""

import logging
import math
import threading
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from vitrail.media.sources import Clip, Frame
from vitrail.problem import Problem

if TYPE_CHECKING:
    from vitrail.media.decoding import Decoder

log = logging.getLogger(__name__)

Span = tuple[float, float]  # from and to, in the clip's seconds
_RETRY_S = 2.0
_IDLE_S = 10.0  # with nothing to decode for this long, it closes the file
# A decoder that is behind still shows where it has got to, this often.
_PROGRESS_S = 0.03


class Reel:
    """With a `turnstile`, it decodes only while it holds that, and closes the file when done."""

    def __init__(self, clip: Clip, turnstile: AbstractContextManager[object] | None = None) -> None:
        self.clip = clip
        self.frames: list[Frame] = []  # in order; replaced, never changed
        self.newest: Frame | None = None  # wanted or not
        self.problem: Problem | None = None
        self.first_frame_took_s = 0.0
        self._turnstile = turnstile
        self._wanted: Sequence[Span] = ()
        self._kept: Sequence[Span] = ()
        self._changed = threading.Condition()
        self._is_working = self._is_closed = self._is_awaited = False

    def ask(self, wanted: Sequence[Span], kept: Sequence[Span] = ()) -> None:
        """`wanted` is decoded, in that order. Frames in `kept` stay if they are there."""
        with self._changed:
            self._wanted, self._kept = wanted, kept
            if self._gap() is None:
                self._add([])
            elif self._is_working:
                self._changed.notify_all()
            else:
                self._is_working = True
                threading.Thread(target=self._work, name="reel", daemon=True).start()

    def offer(self, frames: Sequence[Frame]) -> None:
        """Takes frames that were decoded elsewhere."""
        with self._changed:
            self.frames = _merged(self.frames, frames)

    def at(self, seconds: float) -> Frame | None:
        return next((x for x in self.frames if x.start_s <= seconds < x.end_s), None)

    def wait_for(self, seconds: float) -> Frame:
        """For a time that has been asked for. Raises Problem."""
        with self._changed:
            self._is_awaited = True
            while not (frame := self.at(seconds)):
                if self.problem:
                    raise self.problem
                self._changed.wait()
            return frame

    def close(self) -> None:
        with self._changed:
            self._is_closed, self.frames, self.newest = True, [], None
            self._changed.notify_all()

    def _gap(self) -> float | None:
        for start, end in self._wanted:
            for frame in self.frames:
                if frame.start_s <= start < frame.end_s:
                    start = frame.end_s
            if start <= end:
                return start
        return None

    def _is_of_use(self, start_s: float, end_s: float) -> bool:
        return any(start_s <= end and start < end_s for start, end in (*self._wanted, *self._kept))

    def _add(self, new: list[Frame]) -> None:
        frames = _merged(self.frames, new) if new else self.frames
        self.frames = [each for each in frames if self._is_of_use(each.start_s, each.end_s)]

    def _work(self) -> None:
        from vitrail.media.decoding import Decoder

        with self._turnstile or nullcontext():
            decoder, started = Decoder(self.clip, not self._turnstile), time.perf_counter()
            shown_at = started
            try:
                while (gap := self._next_gap()) is not None:
                    if self._step(decoder, gap, time.perf_counter() - shown_at > _PROGRESS_S):
                        shown_at = time.perf_counter()
                    if self.frames and not self.first_frame_took_s:
                        self.first_frame_took_s = time.perf_counter() - started
            finally:
                decoder.close()

    def _next_gap(self) -> float | None:
        with self._changed:
            while not self._is_closed:
                if (gap := self._gap()) is not None:
                    return gap
                if self._turnstile or not (self._changed.wait(_IDLE_S) or self._gap() is not None):
                    break
            self._is_working = False
            return None

    def _step(self, decoder: "Decoder", gap: float, shows_progress: bool) -> bool:
        try:
            start_s, end_s, decoded = decoder.towards(gap)
            is_new = self._is_of_use(start_s, end_s) and not self.at(max(start_s, 0))
            is_due = start_s <= gap < end_s
            if not (is_new or is_due or (shows_progress and not self._turnstile)):
                return False
            frame = Frame(decoder.planes(decoded), start_s, end_s)
        except Exception as error:  # a fault here must not leave anybody waiting
            self._fail(error)
            return False
        with self._changed:
            self.problem = None
            if not self._is_closed:
                self.newest = None if self._turnstile else frame
                self._add([frame])
            self._changed.notify_all()
        return True

    def _fail(self, error: Exception) -> None:
        """The drive may come back, so a clip that is playing tries again."""
        if not isinstance(error, Problem):
            error = Problem(f"it cannot be decoded: {error}.", self.clip.path)
        with self._changed:
            if not (self.problem or self._is_awaited or self._is_closed):
                log.error("%s", error)
            self.problem = error
            self._changed.notify_all()
            if self._turnstile:
                self._wanted = ()
            else:
                self._changed.wait_for(lambda: self._is_closed, _RETRY_S)


def _merged(frames: Sequence[Frame], new: Sequence[Frame]) -> list[Frame]:
    by_start = {each.start_s: each for each in (*frames, *new)}
    return [by_start[start] for start in sorted(by_start)]


def span_of(clip: Clip, seconds: float, most_bytes: float, least_frames: int) -> float:
    """`seconds`, or less if the frames would not fit."""
    most_frames = max(math.floor(most_bytes / clip.frame_bytes), least_frames)
    return min(max(seconds, (least_frames - 1) / clip.fps), (most_frames - 1) / clip.fps)
