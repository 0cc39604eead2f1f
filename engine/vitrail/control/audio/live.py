"""The live audio input: choosing it, and keeping it through losses."""

import asyncio
import logging
import os
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from vitrail import pipes
from vitrail.control.audio.levels import gain_of
from vitrail.control.audio.process import DEFAULT, WORKER, Orders, Report, choose, input_names
from vitrail.control.helper import Helper
from vitrail.param import text, trigger
from vitrail.problem import Problem
from vitrail.show import fields
from vitrail.show.board import Board
from vitrail.show.control import Control, command
from vitrail.show.sound import Sound

log = logging.getLogger(__name__)

OFF = "off"
_INPUT = text(OFF, "The audio input: part of its name, `default` or `off`.")
# A live choice goes into the show, where the stage keeps it through a restart of the desk.
_KEPT = Control(_INPUT, "/audio/input")
_TICK_S = 1 / 30
_LATE_S, _FADE_S = 0.15, 0.5
_STARTING_S, _HUNG_S = 20.0, 3.0
_RETRY_S = 2.0


class LiveInput:
    def __init__(
        self,
        board: Board,
        on_report: Callable[[Report], None],
        wants_samples: Callable[[], bool],
    ) -> None:
        self._board, self._on_report, self._wants_samples = board, on_report, wants_samples
        self._names: list[str] = []
        # Only the file from the command line can be chosen, and only by its name.
        self._file: Path | None = None
        self.name = OFF
        self.listener: Helper | None = None
        self._request: str | None = None  # a name to look for; empty to list the inputs only
        self._sound: Sound | None = None  # the last one heard, until it has faded
        self._heard_at = 0.0
        self._state = OFF
        self._report(Sound())
        scan = trigger("Looks for audio inputs, and lists them as the choices of /audio/input.")
        board.tree.add("/audio/scan", command(scan, self._scan))
        self._publish()
        self._set_state(OFF)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._look())
            name, listening = OFF, None
            while True:
                self._switch(str(self._board.show.values.get(_KEPT.key, self.name)))
                if name != self.name:
                    name, self.listener = self.name, None
                    if listening:
                        listening.cancel()
                    self._set_state(OFF)
                    listening = None if name == OFF else tasks.create_task(self._listen(name))
                self._meter()
                await asyncio.sleep(_TICK_S)

    def start_with(self, wanted: str) -> None:
        """A device or a file. If it raises a Problem and still runs, it keeps trying that one."""
        if wanted.strip().casefold() in ("", OFF):
            return
        path, self.name = Path(wanted).expanduser(), wanted
        if os.path.isfile(path):  # noqa: PTH113 (pathlib raises for a name that is too long)
            from vitrail.media.sound_file import read_blocks

            self._file, self.name = path.resolve(), path.name
            next(read_blocks(path))
        else:
            self._names = input_names()
            try:
                self.name = choose(wanted, self._names)
            except Problem:
                if not path.suffix[1:].isalnum():
                    raise
                raise Problem("there is no such sound file or audio input.", wanted) from None
        self._publish()

    def _publish(self) -> None:
        file = [self._file.name] if self._file else []
        param = replace(_INPUT, choices=tuple(dict.fromkeys([OFF, DEFAULT, *self._names, *file])))
        self._board.tree.add("/audio/input", Control(param, act=self._ask, read=lambda: self.name))

    def _ask(self, wanted: str) -> None:
        known = [OFF, *([self._file.name] if self._file else [])]
        folded = wanted.strip().casefold() or OFF
        if name := next((name for name in known if name.casefold() == folded), None):
            self._request = None
            self._switch(name)
        elif folded != self.name.casefold():
            self._request = wanted

    def _scan(self) -> None:
        self._request = self._request or ""

    async def _look(self) -> None:
        """The present input plays on until the new one is known to exist."""
        while True:
            await asyncio.sleep(_TICK_S)
            if (request := self._request) is None:
                continue
            try:
                self._names = await asyncio.to_thread(input_names)
                self._publish()
                if request and request == self._request:
                    self._switch(choose(request, self._names))
            except Problem as problem:
                log.warning("/audio/input: %s", problem)
            if request == self._request:
                self._request = None

    def _switch(self, name: str) -> None:
        if name != self.name:
            self.name = name
            self._board.store(_KEPT, name)

    async def _listen(self, name: str) -> None:
        source = self._file if self._file and self._file.name == name else name
        while True:
            async with Helper(pipes.command(WORKER)) as self.listener:
                problem = await self._relay(self.listener, source)
                is_news = self._state != "lost"
                if is_news:
                    log.warning("No sound, but still trying: %s", problem)
                    self._set_state("lost")
            await asyncio.sleep(0 if is_news else _RETRY_S)

    async def _relay(self, listener: Helper, source: str | Path) -> Problem:
        """Passes orders down and reports up, and returns what has ended that."""
        listener.send(sent := self._orders(source))
        try:
            async with asyncio.timeout(_STARTING_S) as patience:
                async for report in listener:
                    patience.reschedule(asyncio.get_running_loop().time() + _HUNG_S)
                    self._hear(report)
                    if (orders := self._orders(source)) != sent:
                        listener.send(sent := orders)
        except TimeoutError:
            return Problem(f'the audio input "{self.name}" does not answer.')
        return listener.problem or Problem("the audio input has stopped.")

    def _orders(self, source: str | Path) -> Orders:
        return Orders(source, gain_of(self._board.show.values), self._wants_samples())

    def _hear(self, report: Report) -> None:
        self._heard_at = time.perf_counter()
        self._sound = report.sound or self._sound
        if self._state != "listening":
            log.info('Listening to "%s".', self.name)
            self._set_state("listening")
        self._on_report(report)

    def _set_state(self, state: str) -> None:
        self._state = state
        self._board.report("/status/audio/state", state, "Off, listening or lost.")

    def _meter(self) -> None:
        if (sound := self._sound) is None:
            return
        late_s = time.perf_counter() - self._heard_at - _LATE_S
        if late_s > 0:
            sound = sound.faded(max(1 - late_s / _FADE_S, 0.0))
            self._on_report(Report(sound, [], None, 0.0))
            self._sound = self._sound if late_s < _FADE_S else None
        self._report(sound)

    def _report(self, sound: Sound) -> None:
        for name, level in zip(fields.BANDS, sound.bands, strict=True):
            self._board.report(f"/status/audio/{name}", round(level, 3), f"The input's {name}.")
