"""The desk's `/show` commands. What grows with the show is done in a thread, one job at a time."""

import asyncio
import logging
import os
import re
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from vitrail import folders, tomlfile
from vitrail.live import saving
from vitrail.live.showfile import ShowFile, adopt, read_edit, take_up
from vitrail.param import switch, text, trigger
from vitrail.problem import Problem, suggest
from vitrail.settings import Settings
from vitrail.show import looks
from vitrail.show.board import Board
from vitrail.show.control import Control, command
from vitrail.show.editing import layer_words
from vitrail.show.library import check_file_name, fold
from vitrail.show.model import Layer, Show, copied, unused
from vitrail.show.reading import Document, is_show
from vitrail.target import Opened, library_for, open_show

log = logging.getLogger(__name__)

_OPEN = text("", "Opens a show from this show's folder or from the shows folder.")
_WARMING_PATIENCE_S = 30
_QUICK_BYTES = 8192


class Shows:
    def __init__(self, board: Board, opened: Opened, settings: Settings) -> None:
        self._board, self._settings = board, settings
        self.before_leaving: Callable[[], None] = lambda: None
        self._tasks: set[asyncio.Task[None]] = set()
        self._turn = asyncio.Lock()
        self.file = ShowFile.of(opened)
        self._saved_edits = board.history.edits
        add = board.tree.add
        add("/show/name", Control(text("", "The show's name."), read=lambda: self.name))
        where = text("", "Its file; empty until it has been saved.")
        add("/show/path", Control(where, read=lambda: str(self.own_path or "")))
        changed = switch(False, "Whether it has changed since it was saved.")
        add("/show/unsaved", Control(changed, read=lambda: self.is_unsaved))
        add("/show/new", command(trigger("Starts an empty show."), self._new))
        add("/show/save", command(trigger("Saves the show."), partial(self._start, self._save)))
        add("/show/save_as", Control(text("", "Saves it under a new name."), act=self._save_as))
        collect = trigger("Copies all that the show uses into its folder, and saves it.")
        add(
            "/show/collect",
            command(collect, partial(self._start, partial(self._save, collect=True))),
        )
        self.list_shows()

    @property
    def path(self) -> Path | None:
        return self.file.path

    @property
    def name(self) -> str:
        return self.path.stem if self.path else "untitled"

    @property
    def is_unsaved(self) -> bool:
        return self._board.history.edits != self._saved_edits

    @property
    def own_path(self) -> Path | None:
        """The file that a save writes: never the bundled demo."""
        return self.path if self.path != folders.DEMO else None

    def import_folder(self) -> Path:
        return (self.own_path.parent if self.own_path else folders.documents()) / "imported"

    def list_shows(self) -> None:
        param = replace(_OPEN, choices=tuple(self._openable()))
        self._board.tree.add("/show/open", Control(param, act=self._open))

    async def reload(self) -> None:
        """Takes up an edit of the file, or raises a Problem and changes nothing."""
        async with self._turn:
            await self._reload()

    def resumed(self, file: ShowFile, is_unsaved: bool) -> None:
        self.file = file
        self._saved_edits = -1 if is_unsaved else self._board.history.edits
        self.list_shows()

    async def finish(self) -> None:
        await asyncio.gather(*self._tasks)

    def _start(self, job: Callable[[], Awaitable[None]]) -> None:
        async def run() -> None:
            async with self._turn:
                try:
                    await job()
                except Problem as problem:
                    log.error("%s", problem)
                except Exception:
                    log.exception("That failed, and the show plays on. Please report this:")

        task = asyncio.create_task(run())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _reload(self) -> None:
        board = self._board
        edit = await asyncio.to_thread(read_edit, self.file, board.library, layer_words(board))
        if edit:
            was_unsaved = self.is_unsaved
            take_up(board, edit)
            self.resumed(edit.file, was_unsaved)
            log.info("Loaded %s.", self.path)

    def _switch(self, read: Callable[[], Opened], is_quick: bool) -> None:
        """At once if it can, so that the next message is for the new show."""

        async def job() -> None:
            self._switch_to(await asyncio.to_thread(read))

        if is_quick and not self._tasks and not self._turn.locked():
            self._switch_to(read())
        else:
            self._start(job)

    def _switch_to(self, opened: Opened) -> None:
        board = self._board
        self.before_leaving()
        opened.library.loaded = board.library.loaded | opened.library.loaded
        board.library = opened.library
        board.schedule.cancel()
        looks.replace(board, Show())
        file = ShowFile.of(opened)
        adopt(board, opened.document, whole=True)
        board.history.clear()
        self.resumed(file, is_unsaved=False)
        log.info("Opened %s.", file.path or "an empty show")

    def _new(self) -> None:
        library = library_for(folders.documents(), self._settings.libraries, own=False)
        empty = Show([Layer("/layer/layer-1")])
        self._switch(partial(Opened, Document(empty), library), is_quick=True)

    def _open(self, name: str) -> None:
        shows = self._openable()
        path = next((path for each, path in shows.items() if fold(each) == fold(name)), None)
        if path is None:
            raise Problem(f'there is no show "{name[:80]}".{suggest(name, shows)}')
        read = partial(open_show, path, self._settings.libraries)
        self._switch(read, is_quick=path.stat().st_size <= _QUICK_BYTES)

    def _openable(self) -> dict[str, Path]:
        beside = self.own_path.parent.glob("*.toml") if self.own_path else ()
        kept = (*folders.documents().glob("*/*.toml"), *folders.documents().glob("*.toml"))
        found: dict[str, Path] = {}
        for path in dict.fromkeys((*sorted(beside), *sorted(kept), folders.DEMO)):
            with suppress(Problem):
                if not path.name.startswith(".") and is_show(tomlfile.read_text(path)):
                    found[unused(path.stem, set(found))] = path
        return found

    def _save_as(self, name: str) -> None:
        # Windows drops the dots and spaces at the end of a folder's name.
        name = re.sub(r"(?i)[. ]*(\.toml)?$", "", name.strip())
        check_file_name(f"{name}.toml")
        folder = self.own_path.parent if self.own_path else folders.documents() / name
        path = folder / f"{name}.toml"
        if os.path.lexists(path) and path != self.path:
            raise Problem(f"{path} exists already. Choose another name.")
        self._start(partial(self._save, path))

    async def _save(self, path: Path | None = None, collect: bool = False) -> None:
        board, path = self._board, path or self.own_path
        if path is None:
            name = unused(self.name, {each.name for each in folders.documents().glob("*")})
            path = folders.documents() / name / f"{name}.toml"
        path = await self._clear_of_edits(path.resolve())
        library = library_for(path.parent, self._settings.libraries)
        library.loaded, is_new = board.library.loaded, path != self.path
        try:
            if collect:
                await self._collect(path.parent)
            edits, parts = board.history.edits, (copied(board.show), list(board.cues))
            self.file = await asyncio.to_thread(saving.save, *parts, self.file, path, library)
        except OSError as error:
            raise Problem(f"not saved: {error.strerror}. The show plays on.", path) from None
        self._saved_edits = edits
        if library.base != board.library.base or collect:
            # What could be launched before, such as the rest of a played folder, still can.
            library.folders = list(dict.fromkeys((*library.folders, *board.library.folders)))
            library.index = await asyncio.to_thread(library.scan)
            board.library = library
        board.touch()
        self.list_shows()
        more = ""
        if collect:
            more = " Its files are collected."
        elif is_new:
            more = await asyncio.to_thread(saving.about_strays, *parts, path.parent)
        log.info("Saved %s.%s", path, more)

    async def _clear_of_edits(self, path: Path) -> Path:
        """An editor's changes are taken in first. If they cannot be, their file is left alone."""
        try:
            if path == self.path:
                await self._reload()
        except Problem as problem:
            log.error("%s", problem)
            taken = {each.stem for each in path.parent.glob("*.toml")}
            return path.with_stem(unused(f"{path.stem}-live", taken))
        return path

    async def _collect(self, folder: Path) -> None:
        board = self._board
        parts = (copied(board.show), list(board.cues), board.library, folder)
        moved = await asyncio.to_thread(saving.collect, *parts)
        # The originals play on until the stage can draw their copies.
        with suppress(TimeoutError):
            async with asyncio.timeout(_WARMING_PATIENCE_S):
                while self._waits_for(moved[x.path] for x in board.show.units() if x.path in moved):
                    await asyncio.sleep(0.02)
        saving.repoint(board.show, moved)
        board.set_cues([saving.repointed(cue, moved) for cue in board.cues])
        board.history.edits += 1
        board.restructured()

    def _waits_for(self, paths: Iterable[str]) -> bool:
        waits = False
        for path in paths:
            with suppress(Problem):
                waits |= not self._board.is_ready(path)
        return waits
