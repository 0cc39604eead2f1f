"""The short ways to write many controls at once: lists, ranges, `{n}` and `{k}`."""

import re
from collections.abc import Sequence

from vitrail.control.mapping.model import KEY_NAMES, MIDI_KINDS, WHOLE_CHANNEL, is_key, key_name
from vitrail.problem import Problem, suggest
from vitrail.tomlfile import Table

MAX_INPUTS = 1024
_RANGE = re.compile(r"\s*(\d{1,5})\s*(?:[-–]\s*(\d{1,5})\s*)?", re.ASCII)
_OSC_RANGE = re.compile(r"\{(\d{1,4}-\d{1,4})\}", re.ASCII)
_COUNT = re.compile(r"\{\s*([nk])\s*(?:\+\s*(\d{1,6})\s*)?\}", re.ASCII)
_WINDOW_KEYS = ("f", "escape", "ctrl+q")


def read_inputs(table: Table, kind: str) -> Sequence[int | str]:
    if kind == "pitch_bend" or (kind == "aftertouch" and table.data[kind] is True):
        if table.data[kind] is not True:
            raise table.problem("write `pitch_bend = true`, and its `channel` apart.", kind)
        return [WHOLE_CHANNEL]
    if kind in MIDI_KINDS:
        return read_numbers(table, kind, MIDI_KINDS[kind][0])
    given = table.get(kind, str | int | list[str | int])
    names = []
    with table.at(kind):
        for name in map(str, given if isinstance(given, list) else [given]):
            names += [_key(name)] if kind == "key" else _osc(name.strip())
            _check_count(len(names))
    return names


def read_numbers(table: Table, key: str, highest: int) -> list[int]:
    given = table.get(key, str | int | list[str | int])
    numbers: list[int] = []
    with table.at(key):
        for part in given if isinstance(given, list) else [given]:
            numbers += [part] if isinstance(part, int) else _span(part)
            _check_count(len(numbers))
        for number in numbers:
            if not 0 <= number <= highest:
                raise Problem(f"it runs from 0 to {highest}, not {number}.")
    return numbers


def fill(text: str, counts: dict[str, int]) -> str:
    filled = _COUNT.sub(lambda found: str(counts[found[1]] + int(found[2] or 0)), text)
    if "{" in filled and text.startswith(("/", "{")):
        raise Problem("only {n}, {k} and sums such as {n+8} go in braces.")
    return filled


def _span(text: str) -> range:
    found = _RANGE.fullmatch(text)
    if not found:
        raise Problem(f'expected a number, a range such as "0-7", or [1, 5], not "{text[:40]}".')
    first, last = int(found[1]), int(found[2] or found[1])
    return range(first, last + 1) if first <= last else range(first, last - 1, -1)


def _check_count(count: int) -> None:
    if count > MAX_INPUTS:
        raise Problem(f"one control lists at most {MAX_INPUTS} inputs.")


def _osc(address: str) -> list[str]:
    if not address.startswith("/"):
        raise Problem(f'an OSC address starts with a slash. Did you mean "/{address[:80]}"?')
    if "*" in address:
        raise Problem('a control has one address. For several, write a range, as "/fader{1-8}".')
    addresses = [""]
    for place, part in enumerate(_OSC_RANGE.split(address)):
        endings = list(map(str, _span(part))) if place % 2 else [part]
        _check_count(len(addresses) * len(endings))
        addresses = [start + ending for start in addresses for ending in endings]
    return addresses


def _key(written: str) -> str:
    name = key_name(written)
    *held, key = name.split("+")
    if name in _WINDOW_KEYS:
        raise Problem(f'"{name}" belongs to the window. Choose another key.')
    if not set(held) <= {"ctrl", "alt", "shift"}:
        raise Problem("the modifiers are ctrl, alt and shift.")
    if not is_key(key):
        if re.match(r"(ctrl|cmd|alt|shift)\W", key):
            raise Problem('a plus joins a modifier to its key, as in "ctrl+s".')
        mend = suggest(key, KEY_NAMES) or f" Named keys: {', '.join(sorted(KEY_NAMES))}."
        raise Problem(f'there is no key "{key[:40]}".{mend}')
    return name
