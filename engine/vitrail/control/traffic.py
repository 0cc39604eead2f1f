"""The latest incoming messages and what each did, for the monitor and the console."""

from collections import deque
from typing import NamedTuple


class Entry(NamedTuple):
    source: str  # a MIDI port, an OSC sender, or "keyboard"
    message: object  # formatted with `str` only if somebody looks
    outcome: object


class Traffic:
    def __init__(self) -> None:
        self._entries: deque[Entry] = deque(maxlen=2000)
        self.count = 0

    def add(self, source: str, message: object, outcome: object) -> None:
        self._entries.append(Entry(source, message, outcome))
        self.count += 1

    def since(self, count: int) -> list[Entry]:
        """What came after `count` messages, as far as it is still kept."""
        return list(self._entries)[count - self.count :] if count < self.count else []
