"""The addresses of the projection and the recorder. The projection is kept for each screen."""

import asyncio
import logging
from functools import partial
from pathlib import Path
from typing import Any

from vitrail import folders, tomlfile, tomlwrite
from vitrail.param import Value, trigger
from vitrail.problem import Problem
from vitrail.show.board import Board
from vitrail.show.control import Control, command
from vitrail.show.output import NDI, PASSING, RECORD, VENUE

log = logging.getLogger(__name__)

_WATCH_S = 0.1
_SAVE_AFTER_S = 0.5
_STALE_STATUS_S = 1.5  # until then, an error may be that of the last try
# The stage reports a failure here, and the switch then goes off.
_FAILURES = {RECORD: "/status/record/error", NDI: "/status/ndi/error"}


def path() -> Path:
    return folders.config() / "screens.toml"


class Venue:
    """To be made before `--set` is applied."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._controls = {key: Control(param, key) for key, param in (VENUE | PASSING).items()}
        for key in self._controls:
            # With an `act`, a write is no edit of the show.
            board.tree.add(key, Control(self._controls[key].param, key, partial(self._set, key)))
        reset = trigger("Takes this screen's projection back to its defaults.")
        board.tree.add("/output/reset", command(reset, self._reset))
        self._screen: str | None = None
        self._early: set[str] = set()  # set before the screen was known, so they win over the file
        self._unsaved_since: float | None = None
        self._kept: dict[str, dict[str, Value]] = {}
        self._can_save = True
        self._switched_on_at = board.clock()
        try:
            self._kept = _read()
        except Problem as problem:
            self._can_save = False
            log.error("%s The projection starts at its defaults, and is not saved.", problem)

    async def run(self) -> None:
        try:
            while True:
                self.look()
                since = self._unsaved_since
                if since is not None and self._board.clock() - since > _SAVE_AFTER_S:
                    await asyncio.to_thread(self._write, self._to_save())
                await asyncio.sleep(_WATCH_S)
        finally:
            if self._unsaved_since is not None:
                self._write(self._to_save())

    def look(self) -> None:
        """Follows the stage to another screen, and switches off what has failed there."""
        screen = self._status("/status/output/screen")
        if screen and screen != self._screen:
            self._screen = screen
            for key, param in VENUE.items():
                value = self._kept.get(screen, {}).get(key, param.default)
                if key not in self._early:
                    self._board.store(self._controls[key], value)
            if self._early:
                self._early.clear()
                self._keep()
        is_current = self._board.clock() - self._switched_on_at > _STALE_STATUS_S
        for key, status in _FAILURES.items() if is_current else ():
            if self._board.show.values.get(key) and self._status(status):
                self._board.store(self._controls[key], False)

    def _status(self, address: str) -> str:
        return str(self._board.get(address)) if self._board.tree.lookup(address) else ""

    def _set(self, key: str, value: Value) -> None:
        if key in _FAILURES and value:
            self._switched_on_at = self._board.clock()
        self._board.store(self._controls[key], value)
        if key in VENUE and self._screen is None:
            self._early.add(key)
        elif key in VENUE:
            self._keep()

    def _reset(self) -> None:
        for key, param in VENUE.items():
            self._set(key, param.default)

    def _keep(self) -> None:
        assert self._screen
        values = self._board.show.values
        self._kept[self._screen] = {
            key: values[key] for key, x in VENUE.items() if values.get(key, x.default) != x.default
        }
        if self._can_save and self._unsaved_since is None:
            self._unsaved_since = self._board.clock()

    def _to_save(self) -> dict[str, Any]:
        self._unsaved_since = None
        screens = [
            {"name": name} | {_name(key): _plain(value) for key, value in values.items()}
            for name, values in self._kept.items()
            if values
        ]
        return {"version": 1, "screen": screens} if screens else {"version": 1}

    @staticmethod
    def _write(data: dict[str, Any]) -> None:
        try:
            text = tomlfile.read_text(path()) if path().exists() else ""
            tomlfile.parse(text, path())
            written = tomlwrite.merged(text, data).encode("utf-8", "surrogateescape")
            tomlwrite.write_atomically(path(), written)
        except (OSError, Problem) as error:
            log.error("The projection was not saved: %s", error)


def _name(key: str) -> str:
    return key.removeprefix("/output/").replace("/", "_").replace("-", "_")


def _plain(value: Value) -> object:
    return [round(each, 6) for each in value] if isinstance(value, tuple) else value


def _read() -> dict[str, dict[str, Value]]:
    if not path().exists():
        return {}
    table, kept = tomlfile.load(path()), {}
    table.check_version(1)
    for screen in table.tables("screen"):
        values: dict[str, Value] = {}
        kept[screen.get("name", str, tomlfile.REQUIRED)] = values
        for key, param in VENUE.items():
            if (raw := screen.get(_name(key))) is not None:
                with screen.at(_name(key)):
                    values[key] = param.coerce(raw)
        screen.finish()
    table.finish()
    return kept
