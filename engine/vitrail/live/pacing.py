"""When the next frame is due, and how well frames keep their time."""

from collections import deque
from statistics import median

from vitrail.param import Value

# A frame that comes this many periods after the one before has missed its turn.
_LATE = 1.5
_RECENT = 120


class Pacer:
    """A timer cap. Where vsync works it runs a little ahead of the screen, and never binds."""

    def __init__(self, fps: float | None, is_software: bool) -> None:
        # With no GPU, copying 60 frames to the screen would leave little time for the picture.
        self._fps, self._aim_hz = fps, 30 if is_software else 60
        self.period_s = 1 / (fps or self._aim_hz)
        self._timer_s = self.period_s
        self._due = 0.0
        self._last_start: float | None = None
        self._busy_s: deque[float] = deque([0.0], _RECENT)
        self._gaps_s: deque[float] = deque([self.period_s], _RECENT)
        self.frames = self.late = 0

    def follow(self, screen_hz: float) -> None:
        if not self._fps:
            # A projector that runs at 120 Hz is still well served by every second refresh.
            aim_hz = self._aim_hz
            hz = screen_hz / max(round(screen_hz / aim_hz), 1) if screen_hz >= 23 else aim_hz
            self.period_s, self._timer_s = 1 / hz, 0.995 / hz

    @property
    def is_strained(self) -> bool:
        return median(self._busy_s) > self.period_s / 2

    @property
    def longest_s(self) -> float:
        return max(self._busy_s)

    def frame(self, start: float, busy_s: float) -> None:
        if self._last_start is not None:
            self._gaps_s.append(start - self._last_start)
            self.late += self._gaps_s[-1] > _LATE * self.period_s
        self._last_start = start
        self.frames += 1
        self._busy_s.append(busy_s)
        # On the grid, unless a whole frame was lost: then hurrying would show as a stutter.
        self._due = max(self._due, start - self._timer_s / 2) + self._timer_s

    def wait_s(self, now: float) -> float:
        return max(self._due - now, 0.0)

    def report(self) -> dict[str, Value]:
        gaps = list(self._gaps_s)[-30:]
        times = [0.0] * (_RECENT - len(self._busy_s)) + [round(x * 1e3, 2) for x in self._busy_s]
        return {
            "/status/fps": round(len(gaps) / sum(gaps), 1),
            "/status/frame_ms": round(median(times[-min(len(self._busy_s), 15) :]), 2),
            "/status/frame_times_ms": tuple(times),
            "/status/target_fps": round(1 / self.period_s, 2),
            "/status/longest_gap_ms": round(max(self._gaps_s) * 1e3, 1),
            "/status/frames": self.frames,
            "/status/late_frames": self.late,
        }
