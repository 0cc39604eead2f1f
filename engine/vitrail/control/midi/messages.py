"""MIDI 1.0 messages as controls and values, and back."""

from vitrail.control.mapping.model import WHOLE_CHANNEL, describe
from vitrail.control.mapping.player import Place

CLOCK_STATUSES = {
    0xF2: "song position",
    0xF8: "clock",
    0xFA: "start",
    0xFB: "continue",
    0xFC: "stop",
}
NRPN_SELECTORS = (98, 99)
_DATA_HIGH, _DATA_LOW = 6, 38
_RPN_SELECTORS = (100, 101)
_NO_NRPN = 16383

Event = tuple[Place, int]


class Message(bytes):
    """Bytes that read as words, if anybody looks."""

    def __str__(self) -> str:
        if event := plain_event(self):
            (kind, number, channel), value = event
            said = f"{describe(kind, number)} channel {channel}"
            return said if kind == "program" else f"{said} = {value}"
        return CLOCK_STATUSES.get(self[0]) or self.hex(" ")


def plain_event(data: bytes) -> Event | None:
    """What one message says by itself. A note-off is a note at zero."""
    status, channel = data[0] & 0xF0, (data[0] & 15) + 1
    if len(data) == 3 and (data[1] | data[2]) < 128:
        if status == 0xB0:
            return ("cc", data[1], channel), data[2]
        if status in (0x80, 0x90):
            return ("note", data[1], channel), data[2] if status == 0x90 else 0
        if status == 0xA0:
            return ("aftertouch", data[1], channel), data[2]
        if status == 0xE0:
            return ("pitch_bend", WHOLE_CHANNEL, channel), data[2] << 7 | data[1]
    elif len(data) == 2 and data[1] < 128:
        if status == 0xC0:
            return ("program", data[1], channel), 127
        if status == 0xD0:
            return ("aftertouch", WHOLE_CHANNEL, channel), data[1]
    return None


class Pairs:
    """Follows the values that take several control changes: 14-bit pairs and NRPN."""

    def __init__(self) -> None:
        self._selected: dict[int, int] = {}
        self._high: dict[Place, int] = {}
        self._has_low: set[Place] = set()

    def nrpn(self, channel: int, number: int, value: int) -> Event | None:
        if number in (_DATA_HIGH, _DATA_LOW):
            selected = self._selected.get(channel, _NO_NRPN)
            if selected != _NO_NRPN:
                return self._join(("nrpn", selected, channel), number == _DATA_LOW, value)
        elif number in NRPN_SELECTORS:
            old = self._selected.get(channel, _NO_NRPN)
            new = value << 7 | old & 127 if number == 99 else old & ~127 | value
            self._selected[channel] = new
        elif number in _RPN_SELECTORS:
            self._selected.pop(channel, None)
        return None

    def cc14(self, channel: int, number: int, value: int) -> Event | None:
        return self._join(("cc14", number & 31, channel), number >= 32, value)

    def _join(self, place: Place, is_low: bool, value: int) -> Event | None:
        if is_low:
            self._has_low.add(place)
            return (place, self._high[place] << 7 | value) if place in self._high else None
        self._high[place] = value
        # A new high byte clears the low one. A device that sends none must still reach the top.
        return place, value << 7 | (0 if place in self._has_low else value)


def encode(kind: str, number: int, channel: int, value: int) -> list[bytes]:
    def cc(*pairs: tuple[int, int]) -> list[bytes]:
        return [bytes((0xAF + channel, *pair)) for pair in pairs]

    byte, (high, low) = min(max(value, 0), 127), divmod(min(max(value, 0), 16383), 128)
    match kind:
        case "cc":
            return cc((number, byte))
        case "note":
            return [bytes((0x8F + channel, number, byte))]
        case "cc14":
            return cc((number, high), (number + 32, low))
        case "nrpn":
            return cc((99, number >> 7), (98, number & 127), (_DATA_HIGH, high), (_DATA_LOW, low))
        case "pitch_bend":
            return [bytes((0xDF + channel, low, high))]
    return []
