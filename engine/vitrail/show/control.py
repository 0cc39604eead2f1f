"""What stands behind one address."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from vitrail.param import Param, Value, number


@dataclass(frozen=True, slots=True)
class Control:
    """Writing stores the value under `key`, unless there is an `act`.

    With only `read`, the address is read-only. An `act` with no `read` and no `key` is a command.
    """

    param: Param
    key: str = ""
    act: Callable[[Any], None] | None = None
    read: Callable[[], Value] | None = None
    # The value, times the scale, is the rate of this clock, which runs on that layer's clock.
    clock: str = ""
    clock_scale: float = 1.0
    clock_layer: str = ""
    # A view of another control: one component of it, its range as 0..1, or both.
    whole: "Control | None" = None
    component: int | None = None
    unit: bool = False

    @property
    def root(self) -> "Control":
        return self.whole or self

    @property
    def writable(self) -> bool:
        return self.root.act is not None or self.root.read is None

    @property
    def readable(self) -> bool:
        root = self.root
        return root.read is not None or (bool(root.key) and root.param.kind != "trigger")

    def normalized(self) -> "Control":
        param = self.param
        if param.is_tuple:
            default = tuple(param.to_unit(param.default, i) for i in range(len(param.ranges)))
            unit = replace(param, default=default, ranges=((0.0, 1.0),) * len(default))
        else:
            unit = number(param.to_unit(param.default), 0, 1, param.description)
        return Control(unit, whole=self.root, component=self.component, unit=True)

    def part(self, letter: str) -> "Control | None":
        """One component of a colour (r, g, b, a), point or vector (x, y, z, w)."""
        letters = ("rgba" if self.param.kind == "color" else "xyzw")[: len(self.param.ranges)]
        if not isinstance(self.param.default, tuple) or letter not in list(letters):
            return None
        index = letters.index(letter)
        param = number(self.param.default[index], *self.param.ranges[index])
        return Control(param, whole=self.root, component=index, unit=self.unit)

    def to_root(self, value: Value, current: Value) -> Value:
        param = self.root.param
        if self.component is None:
            return param.from_unit(value) if self.unit else value
        assert isinstance(current, tuple) and isinstance(value, float)
        low, high = param.ranges[self.component]
        part = low + value * (high - low) if self.unit else value
        return (*current[: self.component], part, *current[self.component + 1 :])

    def from_root(self, value: Value) -> Value:
        param = self.root.param
        if not isinstance(value, tuple):
            return param.to_unit(value) if self.unit else value
        if self.unit:
            value = tuple(param.to_unit(value, index) for index in range(len(value)))
        return value if self.component is None else value[self.component]


# Controls by the rest of their address, below one prefix such as `/layer/2`.
Section = dict[str, Control]


def stored(owner_key: str, fields: Mapping[str, Param]) -> Section:
    return {name: Control(param, f"{owner_key}/{name}") for name, param in fields.items()}


def command(param: Param, act: Callable[[], object]) -> Control:
    """A trigger that calls `act`."""

    def fire(_: Value) -> None:
        act()

    return Control(param, act=fire)


def below(prefix: str, section: Section) -> Section:
    return {f"{prefix}/{tail}": control for tail, control in section.items()}
