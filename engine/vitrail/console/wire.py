"""JSON and WebSockets, as both the console and OSCQuery use them."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

import msgspec
from aiohttp import web

MAX_MESSAGE_BYTES = 65536


def as_json(data: object) -> str:
    try:
        return msgspec.json.encode(data).decode()
    except UnicodeError:  # a file's name may hold bytes that are not UTF-8
        return json.dumps(msgspec.to_builtins(data))


def json_response(data: object) -> web.Response:
    return web.Response(text=as_json(data), content_type="application/json")


@asynccontextmanager
async def conversation(
    request: web.Request, speak: Callable[[web.WebSocketResponse], Awaitable[None]]
) -> AsyncIterator[web.WebSocketResponse]:
    """A WebSocket to read from, while `speak` writes to it. Only `speak` waits for the client."""
    socket = web.WebSocketResponse(max_msg_size=MAX_MESSAGE_BYTES, compress=False)
    await socket.prepare(request)

    async def speaking() -> None:
        with suppress(ConnectionError):
            await speak(socket)

    async with asyncio.TaskGroup() as tasks:
        task = tasks.create_task(speaking())
        try:
            yield socket
        finally:
            task.cancel()
