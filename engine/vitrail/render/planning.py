"""Turns the graph into a list of passes, as fused as the programs at hand allow. No GL calls."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from vitrail.glsl import sizes
from vitrail.glsl.fuse import Recipe, alone, built_in, fuse
from vitrail.glsl.shader import Buffer, Pass, Sampler, Signal
from vitrail.render import grouping
from vitrail.render.graph import Node
from vitrail.render.grouping import Fusion
from vitrail.render.programs import Sampling
from vitrail.render.signals import ONE, Signals
from vitrail.render.targets import DEPTHS, Format, Image, Size, is_power_of_two

MAX_POINTS = 16_000_000
MAX_BUFFER_SIDE = 8192
_IN_PIXELS = {
    "pointer_px": ("pointer_x", 0),
    "pointer_py": ("pointer_y", 1),
    **{f"imouse_{letter}": (f"imouse_{letter}", n % 2) for n, letter in enumerate("xyzw")},
}


@dataclass(eq=False)
class Sheet:
    """What one pass writes. It lives for this frame only, unless it has a `home`."""

    format: Format
    home: tuple[str, ...] = ()  # a persistent buffer's unit and name, or the canvas or the freeze
    by_pixel: bool = False


# None reads as transparent black.
Readable = Sheet | Sampler | Image | None


@dataclass
class Planned:
    recipe: Recipe
    reads: list[tuple[Readable, Sampling]]
    target: Sheet
    words: list[tuple[int, int, float, bool]]  # block offset, signal slot, factor, is an integer
    nodes: list[Node]
    clears: bool = False
    points: int | None = None


@dataclass
class Planner:
    signals: Signals
    size: Size
    # Whether a fused program can be drawn now. Single steps and shaders' own passes always can.
    is_ready: Callable[[Recipe], bool]
    size_of: Callable[[Sampler], tuple[int, ...]]
    media: Callable[[str, Sampler], Image]  # by the unit's key
    best: Fusion = Fusion.WHOLE
    passes: list[Planned] = field(default_factory=list)
    # Slots of parameters that sizes and point counts were computed from.
    sized_by: set[int] = field(default_factory=set)
    _sheets: dict[Node, Sheet] = field(default_factory=dict)
    _resized: dict[tuple[Node, Size], Sheet] = field(default_factory=dict)

    def plan(self, root: Node, into: Sheet, given: dict[Node, Sheet]) -> None:
        self._readers = grouping.readers_of(root)
        self._sheets |= given
        self._draw(root, self.best, into)

    def _sheet(self, node: Node, fusion: Fusion) -> Sheet:
        if node not in self._sheets:
            # Only the changed layer falls back to single steps.
            if fusion is Fusion.STEPS and node.seam:
                fusion = max(self.best, Fusion.LAYERS)
            self._sheets[node] = self._draw(node, fusion, Sheet(Format(self.size)))
        return self._sheets[node]

    def _draw(self, node: Node, fusion: Fusion, into: Sheet) -> Sheet:
        tried: list[Node] = []
        for level in list(Fusion)[fusion:] if grouping.can_fuse(node) else ():
            members = grouping.group(node, self._readers, level)
            if members == tried or (node.shader and len(members) == 1):
                continue
            tried = members
            steps, nodes = grouping.steps_of(members)
            recipe = fuse(steps)
            if len(members) > 1 and not self.is_ready(recipe):
                continue
            # A group that could be no larger says nothing about what its inputs can use.
            below = fusion if level is Fusion.WHOLE else level
            reads = [
                self._readable(nodes[step], sampler, below, {})
                if nodes[step] in members
                else self._sheet(nodes[step], below)
                for _, step, sampler in recipe.samplers
            ]
            self._add(recipe, nodes, reads, into, members)
            return into
        return self._own_passes(node, fusion, into)

    def _own_passes(self, node: Node, fusion: Fusion, into: Sheet) -> Sheet:
        assert node.shader and node.unit
        size = self._size(node)
        buffers = {each.name: self._buffer(node, each, size) for each in node.shader.buffers}
        written = {name: sheet for name, sheet in buffers.items() if sheet.home}
        for step in node.shader.passes:
            recipe = alone(step)
            reads = [self._readable(node, x, fusion, written) for *_, x in recipe.samplers]
            if step.target:
                sheet = buffers[step.target]
                sheet = written[step.target] = sheet if sheet.home else replace(sheet)
            elif step is node.shader.passes[-1]:
                sheet = into if node.scale == 1 else Sheet(Format(size))
            else:
                continue
            self._add(recipe, [node], reads, sheet, [node], step)
        return sheet

    def _size(self, node: Node) -> Size:
        width, height = (max(round(side * node.scale), 1) for side in self.size)
        if node.scale < 1:  # llvmpipe would compile again, in this very frame
            return width + is_power_of_two(width), height + is_power_of_two(height)
        return width, height

    def _input(self, node: Node, source: Node, fusion: Fusion) -> Sheet:
        """A picture at its reader's size, since shaders address inputs by their own pixels."""
        sheet, size = self._sheet(source, fusion), self._size(node)
        if node.scale != 1 and (source, size) not in self._resized:
            read = Node("read", (source,), "scaled-opaque" if source.opaque else "scaled")
            into = self._resized[source, size] = Sheet(Format(size))
            self._add(fuse((built_in("read", (), read.mode),)), [read], [sheet], into, [read])
        return sheet if node.scale == 1 else self._resized[source, size]

    def _buffer(self, node: Node, buffer: Buffer, size: Size) -> Sheet:
        assert node.unit
        sides = (self._evaluate(node, side, size) for side in (buffer.width, buffer.height))
        form = Format(tuple(min(side, MAX_BUFFER_SIDE) for side in sides), DEPTHS[buffer.depth])
        return Sheet(
            form, (node.unit.key, buffer.name) if buffer.persistent else (), buffer.by_pixel
        )

    def _evaluate(self, node: Node, expression: str, size: tuple[int, ...]) -> int:
        assert node.unit
        variables: dict[str, float] = {"WIDTH": size[0], "HEIGHT": size[1]}
        for name in sizes.names(expression):
            if (slot := self.signals.slots.get(f"{node.unit.key}/param/{name}")) is not None:
                self.sized_by.add(slot)
                variables[name] = float(self.signals.numbers[slot])
        return sizes.evaluate(expression, variables)

    def _readable(
        self, node: Node, sampler: Sampler, fusion: Fusion, buffers: dict[str, Sheet]
    ) -> Readable:
        if sampler.source == "media" and node.unit:
            return self.media(node.unit.key, sampler)
        if sampler.source == "buffer":
            return buffers.get(sampler.ref)
        if sampler.source in ("input", "second"):
            place = sampler.source == "second"
            return self._input(node, node.inputs[place], fusion) if node.inputs[place:] else None
        if sampler.source == "image" and sampler.ref in node.feeds:
            return self._input(node, node.feeds[sampler.ref], fusion)
        return sampler

    def _add(
        self,
        recipe: Recipe,
        nodes: list[Node],
        reads: list[Readable],
        into: Sheet,
        members: list[Node],
        step: Pass | None = None,
    ) -> None:
        shapes = {
            (owner, sampler.name): self._shape(read)
            for (_, owner, sampler), read in zip(recipe.samplers, reads, strict=True)
        }
        words = [
            (offset, *self._signal(nodes[owner], signal, into, shapes, owner), is_int)
            for offset, owner, signal, is_int in recipe.words
        ]
        samplings = [Sampling(x.filter, x.repeat) for *_, x in recipe.samplers]
        planned = Planned(recipe, list(zip(reads, samplings, strict=True)), into, words, members)
        if step:
            planned.clears = step.vertex is not None or "discard" in step.fragment
            if step.points:
                count = self._evaluate(nodes[0], step.points, into.format.size)
                planned.points = min(count, MAX_POINTS)
        self.passes.append(planned)

    def _shape(self, read: Readable) -> tuple[int, ...]:
        if isinstance(read, Sampler):
            return self.size_of(read)
        return read.format.size if read else (1, 1)

    def _signal(
        self,
        node: Node,
        signal: Signal,
        into: Sheet,
        shapes: dict[tuple[int, str], tuple[int, ...]],
        owner: int,
    ) -> tuple[int, float]:
        """A signal as a slot of the frame's numbers, times a factor."""
        slots, size = self.signals.slots, into.format.size
        if not isinstance(signal, str):
            return ONE, signal
        kind, _, name = signal.partition(":")
        key = node.unit.key if node.unit else ""
        match kind:
            case "amount" | "progress":
                return node.amount, 1
            case "param":
                name, _, component = name.rpartition(":")
                return slots[f"{key}/param/{name}"] + int(component), 1
            case "phase" | "placing":
                return slots[f"{key}/{kind}/{name}"], 1
            case "time" | "time_delta" | "frame_index":
                return slots[f"{key}/{kind}"], 1
            case "width" | "height":
                return ONE, shapes.get((owner, name), size)[kind == "height"]
            case "aspect":
                return ONE, size[0] / size[1]
        name, axis = _IN_PIXELS.get(signal, (signal, None))
        return slots[name], 1 if axis is None else size[axis]
