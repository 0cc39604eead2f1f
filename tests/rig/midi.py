"""Controllers on real JACK ports, and a desk with no stage to play them into."""

import asyncio
import contextlib
import time
from pathlib import Path

import rtmidi

from vitrail.control.surfaces import Surfaces
from vitrail.control.traffic import Traffic
from vitrail.settings import Settings
from vitrail.target import open_target

SCENE = """/*{"INPUTS": [
  {"NAME": "size", "TYPE": "float", "MIN": 0, "MAX": 10, "DEFAULT": 5},
  {"NAME": "glow", "TYPE": "float", "MIN": 0, "MAX": 1, "DEFAULT": 0},
  {"NAME": "tint", "TYPE": "color", "DEFAULT": [1, 1, 1, 1]},
  {"NAME": "flash", "TYPE": "event"}
]}*/
void main() { gl_FragColor = tint * size * glow * float(flash); }
"""
LAYER = '[[layer]]\nscene = "one"\nscenes = ["one", "two", "three"]\neffects = ["invert"]\n'


def board_in(folder, layers=3):
    """Each layer lists three scenes and has an effect. Cues 1 and 2 differ in the crossfader."""
    for name in ("one", "two", "three"):
        (folder / f"{name}.fs").write_text(SCENE)
    (folder / "show.toml").write_text(LAYER * layers + '[master]\neffects = ["vignette"]\n')
    board = open_target(str(folder / "show.toml")).board(time.perf_counter)
    board.set("/cue/fade", 0)
    for name, crossfader in (("first", 0.25), ("second", 0.75)):
        board.set("/master/crossfader", crossfader)
        board.set("/cue/store", name)
    board.set("/master/crossfader", 0)
    board.current_cue = 0
    board.senders.clear()
    return board


def cc(number, value, channel=1):
    return [0xAF + channel, number, value]


def sweep(number, first, last, channel=1):
    way = 1 if last >= first else -1
    return [cc(number, value, channel) for value in range(first, last + way, way)]


def note(number, velocity=127, channel=1):
    return [0x8F + channel, number, velocity]


def tap(number, channel=1):
    return [note(number, 127, channel), [0x7F + channel, number, 64]]


def click(number, channel=1):
    return [cc(number, 127, channel), cc(number, 0, channel)]


class Device:
    """A controller's two ports. JACK adds a suffix to the second client's name."""

    def __init__(self, name, ports=("out", "in")):
        self.name = name
        self._out = rtmidi.MidiOut(rtmidi.API_UNIX_JACK, name)
        self._in = rtmidi.MidiIn(rtmidi.API_UNIX_JACK, name, 2**15)
        self._in.ignore_types(sysex=False)
        self._out.open_virtual_port(ports[0])
        self._in.open_virtual_port(ports[1])
        self.send = self._out.send_message
        self._heard = []

    @property
    def heard(self):
        while event := self._in.get_message():
            self._heard.append(event[0])
        return self._heard

    def light(self, kind, number):
        """The last (value, channel) that a note's or a CC's light was sent."""
        status = {"note": 0x90, "cc": 0xB0}[kind]
        found = (x for x in reversed(self.heard) if x[0] & 0xF0 == status and x[1] == number)
        return next(((x[2], (x[0] & 15) + 1) for x in found), None)

    def blip(self):
        """Out and in again, faster than any list of ports is read."""
        self._out.delete()
        self._out = rtmidi.MidiOut(rtmidi.API_UNIX_JACK, self.name)
        self._out.open_virtual_port("out")
        self.send = self._out.send_message

    def unplug(self):
        self._out.delete()
        self._in.delete()


class Desk:
    """Its loop runs only inside `until`, so a test may touch the board at any other time."""

    def __init__(self, folder, mapping=None, layers=3, names=()):
        self.board = board_in(folder, layers)
        self.get, self.set = self.board.get, self.board.set
        self.traffic = Traffic()
        self.file = folder / "mine.toml"
        if mapping is not None:
            self.file.write_bytes(mapping.encode())
            names = (*names, self.file.name)
        self.surfaces = Surfaces(self.board, Settings(mappings=names), self.traffic, folder)
        self.devices = []
        self.loop = asyncio.new_event_loop()
        self.tasks = [self.loop.create_task(self.surfaces.run())]

    def stop(self):
        for task in self.tasks:
            task.cancel()
        for task in self.tasks:
            with contextlib.suppress(asyncio.CancelledError):
                self.loop.run_until_complete(task)

    def close(self):
        if self.loop.is_closed():
            return
        try:
            self.stop()
        finally:
            self.loop.close()
            for device in self.devices:
                device.unplug()

    def until(self, condition, what="the condition", timeout=45):
        deadline = time.monotonic() + timeout
        while not condition():
            assert time.monotonic() < deadline, f"timed out waiting for {what}"
            assert not any(task.done() and task.result() is None for task in self.tasks)
            self.wait(0.005)

    def wait(self, seconds):
        self.loop.run_until_complete(asyncio.sleep(seconds))

    def controllers(self):
        return self.get("/status/controllers").splitlines()

    def plug(self, name, ports=("out", "in")):
        self.wait(0)
        device = Device(name, ports)
        self.devices.append(device)
        count = len(self.devices)
        self.until(lambda: len(self.controllers()) == count, f"{name} to connect")
        return device

    def unplug(self, device):
        device.unplug()
        self.devices.remove(device)
        count = len(self.devices)
        self.until(lambda: len(self.controllers()) == count, f"{device.name} to go")

    def play(self, device, *messages):
        """Returns what each message did."""
        start = self.traffic.count
        for message in messages:
            device.send(message)
        self.until(lambda: self.traffic.count >= start + len(messages), "the messages")
        return [str(entry.outcome) for entry in self.traffic.since(start)]

    def lit(self, device, kind, number, value, channel=1):
        what = f"{kind} {number} to show {value} on channel {channel}"
        self.until(lambda: device.light(kind, number) == (value, channel), what)

    def press(self, *keys):
        for key in keys:
            self.surfaces.key(key, True)
            self.surfaces.key(key, False)


def workers(role=""):
    """This process's own children that are MIDI workers."""
    lists = Path("/proc/self/task").glob("*/children")
    children = [int(pid) for each in lists for pid in each.read_text().split()]
    wanted = f"worker.py\0{role}"
    return [pid for pid in children if wanted in Path(f"/proc/{pid}/cmdline").read_text()]
