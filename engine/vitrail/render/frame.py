"""The frame function: a show and a time go in, and the canvas holds the picture."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from vitrail.glsl.fuse import Recipe
from vitrail.glsl.program import Source
from vitrail.glsl.shader import Shader
from vitrail.problem import Problem
from vitrail.render.gpu import Gpu
from vitrail.render.graph import Graph, Node, output
from vitrail.render.grouping import Fusion
from vitrail.render.plan import Draw, Plan, trials_of
from vitrail.render.planning import Planner, Sheet
from vitrail.render.players import Players
from vitrail.render.programs import CompileError, Trial
from vitrail.render.signals import Signals
from vitrail.render.targets import BYTES, Format, Size, Target, Targets
from vitrail.show.model import MASTER, Changes, Show
from vitrail.show.modulation import Places
from vitrail.show.sound import Sound

SILENCE = Sound()
# What `render` and the tests tell shaders, so that the same input gives the same output.
FIXED_DATE = datetime(2027, 1, 1, 12)
_MAX_PLANS = 16
_CANVAS, _HELD = ("canvas",), ("held",)


@dataclass
class _Ready:
    plan: Plan
    keys: set[str]  # of the shaders that it draws
    units: Places  # the rows of their clocks
    sized_by: Places
    sizes: bytes


class Renderer:
    """With `patient`, it compiles whatever is best as it goes. Without, it draws fused programs
    only once they are in `gpu.programs`, and smaller ones meanwhile."""

    def __init__(
        self, gpu: Gpu, size: Size, fusion: Fusion = Fusion.WHOLE, patient: bool = True
    ) -> None:
        self.gpu, self.fusion, self._patient = gpu, fusion, patient
        self.shaders: Mapping[str, Shader] = {}
        self.scales: Mapping[str, float] = {}
        self.signals = Signals(Show(), {}, None)
        self.players = Players(gpu.ctx, patient)
        self.plan: Plan | None = None  # of the last frame
        # Sees each change of plan before it is drawn. True if it has changed `scales` or the size.
        self.foresee: Callable[[Plan], bool] = lambda plan: False
        self._is_loaded = False
        self._targets = Targets(gpu.ctx)
        self._uniforms = gpu.ctx.buffer(reserve=16, dynamic=True)
        self._plans: dict[Hashable, _Ready] = {}
        self._current: _Ready | None = None
        self._is_held = False
        self.resize(size)

    @property
    def canvas(self) -> Target:
        return self._targets.get(_CANVAS, Format(self.size, BYTES), cleared=True)

    def resize(self, size: Size) -> None:
        if max(size) > self.gpu.max_side:
            raise Problem(f"this GPU draws at most {self.gpu.max_side} pixels a side.")
        self.size = size
        self._targets.release({_CANVAS}.intersection(self._targets.keys()))
        self.replan()

    def load(self, show: Show, shaders: Mapping[str, Shader]) -> None:
        """Takes a new structure. Clocks and buffers follow their keys."""
        self.shaders = shaders
        self.signals = Signals(show, shaders, self.signals if self._is_loaded else None)
        self._is_loaded = True
        self.players.load(show, shaders)
        self.replan()

    def apply(self, changes: Changes) -> None:
        self.signals.apply(changes)

    def replan(self) -> None:
        """To be called when programs have arrived or `scales` has changed."""
        self._plans.clear()

    def draw(
        self,
        now: float,
        sound: Sound = SILENCE,
        date: datetime = FIXED_DATE,
        after: Callable[[Draw], None] | None = None,
    ) -> None:
        signals = self.signals
        signals.advance(now, sound, date)
        self.players.advance(signals, self.size, now)
        if not signals.is_on(f"{MASTER}/freeze"):
            self._is_held = False
        elif not self._is_held:
            self._targets.release({_HELD}.intersection(self._targets.keys()))
            self.replan()
            self._run("hold", sound, after)
            self._is_held = True
        self._run("held" if self._is_held else "live", sound, after)

    def read(self) -> NDArray[np.uint8]:
        """The canvas as RGB, top row first."""
        pixels = np.frombuffer(self.canvas.framebuffer.read(components=4), np.uint8)
        return pixels.reshape(self.size[1], self.size[0], 4)[::-1, :, :3]

    def trials(self, fusion: Fusion, crossfader: float | None = None) -> list[Trial]:
        """The programs that the last frame would use at that fusion, if all were ready, with no
        blackout, and perhaps with the crossfader elsewhere."""
        signals, real = self.signals, self.signals.numbers
        signals.numbers = real.copy()
        signals.numbers[signals.slots[f"{MASTER}/blackout"]] = 0
        if crossfader is not None:
            signals.numbers[signals.slots[f"{MASTER}/crossfader"]] = crossfader
        try:
            planner = self._planned("live", fusion, lambda recipe: True)
            return trials_of(self.gpu, planner.passes, signals.numbers)
        finally:
            signals.numbers = real

    def sources(self) -> set[Source]:
        return {x.planned.recipe.source for each in self._plans.values() for x in each.plan.draws}

    def tidy(self) -> None:
        """Releases targets that nothing needs. For a quiet moment between frames."""
        units = {unit.key for unit in self.signals.show.units()}
        self._plans = {key: each for key, each in self._plans.items() if each is self._current}
        keep: set[Hashable] = {_CANVAS, _HELD if self._is_held else None}
        keep |= self._current.plan.target_keys if self._current else set()
        self._targets.release(
            key
            for key in self._targets.keys()  # noqa: SIM118
            if key not in keep and not (isinstance(key, tuple) and key[0] in units)
        )
        if self._current and self._plans:
            self.signals.clocks.rebase(self._current.units)

    def release(self) -> None:
        self._targets.release(self._targets.keys())
        self._uniforms.release()
        self.players.release()

    def _ready_for(self, part: str) -> _Ready:
        signals = self.signals
        key = (part, signals.shape())
        ready = self._plans.get(key)
        if ready is None or signals.numbers[ready.sized_by].tobytes() != ready.sizes:
            if len(self._plans) >= _MAX_PLANS:
                self._plans.clear()
            ready = self._plans[key] = self._prepare(part)
        return ready

    def _run(self, part: str, sound: Sound, after: Callable[[Draw], None] | None) -> None:
        signals, ready = self.signals, self._ready_for(part)
        while part == "live" and ready is not self._current and self.foresee(ready.plan):
            ready = self._ready_for(part)
        if ready is not self._current:
            self._current, self.plan = ready, ready.plan
            ready.plan.fit_buffers()
            if len(self._targets.keys()) > len(ready.plan.target_keys) + 32:
                self.tidy()
        self.players.upload(signals.show, ready.keys)
        for sampler in ready.plan.sounds:
            self.gpu.images.hear(sampler, sound)
        data = ready.plan.blocks.gather(signals.numbers)
        self._uniforms.orphan(len(data))
        self._uniforms.write(data)
        ready.plan.run(self._uniforms, after)
        signals.clocks.count_frame(ready.units)

    def _prepare(self, part: str) -> _Ready:
        planner = self._planned(part, self.fusion, self._is_ready)
        rows = self.signals.clocks.unit_rows
        keys = {x.unit.key for each in planner.passes for x in each.nodes if x.unit}
        sized_by = np.array(list(planner.sized_by), np.intp)
        return _Ready(
            Plan(self.gpu, self._targets, planner.passes),
            keys,
            np.array([rows[key] for key in keys], np.intp),
            sized_by,
            self.signals.numbers[sized_by].tobytes(),
        )

    def _planned(self, part: str, fusion: Fusion, is_ready: Callable[[Recipe], bool]) -> Planner:
        signals, given = self.signals, {}
        if part != "hold" and signals.is_on(f"{MASTER}/blackout"):
            root = Node("black")
        elif part == "held":
            held = Node("fetch")
            given[held] = Sheet(self._targets.get(_HELD, Format(self.size, BYTES)).format, _HELD)
            root = output(Node("read", (held,), "scaled"), signals)
        else:
            root = Graph(signals, self.shaders, self.scales, not self.gpu.is_software).picture()
            # The freeze holds the picture from before the brightness, over black.
            root = output(root, signals) if part == "live" else Node("output", (root,))
        into = Sheet(Format(self.size, BYTES), _HELD if part == "hold" else _CANVAS)
        images = self.gpu.images
        planner = Planner(
            signals,
            self.size,
            is_ready,
            lambda x: images.get(x).format.size,
            self.players.image,
            fusion,
        )
        planner.plan(root, into, given)
        return planner

    def _is_ready(self, recipe: Recipe) -> bool:
        if self._patient:
            try:
                self.gpu.programs.get(recipe)
            except CompileError:
                return False
        return self.gpu.programs.has(recipe.source)
