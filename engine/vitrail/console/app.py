"""The routes of the HTTP port, each behind the door."""

import asyncio
import logging
import socket
from functools import partial

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler, Middleware

from vitrail.console import oscquery
from vitrail.console.desk import Desk
from vitrail.console.door import COOKIE, Door
from vitrail.control.osc.dispatch import printable
from vitrail.problem import Problem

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


async def serve(desk: Desk, door: Door, sockets: list[socket.socket]) -> None:
    app = web.Application(middlewares=[_guard(door)])
    app.on_response_prepare.append(_add_headers)
    app.router.add_get("/console/traffic", partial(_traffic, desk))
    app.router.add_get("/{address:.*}", partial(oscquery.answer, desk))
    # Port scanners and browsers that try HTTPS first would each leave a traceback in the log.
    logging.getLogger("aiohttp.server").addFilter(_is_ours)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05, handler_cancellation=True)
    await runner.setup()
    try:
        for each in sockets:
            await web.SockSite(runner, each).start()
        await asyncio.get_running_loop().create_future()
    finally:
        await runner.cleanup()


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
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))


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
