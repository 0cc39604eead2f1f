"""The stage's side of previews: small pictures, drawn in the time that frames leave over."""

import time
from collections.abc import Callable, Mapping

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

_LONG_SIDE = {False: 480, True: 320}
# With no time to spare, previews still get this much of it, and so come less often.
_SHARE = 0.03
_FORGOTTEN_S = 5


class Peeker:
    def __init__(
        self, gpu: Gpu, shaders: Mapping[str, Shader], send: Callable[[object], None]
    ) -> None:
        self._gpu, self._shaders, self._send = gpu, shaders, send
        self._targets = Targets(gpu.ctx)
        self._wanted: dict[bool, None] = {}
        self._cost_s = {False: 0.0, True: 0.0}
        self._allowed_at = 0.0
        self._last_at = 0.0
        self._private: Renderer | None = None
        self._show = Show()
        self._loaded: object = None

    @property
    def is_watched(self) -> bool:
        return time.perf_counter() - self._last_at < _FORGOTTEN_S

    def sources(self) -> set[Source]:
        return self._private.sources() if self._private else set()

    def want(self, wish: WantPreview) -> None:
        self._wanted[wish.private] = None
        if wish.show:
            self._show, self._loaded = wish.show, None

    def step(self, picture: Target, now: float, sound: Sound, spare_s: float) -> None:
        """Draws at most one."""
        started = time.perf_counter()
        if not self._wanted:
            if self._private and not self.is_watched:
                self._private.release()
                self._private = None
            return
        private = next(iter(self._wanted))
        if spare_s < 1.5 * self._cost_s[private] and started < self._allowed_at:
            return
        del self._wanted[private]
        size = _fitted(picture.format.size, _LONG_SIDE[private])
        small = self._draw(size, now, sound) if private else self._shrink(picture, size)
        self._send(Preview(private, size, small.framebuffer.read(components=4)))
        self._last_at = time.perf_counter()
        self._cost_s[private] = self._last_at - started
        self._allowed_at = self._last_at + min(self._cost_s[private] / _SHARE, 1.5)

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
            self._private, self._loaded = (
                Renderer(self._gpu, size, Fusion.MIXER, patient=False),
                None,
            )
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
