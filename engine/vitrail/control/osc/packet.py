"""OSC packets as messages, and back.

python-osc reads and writes the values. The framing is walked here, because its own walk never
ends on a negative size, recurses without limit and loses its place at the tags `S` and `c`.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from pythonosc.parsing import osc_types

MAX_ADDRESS = 512
MAX_ARGUMENTS = 256
MAX_DEPTH = 16
MAX_MESSAGE_BYTES = 10_000

AT_ONCE = 0.0
_BUNDLE = b"#bundle\0"
_NTP_TO_UNIX_S = 2_208_988_800

Reader = Callable[[bytes, int], tuple[Any, int]]


class Malformed(Exception):
    pass


class Message(NamedTuple):
    address: str
    args: list[Any]
    due: float = AT_ONCE  # Unix time

    def __str__(self) -> str:
        words = (f"{each:g}" if isinstance(each, float) else repr(each) for each in self.args)
        return " ".join([self.address, *words])


def parse(data: bytes) -> list[Message]:
    """Every message of a packet, in order; or Malformed, so that none of a bad packet counts."""
    try:
        if data.startswith(_BUNDLE):
            return list(_bundle(data, AT_ONCE, 1))
        return [_message(data, AT_ONCE)]
    except osc_types.ParseError:
        raise Malformed("it ends too soon") from None
    except UnicodeError:
        raise Malformed("its text is not UTF-8") from None


def encode(address: str, args: Sequence[object]) -> bytes:
    tags, body = ",", b""
    for arg in args:
        if isinstance(arg, bool):
            tags += "T" if arg else "F"
        elif isinstance(arg, int) and -(2**31) <= arg < 2**31:
            tags, body = tags + "i", body + osc_types.write_int(arg)
        elif isinstance(arg, int | float):
            tags, body = tags + "f", body + osc_types.write_float(min(max(arg, -3e38), 3e38))
        elif isinstance(arg, bytes):
            tags, body = tags + "r", body + arg
        else:
            tags, body = tags + "s", body + _string(str(arg))
    return _string(address) + _string(tags) + body


def _string(text: str) -> bytes:
    # A file's name may hold bytes that are not UTF-8.
    return osc_types.write_string(text.encode(errors="replace").decode().replace("\0", ""))


def _bundle(data: bytes, due: float, depth: int) -> Iterator[Message]:
    if depth > MAX_DEPTH:
        raise Malformed(f"its bundles are nested more than {MAX_DEPTH} deep")
    timetag, at = osc_types.get_uint64(data, 8)
    due = max(due, _unix_time(timetag))
    while at < len(data):
        size = int.from_bytes(data[at : at + 4], signed=True)
        at += 4
        if not 0 < size <= len(data) - at:
            raise Malformed("a bundle gives an impossible size")
        element = data[at : at + size]
        at += size
        if element.startswith(_BUNDLE):
            yield from _bundle(element, due, depth + 1)
        else:
            yield _message(element, due)


def _unix_time(timetag: int) -> float:
    return timetag / 2**32 - _NTP_TO_UNIX_S


def _message(data: bytes, due: float) -> Message:
    if len(data) > MAX_MESSAGE_BYTES:
        raise Malformed(f"a message is longer than {MAX_MESSAGE_BYTES} bytes")
    at = (data.find(0) + 4) & ~3
    if at < len(data):  # OSC 1.0 lets a sender leave the type tags out
        at = (data.find(0, at) + 4) & ~3
    if not 0 < at <= MAX_ADDRESS + MAX_ARGUMENTS + 8:
        raise Malformed("it is not OSC, or its address or list of arguments is too long")
    address, readers = _header(data[:at])
    args: list[Any] = []
    for read in readers:
        value, at = read(data, at)
        if at > len(data):  # python-osc would make a missing float 0
            raise osc_types.ParseError
        if isinstance(value, list):
            args += value
        else:
            args.append(value)
    return Message(address, args, due)


@lru_cache(maxsize=4096)
def _header(data: bytes) -> tuple[str, tuple[Reader, ...]]:
    """An app sends the same few headers again and again."""
    address, at = osc_types.get_string(data, 0)
    tags = osc_types.get_string(data, at)[0] if at < len(data) else ","
    if not address.startswith("/") or not tags.startswith(","):
        raise Malformed("it is not OSC: an address starts with /, and type tags with a comma")
    if len(address) > MAX_ADDRESS or len(tags) > MAX_ARGUMENTS + 1:
        raise Malformed("its address or its list of arguments is too long")
    try:
        # An array counts as its members, and nil and impulse as no argument.
        return address, tuple(_READERS[tag] for tag in tags[1:] if tag not in "[]NI")
    except KeyError as error:
        raise Malformed(f"it has the unknown type tag {error}") from None


def _color(data: bytes, at: int) -> tuple[list[float], int]:
    return [byte / 255 for byte in data[at : at + 4]], at + 4


def _blob(data: bytes, at: int) -> tuple[bytes, int]:
    if osc_types.get_int(data, at)[0] < 0:
        raise Malformed("a blob gives an impossible size")
    return osc_types.get_blob(data, at)


_READERS: dict[str, Reader] = {
    "f": osc_types.get_float,
    "d": osc_types.get_double,
    "i": osc_types.get_int,
    "h": osc_types.get_int64,
    "t": osc_types.get_uint64,
    "s": osc_types.get_string,
    "S": osc_types.get_string,
    "b": _blob,
    "r": _color,
    "c": lambda data, at: (data[at + 3 : at + 4].decode("latin-1"), at + 4),
    "m": lambda data, at: (list(data[at : at + 4]), at + 4),
    "T": lambda data, at: (True, at),
    "F": lambda data, at: (False, at),
}
