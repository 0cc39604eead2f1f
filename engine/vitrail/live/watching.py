"""Applies saved files to the running show."""

import asyncio
import logging
import os
from collections.abc import Callable
from pathlib import Path

from watchfiles import Change, awatch

from vitrail import folders
from vitrail.control.surfaces import Surfaces
from vitrail.glsl.load import SUFFIXES
from vitrail.live.shows import Shows
from vitrail.live.warming import Warming
from vitrail.problem import Problem
from vitrail.show.board import Board

log = logging.getLogger(__name__)

MAX_FOLDERS = 1000
# Changes count as one save until this long has passed without another.
_QUIET_MS = 60
# Half a show file may be a valid show, so it is given longer to be whole.
_SHOW_QUIET_S = 0.25


def _completed_by(path: Path) -> list[Path]:
    """An ISF shader that was loaded before its vertex shader came does not know of that file."""
    if path.suffix.lower() not in (".vs", ".vert"):
        return []
    return [each for each in map(path.with_suffix, SUFFIXES) if os.path.isfile(each)]  # noqa: PTH113


class Watcher:
    def __init__(self, board: Board, shows: Shows, warming: Warming, surfaces: Surfaces) -> None:
        self._board, self._shows, self._warming, self._surfaces = board, shows, warming, surfaces
        self.on_library_change: Callable[[set[str]], None] = lambda paths: None
        self._show_changed = asyncio.Event()
        self._stamps: dict[Path, object] = {}

    async def run(self) -> None:
        # It may have been edited since the state that plays was left.
        self._show_changed.set()
        reloading = asyncio.create_task(self._reload())
        try:
            await self._watch()
        finally:
            reloading.cancel()

    async def _watch(self) -> None:
        """Folders are watched, not files, since many editors save by renaming a new file."""
        while True:
            await self._rescan(set())
            watched = await self._folders()
            try:
                async for changes in awatch(
                    *watched,
                    watch_filter=None,
                    recursive=False,
                    debounce=400,
                    step=_QUIET_MS,
                    rust_timeout=300,
                    yield_on_timeout=True,
                    ignore_permission_denied=True,
                ):
                    await self._apply(changes)
                    if await self._folders() != watched:
                        break
            except (OSError, RuntimeError) as error:
                log.warning("Files cannot be watched just now: %s", error)
                await asyncio.sleep(5)

    def add(self, path: Path) -> None:
        """Takes in a file at once. Its folder may be too new to be watched."""
        self._board.library.rescan()
        paths, readers = (path, *_completed_by(path)), self._warming.files()
        for each in paths:
            self._board.library.loaded.pop(str(each), None)
        self._warming.refresh({x for each in paths for x in readers.get(each, ())})
        self._warming.retry_refused()
        self.on_library_change(set(map(str, paths)))

    async def _folders(self) -> set[str]:
        files = (*self._warming.files(), *self._surfaces.files(), self._shows.path)
        own = {str(file.parent) for file in files if file}
        wanted = own | set(sorted(self._board.library.visited, key=len)[:MAX_FOLDERS])
        return await asyncio.to_thread(lambda: set(filter(os.path.isdir, wanted)))

    async def _apply(self, changes: set[tuple[Change, str]]) -> None:
        board, readers = self._board, self._warming.files()
        # A recording is written all the time, and may be inside the library.
        recordings = f"{folders.documents().resolve() / 'Recordings'}{os.sep}"
        changes = {x for x in changes if x[0] != Change.modified or not x[1].startswith(recordings)}
        paths = {Path(path) for _, path in changes} | await asyncio.to_thread(self._missed, readers)
        paths |= {shader for path in paths for shader in _completed_by(path)}
        if paths.intersection(self._surfaces.files()) or any(x.suffix == ".toml" for x in paths):
            self._surfaces.reload()
            self._shows.list_shows()
        if self._shows.path in paths:
            self._show_changed.set()
        # A deleted shader plays on: its editor may be about to put it back.
        edited = {x for path in paths if path.exists() for x in readers.get(path, ())}
        for path in map(str, paths):
            if Path(path) not in readers:
                board.library.loaded.pop(path, None)
        if edited:
            self._warming.refresh(edited)
        listed = {x for x in paths if x.suffix.lower() in board.library.loaders or x.is_dir()}
        if listed or any(kind is Change.deleted for kind, _ in changes):
            await self._rescan(set(map(str, listed)))
        if any(kind is Change.added and Path(x) in listed - set(readers) for kind, x in changes):
            self._warming.retry_refused()

    def _missed(self, readers: dict[Path, set[str]]) -> set[Path]:
        """Files that changed while the watch was being set up again."""
        before, self._stamps = self._stamps, {}
        for path in filter(None, (*readers, self._shows.path)):
            try:
                status = path.stat()
                self._stamps[path] = (status.st_mtime_ns, status.st_size)
            except OSError:
                self._stamps[path] = None
        return {path for path, stamp in self._stamps.items() if before.get(path, stamp) != stamp}

    async def _rescan(self, changed: set[str]) -> None:
        library = self._board.library
        library.index = await asyncio.to_thread(library.scan)
        self.on_library_change(changed)

    async def _reload(self) -> None:
        while True:
            await self._show_changed.wait()
            while self._show_changed.is_set():
                self._show_changed.clear()
                await asyncio.sleep(_SHOW_QUIET_S)
            try:
                await self._shows.reload()
            except Problem as problem:
                log.error("%s The show plays on as it was.", problem)
            except Exception:
                log.exception("The show could not be reloaded. Please report this:")
