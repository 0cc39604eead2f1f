"""Shaders' times and phases, read from the show's anchors in float64."""

from collections.abc import Callable

import numpy as np

from vitrail.show.model import Clock, Show
from vitrail.show.modulation import Floats, Places

# A float32 steps by 0.25 ms after an hour, and by 8 ms after 18. A shader's time starts again
# after the first if nobody can see it jump, and after the second regardless.
_REBASE_HIDDEN_S = 3600
_REBASE_SEEN_S = 65_536


class Clocks:
    """Each clock runs on its layer's, which runs on show time.

    Anchors know only a rate's base value. What glides and modulation add to it is summed here,
    frame by frame, as drift.
    """

    def __init__(self, show: Show, before: "Clocks | None") -> None:
        self._show, self._before = show, before
        self._layer_rows: dict[str, int] = {}
        self._rows: dict[str, int] = {}
        self._layer_list: list[tuple[float, ...]] = []
        self._list: list[tuple[float, ...]] = []
        self._unit_list: list[tuple[int, int, int]] = []
        self.unit_rows: dict[str, int] = {}

    def add_layer(self, key: str, speed_slot: int) -> None:
        speed = self._show.values.get(f"{key}/speed", 1.0)
        self._layer_rows[key] = len(self._layer_list)
        clock = self._show.clock(key, speed if isinstance(speed, float) else 1.0)
        self._layer_list.append((*clock, speed_slot))

    def add(
        self, layer_key: str, key: str, rate: float, rate_slot: int, out: int, period: float
    ) -> None:
        self._rows[key] = len(self._list)
        clock = self._show.clock(key, rate)
        self._list.append((*clock, period, self._layer_rows[layer_key], rate_slot, out))

    def add_unit(
        self, layer_key: str, key: str, one_slot: int, reserve: Callable[[str], int]
    ) -> None:
        self.unit_rows[key] = len(self._unit_list)
        delta, index = reserve(f"{key}/time_delta"), reserve(f"{key}/frame_index")
        self._unit_list.append((len(self._list), delta, index))
        self.add(layer_key, f"{key}/time", 1.0, one_slot, reserve(f"{key}/time"), np.inf)

    def seal(self) -> None:
        """Called once everything has been added."""
        layers, table = np.array(self._layer_list).T, np.array(self._list).reshape(-1, 7).T
        self._layers, self._speed_slots = layers[:3], layers[3].astype(np.intp)
        self._anchors, self._periods = table[:3], table[3]
        self._drivers, self._rate_slots, self._outs = table[4:].astype(np.intp)
        self._wrapped = np.flatnonzero(np.isfinite(self._periods))
        self._units = np.array(self._unit_list, np.intp).reshape(-1, 3).T
        self._drift: Floats = np.zeros(len(self._list))
        self._frames: Floats = np.zeros(len(self._unit_list))
        self._anchored = self._drift.copy()
        before, self._before = self._before, None
        for key, row in self._rows.items() if before else ():
            if before and key in before._rows:
                old, unit = before._rows[key], key.removesuffix("/time")
                if unit not in self.unit_rows:
                    self._drift[row] = before._drift[old]
                elif before._anchors[2, old] == self._anchors[2, row]:
                    self._drift[row] = before._drift[old]
                    self._frames[self.unit_rows[unit]] = before._frames[before.unit_rows[unit]]

    def anchor(self, key: str, clock: Clock) -> None:
        if key in self._layer_rows:
            self._layers[:, self._layer_rows[key]] = clock
        elif key in self._rows:
            self._anchors[:, self._rows[key]] = clock
            if (unit := key.removesuffix("/time")) in self.unit_rows:
                self._drift[self._rows[key]] = self._frames[self.unit_rows[unit]] = 0

    def read(self, numbers: Floats, now: float) -> None:
        value, rate, at = self._layers
        layer_times = value + rate * (now - at)
        value, rate, at = self._anchors
        self._anchored = value + rate * (layer_times[self._drivers] - at)
        numbers[self._outs] = self._anchored + self._drift

    def drift(self, numbers: Floats, step_s: float) -> None:
        """Called after `read`, once `numbers` holds the rates as they are in this frame."""
        rates = numbers[self._rate_slots] * numbers[self._speed_slots][self._drivers]
        self._drift += (rates - self._anchors[1] * self._layers[1][self._drivers]) * step_s
        times = self._anchored + self._drift
        times[self._wrapped] %= self._periods[self._wrapped]
        numbers[self._outs] = times
        rows, deltas, indexes = self._units
        numbers[deltas] = rates[rows] * step_s * (self._frames > 0)
        numbers[indexes] = self._frames

    def count_frame(self, drawn: Places) -> None:
        self._frames[drawn] += 1

    def rebase(self, drawn: Places) -> None:
        """Keeps shaders that read the time smooth in a show that runs for days."""
        limits = np.full(len(self._frames), _REBASE_HIDDEN_S)
        limits[drawn] = _REBASE_SEEN_S
        rows = self._units[0]
        old = rows[self._anchored[rows] + self._drift[rows] > limits]
        self._drift[old] = -self._anchored[old]
