"""What a frame must compute, as a graph of pictures. What cannot be seen is not in it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

from vitrail.glsl.fuse import Op
from vitrail.glsl.shader import Shader
from vitrail.render.signals import ONE, Signals
from vitrail.show.model import MASTER, Feed, Layer, Unit

_serial = count()


@dataclass(eq=False)
class Node:
    op: Op
    inputs: tuple["Node", ...] = ()
    mode: str = ""
    amount: int = ONE  # the slot of its opacity, mix or progress
    opaque: bool = False
    unit: Unit | None = None
    shader: Shader | None = None
    feeds: dict[str, "Node"] = field(default_factory=dict)
    scale: float = 1.0
    # Where a fused program is cut when a smaller one has to stand in for it.
    seam: Literal["", "scene", "fade", "layer"] = ""
    # A node is always made after those that it reads.
    order: int = field(default_factory=lambda: next(_serial))

    @property
    def reads(self) -> tuple["Node", ...]:
        return (*self.inputs, *self.feeds.values())


def output(picture: Node, signals: Signals) -> Node:
    return Node("output", (picture,), amount=signals.slots[f"{MASTER}/brightness"], opaque=True)


class Graph:
    """Builds the picture from the layers to the master effects. A shader that is not in `shaders`
    is left out, so the show plays on while one is still being tried."""

    def __init__(
        self,
        signals: Signals,
        shaders: Mapping[str, Shader],
        scales: Mapping[str, float],
        enlarges_sharply: bool = False,
    ) -> None:
        self._signals, self._show = signals, signals.show
        self._shaders, self._scales = shaders, scales
        self._enlarges_sharply = enlarges_sharply
        self._layers: dict[str, Node | None] = {}
        self._scenes: dict[str, Node] = {}
        self._blends: dict[tuple[Node | None, str], Node] = {}

    def picture(self) -> Node:
        signals, master = self._signals, self._show.master
        layers = [x for x in self._show.layers if not signals.is_on(f"{x.key}/mute")]
        layers = [x for x in layers if signals.is_on(f"{x.key}/solo")] or layers
        layers = [x for x in layers if signals.number(f"{x.key}/opacity") > 0]
        a, b = (
            self._stack([x for x in layers if signals.chosen(f"{x.key}/side") != other])
            for other in "ba"
        )
        if a is not b:
            a = self._fade(a or _black(), b or _black(), f"{MASTER}/crossfader", master.transition)
        picture = self._effects(a or _black(), master)
        picture.seam = picture.seam or "layer"
        return picture

    def _stack(self, layers: list[Layer]) -> Node | None:
        below: Node | None = None
        for layer in layers:
            if (picture := self._layer(layer)) is None:
                continue
            key, mode = f"{layer.key}/opacity", self._signals.chosen(f"{layer.key}/blend")
            if picture.opaque and mode == "normal" and self._signals.number(key) >= 1:
                below = None
            if (below, layer.key) not in self._blends:
                inputs, slot = (below or _black(), picture), self._signals.slots[key]
                self._blends[below, layer.key] = Node(
                    "blend", inputs, mode, slot, opaque=True, seam="layer"
                )
            below = self._blends[below, layer.key]
        return below

    def _layer(self, layer: Layer) -> Node | None:
        """The layer before its opacity and blend."""
        if layer.key in self._layers:
            return self._layers[layer.key]
        self._layers[layer.key] = None  # a layer that feeds itself reads nothing
        picture: Node | None = None
        for place, launch in enumerate(layer.launches):
            key = f"{layer.key}/launch/{place}"
            scene = self._scene(launch.scene, layer) if launch.scene else None
            if not 0 < (progress := self._signals.number(key)) < 1:
                picture = scene if progress else picture
            elif scene is not picture:
                picture = self._fade(picture or _clear(), scene or _clear(), key, launch.transition)
                picture.seam = "fade"
                # As a scene at rest is, so that both use the same fused program.
                picture = Node("opaque", (picture,), opaque=True) if picture.opaque else picture
        if picture:
            picture = self._effects(picture, layer)
            if layer.mask and (mask := self._feed(layer.mask)):
                slot = self._signals.slots[f"{layer.key}/mask_invert"]
                picture = Node("mask", (picture, mask), amount=slot)
        self._layers[layer.key] = picture
        return picture

    def _scene(self, unit: Unit, layer: Layer | None) -> Node | None:
        if unit.key not in self._scenes and (shader := self._shaders.get(unit.path)):
            alpha = self._signals.chosen(f"{layer.key}/alpha") if layer else "auto"
            opaque = shader.opaque or unit.key in self._signals.covering
            opaque = opaque if alpha == "auto" else alpha == "false"
            node = self._shader(unit, shader, (), opaque)
            node.seam, node.opaque = "scene", False
            self._scenes[unit.key] = Node("opaque", (node,), opaque=True) if opaque else node
        return self._scenes.get(unit.key)

    def _effects(self, picture: Node, layer: Layer) -> Node:
        for unit in layer.effects:
            shader, mix = self._shaders.get(unit.path), self._signals.number(f"{unit.key}/mix")
            if shader and mix > 0 and not self._signals.is_on(f"{unit.key}/bypass"):
                result = self._shader(unit, shader, (picture,), picture.opaque and shader.opaque)
                picture = self._mix(picture, result, f"{unit.key}/mix") if mix < 1 else result
        return picture

    def _fade(self, start: Node, end: Node, key: str, transition: Unit | None) -> Node:
        if not 0 < (progress := self._signals.number(key)) < 1:
            return end if progress else start
        shader = self._shaders.get(transition.path) if transition else None
        if transition is None or shader is None:
            return self._mix(start, end, key)
        opaque = start.opaque and end.opaque and shader.opaque
        return self._shader(transition, shader, (start, end), opaque, self._signals.slots[key])

    def _mix(self, start: Node, end: Node, key: str) -> Node:
        opaque = start.opaque and end.opaque
        mode = "opaque" if opaque else ""
        return Node("mix", (start, end), mode, self._signals.slots[key], opaque)

    def _shader(
        self, unit: Unit, shader: Shader, inputs: tuple[Node, ...], opaque: bool, amount: int = ONE
    ) -> Node:
        feeds = {name: node for name, feed in unit.inputs.items() if (node := self._feed(feed))}
        scale = self._scales.get(unit.key, 1.0)
        node = Node("shader", inputs, "", amount, opaque, unit, shader, feeds, scale)
        last = shader.passes[-1]
        buffer = next((each for each in shader.buffers if each.name == last.target), None)
        if last.points:
            mode = "premultiplied"
        elif scale < 1 and self._enlarges_sharply:
            mode = "sharp-opaque" if opaque else "sharp"
        elif scale != 1 or (buffer and (buffer.width, buffer.height) != ("$WIDTH", "$HEIGHT")):
            mode = "scaled-opaque" if opaque else "scaled"
        elif buffer:
            mode = "buffer"
        else:
            return node
        return Node("read", (node,), mode, opaque=opaque)

    def _feed(self, feed: Feed) -> Node | None:
        if isinstance(feed, Unit):
            return self._scene(feed, None)
        layer = self._show.layer(feed)
        return (self._layer(layer) or _clear()) if layer else None


def _black() -> Node:
    return Node("black", opaque=True)


def _clear() -> Node:
    return Node("clear")
