import os
import subprocess
from contextlib import contextmanager


@contextmanager
def jack_server(name, waits=True):
    """A JACK server of our own, with no hardware behind it."""
    server = None
    try:
        with _running(name, waits) as server:
            yield server
    finally:
        # A machine has eight places for servers. Only a namesake frees that of one that died.
        if server and server.returncode:
            with _running(name, waits):
                pass


@contextmanager
def _running(name, waits):
    env = os.environ | {"JACK_NO_AUDIO_RESERVATION": "1"}
    # Synchronous, so that a late client on a loaded machine delays a cycle and loses nothing.
    timing = ["--sync", "-t", "2000"] if waits else ["-t", "300"]
    command = ["jackd", "--no-realtime", *timing, "-n", name]
    command += ["-d", "dummy", "-r", "48000", "-p", "256"]
    server = subprocess.Popen(
        command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    try:
        wait = ["jack_wait", "--server", name, "--wait", "--timeout", "30"]
        subprocess.run(wait, check=True, capture_output=True)
        yield server
    finally:
        server.terminate()
        server.wait()


def jack_ports(*options):
    """Empty if `jack_lsp` hangs, as it can when another client comes while it leaves."""
    command = ["timeout", "--signal=KILL", "5", "jack_lsp", *options]
    return subprocess.run(command, capture_output=True, text=True).stdout
