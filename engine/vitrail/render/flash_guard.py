"""Holds the picture to three flashes a second, where more than a quarter of the screen flashes.

It measures and decides on the GPU, in the frame that is being drawn. A cell whose change would be
one too many shows what it showed before. Until then, no pass is larger than 144x54.
"""

import math
import struct

import moderngl

from vitrail.glsl import flashes
from vitrail.glsl.fuse import alone
from vitrail.glsl.shader import Pass
from vitrail.render.gpu import Gpu
from vitrail.render.programs import Sampling
from vitrail.render.targets import BYTES, Format, Target

# The verdict is asked for, and fetched this much later. It stays true for a second.
_POLL_S = 0.2
_FLOATS = struct.Struct("4f")
_EXACT, _SMOOTH = Sampling("nearest"), Sampling()


class FlashGuard:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu, ctx = gpu, gpu.ctx
        self.acting = False  # up to half a second late
        self._light = Target(ctx, Format(flashes.CELLS, "f4"))
        self._votes = Target(ctx, Format(flashes.CELLS, BYTES))
        self._tally = Target(ctx, Format((1, 1), "f4"))
        self._state, self._next = (Target(ctx, Format(flashes.STATE_SIZE, "f4")) for _ in range(2))
        self._kept = Target(ctx, Format((1, 1), BYTES))
        self._frame = ctx.buffer(reserve=_FLOATS.size, dynamic=True)
        self._verdict = ctx.buffer(bytes(_FLOATS.size), dynamic=True)
        self._last_s = self._polled_s = math.inf

    def apply(self, canvas: Target, now: float, enabled: bool, blackout: bool = False) -> Target:
        """Limits the canvas in place, and returns it. A blackout counts, but is never held."""
        if not enabled:
            self.acting, self._last_s = False, math.inf
            return canvas
        # Frames that do not follow each other in time are no sequence.
        is_fresh = now <= self._last_s
        self._frame.orphan()
        self._frame.write(_FLOATS.pack(max(now - self._last_s, 0), is_fresh, blackout, 0))
        self._frame.bind_to_uniform_block(0)
        self._last_s = now
        light, state, votes, tally = (
            (each, _EXACT) for each in (self._light, self._state, self._votes, self._tally)
        )
        self._run(flashes.MEASURE, self._light, (canvas, _SMOOTH))
        self._run(flashes.VOTE, self._votes, light, state)
        self._run(flashes.TALLY, self._tally, votes)
        self._run(flashes.TRACK, self._next, light, state, votes, tally)
        self._state.swap(self._next)
        self._gpu.ctx.enable(moderngl.BLEND)
        self._run(flashes.HOLD, canvas, (self._kept, _EXACT), (self._votes, _SMOOTH), tally)
        self._gpu.ctx.disable(moderngl.BLEND)
        if self._kept.format != canvas.format:
            old, self._kept = self._kept, Target(self._gpu.ctx, canvas.format)
            old.release()
        self._run(flashes.KEEP, self._kept, (canvas, _EXACT), tally)
        if is_fresh or now >= self._polled_s + _POLL_S:
            self.acting = not is_fresh and _FLOATS.unpack(self._verdict.read())[1] > flashes.AREA
            self._tally.framebuffer.read_into(self._verdict, components=4, dtype="f4")
            self._polled_s = now
        return canvas

    def flashing_area(self) -> float:
        """The part of the screen that flashed too often in the last frame. Waits for the GPU."""
        return float(_FLOATS.unpack(self._tally.texture.read())[1])

    def release(self) -> None:
        targets = (self._light, self._votes, self._tally, self._state, self._next, self._kept)
        for target in targets:
            target.release()
        self._frame.release()
        self._verdict.release()

    def _run(self, step: Pass, into: Target, *reads: tuple[Target, Sampling]) -> None:
        programs = self._gpu.programs
        into.framebuffer.use()
        for unit, (image, sampling) in enumerate(reads):
            image.texture.use(unit)
            programs.sampler(sampling).use(unit)
        recipe = alone(step)
        programs.lasting.add(recipe.source)
        programs.run(programs.get(recipe), None)
