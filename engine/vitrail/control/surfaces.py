"""Everything that plays the show through a mapping: MIDI controllers, keys and foreign OSC."""

import asyncio
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from vitrail.control.mapping import travel
from vitrail.control.mapping.keys import Keys
from vitrail.control.mapping.learning import Learner
from vitrail.control.mapping.lights import lights
from vitrail.control.mapping.player import Player
from vitrail.control.mapping.shelf import Shelf
from vitrail.control.midi.controller import OnClock
from vitrail.control.midi.hub import Hub
from vitrail.control.osc.packet import Message
from vitrail.control.traffic import Traffic
from vitrail.param import Value
from vitrail.settings import Settings
from vitrail.show.board import Board
from vitrail.show.control import Control

_REFRESH_S = 1 / 30
# Patterns, and what phones send without being touched or besides a control's value.
_NOT_LEARNT = re.compile(r"[*?\[\]{}]|^/(ping|accxyz)$|/z$")


class Surfaces:
    def __init__(self, board: Board, settings: Settings, traffic: Traffic, base: Path) -> None:
        """Raises Problem if a mapping that the settings name is missing or wrong."""
        self.on_clock: OnClock = lambda port, data, arrived: None
        self._board = board
        self._traffic = traffic
        self._shelf = Shelf(board, settings.mappings, base)
        self._learner = Learner(board, self._shelf, self.reload)
        self._keys = Keys(board, traffic, self._learner)
        self._apps = Player(board, "OSC", ("osc",))
        self._app_is_here = False
        self._hub = Hub(board, self._shelf, traffic, self._learner, lambda *x: self.on_clock(*x))
        self._waiting_seen: object = None
        self._hand_out()
        self._report_waiting()

    async def run(self) -> None:
        self._shelf.advise()
        async with asyncio.TaskGroup() as group:
            group.create_task(self._hub.run())
            group.create_task(self._refresh())

    def key(self, name: str, down: bool) -> None:
        self._keys.key(name, down)

    def release_keys(self) -> None:
        self._keys.release()

    def key_help(self) -> list[str]:
        return self._keys.help()

    def osc(self, address: str, args: Sequence[object], source: str) -> bool:
        """True if a mapping, or learn, took the message."""
        if not self._learner.armed and ("osc", address) not in self._apps.inputs:
            return False
        place = ("osc", address, 0)
        outcome: object = None
        if self._learner.armed and self._is_foreign(address):
            outcome = self._learner.offer(self._apps, place, args)
        outcome = outcome or self._apps.take(place, args, source)
        if outcome is None:
            return False
        self._app_is_here = True
        self._traffic.add(source, Message(address, list(args)), outcome)
        return True

    def osc_feedback(self) -> Iterator[tuple[str, Value]]:
        """Each foreign address's value. A bundled layout is left out until it has been played."""
        shelf = self._shelf
        mappings = self._apps.mappings
        if not self._app_is_here:
            mappings = [*shelf.own_among(mappings), *filter(shelf.is_asked, mappings)]
        wanted = {
            each.number for mapping in mappings for each in mapping.bindings if each.kind == "osc"
        }
        parts: dict[str, dict[int, float]] = {}
        for shown in lights(self._apps) if wanted else ():
            address, value = str(shown.light.number), shown.value
            if address not in wanted:
                continue
            if isinstance(value, tuple):
                yield address, value
            elif shown.light.argument:
                parts.setdefault(address, {})[shown.light.argument] = float(value)
            else:
                yield address, float(value)
        for address, values in parts.items():
            if len(values) == max(values):
                yield address, tuple(values[place] for place in sorted(values))

    def files(self) -> list[Path]:
        return self._shelf.files()

    def reload(self) -> None:
        """Takes up edits. A bad one is reported, and the last good mapping stays."""
        if self._shelf.reload():
            self._shelf.advise()
            self._hand_out()

    def _hand_out(self) -> None:
        for player in (self._keys.player, self._apps):
            player.use(self._shelf.everything())
        self._hub.update()

    def _is_foreign(self, address: str) -> bool:
        is_ours = self._board.tree.lookup(address) is not None
        return not is_ours and len(address) <= 200 and not _NOT_LEARNT.search(address)

    async def _refresh(self) -> None:
        """Lights follow at a steady rate, however fast the show changes. Input never waits here."""
        changed = asyncio.Event()
        self._hub.on_change = changed.set
        while True:
            changed.clear()
            controllers = [each for each in self._hub.controllers if each.player.mappings]
            for controller in controllers:
                controller.refresh()
            self._report_waiting()
            await (asyncio.sleep(_REFRESH_S) if controllers else changed.wait())

    def _report_waiting(self) -> None:
        board = self._board
        players = [controller.player for controller in self._hub.controllers]
        state = (board.revision, [(player, player.revision) for player in players])
        if state == self._waiting_seen:
            return
        self._waiting_seen = state
        waiting = {
            _plain_address(board, control, binding.to): round(
                control.param.to_unit(travel.value_at(binding, control.param, position)), 3
            )
            for player in players
            for binding, control, position in player.waiting()
        }
        about = "JSON: for each address, where along its range a knob waits to take it over."
        board.report("/status/takeover", json.dumps(waiting), about)


def _plain_address(board: Board, control: Control, written: str) -> str:
    """As the tree lists it: `/layer/selected/knob/1` may be `/layer/2/param/zoom` just now."""
    address = control.root.key or written
    for place, layer in enumerate(board.show.layers, 1):
        if address.startswith(f"{layer.key}/"):
            tail = re.sub(r"^/scene/[^/]+(?=/)", "", address.removeprefix(layer.key))
            address = f"/layer/{place}{tail}"
            break
    if control.component is None or not control.root.key:
        return address
    letters = "rgba" if control.root.param.kind == "color" else "xyzw"
    return f"{address}/{letters[control.component]}"
