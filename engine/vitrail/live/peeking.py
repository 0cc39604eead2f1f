"""The stage's side of previews: small pictures, drawn in the time that frames leave over."""

import math
import time
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from statistics import median_low

from vitrail.glsl.fuse import alone
from vitrail.glsl.program import Source
from vitrail.glsl.shader import Shader
from vitrail.live.messages import Preview, Size, WantPreview
from vitrail.render.frame import Renderer
from vitrail.render.gpu import Gpu
from vitrail.render.grouping import Fusion
from vitrail.render.plan import RESCALE
from vitrail.render.programs import Sampling
from vitrail.render.targets import BYTES, Format, Target, Targets
from vitrail.show.model import Show
from vitrail.show.sound import Sound

# Long sides. The private picture is drawn smaller where its cost calls for that.
_OUTPUT_PX, _PRIVATE_PX, _LEAST_PX, _STEP_PX = 480, 320, 96, 32
# With no time to spare, a preview still gets this share of it, in pieces too short to lose a frame.
_SHARE, _PIECE_S = 0.03, 0.004
_MARGIN = 1.5
_FORGOTTEN_S = 5


@dataclass
class Feed:
    long_side_px: int
    is_wanted: bool = False
    drawn_at: float = 0.0
    costs_s: deque[float] = field(default_factory=lambda: deque(maxlen=3))

    def is_due(self, now: float, spare_s: float) -> bool:
        cost_s = median_low(self.costs_s or [0.0])
        has_waited = now - self.drawn_at > min(cost_s / _SHARE, 1.5)
        return self.is_wanted and (_MARGIN * cost_s <= spare_s or has_waited)

    def fit(self, room_s: float) -> None:
        """Takes the size whose cost would fill `room_s`. It grows only by a clear margin."""
        if len(self.costs_s) == self.costs_s.maxlen:
            fitting_px = self.long_side_px * math.sqrt(room_s / median_low(self.costs_s))
            if not self.long_side_px <= fitting_px < self.long_side_px + 1.5 * _STEP_PX:
                steps_px = int(fitting_px // _STEP_PX) * _STEP_PX
                self.resize(min(max(steps_px, _LEAST_PX), _PRIVATE_PX))

    def resize(self, long_side_px: int) -> None:
        if long_side_px != self.long_side_px:
            self.long_side_px = long_side_px
            self.costs_s.clear()


class Peeker:
    def __init__(
        self, gpu: Gpu, shaders: Mapping[str, Shader], send: Callable[[object], None]
    ) -> None:
        self._gpu, self._shaders, self._send = gpu, shaders, send
        self._targets = Targets(gpu.ctx)
        self._feeds = {False: Feed(_OUTPUT_PX), True: Feed(_PRIVATE_PX)}  # by `private`
        self._private: Renderer | None = None
        self._show = Show()
        self._loaded: object = None

    @property
    def is_watched(self) -> bool:
        return time.perf_counter() - max(x.drawn_at for x in self._feeds.values()) < _FORGOTTEN_S

    def sources(self) -> set[Source]:
        return self._private.sources() if self._private else set()

    def want(self, wish: WantPreview) -> None:
        self._feeds[wish.private].is_wanted = True
        if wish.show:
            unknown = {x.path for x in wish.show.units()} - {x.path for x in self._show.units()}
            if unknown and self._gpu.is_software:  # one picture could cost several frames
                self._feeds[True].resize(_LEAST_PX)
            self._show, self._loaded = wish.show, None

    def step(self, picture: Target, now: float, sound: Sound, spare_s: float) -> None:
        """Draws at most one: of those that are due, the one that has waited longer."""
        started, feeds = time.perf_counter(), self._feeds
        due = [private for private, feed in feeds.items() if feed.is_due(started, spare_s)]
        if not due:
            if self._private and started - feeds[True].drawn_at > _FORGOTTEN_S:
                self._private.release()
                self._private = None
            return
        private = min(due, key=lambda each: feeds[each].drawn_at)
        feed = feeds[private]
        size = _fitted(picture.format.size, feed.long_side_px)
        small = self._draw(size, now, sound) if private else self._shrink(picture, size)
        self._send(Preview(private, size, small.framebuffer.read(components=4)))
        feed.is_wanted, feed.drawn_at = False, time.perf_counter()
        feed.costs_s.append(feed.drawn_at - started)
        if private:
            feed.fit(max(spare_s / _MARGIN, _PIECE_S))

    def _shrink(self, picture: Target, size: Size) -> Target:
        self._targets.release(key for key in self._targets.keys() if key != size)  # noqa: SIM118
        small, programs = self._targets.get(size, Format(size, BYTES)), self._gpu.programs
        picture.texture.use(0)
        programs.sampler(Sampling()).use(0)
        small.framebuffer.use()
        programs.run(programs.get(alone(RESCALE)), None)
        return small

    def _draw(self, size: Size, now: float, sound: Sound) -> Target:
        if self._private is None:
            self._private = Renderer(self._gpu, size, Fusion.MIXER, patient=False)
            self._loaded = None
        renderer = self._private
        if renderer.size != size:
            renderer.resize(size)
        shaders = {
            x.path: self._shaders[x.path] for x in self._show.units() if x.path in self._shaders
        }
        if shaders != self._loaded:
            self._loaded = shaders
            renderer.load(self._show, shaders)
            renderer.draw(now, sound)
            renderer.tidy()
        else:
            renderer.draw(now, sound)
        return renderer.canvas


def _fitted(size: tuple[int, ...], long_side: int) -> Size:
    width, height = (max(round(side * long_side / max(size) / 2) * 2, 2) for side in size)
    return width, height
