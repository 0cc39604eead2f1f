"""Times a show's frames, and then each of its shaders."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from vitrail.render.frame import SILENCE
from vitrail.render.gpu import Gpu
from vitrail.render.grouping import Fusion
from vitrail.render.offline import Offline
from vitrail.render.targets import Size
from vitrail.render.timers import timers_for
from vitrail.show.model import MASTER
from vitrail.show.sound import Sound
from vitrail.target import Opened

_FPS = 60
# They pay for compiling, and for making targets.
_WARM_UP_FRAMES = 2
_FRAMES_BY_SHADER = 15


@dataclass
class ShaderTime:
    name: str
    role: str
    ms: float
    is_drawn: bool


@dataclass
class LayerTime:
    address: str
    name: str
    ms: float
    shaders: list[ShaderTime]


@dataclass
class Profile:
    gpu: str
    size: Size
    frames: int
    frame_ms: float  # the median
    mean_ms: float
    p99_ms: float
    max_ms: float
    fps: float
    passes: int
    layers: list[LayerTime]


def finished_ms(offline: Offline, now: float, sound: Sound = SILENCE) -> float:
    start = time.perf_counter()
    offline.draw(now, sound)
    offline.renderer.gpu.ctx.finish()
    return (time.perf_counter() - start) * 1000


def profile(
    gpu: Gpu, opened: Callable[[], Opened], size: Size, settings: Sequence[str], frames: int
) -> Profile:
    offline = Offline(gpu, opened(), size, settings)
    times = [finished_ms(offline, n / _FPS) for n in range(_WARM_UP_FRAMES + frames)]
    times = times[_WARM_UP_FRAMES:]
    assert offline.renderer.plan
    passes = len(offline.renderer.plan.draws)
    offline.release()
    stepwise = Offline(gpu, opened(), size, settings, Fusion.STEPS)
    layers = _by_layer(stepwise, frames)
    stepwise.release()
    median, p99, longest = np.percentile(times, (50, 99, 100)).round(3).tolist()
    mean = round(sum(times) / frames, 3)
    fps = round(1000 / mean, 1)
    return Profile(gpu.name, size, frames, median, mean, p99, longest, fps, passes, layers)


def _by_layer(offline: Offline, frames: int) -> list[LayerTime]:
    timers = timers_for(offline.renderer.gpu, late=0)
    samples: dict[str, list[float]] = defaultdict(list)
    for frame in range(_WARM_UP_FRAMES + min(frames, _FRAMES_BY_SHADER)):
        offline.renderer.gpu.ctx.finish()
        timers.start()
        offline.draw(frame / _FPS, after=timers.after_pass)
        timed, spent = timers.stop(), defaultdict[str, float](float)
        assert timed
        for draw, seconds in zip(timed.draws, timed.seconds, strict=True):
            if frame >= _WARM_UP_FRAMES and (unit := draw.planned.nodes[0].unit):
                spent[unit.key] += seconds * 1000
        for key, ms in spent.items():
            samples[key].append(ms)
    layers, shaders = [], offline.renderer.shaders
    for place, layer in enumerate(offline.board.show.chains, 1):
        rows = [
            ShaderTime(
                unit.name,
                shaders[unit.path].role,
                round(float(np.median(samples.get(key, [0]))), 3),
                key in samples,
            )
            for key, unit in {unit.key: unit for unit in layer.units()}.items()
        ]
        address = MASTER if layer.key == MASTER else f"/layer/{place}"
        layers.append(LayerTime(address, layer.name, round(sum(x.ms for x in rows), 3), rows))
    return layers
