"""What a button's two states mean for an address."""

from vitrail.control.mapping import travel
from vitrail.control.mapping.model import BUTTON_KINDS, SHIFT, Binding
from vitrail.param import Param, Value


def mode_of(binding: Binding, param: Param) -> str:
    if binding.mode:
        return binding.mode
    if binding.to == SHIFT:
        return "hold"
    if param.kind == "trigger":
        return "trigger"
    return "toggle" if binding.kind in BUTTON_KINDS else "absolute"


def on_value(binding: Binding, param: Param, force: float = 1.0) -> object:
    if binding.value is not None:
        return binding.value
    if param.kind == "text" and not param.choices:
        return ""
    return travel.value_at(binding, param, force if binding.velocity else 1.0)


def off_value(binding: Binding, param: Param) -> object:
    if binding.off is not None:
        return binding.off
    if param.kind == "bool":
        return not param.coerce(on_value(binding, param))
    if param.kind in ("float", "int"):
        low = travel.value_at(binding, param, 0.0)
        return param.default if low == binding.value else low
    return param.default


def is_on(binding: Binding, param: Param, current: Value) -> bool:
    """Whether the address stands where this button puts it."""
    if binding.value is None:
        return current != param.coerce(off_value(binding, param))
    if param.kind == "text":
        wanted = str(binding.value).casefold()
        return wanted in (str(current).casefold(), f"{travel.number_of(param, current)}")
    wanted_value = param.coerce(binding.value)
    if isinstance(current, float) and isinstance(wanted_value, float):
        return abs(current - wanted_value) < 1e-6
    return current == wanted_value
