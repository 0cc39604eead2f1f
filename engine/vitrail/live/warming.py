"""The desk's gate: a shader reaches the stage only after the probe has drawn it."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable, Collection, Iterable
from itertools import count, islice
from pathlib import Path
from typing import TYPE_CHECKING

from vitrail import folders
from vitrail.live.messages import Begin, Drop, Load, Loaded, Size, Try, Warm, Wary
from vitrail.live.prober import Prober
from vitrail.param import trigger
from vitrail.problem import Problem
from vitrail.show import looks
from vitrail.show.board import Board
from vitrail.show.control import command

if TYPE_CHECKING:
    from vitrail.render.programs import Trial

log = logging.getLogger(__name__)

# Shaders that the stage keeps compiled. Past it, those that were asked for longest ago go.
MAX_WARM = 256
_STRIKE_LASTS_S = 600


class Warming:
    def __init__(self, board: Board, send: Callable[[object], None], prober: Prober) -> None:
        self._board, self._send = board, send
        self.canvas: Size = (1920, 1080)
        self._prober = prober
        self._serials = count()
        self._passed: dict[str, Load] = {}  # in order of use
        self._on_stage: set[str] = set()
        self._refused: dict[str, Problem] = {}
        self._faults_named: set[str] = set()  # those of them that the show named at the last look
        self._benched: set[str] = set()
        self._asked: dict[str, None] = {}  # wanted now: launched, previewed or edited
        self._edited: set[str] = set()
        self._fused: deque[Trial] = deque()
        self._steps: deque[Trial] = deque()
        self._has_begun = False
        self._strikes: dict[str, list[float]] = {}
        self._wary_until = 0.0
        self._arrived: dict[str, float] = {}
        self._drawing: Collection[str] = ()
        self._work = asyncio.Event()
        board.is_ready = self.is_ready
        again = trigger("Gives benched shaders another chance.")
        board.tree.add("/show/unbench", command(again, lambda: self.refresh(set(self._benched))))
        self._publish()

    def is_ready(self, path: str) -> bool:
        if path in self._on_stage:
            self._passed[path] = self._passed.pop(path)
            return True
        if path in self._refused:
            raise Problem(*self._refused[path].args)
        if path not in self._passed:
            self._asked[path] = None
            self.wake()
        return False

    def wake(self) -> None:
        self._work.set()

    def files(self) -> dict[Path, set[str]]:
        """For each file that matters, the shaders that were read from it."""
        readers: dict[Path, set[str]] = {}
        for path, load in self._passed.items():
            for file in load.shader.files:
                readers.setdefault(file, set()).add(path)
        for path, problem in self._refused.items():
            for each in (path, problem.path or path):
                readers.setdefault(Path(each), set()).add(path)
        return readers

    def refresh(self, paths: set[str]) -> None:
        """Tries these again, as their files are now. Until one passes, its last version plays."""
        for path in paths:
            if self._refused.pop(path, None) and path not in self._passed:
                self._board.library.loaded.pop(path, None)
            self._benched.discard(path)
            self._strikes.pop(path, None)
            self._asked[path] = None
        self._edited |= paths
        self._publish()
        self.wake()

    def retry_refused(self) -> None:
        """A file has appeared, and it may be the one that they lacked."""
        self.refresh({path for path in self._refused if path not in self._benched})

    def want_fused(self, job: Warm) -> None:
        if job.lasting:
            self._steps = deque(job.trials)
        else:
            self._fused = deque(job.trials)
        self.wake()

    def stage_joined(self) -> None:
        self._on_stage.clear()
        self._fused.clear()
        self._has_begun = False
        self._send(Wary(self._wary_until))
        for load in self._passed.values():
            self._send(load)
        # Not left to `run`, which may be in the middle of a long job.
        self._begin_if_whole()
        self.wake()

    def stage_loaded(self, loaded: Loaded) -> None:
        load = self._passed.get(loaded.path)
        if load is None or load.serial != loaded.serial:
            return
        if loaded.problem:
            self._refuse(loaded.path, loaded.problem)
            return
        self._on_stage.add(loaded.path)
        self._board.library.loaded[loaded.path] = load.shader
        if loaded.path in self._edited:
            self._edited.remove(loaded.path)
            self._arrived[loaded.path] = time.perf_counter()
            looks.fit_values(self._board, loaded.path)
            log.info("Loaded %s.", loaded.path)
        self._board.tick()

    def stage_draws(self, paths: Collection[str]) -> None:
        self._arrived |= {x: time.perf_counter() for x in paths if x not in self._drawing}
        self._drawing = paths

    def stage_crashed(self, in_pass: Collection[str]) -> None:
        """A GPU names no culprit. Of the shaders that may be it both times, the newest goes."""
        now, struck = time.perf_counter(), in_pass or self._drawing
        self._wary_until = now + _STRIKE_LASTS_S
        for path in struck:
            recent = [each for each in self._strikes.get(path, []) if now - each < _STRIKE_LASTS_S]
            self._strikes[path] = [*recent, now]
        if suspects := [x for x in struck if x in self._passed and self._strikes[x][1:]]:
            path = max(suspects, key=self._suspicion)
            self._benched.add(path)
            self._drop([path])
            mend = "Edit it, or send /show/unbench, to try it again."
            self._refuse(path, Problem(f"benched: the stage went down twice with it. {mend}", path))

    async def run(self) -> None:
        while True:
            self._work.clear()
            self._begin_if_whole()
            if path := next(iter(self._asked), None) or self._cold_in_play():
                await self._try(path)
            elif waiting := self._fused or self._steps:
                job = Warm([waiting.popleft()], lasting=waiting is self._steps)
                self._send(await self._prober.warm(job))
            elif path := self._first_cold(self._named()):
                await self._try(path)
            else:
                self._forget_faults_that_left()
                await self._work.wait()
                # A flood of changes must not make the desk list the show for each.
                if not self._asked:
                    await asyncio.sleep(0.02)

    def _cold_in_play(self) -> str | None:
        return self._first_cold(unit.path for unit in self._board.show.units())

    def _begin_if_whole(self) -> None:
        if not self._has_begun and not self._cold_in_play():
            self._has_begun = True
            self._send(Begin())

    def _forget_faults_that_left(self) -> None:
        """One that was only previewed stays refused, or it would be tried without end."""
        named = self._refused.keys() & self._all_named() if self._refused else set()
        left = self._faults_named - named - self._benched - self._passed.keys()
        self._faults_named = named
        for path in left:
            self._refused.pop(path, None)
            self._board.library.loaded.pop(path, None)
        if left:
            self._publish()

    def _named(self) -> list[str]:
        """As far as the budget goes. Some room is left for what is launched from the library."""
        return self._all_named()[: MAX_WARM * 3 // 4]

    def _all_named(self) -> list[str]:
        """What the show names, most urgent first."""
        board = self._board
        shows = (board.show, *(cue.look for cue in board.cues))
        listed = (unit for show in shows for unit in show.units(listed=True))
        units = (*board.show.units(), *board.autopilot.upcoming(), *islice(listed, 20_000))
        return list(dict.fromkeys(unit.path for unit in units))

    def _first_cold(self, paths: Iterable[str]) -> str | None:
        return next((x for x in paths if x not in self._passed and x not in self._refused), None)

    async def _try(self, path: str) -> None:
        self._asked.pop(path, None)
        tried = await self._prober.try_shader(Try(path, self.canvas, is_start=not self._has_begun))
        if isinstance(tried, Problem):
            # If it was saved again meanwhile, this was only the first half of the file.
            if path not in self._asked or path not in self._edited:
                self._refuse(path, tried)
            return
        if path not in self._edited:
            self._asked.pop(path, None)
        for notice in tried.shader.notices:
            log.info("%s: %s", path, notice)
        load = Load(
            path, next(self._serials), tried.shader, tried.trials, tried.seconds_per_megapixel
        )
        self._passed[path] = load
        self._send(load)
        if len(self._passed) > MAX_WARM:
            keep = {*self._named(), *(unit.path for unit in self._board.show.units())}
            self._drop([x for x in self._passed if x not in keep][: len(self._passed) - MAX_WARM])

    def _drop(self, paths: list[str]) -> None:
        for path in paths:
            del self._passed[path]
            self._on_stage.discard(path)
            self._arrived.pop(path, None)
            if path not in self._benched:
                self._board.library.loaded.pop(path, None)
        self._send(Drop(paths))

    def _refuse(self, path: str, problem: Problem) -> None:
        self._refused[path] = problem
        self._asked.pop(path, None)
        stays = " The last good version plays on." if path in self._on_stage else ""
        log.error("%s%s", problem, stays)
        self._publish()

    def _suspicion(self, path: str) -> tuple[bool, float, float]:
        is_foreign = not Path(path).is_relative_to(folders.BUNDLED)
        return (
            is_foreign,
            round(self._arrived.get(path, 0), 1),
            self._passed[path].seconds_per_megapixel,
        )

    def _publish(self) -> None:
        errors = [str(x) for path, x in self._refused.items() if path not in self._benched]
        report = self._board.report
        report("/status/errors", "\n".join(errors[-50:]), "Shaders that cannot play, one a line.")
        report(
            "/status/benched", "\n".join(sorted(self._benched)), "Shaders that took the stage down."
        )
