"""Chooses the sharpest scales that fit a time. No GL calls."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from vitrail.render.costs import Load, part_rate_s, seconds_for
from vitrail.render.targets import Size

# Each rung has about three quarters of the pixels of the one before.
RUNGS = (1.0, 0.875, 0.75, 2 / 3, 0.5625, 0.5, 0.4375, 0.375, 1 / 3, 0.28125, 0.25)
# A shader goes no lower than this part of the full size, together with the canvas.
LOWEST = 0.125
# The canvas blurs every layer and every edge between them, so it counts besides the shaders.
_CANVAS_WEIGHT = 0.5


@dataclass(frozen=True)
class Scales:
    canvas: float = 1.0
    units: Mapping[str, float] = field(default_factory=dict)  # of the canvas; those under 1 only


def sharpness(load: Load, scales: Scales) -> float:
    """0 at full size, and lower by 1 when the visible shaders have half the lines."""
    logs = [math.log2(scales.units.get(x.key, 1.0)) for x in load.parts if x.can_shrink]
    return math.log2(scales.canvas) + sum(logs) / (len(logs) + _CANVAS_WEIGHT)


def fitted(load: Load, megapixels: float, room_s: float, ceiling: Scales | None = None) -> Scales:
    """If nothing fits, the cheapest. Nothing is raised above `ceiling`."""
    ceiling = ceiling or Scales()
    best: Scales | None = None
    for canvas in RUNGS[RUNGS.index(ceiling.canvas) :]:
        if best and math.log2(canvas) <= sharpness(load, best):
            break
        scales = _shrunk(load, megapixels, room_s, canvas, ceiling)
        fits = seconds_for(load, megapixels, canvas, scales.units) <= room_s
        if fits and (best is None or sharpness(load, scales) > sharpness(load, best)):
            best = scales
    return best or scales


def _shrunk(load: Load, megapixels: float, room_s: float, canvas: float, ceiling: Scales) -> Scales:
    """Lowers whichever shader saves most for the sharpness it loses, until the picture fits."""
    parts = {part.key: part for part in load.parts if part.can_shrink}
    # A shader may take up what the canvas has lost, as it stays no sharper than it was.
    limits = {key: ceiling.units.get(key, 1.0) * ceiling.canvas / canvas for key in parts}
    units = {key: next(x for x in RUNGS if x <= limits[key] + 1e-9) for key in parts}

    def step(key: str) -> tuple[float, float, float, str]:
        now_s = part_rate_s(load, parts[key], units[key])
        # The first rungs may save less than the upscale costs, so it can take several at once.
        lower = (x for x in RUNGS if x * canvas >= LOWEST and x < units[key])
        savings = ((now_s - part_rate_s(load, parts[key], x), x) for x in lower)
        saved_s, scale = next((each for each in savings if each[0] > 0), (0.0, 0.0))
        return saved_s and saved_s / math.log2(units[key] / scale), saved_s, scale, key

    over_s = seconds_for(load, megapixels, canvas, units) - room_s
    steps = {key: step(key) for key in parts} if over_s > 0 else {}
    while over_s > 0 and steps and (chosen := max(steps.values()))[0] > 0:
        _, saved_s, scale, key = chosen
        units[key], over_s = scale, over_s - saved_s * canvas**2 * megapixels
        steps[key] = step(key)
    return Scales(canvas, {key: scale for key, scale in units.items() if scale < 1})


def canvas_size(full: Size, scale: float) -> Size:
    """A size from which one factor leads back to `full` exactly, on both axes."""
    if scale == 1:
        return full
    for width in range(max(round(full[0] * scale), 1), full[0]):
        height = max(round(full[1] * width / full[0]), 1)
        # llvmpipe would compile again for a side that is a power of two.
        is_odd = width & (width - 1) and height & (height - 1)
        if is_odd and round(height * full[0] / width) == full[1]:
            return width, height
    return full
