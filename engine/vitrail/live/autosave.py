"""Keeps the live state on disk, apart from the user's own file."""

import asyncio
import errno
import hashlib
import logging
import os
import sqlite3
import threading
import time
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import msgpack

from vitrail import folders, tomlfile
from vitrail.live.messages import Options
from vitrail.live.showfile import ShowFile
from vitrail.live.shows import Shows
from vitrail.problem import Problem
from vitrail.show import fields, looks
from vitrail.show.board import Board
from vitrail.show.history import IN_A_LOOK
from vitrail.show.library import Library
from vitrail.show.model import Cue, Launch, Show
from vitrail.show.reading import SETTING_KEYS, Document
from vitrail.show.units import listed
from vitrail.target import BUNDLED, Opened, library_for, path_of
from vitrail.tomlwrite import write_atomically

log = logging.getLogger(__name__)

_EVERY_S = 0.4
_CLOCKS_EVERY_S = 10
MAX_KEPT = 20
# The rest belongs to the machine or to one run, such as a recording.
_RESUMED = (
    *IN_A_LOOK,
    *(f"/master/{name}" for name in fields.MASTER),
    *SETTING_KEYS,
)
_OF_THE_POINTER = ("/pointer", "/pointer/zoom")


class State(msgspec.Struct):
    """The show itself, not its file's tables: it opens whatever has become of its shaders."""

    show: bytes  # a Show
    bulk: bytes  # a compressed _Bulk
    file: bytes
    layer_ids: tuple[str, ...]
    folders: list[bytes]  # the library's base, then its folders
    is_unsaved: bool
    sets: tuple[str, ...]
    current_cue: int
    now: float = 0.0
    # Users' states must open in every later release: a change to `Show` that breaks the one in
    # tests/live/stored needs a new version here, and a migration.
    version: Literal[1] = 1


class _Bulk(msgspec.Struct):
    """What is large, and seldom changes."""

    cues: list[Cue]
    text: bytes  # of the show file that this state grew from


class Resumed(msgspec.Struct):
    state: State
    live: Opened
    on_disk: ShowFile


class Autosave:
    """One state for each target. A state that is left with unsaved work is kept for `--restore`."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._folder = self._folder_for(options.target)
        self._live = self._folder / "live.state"
        self._bulk: tuple[list[Cue], str, bytes] | None = None
        self._writing, self._is_closed = threading.Lock(), False
        self.lock: sqlite3.Connection | None = None
        self._written: State | None = None
        self._written_at = -float(_CLOCKS_EVERY_S)

    def recall(self, is_restart: bool) -> Resumed | None:
        """The state to go on from, if there is one."""
        options = self._options
        self._claim(patience_s=1.0 * is_restart)
        if options.restore and not is_restart:
            self._shelve(self._live)
            kept = self._kept()
            if options.restore > len(kept):
                raise Problem(f"--restore: this show has {len(kept)} unsaved versions.")
            log.info("Restored the unsaved work of %s.", _when(kept[-options.restore]))
            return self._read(kept[-options.restore])
        if self._live.exists() and (is_restart or not options.fresh):
            try:
                resumed = self._read(self._live)
                if is_restart or _is_unedited(resumed.on_disk):
                    if not is_restart:
                        log.info(
                            "Resumed the show as it was at %s. --fresh starts it anew.",
                            _when(self._live),
                        )
                    return resumed
                log.info("The show file is newer than the state that was left, so it starts anew.")
            except Problem as problem:
                log.warning(
                    "The last state cannot be resumed, so the show starts anew: %s", problem
                )
        self._shelve(self._live)
        if (kept := self._kept()) and not (told := kept[-1].with_suffix(".told")).exists():
            log.info(
                "Unsaved work from %s was kept. Add --restore to get it back.", _when(kept[-1])
            )
            with suppress(OSError):
                told.touch()
        return None

    async def run(self, board: Board, shows: Shows) -> None:
        revision, has_failed = -1, False
        while True:
            if self._is_due or board.revision != revision:
                revision = board.revision
                try:
                    await self.write(board, shows)
                    has_failed = False
                except OSError as error:
                    if not has_failed:
                        log.warning(
                            "%s: cannot autosave: %s. The show plays on.",
                            self._folder,
                            error.strerror,
                        )
                    revision, has_failed = -1, True
            await asyncio.sleep(_EVERY_S)

    async def write(self, board: Board, shows: Shows) -> None:
        """Unless nothing has changed. Raises OSError."""
        await asyncio.to_thread(self._packed, list(board.cues), shows.file.text)
        state = self._state(board, shows)
        if self._is_due or state != self._written:
            await asyncio.to_thread(self._write_live, state, board.now)
            self._written, self._written_at = state, time.perf_counter()

    def keep_unsaved(self, board: Board, shows: Shows) -> None:
        """When a show is left, by quitting or for another one."""
        if shows.is_unsaved:
            folder = self._folder_for(str(shows.own_path)) if shows.own_path else self._folder
            try:
                _write(_next_kept(folder), self._state(board, shows), board.now)
            except OSError as error:
                log.error("%s: cannot keep the unsaved work: %s.", folder, error.strerror)
                raise Problem("the unsaved work cannot be kept. Save the show first.") from None
            which = f' "{shows.own_path}"' if shows.own_path else ""
            target = which or (f' "{self._options.target}"' if self._options.target else "")
            log.info("Unsaved work was kept: vitrail play%s --restore", target)

    def close(self, board: Board, shows: Shows) -> None:
        with suppress(Problem, OSError):
            self.keep_unsaved(board, shows)
            with self._writing:
                self._is_closed = True
                self._live.unlink(missing_ok=True)
        if self.lock:
            self.lock.close()

    def _claim(self, patience_s: float) -> None:
        """Each running copy of a show has a state of its own, which a lock marks as in use.

        SQLite's is the one file lock in the standard library that every system has.
        """
        for number in count(1):
            self._live = self._folder / ("live.state" if number == 1 else f"live-{number}.state")
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                self.lock = sqlite3.connect(self._live.with_suffix(".lock"), timeout=patience_s)
                self.lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
                return
            except (OSError, sqlite3.Error) as error:
                if self.lock:
                    self.lock.close()
                if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
                    return  # writing the state will fail too, and say why

    @property
    def _is_due(self) -> bool:
        return time.perf_counter() - self._written_at > _CLOCKS_EVERY_S

    def _write_live(self, state: State, now: float) -> None:
        # A write that landed after a normal quit would pass for a crash.
        with self._writing:
            if not self._is_closed:
                _write(self._live, state, now)

    @staticmethod
    def _folder_for(target: str | None) -> Path:
        path = path_of(target)
        if path and os.path.lexists(path):
            path = path.resolve()
        path = path or Path(str(target))
        digest = hashlib.sha256(os.fsencode(path)).hexdigest()
        return folders.state() / "autosave" / f"{path.stem[:40]}-{digest[:12]}"

    def _kept(self) -> Sequence[Path]:
        return sorted(self._folder.glob("unsaved-*.state"))

    def _shelve(self, path: Path) -> None:
        """Even a state that cannot be read is kept: a later start may be able to."""
        with suppress(OSError):
            with suppress(msgspec.DecodeError):
                if not msgpack.decode(path.read_bytes(), type=State).is_unsaved:
                    path.unlink()
                    return
            path.replace(_next_kept(self._folder))

    def _packed(self, cues: list[Cue], text: str) -> bytes:
        bulk = self._bulk
        # Cues never change, so comparing them finds the same objects at once.
        if bulk is None or bulk[:2] != (cues, text):
            # In pieces, since the encoder keeps the desk waiting while it runs.
            parts = [msgspec.Raw(_encoded(cue)) for cue in cues]
            data = _encoded({"cues": parts, "text": text.encode("utf-8", "surrogateescape")})
            bulk = self._bulk = list(cues), text, zlib.compress(data, 1)
        return bulk[2]

    def _state(self, board: Board, shows: Shows) -> State:
        show, library = board.show, board.library
        values = {
            k: x for k, x in show.values.items() if k.startswith(_RESUMED) or k in _OF_THE_POINTER
        }
        if board.autopilot.paused and not values.get("/autopilot/resume"):
            values["/autopilot/on"] = False
        return State(
            _encoded(replace(show, values=values, glides={})),
            self._packed(board.cues, shows.file.text),
            os.fsencode(shows.path or ""),
            shows.file.layer_ids,
            [os.fsencode(each) for each in (library.base, *library.folders)],
            shows.is_unsaved,
            self._options.sets,
            board.current_cue,
        )

    def _read(self, path: Path) -> Resumed:
        try:
            state = msgpack.decode(path.read_bytes(), type=State)
            show = msgpack.decode(state.show, type=Show)
            bulk = msgpack.decode(zlib.decompress(state.bulk), type=_Bulk)
        except (OSError, msgspec.DecodeError, zlib.error) as error:
            raise Problem(f"it is damaged ({error}).", path) from None
        base, *places = (Path(os.fsdecode(each)) for each in state.folders)
        library = library_for(base, self._options.settings.libraries, own=base in places)
        bundled = _bundled_among(places)
        own = (each for each in places if each not in bundled)
        library.folders = list(dict.fromkeys((*library.folders, *own)))
        for look in (show, *(cue.look for cue in bulk.cues)):
            _relink(look)
            _relocate(look, library, bundled)
        looks.fit_values(Board(show, library, lambda: state.now))
        file = Path(os.fsdecode(state.file)) if state.file else None
        text = bulk.text.decode("utf-8", "surrogateescape")
        live = Opened(Document(show, bulk.cues, current_cue=state.current_cue), library)
        return Resumed(state, live, ShowFile(file, text, state.layer_ids))


def _relink(look: Show) -> None:
    """Each layer goes on with the scene that it was heading for, the very one of its list."""
    for layer in look.layers:
        scene = layer.scene and listed(layer, layer.scene.name, layer.scene.path)
        layer.launches = [Launch(scene)] if scene else []


def _bundled_among(places: list[Path]) -> dict[Path, Path]:
    """The bundled folders of the installation that wrote a state, and where ours has each."""
    parts = [each.relative_to(folders.BUNDLED) for each in BUNDLED]
    roots = (x.parent for x in places if all(x.parent / part in places for part in parts))
    return {root / part: folders.BUNDLED / part for root in roots for part in parts}


def _relocate(look: Show, library: Library, bundled: dict[Path, Path]) -> None:
    """An upgrade moves the bundled shaders, and may leave the old ones behind."""
    for unit in look.units(listed=True):
        if folder := bundled.get(Path(unit.path).parent):
            unit.path = str(folder / Path(unit.path).name)
        with suppress(Problem):
            if not Path(unit.path).exists():
                unit.path = library.locate(unit.name, None)


def _is_unedited(file: ShowFile) -> bool:
    """A file that has gone is not newer either."""
    return not file.path or not file.path.exists() or tomlfile.read_text(file.path) == file.text


def _encoded(part: object) -> bytes:
    try:
        return msgpack.encode(part)
    except (UnicodeError, OverflowError):
        raise OSError(errno.EINVAL, "a path is not Unicode, or a number is too large") from None


def _write(path: Path, state: State, now: float) -> None:
    write_atomically(path, _encoded(msgspec.structs.replace(state, now=now)))


def _next_kept(folder: Path) -> Path:
    for old in sorted(folder.glob("unsaved-*.state"))[: 1 - MAX_KEPT]:
        old.unlink()
        old.with_suffix(".told").unlink(missing_ok=True)
    return folder / f"unsaved-{time.time_ns()}.state"


def _when(path: Path) -> str:
    return time.strftime("%H:%M on %d %b", time.localtime(path.stat().st_mtime))
