"""The process that draws. It holds a copy of the show, and can be rebuilt from the desk."""

import gc
import logging
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from vitrail.live import logs, messages
from vitrail.live.child import Lifeline
from vitrail.live.link import Link
from vitrail.live.loading import Loader
from vitrail.live.messages import Options, Size
from vitrail.live.pacing import Pacer
from vitrail.live.peeking import Peeker
from vitrail.param import Value
from vitrail.render.capture import Capture
from vitrail.render.flash_guard import FlashGuard
from vitrail.render.frame import SILENCE, Renderer
from vitrail.render.governor import Governor
from vitrail.render.gpu import Gpu, headless
from vitrail.render.plan import Draw
from vitrail.render.projection import Projector
from vitrail.render.targets import Image
from vitrail.show.model import MASTER, Changes, Show
from vitrail.show.sound import Sound

if TYPE_CHECKING:
    from vitrail.live.display.output import Output

log = logging.getLogger(__name__)

_HEADLESS_SIZE = (1280, 720)
_HANG_S = 1.7
# A show comes up whole, from black. Until then the stage loads without pause, but not for ever.
_STARTING_S = 20
_WAIT_FOR_WHOLE_S = 8
_REPORT_S = 0.25
_TIDY_S = 5
# Sound that is this old comes from a desk that has stopped.
_STALE_SOUND_S = 1


class Stage:
    def __init__(self, lifeline: Lifeline, options: Options, hangs: int) -> None:
        self._lifeline, self._options, self._link = lifeline, options, Link()
        # If it was only slow, each further try gets longer.
        self._hang_s = _HANG_S * 2 ** min(max(hangs - 2, 0), 4)
        self._unsent: list[messages.Log] = []
        logs.route_to(logs.Forward(lambda *x: self._unsent.append(messages.Log(*x))))
        self._output = None if options.headless else self._open_window()
        gpu = self._gpu = Gpu(self._output.ctx) if self._output else headless()
        self._size = options.size or options.window or _HEADLESS_SIZE
        renderer = self._renderer = Renderer(gpu, self._size, patient=False)
        self._pacer = Pacer(options.fps, gpu.is_software)
        self._governor = Governor(renderer, self._pacer.period_s)
        self._guard, self._projector = FlashGuard(gpu), Projector(gpu)
        self._loader = Loader(renderer, self._link.send)
        renderer.players.named = self._loader.shaders
        self._peeker = Peeker(gpu, self._loader.shaders, self._link.send)
        self._status: dict[str, Value] = {"/status/gpu": gpu.name}
        self._capture = Capture(gpu, self._status.__setitem__)
        self._show: Show | None = None
        self._epoch_s = self._wary_until = 0.0
        self._sound, self._sound_at = SILENCE, 0.0
        self._drawing: object = None
        self._due = {self._report: 0.0, self._tidy: 0.0, self._report_modulated: 0.0}
        self._is_starting, self._is_quitting = True, False
        self._begins = time.perf_counter() + _WAIT_FOR_WHOLE_S

    def run(self) -> None:
        gc.freeze()
        _spread_software_threads()
        try:
            if self._output:
                self._output.run(self._step)
            while not self._output and (wait_s := self._step()) is not None:
                time.sleep(wait_s)
        finally:
            self._capture.close()

    def _open_window(self) -> "Output | None":
        from vitrail.live.display.common import NoDisplay
        from vitrail.live.display.output import Output

        try:
            return Output(self._tell)
        except NoDisplay:
            log.warning("There is no display, so the show plays headless. The console shows it.")
            return None

    def _now(self) -> float:
        return time.perf_counter() - self._epoch_s

    def _tell(self, message: object) -> None:
        (self._lifeline.pipe if isinstance(message, messages.Quit) else self._link).send(message)

    def _step(self) -> float | None:
        """One frame, then what fits between frames. Returns how long to wait for the next."""
        pacer = self._pacer
        self._lifeline.alive_for(_STARTING_S if self._is_starting else self._patience_s())
        self._receive()
        if self._is_quitting:
            return None
        if self._show is None or (self._is_starting and not self._start()):
            return 0.002
        now = self._now()
        self._draw(now, self._show)
        self._load()
        self._loader.ask_for_fused(now)
        for chore, due in self._due.items():
            if time.perf_counter() >= due:
                self._due[chore] = time.perf_counter() + chore()
        if self._output and self._output.may_be_held:
            self._lifeline.alive_for(_STARTING_S)
        return pacer.wait_s(time.perf_counter())

    def _patience_s(self) -> float:
        return max(self._hang_s, 3 * self._pacer.longest_s) + self._pacer.period_s

    def _start(self) -> bool:
        """Loads what is in play, and tells whether the first frame can be drawn."""
        loader, is_late = self._loader, time.perf_counter() > self._begins + _WAIT_FOR_WHOLE_S
        if loader.in_play_is_arriving() and not is_late:
            self._load()
            return False
        is_placed = not self._output or self._output.placement is not None
        return is_placed and time.perf_counter() >= self._begins

    def _draw(self, now: float, show: Show) -> None:
        renderer, governor, output = self._renderer, self._governor, self._output
        start = time.perf_counter()
        self._fit_canvas(show)
        if start - self._sound_at > _STALE_SOUND_S:
            self._sound = SILENCE
        governor.before_frame(now)
        after = self._wait_for if start < self._wary_until else governor.after_pass
        renderer.draw(now, self._sound, datetime.now(), after)
        self._note_drawing()
        switches = (renderer.signals.is_on(f"{MASTER}/{x}") for x in ("flash_guard", "blackout"))
        picture = self._guard.apply(renderer.canvas, now, *switches)
        self._capture.frame(picture, now, show.values)
        if output:
            self._projector.present(picture, self._gpu.ctx.screen, output.size, show.values)
        finish: Callable[[], None] = output.finish if output else self._gpu.ctx.finish
        finish()
        busy_s = time.perf_counter() - start
        if output:
            output.flip()
        self._pacer.frame(start, busy_s)
        # Before the governor, which may give the canvas up for one of another size.
        self._peeker.step(picture, now, self._sound, self._pacer.wait_s(time.perf_counter()))
        governor.after_frame(now, busy_s)
        self._is_starting = False

    def _wait_for(self, draw: Draw) -> None:
        """So that another crash or hang names its pass."""
        lifeline = self._lifeline
        lifeline.busy_with({node.unit.path for node in draw.planned.nodes if node.unit})
        # A first frame may be slow to compile, but what hung the last stage hangs this one here.
        if self._is_starting:
            lifeline.alive_for(self._patience_s())
        self._gpu.ctx.finish()
        if self._is_starting:
            lifeline.alive_for(_STARTING_S)
        lifeline.busy_with(())
        self._governor.after_pass(draw)

    def _fit_canvas(self, show: Show) -> None:
        output = self._output
        size: Size = self._options.size or (output.size if output else self._size)
        if size != self._size:
            self._size = size
            self._governor.set_size(size)
        if output:
            output.canvas = size
        show.values["/output/canvas"] = (float(size[0]), float(size[1]))

    def _note_drawing(self) -> None:
        """The desk must know before the GPU is waited for, since that is where a crash comes."""
        plan = self._renderer.plan
        if plan and (plan, self._size) != self._drawing:
            self._drawing = (plan, self._size)
            units = (node.unit for draw in plan.draws for node in draw.planned.nodes)
            self._link.send(messages.Drawing(frozenset(x.path for x in units if x), self._size))

    def _load(self) -> None:
        loader, pacer = self._loader, self._pacer
        if loader.step(pacer.period_s, pacer.is_strained) and self._show:
            self._renderer.load(self._show, dict(loader.shaders))

    def _receive(self) -> None:
        for message in self._lifeline.receive():
            if isinstance(message, messages.Connect):
                self._greet(message)
            self._is_quitting |= isinstance(message, messages.Quit)
        is_new = False
        for message in self._link.receive():
            match message:
                case Changes() if self._show:
                    (self._show if is_new else self._renderer).apply(message)
                case Sound():
                    self._sound, self._sound_at = message, time.perf_counter()
                case Show():
                    self._show, is_new = message, True
                case messages.Drop(paths):
                    self._loader.drop(paths)
                    is_new = True
                case _:
                    self._take(message)
        if is_new and self._show:
            self._renderer.load(self._show, dict(self._loader.shaders))

    def _take(self, message: object) -> None:
        match message:
            case messages.Load():
                self._governor.known_costs[message.path] = message.seconds_per_megapixel
                self._loader.take(message)
            case messages.Warm():
                self._loader.take_warmed(message)
            case messages.Wary(until):
                self._wary_until = until
            case messages.Begin():
                self._begins = time.perf_counter()
            case messages.Cued(media):
                self._renderer.players.cued = media
            case messages.Samples():
                self._capture.hear(*message)
            case messages.WantPreview():
                self._peeker.want(message)
            case messages.Epoch(seconds):
                self._epoch_s = seconds
                self._loader.desk_joined()
            case messages.Placement() if self._output:
                self._lifeline.alive_for(_STARTING_S)
                self._output.place(message)
                if self._is_starting:
                    self._gpu.ctx.screen.clear()
                    self._output.flip()
                self._pacer.follow(message.screen.rate_hz)
                self._governor.budget_s = self._pacer.period_s

    def _greet(self, connect: messages.Connect) -> None:
        self._link.connect(connect.socket)
        placement = self._output.placement if self._output else None
        self._link.send(messages.Hello(self._show, self._epoch_s, placement))
        self._drawing = None
        self._report()

    def _report(self) -> float:
        while self._unsent:
            self._link.send(self._unsent.pop(0))
        costs = self._governor.report()
        values = self._status | self._pacer.report()
        values |= {"/status/scale": costs.canvas_scale, "/status/flash_guard": self._guard.acting}
        values |= {
            "/status/programs": len(self._gpu.programs),
            "/status/textures": Image.count,
            "/status/size": "{}x{}".format(*self._size),
        }
        for place, layer in enumerate(self._show.chains if self._show else (), 1):
            name = "master" if layer.key == MASTER else f"layer/{place}"
            ms, scale = costs.layers.get(layer.key, (0.0, 1.0))
            values |= {f"/status/{name}/ms": round(ms, 2), f"/status/{name}/scale": scale}
        if not self._link.is_congested:
            self._link.send(messages.Status(values))
        return _REPORT_S

    def _report_modulated(self) -> float:
        if self._peeker.is_watched and not self._link.is_congested:
            self._link.send(messages.Modulated(self._renderer.signals.modulated()))
        return 0.05

    def _tidy(self) -> float:
        self._renderer.tidy()
        self._gpu.trim(self._loader.held(), self._renderer.sources() | self._peeker.sources())
        return _TIDY_S


def _spread_software_threads() -> None:
    """While the probe compiles, Linux would stack llvmpipe's threads on the cores that are left."""
    if sys.platform == "linux":
        cores = sorted(os.sched_getaffinity(0))
        tasks = Path("/proc/self/task").iterdir()
        with suppress(OSError):  # some other thread ended meanwhile
            threads = [x for x in tasks if (x / "comm").read_text().startswith("llvmpipe-")]
            for thread, core in zip(threads, cores * (len(threads) == len(cores)), strict=False):
                os.sched_setaffinity(int(thread.name), {core})


def main(lifeline: Lifeline, options: Options, hangs: int) -> None:
    Stage(lifeline, options, hangs).run()
