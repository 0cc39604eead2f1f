"""Computes every modulator for one frame, a whole kind at a time."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vitrail.param import Value, number
from vitrail.problem import Problem
from vitrail.show import fields
from vitrail.show.model import Modulator

Floats = NDArray[np.float64]
Places = NDArray[np.intp]
MAX_STEPS = 64
_LEVEL = number(0, 0, 1)


def parse_steps(steps: str) -> list[float]:
    words = steps.replace(",", " ").split()
    if not 0 < len(words) <= MAX_STEPS:
        raise Problem(f'give 1 to {MAX_STEPS} levels between spaces, such as "1 0 0.5 0".')
    return [_LEVEL.numbers(_LEVEL.coerce(word))[0] for word in words]


@dataclass(frozen=True, slots=True)
class Moment:
    seconds: float  # since the last frame
    beat: float
    beats_per_bar: float
    bands: Floats  # in the order of `fields.BANDS`


class Sources:
    """Reads modulators' settings from an array of numbers, and gives each one's level.

    `place_of(modulator, name)` is where that setting is in the array. An LFO also has `cycles`,
    its free-running count, and an envelope `fire`.
    """

    def __init__(
        self,
        modulators: Sequence[Modulator],
        values: Mapping[str, Value],
        place_of: Callable[[Modulator, str], int],
        before: "Sources | None",
    ) -> None:
        self._keys = [each.key for each in modulators]
        self._seeds = np.array([zlib.crc32(key.encode()) % 9973 for key in self._keys], np.intp)
        self.levels = np.zeros(len(modulators))
        self._rising = np.zeros(len(modulators), bool)
        self._last: Moment | None = before._last if before else None
        if before:
            old = {key: row for row, key in enumerate(before._keys)}
            for row, key in enumerate(self._keys):
                if key in old:
                    self.levels[row] = before.levels[old[key]]
                    self._rising[row] = before._rising[old[key]]
        self._kinds: list[tuple[str, Places, Places]] = []
        for kind, settings in fields.MODULATORS.items():
            rows = [row for row, each in enumerate(modulators) if each.kind == kind]
            names = [name for name in settings if name not in ("depth", "steps")]
            names += {"lfo": ["cycles"], "envelope": ["fire"]}.get(kind, [])
            if rows:
                places = [[place_of(modulators[row], name) for row in rows] for name in names]
                self._kinds.append((kind, np.array(rows), np.array(places)))
        default = fields.MODULATORS["steps"]["steps"].default
        lists = [
            parse_steps(str(values.get(f"{each.key}/steps", default)))
            for each in modulators
            if each.kind == "steps"
        ]
        self._steps = np.array([level for steps in lists for level in steps])
        self._lengths = np.array([len(steps) for steps in lists], np.intp)
        self._starts = np.cumsum(self._lengths) - self._lengths

    def advance(self, numbers: Floats, now: Moment) -> Floats:
        """LFOs swing from -0.5 to 0.5 around the knob; everything else adds 0 to 1."""
        for kind, rows, places in self._kinds:
            settings = numbers[places]
            match kind:
                case "lfo":
                    self.levels[rows] = _lfo(settings, now.beat, self._seeds[rows])
                case "audio":
                    self.levels[rows] = _follow(settings, self.levels[rows], now)
                case "envelope":
                    self._envelope(settings, rows, now)
                case "steps":
                    self.levels[rows] = self._sequence(settings, now.beat)
                case "macro":
                    self.levels[rows] = settings[0]
        self._last = now
        return self.levels

    def _envelope(self, settings: Floats, rows: Places, now: Moment) -> None:
        on, attack, release, fire = settings
        last = self._last
        bar = now.beats_per_bar
        events = np.array(
            [
                False,
                now.bands[-1] > (last.bands[-1] if last else 0.0) + 0.1,
                last is not None and now.beat // 1 > last.beat // 1,
                last is not None and now.beat // bar > last.beat // bar,
            ]
        )
        rising = self._rising[rows] | events[on.astype(np.intp)] | (fire > 0)
        slope = np.where(rising, 1 / np.maximum(attack, 1e-9), -1 / np.maximum(release, 1e-9))
        level = np.clip(self.levels[rows] + slope * max(now.seconds, 1e-6), 0, 1)
        self.levels[rows], self._rising[rows] = level, rising & (level < 1)

    def _sequence(self, settings: Floats, beat: float) -> Floats:
        beats, smooth = settings
        count, part = np.divmod(beat / beats, 1)
        step = count.astype(np.intp)
        here = self._steps[self._starts + step % self._lengths]
        after = self._steps[self._starts + (step + 1) % self._lengths]
        slide = np.clip((part - 1 + smooth) / np.maximum(smooth, 1e-9), 0, 1)
        levels: Floats = here + (after - here) * slide
        return levels


def _lfo(settings: Floats, beat: float, seeds: Places) -> Floats:
    shape, _, beats, phase, cycles = settings
    count, part = np.divmod(np.where(beats > 0, beat / np.maximum(beats, 1e-9), cycles) + phase, 1)
    here, after = _random(count, seeds), _random(count + 1, seeds)
    shapes = (
        0.5 + 0.5 * np.sin(2 * np.pi * part),
        np.abs((part + 0.75) % 1 * 2 - 1),
        part,
        1 - part,
        part < 0.5,
        here,
        here + (after - here) * part * part * (3 - 2 * part),
    )
    levels: Floats = np.choose(shape.astype(np.intp), shapes) - 0.5
    return levels


def _random(count: Floats, seeds: Places) -> Floats:
    levels: Floats = np.sin(count * 12.9898 + seeds * 78.233 + 1) * 43758.5453 % 1
    return levels


def _follow(settings: Floats, level: Floats, now: Moment) -> Floats:
    band, attack, release = settings
    goal = now.bands[band.astype(np.intp)]
    # A setting is the time to cover 95% of the way.
    kept = np.exp(
        -3 * max(now.seconds, 1e-6) / np.maximum(np.where(goal > level, attack, release), 1e-9)
    )
    levels: Floats = goal + (level - goal) * kept
    return levels
