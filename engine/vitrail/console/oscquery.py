"""OSCQuery over HTTP and WebSocket."""

import asyncio
from typing import Any

import msgspec
from aiohttp import WSMsgType, web

from vitrail.console.desk import Desk
from vitrail.console.wire import as_json, conversation, json_response
from vitrail.control.osc import packet, query
from vitrail.control.osc.mirror import PERIOD_S
from vitrail.control.osc.peer import peer_at
from vitrail.param import Value

MAX_LISTENED = 20_000


class _Command(msgspec.Struct):
    COMMAND: str
    DATA: Any = None


async def answer(desk: Desk, request: web.Request) -> web.StreamResponse:
    if request.headers.get("Upgrade", "").lower() == "websocket":
        return await _stream(desk, request)
    attribute = next(iter(request.query), "")
    # Java's HTTP client also accepts text/html; only a browser asks for XHTML.
    is_browser = "application/xhtml+xml" in request.headers.get("Accept", "")
    if attribute == "HTML" or (is_browser and request.path_qs == "/"):
        raise web.HTTPFound("/console/")
    if attribute == "HOST_INFO":
        return json_response(query.host_info(desk.osc.port))
    if attribute not in ("", *query.ATTRIBUTES, *query.CORE_ATTRIBUTES):
        raise web.HTTPBadRequest(text="Vitrail does not have this OSCQuery attribute.")
    node = await query.describe(desk.board, request.path)
    if node is None:
        raise web.HTTPNotFound(text="There is no such address.")
    if attribute == "VALUE" and "VALUE" not in node:
        raise web.HTTPNoContent
    return json_response({x: node[x] for x in node if x == attribute} if attribute else node)


async def _stream(desk: Desk, request: web.Request) -> web.WebSocketResponse:
    peer = peer_at(request.remote or "", 0)
    listened: dict[str, Value | None] = {}  # with what was last sent
    async with conversation(request, lambda socket: _tell(desk, socket, listened)) as socket:
        async for message in socket:
            if message.type == WSMsgType.BINARY:
                desk.osc.dispatcher.receive(message.data, peer)
            elif message.type == WSMsgType.TEXT:
                _obey(message.data, listened)
            await asyncio.sleep(0)
    return socket


def _obey(text: str, listened: dict[str, Value | None]) -> None:
    try:
        command = msgspec.json.decode(text, type=_Command)
    except (msgspec.DecodeError, RecursionError):
        return
    if not isinstance(command.DATA, str) or len(command.DATA) > packet.MAX_ADDRESS:
        return
    if command.COMMAND == "LISTEN" and len(listened) < MAX_LISTENED:
        listened[command.DATA] = None
    elif command.COMMAND == "IGNORE":
        listened.pop(command.DATA, None)


async def _tell(
    desk: Desk, socket: web.WebSocketResponse, listened: dict[str, Value | None]
) -> None:
    board, mirror = desk.board, desk.osc.mirror
    controls = dict(board.tree.items())
    while True:
        await asyncio.sleep(PERIOD_S)
        await mirror.refresh()
        if mirror.controls and controls is not mirror.controls:
            before, controls = controls, mirror.controls
            if path := query.changed_path(before, controls):
                await socket.send_str(as_json({"COMMAND": "PATH_CHANGED", "DATA": path}))
        for count, address in enumerate(list(listened), 1):
            control = board.tree.lookup(address)
            if control and control.readable and address in listened:
                value = board.read(control)
                if value != listened[address]:
                    listened[address] = value
                    arguments = query.arguments(control.param, value)
                    await socket.send_bytes(packet.encode(address, arguments))
            if count % 100 == 0:
                await asyncio.sleep(0.001)
