"""Hands the canvas to the recorder and to NDI. Neither can hold up a frame."""

import logging
import math
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from vitrail import folders
from vitrail.media.outlet import Heard, Ndi, Outlet, Picture, Recording
from vitrail.param import Value
from vitrail.problem import Problem
from vitrail.render.gpu import Gpu
from vitrail.render.projection import Projector
from vitrail.render.readback import Readback, Shot
from vitrail.render.targets import BYTES, Format, Size, Target
from vitrail.show.output import CANVAS, NDI, NDI_NAME, PASSING, RECORD, RECORD_FPS
from vitrail.show.sound import Samples

log = logging.getLogger(__name__)

_NDI_FPS = 60
_CLOSING_S = 10
_WORDS = {RECORD: ("record", "Recording"), NDI: ("ndi", "NDI")}


class _Feed:
    """One outlet, and the pictures on their way to it."""

    def __init__(self, gpu: Gpu, orders: Recording | Ndi) -> None:
        self.outlet = Outlet(orders)
        self.readback = Readback(gpu.ctx, self._hand_over)
        self.start_s: float | None = None
        self.number = -1  # of the last frame that was due
        self.dropped = 0
        self._gpu = gpu
        self._fitter: tuple[Projector, Target] | None = None

    def frame(self, picture: Target, now: float) -> None:
        self.readback.advance()
        if self.start_s is None:
            self.start_s = now
        # A quarter of a frame early, so that jitter does not decide between two frames.
        number = math.floor((now - self.start_s) * self.outlet.orders.fps + 0.25)
        if number > self.number:
            self.number = number
            self.dropped += not self.readback.shoot(self._fitted(picture), number)

    def finish(self) -> None:
        self.readback.advance(hurry=True)
        self.outlet.finish()

    def release(self) -> None:
        self.readback.release()
        for each in self._fitter or ():
            each.release()

    def _fitted(self, picture: Target) -> Target:
        """A canvas that only shrank is enlarged by the outlet. Another shape is letterboxed."""
        (width, height), size = picture.texture.size, self.outlet.orders.size
        if abs(width * size[1] / (height * size[0]) - 1) < 0.01:
            return picture
        if self._fitter is None:
            self._fitter = Projector(self._gpu), Target(self._gpu.ctx, Format(size, BYTES))
        projector, target = self._fitter
        projector.present(picture, target.framebuffer, size, {})
        return target

    def _hand_over(self, shot: Shot) -> None:
        assert shot.rgba is not None
        done = partial(setattr, shot, "is_done", True)
        self.outlet.show(Picture(shot.size, shot.number), shot.rgba, done)


class Capture:
    """`clock` is the one that `hear` is given times of."""

    def __init__(
        self,
        gpu: Gpu,
        report: Callable[[str, Value], None],
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        self._gpu, self._report, self._clock = gpu, report, clock
        self.feeds: dict[str, _Feed] = {}
        self._ending: list[tuple[str, _Feed]] = []
        self._failed: set[str] = set()  # until the switch has been off
        self._reported: dict[str, Value] = {}
        self._clock_ahead_s = math.inf  # of show time

    def frame(self, picture: Target, now: float, values: Mapping[str, Value]) -> None:
        for switch in (RECORD, NDI):
            if not values.get(switch):
                self._failed.discard(switch)
                self._stop(switch)
            elif switch not in self._failed:
                self._serve(switch, picture, now, values)
        for switch, feed in [each for each in self._ending if each[1].outlet.has_ended]:
            self._ended(switch, feed)

    def hear(self, samples: Samples, rate: int, first_at: float) -> None:
        if (feed := self.feeds.get(RECORD)) and feed.start_s is not None:
            feed.outlet.hear(Heard(samples, rate, first_at - self._clock_ahead_s - feed.start_s))

    def close(self) -> None:
        """Waits for the recording's file to be finished."""
        for switch in list(self.feeds):
            self._stop(switch)
        for switch, feed in list(self._ending):
            feed.outlet.join(_CLOSING_S)
            self._ended(switch, feed)

    def _serve(self, switch: str, picture: Target, now: float, values: Mapping[str, Value]) -> None:
        feed = self.feeds.get(switch)
        if feed is None or switch == NDI:
            orders = _orders(switch, picture.texture.size, values)
            if feed and feed.outlet.orders != orders:
                self._stop(switch)
            # Two NDI sources cannot have one name, so the last must have gone.
            if switch == NDI and any(each == NDI for each, _ in self._ending):
                return
            if feed is None:
                feed = self.feeds[switch] = _Feed(self._gpu, orders)
                self._clock_ahead_s = self._clock_ahead_s if switch == NDI else math.inf
                self._say(switch, "error", "")
        if feed.outlet.has_ended:
            self._failed.add(switch)
            self._stop(switch)
        elif feed.outlet.name:
            if feed.start_s is None:
                log.info("%s to %s.", _WORDS[switch][1], feed.outlet.name)
                self._say(switch, "file" if switch == RECORD else "name", feed.outlet.name)
            # The frame was drawn after its time was read, so the least difference is the truest.
            self._clock_ahead_s = min(self._clock_ahead_s, self._clock() - now)
            feed.frame(picture, now)
            self._say(switch, "seconds", feed.number // feed.outlet.orders.fps)
            self._say(switch, "dropped", feed.dropped)

    def _stop(self, switch: str) -> None:
        if feed := self.feeds.pop(switch, None):
            feed.finish()
            self._ending.append((switch, feed))

    def _ended(self, switch: str, feed: _Feed) -> None:
        self._ending.remove((switch, feed))
        if feed.outlet.has_ended:
            feed.release()
        problem: Problem | None = feed.outlet.problem
        if problem:
            log.error("%s has stopped: %s", _WORDS[switch][1], problem)
            self._say(switch, "error", str(problem))
        elif switch == RECORD and feed.number >= 0:
            log.info("Recorded %s, with %d frames dropped.", feed.outlet.name, feed.dropped)

    def _say(self, switch: str, what: str, value: Value) -> None:
        address = f"/status/{_WORDS[switch][0]}/{what}"
        if self._reported.get(address) != value:
            self._reported[address] = value
            self._report(address, value)


def _orders(switch: str, picture: Size, values: Mapping[str, Value]) -> Recording | Ndi:
    given: dict[str, Any] = {key: values.get(key, PASSING[key].default) for key in PASSING}
    full: Any = values.get(CANVAS, picture)
    # Players and NDI both want even sides.
    size = (max(round(full[0]) // 2 * 2, 2), max(round(full[1]) // 2 * 2, 2))
    if switch == NDI:
        return Ndi(given[NDI_NAME], size, _NDI_FPS)
    return Recording(folders.documents() / "Recordings", size, given[RECORD_FPS])
