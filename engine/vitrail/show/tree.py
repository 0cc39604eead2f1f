"""The address tree: finds the control behind an address, and lists them all."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from vitrail.param import Param, Value
from vitrail.problem import Problem, suggest
from vitrail.show import cues, fields, layer_controls, modulators, sound
from vitrail.show.control import Control, Section, stored
from vitrail.show.model import MASTER, Cue, Layer, slug

if TYPE_CHECKING:
    from vitrail.show.board import Board

_MAX_CACHED = 20_000


class Tree:
    """Sections are built when first asked for, and dropped when their structure changes."""

    def __init__(self, board: "Board") -> None:
        self._board = board
        self._builders: dict[str, Callable[[], Section]] = {
            "/layer": partial(layer_controls.stack_section, board),
            MASTER: partial(layer_controls.master_section, board),
            "/pointer": _pointer_section,
            "/tempo": lambda: board.conductor.section(),
            "/audio": partial(stored, "/audio", sound.FIELDS),
            "/cue": partial(cues.section, board),
            "/autopilot": lambda: board.autopilot.section(),
            "/mod": partial(modulators.section, board, "/mod"),
            "/macro": partial(modulators.section, board, "/macro"),
            "/show": lambda: board.history.section(),
        }
        self._sections: dict[str, Section] = {}
        self._cues: dict[str, tuple[Cue, Section]] = {}  # by word; good while the cue is the same
        self._cue_sections: dict[str, Section] = {}  # the same, while the whole list is
        self._added: dict[str, Control] = {}
        self._reported: dict[str, Value] = {}
        self._found: dict[str, Control] = {}
        # It grows whenever addresses, or their ranges, may have changed.
        self.revision = 0

    def find(self, address: str) -> Control:
        control = self.lookup(address)
        if control is None:
            raise Problem(f"there is no address {address[:120]}.{self._nearest(address)}")
        return control

    def lookup(self, address: str) -> Control | None:
        """Also takes any letter case, a layer's name or id, `selected`, and views of a value."""
        control = self._found.get(address)
        if control is None and (control := self._resolve(address)):
            if len(self._found) > _MAX_CACHED:
                self._found.clear()
            self._found[address] = control
        return control

    def items(self) -> Iterator[tuple[str, Control]]:
        """Every address once, with layers by position."""
        return self._items(range(1, len(self._board.show.layers) + 1), self._board.cues)

    def _items(self, places: Iterable[int], cue_list: list[Cue]) -> Iterator[tuple[str, Control]]:
        for place in places:
            yield from _spelt(
                f"/layer/{place}", self._section(self._board.show.layers[place - 1].key)
            )
        for prefix in self._builders:
            yield from _spelt(prefix, self._section(prefix))
            for place, cue in enumerate(cue_list if prefix == "/cue" else (), 1):
                yield from _spelt(f"/cue/{slug(cue.name)}", self._cue_section(cue, place))
        yield from self._added.items()

    def add(self, address: str, control: Control) -> None:
        """Gives an address to something outside the show, such as a device."""
        self._added[address] = control
        self._changed()

    def remove(self, address: str) -> None:
        self._reported.pop(address, None)
        if self._added.pop(address, None):
            self._changed()

    def report(self, address: str, value: Value, description: str) -> bool:
        """Sets a read-only value, and tells whether that changed it."""
        if self._reported.get(address) == value:
            return False
        if address not in self._reported:
            read = partial(self._reported.__getitem__, address)
            self.add(address, Control(_param_like(value, description), read=read))
        self._reported[address] = value
        return True

    def forget(self, prefix: str | None = None) -> None:
        if prefix:
            self._sections.pop(prefix, None)
        else:
            self._sections.clear()
        if prefix == "/cue":
            self._cue_sections.clear()
        if prefix == "/cue" and len(self._cues) > len(self._board.cues):
            self._cues = {
                x.word: self._cues[x.word] for x in self._board.cues if x.word in self._cues
            }
        self._changed()

    def layer(self, word: str) -> Layer | None:
        """The layer that one part of an address names."""
        layers = self._board.show.layers
        if word.isdecimal():
            return layers[int(word) - 1] if len(word) < 5 and 0 < int(word) <= len(layers) else None
        word = word.casefold()
        if word == "selected":
            return self._board.show.layer(self._board.selected) or next(iter(layers), None)
        named = (layer for layer in layers if layer.name and layer.name.casefold() == word)
        return next(named, None) or next((x for x in layers if x.id.casefold() == word), None)

    def _changed(self) -> None:
        self._found.clear()
        self.revision += 1

    def _section(self, prefix: str) -> Section:
        if prefix not in self._sections:
            if prefix in self._builders:
                self._sections[prefix] = self._builders[prefix]()
            elif layer := self._board.show.layer(prefix):
                self._sections[prefix] = layer_controls.layer_section(self._board, layer)
        return self._sections.get(prefix, {})

    def _cue_section(self, cue: Cue, place: int) -> Section:
        if cue.word not in self._cue_sections:
            if self._cues.get(cue.word, (None,))[0] is not cue:
                self._cues[cue.word] = cue, cues.cue_section(self._board, cue)
            move = cues.move_control(self._board, place)
            self._cue_sections[cue.word] = self._cues[cue.word][1] | {"move": move}
        return self._cue_sections[cue.word]

    def _split(self, address: str) -> tuple[Section, str, str]:
        """The section that an address is in, the address's start, and the rest as named there."""
        board, (head, _, tail) = self._board, address[1:].partition("/")
        word, _, rest = tail.partition("/")
        prefix = address[:1] + head.casefold()
        if prefix == "/layer" and rest and (layer := self.layer(word)):
            return self._section(layer.key), f"/layer/{word}", _effect_by_id(layer, rest)
        if prefix == "/cue" and rest and (cue := cues.lookup(board, word)):
            place = next(place for place, each in enumerate(board.cues, 1) if each is cue)
            return self._cue_section(cue, place), f"/cue/{word}", rest
        if prefix == MASTER:
            tail = _effect_by_id(board.show.master, tail)
        return self._section(prefix) if prefix in self._builders else {}, prefix, tail

    def _resolve(self, address: str, views: int = 2) -> Control | None:
        if control := self._added.get(address):
            return control
        section, _, tail = self._split(address)
        if control := section.get(tail):
            return control
        start, _, last = address.rpartition("/")
        if views and start and (whole := self._resolve(start, views - 1)):
            if last.casefold() != "normalized":
                if part := whole.part(last.casefold()):
                    return part
            elif whole.param.kind != "text" or whole.param.choices:
                return whole.normalized()
        tail = tail.casefold()
        return next((section[name] for name in section if name.casefold() == tail), None)

    def _nearest(self, address: str) -> str:
        board, (section, start, tail) = self._board, self._split(address)
        count, (word, _, rest) = len(board.show.layers), tail.partition("/")
        if start == "/layer" and word.isdecimal():
            return f" The show has {count} layers, counted from 1."
        if start == "/cue" and not rest and cues.lookup(board, word):
            return f' Did you mean "/cue/{word}/go"?'
        if start == "/cue" and rest and (near := suggest(word, (slug(x.name) for x in board.cues))):
            return near.replace('"', '"/cue/', 1).replace('"?', f'/{rest[:40]}"?')
        added = (x.removeprefix(f"{start}/") for x in self._added if x.startswith(f"{start}/"))
        if section and (near := suggest(tail, [*section, *added])):
            return near.replace('"', f'"{start}/', 1)
        # Comparing is slow, so one layer stands for all.
        places = [x for x in range(1, count + 1) if f"/{x}/" in address] or range(1, count + 1)
        return suggest(address, (name for name, _ in self._items(places[:1], [])))


def _effect_by_id(layer: Layer, tail: str) -> str:
    """`fx/2/mix` is the second effect's, so that one mapping plays any show."""
    found = re.fullmatch(r"fx/([1-9]\d?)/(.+)", tail)
    ids = [effect.id for effect in layer.effects]
    if not found or found[1] in ids or int(found[1]) > len(ids):
        return tail
    return f"fx/{ids[int(found[1]) - 1]}/{found[2]}"


def _spelt(prefix: str, section: Section) -> Iterator[tuple[str, Control]]:
    return ((f"{prefix}/{tail}" if tail else prefix, each) for tail, each in section.items())


def _pointer_section() -> Section:
    return {"": Control(fields.POINTER, "/pointer"), **stored("/pointer", fields.POINTER_FIELDS)}


def _param_like(value: Value, description: str) -> Param:
    """A reported value has no range."""
    match value:
        case bool():
            return Param("bool", False, description=description)
        case int():
            return Param("int", 0, description=description, guessed=True)
        case str():
            return Param("text", "", description=description)
        case tuple():
            return Param("vector", value, ((0, 1),) * len(value), description, guessed=True)
    return Param("float", description=description, guessed=True)
