"""Reads a mapping file. A table with a list of inputs becomes one binding for each."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from vitrail import tomlfile
from vitrail.control.mapping.inputs import fill, read_inputs, read_numbers
from vitrail.control.mapping.model import (
    BANK,
    BUTTON_KINDS,
    BUTTON_MODES,
    KINDS,
    MIDI_KINDS,
    NOTHING,
    SHIFT,
    Binding,
    Colour,
    Light,
    Mapping,
    squeeze,
)
from vitrail.problem import Problem, suggest
from vitrail.tomlfile import REQUIRED, Table

MAX_BINDINGS = 20_000
MAX_BANKS = 16
ENCODINGS = ("twos-complement", "offset", "sign-bit")
STATES = ("off", "on", "empty", "loaded", "queued", "playing")
_CURVES = {"linear": 1.0, "ease-in": 2.0, "ease-out": 0.5}
_OF_THE_FILE = {"version", "device", "skip", "overlay", "ignore", "banks", "hello"}
_Pair = tuple[float, float]


def load_mapping(path: Path) -> Mapping:
    return read_mapping(tomlfile.read_text(path), path)


def read_mapping(text: str, path: Path) -> Mapping:
    top = tomlfile.parse(text, path)
    top.check_version(1)
    mapping = Mapping(
        path,
        text,
        _names(top, "device"),
        _names(top, "skip"),
        top.get("overlay", bool, False),
        top.get("ignore", bool, False),
        _whole(top, "banks", 1, MAX_BANKS, 1),
        _hello(top),
    )
    if mapping.ignore and not mapping.devices:
        raise top.problem("ignore needs a `device` to leave alone.", "ignore")
    channel, feedback = _whole(top, "channel", 1, 16, 0), top.get("feedback", bool, False)
    tables = top.tables("control")
    top.finish()
    for table in tables:
        for binding in _bindings(table, channel, feedback, mapping.banks):
            mapping.bindings.append(binding)
            if len(mapping.bindings) > MAX_BINDINGS:
                raise table.problem(f"a mapping holds at most {MAX_BINDINGS} controls.")
    return mapping


def _bindings(table: Table, channel: int, lit_buttons: bool, banks: int) -> Iterator[Binding]:
    given = [kind for kind in KINDS if table.get(kind) is not None]
    model = _settings(table, given[0] if given else "cc", channel)
    targets = table.get("to", str | list[str], REQUIRED)
    targets = [targets] if isinstance(targets, str) else targets
    columns, stride = _whole(table, "columns", 1, 128, 1), _whole(table, "bank_step", 1, 128, 0)
    feedback, light = table.get("feedback", bool), table.table("light")
    for key in _OF_THE_FILE & table.data.keys():
        raise table.problem(f"{key} belongs at the top, above the first [[control]].", key)
    table.finish()
    if len(given) != 1:
        raise table.problem(f"a control needs exactly one of: {', '.join(KINDS)}.")
    if stride and banks == 1:
        raise table.problem("bank_step needs `banks = 2`, or more, at the top.", "bank_step")
    inputs = read_inputs(table, model.kind)
    if model.kind == "program" and len(inputs) > 1 and not model.mode:
        model = replace(model, mode="trigger", value="{n}")
    is_button = model.mode in BUTTON_MODES or (not model.mode and model.kind in BUTTON_KINDS)
    if feedback is None:
        feedback = "light" in table.data or model.kind == "osc" or (lit_buttons and is_button)
        # These have nowhere to send it, unless `light` names a place.
        feedback &= model.kind not in ("key", "program") and (
            not model.encoding or "light" in table.data
        )
    lights = _lights(light, model, inputs) if feedback else []
    if "takeover" not in table.data and (model.kind == "osc" or table.data.get("feedback")):
        model = replace(model, takeover="jump")
    for bank in range(1, banks + 1) if stride else [model.bank]:
        for place, number in enumerate(inputs):
            row, column = divmod(place, columns)
            counts = {"n": row + 1 + (bank - 1) * stride, "k": column + 1}
            with table.at("value"):
                value = fill(model.value, counts) if isinstance(model.value, str) else model.value
            lamp = lights[place] if lights else None
            if lamp and lamp.shows:
                lamp = replace(lamp, shows=_address(light, "shows", lamp.shows, counts))
            each = replace(model, number=number, bank=bank, value=value, listed=len(inputs) > 1)
            for index, target in enumerate(targets):
                to = _address(table, "to", target, counts)
                yield replace(each, to=to, light=None if index else lamp)
            if not targets:
                yield each


def _settings(table: Table, kind: str, channel: int) -> Binding:
    mode = _word(table, "mode", ("absolute", "relative", *BUTTON_MODES), "")
    encoding = _word(table, "encoding", ENCODINGS, "")
    value, off = (
        table.get(key, bool | int | float | str | list[float]) for key in ("value", "off")
    )
    step, velocity = table.get("step", float, 0.0), table.get("velocity", bool, False)
    if mode == "relative" and not encoding:
        raise table.problem(f"an encoder needs `encoding`: {', '.join(ENCODINGS)}.", "mode")
    if encoding and (kind != "cc" or mode not in ("", "relative")):
        raise table.problem('encoding goes with a `cc` in the mode "relative".', "encoding")
    if "argument" in table.data and kind != "osc":
        raise table.problem("only an `osc` message has arguments.", "argument")
    if not math.isfinite(step):
        raise table.problem("step must be a finite number.", "step")
    if not mode and (encoding or off is not None or value is not None or step or velocity):
        mode = "relative" if encoding else "trigger" if off is None else "toggle"
    if kind == "program" and mode == "hold":
        raise table.problem("a program change is never released, so it cannot hold.", "mode")
    if mode in ("absolute", "relative") and value is not None:
        raise table.problem("value is for buttons. A knob takes `range = [low, high]`.", "value")
    limits, curve = _pair(table, "range"), table.get("curve", float | str, 1.0)
    if isinstance(curve, str):
        curve = _word(table, "curve", (*_CURVES, "log"), "")
        curve = _CURVES.get(curve, curve)
    elif not 0.05 <= curve <= 20:
        raise table.problem("a curve's power lies between 0.05 and 20.", "curve")
    if curve == "log" and (not limits or min(limits) <= 0):
        raise table.problem("a log curve needs a `range` above zero.", "curve")
    return Binding(
        kind,
        0,
        NOTHING,
        table,
        channel=_whole(table, "channel", 1, 16, channel) if kind in MIDI_KINDS else 0,
        mode=mode,
        encoding=encoding,
        value=value,
        off=off,
        velocity=velocity,
        step=step,
        wrap=table.get("wrap", bool, False),
        travel=_pair(table, "travel") or (0, MIDI_KINDS[kind][1] if kind in MIDI_KINDS else 1),
        range=limits,
        invert=table.get("invert", bool, False),
        curve=curve,
        takeover=_word(table, "takeover", ("pickup", "scale", "jump"), "pickup"),
        argument=_whole(table, "argument", 1, 64, 0),
        shift=table.get("shift", bool, False),
        bank=_whole(table, "bank", 1, MAX_BANKS, 0),
        help=table.get("help", str, ""),
    )


def _lights(table: Table, model: Binding, inputs: Sequence[int | str]) -> list[Light]:
    kind, numbers = model.kind, inputs
    for other in ("cc", "note"):
        if table.get(other) is not None and kind in MIDI_KINDS:
            kind, numbers = other, read_numbers(table, other, 127)
            if len(numbers) != len(inputs):
                raise table.problem(f"{len(inputs)} controls need as many lights.", other)
    colours = {state: colour for state in STATES if (colour := _colour(table, state))}
    own = model.travel if kind == model.kind else (0, 127)
    span = _pair(table, "range") or own
    channel, shows = (
        _whole(table, "channel", 1, 16, model.channel or 1),
        table.get("shows", str, ""),
    )
    table.finish()
    return [
        Light(kind, number, channel, colours, span, shows, model.argument) for number in numbers
    ]


def _colour(table: Table, state: str) -> Colour | None:
    given = table.get(state, int | tuple[int, int])
    if given is None:
        return None
    value, channel = (given, 0) if isinstance(given, int) else given
    if not 0 <= value <= 127 or not (isinstance(given, int) or 1 <= channel <= 16):
        raise table.problem(f"{state} is a value, 0 to 127, or [value, channel].", state)
    return value, channel


def _address(table: Table, key: str, written: str, counts: dict[str, int]) -> str:
    with table.at(key):
        address = fill(written.strip(), counts)
        if address.casefold() in (SHIFT, BANK):
            return address.casefold()
        if not address.startswith("/"):
            raise Problem(f'an address starts with a slash. Did you mean "/{address[:80]}"?')
    return address.rstrip("/") or "/"


def _hello(top: Table) -> tuple[bytes, ...]:
    messages = top.get("hello", list[str], [])
    # One status byte, then the data bytes that it calls for.
    forms = r"[89abe]X([0-7]X){2}|[cd]X[0-7]X|f0([0-7]X){1,1000}f7"
    valid = re.compile(forms.replace("X", "[0-9a-f]"))
    for message in messages:
        if not valid.fullmatch(squeeze(message)):
            cause = f'"{message[:40]}" is not one MIDI message in hex, such as "B0 7F 00".'
            raise top.problem(cause, "hello")
    return tuple(bytes.fromhex(squeeze(message)) for message in messages)


def _names(table: Table, key: str) -> tuple[str, ...]:
    given = table.get(key, str | list[str], [])
    return tuple(filter(squeeze, [given] if isinstance(given, str) else given))


def _whole(table: Table, key: str, low: int, high: int, default: int) -> int:
    number: int = table.get(key, int, default)
    if key in table.data and not low <= number <= high:
        raise table.problem(f"{key} runs from {low} to {high}, not {number}.", key)
    return number


def _word(table: Table, key: str, known: Collection[str], default: str) -> str:
    word: str = table.get(key, str, default).strip().casefold()
    if key in table.data and word not in known:
        mend = suggest(word, known) or f" Choose from: {', '.join(known)}."
        raise table.problem(f'"{word[:40]}" is not a known {key}.{mend}', key)
    return word


def _pair(table: Table, key: str) -> _Pair | None:
    pair: Any = table.get(key, _Pair)
    if pair and not (math.isfinite(pair[1] - pair[0]) and pair[0] != pair[1]):
        raise table.problem(f"{key} needs two different finite numbers.", key)
    return (pair[0], pair[1]) if pair else None
