"""The process that owns the show. Every control ends here, and the stage is told the result."""

import asyncio
import gc
import logging
import signal
import sys
import time
import webbrowser
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from vitrail.console.server import WebServer
from vitrail.control.music import Music
from vitrail.control.osc import OscServer
from vitrail.control.surfaces import Surfaces
from vitrail.control.traffic import Traffic
from vitrail.control.venue import Venue
from vitrail.live import logs, messages
from vitrail.live.autosave import Autosave
from vitrail.live.catalogue import Catalogue
from vitrail.live.child import Lifeline
from vitrail.live.line import Line
from vitrail.live.messages import STATUS, Options
from vitrail.live.placing import Placer
from vitrail.live.previews import Previews
from vitrail.live.prober import Prober
from vitrail.live.shows import Shows
from vitrail.live.warming import Warming
from vitrail.live.watching import Watcher
from vitrail.media.shelf import cued
from vitrail.problem import Problem
from vitrail.show.model import Show
from vitrail.show.sound import Samples
from vitrail.target import apply_settings, open_target

log = logging.getLogger(__name__)

_TICK_S = 0.01
_HANG_S = 4
_CURTAIN_PATIENCE_S = 0.5
_PICTURE_FIRST_S = 2
_WINDOW_KEYS = "F: fullscreen or window.  Hold Esc: leave fullscreen.  Ctrl-Q or Cmd-Q: quit."


class Desk:
    def __init__(
        self, lifeline: Lifeline, options: Options, is_restart: bool, prober: Prober
    ) -> None:
        self._lifeline, self._options, self._is_restart = lifeline, options, is_restart
        self._loop = asyncio.get_running_loop()
        self.settings, self.traffic = options.settings, Traffic()
        self._lines = {"stage": Line(self._hear), "curtain": Line(self._hear)}
        self._has_stage = self._was_greeted = self._is_flushing = False
        self._cues_sent: object = None
        self._screens: tuple[messages.Screen, ...] = ()
        self._placing: asyncio.TimerHandle | None = None
        self._stopping, self._has_picture = asyncio.Event(), asyncio.Event()
        self._autosave = Autosave(options)
        self._open()
        board = self.board
        logs.publish(board)
        board.on_change = self._flush_soon
        board.on_problem = lambda problem: log.warning("%s", problem)
        board.autopilot.random.seed()
        self.modulated: dict[tuple[str, int], float] = {}
        self._warming = Warming(board, self._to_stage, prober)
        self._placer = Placer(board, options, self._move)
        self.previews, self.catalogue = Previews(board, self._to_stage), Catalogue(board)
        self.surfaces = Surfaces(board, self.settings, self.traffic, board.library.base)
        self.music = Music(board, self.settings, self._to_stage_if_clear, is_restart)
        self.surfaces.on_clock = self.music.midi_clock
        self._venue = Venue(board)
        surfaces = self.surfaces
        self.osc = OscServer(
            board, self.settings, self.traffic, surfaces.osc, surfaces.osc_feedback
        )
        self._web = WebServer(self)
        self._watcher = Watcher(board, self._shows, self._warming, surfaces)
        self._watcher.on_library_change = self.catalogue.changed

    def import_folder(self) -> Path:
        return self._shows.import_folder()

    def imported(self, path: Path) -> None:
        self._watcher.add(path)

    async def run(self) -> None:
        apply_settings(self.board, self._sets)
        await self.osc.start()
        await self._web.start()
        if not self._is_restart:
            log.info("\n".join([*self.surfaces.key_help(), _WINDOW_KEYS]))
        signal.signal(
            signal.SIGTERM, lambda *_: self._loop.call_soon_threadsafe(self._stopping.set)
        )
        parts = (
            *(self._tick, self._warming.run, self.osc.run, self.surfaces.run, self.music.run),
            *(self._serve_console, self._open_browser),
            *(self._venue.run, self._watcher.run, self.catalogue.run),
            lambda: self._autosave.run(self.board, self._shows),
        )
        tasks = [asyncio.create_task(_keep_going(part)) for part in parts]
        gc.freeze()
        await self._stopping.wait()
        await self._shows.finish()
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=2)
        self._autosave.close(self.board, self._shows)

    def _open(self) -> None:
        options = self._options
        resumed = self._autosave.recall(self._is_restart)
        opened = resumed.live if resumed else open_target(options.target, self.settings.libraries)
        for problem in opened.document.problems:
            log.error("%s", problem)
        self._epoch = time.perf_counter() - (resumed.state.now if resumed else 0.0)
        self.board = opened.board(lambda: time.perf_counter() - self._epoch)
        self._shows = Shows(self.board, opened, self.settings)
        self._shows.before_leaving = lambda: self._autosave.keep_unsaved(self.board, self._shows)
        if resumed:
            self._shows.resumed(resumed.on_disk, resumed.state.is_unsaved)
        self._sets = () if resumed and resumed.state.sets == options.sets else options.sets
        if options.blackout and not self._is_restart:
            self.board.set("/master/blackout", True)

    async def _serve_console(self) -> None:
        """Loading the server would take a core from the first picture."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._has_picture.wait(), _PICTURE_FIRST_S)
        await self._web.run()

    async def _open_browser(self) -> None:
        await self._has_picture.wait()
        is_wanted = self._options.browser and not self._is_restart
        if is_wanted and self._screens and not self._placer.covers_only_screen:
            await asyncio.to_thread(webbrowser.open, self._web.url)

    async def _tick(self) -> None:
        while True:
            self._lifeline.alive_for(_HANG_S)
            for message in self._lifeline.receive():
                match message:
                    case messages.Connect(peer, end):
                        self._lines[peer].close()
                        line = self._lines[peer] = Line(self._hear)
                        if peer == "stage":
                            self._has_stage = False
                            self.surfaces.release_keys()  # the last one's window never will
                        await self._loop.create_connection(lambda line=line: line, sock=end)  # type: ignore[misc]
                        if peer == "curtain" and self._placer.placement:
                            line.send(self._placer.placement)
                    case messages.StageDied(by_itself=True):
                        self._warming.stage_crashed(message.in_pass)
                    case messages.Quit():
                        self._stopping.set()
            is_recording = self.board.show.values.get("/record/on")
            self.music.on_samples = self._send_samples if is_recording else None
            # Early, since a fade that is anchored on its beat can be sent ahead of it.
            self.board.tick(lead_s=_TICK_S)
            self._flush()
            if self._cues_sent is not self.board.cues:
                self._cues_sent = self.board.cues
                self._to_stage(messages.Cued(cued(self.board.cues)))
            await asyncio.sleep(_TICK_S)

    def _flush_soon(self) -> None:
        """After the current callback, so that a bundle or a cue arrives as one change."""
        if not self._is_flushing:
            self._is_flushing = True
            self._loop.call_soon(self._flush)

    def _flush(self) -> None:
        # While the stage does not read, changes pile up in the board, where the latest wins.
        if self._is_flushing and self._has_stage and self._lines["stage"].is_clear:
            self._is_flushing = False
            changes = self.board.take_changes()
            self._to_stage(changes)
            if isinstance(changes, Show):
                self._warming.wake()

    def _to_stage(self, message: object) -> None:
        if self._has_stage:
            self._lines["stage"].send(message)

    def _to_stage_if_clear(self, message: object) -> None:
        if self._lines["stage"].is_clear:
            self._to_stage(message)

    def _send_samples(self, samples: Samples, rate: int, first_at: float) -> None:
        self._to_stage_if_clear(messages.Samples(samples, rate, first_at))

    def _hear(self, message: object) -> None:
        board = self.board
        match message:
            case messages.Hello():
                self._greet(message)
            case messages.Status(values):
                for address, value in values.items():
                    board.report(address, value, STATUS.get(address.rpartition("/")[2], ""))
            case messages.Modulated(numbers):
                self.modulated = numbers
            case messages.Loaded():
                self._warming.stage_loaded(message)
            case messages.Warm():
                self._warming.want_fused(message)
            case messages.Drawing(paths, canvas):
                self._has_picture.set()
                self._warming.canvas = canvas
                self._warming.stage_draws(paths)
            case messages.Preview():
                self.previews.arrived(message)
            case messages.Log(level, text):
                log.log(level, "%s", text)
            case messages.Key(name, down):
                self.surfaces.key(name, down)
            case messages.Pointer("/pointer/zoom", float(factor)):
                zoom = board.tree.find("/pointer/zoom")
                board.set(
                    "/pointer/zoom", zoom.param.numbers(board.read(zoom))[0] * factor, "mouse", True
                )
            case messages.Pointer(address, value):
                board.set(address, value, "mouse")
            case messages.Wish():
                self._placer.hear(message)
            case messages.Screens(screens):
                self._screens = screens
                self._see_screens()
            case messages.Placement():
                self._place()

    def _greet(self, hello: messages.Hello) -> None:
        board = self.board
        if hello.show and self._is_restart:
            # The stage played on while the desk was away, and its copy is the newest there is.
            board.show, self._epoch = hello.show, hello.epoch_s
            if hello.placement:
                self._placer.resume(hello.placement)
        self._has_stage, self._cues_sent = True, None
        self._to_stage(messages.Epoch(self._epoch))
        board.restructured()
        self._flush()
        self._warming.stage_joined()
        self.previews.stage_joined()
        if self._placing is None:
            self._place()
        self._was_greeted = True
        self._see_screens()

    def _see_screens(self) -> None:
        # A restarted desk must first hear where the output is.
        if self._screens and (self._was_greeted or not self._is_restart):
            self._placer.see(self._screens)

    def _move(self, placement: messages.Placement) -> None:
        """The curtain goes first, so that the output ends up in front of it."""
        self._lines["curtain"].send(placement)
        if self._placing is None:
            self._placing = self._loop.call_later(_CURTAIN_PATIENCE_S, self._place)

    def _place(self) -> None:
        if self._placing:
            self._placing.cancel()
        self._placing = None
        if self._placer.placement:
            self._to_stage(self._placer.placement)


async def _keep_going(part: Callable[[], Awaitable[None]]) -> None:
    """A fault in one part must not take the others with it."""
    while True:
        try:
            return await part()
        except EOFError:
            sys.exit(1)  # the supervisor has gone
        except Problem as problem:
            log.error("%s", problem)
        except Exception:
            log.exception("A part of the desk failed, and starts again. Please report this:")
        await asyncio.sleep(1)
