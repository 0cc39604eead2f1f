"""Learn: an address is armed, a control moves, and the pair goes into the user's own file."""

import asyncio
import contextlib
import logging
import re
import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from vitrail import tomlfile
from vitrail.control.mapping.model import MIDI_KINDS, WHOLE_CHANNEL, describe, key_name
from vitrail.control.mapping.player import Place, Player
from vitrail.control.mapping.reading import read_mapping
from vitrail.control.mapping.shelf import Shelf, own_folder
from vitrail.param import Param, text
from vitrail.problem import Problem
from vitrail.show.board import Board
from vitrail.show.control import Control

log = logging.getLogger(__name__)

ADDRESS = "/learn"
Entry = dict[str, Any]
_HEADING = "# Learn saves here. Edit freely: comments are kept, and a running show follows.\n"
# What belongs to the hardware, and so outlasts a change of address.
_OF_THE_CONTROL = ("encoding", "travel", "feedback")
_INLINE = re.compile(r"^\W*control\W*=", re.MULTILINE)  # `control = [...]`, not [[control]]
_JITTER = 2
# A forgotten learn would take the next control, in the middle of a show.
ARMED_S = 60.0


class Learner:
    def __init__(self, board: Board, shelf: Shelf, on_saved: Callable[[], None]) -> None:
        self.armed = ""
        self._board = board
        self._shelf = shelf
        self._on_saved = on_saved
        self._resting: dict[tuple[str, Place], float] = {}
        self._lapse: asyncio.TimerHandle | None = None
        about = "Arms an address, or `ADDRESS=VALUE`, for the next control that moves; or nothing."
        board.tree.add(ADDRESS, Control(text("", about), act=self.arm, read=lambda: self.armed))

    def arm(self, wanted: str) -> None:
        address, has_value, value = (part.strip() for part in wanted.partition("="))
        if address:
            control = self._board.tree.find(address)
            if not control.writable or address == ADDRESS:
                raise Problem(f"no control can play {address}.")
            if has_value:
                control.param.coerce(value)
            elif control.param.kind == "text" and not control.param.choices:
                raise Problem(f"{address} takes text, so give it too, as {address}=NAME.")
        self.armed = f"{address}={value}" if address and has_value else address
        self._resting.clear()
        self._board.touch()
        if self._lapse:
            self._lapse.cancel()
        if self.armed:
            with contextlib.suppress(RuntimeError):  # no loop runs
                self._lapse = asyncio.get_running_loop().call_later(ARMED_S, self.arm, "")

    def offer(self, player: Player, place: Place, sent: Sequence[object]) -> str | None:
        """Learns this control if the message is a deliberate move, and says what it did."""
        address, has_value, value = self.armed.partition("=")
        control = self._board.tree.lookup(address)
        if control is None or not self._is_deliberate(player, place, sent, control.param):
            return None
        self.arm("")
        label = describe(*place[:2])
        entry = _entry(player, place, sent, control.param, address, value if has_value else None)
        try:
            if control.param.is_tuple and not has_value and len(sent) < 2:
                raise Problem(f"{address} has several numbers. Learn them one at a time.")
            path = self._save(player, place[0], entry)
        except Problem as problem:
            log.warning("Learn: %s is not saved. %s", label, problem)
            return f"not learnt: {problem}"
        log.info("Learn: %s of %s plays %s. Saved in %s.", label, player.name, address, path)
        self._on_saved()
        if sent and isinstance(sent[0], int | float):
            player.positions[place] = sent[0]
        return f"learnt for {address}"

    def _is_deliberate(
        self, player: Player, place: Place, sent: Sequence[object], param: Param
    ) -> bool:
        kind, bound = place[0], player.chosen(place)
        if any(each.to and not each.to.startswith("/") for each in bound):
            return False  # shift and the banks go on working, to reach the controls behind them
        if kind == "osc":
            return bool(sent) or (param.kind == "trigger" and not bound)
        if kind in ("note", "program", "key"):
            return bool(sent[0])
        now = sent[0]
        assert isinstance(now, int)
        rest = self._resting.get((player.name, place), player.positions.get(place))
        if rest is None or any(each.encoding for each in bound):
            return True
        self._resting[player.name, place] = rest
        # A worn knob twitches by itself, and a button may be let go just now.
        is_release = now == 0 and rest == 127
        is_again = now == rest == 127
        return is_again or (not is_release and abs(now - rest) > _JITTER)

    def _save(self, player: Player, kind: str, entry: Entry) -> Path:
        from vitrail.tomlwrite import write_atomically

        path, head = self._destination(player, kind)
        before = tomlfile.read_text(path) if path.exists() else head
        read_mapping(before, path)
        after = _with_entry(before, entry)
        read_mapping(after, path)
        try:
            write_atomically(path, after.encode("utf-8", "surrogateescape"))
        except OSError as error:
            raise Problem(f"cannot write it: {error.strerror}.", path) from None
        return path

    def _destination(self, player: Player, kind: str) -> tuple[Path, str]:
        """The strongest of the user's files for this surface, or else a new one's first lines."""
        import tomlkit

        is_midi = kind in MIDI_KINDS
        for mapping in self._shelf.own_among(player.mappings):
            if is_midi or any(each.kind == kind for each in mapping.bindings):
                return mapping.path, ""
        head: Entry = {"version": 1, "device": player.device} if is_midi else {"version": 1}
        stem = "-".join(re.findall(r"[^\W_]+", player.device.casefold()))[:80]
        path = own_folder() / f"learnt-{stem}.toml"
        return path, _HEADING + tomlkit.dumps(head | {"overlay": True})


def _entry(
    player: Player, place: Place, sent: Sequence[object], param: Param, to: str, value: str | None
) -> Entry:
    kind, number, channel = place
    entry: Entry = {kind: True if number == WHOLE_CHANNEL else number}
    entry |= {"channel": channel} if channel else {}
    entry |= {"shift": True} if player.shift else {}
    old = next(iter(player.chosen(place)), None)
    entry |= {"bank": old.bank} if old and old.bank else {}
    entry["to"] = to
    if old:
        entry |= {key: old.table.data[key] for key in _OF_THE_CONTROL if key in old.table.data}
    if value is not None:
        entry["value"] = param.coerce(value)
        entry.pop("encoding", None)
    elif kind == "cc" and "encoding" not in entry and param.kind != "trigger":
        was_button = old is not None and old.mode in ("trigger", "toggle", "hold")
        if was_button or (param.kind == "bool" and sent[0] == 127):
            entry["mode"] = "toggle"
    if old and (light := old.light) and kind != "osc":
        entry["light"] = {name: [*x] if x[1] else x[0] for name, x in light.colours.items()}
        if (light.kind, light.number, light.channel) != place:
            entry["light"] |= {light.kind: light.number, "channel": light.channel}
            entry["light"]["range"] = [*light.span]
    return entry


def _with_entry(before: str, entry: Entry) -> str:
    """Changes the tables that have just this control, or else adds one."""
    from vitrail.tomlwrite import merged

    data, kind = tomllib.loads(before), next(iter(entry))

    def control_in(table: Entry) -> object:
        number = table.get(kind)
        return (
            key_name(str(number)) if kind == "key" else str(number),
            table.get("channel", data.get("channel", entry.get("channel")))
            if kind in MIDI_KINDS
            else 0,
            table.get("shift", False),
            table.get("bank"),
        )

    tables = data.setdefault("control", [])
    same = [place for place, table in enumerate(tables) if control_in(table) == control_in(entry)]
    for place in same:
        # A second table for the control stays, leading nowhere, for the sake of its comments.
        tables[place] = entry if place == same[0] else tables[place] | {"to": []}
    if not same and not _INLINE.search(before):
        # Far quicker than parsing the file for its comments, and the desk waits for this.
        newline = "\r\n" if "\r\n" in before else "\n"
        added = merged("", {"control": [entry]}).strip()
        return before.rstrip() + f"\n\n{added}\n".replace("\n", newline)
    if not same:
        tables.append(entry)
    return merged(before, data)
