"""How long each pass of a frame took, without holding the GPU up to find out."""

import time
from collections import deque
from dataclasses import dataclass, field
from typing import Protocol

import moderngl

from vitrail.render.gpu import Gpu
from vitrail.render.plan import Draw

# Drivers queue at most three frames, so a query this old has its answer.
FRAMES_LATE = 4


@dataclass
class Timed:
    """One frame. `seconds` has an entry for each of `draws`."""

    draws: list[Draw] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)


class Timers(Protocol):
    def start(self) -> None: ...

    def after_pass(self, draw: Draw) -> None: ...

    def stop(self) -> Timed | None:
        """Each frame once, in order. None while no frame's times are known."""


class ClockTimers:
    """For software renderers. Their timer queries see only a pass's last tiles, and waiting for a
    pass costs nothing, since the next one needs the same cores."""

    def __init__(self, gpu: Gpu) -> None:
        self._ctx = gpu.ctx
        self._frame, self._mark_s = Timed(), 0.0

    def start(self) -> None:
        self._frame, self._mark_s = Timed(), time.perf_counter()

    def after_pass(self, draw: Draw) -> None:
        self._ctx.finish()
        before_s, self._mark_s = self._mark_s, time.perf_counter()
        self._frame.draws.append(draw)
        self._frame.seconds.append(self._mark_s - before_s)

    def stop(self) -> Timed | None:
        return self._frame


class QueryTimers:
    """Timer queries, read `late` frames after they were made. They cannot be released, so they are
    used again."""

    def __init__(self, gpu: Gpu, late: int = FRAMES_LATE) -> None:
        self._ctx, self._late = gpu.ctx, late
        self.spare: list[moderngl.Query] = []
        self._running: moderngl.Query | None = None
        self._passes: list[tuple[Draw, moderngl.Query]] = []
        self._waiting: deque[list[tuple[Draw, moderngl.Query]]] = deque()

    def start(self) -> None:
        # A frame that ended in an error has left its queries behind.
        self.spare += [*self._end(), *(query for _, query in self._passes)]
        self._passes = []
        self._begin()

    def after_pass(self, draw: Draw) -> None:
        self._passes += [(draw, query) for query in self._end()]
        self._begin()

    def stop(self) -> Timed | None:
        self.spare += self._end()
        self._waiting.append(self._passes)
        self._passes = []
        if len(self._waiting) <= self._late:
            return None
        passes = self._waiting.popleft()
        self.spare += [query for _, query in passes]
        return Timed([draw for draw, _ in passes], [query.elapsed / 1e9 for _, query in passes])

    def _begin(self) -> None:
        self._running = self.spare.pop() if self.spare else self._ctx.query(time=True)
        self._running.mglo.begin()

    def _end(self) -> list[moderngl.Query]:
        query, self._running = self._running, None
        if query is None:
            return []
        query.mglo.end()
        return [query]


def timers_for(gpu: Gpu, late: int = FRAMES_LATE) -> Timers:
    return ClockTimers(gpu) if gpu.is_software else QueryTimers(gpu, late)
