"""Applies OSC messages to the show, now or when their timetag says."""

import asyncio
import heapq
import itertools
import logging
import time
from collections.abc import Callable
from typing import Any

from vitrail.control.osc import packet
from vitrail.control.osc.feedback import Feedback
from vitrail.control.osc.packet import Message
from vitrail.control.osc.pattern import Patterns, is_pattern
from vitrail.control.osc.peer import Peer
from vitrail.control.traffic import Traffic
from vitrail.problem import Problem
from vitrail.show.board import Board
from vitrail.show.control import Control

log = logging.getLogger(__name__)

MAX_AHEAD_S = 600
MAX_WAITING = 10_000
# What one packet may spend on patterns and on being refused. The rest of it is then dropped.
MAX_SEARCH_S = 0.25
_MAX_TOLD = 2000
_TOLD_AT_ONCE, _TOLD_PER_S = 10, 1

Foreign = Callable[[str, list[Any], str], bool]


class Dispatcher:
    def __init__(
        self,
        board: Board,
        traffic: Traffic,
        patterns: Patterns,
        feedback: Feedback,
        foreign: Foreign,
    ) -> None:
        self._board = board
        self._traffic = traffic
        self._patterns = patterns
        self._feedback = feedback
        self._foreign = foreign
        self.counts = {"messages": 0, "refused": 0, "malformed": 0, "strangers": 0}
        self._waiting: list[tuple[float, int, Message, Peer]] = []
        self._order = itertools.count()
        self._timer: asyncio.TimerHandle | None = None
        self._told: dict[str, str] = {}
        self._quiet_until = 0.0

    def receive(self, data: bytes, peer: Peer) -> None:
        try:
            messages = packet.parse(data)
        except packet.Malformed as error:
            self.counts["malformed"] += 1
            self.refuse(peer, f"{len(data)} bytes", "", f"a packet was dropped: {error}.")
            return
        self.counts["messages"] += len(messages)
        now = time.time()
        for message in messages:
            if message.due > now:
                self._hold(message, peer, now)
        self._apply_all([(message, peer) for message in messages if message.due <= now])

    def refuse(self, peer: Peer, message: object, topic: str, why: str | Callable[[], str]) -> None:
        """Logs each topic once, at a bounded rate. A `why` that is slow is called only then."""
        now = time.monotonic()
        topic = topic or str(why)
        if topic not in self._told and now >= self._quiet_until:
            earliest = now - (_TOLD_AT_ONCE - 1) / _TOLD_PER_S
            self._quiet_until = max(self._quiet_until, earliest) + 1 / _TOLD_PER_S
            if len(self._told) >= _MAX_TOLD:
                self._told.clear()
            self._told[topic] = why if isinstance(why, str) else why()
            log.warning("OSC from %s: %s", peer.host, printable(self._told[topic]))
        if not isinstance(why, str):
            why = self._told.get(topic, "there is no such address.")
        self._traffic.add(peer.name, message, f"refused: {why}")

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _apply_all(self, messages: list[tuple[Message, Peer]]) -> None:
        searched_s = 0.0
        for place, (message, peer) in enumerate(messages, 1):
            start = time.perf_counter()
            if not self._apply(message, peer):
                searched_s += time.perf_counter() - start
                if searched_s > MAX_SEARCH_S and place < len(messages):
                    self.counts["refused"] += len(messages) - place
                    why = "a bundle has too many patterns or mistakes, so its rest was dropped."
                    self.refuse(peer, f"{len(messages) - place} more messages", "", why)
                    return

    def _apply(self, message: Message, peer: Peer) -> bool:
        """Tells whether the message went straight to an address."""
        address, args, _ = message
        try:
            if subscribed := self._feedback.hear(message, peer):
                self._traffic.add(peer.name, message, subscribed)
                return True
            if self._foreign(address, args, peer.name):
                return True
            if is_pattern(address):
                self._apply_pattern(message, peer)
            elif control := self._board.tree.lookup(address):
                self._traffic.add(peer.name, message, self._set(address, control, args, peer))
                return True
            else:
                self.counts["refused"] += 1
                self.refuse(peer, message, f"? {address}", lambda: self._unknown(address))
        except Problem as problem:
            self.counts["refused"] += 1
            # A fader on a wrong address makes a new sentence with each value.
            self.refuse(peer, message, f"{address} {_words(args)}", str(problem))
        return False

    def _unknown(self, address: str) -> str:
        try:
            self._board.tree.find(address)
        except Problem as problem:
            return str(problem)
        return ""

    def _apply_pattern(self, message: Message, peer: Peer) -> None:
        addresses = self._patterns.expand(message.address)
        done, problem = 0, Problem(f"{message.address} matches nothing that can be set.")
        deadline = time.perf_counter() + MAX_SEARCH_S
        # A removal renumbers what comes after it.
        for address in addresses[::-1] if message.address.endswith("/remove") else addresses:
            control = self._board.tree.lookup(address)
            if control and control.writable:
                try:
                    self._set(address, control, message.args, peer)
                    done += 1
                except Problem as refusal:
                    problem = refusal
                    if time.perf_counter() > deadline:
                        break
        if not done:
            raise problem
        self._traffic.add(peer.name, message, f"set {done} of {len(addresses)} matches")

    def _set(self, address: str, control: Control, args: list[Any], peer: Peer) -> object:
        kind = control.param.kind
        raw: object = args[0] if len(args) == 1 else args or None
        if kind == "color":
            raw = _color(args) or raw
        elif kind == "text":
            listed, is_command = bool(control.param.choices), not control.readable
            if len(args) > 1 and isinstance(args[0], str):
                raw = " ".join(map(str, args))  # Max and Pd send each word by itself
            elif raw == 0 and (listed or is_command):
                return "released"
            elif is_command and not listed and raw in (None, 1):
                raw = ""  # a button on `/cue/store`
        self._board.set(address, raw, peer.name)
        if kind == "trigger":
            return "fired" if control.param.coerce(raw) else "released"
        return "set"

    def _hold(self, message: Message, peer: Peer, now: float) -> None:
        if message.due - now > MAX_AHEAD_S:
            why = f"a timetag is over {MAX_AHEAD_S // 60} minutes ahead. Check the sender's clock."
        elif len(self._waiting) >= MAX_WAITING:
            why = f"{MAX_WAITING} messages already wait for their timetag."
        else:
            heapq.heappush(self._waiting, (message.due, next(self._order), message, peer))
            self._traffic.add(peer.name, message, f"waits {message.due - now:.3f} s")
            if self._waiting[0][2] is message:
                self._wake_at(message.due)
            return
        self.counts["refused"] += 1
        self.refuse(peer, message, "", why)

    def _wake_at(self, due: float) -> None:
        self.close()
        self._timer = asyncio.get_running_loop().call_later(due - time.time(), self._release)

    def _release(self) -> None:
        now, due = time.time(), []
        while self._waiting and self._waiting[0][0] <= now:
            due.append(heapq.heappop(self._waiting)[2:])
        if self._waiting:
            self._wake_at(self._waiting[0][0])
        self._apply_all(due)


def printable(text: str) -> str:
    """A sender's text must not reach a terminal as an escape sequence or a second line."""
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def _words(args: list[Any]) -> str:
    return " ".join(each[:80] for each in args[:2] if isinstance(each, str))


def _color(args: list[Any]) -> list[float] | None:
    """Whole numbers that go past 1 are on the scale of 255, though their alpha may not be."""
    if len(args) not in (3, 4) or not all(isinstance(each, int | float) for each in args):
        return None
    rgb, alpha = args[:3], args[3:]
    if not all(each % 1 == 0 for each in rgb) or max(rgb + alpha) <= 2:
        return None
    return [each / 255 for each in rgb] + [x if 0 < x <= 1 else x / 255 for x in alpha]
