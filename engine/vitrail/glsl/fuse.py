"""Joins steps that each work on one pixel into one program."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple

from vitrail.glsl import blend
from vitrail.glsl.program import COVER_FRAME, MAX_VARYING_FLOATS, Source, layout, source_of
from vitrail.glsl.shader import INLINE_PREFIX, Inline, Pass, Sampler, Shader, Signal, Uniform

Op = Literal[
    "fetch", "read", "black", "clear", "shader", "opaque", "mix", "blend", "mask", "output"
]
_NO_CODE = Inline("")


class Step(NamedTuple):
    """Gives one straight-alpha colour within 0..1, from the colours of earlier steps."""

    op: Op
    inputs: tuple[int, ...] = ()
    mode: str = ""
    code: Inline = _NO_CODE  # a shader's
    uniforms: tuple[Uniform, ...] = ()
    samplers: tuple[Sampler, ...] = ()


@dataclass(frozen=True, slots=True)
class Recipe:
    """A program, and which step's signal or picture goes into each of its inputs."""

    source: Source
    words: tuple[tuple[int, int, Signal, bool], ...]  # block offset, step, signal, is an integer
    samplers: tuple[tuple[str, int, Sampler], ...]  # name in the program, step, what it reads


_HELPERS = """
vec4 vt_unit(vec4 c) { return min(mix(vec4(0), c, greaterThan(c, vec4(0))), 1.); }
vec4 vt_covered(vec4 c) { return vec4(c.rgb * c.a, c.a); }
vec4 vt_straight(vec4 c) { return vec4(c.rgb / max(c.a, 1e-9), c.a); }
vec4 vt_texel(sampler2D from, ivec2 at) {
    return vt_covered(vt_unit(texelFetch(from, clamp(at, ivec2(0), textureSize(from, 0) - 1), 0)));
}
vec4 vt_between(sampler2D from, vec2 place) {
    vec2 part = fract(place - .5);
    ivec2 at = ivec2(floor(place - .5));
    return mix(
        mix(vt_texel(from, at), vt_texel(from, at + ivec2(1, 0)), part.x),
        mix(vt_texel(from, at + ivec2(0, 1)), vt_texel(from, at + 1), part.x), part.y);
}
vec4 vt_resample(sampler2D from) {
    return vt_straight(vt_between(from, vt_uv * vec2(textureSize(from, 0))));
}
vec4 vt_tap(sampler2D from, vec2 place, bool opaque) {
    if (!opaque) return vt_between(from, place);
    return vec4(vt_unit(textureLod(from, place / vec2(textureSize(from, 0)), 0.)).rgb, 1);
}
// Catmull-Rom, as a bilinear tap less a little of the four beside it.
vec4 vt_sharp(sampler2D from, bool opaque) {
    vec2 place = vt_uv * vec2(textureSize(from, 0)), t = fract(place - .5), first = place - t;
    vec2 dip = .5 * t * (1. - t), mid = first + t * (.5 + t * (2. - 1.5 * t)) / (1. + dip);
    vec4 sides = vec4(1. - t, t) * (dip / (1. + dip)).xyxy;
    vec4 sum = vt_tap(from, mid, opaque)
        - sides.x * vt_tap(from, vec2(first.x - 1., mid.y), opaque)
        - sides.y * vt_tap(from, vec2(mid.x, first.y - 1.), opaque)
        - sides.z * vt_tap(from, vec2(first.x + 2., mid.y), opaque)
        - sides.w * vt_tap(from, vec2(mid.x, first.y + 2.), opaque);
    return vt_unit(vt_straight(sum / (1. - dot(sides, vec4(1)))));
}
"""
# Just under half a level each way, so that a value which 8 bits can hold stays as it is.
DITHER = """
float vt_dither() { return (fract(dot(gl_FragCoord.xy, vec2(.7548777, .5698403))) - .5) * .0038; }
"""
_FETCH = "texelFetch({picture}, ivec2(gl_FragCoord.xy), 0)"
# By op and mode. {0} and {1} are the inputs' colours.
_EXPRESSIONS: dict[tuple[Op, str], str] = {
    ("fetch", ""): _FETCH,
    ("read", "buffer"): f"vt_unit({_FETCH})",
    ("read", "scaled"): "vt_resample({picture})",
    ("read", "scaled-opaque"): "vt_unit(textureLod({picture}, vt_uv, 0.))",
    ("read", "sharp"): "vt_sharp({picture}, false)",
    ("read", "sharp-opaque"): "vt_sharp({picture}, true)",
    ("read", "premultiplied"): "vt_unit(vt_straight(textureLod({picture}, vt_uv, 0.)))",
    ("black", ""): "vec4(0, 0, 0, 1)",
    ("clear", ""): "vec4(0)",
    ("opaque", ""): "vec4({0}.rgb, 1)",
    ("mix", ""): "vt_straight(mix(vt_covered({0}), vt_covered({1}), {amount}))",
    ("mix", "opaque"): "vec4(mix({0}.rgb, {1}.rgb, {amount}), 1)",
    ("mask", ""): "vec4({0}.rgb, {0}.a * abs({amount} - vt_lum({1}.rgb) * {1}.a))",
    ("output", ""): "vec4({0}.rgb * ({0}.a * {amount}) + vt_dither(), 1)",
    **{("blend", mode): "{prefix}blend({0}, {1}, {amount})" for mode in blend.BLEND_MODES},
}
PICTURE = Sampler("picture", "input")
_AMOUNT = Uniform("amount", "float", ("amount",))


def built_in(op: Op, inputs: tuple[int, ...] = (), mode: str = "") -> Step:
    expression = _EXPRESSIONS[op, mode]
    uniforms = (_AMOUNT,) if "{amount}" in expression else ()
    samplers = (PICTURE,) if "{picture}" in expression else ()
    return Step(op, inputs, mode, _NO_CODE, uniforms, samplers)


def step_of(shader: Shader, inputs: tuple[int, ...]) -> Step:
    assert shader.inline
    only, passed = shader.passes[0], ("input", "second") if shader.per_pixel else ()
    samplers = tuple(each for each in only.samplers if each.source not in passed)
    return Step("shader", inputs, "", shader.inline, only.uniforms, samplers)


def single_steps() -> list[tuple[Step, ...]]:
    """Each built-in step as a program of its own. With these, any show can be drawn."""
    programs = []
    for (op, mode), expression in _EXPRESSIONS.items():
        inputs = tuple(n for n in (0, 1) if f"{{{n}}}" in expression)
        fetches = (built_in("fetch"),) * len(inputs)
        programs.append((*fetches, built_in(op, inputs, mode)))
    return programs


@lru_cache(maxsize=512)
def fuse(steps: tuple[Step, ...]) -> Recipe:
    """The program writes the last step's colour."""
    functions, lines = [_HELPERS, DITHER, blend.HELPERS], []
    prepares, calls = [], [COVER_FRAME]
    for index, (step, code) in enumerate(zip(steps, _quickest(steps), strict=True)):
        prefix, inputs = _prefix(index), [f"vt_c{n}" for n in step.inputs]
        if step.op == "shader":
            functions.append(code.fragment.replace(INLINE_PREFIX, prefix))
            if code.vertex:
                prepares.append(code.vertex.replace(INLINE_PREFIX, prefix))
                calls.append(f"{prefix}main();")
            first, second = [*inputs, "vec4(0)", "vec4(0)"][:2]
            value = f"vt_unit({prefix}run({first}, {second}))"
        else:
            if step.op == "blend":
                functions.append(blend.function(step.mode, f"{prefix}blend"))
            value = _EXPRESSIONS[step.op, step.mode].format(
                *inputs, prefix=prefix, amount=f"{prefix}amount", picture=f"{prefix}picture"
            )
        lines.append(f"    vec4 vt_c{index} = {value};")
    main = "\n".join(["void main() {", *lines, f"    vt_color = vt_c{len(steps) - 1};", "}"])
    uniforms = [(n, each) for n, step in enumerate(steps) for each in step.uniforms]
    samplers = [(n, each) for n, step in enumerate(steps) for each in step.samplers]
    whole = Pass(
        "\n".join([*functions, main]),
        tuple(replace(each, name=_prefix(n) + each.name) for n, each in uniforms),
        tuple(replace(each, name=_prefix(n) + each.name) for n, each in samplers),
        "\n".join([*prepares, "void main() {", *calls, "}"]) if prepares else None,
    )
    words = zip((n for n, x in uniforms for _ in x.signals), layout(whole.uniforms), strict=True)
    return Recipe(
        source_of(whole),
        tuple((at, n, signal, is_int) for n, (at, signal, is_int) in words),
        tuple((_prefix(n) + each.name, n, each) for n, each in samplers),
    )


@lru_cache(maxsize=1024)
def alone(step: Pass) -> Recipe:
    """A shader's pass as it was written."""
    words = tuple((at, 0, signal, is_int) for at, signal, is_int in layout(step.uniforms))
    return Recipe(source_of(step), words, tuple((each.name, 0, each) for each in step.samplers))


def _quickest(steps: tuple[Step, ...]) -> list[Inline]:
    """Each step's code, hoisted for as long as there are varyings."""
    room, chosen = MAX_VARYING_FLOATS - sum(step.code.varyings for step in steps), []
    for step in steps:
        hoisted = step.code.hoisted
        chosen.append(hoisted if hoisted and hoisted.varyings <= room else step.code)
        room -= chosen[-1].varyings - step.code.varyings
    return chosen


def _prefix(index: int) -> str:
    return f"vt{index}_"
