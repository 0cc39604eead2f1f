from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vitrail.glsl import sizes
from vitrail.glsl.preprocess import MAX_INCLUDE_DEPTH, Preprocessor
from vitrail.glsl.sources import Sources
from vitrail.glsl.tokens import words
from vitrail.problem import Problem

MAIN = "\nvoid main() { gl_FragColor = vec4(vec3(f()), 1); }"


def expanded(text):
    reader = Preprocessor(Sources([Path("it.fs")]))
    reader.feed(text, 0)
    return reader.tokens


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#define f(a) a+1\n#define g (a)\nf(f(2)) g f", "2+1+1 (a) f"),
        ("#define x x+y\n#define y x\nx", "x+x"),
        ("#define f(a,b) b a\nf((1,2),\n3)", "3 (1,2)"),
        ("#define join(a,b) a##b\n#define x1 7\njoin(x,1) join(,y)", "7 y"),
        ("#define g f\n#define f(a) [a]\ng(1)", "[1]"),
        # The example that the C standard gives for rescanning.
        ("#define x 2\n#define f(a) f(x*(a))\n#define z z[0]\nf(f(z))", "f(2*(f(2*(z[0]))))"),
        (
            "#define A\n#undef A\n#ifdef A\n1\n#elif !defined(A) && 7/2 == 3\n2\n#else\n3\n#endif",
            "2",
        ),
        ("#if 0\n#if what ever\n#error no\n#else\n1\n#endif\nit's\n#endif\n2", "2"),
        ("#if UNKNOWN\n1\n#else\n2\n#endif", "2"),
        ("#define A 1 /* a\nb */ +2\nA // c\n__LINE__", "1+2 4"),
    ],
)
def test_macros_and_conditions_work_as_in_c(text, expected):
    assert expanded(text) == words(expected)


def test_includes_are_read_once_from_beside_the_includer_and_the_bundle(load, colour):
    beside = {
        "lib/A.glsl": '#include "b.glsl"\nfloat f() { return b; }\nfloat unused() { return 1.; }',
        "lib/b.glsl": "const float b = .4;",
    }
    text = '#include "lib\\a.glsl"\n#include "lib/b.glsl"\n#include "hash.glsl"' + MAIN
    shader = load(text, beside=beside)
    assert colour(shader) == (0.4, 0.4, 0.4)
    assert [each.name.lower() for each in shader.files][:4] == [
        "it.fs",
        "a.glsl",
        "b.glsl",
        "hash.glsl",
    ]
    assert "unused" not in shader.passes[0].fragment


def test_circles_and_depths_of_includes_are_refused(fault):
    problem = fault('#include "a.glsl"', beside={"a.glsl": '\n#include "it.fs"'})
    assert (problem.path.name, problem.line) == ("a.glsl", 2)
    assert "including itself" in problem.cause
    chain = {f"{n}.glsl": f'#include "{n + 1}.glsl"' for n in range(MAX_INCLUDE_DEPTH + 2)}
    assert "nested" in fault('#include "0.glsl"', beside=chain).cause


def test_macros_that_explode_are_refused(fault):
    doubling = "".join(f"#define M{n} M{n + 1} M{n + 1}\n" for n in range(60))
    problem = fault(doubling + "M0")
    assert "macros expand" in problem.cause
    assert problem.line == 61


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("$WIDTH/4", 25),
        ("floor($HEIGHT * $W / 2.0)", 12),
        ("max($WIDTH*0.02, 3)", 3),
        ("$WIDTH/3", 33),
        ("0", 1),
        ("1/0", 1),
        ("sqrt(-1)", 1),
        ("$W > 0.2 ? 8 : 4", 8),
    ],
)
def test_sizes(expression, expected):
    assert sizes.evaluate(expression, {"WIDTH": 100, "HEIGHT": 50, "W": 0.5}) == expected


@pytest.mark.parametrize("text", ["", "1 +", "(1", "__import__('os')", "1 2", "(" * 5000])
def test_what_is_no_size_is_refused(text):
    with pytest.raises(Problem):
        sizes.names(text)


SUMS = st.recursive(
    st.integers(1, 9).map(str) | st.just("W"),
    lambda inner: (
        st.tuples(inner, st.sampled_from("+-*"), inner).map(" ".join)
        | inner.map("({})".format)
        | st.tuples(inner, inner).map("min({0[0]}, {0[1]})".format)
    ),
    max_leaves=8,
)


@given(SUMS)
def test_sizes_agree_with_python(text):
    assert sizes.evaluate(text.replace("W", "$W"), {"W": 7}) == max(eval(text, {"W": 7}), 1)
