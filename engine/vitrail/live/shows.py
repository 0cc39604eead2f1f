"""The show's file while it plays: reloading, saving, opening and collecting."""

import asyncio
import copy
import logging
import os
import re
import shutil
from collections.abc import Callable, Coroutine
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from vitrail import folders, tomlfile, tomlwrite
from vitrail.param import switch, text, trigger
from vitrail.problem import Problem, suggest
from vitrail.settings import Settings
from vitrail.show import looks, merging
from vitrail.show.board import Board
from vitrail.show.control import Control, command
from vitrail.show.library import Library, stem
from vitrail.show.model import Layer, Show, Unit, unused
from vitrail.show.reading import SETTINGS, Document, read_table
from vitrail.show.writing import Data, Namer, show_data
from vitrail.target import Opened, library_for, open_target

log = logging.getLogger(__name__)

# What Windows refuses in a file name, which covers the other systems too.
_BAD_NAME = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^\.|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)$', re.I)
_OPEN = text("", "Opens a show from this show's folder or from the shows folder.")


def as_written(unit: Unit) -> str:
    return unit.name


class Shows:
    path: Path | None
    # The file as it was last read or written, and its tables: what edits are measured against.
    text: str
    _base: Data

    def __init__(self, board: Board, opened: Opened, settings: Settings) -> None:
        self._board, self._settings = board, settings
        self.before_leaving: Callable[[], None] = lambda: None
        self._tasks: set[asyncio.Task[None]] = set()
        self._saving = asyncio.Lock()
        self._take(opened)
        add = board.tree.add
        add("/show/name", Control(text("", "The show's name."), read=lambda: self.name))
        where = text("", "Its file; empty until it has been saved.")
        add("/show/path", Control(where, read=lambda: str(self.own_path or "")))
        changed = switch(False, "Whether it has changed since it was saved.")
        add("/show/unsaved", Control(changed, read=lambda: self.is_unsaved))
        add("/show/new", command(trigger("Starts an empty show."), self._new))
        add("/show/save", command(trigger("Saves the show."), self._save))
        add("/show/save_as", Control(text("", "Saves it under a new name."), act=self._save_as))
        collect = trigger("Copies all that the show uses into its folder, and saves it.")
        add("/show/collect", command(collect, partial(self._save, collect=True)))
        self.list_shows()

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

    @property
    def _layer_ids(self) -> list[str]:
        return [each["id"] for each in self._base.get("layer", [])]

    def import_folder(self) -> Path:
        return (self.own_path.parent if self.own_path else folders.documents()) / "imported"

    def list_shows(self) -> None:
        param = replace(_OPEN, choices=tuple(self._openable()))
        self._board.tree.add("/show/open", Control(param, act=self._open))

    def reload(self) -> None:
        """Takes up an edit of the file. What was played since stays, unless the edit changed it."""
        board = self._board
        if not self.path or not self.path.exists():
            return
        written = tomlfile.read_text(self.path)
        if written == self.text or not written.strip():
            return
        table = tomlfile.parse(written, self.path)
        layers = table.data.get("layer")
        old = tomlfile.parse(self.text, self.path).data.get("layer", [])
        if isinstance(layers, list):
            merging.carry_ids(old, self._layer_ids, layers)
        board.library.forget_problems()
        document = read_table(table, board.library)
        edited = show_data(document.show, document.cues, board.library, as_written, regular=True)
        live = self.data()
        try:
            merged = merging.merge(self._base, edited, live)
            document = read_table(
                tomlfile.Table(copy.deepcopy(merged), self.path, ""), board.library
            )
        except Problem:
            log.warning(
                "The edit does not fit what was changed while playing, which /show/undo restores."
            )
        was_unsaved = self.is_unsaved
        board.history.checkpoint()
        self._adopt(document)
        self.text, self._base = written, edited
        self._saved_edits = -1 if was_unsaved else board.history.edits
        log.info("Loaded %s.", self.path)

    def data(self, with_cues: bool = True) -> Data:
        board = self._board
        return show_data(
            board.show, board.cues * with_cues, board.library, as_written, regular=True
        )

    def resumed(self, opened: Opened, is_unsaved: bool) -> None:
        self._take(opened)
        self._saved_edits = -1 if is_unsaved else self._board.history.edits

    async def finish(self) -> None:
        await asyncio.gather(*self._tasks)

    def _take(self, opened: Opened) -> None:
        """`opened` is the show as its file has it."""
        self.path = opened.path
        self.text = opened.text
        document = opened.document
        self._base = show_data(
            document.show, document.cues, opened.library, as_written, regular=True
        )
        self._saved_edits = self._board.history.edits

    def _adopt(self, document: Document, whole: bool = False) -> None:
        board = self._board
        for problem in document.problems:
            log.error("%s", problem)
        board.cues = document.cues
        board.tree.forget("/cue")
        looks.replace(board, document.show)
        for prefix, fields in SETTINGS.values():
            for name, param in fields.items():
                key = f"{prefix}/{name}"
                value = document.show.values.get(key, param.default)
                if key == "/tempo/bpm" and board.conductor.following != "manual":
                    continue  # a file's tempo is only where the beat starts
                if value != board.show.values.get(key, param.default):
                    board.set(key, value, "file")
        for key in ("/master/brightness", "/master/flash_guard"):
            if key in document.show.values or whole:
                value = document.show.values.get(key, board.tree.find(key).param.default)
                board.set(key, value, "file")

    def _switch_to(self, opened: Opened) -> None:
        board = self._board
        self.before_leaving()
        opened.library.loaded = board.library.loaded | opened.library.loaded
        board.library = opened.library
        board.schedule.cancel()
        looks.replace(board, Show())
        self._adopt(opened.document, whole=True)
        board.current_cue = 0
        board.history.clear()
        self._take(opened)
        self.list_shows()

    def _new(self) -> None:
        library = library_for(folders.documents(), self._settings.libraries, own=False)
        self._switch_to(Opened(Document(Show([Layer("/layer/layer-1")])), library))

    def _open(self, name: str) -> None:
        shows = self._openable()
        path = next(
            (path for each, path in shows.items() if each.casefold() == name.casefold()), None
        )
        if path is None:
            raise Problem(f'there is no show "{name[:80]}".{suggest(name, shows)}')
        self._switch_to(open_target(str(path), self._settings.libraries))
        log.info("Opened %s.", path)

    def _openable(self) -> dict[str, Path]:
        beside = self.own_path.parent.glob("*.toml") if self.own_path else ()
        kept = (*folders.documents().glob("*/*.toml"), *folders.documents().glob("*.toml"))
        found: dict[str, Path] = {}
        for path in dict.fromkeys((*sorted(beside), *sorted(kept), folders.DEMO)):
            try:
                if re.search(r"\[\[\s*layer\s*]]", tomlfile.read_text(path)):
                    found[unused(path.stem, set(found))] = path
            except Problem:
                continue
        return found

    def _save(self, collect: bool = False) -> None:
        path = self.own_path
        if path is None:
            name = unused(self.name, {each.name for each in folders.documents().glob("*")})
            path = folders.documents() / name / f"{name}.toml"
        self._start(self._write(path, collect))

    def _save_as(self, name: str) -> None:
        name = name.strip().removesuffix(".toml")
        if not name or len(name) > 100 or _BAD_NAME.search(name):
            raise Problem('give a plain name, with none of / \\ : * ? " < > |.')
        folder = self.own_path.parent if self.own_path else folders.documents() / name
        path = folder / f"{name}.toml"
        if path.exists() and path != self.path:
            raise Problem(f"{path} exists already. Choose another name.")
        self._start(self._write(path, collect=False))

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _write(self, path: Path, collect: bool) -> None:
        async with self._saving:
            try:
                await self._write_now(self._clear_of_edits(path), collect)
            except OSError as error:
                log.error("%s: not saved: %s. The show plays on.", path, error.strerror)
            except Problem as problem:
                log.error("Not saved: %s", problem)

    def _clear_of_edits(self, path: Path) -> Path:
        """An editor's changes are taken in first. If they cannot be, their file is left alone."""
        try:
            if path == self.path:
                self.reload()
        except Problem as problem:
            log.error("%s", problem)
            taken = {each.stem for each in path.parent.glob("*.toml")}
            return path.with_stem(unused(f"{path.stem}-live", taken))
        return path

    async def _write_now(self, path: Path, collect: bool) -> None:
        board, before, before_path = self._board, self.text, self.path
        library = library_for(path.parent, self._settings.libraries)
        library.loaded = board.library.loaded
        moved: dict[str, str] = {}
        if collect:
            shows = (board.show, *(cue.look for cue in board.cues))
            paths = {unit.path for show in shows for unit in show.units(listed=True)}
            files = {x: shader.files for x in paths if (shader := library.shader(x))}
            moved = await asyncio.to_thread(_collect, files, path.parent)
        name_of = _namer(library, moved)
        edits = board.history.edits
        data = show_data(board.show, board.cues, library, name_of)
        base = show_data(board.show, board.cues, library, name_of, regular=True)
        merged = await asyncio.to_thread(tomlwrite.merged, before, data, self._layer_ids)
        if path == before_path and path.exists() and tomlfile.read_text(path) not in (before, ""):
            raise Problem("it was edited during the save. Save again.", path)
        await asyncio.to_thread(
            tomlwrite.write_atomically, path, merged.encode("utf-8", "surrogateescape")
        )
        log.info("Saved %s.", path)
        if self.path != before_path:
            return  # another show was opened meanwhile
        board.library = library
        for show in (board.show, *(cue.look for cue in board.cues)):
            for unit in show.units(listed=True):
                unit.name, unit.path = name_of(unit), moved.get(unit.path, unit.path)
        self.path, self.text, self._base, self._saved_edits = path, merged, base, edits
        board.restructured()
        self.list_shows()


def _namer(library: Library, moved: dict[str, str]) -> Namer:
    """Names each file so that a show in the library's folder finds that very one."""

    @cache
    def name(written: str, path: str) -> str:
        for candidate in (written, stem(path)):
            try:
                shader = library.loaded.get(path)
                if library.locate(candidate, getattr(shader, "role", None)) == path:
                    return candidate
            except Problem:
                continue
        if Path(path).is_relative_to(library.base):
            return f"./{Path(path).relative_to(library.base).as_posix()}"
        return Path(path).as_posix()

    return lambda unit: name(unit.name, moved.get(unit.path, unit.path))


def _collect(files: dict[str, tuple[Path, ...]], folder: Path) -> dict[str, str]:
    """Copies each shader with its includes and pictures, and returns where each one went."""
    moved = {}
    for path, parts in files.items():
        own = [each for each in parts if not each.is_relative_to(folders.BUNDLED)]
        if all(each.is_relative_to(folder) for each in own):
            continue
        root = Path(os.path.commonpath([each.parent for each in own]))
        taken = {each.name for each in folder.glob("collected/*")}
        home = folder / "collected" / unused(stem(path), taken)
        for each in own:
            (home / each.relative_to(root)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(each, home / each.relative_to(root))
        moved[path] = str(home / Path(path).relative_to(root))
    return moved
