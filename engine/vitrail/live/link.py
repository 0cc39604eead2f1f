"""A line between two processes, on which neither ever waits for the other."""

import socket
from contextlib import suppress

from vitrail.pipes import pack, unpack

_BUFFER_BYTES = 4 << 20
# Past this the other end has stopped reading, and what a later message supersedes is not sent.
CONGESTED_BYTES = 1 << 20


def pair() -> tuple[socket.socket, socket.socket]:
    ends = socket.socketpair()
    for end in ends:
        with suppress(OSError):  # the system's limit may be lower
            end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _BUFFER_BYTES)
            end.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _BUFFER_BYTES)
        if end.family in (socket.AF_INET, socket.AF_INET6):  # Windows
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return ends


class Link:
    """The end in a frame loop, which looks in when it is ready. Until `connect` it is silent."""

    def __init__(self) -> None:
        self._socket: socket.socket | None = None
        self._incoming, self._outgoing = bytearray(), bytearray()
        self._scratch = memoryview(bytearray(1 << 18))

    @property
    def is_congested(self) -> bool:
        return len(self._outgoing) > CONGESTED_BYTES

    def connect(self, end: socket.socket | None) -> None:
        if self._socket:
            self._socket.close()
        if end:
            end.setblocking(False)
        self._socket, self._incoming, self._outgoing = end, bytearray(), bytearray()

    def send(self, message: object) -> None:
        if self._socket:
            self._outgoing += pack(message)
            self._flush()

    def receive(self) -> list[object]:
        self._flush()
        incoming = self._incoming
        try:
            while self._socket and (count := self._socket.recv_into(self._scratch)):
                incoming += self._scratch[:count]
        except BlockingIOError:
            return unpack(incoming)
        except OSError:
            pass
        self.connect(None)
        return unpack(incoming)

    def _flush(self) -> None:
        if self._socket and self._outgoing:
            # A closed line is noticed by `receive`.
            with suppress(OSError):
                del self._outgoing[: self._socket.send(self._outgoing)]
