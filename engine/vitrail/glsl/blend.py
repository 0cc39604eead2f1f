"""The blend modes of W3C Compositing and Blending, as GLSL on a backdrop `b` and a source `s`."""

_HARD_LIGHT = "mix(2. * {b} * {s}, 1. - 2. * (1. - {b}) * (1. - {s}), greaterThan({s}, vec3(.5)))"

FORMULAS = {
    "normal": "s",
    "multiply": "b * s",
    "screen": "b + s - b * s",
    "overlay": _HARD_LIGHT.format(b="s", s="b"),
    "darken": "min(b, s)",
    "lighten": "max(b, s)",
    # The tiny floors give the standard's special cases for black and white without a branch.
    "color-dodge": "min(b / max(1. - s, 1e-7), 1.)",
    "color-burn": "1. - min((1. - b) / max(s, 1e-7), 1.)",
    "hard-light": _HARD_LIGHT.format(b="b", s="s"),
    "soft-light": "b + (2. * s - 1.) * mix(b - b * b, mix(((16. * b - 12.) * b + 4.) * b, sqrt(b), "
    "greaterThan(b, vec3(.25))) - b, greaterThan(s, vec3(.5)))",
    "difference": "abs(b - s)",
    "exclusion": "b + s - 2. * b * s",
    "hue": "vt_set_lum(vt_set_sat(s, vt_sat(b)), vt_lum(b))",
    "saturation": "vt_set_lum(vt_set_sat(b, vt_sat(s)), vt_lum(b))",
    "color": "vt_set_lum(s, vt_lum(b))",
    "luminosity": "vt_set_lum(b, vt_lum(s))",
}
BLEND_MODES = (*FORMULAS, "plus-lighter")

HELPERS = """
float vt_lum(vec3 c) { return dot(c, vec3(.3, .59, .11)); }
float vt_least(vec3 c) { return min(c.r, min(c.g, c.b)); }
float vt_most(vec3 c) { return max(c.r, max(c.g, c.b)); }
float vt_sat(vec3 c) { return vt_most(c) - vt_least(c); }
vec3 vt_set_sat(vec3 c, float to) { return (c - vt_least(c)) * to / max(vt_sat(c), 1e-5); }
vec3 vt_set_lum(vec3 c, float to) {
    c += to - vt_lum(c);
    float below = to / max(to - vt_least(c), 1e-7), above = (1. - to) / max(vt_most(c) - to, 1e-7);
    return clamp(to + (c - to) * min(1., min(below, above)), 0., 1.);
}
"""


def function(mode: str, name: str) -> str:
    """`vec4 name(backdrop, source, opacity)`. The backdrop is opaque, as the stack starts black."""
    if mode == "plus-lighter":
        result = "min(b + s * alpha, 1.)"
    else:
        result = f"mix(b, {FORMULAS[mode]}, alpha)"
    return (
        f"vec4 {name}(vec4 under, vec4 over, float opacity) {{\n"
        "    vec3 b = under.rgb, s = over.rgb; float alpha = over.a * opacity;\n"
        f"    return vec4({result}, 1.);\n}}\n"
    )
