"""What the console shows of the library: each entry's facts and thumbnail, made by a probe."""

import asyncio
from contextlib import suppress

import msgspec

from vitrail.live.kept import cached, keep
from vitrail.live.messages import Entry, Try
from vitrail.live.prober import Prober
from vitrail.problem import Problem
from vitrail.show.board import Board
from vitrail.show.library import stem

_IDLE_S = 20
_READS_PER_DRAW = 20
_CANVAS = (192, 108)
_NO_SHADER = "none"  # the role of an include, or of JSON that is about something else


class Catalogue:
    """It does nothing until somebody looks."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._prober = Prober(niceness=19)
        self._entries: dict[str, Entry] = {}
        self._unread: list[str] = []
        self._wanted: dict[str, asyncio.Future[bytes | None]] = {}
        self._work = asyncio.Event()
        self.revision = 0

    def entries(self) -> list[Entry]:
        paths = self._paths()
        self._unread = [path for path in reversed(paths) if path not in self._entries]
        self._work.set()
        listed = (self._entries.get(path) or Entry(stem(path)) for path in paths)
        shaders = (entry for entry in listed if entry.role != _NO_SHADER)
        return sorted(shaders, key=lambda entry: entry.name.casefold())

    async def thumbnail(self, name: str) -> bytes | None:
        """A JPEG. The latest request is served first, since that is what is on the screen."""
        try:
            path = self._board.library.find(name, None)
            return cached(path, ".jpg").read_bytes()
        except Problem:
            return None
        except OSError:
            if path in self._entries and self._entries[path].problem:
                return None
        future = self._wanted.pop(path, None) or asyncio.get_running_loop().create_future()
        self._wanted[path] = future
        self._work.set()
        return await asyncio.shield(future)

    def changed(self, paths: set[str]) -> None:
        for path in paths:
            self._entries.pop(path, None)
        self.revision += 1

    async def run(self) -> None:
        try:
            while True:
                self._work.clear()
                # Reading is far cheaper than drawing, and tells scenes from effects.
                batch, self._unread = self._unread[:_READS_PER_DRAW], self._unread[_READS_PER_DRAW:]
                for path in batch:
                    await self._read(path)
                if self._wanted:
                    path = next(reversed(self._wanted))
                    thumbnail = await self._draw(path)
                    self._wanted.pop(path).set_result(thumbnail)
                elif not self._unread:
                    try:
                        await asyncio.wait_for(self._work.wait(), _IDLE_S)
                    except TimeoutError:
                        self._prober.stop()
        finally:
            self._prober.stop()

    def _paths(self) -> list[str]:
        """Of files with one name, the first, and those that the name finds in another spelling."""
        return list({stem(path): path for path in reversed(self._board.library.paths())}.values())

    async def _read(self, path: str) -> None:
        if path in self._entries:
            return
        try:
            entry = msgspec.json.decode(cached(path, ".json").read_bytes(), type=Entry)
            await asyncio.sleep(0)
        except (OSError, msgspec.DecodeError):
            entry = await self._prober.describe(path)
            if not entry.problem:
                keep(path, ".json", msgspec.json.encode(entry))
        with suppress(OSError):
            entry = entry._replace(name=stem(path), stamp=cached(path, "").name[:8])
        self._entries[path] = entry
        self.revision += 1

    async def _draw(self, path: str) -> bytes | None:
        await self._read(path)
        tried = await self._prober.try_shader(Try(path, _CANVAS, thumbnail=True))
        if isinstance(tried, Problem):
            entry = self._entries.get(path) or Entry(stem(path))
            self._entries[path] = entry._replace(problem=str(tried))
            self.revision += 1
            return None
        keep(path, ".jpg", tried.thumbnail)
        return tried.thumbnail
