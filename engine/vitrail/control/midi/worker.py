"""Runs as a small process of its own, which lists ports, reads one, or writes to one.

RtMidi holds the GIL while it opens and closes ports, and needs it on the driver's thread for every
message. It can deadlock on closing, spins when a JACK server dies, and prints to stderr. Out here
none of that reaches the desk or another controller, and arrival times are exact. macOS also tells
only a process's main thread about new ports.

This file imports little, to start quickly.
"""

import contextlib
import ctypes
import faulthandler
import os
import re
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

from vitrail import pipes

CLIENT = "Vitrail link"
SCAN_S = 0.1  # shorter than any USB device takes to come back
_RETRY_S = 0.5
_STUCK_S = 5.0
_BURST = 16  # small controllers drop lights that arrive in one long run
_JACK_NO_START_SERVER, _JACK_INPUT, _JACK_OUTPUT = 1, 1, 2

_parent: pipes.Parent


def steady_name(api: str, name: str) -> str:
    """Windows appends a port's place in the list, which changes as other devices come and go."""
    return re.sub(r" \d+$", "", name) if api == "winmm" else name


@contextlib.contextmanager
def _watched() -> Iterator[None]:
    """Ends the process if a driver never returns. This watchdog needs no GIL."""
    faulthandler.dump_traceback_later(_STUCK_S, exit=True)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()


def _client(api: str, is_input: bool) -> Any:
    import rtmidi

    kind = rtmidi.MidiIn if is_input else rtmidi.MidiOut
    return kind(rtmidi.get_compiled_api_by_name(api), CLIENT)


def _names(api: str, client: Any) -> list[str]:
    # RtMidi gives UTF-8, which python-rtmidi takes for Mac Roman or, on Windows, for Latin-1.
    listed = client.get_ports("utf-8")
    return [steady_name(api, name or "") for name in listed]


def scan(api: str) -> None:
    """Says None if there is no such MIDI system, then what `_report` does."""
    if api == "jack":
        _scan_jack()
        return
    clients = _wait_for(lambda: [_client(api, True), _client(api, False)], lambda _: None, 2.0)
    _report(lambda: [*(_names(api, client) for client in clients), []])


def _libjack() -> ctypes.CDLL:
    from rtmidi import _rtmidi

    jack = ctypes.CDLL(_rtmidi.__file__)  # finds the very libjack that RtMidi uses
    jack.jack_client_open.restype = jack.jack_port_by_id.restype = ctypes.c_void_p
    jack.jack_get_ports.restype = ctypes.POINTER(ctypes.c_char_p)
    jack.jack_port_name.restype = ctypes.c_char_p
    return jack


def _jack_client(jack: ctypes.CDLL) -> ctypes.c_void_p:
    if client := jack.jack_client_open(CLIENT.encode(), _JACK_NO_START_SERVER, None):
        return ctypes.c_void_p(client)
    raise OSError


def _await_connections() -> None:
    """JACK drops what is sent before a connection's first cycle. Activating waits for that."""
    jack = _libjack()
    with _watched(), contextlib.suppress(OSError):
        client = _jack_client(jack)
        jack.jack_activate(client)
        jack.jack_client_close(client)


def _scan_jack() -> None:
    """RtMidi sees neither a server's death, nor a port that returns between two looks."""
    jack = _libjack()
    left: list[str] = []

    def names(flag: int) -> list[str]:
        ports = jack.jack_get_ports(client, None, b"midi", ctypes.c_ulong(flag))
        found: list[str] = []
        while ports and (name := ports[len(found)]):
            found.append(name.decode(errors="ignore"))
        jack.jack_free(ports)
        return found

    def unregistered(port_id: int, is_there: int, _: int) -> None:
        if not is_there and (port := jack.jack_port_by_id(client, port_id)):
            left.append(jack.jack_port_name(ctypes.c_void_p(port)).decode(errors="ignore"))

    def look() -> list[list[str]]:
        gone = [left.pop() for _ in range(len(left))]
        return [names(_JACK_OUTPUT), names(_JACK_INPUT), gone]

    client = _wait_for(lambda: _jack_client(jack), lambda _: None)
    on_port = ctypes.CFUNCTYPE(None, ctypes.c_uint32, ctypes.c_int, ctypes.c_void_p)(unregistered)
    on_death = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(lambda _: os._exit(1))
    with _watched():
        jack.jack_set_port_registration_callback(client, on_port, None)
        jack.jack_on_shutdown(client, on_death, None)
        jack.jack_activate(client)
    try:
        _report(look)
    finally:
        with _watched():
            jack.jack_client_close(client)


def _report(look: Callable[[], list[list[str]]]) -> None:
    """Says the inputs, the outputs, and the names that were away since the last look."""
    import rtmidi

    said = None
    while True:
        # A port may go while the list is being read.
        with contextlib.suppress(rtmidi.InvalidPortError):
            with _watched():
                inputs, outputs, gone = look()
            if gone or said != (inputs, outputs):
                _parent.say([inputs, outputs, gone])
                said = inputs, outputs
        if _parent.has_left.wait(SCAN_S):
            return


def _wait_for(
    attempt: Callable[[], Any], excuse: Callable[[str], object] = str, retry_s: float = _RETRY_S
) -> Any:
    """Tries until it works. The first failure is said, as `excuse` puts it."""
    import rtmidi

    said = False
    while True:
        try:
            with _watched():
                return attempt()
        except (OSError, rtmidi.RtMidiError) as error:
            if not said:
                _parent.say(excuse(" ".join(str(error).split()) or "it failed"))
            said = True
        if _parent.has_left.wait(retry_s):
            raise SystemExit


def _open(api: str, client: Any, name: str, twin: int) -> None:
    """Says why it has to wait, if it does. The caller then says an empty word."""

    def attempt() -> None:
        places = [place for place, each in enumerate(_names(api, client)) if each == name]
        if twin >= len(places):
            raise SystemExit  # it has gone again, which is no news
        client.open_port(places[twin], "port")

    _wait_for(attempt)
    if api == "jack":
        _await_connections()


@contextlib.contextmanager
def _own_client(api: str, is_input: bool) -> Iterator[Any]:
    """A JACK client that leaves without a word stalls the server's other clients."""
    client = _wait_for(lambda: _client(api, is_input))
    try:
        yield client
    finally:
        with _watched():
            if is_input:
                client.cancel_callback()
            # For the last messages to leave, or for a last callback to have the GIL.
            time.sleep(0.05)
            client.delete()


def read(api: str, name: str, twin: int) -> None:
    """Says each message, with the time of its arrival."""
    opened, opening = False, threading.Lock()

    def forward(event: tuple[list[int], float], _: object) -> None:
        with opening:
            if opened:
                _parent.say((bytes(event[0]), time.perf_counter()))

    with _own_client(api, True) as client:
        client.ignore_types(sysex=True, timing=False, active_sense=True)
        client.set_callback(forward)
        _open(api, client, name, twin)
        # No message may come before that word, and none after it may be dropped.
        with opening:
            _parent.say("")
            opened = True
        _parent.has_left.wait()


def write(api: str, name: str, twin: int) -> None:
    """Each order is a list of messages."""
    with _own_client(api, False) as client:
        _open(api, client, name, twin)
        _parent.say("")
        for messages in iter(_parent.orders.get, None):
            for start in range(0, len(messages), _BURST):
                with _watched():
                    for message in messages[start : start + _BURST]:
                        client.send_message(message)
                time.sleep(0.002)


def main(parent: pipes.Parent) -> None:
    global _parent
    _parent, (role, api, *port) = parent, sys.argv[1:]
    signal.signal(signal.SIGTERM, lambda *_: threading.Thread(target=parent.leave).start())
    parent.follow()
    if role == "scan":
        scan(api)
    else:
        (read if role == "read" else write)(api, port[0], int(port[1]))


if __name__ == "__main__":
    try:
        pipes.serve(main)
    finally:
        os._exit(0)  # python-rtmidi would free a deleted client again
