"""Keeps every MIDI input open, with the output that its lights need, as cables come and go."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any

from vitrail.control.helper import Helper
from vitrail.control.mapping.learning import Learner
from vitrail.control.mapping.model import MIDI_KINDS, Mapping
from vitrail.control.mapping.player import Player
from vitrail.control.mapping.shelf import Shelf
from vitrail.control.midi.controller import Controller, OnClock
from vitrail.control.midi.ports import RESTART_S, WORKER, Port, Ports, nearest_output
from vitrail.control.traffic import Traffic
from vitrail.show.board import Board

log = logging.getLogger(__name__)

MAX_INPUTS = 32


@dataclass
class _Link:
    controller: Controller
    reading: asyncio.Task[None] | None = None
    is_open: bool = False
    output: Port | None = None
    writing: asyncio.Task[None] | None = None


class Hub:
    def __init__(
        self, board: Board, shelf: Shelf, traffic: Traffic, learner: Learner, on_clock: OnClock
    ) -> None:
        self.on_change: Callable[[], None] = lambda: None
        self._board = board
        self._shelf = shelf
        self._parts = (traffic, learner, on_clock)
        self._ports = Ports(self.update)
        self._links: dict[Port, _Link] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._told: set[str] = set()
        self._is_running = False
        self._banks: dict[str, int] = {}  # of unplugged controllers, by their mappings
        self._publish()

    @property
    def controllers(self) -> list[Controller]:
        return [link.controller for link in self._links.values() if link.is_open]

    async def run(self) -> None:
        self._is_running = True
        try:
            watching = self._start(self._ports.run())
            await self._ports.answered.wait()
            self._greet()
            await asyncio.shield(watching)
        finally:
            self._is_running = False
            for link in self._links.values():
                link.controller.close()
            self._links.clear()
            for task in self._tasks:
                if not task.cancelling():
                    task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)

    def update(self) -> None:
        """To be called when ports or mappings have changed."""
        if not self._is_running:
            return
        wanted = {port: self._shelf.for_port(port.device) for port in self._ports.inputs}
        ports = [port for port in wanted if not any(each.ignore for each in wanted[port])]
        ports.sort(key=lambda port: not wanted[port])
        if len(ports) > MAX_INPUTS:
            self._tell(f"MIDI: only {MAX_INPUTS} inputs are opened, the mapped ones first.")
        ports = ports[:MAX_INPUTS]
        for port in [port for port in self._links if port not in ports]:
            self._drop(port)
        for port in ports:
            if port not in self._links:
                player = Player(self._board, port.device, MIDI_KINDS, port.twin)
                self._links[port] = link = _Link(Controller(player, *self._parts))
                player.use(wanted[port])
                player.bank = min(self._banks.pop(_names(player), 1), player.banks)
                link.reading = self._start(self._read(port, link))
            link = self._links[port]
            if link.controller.player.mappings != wanted[port]:
                link.controller.player.use(wanted[port])
            self._pair(port, link)
        self._publish()

    def _greet(self) -> None:
        if not self._ports.has_system:
            log.info("No MIDI system was found. The keys, OSC and the console still play.")
            return
        for mapping in filter(self._shelf.is_asked, self._shelf.everything()):
            inputs = self._ports.inputs
            if mapping.devices and not any(mapping.names(port.device) for port in inputs):
                found = ", ".join(port.name for port in inputs) or "none"
                log.info('MIDI: waiting for "%s". Ports now: %s.', mapping.devices[0], found)

    def _drop(self, port: Port) -> None:
        link = self._links.pop(port)
        link.controller.close()
        self._banks[_names(link.controller.player)] = link.controller.player.bank
        for task in filter(None, (link.reading, link.writing)):
            task.cancel()
        if link.is_open and link.controller.player.mappings and port not in self._ports.inputs:
            log.warning("MIDI: %s is unplugged. Plug it in again to go on.", port.device)

    def _pair(self, port: Port, link: _Link) -> None:
        mappings = link.controller.player.mappings
        taken = [other.output for other in self._links.values() if other is not link]
        outputs = [
            output
            for output in (self._ports.outputs if link.is_open else ())
            if output not in taken and any(_lights(each, port, output) for each in mappings)
        ]
        output = nearest_output(port, outputs)
        if output != link.output:
            link.controller.attach(None)
            if link.writing:
                link.writing.cancel()
            link.output = output
            link.writing = self._start(self._write(output, link)) if output else None

    async def _read(self, port: Port, link: _Link) -> None:
        controller = link.controller
        while True:
            async with _worker("read", port) as reader:
                if await self._opens(reader, port):
                    link.is_open = True
                    self._announce(port, controller)
                    self.update()
                    await reader.relay(lambda word: controller.receive(*word))
            link.is_open = False
            controller.player.release()
            controller.player.positions.clear()
            self.update()
            await asyncio.sleep(RESTART_S)

    async def _write(self, port: Port, link: _Link) -> None:
        while True:
            async with _worker("write", port) as writer:
                if await self._opens(writer, port):
                    link.controller.attach(writer.send)
                    await anext(writer, None)  # it has no more to say until it ends
            link.controller.attach(None)
            await asyncio.sleep(RESTART_S)

    async def _opens(self, worker: Helper, port: Port) -> bool:
        async for failure in worker:
            if not failure:
                return True
            mend = "If another program has it, close that; Vitrail keeps trying."
            self._tell(f"MIDI: cannot open {port.device} ({failure.rstrip('.')}). {mend}")
        if worker.problem:
            self._tell(f"MIDI: cannot open {port.device}: {worker.problem}")
        return False

    def _announce(self, port: Port, controller: Controller) -> None:
        name = port.device
        if controller.player.mappings:
            log.info("MIDI: %s plays with %s.", name, _names(controller.player))
        elif "Midi Through" not in name and not any(
            mapping.names(name) for mapping in self._shelf.everything()
        ):
            self._tell(
                f'MIDI: "{name}" has no mapping, and for its clock needs none. To play with it,'
                " choose Learn in the console and move a control, or write a file for --mapping;"
                " `vitrail monitor` shows what it sends.",
                logging.INFO,
            )

    def _publish(self) -> None:
        lines = (
            f"{player.name}: {_names(player) or 'no mapping'}"
            for player in (controller.player for controller in self.controllers)
        )
        description = "A line for each open MIDI input, with its mappings."
        self._board.report("/status/controllers", "\n".join(lines), description)
        self.on_change()

    def _start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def _tell(self, message: str, level: int = logging.WARNING) -> None:
        if message not in self._told:
            self._told.add(message)
            log.log(level, message)


def _worker(role: str, port: Port) -> Helper:
    return Helper([*WORKER, role, port.api, port.name, str(port.twin)])


def _names(player: Player) -> str:
    return ", ".join(mapping.name for mapping in player.mappings)


def _lights(mapping: Mapping, port: Port, output: Port) -> bool:
    """Whether the mapping has something to send, and this output may be its device's."""
    fits = mapping.names(output.device) or output.device == port.device
    sends = mapping.hello or any(each.light and each.kind != "osc" for each in mapping.bindings)
    return bool(sends) and fits and not mapping.skips(output.device)
