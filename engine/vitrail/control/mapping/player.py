"""Plays one surface's mappings (a controller, the keys, or OSC apps) on the board."""

import logging
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from vitrail.control.mapping import takeover, travel
from vitrail.control.mapping.buttons import is_on, mode_of, off_value, on_value
from vitrail.control.mapping.model import (
    BANK,
    BUTTON_KINDS,
    NOTHING,
    SHIFT,
    Binding,
    Input,
    Mapping,
)
from vitrail.param import Param, Value, switch, whole
from vitrail.problem import Problem
from vitrail.show.board import Board
from vitrail.show.control import Control

log = logging.getLogger(__name__)

Place = tuple[str, int | str, int]  # an input and its channel: one physical control
_NUMBER = Param("float", ranges=((-1e12, 1e12),))


class Effect(NamedTuple):
    """What a message did to one address."""

    address: str
    value: object = None
    note: object = ""

    def __str__(self) -> str:
        value = f"{self.value:.4g}" if isinstance(self.value, float) else self.value
        said = self.address if value is None else f"{self.address} = {value}"
        return f"{said} {self.note}".strip()


class Effects(list[Effect]):
    def __str__(self) -> str:
        return "; ".join(map(str, self)) or "nothing"


class _Hold(NamedTuple):
    place: Place
    address: str
    value: object
    rest: object  # what the address goes back to


class Player:
    def __init__(self, board: Board, device: str, kinds: Collection[str], twin: int = 0) -> None:
        self.board = board
        self.device = device
        self.name = f"{device} ({twin + 1})" if twin else device
        self.mappings: Sequence[Mapping] = ()
        self.inputs: dict[Input, list[tuple[int, Binding]]] = {}
        self.shift = False
        self.bank = 1
        self.banks = 1
        self.positions: dict[Place, float] = {}  # the last number from each control, as sent
        self.revision = 0  # grows with every message that is taken
        self._kinds = kinds
        self._holds: list[_Hold] = []
        self._takeover = takeover.Takeover(board)
        self._chosen: dict[tuple[Place, bool, int], list[Binding]] = {}
        self._controls: dict[str, Control | None] = {}
        self._tree_revision = -1
        self._told: set[object] = set()

    def use(self, mappings: Sequence[Mapping]) -> None:
        """Where several of them have the same control, the first one wins."""
        self.mappings, self.inputs = mappings, {}
        for order, mapping in enumerate(mappings):
            for each in (each for each in mapping.bindings if each.kind in self._kinds):
                self.inputs.setdefault((each.kind, each.number), []).append((order, each))
        named = (each.bank for bound in self.inputs.values() for _, each in bound)
        self.banks = max([1, *(mapping.banks for mapping in mappings), *named])
        self.bank = min(self.bank, self.banks)
        self._chosen, self._tree_revision = {}, -1
        self.revision += 1

    def chosen(self, place: Place) -> list[Binding]:
        """What a control is bound to, with shift and the bank as they are now."""
        key = (place, self.shift, self.bank)
        if key not in self._chosen:
            ranked = [
                ((each.shift, -order, each.bank > 0, not each.listed), each)
                for order, each in self.inputs.get(place[:2], ())
                if each.channel in (0, place[2])
                and each.bank in (0, self.bank)
                and (self.shift or not each.shift)
            ]
            if not ranked:
                return []
            best = max(rank for rank, _ in ranked)
            self._chosen[key] = [each for rank, each in ranked if rank == best]
        return self._chosen[key]

    def control(self, address: str) -> Control | None:
        """Remembers absent addresses too, which the tree is slow to rule out."""
        if self._tree_revision != self.board.tree.revision:
            self._tree_revision = self.board.tree.revision
            self._controls = {
                NOTHING: None,
                SHIFT: Control(switch(False), read=lambda: self.shift),
                BANK: Control(whole(1, 1, self.banks), read=lambda: self.bank),
            }
        if address not in self._controls:
            self._controls[address] = self.board.tree.lookup(address)
        return self._controls[address]

    def target(self, binding: Binding) -> Control | None:
        """None too for a button whose number is past the end, such as layer 8 of 3."""
        control = self.control(binding.to)
        if control and binding.value is not None and control.param.kind == "int":
            number = str(binding.value)
            if number.isdecimal() and int(number) > control.param.high:
                return None
        return control

    def take(self, place: Place, sent: Sequence[object], sender: str = "") -> Effects | None:
        """Applies one message, whose values are `sent`. None if nothing is bound to it."""
        bindings, before = self.chosen(place), self.positions.get(place)
        first = sent[0] if sent else 1
        effects = self.release(place) if self._holds and not first else Effects()
        if place[:2] in self.inputs and isinstance(first, int | float):
            self.positions[place] = first
        for binding in bindings:
            try:
                effect = self._play(binding, place, sent, before, sender or self.name)
            except Problem as problem:
                effect = Effect("", note=problem)
                self._tell(binding, logging.WARNING, f"{self.name}, {binding.label}: {problem}")
            if effect:
                effects.append(effect)
        if not bindings and not effects:
            return None
        self.revision += 1
        return effects

    def release(self, place: Place | None = None) -> Effects:
        """Lets go of what one button holds, or of what any does."""
        effects = Effects()
        for hold in [hold for hold in self._holds if place in (None, hold.place)]:
            self._holds.remove(hold)
            others = [other.value for other in self._holds if other.address == hold.address]
            if self.control(hold.address):
                try:
                    effects.append(self._set(hold.address, (others or [hold.rest])[-1], self.name))
                except Problem as problem:
                    effects.append(Effect("", note=problem))
        return effects

    def waiting(self) -> Iterator[tuple[Binding, Control, float]]:
        """Each knob that stands apart from its value, with its position."""
        for place, sent in self.positions.items():
            for binding in self.chosen(place):
                control = self.control(binding.to)
                if control and mode_of(binding, control.param) == "absolute":
                    position, value = _position(binding, sent), self.board.read(control)
                    if takeover.applies(binding, control) and not takeover.has_value(
                        binding, control.param, value, position, position
                    ):
                        yield binding, control, position

    def _play(
        self,
        binding: Binding,
        place: Place,
        sent: Sequence[object],
        before: float | None,
        sender: str,
    ) -> Effect | None:
        control = self.target(binding)
        if control is None:
            is_news = binding.to and (binding.kind not in BUTTON_KINDS or sent[0])
            return Effect(binding.to, note="is not in the show just now") if is_news else None
        param, mode = control.param, mode_of(binding, control.param)
        if binding.argument:
            sent, before = sent[binding.argument - 1 : binding.argument], None
            if not sent:
                raise Problem(f"the message has no argument {binding.argument}.")
        if mode == "absolute" and (param.is_tuple or param.kind == "text"):
            if sent and isinstance(sent[0], str):
                return self._set(binding.to, sent[0], sender)
            if param.is_tuple:
                units = [_position(binding, _number(each)) for each in sent]
                units = [1 - unit for unit in units] if binding.invert else units
                return self._set(binding.to, param.from_unit(units), sender, smooth=True)
            if not param.choices:
                raise Problem(f"{binding.to} takes text, so the control needs a `value`.")
        number = _number(sent[0]) if sent else binding.travel[1]
        if mode == "absolute":
            return self._turn(binding, control, before, number, sender)
        if mode == "relative":
            ticks = travel.ticks_in(binding.encoding, int(number))
            if param.kind == "trigger":
                forward = -ticks if binding.invert else ticks
                return self._set(binding.to, None, sender) if forward > 0 else None
            value = travel.stepped(binding, param, self.board.read(control), ticks)
            return self._move(binding, control, value, sender)
        # A knob that is used as a button presses once, as it leaves zero.
        is_knob = binding.kind not in BUTTON_KINDS and binding.kind != "osc"
        if not number or (is_knob and before and before != number):
            return None
        return self._press(binding, control, mode, place, _position(binding, number), sender)

    def _turn(
        self,
        binding: Binding,
        control: Control,
        sent_before: float | None,
        sent: float,
        sender: str,
    ) -> Effect | None:
        param, now = control.param, _position(binding, sent)
        before = now if sent_before is None else _position(binding, sent_before)
        position = self._takeover.position(binding, control, before, now, sender)
        if position is not None:
            return self._move(binding, control, travel.value_at(binding, param, position), sender)
        at = travel.position_of(binding, param, self.board.read(control))
        way = "up" if at > now else "down"
        if "takeover" not in self._told:
            advice = f"Move it {way} to {at:.0%} and it takes over, so that nothing jumps."
            self._tell("takeover", logging.INFO, f"{self.name}: {binding.label} waits. {advice}")
        return Effect(binding.to, note=f"waits for takeover: move {way}")

    def _press(
        self, binding: Binding, control: Control, mode: str, place: Place, force: float, sender: str
    ) -> Effect | None:
        param, current = control.param, self.board.read(control)
        if param.kind == "trigger":
            return self._set(binding.to, None, sender)
        if binding.step:
            return self._move(binding, control, travel.stepped(binding, param, current, 1), sender)
        value = on_value(binding, param, force)
        if mode == "toggle" and param.choices and binding.value is None:
            following = travel.number_of(param, current) % len(param.choices) + 1
            value = travel.value_of(param, following)
        elif mode == "toggle" and is_on(binding, param, current):
            value = off_value(binding, param)
        elif mode == "hold":
            address = self._pinned(binding.to)
            rests = [hold.rest for hold in self._holds if hold.address == address]
            rest = (rests or [current])[0]
            if binding.off is not None or param.kind == "bool":
                rest = off_value(binding, param)
            self._holds = [hold for hold in self._holds if hold[:2] != (place, address)]
            self._holds.append(_Hold(place, address, value, rest))
        return self._set(binding.to, value, sender)

    def _move(self, binding: Binding, control: Control, value: Value, sender: str) -> Effect:
        # A knob sends many messages for one step of a list, and each would launch a scene anew.
        if control.param.kind != "float" and control.readable and value == self.board.read(control):
            return Effect(binding.to, value)
        return self._set(binding.to, value, sender, smooth=control.param.kind == "float")

    def _set(self, address: str, value: object, sender: str, smooth: bool = False) -> Effect:
        if address == SHIFT:
            self.shift = bool(switch(False).coerce(value))
        elif address == BANK:
            self.bank = int(_number(whole(1, 1, self.banks).coerce(value)))
        else:
            self.board.set(address, value, sender, smooth)
        return Effect(address, value)

    def _pinned(self, address: str) -> str:
        """The address with its layer's id, so that a release finds the layer that was pressed."""
        parts = address.split("/", 3)
        if len(parts) == 4 and parts[1].casefold() == "layer":
            layer = self.board.tree.layer(parts[2])
            return f"{layer.key}/{parts[3]}" if layer else address
        return address

    def _tell(self, about: object, level: int, message: str) -> None:
        if about not in self._told:
            self._told.add(about)
            log.log(level, message)


def _position(binding: Binding, sent: float) -> float:
    low, high = binding.travel
    return min(max((sent - low) / (high - low), 0.0), 1.0)


def _number(sent: object) -> float:
    return sent if type(sent) is int else _NUMBER.numbers(_NUMBER.coerce(sent))[0]
