"""The desk's end of a link. It has a file to itself, so that the others need no asyncio."""

import asyncio
from collections.abc import Callable

from vitrail.live.link import CONGESTED_BYTES
from vitrail.pipes import pack, unpack


class Line(asyncio.Protocol):
    def __init__(self, on_message: Callable[[object], None]) -> None:
        self._on_message = on_message
        self._transport: asyncio.WriteTransport | None = None
        self._incoming = bytearray()

    @property
    def is_clear(self) -> bool:
        transport = self._transport
        return transport is not None and transport.get_write_buffer_size() < CONGESTED_BYTES

    def send(self, message: object) -> None:
        if self._transport and not self._transport.is_closing():
            self._transport.write(pack(message))

    def close(self) -> None:
        if self._transport:
            self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.WriteTransport)
        self._transport = transport

    def connection_lost(self, exc: Exception | None) -> None:
        self._transport = None

    def data_received(self, data: bytes) -> None:
        self._incoming += data
        for message in unpack(self._incoming):
            # Each on its own, so that a fault in one cannot close the line.
            asyncio.get_running_loop().call_soon(self._on_message, message)
