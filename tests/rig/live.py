"""A real `vitrail play`, seen only from outside: its ports, its log and its processes."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import urllib.error
import urllib.parse
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from pythonosc.udp_client import SimpleUDPClient

from tests.rig.wait import free_port, until


class Playing:
    def __init__(self, *arguments, env=None, program=(sys.executable, "-m", "vitrail"), cwd=None):
        self.osc_port, self.http_port = free_port(socket.SOCK_DGRAM), free_port()
        if "--http-port" in arguments:
            self.http_port = arguments[arguments.index("--http-port") + 1]
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._client = SimpleUDPClient("127.0.0.1", self.osc_port)
        ports = ["--osc-port", str(self.osc_port), "--http-port", str(self.http_port)]
        self.process = subprocess.Popen(
            [*program, "play", "--no-browser", *ports, *map(str, arguments)],
            stdout=self._log,
            stderr=self._log,
            env=os.environ | (env or {}),
            cwd=cwd,
            start_new_session=True,
        )

    @property
    def log(self):
        """It trails the ports and the screen. Use `wait_for_log`, or read it after `quit`."""
        return os.pread(self._log.fileno(), 1 << 24, 0).decode()

    def send(self, address, *values):
        self._client.send_message(address, list(values))

    def get(self, address, default=None):
        """Its value by OSCQuery, or `default` while there is no such address or no desk."""
        url = f"http://127.0.0.1:{self.http_port}{urllib.parse.quote(address)}?VALUE"
        try:
            with urllib.request.urlopen(url, timeout=5) as reply:
                values = json.load(reply)["VALUE"]
        except (OSError, ValueError, KeyError):
            return default
        return values[0] if len(values) == 1 else values

    def wait_for(self, address, value):
        until(lambda: self.get(address) == value, f"{address} to be {value}")

    def wait_for_log(self, words, times=1):
        until(lambda: self.log.count(words) >= times, f'"{words}" in the log')

    def wait_until_playing(self):
        def is_playing():
            assert self.process.poll() is None, self.log
            return self.get("/status/frames", 0) > 0

        until(is_playing, "the first frame")

    def processes(self):
        """The names of its living processes, by id."""
        found = {}
        for stat in Path("/proc").glob("[0-9]*/stat"):
            try:
                start, _, rest = stat.read_text().rpartition(") ")
            except OSError:
                continue
            state, _, _, session, *_ = rest.split()
            if int(session) == self.process.pid and state != "Z":
                found[int(stat.parent.name)] = start.partition("(")[2]
        return found

    def pid(self, name):
        return next((n for n, each in self.processes().items() if each == f"vitrail-{name}"), None)

    def quit(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        code = self.process.wait(30)
        until(lambda: not self.processes(), "every process to end")
        return code

    def kill(self):
        """As a power cut does."""
        for pid in self.processes():
            try:
                os.kill(pid, signal.SIGKILL)
            except ProcessLookupError:
                continue
        self.process.wait()


@contextmanager
def playing(*arguments, **options):
    show = Playing(*arguments, **options)
    try:
        show.wait_until_playing()
        yield show
        assert "Traceback" not in show.log
    except BaseException:
        print(show.log[-6000:])
        raise
    finally:
        show.kill()
