"""Each kind of dialect trouble, in a shader that draws (0.2, 0.4, 0.6) if it is mended rightly."""

import pytest

from vitrail.render.grouping import Fusion

OUT = "gl_FragColor = vec4(.2, .4, {}, 1);"


def shader(value, before="", inside="", inputs=""):
    return f'/*{{"INPUTS": [{inputs}]}}*/\n{before}\nvoid main() {{ {inside} {OUT.format(value)} }}'


def knob(name):
    return f'{{"NAME": "{name}", "TYPE": "float", "DEFAULT": 0.6}}'


KINDS = {
    "stray directives": shader(".6", "#version 120\n#extension GL_EXT_none : require\n#pragma x"),
    "precision": shader("x", "precision highp float; const mediump float x = .6;"),
    "version test": shader(
        "X", "#if __VERSION__ <= 120\n#define X 0.\n#else\n#define X .6\n#endif"
    ),
    "a hard edge": shader(
        "smoothstep(.3, .3, gl_FragCoord.x) * .6 + smoothstep(9., 9., gl_FragCoord.x)"
    ),
    "redefined macro": shader("X", "#define X 1.\n#define X .6"),
    "reserved words": shader("sample + filter", "", "float sample = .2, filter = .4;"),
    "keywords as names": shader(
        "smooth(flat)", "float smooth(float f) { return f; }", "float flat = .6;"
    ),
    "type as a name": shader("mat4x3(.6)", "float mat4x3(float f) { return f; }"),
    "reserved field": shader("s.input", "struct S { float input; };", "S s = S(.6);"),
    "host's names": shader("vt_uv + run()", "float vt_uv = .5; float run() { return .1; }"),
    "input named as a keyword": shader("smooth", inputs=knob("smooth")),
    "input named as a built-in": shader("pow(pow, 1.)", inputs=knob("pow")),
    "input named as a function": shader("f(f)", "float f(float x) { return x; }", inputs=knob("f")),
    "input with an underscore": shader("_gain", inputs=knob("_gain")),
    "input declared again": shader("gain + TIME", "uniform float gain, TIME;", inputs=knob("gain")),
    "own round": shader("round(.3)", "float round(float x) { return x * 2.; }"),
    "own round beside the built-in": shader(
        "round(.3) + round(vec2(.3)).x", "float round(float x) { return x * 2.; }"
    ),
    "own noise2": shader("noise2(vec2(0))", "float noise2(vec2 p) { return .6; }"),
    "overload by count": shader(
        "sign(.1, .2, .3) * sign(5.)", "float sign(float a, float b, float c) { return a + b + c; }"
    ),
    "overload by type": shader(
        "mod(1.5, 1.) + .1 * float(mod(7, 2))", "int mod(int a, int b) { return a - a / b * b; }"
    ),
    "overload for a struct": shader(
        "distance(S(.6), 0.)",
        "struct S { float x; }; float distance(S s, float y) { return distance(s.x, y); }",
    ),
    "variable named texture": shader(
        "texture + 0. * texture2D(picture, vec2(0)).x",
        "",
        "float texture = .6;",
        '{"NAME": "picture", "TYPE": "image"}',
    ),
    "function named texture": shader(
        "texture(picture, vec2(0)).a * .6",
        "vec4 texture(sampler2D s, vec2 p) { return texture2D(s, p); }",
        inputs='{"NAME": "picture", "TYPE": "image"}',
    ),
    "int to uint": shader(
        "float(n) / 10.",
        "uint twice(uint x) { return x * 2; } uint first = 1;",
        "uint n = 2; n += first; if (n > 2) n = twice(3); n = max(n, 1) & 7;",
    ),
    "int returned as float": shader("f(3) * .2", "float f(int n) { return n; }"),
    "float suffix": shader("1f * .6f"),
    "global from a uniform": shader("x", "float y = .6 + TIME; float x = y;"),
    "const from a uniform": shader(
        "x * y", "const float x = .6 + TIME;", "const float y = 1. + TIME;"
    ),
    "const stays const": shader(
        "a[1]", "const int N = 1;", "const int M = N + 1; float a[M]; a[1] = .6;"
    ),
    "repeated definition": shader("f() * K", "const float K = 2.; float f() { return .3; }\n" * 2),
    "unset variables": shader("x + g", "float g;", "float x; for (int i; i < 6; i++) x += .1;"),
    "unset arrays and structs": shader(
        ".6 + s[1].v[1].y + a[2]", "struct S { vec2 v[2]; }; S s[2];", "float a[3];"
    ),
    "unset out parameter": shader("x", "void f(out float x) { x += .6; }", "float x = .3; f(x);"),
    "missing return": shader(".6 + f(0.)", "float f(float x) { if (x > 1.) return 1.; }"),
    "written gl_FragCoord": shader("gl_FragCoord.x", "", "gl_FragCoord.x = .6;"),
    "old ISF names": shader(".6 + (vv_FragNormCoord - isf_FragNormCoord).x"),
    "varying with no writer": shader(".6 + tint", "varying float tint;"),
    "no-break space": shader("\u00a0.6\u200b"),
    "code fence": f"```glsl\n{shader('.6')}\n```\n",
    "spliced line": shader("X", "#define X .3 \\\n + .3"),
    "only rgb": "/*{}*/ void main() { gl_FragColor.rgb = vec3(.2, .4, .6); }",
    "summed colour": "/*{}*/ void main() { gl_FragColor += vec4(.2, .4, .6, 1); }",
    "gl_FragData": "/*{}*/ void main() { gl_FragData[0] = vec4(.2, .4, .6, 1); }",
    "own output": "layout(location = 0) out vec4 c; void main() { c = vec4(.2, .4, .6, 1); }",
    "output of three": "/*{}*/ out vec3 c; void main() { c = vec3(.2, .4, .6); }",
    "block of uniforms": "uniform B { float time; }; void main() {" + OUT.format(".6 + time") + "}",
    "converted iMouse": shader(
        "iMouse.x + iMouse.z", inputs='{"NAME": "iMouse", "TYPE": "point2D", "DEFAULT": [0.6, 0]}'
    ),
    "converted channel": shader(".6 + 0. * texture2D(iChannel2, vec2(0)).x"),
}


@pytest.mark.parametrize("kind", KINDS)
def test_is_mended_for_mesa_for_a_strict_compiler_and_when_fused(kind, load, colour, glslang):
    loaded = load(KINDS[kind])
    assert colour(loaded) == (0.2, 0.4, 0.6)
    assert glslang(loaded) == ""
    assert loaded.inline
    assert colour(loaded, fusion=Fusion.WHOLE) == (0.2, 0.4, 0.6)


@pytest.mark.parametrize("fusion", [Fusion.STEPS, Fusion.WHOLE])
def test_a_discarded_pixel_is_transparent(load, draw, fusion):
    cut = "float cut() { for (;;) if (gl_FragCoord.x < 4.) discard; else break; return .6; }"
    picture = draw(load(shader("cut()", cut)), fusion=fusion)
    assert (picture[:, :4] == 0).all()
    assert (picture[:, 4:] == (51, 102, 153)).all()


def test_a_real_mistake_of_type_is_not_papered_over(fault):
    assert fault(shader("f()", "float f() { return vec2(1); }")).line == 2
    assert fault(shader(".6", "", "int n = 1.5;")).line == 3
