"""What each shader costs on this machine, learnt from timed frames, and what a plan would."""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from math import prod
from statistics import median_low

from vitrail.glsl.shader import Shader
from vitrail.render.graph import Node
from vitrail.render.grouping import can_fuse
from vitrail.render.plan import Draw
from vitrail.render.timers import Timed

# The account of blends, fades, and pictures written and read. Every other one is a unit's key.
MIXING = ""
# Rough work for a pixel, where copying it is 1. It shares out a pass, whose sum is measured.
_WRITE, _READ, _TRANSLUCENT_UPSCALE, _ARITHMETIC = 0.6, 0.4, 1.5, 0.05
_COLOUR_EFFECT, _UNKNOWN_SHADER = 0.2, 4.0
# Seconds to copy a megapixel, until frames have been timed.
SOFTWARE_COPY_S, HARDWARE_COPY_S = 6e-3, 5e-5
_FRAMES = 5


@dataclass(frozen=True)
class Part:
    """One visible shader. Times are seconds for a megapixel."""

    key: str
    rate_s: float
    can_shrink: bool
    keeps_size: bool
    # What scaling it adds: at the canvas's size, and at its own.
    upscale_s: float = 0.0
    shrink_s: float = 0.0

    def at(self, scale: float) -> float:
        if scale == 1:
            return self.rate_s
        return (self.rate_s + self.shrink_s) * scale**2 + self.upscale_s


@dataclass(frozen=True)
class Load:
    parts: tuple[Part, ...]
    mixing_s: float  # for a megapixel, if nothing were scaled
    megapixels: float  # at full size

    def seconds(self, canvas: float, scales: Mapping[str, float]) -> float:
        """What the passes would take, with the canvas and the units at these scales."""
        rates = (x.at(1 / canvas if x.keeps_size else scales.get(x.key, 1)) for x in self.parts)
        return (self.mixing_s + sum(rates)) * canvas**2 * self.megapixels


class Costs:
    def __init__(self, copy_s: float) -> None:
        self.known: dict[str, float] = {}  # by path, from elsewhere
        self.spent_s: dict[str, float] = {}  # in a frame, by account
        self._first_copy_s = copy_s
        self._rates: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=_FRAMES))
        self._paths: dict[str, str] = {}

    def learn(self, timed: Timed, megapixels: float) -> None:
        spent: dict[str, float] = defaultdict(float)
        work: dict[str, float] = {MIXING: 0.0}
        copy_s = self._copy_s()
        for draw, seconds in zip(timed.draws, timed.seconds, strict=True):
            mixing = _mixing_in(draw, timed.draws[-1])
            work[MIXING] += mixing
            shares = {MIXING: mixing * copy_s}
            for node in draw.planned.nodes:
                if node.unit:
                    work[node.unit.key] = node.scale**2
                    shares[node.unit.key] = self._rate_s(node) * node.scale**2
            whole = sum(shares.values())
            for key, share in shares.items():
                spent[key] += seconds * share / whole
        self.spent_s = {}
        for key, seconds in spent.items():
            if area := work[key] * megapixels:
                self._rates[key].append(max(seconds / area, 1e-9))
                self.spent_s[key] = median_low(self._rates[key]) * area

    def shared_out(self, draws: list[Draw], seconds: float) -> Timed:
        """A frame of which only the whole time is known."""
        copy_s = self._copy_s()
        guesses = [
            _mixing_in(draw, draws[-1]) * copy_s
            + sum(self._rate_s(x) * x.scale**2 for x in draw.planned.nodes if x.unit)
            for draw in draws
        ]
        return Timed(draws, [seconds * each / sum(guesses) for each in guesses])

    def load_of(self, draws: list[Draw], megapixels: float) -> Load:
        copy_s = self._copy_s()
        mixing_s, parts = sum(_mixing_in(draw, draws[-1]) for draw in draws) * copy_s, []
        sharers = {x: len(draw.planned.nodes) for draw in draws for x in draw.planned.nodes}
        for node in (x for x in sharers if x.unit):
            is_alone = sharers[node] == node.scale == 1 or not can_fuse(replace(node, scale=1))
            parts.append(part := self._part(node, copy_s, is_alone))
            mixing_s -= part.at(node.scale) - self._rate_s(node) * node.scale**2
        return Load(tuple(parts), max(mixing_s, _WRITE * copy_s), megapixels)

    def keep(self, keys: Iterable[str]) -> None:
        for key in self._rates.keys() - {*keys, MIXING}:
            del self._rates[key]
            self._paths.pop(key, None)

    def _part(self, node: Node, copy_s: float, is_alone: bool) -> Part:
        """One that `is_alone` in its pass at full size is written out and read back either way."""
        assert node.unit and node.shader
        shader, reads = node.shader, len(node.reads)
        # Points cost the same at any size, and an upscale costs more than a colour effect.
        is_fixed = keeps_size(shader) or shader.passes[-1].points is not None or shader.per_pixel
        is_opaque = node.opaque or (shader.opaque and not node.inputs)
        upscale = _READ if is_opaque else _TRANSLUCENT_UPSCALE
        write = _WRITE * (len(shader.passes) == 1)
        return Part(
            node.unit.key,
            self._rate_s(node) + write * is_alone * copy_s,
            not is_fixed,
            keeps_size(shader),
            (upscale - _READ * is_alone) * copy_s,
            (write * (not is_alone) + reads * (_WRITE + upscale)) * copy_s,
        )

    def _copy_s(self) -> float:
        return median_low(self._rates[MIXING] or [self._first_copy_s])

    def _rate_s(self, node: Node) -> float:
        assert node.unit and node.shader
        key, path = node.unit.key, node.unit.path
        if self._paths.setdefault(key, path) != path:
            self._paths[key] = path
            self._rates[key].clear()
        if rates := self._rates[key]:
            return median_low(rates)
        copy_s = self._copy_s()
        if known_s := self.known.get(path):
            # It was timed in a pass of its own.
            return max(known_s - (_WRITE + _READ * len(node.inputs)) * copy_s, known_s / 8)
        return (_COLOUR_EFFECT if node.shader.per_pixel else _UNKNOWN_SHADER) * copy_s


def keeps_size(shader: Shader) -> bool:
    """It holds data by pixel, so even a smaller canvas must not change its size."""
    return any(each.by_pixel for each in shader.buffers)


def _mixing_in(draw: Draw, last: Draw) -> float:
    """The work of a pass that is no shader's own, for each pixel of the canvas."""
    nodes = draw.planned.nodes
    if nodes[-1].shader and len(nodes[-1].shader.passes) > 1:
        return 0.0
    work = _WRITE + _READ * len(draw.reads) + _ARITHMETIC * sum(not x.unit for x in nodes)
    work += (_TRANSLUCENT_UPSCALE - _READ) * sum(x.mode == "scaled" for x in nodes)
    return work * prod(draw.planned.target.format.size) / prod(last.planned.target.format.size)
