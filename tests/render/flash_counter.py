"""Counts flashes pixel by pixel, from the definitions of WCAG 2.3.1 and the area of BT.1702.

It shares nothing with the guard: no cells, the exact sRGB curve, and the whole past at hand.
"""

import numpy as np

_LEVELS = np.arange(256) / 255
_LINEAR = np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4)
_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def _reversals(levels, least, counts):
    """For each frame and pixel, whether it is `least` or more back from the last peak or trough.
    `counts(a, b)` is given the frame numbers of both ends."""
    pixels = np.arange(levels.shape[1])
    peak, trough, heading = np.zeros((3, len(pixels)), int)
    found = np.zeros(levels.shape, bool)
    for frame, level in enumerate(levels):
        here = np.full(len(pixels), frame)
        up = (heading <= 0) & (level - levels[trough, pixels] >= least) & counts(trough, here)
        down = (heading >= 0) & (levels[peak, pixels] - level >= least) & counts(peak, here) & ~up
        found[frame] = up | down
        heading = np.where(up, 1, np.where(down, -1, heading))
        peak = np.where(found[frame] | (level > levels[peak, pixels]), frame, peak)
        trough = np.where(found[frame] | (level < levels[trough, pixels]), frame, trough)
    return found


def _hue_jumps(light, is_red):
    xyz = light @ _XYZ.T
    uv = xyz[..., :2] * (4, 9) / np.maximum(xyz @ (1, 15, 3), 1e-9)[..., None]
    is_lit = light.sum(-1) > 0.005
    far = np.linalg.norm(np.diff(uv, axis=0), axis=-1) > 0.2
    jumps = far & (is_red[1:] | is_red[:-1]) & is_lit[1:] & is_lit[:-1]
    return np.concatenate([np.zeros_like(jumps[:1]), jumps])


def worst_area(frames, times):
    """The largest part of the screen that changed more than six times within one second."""
    light = _LINEAR[np.array(frames).reshape(len(frames), -1, 3)]
    pixels, times = np.arange(light.shape[1]), np.array(times)
    luminance = light @ _XYZ[1]
    is_red = light[..., 0] >= 0.8 * np.maximum(light.sum(-1), 1e-9)
    excess = np.maximum(light @ (1, -1, -1), 0) * 320
    kinds = (
        _reversals(
            luminance,
            0.1,
            lambda a, b: np.minimum(luminance[a, pixels], luminance[b, pixels]) < 0.8,
        ),
        _reversals(excess, 20, lambda a, b: is_red[a, pixels] | is_red[b, pixels]),
        _hue_jumps(light, is_red),
    )
    ends = np.searchsorted(times, times + 1 - 2e-3)
    too_many = False
    for changes in kinds:
        total = np.concatenate([np.zeros((1, len(pixels)), int), changes.cumsum(0)])
        too_many |= total[ends] - total[:-1] > 6
    return float(too_many.mean(1).max())


def passes(frames, times):
    return worst_area(frames, times) <= 0.25
