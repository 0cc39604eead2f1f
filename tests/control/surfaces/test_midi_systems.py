"""No MIDI system, and a JACK server that comes and goes."""

import logging
import os
import signal
import subprocess
import sys
from pathlib import Path

from tests.rig.jack import jack_server
from tests.rig.midi import workers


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
    # The controller is a process of its own, since a client does not outlive its server.
    program = "from tests.rig.midi import *; d = Device('nanoKONTROL2'); input()\n"
    program += "d.send(cc(42, 127)); d.send(cc(42, 0)); input()"
    for blackout in (True, False):
        with jack_server(os.environ["JACK_DEFAULT_SERVER"]) as server:
            korg = subprocess.Popen(
                [sys.executable, "-c", program],
                stdin=subprocess.PIPE,
                cwd=Path(__file__).parents[3],
                stderr=subprocess.DEVNULL,
            )
            try:
                desk.until(desk.controllers, "the controller")
                korg.stdin.write(b"\n")
                korg.stdin.flush()
                desk.until(lambda b=blackout: desk.get("/master/blackout") == b)
                server.send_signal(signal.SIGKILL if blackout else signal.SIGTERM)
                desk.until(lambda: not desk.controllers(), "the loss to be seen")
            finally:
                korg.kill()
                korg.communicate()
    desk.stop()
    assert not workers()
