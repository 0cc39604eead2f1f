"""Draws one shader on test cards, through the same frame function as a show."""

import statistics
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vitrail.check.report import Report
from vitrail.glsl.fuse import alone
from vitrail.glsl.shader import Buffer, Pass, Sampler, Shader
from vitrail.render.gpu import Gpu
from vitrail.render.grouping import Fusion
from vitrail.render.offline import Offline
from vitrail.render.plan import Draw
from vitrail.render.targets import Size
from vitrail.show.library import Library
from vitrail.show.reading import Document
from vitrail.show.sound import Sound
from vitrail.target import Opened, showing

# Some frames in a row, so that feedback builds up, and then later moments, past any fade-in.
TIMES_S = (0.0, 1 / 60, 2 / 60, 1.3, 4.7, 11.9)
# After this much drawing, a slow shader skips ahead to the last of them.
_PATIENCE_S = 3.0
_BLACK_LEVEL = 2
_RAW = Buffer("vt_raw", depth="f32")


def staged(
    gpu: Gpu, shader: Shader, size: Size, fusion: Fusion = Fusion.STEPS, *settings: str
) -> Offline:
    """A scene alone, an effect on the first card, or a transition part of the way to the second."""
    cards = [card(size, variant) for variant in range(2)]
    library = Library(shader.path.parent, [], {})
    library.loaded |= {str(each.path): each for each in (*cards, shader)}
    samples = (("scene", str(each.path)) for each in cards)
    show = showing(shader.role, shader.role, str(shader.path), samples)
    show.values |= {"/master/flash_guard": False, "/master/crossfader": 0.4}
    return Offline(gpu, Opened(Document(show), library), size, settings, fusion)


def check_shader(gpu: Gpu, shader: Shader, size: Size, report: Report) -> None:
    report.kind, report.format, report.notices = shader.role, shader.format, list(shader.notices)
    shader = _unclamped(shader)
    offline, last = staged(gpu, shader, size), alone(shader.passes[-1])
    own_s, started, coloured = 0.0, 0.0, False

    def after(draw: Draw) -> None:
        nonlocal own_s, started, coloured
        gpu.ctx.finish()
        if any(node.shader is shader for node in draw.planned.nodes):
            own_s += time.perf_counter() - started
            if draw.target.format.dtype == "f4" and draw.planned.recipe == last:
                raw = np.frombuffer((draw.replaces or draw.target).texture.read(), np.float32)
                report.nan = max(report.nan, float(np.isnan(raw).reshape(-1, 4).any(1).mean()))
                coloured |= bool((raw.reshape(-1, 4)[:, :3] > 0.1).any())
        started = time.perf_counter()

    def frame(now: float) -> float:
        nonlocal own_s, started
        own_s, started = 0.0, time.perf_counter()
        offline.draw(now, music(now), after)
        return own_s

    watch(offline, frame, report)
    if report.black and coloured and shader.format == "isf" and shader.role == "scene":
        report.notices.append('It has colour, but no alpha. "OPAQUE": true in its JSON shows it.')


def watch(offline: Offline, frame: Callable[[float], float], report: Report) -> None:
    """Draws with `frame`, which gives the seconds that count as cost, and judges the pictures."""
    costs: list[float] = []
    pictures: list[NDArray[np.uint8]] = []
    try:
        for now in TIMES_S:
            if sum(costs[1:]) < _PATIENCE_S or now == TIMES_S[-1]:
                costs.append(frame(now))
                pictures.append(offline.renderer.read())
    finally:
        offline.release()
    lit = [picture for picture in pictures if picture.max() > _BLACK_LEVEL]
    report.black = not lit
    report.picture = (lit or pictures)[-1]
    # The first frame pays for compiling.
    report.frame_ms = round(statistics.median(costs[1:]) * 1000, 3)


def music(now: float) -> Sound:
    """Something for shaders that listen, which silence would leave black."""
    silence = Sound()
    turns = np.linspace(0, 1, silence.wave.shape[1], dtype=np.float32)
    bins = np.linspace(0, 1, silence.fft.shape[1], dtype=np.float32)
    wave = 0.5 + 0.25 * np.sin(25 * turns + now) + 0.1 * np.sin(140 * turns)
    fft = 0.8 * (1 - bins) ** 2 * (0.7 + 0.3 * np.cos(60 * bins + now))
    toy = np.stack([fft, wave[: len(fft)]]) * 255
    rows = (np.stack([each, each]).astype(np.float32) for each in (wave, fft))
    return Sound((0.6, 0.7, 0.5, 0.3, 0.5), next(rows), next(rows), toy.astype(np.uint8))


def card(size: Size, variant: int) -> Shader:
    name = f"card {size[0]} {size[1]} {variant}"
    picture = Sampler("card", "picture", name)
    step = Pass("void main() { vt_color = texture(card, vt_uv); }", samplers=(picture,))
    return Shader(Path(name), "card", "scene", (step,), opaque=True)


def _unclamped(shader: Shader) -> Shader:
    """The same shader, drawing into floats first, where a NaN can still be seen."""
    *others, last = shader.passes
    if last.target or last.points:
        return shader
    passes = (*others, replace(last, target=_RAW.name))
    return replace(shader, passes=passes, buffers=(*shader.buffers, _RAW), inline=None)
