"""The HTTP port: the console and OSCQuery."""

import asyncio
import importlib
import logging
import socket
from pathlib import Path

from vitrail import folders
from vitrail.console.desk import Desk
from vitrail.console.door import Door
from vitrail.console.news import Journal
from vitrail.control.osc import mdns
from vitrail.control.osc.peer import listen

log = logging.getLogger(__name__)


def port_file() -> Path:
    """Where the latest show leaves its HTTP port, for `vitrail monitor`."""
    return folders.state() / "http-port"


class WebServer:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._sockets: list[socket.socket] = []
        self._door = Door(desk.settings.lan, desk.osc)
        self._journal = Journal()
        self.port = desk.settings.http_port

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}/console/"

    async def start(self) -> None:
        """Takes the port. Whoever connects before `run` has loaded the server just waits."""
        settings = self._desk.settings
        self._sockets = listen(socket.SOCK_STREAM, settings.lan, settings.http_port, "--http-port")
        self.port = self._door.port = self._sockets[0].getsockname()[1]
        try:
            port_file().parent.mkdir(parents=True, exist_ok=True)
            port_file().write_text(str(self.port))
        except OSError as error:
            log.warning("%s: cannot write it: %s.", port_file(), error.strerror)
        logging.getLogger("vitrail").addHandler(self._journal)
        log.info("Console: %s", self.url)
        if settings.lan and self._desk.osc.addresses:
            log.info('For a phone, press "Phone" in the console and scan the code.')

    async def run(self) -> None:
        osc = self._desk.osc
        try:
            # Importing aiohttp takes a fifth of a second, and OSC must not wait for that.
            await asyncio.to_thread(importlib.import_module, "vitrail.console.app")
            from vitrail.console.app import serve

            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(serve(self._desk, self._door, self._journal, self._sockets))
                if osc.addresses:
                    tasks.create_task(mdns.advertise(osc.addresses, osc.port, self.port))
        except asyncio.CancelledError:  # after a fault the port is kept, for another `run`
            logging.getLogger("vitrail").removeHandler(self._journal)
            for each in self._sockets:
                each.close()
            raise
