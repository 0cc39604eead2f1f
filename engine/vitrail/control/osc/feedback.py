"""Sends the show's values to OSC apps, so that their faders follow."""

import asyncio
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from vitrail.control.osc import packet
from vitrail.control.osc.mirror import PERIOD_S, Mirror, news
from vitrail.control.osc.packet import Message
from vitrail.control.osc.pattern import Patterns, is_pattern
from vitrail.control.osc.peer import Peer, addresses_of, is_local
from vitrail.param import Value
from vitrail.problem import Problem
from vitrail.show.board import Board

SUBSCRIBE, UNSUBSCRIBE = "/feedback/subscribe", "/feedback/unsubscribe"
MAX_SUBSCRIBERS = 16
MAX_WATCHED = 1000
# A phone drops what does not fit its socket's buffer, so the first state comes in small bursts.
_BURST, _BURST_PAUSE_S = 32, 0.004

ForeignFeedback = Callable[[], Iterable[tuple[str, Any]]]
Place = tuple[str, int]


@dataclass
class Listener:
    place: Place
    sends_from: int = 0  # its own port, if it subscribed
    wanted: list[str] = field(default_factory=list)  # addresses and patterns; none means all
    used: set[str] = field(default_factory=set)  # other spellings that it has sent to
    sent: dict[str, Value] = field(default_factory=dict)
    said: dict[str, list[Any]] = field(default_factory=dict)  # since `sent`

    def is_at(self, peer: Peer) -> bool:
        if peer.host != self.place[0]:
            return False
        # Several apps may share this machine; a tablet runs one.
        return not is_local(peer.host) or peer.port in (self.sends_from, self.place[1])


class Feedback:
    def __init__(
        self,
        board: Board,
        mirror: Mirror,
        patterns: Patterns,
        foreign: ForeignFeedback,
        send: Callable[[bytes, Place], None],
        is_own: Callable[[Place], bool],
    ) -> None:
        self._board = board
        self._mirror = mirror
        self._patterns = patterns
        self._foreign = foreign
        self._send = send
        self._is_own = is_own
        self._listeners: dict[Place, Listener] = {}
        self._fixed: set[Place] = set()

    async def add_fixed(self, host: str, port: int) -> None:
        place = ((await addresses_of(host))[0], port)
        self._add(Listener(place))
        self._fixed.add(place)

    def hear(self, message: Message, peer: Peer) -> str:
        """Notes what a listener's own controls show. Says what a subscription did, if it is one."""
        address, args, _ = message
        if address in (SUBSCRIBE, UNSUBSCRIBE):
            return self._subscription(message, peer)
        for listener in self._listeners.values():
            if listener.is_at(peer) and len(listener.said) < MAX_WATCHED:
                listener.said[address] = args
        return ""

    async def run(self) -> None:
        while True:
            await asyncio.sleep(PERIOD_S)
            if self._listeners:
                await self._mirror.refresh()
                await asyncio.gather(*map(self._update, self._listeners.values()))

    def _subscription(self, message: Message, peer: Peer) -> str:
        wanted = [each for each in message.args if isinstance(each, str) and each.startswith("/")]
        rest = [each for each in message.args if each not in wanted]
        if rest == [0]:
            return "released"
        # A button sends 1, which is no port. Nobody can subscribe another machine.
        port = peer.port if rest in ([], [1]) else rest[0]
        if len(rest) > 1 or not isinstance(port, int | float) or not 1024 <= port < 65536:
            raise Problem(f"{message.address} takes a port from 1024 to 65535, then any addresses.")
        place = (peer.host, int(port))
        if message.address == UNSUBSCRIBE:
            self._listeners.pop(place, None)
            return f"no more feedback to port {place[1]}"
        self._add(Listener(place, peer.port, wanted))
        return f"feedback goes to port {place[1]}"

    def _add(self, listener: Listener) -> None:
        if self._is_own(listener.place):
            port = listener.place[1]
            raise Problem(f"feedback to port {port} would come back to Vitrail. Name the app's.")
        self._listeners.pop(listener.place, None)
        self._listeners[listener.place] = listener
        # An app that is closed never says so; the oldest makes room.
        for place in [x for x in self._listeners if x not in self._fixed][:-MAX_SUBSCRIBERS]:
            del self._listeners[place]

    async def _update(self, listener: Listener) -> None:
        said, listener.said = listener.said, {}
        if len(listener.used) < MAX_WATCHED:
            listener.used |= {x for x in said.keys() - self._mirror.controls if self._has_value(x)}
        values = self._values(listener, said)
        changed = news(values, listener.sent)
        listener.sent = values
        for address in said.keys() & values:
            # No echo to the hand that moves a fader, unless its value was clamped or refused.
            if _same(said[address], arguments(values[address])):
                changed.pop(address, None)
            else:
                changed[address] = values[address]
        for count, (address, value) in enumerate(changed.items(), 1):
            self._send(packet.encode(address, arguments(value)), listener.place)
            if count % _BURST == 0:
                await asyncio.sleep(_BURST_PAUSE_S)

    def _values(self, listener: Listener, said: Iterable[str]) -> dict[str, Value]:
        # What was just written may be newer than the mirror.
        addresses = {*listener.used, *said}
        for each in listener.wanted:
            try:
                addresses.update(self._patterns.expand(each) if is_pattern(each) else [each])
            except Problem:
                continue
        values = {} if listener.wanted else dict(self._mirror.values)
        values |= {x: self._board.get(x) for x in addresses if self._has_value(x)}
        return values | dict(self._foreign())

    def _has_value(self, address: str) -> bool:
        control = self._board.tree.lookup(address)
        return control is not None and control.readable


def arguments(value: Value) -> list[Any]:
    """Switches go as 0.0 and 1.0, which every app understands; many do not know `T` and `F`."""
    if isinstance(value, tuple | list):
        return list(value)
    return [float(value) if isinstance(value, bool) else value]


def _same(these: list[Any], those: list[Any]) -> bool:
    return len(these) == len(those) and all(
        math.isclose(this, that, rel_tol=1e-6, abs_tol=1e-6)
        if isinstance(this, int | float) and isinstance(that, int | float)
        else this == that
        for this, that in zip(these, those, strict=True)
    )
