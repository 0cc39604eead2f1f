"""Keeps frames on time by drawing the costliest shaders, and then the canvas, smaller."""

import math
from collections import deque
from statistics import median_low
from typing import NamedTuple

from vitrail.render import costs, scaling
from vitrail.render.frame import Renderer
from vitrail.render.plan import Draw, Plan
from vitrail.render.scaling import FULL, Scales
from vitrail.render.targets import Size
from vitrail.render.timers import Timers, timers_for

# Parts of the budget: frames past the first are too long, and new scales aim at the second.
_LIMIT, _AIM = 0.88, 0.76
# Where the time goes on something other than passes, a ruined picture would not win it back.
_LEAST_ROOM = 0.2
# Single long frames, this many in this time, lower both marks by a step, down to a floor.
_STRAYS, _STRAYS_S, _CAUTION_STEP, _MOST_CAUTION = 3, 4.0, 0.93, 0.75
# How long there must be room before scales rise. It doubles when a rise is taken back soon, and
# halves again after a calm.
_PATIENCE_S, _MOST_PATIENCE_S, _REGRET_S, _CALM_S = 0.75, 48.0, 3.0, 12.0
_WORTH_RISING = 0.1
_FRAMES, _LOOK_S = 5, 0.25


class LayerCost(NamedTuple):
    ms: float
    scale: float  # of its smallest shader, as a part of the canvas


class Report(NamedTuple):
    canvas_scale: float
    layers: dict[str, LayerCost]  # by key, the master too; a hidden layer is left out


class _Frame(NamedTuple):
    """One that waits for its timers."""

    scales: Scales
    megapixels: float
    busy_s: float


class Governor:
    """Owns the renderer's size and scales. Its calls go around each `Renderer.draw`."""

    def __init__(self, renderer: Renderer, budget_s: float, timers: Timers | None = None) -> None:
        self.budget_s = budget_s
        self.scales = FULL
        self._renderer, self._full = renderer, renderer.size
        self._timers = timers or timers_for(renderer.gpu)
        is_slow = renderer.gpu.is_software
        self._costs = costs.Costs(costs.SOFTWARE_COPY_S if is_slow else costs.HARDWARE_COPY_S)
        self.known_costs = self._costs.known  # seconds for a megapixel, by path
        self._plan: Plan | None = None
        self._signals = renderer.signals
        self._in_flight: deque[_Frame] = deque()
        self._frames_s: deque[float] = deque(maxlen=_FRAMES)
        self._others_s: deque[float] = deque([0.0], maxlen=_FRAMES)
        self._strays: deque[float] = deque(maxlen=_STRAYS)
        self._caution, self._patience_s = 1.0, _PATIENCE_S
        self._now = 0.0
        self._looked_s = self._rose_s = self._troubled_s = -math.inf
        self._room_since_s = math.inf
        self._is_new_look = False  # since the last rise
        renderer.foresee = self._foresee

    def set_size(self, size: Size) -> None:
        self._renderer.resize(size)
        self._full = size
        self._use(self.scales)

    def before_frame(self, now: float) -> None:
        self._now = now
        self._timers.start()

    def after_pass(self, draw: Draw) -> None:
        self._timers.after_pass(draw)

    def after_frame(self, now: float, busy_s: float) -> None:
        """`busy_s` is the whole frame's time, without any wait for the screen."""
        self._in_flight.append(_Frame(self.scales, math.prod(self._renderer.size) / 1e6, busy_s))
        if not (timed := self._timers.stop()):
            return
        frame = self._in_flight.popleft()
        if not any(timed.seconds):  # some drivers answer every query with zero
            timed = self._costs.shared_out(timed.draws, frame.busy_s)
        passes_s = sum(timed.seconds)
        self._others_s.append(max(frame.busy_s - passes_s, 0))
        # A blackout or a freeze says nothing about the show behind it.
        if any(node.unit for draw in timed.draws for node in draw.planned.nodes):
            self._costs.learn(timed, frame.megapixels)
            if frame.scales is self.scales and self._renderer.plan is self._plan:
                self._judge(now, max(frame.busy_s, passes_s))
        else:
            self._costs.spent_s = {}

    def report(self) -> Report:
        layers: dict[str, LayerCost] = {}
        spent_s = self._costs.spent_s
        for layer in self._renderer.signals.show.chains:
            if keys := {unit.key for unit in layer.units()} & spent_s.keys():
                scale = min(self.scales.units.get(key, 1.0) for key in keys)
                layers[layer.key] = LayerCost(sum(spent_s[key] for key in keys) * 1000, scale)
        return Report(self.scales.canvas, layers)

    def _foresee(self, plan: Plan) -> bool:
        """Sees each change of plan before it is drawn. True if it must be planned again."""
        self._plan, renderer = plan, self._renderer
        if renderer.signals is not self._signals:
            self._signals, self._is_new_look = renderer.signals, True
            self._costs.keep(unit.key for unit in renderer.signals.show.units(listed=True))
            if self._factors() != renderer.scales:
                self._use(self.scales)
                return True
        load = self._load()
        is_long = load.seconds(self.scales.canvas, self.scales.units) > self._room_s(_LIMIT)
        if is_long and self._is_new_look:
            self._rose_s = -math.inf  # what a launch or a cue takes back was no mistake
        return is_long and self._lower(load)

    def _judge(self, now: float, frame_s: float) -> None:
        frames_s, limit_s = self._frames_s, self.budget_s * _LIMIT * self._caution
        frames_s.append(frame_s)
        # One slow frame is no trend, and the first at new scales pays for new targets.
        last_s = min(list(frames_s)[-2:]) if len(frames_s) > 2 else 0.0
        usual_s = median_low(frames_s) if len(frames_s) == _FRAMES else 0.0
        if last_s > self.budget_s or usual_s > limit_s:
            # Estimates follow a few frames behind, so they are held to what has just happened.
            load, scales = self._load(), self.scales
            expected_s = load.seconds(scales.canvas, scales.units) + median_low(self._others_s)
            if not self._lower(load, max(last_s, usual_s, expected_s) / expected_s):
                frames_s.clear()
        elif usual_s and frame_s > self.budget_s:
            self._strays.append(now)
            if len(self._strays) == _STRAYS and now - self._strays[0] < _STRAYS_S:
                self._strays.clear()
                self._caution = max(self._caution * _CAUTION_STEP, _MOST_CAUTION)
                self._troubled_s = now
        elif usual_s and now >= self._looked_s + _LOOK_S:
            self._looked_s = now
            if now > self._troubled_s + max(2 * self._patience_s, _CALM_S):
                self._caution = min(self._caution / _CAUTION_STEP, 1.0)
                self._patience_s = max(self._patience_s / 2, _PATIENCE_S)
                self._troubled_s = now
            if self.scales != FULL:
                self._consider_rising(now)

    def _lower(self, load: costs.Load, surprise: float = 1.0) -> bool:
        self._room_since_s = math.inf
        old = self.scales
        new = scaling.fitted(load, self._room_s(_AIM) / surprise, old, may_rise=False)
        if load.seconds(new.canvas, new.units) >= load.seconds(old.canvas, old.units):
            return False
        if self._now < self._rose_s + _REGRET_S:
            self._patience_s = min(self._patience_s * 2, _MOST_PATIENCE_S)
            self._rose_s, self._troubled_s = -math.inf, self._now
        self._use(new)
        return True

    def _consider_rising(self, now: float) -> None:
        load = self._load()
        scales = scaling.fitted(load, self._room_s(_AIM), self.scales)
        gain = scaling.sharpness(load, scales) - scaling.sharpness(load, self.scales)
        if gain < _WORTH_RISING and scales != FULL:
            # Room that came and went is no calm.
            self._troubled_s = now if self._room_since_s < now else self._troubled_s
            self._room_since_s = math.inf
        elif now >= self._room_since_s + self._patience_s:
            self._rose_s, self._room_since_s, self._is_new_look = now, math.inf, False
            self._use(scales)
        else:
            self._room_since_s = min(self._room_since_s, now)

    def _use(self, scales: Scales) -> None:
        renderer, size = self._renderer, scaling.canvas_size(self._full, scales.canvas)
        self.scales = scales
        self._frames_s.clear()
        if size != renderer.size:
            renderer.resize(size)
        renderer.scales = self._factors()
        renderer.replan()

    def _factors(self) -> dict[str, float]:
        """The renderer's scales: ours, and what undoes the canvas's for data in pixels."""
        renderer, factors = self._renderer, dict(self.scales.units)
        for unit in renderer.signals.show.units():
            if (shader := renderer.shaders.get(unit.path)) and costs.keeps_size(shader):
                factors[unit.key] = self._full[0] / renderer.size[0]
        return factors

    def _load(self) -> costs.Load:
        assert self._plan
        return self._costs.load_of(self._plan.draws, math.prod(self._full) / 1e6)

    def _room_s(self, part: float) -> float:
        """The time left for passes."""
        room_s = self.budget_s * part * self._caution - median_low(self._others_s)
        return max(room_s, self.budget_s * _LEAST_ROOM * part / _AIM)
