"""Chooses the sharpest scales that fit a time. No GL calls."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from vitrail.render.costs import Load
from vitrail.render.targets import Size, is_power_of_two

# From 1 to a sixth of the lines. Each rung has a sixth fewer pixels than the one before.
RUNGS = tuple(round(2 ** (-n / 8), 3) for n in range(22))
# A shader goes no lower than this part of the full size, together with the canvas.
LOWEST = 0.125
# A shader's first step is this many rungs, since any resampling at all costs some sharpness.
_FIRST_STEP = 3
# The canvas blurs every layer and every edge between them, so it counts besides the shaders.
_CANVAS_WEIGHT = 0.5
# Scaling another set of shaders needs other fused programs, so it must gain this much sharpness.
_WORTH_REGROUPING = 0.15
# A shader is left alone unless halving its lines would save this part of the time.
_WORTH_SHRINKING = 0.2


@dataclass(frozen=True)
class Scales:
    canvas: float = 1.0
    units: Mapping[str, float] = field(default_factory=dict)  # of the canvas; those under 1 only


FULL = Scales()


def sharpness(load: Load, scales: Scales) -> float:
    """0 at full size, and lower by 1 when the visible shaders have half the lines."""
    logs = [math.log2(scales.units.get(x.key, 1.0)) for x in load.parts if x.can_shrink]
    return math.log2(scales.canvas) + sum(logs) / (len(logs) + _CANVAS_WEIGHT)


def fitted(load: Load, room_s: float, now: Scales = FULL, may_rise: bool = True) -> Scales:
    """If nothing fits, the lowest that is of use."""
    shrinkable = {part.key for part in load.parts if part.can_shrink}
    scaled = now.units.keys() & shrinkable
    ceiling = FULL if may_rise else now
    best, best_worth = None, -math.inf
    for canvas in RUNGS[RUNGS.index(ceiling.canvas) :]:
        if math.log2(canvas) <= best_worth:
            break
        for keys in (scaled, shrinkable):
            scales = _shrunk(load, room_s, canvas, ceiling, keys)
            regroups = scales.units.keys() != scaled and scales != FULL
            worth = sharpness(load, scales) - _WORTH_REGROUPING * regroups
            if worth > best_worth and load.seconds(canvas, scales.units) <= room_s:
                best, best_worth = scales, worth
    if best:
        return best
    kept = _shrunk(load, room_s, RUNGS[-1], ceiling, scaled)
    kept_s, all_s = (load.seconds(x.canvas, x.units) for x in (kept, scales))
    return scales if all_s < kept_s * (1 - _WORTH_SHRINKING) else kept


def _shrunk(load: Load, room_s: float, canvas: float, ceiling: Scales, keys: set[str]) -> Scales:
    """Lowers whichever of `keys` saves most for the sharpness it loses, until the picture fits."""
    parts = {part.key: part for part in load.parts if part.key in keys}
    megapixels = canvas**2 * load.megapixels
    least_s = load.mixing_s * megapixels
    # A shader may take up what the canvas has lost, as it gets no sharper by that.
    gain = RUNGS.index(canvas) - RUNGS.index(ceiling.canvas)
    rungs = {key: RUNGS.index(ceiling.units.get(key, 1)) - gain for key in parts}
    units = {key: RUNGS[max(rung, _FIRST_STEP)] if rung > 0 else 1.0 for key, rung in rungs.items()}

    def step(key: str) -> tuple[float, float, float, str]:
        part, scale = parts[key], units[key]
        # The first rungs may save less than the upscale costs, so it can take several at once.
        for lower in RUNGS[max(RUNGS.index(scale) + 1, _FIRST_STEP) :]:
            saved_s = (part.at(scale) - part.at(lower)) * megapixels
            worth = saved_s / math.log2(scale / lower) / max(room_s, least_s)
            if worth > _WORTH_SHRINKING and lower * canvas >= LOWEST:
                return worth, saved_s, lower, key
        return 0.0, 0.0, scale, key

    over_s = load.seconds(canvas, units) - room_s
    steps = {key: step(key) for key in parts} if over_s > 0 else {}
    while over_s > 0 and steps and (chosen := max(steps.values()))[0] > 0:
        _, saved_s, scale, key = chosen
        units[key], over_s = scale, over_s - saved_s
        steps[key] = step(key)
    return Scales(canvas, {key: scale for key, scale in units.items() if scale < 1})


def canvas_size(full: Size, scale: float) -> Size:
    """A size from which one factor leads back to `full` exactly, on both axes."""
    for width in range(max(round(full[0] * scale), 1), full[0]):
        height = max(round(full[1] * width / full[0]), 1)
        # llvmpipe would compile again for a side that is a power of two.
        is_odd = not (is_power_of_two(width) or is_power_of_two(height))
        if is_odd and round(height * (full[0] / width)) == full[1]:
            return width, height
    return full
