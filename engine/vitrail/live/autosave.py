"""Keeps the live state on disk, apart from the user's own file."""

import asyncio
import copy
import hashlib
import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from vitrail import folders, tomlfile
from vitrail.live.messages import Options
from vitrail.live.shows import Shows, as_written
from vitrail.problem import Problem
from vitrail.show import fields
from vitrail.show.board import Board
from vitrail.show.model import Clock, Cue
from vitrail.show.reading import read_table
from vitrail.show.writing import cue_data
from vitrail.target import Opened, library_for, open_target
from vitrail.tomlwrite import write_atomically

log = logging.getLogger(__name__)

_EVERY_S = 0.4
_CLOCKS_EVERY_S = 10
MAX_KEPT = 20
_MOMENTARY = (*(f"/master/{name}" for name in fields.NEVER_SAVED), "/pointer", "/pointer/zoom")


class State(msgspec.Struct):
    show: dict[str, Any]  # as the tables of a show file, so it has that file's version
    cues: list[msgspec.Raw]
    file: str  # the show file, and a digest of the text that this state grew from
    digest: str
    folder: str
    is_unsaved: bool
    sets: tuple[str, ...]
    values: dict[str, bool | float | tuple[float, ...]]
    clocks: dict[str, Clock]
    current_cue: int
    now: float = 0.0


class Resumed(msgspec.Struct):
    state: State
    live: Opened
    on_disk: Opened


class Autosave:
    """One state for each target. A state that is left with unsaved work is kept for `--restore`."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._folder = self._folder_for(options.target)
        self._live = self._folder / "live.json"
        self._cues: dict[int, tuple[Cue, msgspec.Raw]] = {}

    def recall(self, is_restart: bool) -> Resumed | None:
        """The state to go on from, if there is one."""
        options = self._options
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
                if is_restart or _digest(resumed.on_disk.text) == resumed.state.digest:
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
        last: State | None = None
        written_at, revision, has_failed = -float(_CLOCKS_EVERY_S), -1, False
        while True:
            is_due = time.perf_counter() - written_at > _CLOCKS_EVERY_S
            if is_due or board.revision != revision:
                revision, state = board.revision, self._state(board, shows)
                try:
                    if is_due or state != last:
                        await asyncio.to_thread(_write, self._live, state, board.now)
                        last, written_at, has_failed = state, time.perf_counter(), False
                except OSError as error:
                    if not has_failed:
                        log.warning(
                            "%s: cannot autosave: %s. The show plays on.",
                            self._folder,
                            error.strerror,
                        )
                    revision, has_failed = -1, True
            await asyncio.sleep(_EVERY_S)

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
            self._live.unlink(missing_ok=True)

    @staticmethod
    def _folder_for(target: str | None) -> Path:
        path = Path(target or folders.DEMO).expanduser()
        name = str(path.resolve()) if path.exists() else str(target)
        return folders.state() / "autosave" / f"{path.stem[:40]}-{_digest(name)[:12]}"

    def _kept(self) -> Sequence[Path]:
        return sorted(self._folder.glob("unsaved-*.json"))

    def _shelve(self, path: Path) -> None:
        """Even a state that cannot be read is kept: a later start may be able to."""
        with suppress(OSError):
            if b'"is_unsaved":false' in path.read_bytes():
                path.unlink()
            else:
                path.replace(_next_kept(self._folder))

    def _state(self, board: Board, shows: Shows) -> State:
        # A cue never changes, so it is written out once however many there are.
        self._cues = {
            id(cue): self._cues.get(id(cue))
            or (cue, msgspec.Raw(msgspec.json.encode(cue_data(cue, board.library, as_written))))
            for cue in board.cues
        }
        data, values = shows.data(with_cues=False), board.show.values
        if board.autopilot.paused and not values.get("/autopilot/resume"):
            data["autopilot"]["on"] = False
        return State(
            data,
            [raw for _, raw in self._cues.values()],
            str(shows.path or ""),
            _digest(shows.text),
            str(board.library.base),
            shows.is_unsaved,
            self._options.sets,
            {
                key: x
                for key in _MOMENTARY
                if isinstance(x := values.get(key), bool | float | tuple)
            },
            dict(board.show.clocks),
            board.current_cue,
        )

    def _read(self, path: Path) -> Resumed:
        libraries = self._options.settings.libraries
        try:
            state = msgspec.json.decode(path.read_bytes(), type=State)
            data = copy.deepcopy(state.show) | {"cue": [msgspec.json.decode(x) for x in state.cues]}
        except (OSError, msgspec.DecodeError) as error:
            raise Problem(f"it is damaged ({error}).", path) from None
        file = Path(state.file) if state.file else None
        # A shader named on the command line brings its folder along; a library name does not.
        own = bool(file) or Path(self._options.target or "").expanduser().exists()
        library = library_for(Path(state.folder), libraries, own)
        live = Opened(read_table(tomlfile.Table(data, path, ""), library), library)
        live.document.show.values |= state.values
        live.document.show.clocks = state.clocks
        try:
            on_disk = open_target(state.file, libraries) if file else live
        except Problem as problem:
            log.error("%s", problem)
            on_disk = Opened(live.document, library, file)
        return Resumed(state, live, on_disk)


def _write(path: Path, state: State, now: float) -> None:
    write_atomically(path, msgspec.json.encode(msgspec.structs.replace(state, now=now)))


def _next_kept(folder: Path) -> Path:
    for old in sorted(folder.glob("unsaved-*.json"))[: 1 - MAX_KEPT]:
        old.unlink()
        old.with_suffix(".told").unlink(missing_ok=True)
    return folder / f"unsaved-{time.time_ns()}.json"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogateescape")).hexdigest()


def _when(path: Path) -> str:
    return time.strftime("%H:%M on %d %b", time.localtime(path.stat().st_mtime))
