"""The process that draws a shader before the stage does. If it crashes or hangs, only it is lost;
if not, the driver's cache spares the stage most of the compiling."""

import io
import os
import pickle
import time
from contextlib import suppress
from pathlib import Path

from PIL import Image

from vitrail.bundled import digest
from vitrail.glsl.fuse import alone
from vitrail.glsl.shader import Shader
from vitrail.glsl.sources import NoShader
from vitrail.live.child import Lifeline
from vitrail.live.kept import cached, keep
from vitrail.live.messages import Entry, Size, Tried, Try, Warm
from vitrail.problem import Problem
from vitrail.render.gpu import Gpu, headless
from vitrail.render.grouping import Fusion
from vitrail.render.offline import Offline
from vitrail.render.plan import Draw
from vitrail.render.programs import CompileError, Trial
from vitrail.show.library import Library, stem
from vitrail.target import library_for, open_shader

_FIRST_SIZE = (96, 54)
_THUMBNAIL = (240, 135)
# A frame shorter than this is mostly overhead, and says little about a larger picture.
_MEASURABLE_S = 0.003
# The governor can go down to a sixteenth of the pixels. Past this, even that would stop the show.
MAX_FRAME_S = 8.0


def main(lifeline: Lifeline, niceness: int) -> None:
    if hasattr(os, "nice"):
        os.nice(niceness)
    gpu, library = headless(), library_for(Path(), own=False)
    while True:
        job = lifeline.pipe.recv()
        try:
            lifeline.pipe.send(_answer(gpu, library, job))
        except Problem as problem:
            lifeline.pipe.send(problem)
        if isinstance(job, Try):
            library.loaded.pop(job.path, None)
        gpu.trim([], [])


def _answer(gpu: Gpu, library: Library, job: Warm | Try | str) -> Warm | Tried | Entry:
    if isinstance(job, Warm):
        return job._replace(trials=[trial for trial in job.trials if _passes(gpu, trial)])
    if isinstance(job, str):
        try:
            shader = library.read(job)
        except NoShader:
            return Entry(stem(job), role="none")
        return Entry(stem(job), shader.role, shader.description, shader.categories)
    shader = library.loaded[job.path] = library.read(job.path)
    if not job.is_start:
        return _rehearse(gpu, library, job)
    terms = _terms(gpu, shader, job.canvas)
    # A torn or outdated entry can raise anything.
    with suppress(Exception):
        terms_then, trials, cost = pickle.loads(cached(job.path, ".tried").read_bytes())
        if terms and terms == terms_then:
            return Tried(shader, trials, cost, b"")
    tried = _rehearse(gpu, library, job)
    keep(job.path, ".tried", pickle.dumps((terms, tried.trials, tried.seconds_per_megapixel)))
    return tried


def _terms(gpu: Gpu, shader: Shader, canvas: Size) -> object:
    """All that a verdict depends on, or None if a file has just gone."""
    sources = [alone(step).source for step in shader.passes]
    with suppress(OSError):
        return (gpu.name, gpu.ctx.info["GL_VERSION"], canvas, sources, digest(shader.files))
    return None


def _rehearse(gpu: Gpu, library: Library, job: Try) -> Tried:
    opened = open_shader(library, Path(job.path).name, job.path)
    settings = ["/master/flash_guard=off"]
    if not job.thumbnail and library.load(job.path).role != "scene":
        settings.append("/layer/1/scene=gradient")  # the cheapest thing to try it on
    return _try(Offline(gpu, opened, _FIRST_SIZE, settings, Fusion.STEPS), job)


def _passes(gpu: Gpu, trial: Trial) -> bool:
    with suppress(CompileError):
        gpu.programs.try_out(trial)
        gpu.ctx.finish()
        return True
    return False


def _try(offline: Offline, job: Try) -> Tried:
    renderer, shader = offline.renderer, offline.board.library.load(job.path)
    try:
        offline.draw(2.0)
        cost = _cost(offline, job.path, job.canvas)
        if (frame_s := cost * job.canvas[0] * job.canvas[1] / 1e6) > MAX_FRAME_S:
            raise Problem(f"it is too slow to play here: {frame_s:.0f} s for one frame.", job.path)
        thumbnail = _thumbnail(offline) if job.thumbnail else b""
        renderer.resize(job.canvas)
        own = {alone(step).source for step in shader.passes}
        trials = {x.source: x for x in renderer.trials(Fusion.STEPS) if x.source in own}
        passed = [trial for trial in trials.values() if _passes(renderer.gpu, trial)]
        return Tried(shader, passed, cost, thumbnail)
    finally:
        offline.release()


def _cost(offline: Offline, path: str, canvas: Size) -> float:
    """Seconds per megapixel, of this shader's passes alone."""
    ctx, size = offline.renderer.gpu.ctx, _FIRST_SIZE
    spans: list[float] = []
    mark = 0.0

    def note(draw: Draw) -> None:
        nonlocal mark
        ctx.finish()
        if any(node.unit and node.unit.path == path for node in draw.planned.nodes):
            spans[-1] += time.perf_counter() - mark
        mark = time.perf_counter()

    while True:
        spans.clear()
        frames_s = []
        for _ in range(2):
            ctx.finish()
            spans.append(0.0)
            started = mark = time.perf_counter()
            offline.draw(offline.now + 1 / 60, after=note)
            frames_s.append(mark - started)
        if min(frames_s) > _MEASURABLE_S or size[0] * size[1] * 4 > canvas[0] * canvas[1]:
            return min(spans) / (size[0] * size[1] / 1e6)
        size = (size[0] * 2 + 1, size[1] * 2 + 1)
        offline.renderer.resize(size)


def _thumbnail(offline: Offline) -> bytes:
    offline.renderer.resize(_THUMBNAIL)
    # A few frames, for feedback to build up.
    for _ in range(4):
        offline.draw(offline.now + 1 / 20)
    jpeg = io.BytesIO()
    Image.fromarray(offline.renderer.read()).save(jpeg, "JPEG", quality=80)
    return jpeg.getvalue()
