"""A mapping as plain data: one binding for each pair of a physical control and an address."""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from vitrail.tomlfile import Table

# Each kind of MIDI control, with its highest number and the highest value that it sends.
MIDI_KINDS = {
    "cc": (127, 127),
    "cc14": (31, 16383),
    "nrpn": (16382, 16383),
    "note": (127, 127),
    "program": (127, 127),
    "pitch_bend": (-1, 16383),
    "aftertouch": (127, 127),
}
KINDS = (*MIDI_KINDS, "key", "osc")
BUTTON_KINDS = ("note", "program", "key")
BUTTON_MODES = ("trigger", "toggle", "hold")
WHOLE_CHANNEL = -1  # the number of pitch bend, and of aftertouch that belongs to no one note
# These stand for a controller's own state, where a binding would have an address.
SHIFT, BANK = "shift", "bank"
NOTHING = ""

Input = tuple[str, int | str]  # a kind and a number, key name or OSC address
Colour = tuple[int, int]  # a value, and its channel or 0 for the light's own

_KEY_MODIFIERS = ("ctrl", "alt", "shift")
_KEY_ALIASES = {
    **dict.fromkeys(("cmd", "command", "meta", "control"), "ctrl"),
    **{f"arrow{side}": side for side in ("left", "right", "up", "down")},
    "option": "alt",
    "return": "enter",
    "esc": "escape",
    " ": "space",
    ",": "comma",
    ".": "period",
    "-": "minus",
    "=": "equal",
    "+": "plus",
    "/": "slash",
    "\\": "backslash",
    ";": "semicolon",
    "'": "apostrophe",
    "`": "grave",
    "[": "bracketleft",
    "]": "bracketright",
}
KEY_NAMES = frozenset(
    {*_KEY_ALIASES.values(), *(f"f{number}" for number in range(1, 21))}
    | {"tab", "backspace", "delete", "insert", "home", "end", "pageup", "pagedown"}
) - set(_KEY_MODIFIERS)


@dataclass(frozen=True, slots=True)
class Light:
    """Where a control's feedback goes, and what is sent for each state."""

    kind: str
    number: int | str
    channel: int
    colours: dict[str, Colour]
    span: tuple[float, float]  # what a ring or a motor gets at the two ends of its travel
    shows: str = ""  # an address other than the control's own
    argument: int = 0


@dataclass(frozen=True, slots=True, eq=False)
class Binding:
    kind: str
    number: int | str
    to: str
    table: Table  # where it was written
    channel: int = 0  # 0 is any
    mode: str = ""  # left to the address's type, if empty
    encoding: str = ""
    value: object = None
    off: object = None
    velocity: bool = False
    step: float = 0.0
    wrap: bool = False
    travel: tuple[float, float] = (0.0, 1.0)
    range: tuple[float, float] | None = None
    invert: bool = False
    curve: float | str = 1.0
    takeover: str = "pickup"
    argument: int = 0
    shift: bool = False
    bank: int = 0  # 0 is every bank
    listed: bool = False  # one of several inputs that share a table
    light: Light | None = None
    help: str = ""

    @property
    def label(self) -> str:
        return describe(self.kind, self.number)


@dataclass(eq=False)
class Mapping:
    path: Path
    text: str
    devices: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()
    overlay: bool = False
    ignore: bool = False
    banks: int = 1
    hello: tuple[bytes, ...] = ()
    bindings: list[Binding] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def has_midi(self) -> bool:
        return any(binding.kind in MIDI_KINDS for binding in self.bindings)

    def names(self, port: str) -> bool:
        return any(squeeze(device) in squeeze(port) for device in self.devices)

    def skips(self, port: str) -> bool:
        return any(squeeze(part) in squeeze(port) for part in self.skip)


def squeeze(name: str) -> str:
    """Drivers disagree about letter case, accents, spaces and hyphens in one device's name."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).casefold())


def describe(kind: str, number: int | str) -> str:
    return kind if number == WHOLE_CHANNEL else f"{kind} {number}"


def is_key(bare: str) -> bool:
    """False for a modifier by itself, and for keys that no mapping can name."""
    return len(bare) == 1 or bare in KEY_NAMES


def key_name(name: str) -> str:
    """One spelling for a key with its modifiers, such as `ctrl+shift+z`."""
    words = re.split(r"\+(?=.)", unicodedata.normalize("NFKC", name).lower())
    *held, key = (_KEY_ALIASES.get(each, each) for each in (x.strip() or x for x in words))
    unknown = [word for word in held if word not in _KEY_MODIFIERS]
    return "+".join([*unknown, *(word for word in _KEY_MODIFIERS if word in held), key])
