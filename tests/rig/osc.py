"""A board behind real sockets, with no stage; and OSC packets built from the specification."""

import asyncio
import contextlib
import socket
import struct
import subprocess
import threading
import time
from dataclasses import replace

from pythonosc.osc_message import OscMessage

from tests.rig.wait import until
from vitrail.console.server import WebServer
from vitrail.control.osc import OscServer
from vitrail.control.traffic import Traffic
from vitrail.settings import Settings
from vitrail.target import open_target

SHADER = """/*{"INPUTS": [
  {"NAME": "size", "TYPE": "float", "MIN": 0, "MAX": 10, "DEFAULT": 2},
  {"NAME": "tint", "TYPE": "color", "DEFAULT": [1, 1, 1, 1]},
  {"NAME": "centre", "TYPE": "point2D", "MIN": [0, 0], "MAX": [1, 1], "DEFAULT": [0.5, 0.5]},
  {"NAME": "flash", "TYPE": "event"}
]}*/
void main() { gl_FragColor = tint * size * centre.x * float(flash); }
"""
SHOW = """
[[layer]]
scene = "probe"
name = "back"
effects = ["invert", "vignette"]
[[layer]]
scene = "solid"
name = "front"
[[layer]]
scene = "gradient"
"""


class Bare:
    """Runs the servers on a loop in a thread. `call` is the way to its board."""

    def __init__(self, folder, foreign=(), **settings):
        (folder / "probe.fs").write_text(SHADER)
        (folder / "show.toml").write_text(SHOW)
        self.board = open_target(str(folder / "show.toml")).board(time.perf_counter)
        self.settings = replace(Settings(osc_port=0, http_port=0), **settings)
        self.traffic = Traffic()
        self.osc = OscServer(self.board, self.settings, self.traffic, *foreign)
        self.web = WebServer(self)
        self.loop = asyncio.new_event_loop()
        self.app = App()

    def __enter__(self):
        self.loop.run_until_complete(self.osc.start())
        self.loop.run_until_complete(self.web.start())
        self.app.target = ("127.0.0.1", self.osc.port)
        self._task = self.loop.create_task(self._serve())
        self._thread = threading.Thread(target=self.loop.run_until_complete, args=[self._task])
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.loop.call_soon_threadsafe(self._task.cancel)
        self._thread.join()
        self.loop.close()
        self.app.socket.close()
        self._task.result()

    async def _serve(self):
        with contextlib.suppress(asyncio.CancelledError):
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self.osc.run())
                tasks.create_task(self.web.run())

    def call(self, function, *args):
        async def called():
            return function(*args)

        return asyncio.run_coroutine_threadsafe(called(), self.loop).result(45)

    def get(self, address):
        return self.call(self.board.get, address)

    def set(self, address, value=None):
        self.call(self.board.set, address, value, "test")

    def send(self, *packets):
        """Returns when all of them have been dealt with."""
        mark = str(time.perf_counter_ns())
        self.app.send(*packets, message("/cue/safe", "s", mark))
        until(lambda: self.get("/cue/safe") == mark, "the packets")

    def oscsend(self, *words):
        subprocess.run(["oscsend", "localhost", str(self.osc.port), *map(str, words)], check=True)
        self.send()


class App:
    """An OSC app. It reads with python-osc's own parser."""

    def __init__(self, target=None):
        self.target = target
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**20)
        self.socket.bind(("127.0.0.1", 0))
        self.port = self.socket.getsockname()[1]
        self._heard = []

    def send(self, *packets):
        for packet in packets:
            self.socket.sendto(packet, self.target)

    def heard(self, address):
        """The arguments of each message to `address` so far."""
        with contextlib.suppress(BlockingIOError):
            while True:
                self._heard.append(OscMessage(self.socket.recv(65536, socket.MSG_DONTWAIT)))
        return [each.params for each in self._heard if each.address == address]


def padded(text):
    data = text.encode() if isinstance(text, str) else text
    return data + b"\0" * (4 - len(data) % 4)


def message(address, tags="", *args):
    codes = {"f": ">f", "d": ">d", "i": ">i", "h": ">q", "r": ">I"}
    with_data = [tag for tag in tags if tag not in "TFNI[]"]
    body = b"".join(
        struct.pack(codes[tag], arg) if tag in codes else padded(arg)
        for tag, arg in zip(with_data, args, strict=True)
    )
    return padded(address) + padded(f",{tags}") + body


def bundle(*elements, at=None):
    """`at` is Unix time."""
    timetag = 1 if at is None else int((at + 2_208_988_800) * 2**32)
    sized = b"".join(struct.pack(">i", len(each)) + each for each in elements)
    return b"#bundle\0" + struct.pack(">Q", timetag) + sized
