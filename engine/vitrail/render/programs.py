"""Compiled programs, cached by their text. Failures are cached too."""

import ctypes
import sys
from collections.abc import Collection
from typing import Any, NamedTuple

import moderngl
import numpy as np

from vitrail.glsl.fuse import Recipe
from vitrail.glsl.program import BLOCK, Source
from vitrail.render.targets import Format, Image, Target, tiny

# Programs that no loaded shader owns: fused ones, and those of shaders that were edited or dropped.
MAX_SPARE_PROGRAMS = 128
# Mesa touches little of what it allocates for a program. Given pages that were used before, a
# program keeps them all resident, so with glibc the stage would grow for hours.
_RETURN_FREE_PAGES: Any = (
    getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None
)


class CompileError(Exception):
    """The driver's log."""


class Sampling(NamedTuple):
    filter: str = "linear"
    repeat: bool = False


class Trial(NamedTuple):
    """A first draw. Drivers compile again for the formats in use, so it names those too."""

    source: Source
    block: bytes
    reads: tuple[tuple[str, Format, Sampling], ...]
    target: Format
    points: bool = False


class Programs:
    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        self._corners = ctx.buffer(np.array([-1, -1, 1, -1, -1, 1, 1, 1], "f4").tobytes())
        self._cache: dict[Source, moderngl.VertexArray | CompileError] = {}
        self.lasting: set[Source] = set()  # seldom used, but a frame cannot wait for them
        self._samplers: dict[Sampling, moderngl.Sampler] = {}
        ctx.enable(moderngl.PROGRAM_POINT_SIZE)
        # Points are composited source-over into a premultiplied target.
        ctx.blend_func = (ctx.SRC_ALPHA, ctx.ONE_MINUS_SRC_ALPHA, ctx.ONE, ctx.ONE_MINUS_SRC_ALPHA)  # type: ignore[assignment]

    def __len__(self) -> int:
        return len(self._cache)

    def has(self, source: Source) -> bool:
        return isinstance(self._cache.get(source), moderngl.VertexArray)

    def get(self, recipe: Recipe) -> moderngl.VertexArray:
        return self._load(recipe.source, [name for name, *_ in recipe.samplers])

    def sampler(self, sampling: Sampling) -> moderngl.Sampler:
        if sampling not in self._samplers:
            larger = moderngl.NEAREST if sampling.filter == "nearest" else moderngl.LINEAR
            smaller = moderngl.LINEAR_MIPMAP_LINEAR if sampling.filter == "mipmap" else larger
            repeat = sampling.repeat
            self._samplers[sampling] = self._ctx.sampler(repeat, repeat, repeat, (smaller, larger))
        return self._samplers[sampling]

    def run(self, program: moderngl.VertexArray, points: int | None) -> None:
        if points is None:
            program.render(moderngl.TRIANGLE_STRIP, 4)
        else:
            self._ctx.enable(moderngl.BLEND)
            program.render(moderngl.POINTS, points)
            self._ctx.disable(moderngl.BLEND)

    def try_out(self, trial: Trial) -> None:
        """Compiles a program and draws a few pixels with it. Raises CompileError."""
        ctx = self._ctx
        program = self._load(trial.source, [name for name, *_ in trial.reads])
        target = Target(ctx, tiny(trial.target))
        images = [Image(ctx, tiny(form)) for _, form, _ in trial.reads]
        block = ctx.buffer(trial.block or bytes(16))
        for unit, (image, (_, _, sampling)) in enumerate(zip(images, trial.reads, strict=True)):
            if sampling.filter == "mipmap":
                image.texture.build_mipmaps()
            image.texture.use(unit)
            self.sampler(sampling).use(unit)
        block.bind_to_uniform_block(0)
        target.framebuffer.use()
        self.run(program, 1 if trial.points else None)
        block.release()
        for each in (target, *images):
            each.release()

    def trim(self, in_use: Collection[Source]) -> None:
        spare = [x for x in self._cache if x not in in_use and x not in self.lasting]
        for source in spare[:-MAX_SPARE_PROGRAMS]:
            if isinstance(old := self._cache.pop(source), moderngl.VertexArray):
                old.program.release()
                old.release()

    def _load(self, source: Source, samplers: list[str]) -> moderngl.VertexArray:
        # Taken out and put back, so that the cache is in order of use.
        found = self._cache.pop(source, None) or self._compile(source, samplers)
        self._cache[source] = found
        if isinstance(found, CompileError):
            raise CompileError(*found.args)
        return found

    def _compile(self, source: Source, samplers: list[str]) -> moderngl.VertexArray | CompileError:
        if _RETURN_FREE_PAGES:
            _RETURN_FREE_PAGES(0)
        try:
            program = self._ctx.program(source.vertex, source.fragment)
        except (moderngl.Error, KeyError) as error:  # KeyError: moderngl's own #include
            return CompileError(str(error))
        for unit, name in enumerate(samplers):
            if isinstance(uniform := program.get(name, None), moderngl.Uniform):
                uniform.value = unit
        if isinstance(block := program.get(BLOCK, None), moderngl.UniformBlock):
            block.binding = 0
        used = program.get("vt_position", None) is not None
        return self._ctx.vertex_array(
            program, [(self._corners, "2f", "vt_position")] if used else []
        )
