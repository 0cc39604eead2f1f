"""The show: plain data that the desk writes and the stage copies.

Structure (what is where) is in the dataclasses. Everything that a control can move is in
`Show.values`, under a key that spells its address with ids in place of positions. Whatever
changes with time is an anchor on show time (seconds), so reading it needs no history.
"""

import math
import pickle
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

from vitrail.glsl.shader import Role
from vitrail.param import Param, Value

MAX_LAYERS = 64
MAX_EFFECTS = 32
MAX_SCENES = 4096
MAX_MODULATORS = 512
MAX_ROUTES = 256
MAX_CUES = 10_000

MASTER = "/master"
BEAT = "/tempo/beat"
WAITING = math.inf

T = TypeVar("T")
_NOT_IN_ADDRESSES = re.compile(r"[\s#*,/?\[\]{}\x00-\x1f]+")
# How a show is wired, as against what a layer shows. `/mod` stands for every modulator and macro.
_WIRING = re.compile(r"/mod|/(master|layer/[^/]+)/(crossfader|side|fade|fade_beats|transition|fx)")
_ROLES: dict[str, Role] = {"fx": "effect", "transition": "transition"}


class Clock(NamedTuple):
    """A value that grows at `rate`, and was `value` when the clock that drives it read `at`."""

    value: float = 0.0
    rate: float = 1.0
    at: float = 0.0

    def read(self, now: float) -> float:
        return self.value + self.rate * (now - self.at)

    def with_rate(self, rate: float, now: float) -> "Clock":
        return Clock(self.read(now), rate, now)


class Glide(NamedTuple):
    """A value on its way from `origin` to what `Show.values` holds."""

    origin: float | tuple[float, ...]
    start: float
    seconds: float

    def read(self, goal: Value, now: float) -> Value:
        part = min(max((now - self.start) / self.seconds, 0.0), 1.0)
        if part < 1 and isinstance(goal, tuple) and isinstance(self.origin, tuple):
            return tuple(a + (b - a) * part for a, b in zip(self.origin, goal, strict=False))
        if part < 1 and isinstance(goal, float) and isinstance(self.origin, float):
            return self.origin + (goal - self.origin) * part
        return goal


@dataclass
class Unit:
    """One shader in one place: a scene, an effect, a transition, a mask or an image input."""

    key: str  # the start of its values' keys; its GPU state follows this
    name: str  # as the user wrote it: a library name, or a path from the show's folder
    path: str
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)  # the show's own
    inputs: dict[str, "Feed"] = field(default_factory=dict)
    leaves: float = math.inf  # when a cue has faded this effect out
    # Of its file's `params` and `inputs`, what cannot play, as JSON. A save leaves it to be mended.
    refused: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return self.key.rpartition("/")[2]

    @property
    def role(self) -> Role:
        """What its place asks for."""
        return _ROLES.get(self.key.split("/")[-2], "scene")

    def ranged(self, name: str, param: Param) -> Param:
        """The shader's parameter, with the range that the show gives it."""
        if name not in self.ranges:
            return param
        return replace(param, ranges=(self.ranges[name],) * len(param.ranges))


# A picture for an image input or a mask: a source of its own, or a layer's key.
Feed = Unit | str


@dataclass
class Launch:
    """A scene (None clears the layer) that fades in over all earlier launches."""

    scene: Unit | None
    start: float = -math.inf  # WAITING until the scene has been tried and loaded
    seconds: float = 0.0
    transition: Unit | None = None  # None dissolves

    def progress(self, now: float) -> float:
        if now >= self.start + self.seconds:
            return 1.0
        return (now - self.start) / self.seconds if now > self.start else 0.0


@dataclass
class Layer:
    """A layer, or the master, which has only effects and the crossfader's transition."""

    key: str
    name: str = ""
    scenes: list[Unit] = field(default_factory=list)
    launches: list[Launch] = field(default_factory=list)
    effects: list[Unit] = field(default_factory=list)
    transition: Unit | None = None
    mask: Feed | None = None

    @property
    def id(self) -> str:
        return self.key.rpartition("/")[2]

    @property
    def scene(self) -> Unit | None:
        return self.launches[-1].scene if self.launches else None

    @property
    def staying(self) -> list[Unit]:
        """Its effects, without those that a cue is fading out."""
        return [effect for effect in self.effects if effect.leaves == math.inf]

    def units(self, listed: bool = False) -> Iterator[Unit]:
        """The shaders that are in play; with `listed`, the rest of the scene list after them."""
        launched = [unit for each in self.launches for unit in (each.scene, each.transition)]
        rest = self.scenes if listed else []
        for unit in (*launched, *self.effects, self.mask, self.transition, *rest):
            if isinstance(unit, Unit):
                yield unit
                yield from (feed for feed in unit.inputs.values() if isinstance(feed, Unit))


class Target(NamedTuple):
    """One number that a route moves."""

    key: str
    component: int
    low: float
    high: float


@dataclass
class Route:
    key: str
    to: str  # an address, with the layer's id
    targets: tuple[Target, ...] = ()  # what that address means now; kept up by the board


@dataclass
class Modulator:
    key: str
    kind: str
    routes: list[Route] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.key.rpartition("/")[2]


@dataclass
class Show:
    layers: list[Layer] = field(default_factory=list)
    master: Layer = field(default_factory=lambda: Layer(MASTER))
    modulators: list[Modulator] = field(default_factory=list)
    # What is left out has its parameter's default. A trigger's value counts its firings.
    values: dict[str, Value] = field(default_factory=dict)
    # A layer's clock is under its key and runs on show time. Its shaders' clocks, `KEY/time` and
    # one under the key of each rate parameter, run on the layer's.
    clocks: dict[str, Clock] = field(default_factory=dict)
    glides: dict[str, Glide] = field(default_factory=dict)

    @property
    def chains(self) -> list[Layer]:
        return [*self.layers, self.master]

    def layer(self, key: str) -> Layer | None:
        return next((layer for layer in self.chains if layer.key == key), None)

    def units(self, listed: bool = False) -> Iterator[Unit]:
        return (unit for layer in self.chains for unit in layer.units(listed))

    def read(self, key: str, default: Value, now: float) -> Value:
        value = self.values.get(key, default)
        return self.glides[key].read(value, now) if key in self.glides else value

    def clock(self, key: str, rate: float) -> Clock:
        """A clock that was never changed has run at `rate` from the start."""
        return self.clocks.get(key) or Clock(0.0, rate, 0.0)

    def layer_time(self, layer_key: str, now: float) -> float:
        speed = self.values.get(f"{layer_key}/speed", 1.0)
        return self.clock(layer_key, speed if isinstance(speed, float) else 1.0).read(now)

    def forget(self, *owner_keys: str) -> None:
        """Drops all that belonged to things that have left the show."""
        starts = tuple(f"{key}/" for key in owner_keys)
        for table in (self.values, self.clocks, self.glides) if starts else ():
            for key in [key for key in table if f"{key}/".startswith(starts)]:
                del table[key]

    def apply(self, changes: "Changes") -> None:
        self.values.update(changes.values)
        self.clocks.update(changes.clocks)
        for key in changes.values:
            self.glides.pop(key, None)
        self.glides.update(changes.glides)


class Changes(NamedTuple):
    """What moved in a show whose structure stayed the same."""

    values: dict[str, Value]
    clocks: dict[str, Clock]
    glides: dict[str, Glide]


@dataclass(frozen=True)
class Cue:
    """Neither it nor its look ever changes, so undo and threads share it without a copy."""

    number: int
    name: str
    look: Show
    whole: bool = True  # of every layer and the master, not of chosen layers
    fade: float = 0.0
    fade_beats: float = 0.0
    # The wiring that a hand-written cue speaks of, besides its values. None in an exact cue.
    named: frozenset[str] | None = None

    def sets(self, key: str) -> bool:
        """Whether a recall decides this part. If the look lacks it, it goes to its default."""
        if self.named is None:
            return self.whole or not key.startswith(MASTER)
        return key in self.named or key in self.look.values or not _WIRING.fullmatch(key)

    @cached_property
    def word(self) -> str:
        """No two cues have the same."""
        return slug(self.name).casefold()


def copied(part: T) -> T:
    """Far quicker than `copy.deepcopy`."""
    twin: T = pickle.loads(pickle.dumps(part))
    return twin


def slug(name: str) -> str:
    """`name` as one part of an OSC address."""
    return _NOT_IN_ADDRESSES.sub("-", name.strip())


def unused(wanted: str, taken: set[str]) -> str:
    """`wanted`, or the first of `wanted-2`, `wanted-3`... that is free in any letter case."""
    folded = {name.casefold() for name in taken}
    names = (wanted if count == 1 else f"{wanted}-{count}" for count in range(1, len(taken) + 2))
    return next(name for name in names if name.casefold() not in folded)
