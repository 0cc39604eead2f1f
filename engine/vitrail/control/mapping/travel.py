"""Between a control's position, 0..1, and an address's value."""

import math

from vitrail.control.mapping.model import Binding
from vitrail.param import Param, Value


def ends(binding: Binding, param: Param) -> tuple[float, float]:
    """The numbers at the two ends of the travel. A list's entries count from 1."""
    return binding.range or ((1, len(param.choices)) if param.choices else param.ranges[0])


def number_of(param: Param, value: Value) -> float:
    if isinstance(value, str):
        return param.choices.index(value) + 1 if value in param.choices else 0
    return value[0] if isinstance(value, tuple) else value


def value_of(param: Param, number: float) -> Value:
    if param.choices:
        return param.choices[min(max(round(number), 1), len(param.choices)) - 1]
    return param.coerce(number)


def value_at(binding: Binding, param: Param, position: float) -> Value:
    low, high = ends(binding, param)
    along = 1 - position if binding.invert else position
    if isinstance(binding.curve, str):
        return value_of(param, low * (high / low) ** along)
    along **= binding.curve
    if param.kind == "float":
        return param.coerce(high if along == 1 else low + along * (high - low))
    # Every whole step gets an equal share of the travel.
    steps = abs(high - low)
    return value_of(param, low + math.copysign(min(int(along * (steps + 1)), steps), high - low))


def position_of(binding: Binding, param: Param, value: Value) -> float:
    """The inverse of `value_at`. A value beyond the control's range is at its nearer end."""
    low, high = ends(binding, param)
    if low == high:
        return 0.0
    number = min(max(number_of(param, value), min(low, high)), max(low, high))
    if isinstance(binding.curve, str):
        along = math.log(number / low) / math.log(high / low)
    else:
        along = abs((number - low) / (high - low)) ** (1 / binding.curve)
    return 1 - along if binding.invert else along


def stepped(binding: Binding, param: Param, value: Value, ticks: int) -> Value:
    """The value after some clicks of an encoder, or presses of a button that has a `step`."""
    if param.kind == "float" and not binding.step:
        position = position_of(binding, param, value) + ticks / 100
        return value_at(binding, param, position % 1 if binding.wrap else min(max(position, 0), 1))
    low, high = sorted(ends(binding, param))
    by = ticks * (binding.step or 1) * (-1 if binding.invert else 1)
    number = round(number_of(param, value) + by, 9)
    if binding.wrap and not low <= number <= high:
        number = low + (number - low) % ((high - low + (param.kind != "float")) or 1)
    return value_of(param, min(max(number, low), high))


def ticks_in(encoding: str, byte: int) -> int:
    if encoding == "offset":
        return byte - 64
    if encoding == "sign-bit":
        return byte if byte < 64 else 64 - byte
    return byte if byte < 64 else byte - 128
