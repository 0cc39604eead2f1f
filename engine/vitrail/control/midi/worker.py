"""Runs as a small process of its own, which lists ports, reads one, or writes to one.

RtMidi holds the GIL while it opens and closes ports, and needs it on the driver's thread for every
message. It can deadlock on closing, spins when a JACK server dies, and prints to stderr. Out here
none of that reaches the desk or another controller, and arrival times are exact. macOS also tells
only a process's main thread about new ports.

Every role ends when its stdin closes. This file imports little, to start quickly.
"""

import contextlib
import ctypes
import faulthandler
import json
import os
import queue
import re
import signal
import struct
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

from vitrail.processes import take_pipes

CLIENT = "Vitrail link"
# After its first empty line, a reader writes these: arrival time, length, and three bytes.
RECORD = struct.Struct("<dB3s")
SCAN_S = 0.1  # shorter than any USB device takes to come back
_RETRY_S = 0.5
_STUCK_S = 5.0
_BURST = 16  # small controllers drop lights that arrive in one long run
_JACK_NO_START_SERVER, _JACK_INPUT, _JACK_OUTPUT = 1, 1, 2

_ended = threading.Event()
_answers: BinaryIO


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


def _send(data: bytes) -> None:
    os.write(_answers.fileno(), data)


def _say(line: str) -> None:
    _send(line.encode(errors="replace") + b"\n")


def _client(api: str, is_input: bool) -> Any:
    import rtmidi

    kind = rtmidi.MidiIn if is_input else rtmidi.MidiOut
    return kind(rtmidi.get_compiled_api_by_name(api), CLIENT)


def _names(api: str, client: Any) -> list[str]:
    # RtMidi gives UTF-8, which python-rtmidi takes for Mac Roman or, on Windows, for Latin-1.
    listed = client.get_ports("utf-8")
    return [steady_name(api, name or "") for name in listed]


def scan(api: str) -> None:
    """Says `null` if there is no such MIDI system, then a line of JSON whenever ports change."""
    if api == "jack":
        _scan_jack()
        return
    clients = _wait_for(lambda: [_client(api, True), _client(api, False)], "null", 2.0)
    _report(lambda: [*(_names(api, client) for client in clients), []])


def _scan_jack() -> None:
    """RtMidi sees neither a server's death, nor a port that returns between two looks."""
    from rtmidi import _rtmidi

    jack = ctypes.CDLL(_rtmidi.__file__)  # finds the very libjack that RtMidi uses
    jack.jack_client_open.restype = jack.jack_port_by_id.restype = ctypes.c_void_p
    jack.jack_get_ports.restype = ctypes.POINTER(ctypes.c_char_p)
    jack.jack_port_name.restype = ctypes.c_char_p
    left: list[str] = []

    def connect() -> ctypes.c_void_p:
        if client := jack.jack_client_open(CLIENT.encode(), _JACK_NO_START_SERVER, None):
            return ctypes.c_void_p(client)
        raise OSError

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

    client = _wait_for(connect, "null", _RETRY_S)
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
    """`look` gives the inputs, the outputs, and the names that were away since the last look."""
    import rtmidi

    said = None
    while True:
        # A port may go while the list is being read.
        with contextlib.suppress(rtmidi.InvalidPortError):
            inputs, outputs, gone = look()
            if gone or said != (inputs, outputs):
                _say(json.dumps([inputs, outputs, gone]))
                said = inputs, outputs
        if _ended.wait(SCAN_S):
            return


def _wait_for(attempt: Callable[[], Any], excuse: str, retry_s: float) -> Any:
    """Tries until it works. The first failure is said, as `excuse` or in its own words."""
    import rtmidi

    said = False
    while True:
        try:
            with _watched():
                return attempt()
        except (OSError, rtmidi.RtMidiError) as error:
            if not said:
                _say(excuse or " ".join(str(error).split()) or "it failed")
            said = True
        if _ended.wait(retry_s):
            raise SystemExit


def _open(api: str, client: Any, name: str, twin: int) -> None:
    def attempt() -> None:
        places = [place for place, each in enumerate(_names(api, client)) if each == name]
        if twin >= len(places):
            raise SystemExit  # it has gone again, which is no news
        client.open_port(places[twin], "port")

    _wait_for(attempt, "", _RETRY_S)
    _say("")


@contextlib.contextmanager
def _own_client(api: str, is_input: bool) -> Iterator[Any]:
    """A JACK client that leaves without a word stalls the server's other clients."""
    client = _wait_for(lambda: _client(api, is_input), "", _RETRY_S)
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
    opened = False

    def forward(event: tuple[list[int], float], _: object) -> None:
        if opened:
            _send(RECORD.pack(time.perf_counter(), len(event[0]), bytes(event[0])))

    with _own_client(api, True) as client:
        client.ignore_types(sysex=True, timing=False, active_sense=True)
        client.set_callback(forward)
        _open(api, client, name, twin)
        opened = True
        _ended.wait()


def write(api: str, name: str, twin: int, lines: Iterator[bytes]) -> None:
    """Each line holds messages in hex."""
    with _own_client(api, False) as client:
        _open(api, client, name, twin)
        for line in lines:
            messages = line.decode().split()
            for start in range(0, len(messages), _BURST):
                with _watched():
                    for message in messages[start : start + _BURST]:
                        client.send_message(bytes.fromhex(message))
                time.sleep(0.002)


def main(role: str, api: str, name: str = "", twin: str = "0") -> None:
    global _answers
    source, _answers = take_pipes()
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def end() -> None:
        lines.put(b"")
        _ended.set()
        faulthandler.dump_traceback_later(_STUCK_S, exit=True)

    def follow_stdin() -> None:
        for line in source:
            lines.put(line)
        end()

    signal.signal(signal.SIGTERM, lambda *_: threading.Thread(target=end).start())
    threading.Thread(target=follow_stdin, daemon=True).start()
    try:
        if role == "scan":
            scan(api)
        elif role == "read":
            read(api, name, int(twin))
        else:
            write(api, name, int(twin), iter(lines.get, b""))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
