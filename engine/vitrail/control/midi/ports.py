"""Which MIDI ports there are, on every API that the platform has."""

import asyncio
import contextlib
import re
import sys
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

from vitrail.control.helper import Helper
from vitrail.control.midi import worker

APIS = {"darwin": ("core",), "win32": ("winmm",)}.get(sys.platform, ("alsa", "jack"))
# JACK's copies of ALSA's ports. Listening to both would play every message twice.
_BRIDGED = re.compile(r"a2j:|Midi-Bridge:|alsa_midi:|system_midi:|system:midi_")
RESTART_S = 0.5
# As a file, which spares it this package's imports. -P keeps this folder off the path.
WORKER = (sys.executable, "-P", worker.__file__)


class Port(NamedTuple):
    api: str
    name: str
    twin: int = 0  # its place among ports of the very same name
    twins: int = 1  # if one of those goes, nothing says which, so all are opened anew
    life: int = 0  # how often it has left and come back unseen

    @property
    def device(self) -> str:
        """The name without what changes from one plugging to the next."""
        if self.api == "alsa":
            client, _, port = re.sub(r" \d+:\d+$", "", self.name).partition(":")
            return port if port.startswith(client) else f"{client}:{port}"
        if self.api == "jack":
            return re.sub(r"-\d\d(?=:)", "", self.name, count=1)
        return re.sub(r"^\d+- ", "", self.name)


class Ports:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self.inputs: list[Port] = []
        self.outputs: list[Port] = []
        self.answered = asyncio.Event()  # every API has said what it has
        self._on_change = on_change
        self._listed: dict[str, list[list[str]] | None] = {}
        self._lives: dict[tuple[str, str], int] = {}

    @property
    def has_system(self) -> bool:
        return any(self._listed.values())

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            for api in APIS:
                group.create_task(self._watch(api))

    def hear(self, api: str, listed: list[list[str]] | None) -> None:
        """Takes one word from a scanning worker."""
        self._listed[api] = listed
        known = {port.name for port in (*self.inputs, *self.outputs)}
        for name in known.intersection(listed[2] if listed else ()):
            self._lives[api, name] = self._lives.get((api, name), 0) + 1
        if len(self._listed) == len(APIS):
            self.answered.set()
        self.inputs, self.outputs = self._ports(0), self._ports(1)
        self._on_change()

    async def _watch(self, api: str) -> None:
        pause_s = RESTART_S
        while True:
            async with Helper([*WORKER, "scan", api]) as scanner:
                async for listed in scanner:
                    self.hear(api, listed)
            # One that never got as far as a list will hardly do better at once.
            pause_s = RESTART_S if self._listed.get(api) else min(pause_s * 2, 30)
            self.hear(api, None)
            await asyncio.sleep(pause_s)

    def _ports(self, side: int) -> list[Port]:
        ports = []
        for api, listed in self._listed.items():
            names = [x for x in (listed[side] if listed else []) if worker.CLIENT not in x]
            if api == "jack" and self._listed.get("alsa"):
                names = [name for name in names if not _BRIDGED.match(name)]
            for place, name in enumerate(names):
                life = self._lives.get((api, name), 0)
                ports.append(Port(api, name, names[:place].count(name), names.count(name), life))
        return ports


def nearest_output(port: Port, outputs: Iterable[Port]) -> Port | None:
    """A device's two ports often differ in name, as `SLIDER/KNOB` and `CTRL` do."""
    return max(
        (output for output in outputs if output.api == port.api),
        key=lambda output: SequenceMatcher(None, port.name, output.name).ratio(),
        default=None,
    )


def port_names() -> list[str]:
    """The MIDI inputs that there are now."""

    async def look() -> list[str]:
        ports = Ports(lambda: None)
        watching = asyncio.create_task(ports.run())
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(ports.answered.wait(), 10)
        watching.cancel()
        await asyncio.wait([watching])
        return [port.name for port in ports.inputs]

    return asyncio.run(look())
