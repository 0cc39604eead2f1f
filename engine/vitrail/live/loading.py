"""The stage's side of warming: takes in programs between frames, a little at a time."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from vitrail.glsl.errors import explain
from vitrail.glsl.program import Source
from vitrail.glsl.shader import Sampler, Shader
from vitrail.live.messages import Load, Loaded, Warm
from vitrail.media.pictures import pixels_for
from vitrail.problem import Problem
from vitrail.render.frame import Renderer
from vitrail.render.grouping import Fusion
from vitrail.render.plan import single_step_trials
from vitrail.render.programs import CompileError, Trial

# What is drawn must stay the same for this long before it is worth a fused program.
_SETTLED_S = 0.3
# This many in a row show that the probe's work does not reach this process.
_SLOW_LOADS = 2


@dataclass
class _Arriving:
    load: Load
    trials: list[Trial]
    pictures: "dict[Sampler, Future[Any]]"


class Loader:
    def __init__(self, renderer: Renderer, send: Callable[[object], None]) -> None:
        self._renderer, self._gpu, self._send = renderer, renderer.gpu, send
        self.shaders: dict[str, Shader] = {}
        self._arriving: dict[str, _Arriving] = {}
        self._fused: list[Trial] = []
        self._steps: list[Trial] = []
        self._decoder = ThreadPoolExecutor(1)
        self._shape: object = None
        self._settles = 0.0
        self._to_plan: list[tuple[Fusion, float | None]] = []
        self._wanted: dict[Source, Trial] = {}
        self._slow_loads = 0

    def take(self, load: Load) -> None:
        samplers = {each for step in load.shader.passes for each in step.samplers}
        pictures = {
            each: self._decoder.submit(pixels_for, each)
            for each in samplers
            if each.source in ("picture", "image")
        }
        self._arriving[load.path] = _Arriving(load, list(load.trials), pictures)

    def take_warmed(self, warm: Warm) -> None:
        (self._steps if warm.lasting else self._fused).extend(warm.trials)

    def drop(self, paths: list[str]) -> None:
        for path in paths:
            self.shaders.pop(path, None)
            self._arriving.pop(path, None)

    def desk_joined(self) -> None:
        self._shape = None
        trials = single_step_trials(self._renderer.size)
        self._gpu.programs.lasting |= {trial.source for trial in trials}
        self._send(Warm(trials, lasting=True))

    def held(self) -> list[Shader]:
        return [*self.shaders.values(), *(each.load.shader for each in self._arriving.values())]

    def in_play_is_arriving(self) -> bool:
        return any(unit.path in self._arriving for unit in self._renderer.signals.show.units())

    def step(self, period_s: float, is_strained: bool) -> bool:
        """Loads at most one program or picture. True if a shader that is in play has changed."""
        if self._arriving:
            show = self._renderer.signals.show
            in_play = {unit.path for unit in show.units()}
            for path in sorted(self._arriving, key=lambda path: path not in in_play):
                load, pictures = self._arriving[path].load, self._arriving[path].pictures
                is_rolled = self._renderer.players.is_ready(show, path, load.shader)
                if is_rolled and all(each.done() for each in pictures.values()):
                    return self._advance(self._arriving[path]) and path in in_play
        # On a driver with no cache a fused program costs frames, so it must be needed.
        elif self._fused and (is_strained or self._slow_loads < _SLOW_LOADS):
            started = time.perf_counter()
            self._try(self._fused.pop(0))
            is_slow = time.perf_counter() - started > 2 * period_s
            self._slow_loads = self._slow_loads + 1 if is_slow else 0
            self._renderer.replan()
        elif self._steps:
            self._try(self._steps.pop())
        return False

    def ask_for_fused(self, now: float) -> None:
        """Once the picture's structure is at rest, has the probe try the programs that suit it."""
        renderer = self._renderer
        shape = (renderer.signals, renderer.signals.shape(), set(renderer.scales))
        if shape != self._shape:
            self._shape, self._settles, self._wanted = shape, now + _SETTLED_S, {}
            is_fading = any(layer.launches[1:] for layer in renderer.signals.show.layers)
            best = Fusion.MIXER if is_fading else Fusion.WHOLE
            self._to_plan = [(level, None) for level in list(Fusion)[best : Fusion.STEPS]]
            # The crossfader is the likeliest thing to move next.
            self._to_plan += [(best, place) for place in (0.5, 0.0, 1.0)]
        elif self._to_plan and now > self._settles:
            # One a frame, since planning takes milliseconds.
            self._wanted |= {x.source: x for x in renderer.trials(*self._to_plan.pop(0))}
            if not self._to_plan:
                self._ask(self._wanted)

    def _ask(self, trials: dict[Source, Trial]) -> None:
        self._fused = [trial for trial in self._fused if trial.source in trials]
        coming = {trial.source for trial in self._fused}
        new = [x for x in trials if not self._gpu.programs.has(x) and x not in coming]
        self._send(Warm([trials[source] for source in new]))

    def _try(self, trial: Trial) -> None:
        # A failure is cached, and smaller programs go on standing in.
        with suppress(CompileError):
            self._gpu.programs.try_out(trial)

    def _advance(self, arriving: _Arriving) -> bool:
        load, problem = arriving.load, None
        try:
            if arriving.pictures:
                sampler, pixels = arriving.pictures.popitem()
                self._gpu.images.put(sampler, pixels.result())
            elif arriving.trials:
                self._gpu.programs.try_out(arriving.trials.pop())
        except CompileError as error:
            problem = explain(str(error), load.shader)
        except Problem as error:
            problem = error
        if not problem and (arriving.pictures or arriving.trials):
            return False
        del self._arriving[load.path]
        if not problem:
            self.shaders[load.path] = load.shader
        self._send(Loaded(load.path, load.serial, problem))
        return not problem
