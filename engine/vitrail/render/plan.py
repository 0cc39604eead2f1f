"""A list of passes bound to GL objects, ready to be run every frame."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass

import moderngl
import numpy as np

from vitrail.glsl.fuse import alone, fuse, single_steps
from vitrail.glsl.shader import Pass, Sampler
from vitrail.render.gpu import Gpu
from vitrail.render.images import SOUNDS, identity
from vitrail.render.planning import Planned, Readable, Sheet
from vitrail.render.programs import Sampling, Trial
from vitrail.render.targets import BYTES, DEPTHS, PICTURE, Format, Image, Size, Target, Targets
from vitrail.show.modulation import Floats

# GL lets a driver demand this much alignment for a range of a uniform buffer.
_ALIGN_WORDS = 64
_OLD = (Sampler("old", "buffer"),)
RESCALE = Pass("void main() { vt_color = texture(old, vt_uv); }", samplers=_OLD)
_KEEP_PIXELS = Pass(
    "void main() { ivec2 at = ivec2(gl_FragCoord.xy); bool inside = all(lessThan(at, "
    "textureSize(old, 0))); vt_color = inside ? texelFetch(old, at, 0) : vec4(0); }",
    samplers=_OLD,
)


@dataclass(slots=True)
class Draw:
    planned: Planned
    program: moderngl.VertexArray
    reads: list[tuple[int, Image, moderngl.Sampler]]
    mipmapped: list[Image]
    target: Target
    # A persistent buffer is drawn into its spare half, which then takes its place.
    replaces: Target | None
    block: tuple[int, int]  # offset and size in bytes


class Blocks:
    """Gathers the uniform blocks of all passes from the frame's numbers, in one go."""

    def __init__(self, passes: list[Planned]) -> None:
        self.ranges: list[tuple[int, int]] = []
        rows: list[tuple[float, ...]] = []
        start = 0
        for each in passes:
            length = (each.words[-1][0] // 4 + 1) * 4 if each.words else 4
            self.ranges.append((start * 4, length * 4))
            rows += [(start + offset, *rest) for offset, *rest in each.words]
            start += length + -length % _ALIGN_WORDS
        table = np.array(rows).reshape(-1, 4).T
        self._places, self._slots = table[:2].astype(np.intp)
        self._factors = table[2]
        self._integers = self._places[table[3] > 0]
        self._words = np.zeros(max(start, 4), np.float32)

    def gather(self, numbers: Floats) -> memoryview:
        words = self._words
        words[self._places] = numbers[self._slots] * self._factors
        if len(self._integers):
            words.view(np.int32)[self._integers] = np.rint(words[self._integers])
        return words.data.cast("B")


class Plan:
    def __init__(self, gpu: Gpu, targets: Targets, passes: list[Planned]) -> None:
        self._gpu, self._targets = gpu, targets
        self.blocks = Blocks(passes)
        self.target_keys: set[Hashable] = set()
        self._bound: dict[Sheet, Target] = {}
        self._free: dict[Format, list[Target]] = defaultdict(list)
        self._last_read = {read: n for n, each in enumerate(passes) for read, _ in each.reads}
        self.draws = [self._bind(n, each) for n, each in enumerate(passes)]
        samplers = (read for each in passes for read, _ in each.reads if isinstance(read, Sampler))
        self.sounds = {identity(each) for each in samplers if each.source in SOUNDS}

    def fit_buffers(self) -> None:
        """Gives persistent buffers the size that this plan needs, and keeps what they hold."""
        programs = self._gpu.programs
        for sheet, target in self._bound.items():
            if len(sheet.home) == 2 and target.format != sheet.format:
                new, spare = (Target(self._gpu.ctx, sheet.format) for _ in range(2))
                target.texture.use(0)
                programs.sampler(Sampling()).use(0)
                new.framebuffer.use()
                programs.run(programs.get(alone(_KEEP_PIXELS if sheet.by_pixel else RESCALE)), None)
                target.swap(new)
                self._targets.get((*sheet.home, "spare"), sheet.format).swap(spare)
                new.release()
                spare.release()

    def run(self, uniforms: moderngl.Buffer, after: Callable[[Draw], None] | None = None) -> None:
        run = self._gpu.programs.run
        for draw in self.draws:
            for image in draw.mipmapped:
                image.texture.build_mipmaps()
            draw.target.framebuffer.use()
            if draw.planned.clears:
                draw.target.framebuffer.clear()
            for unit, image, sampler in draw.reads:
                image.texture.use(unit)
                sampler.use(unit)
            offset, size = draw.block
            uniforms.bind_to_uniform_block(0, offset, size)
            run(draw.program, draw.planned.points)
            if draw.replaces:
                draw.replaces.swap(draw.target)
            if after:
                after(draw)

    def _bind(self, place: int, planned: Planned) -> Draw:
        programs, sheet = self._gpu.programs, planned.target
        images = [self._image(read) for read, _ in planned.reads]
        target, replaces = self._target(sheet), None
        if len(sheet.home) == 2:
            target, replaces = self._made((*sheet.home, "spare"), sheet.format), target
        # A target whose last reader has run serves a later pass.
        for done in {sheet, *(read for read, _ in planned.reads)}:
            if isinstance(done, Sheet) and not done.home and self._last_read.get(done, 0) <= place:
                self._free[done.format].append(self._bound[done])
        reads = list(zip(images, planned.reads, strict=True))
        return Draw(
            planned,
            programs.get(planned.recipe),
            [(n, image, programs.sampler(how)) for n, (image, (_, how)) in enumerate(reads)],
            [x for x, (read, how) in reads if how.filter == "mipmap" and isinstance(read, Sheet)],
            target,
            replaces,
            self.blocks.ranges[place],
        )

    def _image(self, read: Readable) -> Image:
        if isinstance(read, Sampler):
            return self._gpu.images.get(read)
        if isinstance(read, Image):
            return read
        return self._target(read) if read else self._gpu.images.nothing

    def _target(self, sheet: Sheet) -> Target:
        if sheet not in self._bound:
            if sheet.home:
                self._bound[sheet] = self._made(sheet.home, sheet.format, cleared=True)
            elif free := self._free[sheet.format]:
                self._bound[sheet] = free.pop()
            else:
                count = sum(
                    isinstance(key, tuple) and key[0] == sheet.format for key in self.target_keys
                )
                self._bound[sheet] = self._made((sheet.format, count), sheet.format)
        return self._bound[sheet]

    def _made(self, key: Hashable, form: Format, cleared: bool = False) -> Target:
        self.target_keys.add(key)
        return self._targets.get(key, form, cleared)


def trials_of(gpu: Gpu, passes: list[Planned], numbers: Floats) -> list[Trial]:
    """What another context must draw to be ready for these passes."""
    blocks = Blocks(passes)
    data = blocks.gather(numbers)

    def format_of(read: Readable) -> Format:
        if isinstance(read, Sampler):
            return gpu.images.get(read).format
        return read.format if read else Format((1, 1), BYTES)

    return [
        Trial(
            each.recipe.source,
            bytes(data[offset : offset + size]),
            tuple(
                (name, format_of(read), how)
                for (name, *_), (read, how) in zip(each.recipe.samplers, each.reads, strict=True)
            ),
            each.target.format,
            each.points is not None,
        )
        for each, (offset, size) in zip(passes, blocks.ranges, strict=True)
    ]


def single_step_trials(size: Size) -> list[Trial]:
    """Every built-in step alone, with each format that it may read or write."""
    trials = [
        Trial(alone(step).source, b"", (("old", form, Sampling()),), form)
        for step in (RESCALE, _KEEP_PIXELS)
        for form in (Format(size, depth) for depth in DEPTHS.values())
    ]
    for steps in single_steps():
        recipe, op = fuse(steps), steps[-1].op
        for read in (PICTURE, *DEPTHS.values()) if op == "read" else (PICTURE,):
            reads = tuple((name, Format(size, read), Sampling()) for name, *_ in recipe.samplers)
            for written in {"output": (BYTES,), "black": (BYTES, PICTURE)}.get(op, (PICTURE,)):
                trials.append(Trial(recipe.source, b"", reads, Format(size, written)))
    return trials
