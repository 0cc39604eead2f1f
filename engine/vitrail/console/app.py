"""The routes of the HTTP port, each behind the door."""

import asyncio
import logging
import socket
from functools import partial
from pathlib import Path

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler, Middleware

from vitrail.console import importing, oscquery, session
from vitrail.console.desk import Desk
from vitrail.console.door import COOKIE, Door
from vitrail.console.news import Journal
from vitrail.console.wire import json_response
from vitrail.control.osc.dispatch import printable
from vitrail.problem import Problem

_PAGE = {path.name: path for path in (Path(__file__).parent / "page").iterdir()}
# Windows keeps types in its registry, where scripts are often plain text.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_THUMBNAIL_PATIENCE_S = 0.15
_YEAR_S = 365 * 24 * 3600
_LINES_AT_ONCE = 200
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob: data:; connect-src 'self' ws:; "
        "frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


async def serve(desk: Desk, door: Door, journal: Journal, sockets: list[socket.socket]) -> None:
    app = web.Application(middlewares=[_guard(door)])
    app.on_response_prepare.append(_add_headers)
    routes: dict[str, Handler] = {
        "/console/socket": partial(session.controls, desk, journal),
        "/console/preview/{kind:output|private}": partial(session.preview, desk),
        "/console/library": partial(_library, desk),
        "/console/thumbnail": partial(_thumbnail, desk),
        "/console/phone": partial(_phone, door),
        "/console/traffic": partial(_traffic, desk),
        "/console{file:|/.*}": _page,
    }
    for path, handler in routes.items():
        app.router.add_get(path, handler)
    app.router.add_post("/console/import", partial(importing.receive, desk))
    app.router.add_get("/{address:.*}", partial(oscquery.answer, desk))
    # Port scanners, browsers that try HTTPS first and closing tabs would each log a traceback.
    logging.getLogger("aiohttp.server").addFilter(_is_ours)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05, handler_cancellation=True)
    await runner.setup()
    try:
        assert runner.server
        async with asyncio.TaskGroup() as tasks:
            for each in sockets:
                tasks.create_task(_accept(each, runner.server))
    finally:
        await runner.cleanup()


async def _accept(listener: socket.socket, server: web.Server) -> None:
    """On Windows, asyncio's own server closes the port for good if one client gives up early."""
    loop = asyncio.get_running_loop()
    while True:
        try:
            connection, _ = await loop.sock_accept(listener)
            await loop.connect_accepted_socket(server, connection)
        except OSError:
            await asyncio.sleep(0.05)


def _guard(door: Door) -> Middleware:
    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        private = request.path.startswith("/console")
        token = request.query.get("token") or request.cookies.get(COOKIE, "")
        if refusal := door.refusal(request.remote or "0.0.0.0", request.headers, token, private):
            raise web.HTTPForbidden(text=refusal)
        if request.path == "/console/" and door.is_token(request.query.get("token", "")):
            # The token moves into a cookie, and out of the address bar.
            moved = web.HTTPFound("/console/")
            moved.set_cookie(COOKIE, token, max_age=_YEAR_S, httponly=True, samesite="Lax")
            raise moved
        try:
            return await handler(request)
        except Problem as problem:
            raise web.HTTPBadRequest(text=printable(str(problem))) from None

    return guard


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-cache")


def _is_ours(record: logging.LogRecord) -> bool:
    error = record.exc_info[1] if record.exc_info else None
    return not isinstance(error, HttpProcessingError | ConnectionError)


async def _page(request: web.Request) -> web.Response:
    if not request.match_info["file"]:
        raise web.HTTPFound(f"/console/?{request.query_string}".rstrip("?"))
    path = _PAGE.get(request.match_info["file"][1:] or "index.html")
    if path is None or path.suffix not in _TYPES:
        raise web.HTTPNotFound
    return web.Response(body=path.read_bytes(), content_type=_TYPES[path.suffix], charset="utf-8")


async def _library(desk: Desk, request: web.Request) -> web.Response:
    return json_response([entry._asdict() for entry in desk.catalogue.entries()])


async def _thumbnail(desk: Desk, request: web.Request) -> web.Response:
    try:
        async with asyncio.timeout(_THUMBNAIL_PATIENCE_S):
            picture = await desk.catalogue.thumbnail(request.query.get("name", ""))
    except TimeoutError:
        # It is still being made. Those that are ready must not queue behind it in the browser.
        return web.Response(status=202)
    if picture is None:
        return web.Response(status=204)
    return web.Response(body=picture, content_type="image/jpeg")


async def _phone(door: Door, request: web.Request) -> web.Response:
    def offers() -> list[dict[str, str]]:
        import segno

        return [
            {"url": url, "code": segno.make(url).svg_data_uri(scale=6, light="white")}
            for url in door.links()
        ]

    return json_response(await asyncio.to_thread(offers))


async def _traffic(desk: Desk, request: web.Request) -> web.StreamResponse:
    """A line for each incoming message, for as long as the client listens."""
    response = web.StreamResponse(headers={"Content-Type": "text/plain; charset=utf-8"})
    traffic, seen = desk.traffic, desk.traffic.count
    await response.prepare(request)
    while True:
        await asyncio.sleep(0.05)
        entries = traffic.since(seen)[-_LINES_AT_ONCE:]
        lines = [printable(f"{x.source}  {x.message}  ->  {x.outcome}"[:500]) for x in entries]
        if skipped := traffic.count - seen - len(entries):
            lines.insert(0, f"({skipped} messages came too fast to show)")
        seen = traffic.count
        await response.write("".join(f"{line}\n" for line in lines).encode())
