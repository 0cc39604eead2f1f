"""No MIDI system, and a JACK server that comes and goes."""

import logging
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.rig.jack import jack_server
from tests.rig.midi import workers

pytestmark = pytest.mark.xdist_group("jack")

# It overruns every cycle, so that the server puts off each change of its connections.
LATE_CLIENT = """
import ctypes, time
jack = ctypes.CDLL("libjack.so.0")
jack.jack_client_open.restype = ctypes.c_void_p
client = ctypes.c_void_p(jack.jack_client_open(b"late", 1, None))
late = ctypes.CFUNCTYPE(ctypes.c_int)(lambda: time.sleep(0.25) or 0)
jack.jack_set_process_callback(client, late, None)
print(jack.jack_activate(client), flush=True)
input()
"""
WAITS_FOR_HELLO = """
import os
from tests.rig.midi import Device
from tests.rig.wait import until
xl = Device("Launch Control XL")
until(lambda: [240, 0, 32, 41, 2, 17, 119, 8, 247] in xl.heard, timeout=10)
os._exit(0)
"""


@contextmanager
def client(program):
    """A process of its own, since a client does not outlive its server."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(
        [sys.executable, "-c", program], cwd=Path(__file__).parents[3], **pipes
    )
    try:
        yield process
    finally:
        process.kill()
        process.communicate()


def test_no_midi_system_is_one_line_and_no_noise(open_desk, caplog, capfd):
    caplog.set_level(logging.INFO)
    desk = open_desk()
    desk.until(lambda: caplog.messages)
    desk.wait(0.6)
    has_alsa = Path("/dev/snd/seq").exists()
    assert has_alsa or [line[:14] for line in caplog.messages] == ["No MIDI system"]
    assert capfd.readouterr() == ("", "")
    assert subprocess.run(["jack_wait", "--check"], capture_output=True).stdout == b"not running\n"
    desk.stop()
    assert not workers()


def test_a_jack_server_comes_and_dies_and_comes_back(open_desk):
    desk = open_desk()
    desk.wait(0.3)
    program = "from tests.rig.midi import *; d = Device('nanoKONTROL2'); input()\n"
    program += "d.send(cc(42, 127)); d.send(cc(42, 0)); input()"
    for blackout in (True, False):
        with jack_server(os.environ["JACK_DEFAULT_SERVER"]) as server, client(program) as korg:
            desk.until(desk.controllers, "the controller")
            korg.stdin.write(b"\n")
            korg.stdin.flush()
            desk.until(lambda b=blackout: desk.get("/master/blackout") == b)
            server.send_signal(signal.SIGKILL if blackout else signal.SIGTERM)
            desk.until(lambda: not desk.controllers(), "the loss to be seen")
    desk.stop()
    assert not workers()


def test_a_controller_is_greeted_though_jack_puts_off_the_connection(open_desk):
    def is_greeted():
        with client(WAITS_FOR_HELLO) as xl:
            desk.until(lambda: xl.poll() is not None)
            return xl.returncode == 0

    desk = open_desk()
    with jack_server(os.environ["JACK_DEFAULT_SERVER"], waits=False), client(LATE_CLIENT) as late:
        assert late.stdout.readline() == b"0\n"
        # Such a server loses a cycle now and then. A greeting that is too early is always lost.
        assert any(is_greeted() for _ in range(4))
        desk.stop()
