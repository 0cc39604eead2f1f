"""One console's WebSockets: its controls, and its previews."""

import asyncio
from typing import Any

import msgspec
from aiohttp import WSMsgType, web

from vitrail.console.desk import Desk
from vitrail.console.news import Journal, Reader
from vitrail.console.wire import as_json, conversation
from vitrail.control.osc.mirror import PERIOD_S
from vitrail.problem import Problem

_MAX_REPLIES = 1000
_MAX_HELD_KEYS = 32


class _Set(msgspec.Struct, tag="set"):
    address: str
    value: Any = None
    id: int = 0


class _Key(msgspec.Struct, tag="key"):
    name: str
    down: bool


class _Want(msgspec.Struct, tag="want"):
    news: bool
    traffic: bool


class _Seen(msgspec.Struct, tag="seen"):
    pass


_decode = msgspec.json.Decoder(_Set | _Key | _Want | _Seen).decode


async def controls(desk: Desk, journal: Journal, request: web.Request) -> web.WebSocketResponse:
    reader, seen = Reader(desk, journal), asyncio.Event()
    held: set[str] = set()
    holds_pointer = False

    async def speak(socket: web.WebSocketResponse) -> None:
        while True:
            if news := await reader.next():
                seen.clear()
                await socket.send_str(as_json(news))
                await seen.wait()
            await asyncio.sleep(PERIOD_S)

    try:
        async with conversation(request, speak) as socket:
            async for message in socket:
                match _decoded(message.data) if message.type == WSMsgType.TEXT else None:
                    case _Seen():
                        seen.set()
                    case _Set(address, value, id):
                        problem = _set(desk, address, value)
                        if id and len(reader.replies) < _MAX_REPLIES:
                            reader.replies.append((id, problem))
                        if address == "/pointer/down":
                            holds_pointer = bool(value)
                    case _Key(name, down) if not down or len(held) < _MAX_HELD_KEYS:
                        (held.add if down else held.discard)(name)
                        desk.surfaces.key(name, down)
                    case _Want(wants_news, wants_traffic):
                        reader.wants_news, reader.wants_traffic = wants_news, wants_traffic
                await asyncio.sleep(0)
    finally:
        # A console that is cut off with a key down must not leave the strobe on.
        for name in held:
            desk.surfaces.key(name, False)
        if holds_pointer:
            _set(desk, "/pointer/down", False)
    return socket


async def preview(desk: Desk, request: web.Request) -> web.WebSocketResponse:
    """A picture, and then another each time the client says that it has shown the last.

    Text says what the pictures after it are of.
    """
    shown = asyncio.Event()

    async def speak(socket: web.WebSocketResponse) -> None:
        told = ""
        while True:
            subject, picture = await desk.previews.frame(request.match_info["kind"])
            if subject != told:
                await socket.send_str(as_json(told := subject))
            shown.clear()
            await socket.send_bytes(picture)
            await shown.wait()

    async with conversation(request, speak) as socket:
        async for _ in socket:
            shown.set()
    return socket


def _decoded(text: str) -> object:
    try:
        return _decode(text)
    except (msgspec.DecodeError, RecursionError):
        return None


def _set(desk: Desk, address: str, value: object) -> str:
    try:
        desk.board.set(address, value, "console")
    except Problem as problem:
        return str(problem)
    return ""
