"""The shaders that show clips, pictures, cameras and text. `$` marks a global name."""

import re
from collections.abc import Iterable, Mapping

from vitrail.glsl.shader import INLINE_PREFIX, PLACING_NUMBERS, Inline, Pass, Sampler, Uniform
from vitrail.param import Param

PLANES = ("plane", "chroma")

# `cover` fades over the pixel at the picture's edge.
_PLACED = """
    vec2 uv = $placing[0] * vt_uv.x + $placing[1] * vt_uv.y + $placing[2];
    vec2 inside = clamp((.5 - abs(uv - .5)) * $placing[3] + .5, 0., 1.);
    float cover = inside.x * inside.y;
"""
_CHROMA = "textureLod($chroma, uv * $siting.xy + $siting.zw, 0.).xy"
# Four texels, weighted by their alpha too, so that what is transparent lends no colour.
_FOUR = """
    vec2 texels = vec2(textureSize($plane, 0));
    vec2 place = uv * texels - .5, part = fract(place);
    ivec2 low = ivec2(clamp(floor(place), vec2(0), texels - 1.));
    ivec2 high = ivec2(clamp(floor(place) + 1., vec2(0), texels - 1.));
    mat4 four = mat4(
        texelFetch($plane, low, 0), texelFetch($plane, ivec2(high.x, low.y), 0),
        texelFetch($plane, ivec2(low.x, high.y), 0), texelFetch($plane, high, 0));
    vec4 shares = vec4(1. - part.x, part.x, 1. - part.x, part.x) * vec4(1. - part.yy, part.yy);
    shares *= transpose(four)[ALPHA];
    float alpha = dot(shares, vec4(1));
    shares /= max(alpha, 1e-9);
"""
_RGB = "return vec4(COLORS * (raw - $black), {alpha});"
# Mipmaps alone would soften a picture that is only a little too large.
_SHARP = "texture($plane, uv, -.6)"
_BODIES = {
    "planes": f"""
    vec3 raw = vec3(textureLod($plane, uv, 0.).x, {_CHROMA});
    {_RGB.format(alpha="cover")}""",
    "planes-alpha": f"""{_FOUR.replace("ALPHA", "1")}
    uv = (floor(place) + .5 + vec2(shares.y + shares.w, shares.z + shares.w)) / texels;
    vec3 raw = vec3((four * shares).x, {_CHROMA});
    {_RGB.format(alpha="alpha * $gain * cover")}""",
    "packed": f"""
    vec3 raw = textureLod($plane, uv, 0.).xyz;
    {_RGB.format(alpha="cover")}""",
    "packed-alpha": f"""{_FOUR.replace("ALPHA", "3")}
    vec3 raw = (four * shares).xyz;
    {_RGB.format(alpha="alpha * cover")}""",
    "picture": f"""
    vec4 seen = {_SHARP};
    return vec4(seen.rgb / max(seen.a, 1e-6), seen.a * cover);""",
    "camera": "return textureLod($plane, uv, 0.) * vec4(1, 1, 1, cover);",
    "text": f"return vec4($color.rgb, $color.a * cover * {_SHARP}.x);",
}
_TYPES = {1: "float", 2: "vec2", 4: "vec4"}


def shader_of(
    kind: str, params: Mapping[str, Param], constants: Iterable[Uniform] = ()
) -> tuple[Pass, Inline]:
    """The pass, and its inline form. Clips of one kind differ only in uniforms, so they share
    their programs."""
    colors = "($bt709 > .5 ? $other : $colors)" if "bt709" in params else "$colors"
    code = f"vec4 $run(vec4 first, vec4 second) {{{_PLACED}    {_BODIES[kind]}\n}}\n"
    code = code.replace("COLORS", colors)
    placing = tuple(f"placing:{n}" for n in range(PLACING_NUMBERS))
    uniforms = [Uniform("placing", "mat4x2", placing), *constants]
    for name, param in params.items():
        if re.search(rf"\${name}\b", code):
            signals = tuple(f"param:{name}:{n}" for n in range(len(param.ranges)))
            uniforms.append(Uniform(name, _TYPES[len(signals)], signals))
    how = "mipmap" if kind in ("picture", "text") else "linear"
    samplers = tuple(Sampler(x, "media", x, filter=how) for x in PLANES if f"${x}" in code)  # type: ignore[arg-type]
    main = "void main() { vt_color = run(vec4(0), vec4(0)); }\n"
    step = Pass(code.replace("$", "") + main, tuple(uniforms), samplers)
    return step, Inline(code.replace("$", INLINE_PREFIX))
