"""The OSC socket."""

import asyncio
import contextlib
import logging
import socket
import sys
import time

from vitrail.control.osc.dispatch import Dispatcher, Foreign
from vitrail.control.osc.feedback import Feedback, ForeignFeedback, Place
from vitrail.control.osc.mirror import Mirror
from vitrail.control.osc.pattern import Patterns
from vitrail.control.osc.peer import Senders, is_local, listen, own_addresses, peer_at
from vitrail.control.traffic import Traffic
from vitrail.problem import Problem
from vitrail.settings import Settings, host_and_port
from vitrail.show.board import Board

log = logging.getLogger(__name__)

_MAX_PACKET = 65536
# About a second of the heaviest traffic, for while the desk is busy.
_BUFFER_BYTES = 4 * 2**20
# After this long on one backlog, what has been applied goes to the stage.
_BATCH_S = 0.0005
_COUNTS = {
    "messages": "OSC messages received.",
    "refused": "OSC messages refused.",
    "malformed": "Packets dropped because they were not valid OSC.",
    "strangers": "Packets dropped because their sender is not listed.",
}


class OscServer:
    def __init__(
        self,
        board: Board,
        settings: Settings,
        traffic: Traffic,
        foreign: Foreign = lambda address, args, source: False,
        foreign_feedback: ForeignFeedback = tuple,
    ) -> None:
        self._board = board
        self._settings = settings
        self._sockets: list[socket.socket] = []
        self._fixed = [host_and_port(entry) for entry in settings.feedback]
        self.port = settings.osc_port
        self.addresses: list[str] = []  # where other machines reach this one
        self.senders = Senders(settings)
        self.mirror = Mirror(board)
        patterns = Patterns(board)
        self._feedback = Feedback(
            board, self.mirror, patterns, foreign_feedback, self._send, self._is_own
        )
        self.dispatcher = Dispatcher(board, traffic, patterns, self._feedback, foreign)

    async def start(self) -> None:
        settings = self._settings
        self._sockets = listen(socket.SOCK_DGRAM, settings.lan, settings.osc_port, "--osc-port")
        for each in self._sockets:
            with contextlib.suppress(OSError):  # some systems refuse a size that others cap
                each.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _BUFFER_BYTES)
        self.port = self._sockets[0].getsockname()[1]
        self._board.report("/status/osc/port", self.port, "The UDP port that OSC listens on.")
        self._report()
        if not settings.lan:
            log.info("OSC: send to 127.0.0.1:%d, from this machine only (see --lan).", self.port)
            return
        self.addresses = own_addresses()
        places = " or ".join(f"{ip}:{self.port}" for ip in self.addresses or ["127.0.0.1"])
        who = "Anyone on this network can now control the show; --sender limits that."
        if settings.senders:
            who = f"This machine and {', '.join(settings.senders)} can now control the show."
        log.warning("OSC: send to %s. %s", places, who)

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                for each in self._sockets:
                    tasks.create_task(self._read(each))
                for host, port in self._fixed:
                    tasks.create_task(self._feed(host, port))
                tasks.create_task(self.senders.find_named())
                tasks.create_task(self._feedback.run())
                while True:
                    await asyncio.sleep(0.25)
                    self._report()
        except asyncio.CancelledError:  # after a fault the port is kept, for another `run`
            self.dispatcher.close()
            for each in self._sockets:
                each.close()
            raise

    async def _feed(self, host: str, port: int) -> None:
        try:
            await self._feedback.add_fixed(host, port)
        except Problem as problem:
            log.warning("OSC: %s", problem)

    async def _read(self, source: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        if sys.platform == "win32":  # its loop cannot watch a socket
            while True:
                # Feedback that found no listener bounces as an error, or a packet from nobody.
                with contextlib.suppress(OSError):
                    data, place = await loop.sock_recvfrom(source, _MAX_PACKET)
                    if place:
                        self._take(data, place[0], place[1])
                self._drain(source)
                await asyncio.sleep(0)
        loop.add_reader(source, self._drain, source)
        try:
            await loop.create_future()
        finally:
            loop.remove_reader(source)

    def _drain(self, source: socket.socket) -> None:
        deadline = time.perf_counter() + _BATCH_S
        while time.perf_counter() < deadline:
            try:
                data, place = source.recvfrom(_MAX_PACKET)
            except OSError:
                return
            self._take(data, place[0], place[1])

    def _take(self, data: bytes, host: str, port: int) -> None:
        peer = peer_at(host, port)
        if not self.senders.allow(host):
            self.dispatcher.counts["strangers"] += 1
            self.dispatcher.refuse(peer, "a packet", host, "it is not one of the listed senders.")
            return
        try:
            self.dispatcher.receive(data, peer)
        except Exception:
            log.exception("OSC: a packet from %s met a fault in Vitrail. The show goes on.", host)

    def _is_own(self, place: Place) -> bool:
        host, port = place
        return port == self.port and (is_local(host) or host in ("0.0.0.0", *self.addresses))

    def _send(self, data: bytes, place: Place) -> None:
        # A listener that has gone, or a network that is down, is no reason to stop.
        with contextlib.suppress(OSError):
            self._sockets[-1 if ":" in place[0] else 0].sendto(data, place)

    def _report(self) -> None:
        for name, count in self.dispatcher.counts.items():
            self._board.report(f"/status/osc/{name}", count, _COUNTS[name])
