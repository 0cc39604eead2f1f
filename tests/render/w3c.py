"""Compositing and Blending Level 1, section by section, on one colour at a time."""

import math


def hard_light(b, s):
    return b * 2 * s if s <= 0.5 else b + (2 * s - 1) - b * (2 * s - 1)


def soft_light(b, s):
    if s <= 0.5:
        return b - (1 - 2 * s) * b * (1 - b)
    d = ((16 * b - 12) * b + 4) * b if b <= 0.25 else math.sqrt(b)
    return b + (2 * s - 1) * (d - b)


SEPARABLE = {
    "normal": lambda b, s: s,
    "multiply": lambda b, s: b * s,
    "screen": lambda b, s: b + s - b * s,
    "overlay": lambda b, s: hard_light(s, b),
    "darken": min,
    "lighten": max,
    "color-dodge": lambda b, s: 0 if b == 0 else 1 if s == 1 else min(1, b / (1 - s)),
    "color-burn": lambda b, s: 1 if b == 1 else 0 if s == 0 else 1 - min(1, (1 - b) / s),
    "hard-light": hard_light,
    "soft-light": soft_light,
    "difference": lambda b, s: abs(b - s),
    "exclusion": lambda b, s: b + s - 2 * b * s,
}


def lum(c):
    return 0.3 * c[0] + 0.59 * c[1] + 0.11 * c[2]


def set_lum(c, wanted):
    c = [x + wanted - lum(c) for x in c]
    light, least, most = lum(c), min(c), max(c)
    if least < -1e-12:
        c = [light + (x - light) * light / (light - least) for x in c]
    if most > 1 + 1e-12:
        c = [light + (x - light) * (1 - light) / (most - light) for x in c]
    return c


def sat(c):
    return max(c) - min(c)


def set_sat(c, wanted):
    return [(x - min(c)) * wanted / sat(c) if sat(c) else 0 for x in c]


NON_SEPARABLE = {
    "hue": lambda b, s: set_lum(set_sat(s, sat(b)), lum(b)),
    "saturation": lambda b, s: set_lum(set_sat(b, sat(s)), lum(b)),
    "color": lambda b, s: set_lum(s, lum(b)),
    "luminosity": lambda b, s: set_lum(b, lum(s)),
}
MODES = (*SEPARABLE, *NON_SEPARABLE, "plus-lighter")


def composite(mode, backdrop, source, alpha):
    """Over an opaque backdrop."""
    if mode == "plus-lighter":
        return [min(1, b + alpha * s) for b, s in zip(backdrop, source, strict=True)]
    if mode in SEPARABLE:
        blended = map(SEPARABLE[mode], backdrop, source)
    else:
        blended = NON_SEPARABLE[mode](backdrop, source)
    return [(1 - alpha) * b + alpha * x for b, x in zip(backdrop, blended, strict=True)]
