"""Every number of a frame in one array: values, glides, modulation, clocks and the beat.

The layout is made once for each structure of the show. A frame then costs a few array operations,
however many parameters there are.
"""

from collections.abc import Mapping
from datetime import datetime

import numpy as np

from vitrail.glsl.shader import PLACING_NUMBERS, Shader
from vitrail.param import Param, Value, trigger
from vitrail.render.clocks import Clocks
from vitrail.show import fields, tempo
from vitrail.show.model import MASTER, Changes, Launch, Layer, Modulator, Show, Unit
from vitrail.show.modulation import Floats, Moment, Sources
from vitrail.show.sound import Sound

_OF_THE_FRAME = (
    *("year", "month", "month0", "day", "day_seconds", "frame_rate"),
    *("beat", "beat_phase", "bar_phase", "bpm", *fields.BANDS),
    *("imouse_x", "imouse_y", "imouse_z", "imouse_w"),
)
ONE = len(_OF_THE_FRAME)
# These decide what is drawn: the first by being at an end or not, the second by their value.
_AMOUNTS = ("opacity", "mix", "crossfader")
_SWITCHES = ("blend", "side", "mute", "solo", "alpha", "bypass", "blackout", "freeze")
# More firings than this in one frame are a flood, not a performance.
_MAX_BACKLOG = 60


class Signals:
    def __init__(self, show: Show, shaders: Mapping[str, Shader], before: "Signals | None") -> None:
        self.show = show
        self.covering: tuple[str, ...] = ()  # media scenes that are opaque all over, just now
        self.slots = {name: slot for slot, name in enumerate(_OF_THE_FRAME)}
        self._initial = [0.0] * ONE + [1.0]
        self._params: dict[str, Param] = {}
        self._amounts: list[int] = []
        self._switches: list[int] = []
        self._launches: list[tuple[int, Launch]] = []
        self.clocks: Clocks = Clocks(show, before.clocks if before else None)
        self._lay_out(shaders)
        self.clocks.seal()
        self.slots |= {
            "pointer_x": self.slots["/pointer"],
            "pointer_y": self.slots["/pointer"] + 1,
            "pointer_down": self.slots["/pointer/down"],
            "pointer_zoom": self.slots["/pointer/zoom"],
        }
        self._sources: Sources = Sources(
            show.modulators, show.values, self._setting, before._sources if before else None
        )
        self._base = np.array(self._initial)
        self.numbers: Floats = self._base.copy()
        self._wire_routes()
        self._watched = np.array(self._amounts, np.intp), np.array(self._switches, np.intp)
        self._last_s: float | None = before._last_s if before else None
        self._mouse: tuple[float, ...] = before._mouse if before else (0.0,) * 4
        # A stage that starts in mid-show must not replay the triggers of the past.
        fired = before._fired if before else {key: self._count(key) for key in show.values}
        self._fired: dict[str, int] = {
            key: n for key, n in fired.items() if n and key in show.values
        }
        self._triggers = {key for key, param in self._params.items() if param.kind == "trigger"}
        self._due = {x for x in self._triggers if self._fired.get(x, 0) != self._count(x)}

    def apply(self, changes: Changes) -> None:
        self.show.apply(changes)
        for key, value in changes.values.items():
            if key in self._triggers:
                self._due.add(key)
            elif key in self._params:
                self._put(self._base, key, value)
        for key, clock in changes.clocks.items():
            self.clocks.anchor(key, clock)

    def advance(self, now: float, sound: Sound, date: datetime) -> None:
        """Evaluates everything for the frame at `now`."""
        show = self.show
        step_s = max(now - self._last_s, 0.0) if self._last_s is not None else 0.0
        self._last_s = now
        numbers = self.numbers = self._base.copy()
        for key, glide in list(show.glides.items()):
            if now >= glide.start + glide.seconds:
                del show.glides[key]
            elif key in self._params:
                self._put(numbers, key, glide.read(show.values[key], now))
        for key in list(self._due):
            count, fired = self._count(key), self._fired.get(key, 0)
            numbers[self.slots[key]] = fired < count
            self._fired[key] = min(max(fired + 1, count - _MAX_BACKLOG), count)
            if self._fired[key] == count:
                self._due.remove(key)
        for slot, launch in self._launches:
            numbers[slot] = launch.progress(now)
        beat, bar = tempo.beat_at(show, now), tempo.beats_in(show, "bar")
        self.clocks.read(numbers, now)
        if show.modulators:
            self._modulate(numbers, Moment(step_s, beat, bar, np.array(sound.bands)))
        self.clocks.drift(numbers, step_s)
        day_seconds = date.hour * 3600 + date.minute * 60 + date.second + date.microsecond / 1e6
        numbers[:ONE] = (
            *(date.year, date.month, date.month - 1, date.day, day_seconds),
            1 / step_s if step_s else 60.0,
            *(beat % 1024, beat % 1, beat / bar % 1, tempo.setting(show, "bpm")),
            *sound.bands,
            *self._shadertoy_mouse(numbers),
        )

    def shape(self) -> bytes:
        """Equal for two frames that need the same passes."""
        amounts, switches = (self.numbers[slots] for slots in self._watched)
        ends = (amounts > 0).tobytes() + (amounts >= 1).tobytes()
        return ends + np.rint(switches).tobytes() + ascii(self.covering).encode()

    def modulated(self) -> dict[tuple[str, int], float]:
        """The numbers that routes move, by key and component, as the last frame had them."""
        return dict(zip(self._moved_names, self.numbers[self._moved].tolist(), strict=True))

    def number(self, key: str) -> float:
        return float(self.numbers[self.slots[key]])

    def is_on(self, key: str) -> bool:
        return round(self.number(key)) > 0

    def chosen(self, key: str) -> str:
        return self._params[key].choices[round(self.number(key))]

    def _lay_out(self, shaders: Mapping[str, Shader]) -> None:
        show = self.show
        self._add("/pointer", fields.POINTER)
        self._add_fields("/pointer", fields.POINTER_FIELDS)
        for layer in show.chains:
            self._add_fields(layer.key, fields.MASTER if layer is show.master else fields.LAYER)
            self.clocks.add_layer(layer.key, self.slots.get(f"{layer.key}/speed", ONE))
            for place, launch in enumerate(layer.launches):
                self._launches.append((self._reserve(f"{layer.key}/launch/{place}"), launch))
                self._amounts.append(self._launches[-1][0])
            for effect in layer.effects:
                self._add_fields(effect.key, fields.EFFECT)
            for unit in layer.units():
                if unit.path in shaders and f"{unit.key}/time" not in self.slots:
                    self._add_unit(layer, unit, shaders[unit.path])
        for modulator in show.modulators:
            self._add_fields(modulator.key, fields.MODULATORS[modulator.kind])
            for route in modulator.routes:
                self._add_fields(route.key, fields.ROUTE)
            if modulator.kind == "lfo":
                self._add_rate(MASTER, f"{modulator.key}/rate", f"{modulator.key}/cycles", np.inf)
            elif modulator.kind == "envelope":
                self._add(f"{modulator.key}/fire", trigger())

    def _add_unit(self, layer: Layer, unit: Unit, shader: Shader) -> None:
        self.clocks.add_unit(layer.key, unit.key, ONE, self._reserve)
        for name, param in shader.params.items():
            self._add(f"{unit.key}/param/{name}", param)
        for index in range(PLACING_NUMBERS if shader.media else 0):
            self._reserve(f"{unit.key}/placing/{index}")
        for rate in shader.rates:
            key, out = f"{unit.key}/param/{rate.param}", f"{unit.key}/phase/{rate.param}"
            self._add_rate(layer.key, key, out, rate.period)

    def _add_rate(self, layer_key: str, key: str, out: str, period: float) -> None:
        slot = self.slots[key]
        self.clocks.add(layer_key, key, self._initial[slot], slot, self._reserve(out), period)

    def _add_fields(self, owner: str, settings: Mapping[str, Param]) -> None:
        for name, param in settings.items():
            if param.kind != "text":
                slot = self._add(f"{owner}/{name}", param)
                if name in _AMOUNTS or name in _SWITCHES:
                    (self._amounts if name in _AMOUNTS else self._switches).append(slot)

    def _add(self, key: str, param: Param) -> int:
        self._params[key] = param
        value = False if param.kind == "trigger" else self.show.values.get(key, param.default)
        slot = self.slots[key] = len(self._initial)
        self._initial += self._numbers(param, value)
        return slot

    def _reserve(self, name: str) -> int:
        slot = self.slots[name] = len(self._initial)
        self._initial.append(0.0)
        return slot

    def _put(self, numbers: Floats, key: str, value: Value) -> None:
        slot = self.slots[key]
        if type(value) is float and not self._params[key].is_tuple:
            numbers[slot] = value
        else:
            parts = self._numbers(self._params[key], value)
            numbers[slot : slot + len(parts)] = parts

    @staticmethod
    def _numbers(param: Param, value: Value) -> tuple[float, ...]:
        # Just after a shader was edited, a value may still have the type that it had before.
        parts = param.numbers(value)
        return parts if len(parts) == len(param.ranges) else param.numbers(param.default)

    def _count(self, key: str) -> int:
        count = self.show.values.get(key, 0)
        return count if isinstance(count, int) else 0

    def _setting(self, modulator: Modulator, name: str) -> int:
        return self.slots[f"{modulator.key}/{name}"]

    def _wire_routes(self) -> None:
        wires = [
            (row, self._setting(each, "depth"), self.slots[f"{route.key}/depth"], target)
            for row, each in enumerate(self.show.modulators)
            for route in each.routes
            for target in route.targets
            if target.key in self._params
            and target.component < len(self._params[target.key].ranges)
        ]
        targets = {self.slots[x.key] + x.component: x for *_, x in wires}
        places = {slot: place for place, slot in enumerate(targets)}
        self._wires = (
            np.array(
                [(*wire, places[self.slots[x.key] + x.component]) for *wire, x in wires], np.intp
            )
            .reshape(-1, 4)
            .T
        )
        self._moved = np.array(list(targets), np.intp)
        self._moved_names = [(x.key, x.component) for x in targets.values()]
        self._limits = np.array([(x.low, x.high) for x in targets.values()]).reshape(-1, 2).T
        self._swing = np.zeros(len(targets))

    def _modulate(self, numbers: Floats, moment: Moment) -> None:
        source, depth, route_depth, place = self._wires
        low, high = self._limits
        base = numbers[self._moved]
        # One modulator may move another's settings, which then lag by a frame.
        numbers[self._moved] = np.minimum(np.maximum(base + self._swing, low), high)
        levels = self._sources.advance(numbers, moment)
        parts = levels[source] * numbers[depth] * numbers[route_depth]
        self._swing = np.bincount(place, parts, len(base)) * (high - low)
        numbers[self._moved] = np.minimum(np.maximum(base + self._swing, low), high)

    def _shadertoy_mouse(self, numbers: Floats) -> tuple[float, ...]:
        """xy follows a drag; zw is the click, with z positive while held and w for one frame."""
        slot = self.slots["/pointer"]
        x, y, down = numbers[slot : slot + 3].tolist()
        held, (last_x, last_y, click_x, click_y) = down >= 0.5, self._mouse
        # A knob or an XY pad has no button, so a pointer that has left the centre counts too.
        if held or (x, y) != fields.POINTER.default or (last_x, last_y) != (0, 0):
            last_x, last_y = x, y
        if held and click_x <= 0:
            self._mouse = (x, y, max(x, 1e-6), max(y, 1e-6))
        else:
            self._mouse = (last_x, last_y, abs(click_x) * (1 if held else -1), -abs(click_y))
        return self._mouse
