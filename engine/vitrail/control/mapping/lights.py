"""What each light, ring and motor of a surface should show, from the show's state."""

from collections.abc import Iterator
from typing import NamedTuple

from vitrail.control.mapping import travel
from vitrail.control.mapping.buttons import is_on, mode_of
from vitrail.control.mapping.model import Binding, Light
from vitrail.control.mapping.player import Place, Player
from vitrail.problem import Problem
from vitrail.show.control import Control

# A light with no colour for a state borrows this state's. "queued" blinks instead.
_BORROWED = {"empty": "off", "loaded": "off", "playing": "on"}


class Shown(NamedTuple):
    light: Light
    place: Place  # of the control that the light belongs to
    value: float | tuple[float, ...]
    channel: int
    is_level: bool = False
    blinks: bool = False


def lights(player: Player, blink: bool = True) -> Iterator[Shown]:
    """Every light once. One that only another bank or shift uses is dark."""
    seen: dict[object, Shown] = {}
    for bound in player.inputs.values():
        for _, binding in bound:
            if light := binding.light:
                place = (binding.kind, binding.number, binding.channel or light.channel)
                key = (light.kind, light.number, light.channel, light.argument)
                if binding in player.chosen(place):
                    seen[key] = _shown(player, binding, light, place, blink)
                elif key not in seen:
                    seen[key] = _coloured(light, place, "empty", blink)
    return iter(seen.values())


def _shown(player: Player, binding: Binding, light: Light, place: Place, blink: bool) -> Shown:
    control = player.control(light.shows) if light.shows else player.target(binding)
    if control is None:
        return _coloured(light, place, "empty", blink)
    param = control.param
    if mode_of(binding, param) not in ("absolute", "relative") or param.kind == "bool":
        return _coloured(light, place, _state(player, binding, control, place), blink)
    value, (low, high) = player.board.read(control), light.span
    if isinstance(value, tuple):
        units = [param.to_unit(value, index) for index in range(len(value))]
        levels = (low + (1 - unit if binding.invert else unit) * (high - low) for unit in units)
        return Shown(light, place, tuple(levels), light.channel, is_level=True)
    position = param.to_unit(value) if light.shows else travel.position_of(binding, param, value)
    return Shown(light, place, low + position * (high - low), light.channel, is_level=True)


def _state(player: Player, binding: Binding, control: Control, place: Place) -> str:
    if binding.light and binding.light.shows:
        value = player.board.read(control)
        return str(value) if value in ("loaded", "queued", "playing") else "on" if value else "off"
    if control.param.kind == "trigger":
        # A scene's slot, or a cue, has its state beside it.
        if state := player.control(f"{binding.to.removesuffix('/go')}/state"):
            return str(player.board.read(state))
    elif control.readable and not binding.step:
        try:
            return "on" if is_on(binding, control.param, player.board.read(control)) else "off"
        except Problem:
            return "empty"
    return "on" if player.positions.get(place) else "off"


def _coloured(light: Light, place: Place, state: str, blink: bool) -> Shown:
    blinks = state == "queued" and state not in light.colours
    if blinks:
        state = "playing" if blink else "loaded"
    if state not in light.colours:
        state = _BORROWED.get(state, state)
    value, channel = light.colours.get(state) or (light.span[1] if state == "on" else 0, 0)
    return Shown(light, place, value, channel or light.channel, blinks=blinks)
