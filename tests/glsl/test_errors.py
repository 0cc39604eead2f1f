import contextlib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.glsl.test_dialects import KINDS
from tests.rig.gl import isf
from vitrail.glsl.errors import explain
from vitrail.glsl.load import load_shader, load_text
from vitrail.glsl.tokens import words
from vitrail.problem import Problem

HEAD = '/*{\n"INPUTS": [\n{"NAME": "speed", "TYPE": "float"}\n]\n}*/\n'
MAIN = "\nvoid main() {}"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (HEAD + "void main() {\ngl_FragColor = vec4(sped);\n}", 7, 'Did you mean "speed"?'),
        (HEAD + "#if 0\n\n#endif" + "\n" * 20 + "float f() { return nope; }" + MAIN, 28, '"nope"'),
        (
            HEAD + "#define F(a, b) a + b\nfloat x = F(1.,\n2.);\nfloat y = F(x, no);" + MAIN,
            9,
            '"no"',
        ),
        (HEAD + "void main() {\nfloat x = 1.\nx += 2.;\n}", 8, '";"'),
        (HEAD + "void main() {\nfilter++; }", 7, '"filter" undeclared'),
        (HEAD + "uniform float x\nvoid main() {}", 6, '";"'),
        (HEAD + "void main() {\nif (true) {\n}", 6, 'no closing "}"'),
        (HEAD + "void main() {}\n}", 7, "closes nothing"),
        (HEAD + "void main() {\nsin(1.;\n}", 7, 'no closing ")"'),
        (HEAD + "float x = " + "(" * 5000, 6, "nested"),
        (HEAD + "/* oops" + MAIN, 6, '"*/"'),
        (HEAD + "float x = 1 − 2;" + MAIN, 6, '"−"'),
        (HEAD + "#ifdef X" + MAIN, 6, "#endif"),
        (HEAD + "#defin X" + MAIN, 6, '"define"'),
        (HEAD + '#include "noize.glsl"' + MAIN, 6, '"noise.glsl"'),
        (HEAD + "void mian() {}", 6, "void main()"),
        (HEAD.replace('", "', '" "') + MAIN, 3, "JSON"),
        (HEAD.replace("float", "flaot") + MAIN, 3, 'Did you mean "float"?'),
        (isf("", PASSES=[{"TARGET": "a", "WIDTH": "$WIDHT"}]), 1, 'Did you mean "WIDTH"?'),
        (isf("", PASSES=3), 1, "list"),
        (isf("", POINTS=10), 1, "it.vs"),
        ("uniform vec3 c; // = #12z" + MAIN, 1, "colour"),
        ("", None, "no shader"),
        ('{"name": "a package"}', None, "no Shadertoy export"),
    ],
)
def test_a_fault_is_named_at_its_own_line(fault, text, line, cause):
    problem = fault(text)
    assert (problem.path.name, problem.line) == ("it.fs", line)
    assert cause in problem.cause


@pytest.mark.parametrize("name", ["lib.glsl", "it.vs"])
def test_a_fault_in_another_file_names_that_file(fault, load, glslang, name):
    beside = {"lib.glsl": "void f() {}", "it.vs": "void main() {}"}
    beside[name] = beside[name].replace("{}", "{\n\nnope++; }")
    text = '/*{}*/\n#include "lib.glsl"\nvoid main() { f(); }'
    shader = load(text, beside=beside)
    for problem in (fault(text), explain(glslang(shader), shader)):
        assert (problem.path.name, problem.line) == (name, 3)


@pytest.mark.parametrize(
    "log",
    [
        '0(7) : warning C7050: "x" is odd\n1(65545) : error C1503: undefined variable "vtUhalf"',
        '1(9) : error C1008: undefined variable "vtUhalf"',
        "ERROR: 1:65545: Use of undeclared identifier 'vtUhalf'",
        "ERROR: 1:65545: error(#143) Undeclared identifier: vtUhalf\nERROR: error(#273) 1 errors",
        "ERROR: 0:65545: 'vtUhalf' : undeclared identifier",
    ],
)
def test_other_drivers_logs(load, log):
    problem = explain(log, load('#include "lib.glsl"' + MAIN, beside={"lib.glsl": ""}))
    assert (problem.path.name, problem.line) == ("lib.glsl", 9)
    assert "half" in problem.cause
    assert "vtU" not in problem.cause


def test_what_is_no_text_file_is_named(tmp_path):
    (tmp_path / "wide.fs").write_text(MAIN, encoding="utf-16")
    (tmp_path / "huge.fs").write_bytes(b" " * (5 << 20))
    for name, cause in (
        ("wide.fs", "UTF-8"),
        ("huge.fs", "4 MB"),
        ("no.fs", "cannot read"),
        ("", "not a file"),
    ):
        with pytest.raises(Problem, match=cause):
            load_shader(tmp_path / name)


PIECES = st.sampled_from(
    [
        *"(){}[];,.=#\n",
        *words("uint struct out uniform inputImage IMG_SIZE return for main iChannel0"),
    ]
)
EFFECT = isf(
    "vec2 p = isf_FragNormCoord; gl_FragColor = IMG_NORM_PIXEL(inputImage, p.xy);", "inputImage"
)
TOY = "uniform int n; void mainImage(out vec4 o, vec2 p) { o = texture(iChannel0, vec2(p[0], 1)); }"


@settings(max_examples=600)
@given(st.sampled_from([*KINDS.values(), *[EFFECT, TOY] * 15]), st.data())
def test_a_half_typed_file_loads_or_gives_a_problem(text, data):
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(text)))
        end = start + data.draw(st.integers(0, 6))
        text = f"{text[:start]} {data.draw(PIECES | st.just(''))} {text[end:]}"
    with contextlib.suppress(Problem):
        assert load_text(text, Path("it.fs")).passes


VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from(["", "a", "$a", "1"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.just("a"), inner),
    max_leaves=5,
)
KEYS = ["MIN", "MAX", "DEFAULT", "VALUES", "LABELS", "PHASE", "PERIOD", "TARGET", "WIDTH", "PATH"]
TYPES = st.sampled_from(["float", "long", "color", "point2D", "bool", "audio", "cube"])


@settings(max_examples=300)
@given(
    TYPES,
    st.dictionaries(st.sampled_from(KEYS), VALUES),
    st.sampled_from(["INPUTS", "PASSES", "IMPORTED"]),
)
def test_any_header_gives_usable_parameters_or_a_problem(type, keys, section):
    text = isf("", **{section: [{"NAME": "a", "TYPE": type, **keys}]})
    try:
        params = load_text(text, Path("it.fs")).params
    except Problem:
        return
    assert all(each.coerce(each.default) == each.default for each in params.values())
