"""What each shader costs on this machine, learnt from timed frames, and what a picture would."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from statistics import median_low

from vitrail.render.graph import Node
from vitrail.render.timers import Timed

# The account of blends, fades and upscales. Every other account is a unit's key.
MIXING = ""
# Rough work per pixel, in upscales. It only shares out a fused pass, whose sum is measured.
UPSCALE = 1.0
_WRITE, _ARITHMETIC, _COLOUR_EFFECT, _UNKNOWN_SHADER = 0.5, 0.1, 0.2, 3.0
# Seconds for a megapixel of upscaling, until frames have been timed.
SOFTWARE_S, HARDWARE_S = 5e-3, 5e-5
_FRAMES = 5


@dataclass(frozen=True)
class Part:
    """One visible shader."""

    key: str
    rate_s: float  # for a megapixel
    can_shrink: bool
    keeps_size: bool  # it holds data by pixel, so even a smaller canvas must not change its size
    reads: int  # pictures that are resampled for it when it is scaled


@dataclass(frozen=True)
class Load:
    """A picture's cost, in seconds for a megapixel."""

    parts: tuple[Part, ...]
    mixing_s: float
    upscale_s: float


class Costs:
    def __init__(self, upscale_s: float) -> None:
        self.known: dict[str, float] = {}  # by path, from elsewhere
        self.spent_s: dict[str, float] = {}  # by account, over the last few frames
        self._first_upscale_s = upscale_s
        self._rates: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=_FRAMES))
        self._paths: dict[str, str] = {}

    def learn(self, timed: Timed, megapixels: float) -> None:
        spent: dict[str, float] = defaultdict(float)
        work: dict[str, float] = {}
        rates: dict[str, float] = {}
        upscale_s, mixing = self._upscale_s(), _WRITE
        for draw, seconds in zip(timed.draws, timed.seconds, strict=True):
            shares: dict[str, float] = defaultdict(float)
            for node in draw.planned.nodes:
                if node.unit:
                    key = node.unit.key
                    if key not in rates:
                        rates[key], work[key] = self._rate_s(node), node.scale**2
                    shares[key] += rates[key]
                else:
                    weight = UPSCALE if node.op == "read" else _ARITHMETIC
                    mixing += weight
                    shares[MIXING] += (weight + _WRITE * (MIXING not in shares)) * upscale_s
            whole = sum(shares.values())
            for key, share in shares.items():
                spent[key] += seconds * share / whole
        work[MIXING] = mixing
        for key, seconds in spent.items():
            self._rates[key].append(max(seconds / (work[key] * megapixels), 1e-9))
        self.spent_s = {key: median_low(self._rates[key]) * work[key] * megapixels for key in spent}

    def load_of(self, nodes: Collection[Node]) -> Load:
        """`nodes` are those of an unscaled graph."""
        parts = tuple(self._part(node) for node in nodes if node.unit)
        built_in = (UPSCALE if x.op == "read" else _ARITHMETIC for x in nodes if not x.unit)
        upscale_s = self._upscale_s()
        return Load(parts, (_WRITE + _ARITHMETIC + sum(built_in)) * upscale_s, upscale_s)

    def keep(self, keys: Iterable[str]) -> None:
        for key in self._rates.keys() - {*keys, MIXING}:
            del self._rates[key]
            self._paths.pop(key, None)

    def _part(self, node: Node) -> Part:
        assert node.unit and node.shader
        shader = node.shader
        # Points cost the same at any size, and a colour effect costs less than an upscale.
        is_cheap = shader.passes[-1].points is not None or shader.per_pixel
        can_shrink = not (keeps_size(node) or is_cheap)
        return Part(
            node.unit.key, self._rate_s(node), can_shrink, keeps_size(node), len(node.reads)
        )

    def _upscale_s(self) -> float:
        return median_low(self._rates[MIXING] or [self._first_upscale_s])

    def _rate_s(self, node: Node) -> float:
        assert node.unit and node.shader
        key, path = node.unit.key, node.unit.path
        if self._paths.setdefault(key, path) != path:
            self._paths[key] = path
            self._rates[key].clear()
        if rates := self._rates[key]:
            return median_low(rates)
        if node.shader.per_pixel:
            return _COLOUR_EFFECT * self._upscale_s()
        return self.known.get(path) or _UNKNOWN_SHADER * self._upscale_s()


def keeps_size(node: Node) -> bool:
    return node.shader is not None and any(each.by_pixel for each in node.shader.buffers)


def seconds_for(load: Load, megapixels: float, canvas: float, scales: Mapping[str, float]) -> float:
    """What the passes would take, with the canvas and the units at these scales."""
    area = canvas**2
    rate_s = load.mixing_s * area
    for part in load.parts:
        if part.keeps_size:
            rate_s += part.rate_s + (canvas < 1) * UPSCALE * load.upscale_s * area
        else:
            rate_s += part_rate_s(load, part, scales.get(part.key, 1.0)) * area
    return rate_s * megapixels


def part_rate_s(load: Load, part: Part, scale: float) -> float:
    if scale == 1:
        return part.rate_s
    # What a scaled shader reads must first be written out, and then shrunk.
    resampling = UPSCALE + part.reads * (_WRITE + (UPSCALE + _WRITE) * scale**2)
    return part.rate_s * scale**2 + resampling * load.upscale_s
