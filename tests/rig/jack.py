import os
import subprocess
from contextlib import contextmanager


@contextmanager
def jack_server(name):
    """A JACK server of our own, with no hardware behind it."""
    env = os.environ | {"JACK_NO_AUDIO_RESERVATION": "1"}
    # Synchronous, so that a late client on a loaded machine delays a cycle and loses nothing.
    command = ["jackd", "--no-realtime", "--sync", "-t", "2000", "-n", name]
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
