"""A fused program, with what it moves to the vertex stage, against the shader as it was written."""

import pytest

from tests.rig.gl import isf, show, write
from vitrail.render.grouping import Fusion

KNOB = {"NAME": "k", "TYPE": "float", "DEFAULT": 0.7}
COUNT = {"NAME": "n", "TYPE": "long", "DEFAULT": 3}
X = "isf_FragNormCoord.x"
TURN = "mat2 turn(float a) { return mat2(cos(a), sin(a), -sin(a), cos(a)); }"
# Declarations, and statements that set `v`.
MOVES = {
    "a call": ("", f"v = sin(k) * {X};"),
    "through locals": ("", f"float a = k * 2., b = a + TIME; v = cos(b) + {X};"),
    "out of a loop": ("", f"for (int i; i < 3; i++) {{ float a = exp(-k); v += a * {X}; }}"),
    "a global": ("float t = k * 3.;", f"v = sin(t) * {X};"),
    "a constant table": ("const float T[2] = float[2](.2, .9);", f"v = sqrt(T[n - 2]) * {X};"),
    "a function": (TURN, "v = (turn(k) * isf_FragNormCoord).x;"),
    "within a function": ("float f(float x) { return x * sin(k); }", f"v = f({X});"),
    "a declared function": (
        "float g(float a); float f() { return g(k); } float g(float a) { return a * a; }",
        f"v = sin(k) * f() * {X};",
    ),
    "whole numbers": ("", f"v = sqrt(float(n / 2)) * {X} + float(abs(n * n * n - 26) / 2);"),
    "more than fit": ("", "".join(f"v += sin(vec4(k, 1, 2, {n})).x * {X} / 9.;" for n in range(9))),
}
STAYS = {
    "a constant": ("", f"const float c = sin(1.); v = c * {X};"),
    "a product": ("", f"v = k * 2. * {X};"),
    "a local that changes": ("", f"float a = k; a += {X}; v = sin(a);"),
    "a local set in a branch": ("", f"float a; if ({X} > .5) a = k; v = sin(a + k);"),
    "a counter": ("", "for (float i = k; i < 3.; i++) v += sin(i) / 3.;"),
    "an out argument": (f"void f(out float a) {{ a = {X}; }}", "float a = k; f(a); v = sin(a);"),
    "modf": ("", f"float a = k; modf({X} * 3., a); v = sin(a);"),
    "a step in the expression": ("", "float a = k; v = sin(a++) * .3; v += a * .3;"),
    "a shadowed uniform": ("", f"{{ float k = {X}; v = sin(k); }}"),
    "a parameter like a uniform": ("float f(float k) { return sin(k); }", f"v = f({X});"),
    "twins in two blocks": ("", f"{{ float a = k; }} {{ float a = {X}; v = sin(a); }}"),
    "a global that changes": ("float t = k;", f"t = {X}; v = sin(t + k);"),
    "a function of the place": (f"float f(float a) {{ return a * {X}; }}", "v = f(k);"),
    "a function of a global": (
        "float t; float f(float a) { return a * t; }",
        f"t = {X}; v = f(k);",
    ),
    "a function that writes": ("float t; float f(float a) { t = a; return 0.; }", "v = f(k) + t;"),
    "a local like a function": (
        f"float g() {{ return {X}; }} float f(float a) {{ float g = g(); return a * g; }}",
        "v = f(k);",
    ),
    "one overload of two": (
        f"float f(vec2 a) {{ return a.x; }} float f(float a) {{ return a * {X}; }}",
        "v = f(k) + f(vec2(0));",
    ),
    "a loop": ("float f(float a) { while (a < 3.) a *= 2.; return a; }", "v = f(k) / 9.;"),
    "a derivative": ("", "v = sin(k + dFdx(k));"),
    "a discard": ("float f(float a) { if (a > .5) discard; return a; }", "v = f(k) + .5;"),
}
PASSED = f"flat in float a; in vec2 b[2]; void main() {{ gl_FragColor = vec4(a, b[1], 1) * {X}; }}"
VERTEX = (
    "flat out float a; out vec2 b[2]; void halve(inout vec4 p) { p.x *= .5; }"
    " void main() { isf_vertShaderInit(); a = k; b[1] = isf_FragNormCoord.yx; %s }"
)


def compare(gpu, folder, text, glslang):
    """The number of fused passes."""
    fused, apart = (show(gpu, folder, text, fusion=x) for x in (Fusion.WHOLE, Fusion.STEPS))
    assert abs(fused.picture(0.4).astype(int) - apart.picture(0.4)).max() <= 1
    sources = [draw.planned.recipe.source for draw in fused.renderer.plan.draws]
    assert [glslang(source) for source in sources] == [""] * len(sources)
    for each in (fused, apart):
        each.release()
    return len(sources)


def scene(before, body):
    text = isf(f"float v; {body} gl_FragColor = vec4(v, 1. - v, .5, 1);", KNOB, COUNT)
    return text.replace("void main", f"{before}\nvoid main")


@pytest.mark.parametrize("kind", [*MOVES, *STAYS])
def test_only_what_is_the_same_for_every_pixel_moves(kind, load, gpu, tmp_path, glslang):
    shader = load(scene(*(MOVES | STAYS)[kind]))
    assert bool(shader.inline.hoisted) == (kind in MOVES)
    text = '[[layer]]\nscene = "it"\n[[layer]]\nscene = "it"\nopacity = 0.5\nparams = { k = 0.2 }'
    assert compare(gpu, tmp_path, text, glslang) == 1


def test_shaders_past_the_varyings_stay_in_the_pass_unhoisted(gpu, tmp_path, glslang):
    sums = (f"v += dot(sin(k * vec4(1, 2, 3, {n})), vec4({X})) / 24.;" for n in range(6))
    write(tmp_path, {"it.fs": scene("", "".join(sums))})
    text = '[[layer]]\nscene = "it"\nopacity = 0.5\n' * 8
    assert compare(gpu, tmp_path, text, glslang) == 1
    offline = show(gpu, tmp_path, text)
    offline.draw(0)
    # OpenGL 3.3 promises fifteen vectors, and each copy would pass six.
    assert offline.renderer.plan.draws[0].planned.recipe.source.vertex.count("flat out vec4") == 12


@pytest.mark.parametrize(
    ("more", "layers", "passes"),
    [
        ("", 2, 1),
        ("", 8, 3),
        ("gl_Position.x *= .5;", 1, 2),
        ("isf_FragNormCoord *= .5;", 1, 2),
        ("halve(gl_Position);", 1, 2),
    ],
)
def test_a_vertex_shader_that_moves_nothing_is_fused(more, layers, passes, gpu, tmp_path, glslang):
    write(tmp_path, {"it.fs": isf("", KNOB).split("void")[0] + PASSED, "it.vs": VERTEX % more})
    text = '[[layer]]\nscene = "it"\nopacity = 0.5\n' * layers
    assert compare(gpu, tmp_path, text, glslang) == passes
