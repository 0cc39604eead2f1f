"""Keeps frames on time by drawing the costliest shaders, and then the canvas, smaller."""

import math
from collections import deque
from collections.abc import Hashable
from statistics import median_low
from typing import NamedTuple

from vitrail.render import costs, scaling
from vitrail.render.frame import Renderer
from vitrail.render.graph import Graph, Node
from vitrail.render.grouping import readers_of
from vitrail.render.plan import Draw
from vitrail.render.scaling import Scales
from vitrail.render.targets import Size
from vitrail.render.timers import Timed, is_software, timers_for
from vitrail.show.model import MASTER

# Parts of the budget: frames past the first are too long, and new scales aim at the second.
_LIMIT, _AIM = 0.88, 0.7
# Where the time goes on something other than passes, a ruined picture would not win it back.
_LEAST_ROOM = 0.2
# Single long frames, this many in this time, lower both marks by a step, down to a floor.
_STRAYS, _STRAYS_S, _CAUTION_STEP, _MOST_CAUTION = 3, 4.0, 0.88, 0.65
# How long there must be room before scales rise. It doubles when a rise had to be taken back.
_PATIENCE_S, _MOST_PATIENCE_S, _REGRET_S = 1.0, 64.0, 8.0
_WORTH_RISING = 0.1
_FRAMES, _LOOK_S, _MAX_SHAPES = 5, 0.25, 32


class LayerCost(NamedTuple):
    ms: float
    scale: float  # of its smallest shader, as a part of the canvas


class Report(NamedTuple):
    canvas_scale: float
    layers: dict[str, LayerCost]  # by key, the master too; a hidden layer is left out


class Governor:
    """Owns the renderer's size and scales. Its calls go around each `Renderer.draw`."""

    def __init__(self, renderer: Renderer, budget_s: float) -> None:
        self.budget_s = budget_s
        self.scales = Scales()
        self._renderer, self._full = renderer, renderer.size
        self._timers = timers_for(renderer.gpu)
        self._costs = costs.Costs(
            costs.SOFTWARE_S if is_software(renderer.gpu) else costs.HARDWARE_S
        )
        self.known_costs = self._costs.known  # seconds for a megapixel, by path
        self._shapes: dict[bytes, list[Node]] = {}
        self._seen: Hashable = None
        self._nodes: list[Node] = []
        self._in_flight: deque[tuple[Hashable, float, float]] = deque()
        self._frames_s: deque[float] = deque(maxlen=_FRAMES)
        self._others_s: deque[float] = deque([0.0], maxlen=3 * _FRAMES)
        self._strays: deque[float] = deque(maxlen=_STRAYS)
        self._caution, self._patience_s = 1.0, _PATIENCE_S
        self._now = self._changes = 0.0
        self._looked_s = self._rose_s = self._troubled_s = -math.inf
        self._room_since_s = math.inf
        renderer.foresee = self._foresee

    def set_size(self, size: Size) -> None:
        self._renderer.resize(size)
        self._full, self._seen = size, None
        self._use(self.scales)

    def before_frame(self, now: float) -> None:
        self._now = now
        self._timers.start()

    def after_pass(self, draw: Draw) -> None:
        self._timers.after_pass(draw)

    def after_frame(self, now: float, busy_s: float) -> None:
        """`busy_s` is the whole frame's time, without any wait for the screen."""
        width, height = self._renderer.size
        self._in_flight.append((self._changes, width * height / 1e6, busy_s))
        if timed := self._timers.stop():
            changes, megapixels, busy_s = self._in_flight.popleft()
            self._costs.learn(timed, megapixels)
            if changes == self._changes and self._nodes:
                self._judge(now, timed, busy_s)

    def report(self) -> Report:
        layers: dict[str, LayerCost] = {}
        spent_s = self._costs.spent_s
        for layer in self._renderer.signals.show.chains:
            if keys := {unit.key for unit in layer.units()} & spent_s.keys():
                scale = min(self.scales.units.get(key, 1.0) for key in keys)
                layers[layer.key] = LayerCost(sum(spent_s[key] for key in keys) * 1000, scale)
        return Report(self.scales.canvas, layers)

    def _foresee(self) -> None:
        """Called when the frame's values are known, and nothing is drawn yet."""
        signals, shaders = self._renderer.signals, self._renderer.shaders
        seen = (signals, signals.shape())
        if seen == self._seen:
            return
        if not isinstance(self._seen, tuple) or signals is not self._seen[0]:
            self._shapes.clear()
            self._costs.keep(unit.key for unit in signals.show.units(listed=True))
        if len(self._shapes) >= _MAX_SHAPES:
            self._shapes.clear()
        if seen[1] not in self._shapes:
            is_still = any(signals.is_on(f"{MASTER}/{name}") for name in ("blackout", "freeze"))
            graph = Graph(signals, shaders, {})
            self._shapes[seen[1]] = [] if is_still else list(readers_of(graph.picture()))
        self._seen, self._nodes = seen, self._shapes[seen[1]]
        if self._nodes:
            load = self._costs.load_of(self._nodes)
            if self._seconds(load, self.scales) > self._room_s(_LIMIT):
                self._lower(load)
            elif self._factors(self.scales) != self._renderer.scales:
                self._use(self.scales)

    def _judge(self, now: float, timed: Timed, busy_s: float) -> None:
        passes_s = sum(timed.seconds)
        frame_s, frames_s = max(busy_s, passes_s), self._frames_s
        frames_s.append(frame_s)
        self._others_s.append(frame_s - passes_s)
        # The first frame at new scales pays for new targets, and one slow frame is not a trend.
        if len(frames_s) < (3 if min(frames_s) > self.budget_s else _FRAMES):
            return
        is_long = median_low(frames_s) > self.budget_s * _LIMIT * self._caution
        if frame_s > self.budget_s and not is_long:
            self._strays.append(now)
            if len(self._strays) == _STRAYS and now - self._strays[0] < _STRAYS_S:
                self._strays.clear()
                self._caution = max(self._caution * _CAUTION_STEP, _MOST_CAUTION)
                self._troubled_s = now
        if now < self._looked_s + _LOOK_S and not (is_long and self._looked_s < self._troubled_s):
            return
        self._looked_s = now
        if is_long:
            self._lower(self._costs.load_of(self._nodes))
        elif self.scales != Scales():
            self._consider_rising(now)
        if now > self._troubled_s + max(self._patience_s, _REGRET_S) * 2:
            self._caution = min(self._caution / _CAUTION_STEP, 1.0)
            self._patience_s = max(self._patience_s / 2, _PATIENCE_S)
            self._troubled_s = now

    def _lower(self, load: costs.Load) -> None:
        self._room_since_s = math.inf
        scales = scaling.fitted(load, self._megapixels, self._room_s(_AIM), self.scales)
        if self._seconds(load, scales) < self._seconds(load, self.scales):
            if self._now < self._rose_s + _REGRET_S:
                self._patience_s = min(self._patience_s * 2, _MOST_PATIENCE_S)
            self._rose_s, self._troubled_s = -math.inf, self._now
            self._use(scales)

    def _consider_rising(self, now: float) -> None:
        load = self._costs.load_of(self._nodes)
        scales = scaling.fitted(load, self._megapixels, self._room_s(_AIM))
        gain = scaling.sharpness(load, scales) - scaling.sharpness(load, self.scales)
        if gain < _WORTH_RISING and scales != Scales():
            self._room_since_s = math.inf
        elif now >= self._room_since_s + self._patience_s:
            self._rose_s, self._room_since_s = now, math.inf
            self._use(scales)
        else:
            self._room_since_s = min(self._room_since_s, now)

    def _use(self, scales: Scales) -> None:
        renderer, size = self._renderer, scaling.canvas_size(self._full, scales.canvas)
        self.scales, self._changes = scales, self._changes + 1
        self._frames_s.clear()
        self._looked_s = -math.inf
        if size != renderer.size:
            renderer.resize(size)
        renderer.scales = self._factors(scales)
        renderer.replan()

    def _factors(self, scales: Scales) -> dict[str, float]:
        """The renderer's scales: these, and what undoes the canvas's for data in pixels."""
        back = self._full[0] / self._renderer.size[0]
        fixed = (x.unit.key for x in self._nodes if x.unit and costs.keeps_size(x) and back != 1)
        return {**scales.units, **dict.fromkeys(fixed, back)}

    @property
    def _megapixels(self) -> float:
        return self._full[0] * self._full[1] / 1e6

    def _room_s(self, part: float) -> float:
        """The time left for passes."""
        room_s = self.budget_s * part * self._caution - median_low(self._others_s)
        return max(room_s, self.budget_s * _LEAST_ROOM * part / _AIM)

    def _seconds(self, load: costs.Load, scales: Scales) -> float:
        return costs.seconds_for(load, self._megapixels, scales.canvas, scales.units)
