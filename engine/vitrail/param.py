"""A parameter's type and range, from which checks and interfaces are generated."""

import math
import re
from dataclasses import dataclass
from typing import Literal

from vitrail.problem import Problem, suggest

Value = float | int | bool | str | tuple[float, ...]
Kind = Literal["float", "int", "bool", "trigger", "choice", "text", "color", "point", "vector"]

MAX_TEXT = 2000
_WORDS = {"true": 1.0, "on": 1.0, "yes": 1.0, "false": 0.0, "off": 0.0, "no": 0.0}


@dataclass(frozen=True, slots=True)
class Param:
    """Values are float, int, bool, str (a choice's label, or text) or a tuple of floats."""

    kind: Kind
    default: Value = 0.0
    # One (low, high) for each component.
    ranges: tuple[tuple[float, float], ...] = ((0.0, 1.0),)
    description: str = ""
    label: str = ""
    choices: tuple[str, ...] = ()  # for text, the usual values
    # What a shader gets for each choice; its position if this is empty.
    codes: tuple[int, ...] = ()
    # Nobody declared the range, so a show's own value widens it instead of being clamped.
    guessed: bool = False

    @property
    def low(self) -> float:
        return self.ranges[0][0]

    @property
    def high(self) -> float:
        return self.ranges[0][1]

    @property
    def is_tuple(self) -> bool:
        return self.kind in ("color", "point", "vector")

    def coerce(self, raw: object) -> Value:
        """`raw` as a value of this parameter, clamped. Raises Problem for NaN or a wrong type."""
        if self.is_tuple:
            return self._tuple(raw)
        if isinstance(raw, list | tuple) and len(raw) == 1:
            raw = raw[0]
        match self.kind:
            case "float":
                return _clamp(_number(raw), self.ranges[0])
            case "int":
                return round(_clamp(_number(raw), self.ranges[0]))
            case "bool":
                return _number(raw) >= 0.5
            case "trigger":
                return raw is None or _number(raw) != 0
            case "choice":
                return self._choice(raw)
        if not isinstance(raw, str):
            raise Problem(f"expected text, not {_shown(raw)}.")
        if len(raw) > MAX_TEXT:
            raise Problem(f"the text is longer than {MAX_TEXT} characters.")
        if re.search(r"[\ud800-\udfff]", raw):
            raise Problem("the text is not UTF-8. Save its file as UTF-8.")
        return raw

    def fitted(self, value: Value) -> Value:
        """What becomes of a value that was set before its shader changed."""
        try:
            return self.coerce(value)
        except Problem:
            return self.default

    def from_unit(self, raw: object) -> Value:
        """The value that lies `raw` (0..1, one number for each component) along the range."""
        if self.is_tuple:
            units = _numbers(raw)
            pairs = zip(units, self.ranges, strict=False)
            return self.coerce([low + unit * (high - low) for unit, (low, high) in pairs])
        if self.kind in ("bool", "trigger", "text") and not self.choices:
            return self.coerce(raw)
        unit = _clamp(_number(raw), (0.0, 1.0))
        if self.choices:
            return self.choices[min(int(unit * len(self.choices)), len(self.choices) - 1)]
        return self.coerce(self.low + unit * (self.high - self.low))

    def to_unit(self, value: Value, component: int = 0) -> float:
        """Where `value` lies along the range, 0..1."""
        if isinstance(value, str):
            last = len(self.choices) - 1
            return self.choices.index(value) / last if last > 0 and value in self.choices else 0.0
        low, high = self.ranges[component]
        number = value[component] if isinstance(value, tuple) else value
        return (number - low) / (high - low) if high > low else 0.0

    def numbers(self, value: Value) -> tuple[float, ...]:
        """`value` as a shader reads it."""
        if isinstance(value, tuple):
            return value
        if isinstance(value, str):
            index = self.choices.index(value) if value in self.choices else 0
            return (float(self.codes[index] if self.codes else index),)
        return (float(value),)

    def _choice(self, raw: object) -> str:
        if isinstance(raw, bool) and "true" in self.choices:
            raw = str(raw)
        if isinstance(raw, str):
            for choice in self.choices:
                if choice.casefold() == raw.casefold():
                    return choice
            if not raw.lstrip("-").isdecimal():
                mend = suggest(raw, self.choices) or f" Choose from: {', '.join(self.choices)}."
                raise Problem(f"{_shown(raw)} is not a choice here.{mend}")
        number = _number(raw)
        codes = self.codes or range(len(self.choices))
        return self.choices[min(range(len(codes)), key=lambda i: abs(codes[i] - number))]

    def _tuple(self, raw: object) -> tuple[float, ...]:
        if self.kind == "color" and isinstance(raw, str) and re.fullmatch(r"#.*|\w+", raw):
            raw = hex_color(raw)
        numbers = _numbers(raw)
        if self.kind == "color" and len(numbers) in (3, 4):
            numbers = [*numbers, 1.0][: len(self.ranges)]
        if len(numbers) != len(self.ranges):
            raise Problem(f"expected {len(self.ranges)} numbers, not {_shown(raw)}.")
        return tuple(map(_clamp, numbers, self.ranges))


def number(default: float, low: float, high: float, description: str = "") -> Param:
    return Param("float", float(default), ((low, high),), description)


def whole(default: int, low: int, high: int, description: str = "") -> Param:
    return Param("int", default, ((low, high),), description)


def switch(default: bool, description: str = "") -> Param:
    return Param("bool", default, description=description)


def trigger(description: str = "") -> Param:
    return Param("trigger", False, description=description)


def choice(default: str, choices: tuple[str, ...], description: str = "") -> Param:
    return Param("choice", default, description=description, choices=choices)


def text(default: str = "", description: str = "") -> Param:
    return Param("text", default, description=description)


def _clamp(value: float, limits: tuple[float, float]) -> float:
    return float(min(max(value, limits[0]), limits[1]))


def _shown(raw: object) -> str:
    shown = "nothing" if raw is None else f'"{raw}"' if isinstance(raw, str) else repr(raw)
    return shown if len(shown) <= 60 else shown[:57] + "..."


def _number(raw: object) -> float:
    if isinstance(raw, str):
        raw = _WORDS.get(raw.strip().casefold(), raw)
    try:
        value = float(raw) if isinstance(raw, int | float | str) else math.nan
    except (ValueError, OverflowError):
        value = math.nan
    if not math.isfinite(value):
        raise Problem(f"expected a finite number, not {_shown(raw)}.")
    return value


def _numbers(raw: object) -> list[float]:
    if isinstance(raw, str):
        raw = raw.strip("[]() ").replace(",", " ").split()
    return [_number(part) for part in (raw if isinstance(raw, list | tuple) else [raw])]


def hex_color(raw: str) -> list[float]:
    digits = "".join(digit * 2 for digit in raw[1:]) if len(raw) in (4, 5) else raw[1:]
    if not raw.startswith("#") or not re.fullmatch(r"([0-9a-fA-F]{2}){3,4}", digits):
        raise Problem(f'{_shown(raw)} is not a colour. Write it as "#ff8800".')
    return [byte / 255 for byte in bytes.fromhex(digits)]
