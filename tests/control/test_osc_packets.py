import fnmatch
import itertools
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pythonosc.osc_message import OscMessage

from tests.rig.osc import bundle, message, padded
from vitrail.control.osc.packet import Malformed, encode, parse
from vitrail.control.osc.pattern import matches


def test_the_examples_of_the_specification():
    first = b"/oscillator/4/frequency\0,f\0\0\x43\xdc\0\0"
    second = b"/foo\0\0\0\0,iisff\0\0" + bytes.fromhex(
        "000003e8 ffffffff 68656c6c6f000000 3f9df3b6 40b5b22d"
    )
    assert parse(first)[0][:2] == ("/oscillator/4/frequency", [440.0])
    assert parse(second)[0].args == pytest.approx([1000, -1, "hello", 1.234, 5.678])
    assert encode("/foo", [1000, -1, "hello", 1.234, 5.678]) == second


def test_arguments_after_rare_tags_keep_their_place():
    data = padded("/a") + padded(",ScI[fN]i") + padded("name") + b"\0\0\0x"
    assert parse(data + struct.pack(">fi", 0.5, 7))[0].args == ["name", "x", 0.5, 7]


def test_an_old_sender_may_leave_the_tags_out():
    assert parse(padded("/cue/go"))[0][:2] == ("/cue/go", [])


def test_an_inner_bundle_is_never_earlier_than_the_outer():
    inner = bundle(message("/a"), at=1000), bundle(message("/b"), at=3000)
    assert [each.due for each in parse(bundle(*inner, at=2000))] == [2000, 3000]


def nested(depth):
    return bundle(nested(depth - 1)) if depth else message("/a")


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"/no-end",
        b"GET / HTTP/1.1\0\0",
        b"#bundle\0",
        bundle() + struct.pack(">i", -4),
        bundle() + struct.pack(">i", 0),
        bundle() + struct.pack(">i", 400) + message("/a"),
        bundle(message("/good"), b"junk"),
        nested(17),
        message("/a", "f", 1)[:-4],
        message("/a", "f", 1)[:-1],
        message("/a", "r", 1)[:-1],
        message("/a", "s", b"\xff\xfe"),
        message("/a", "s", "x" * 20_000),
        message("/a", "T" * 300),
        message("/" + "a" * 600),
        padded("/a") + padded(",b") + struct.pack(">i", -8),
        padded("/a") + padded(",?"),
        padded("/a") + b",fff",
    ],
    ids=lambda data: repr(data[:24]),
)
def test_a_malformed_packet_is_refused_whole(data):
    with pytest.raises(Malformed):
        parse(data)


@given(
    st.lists(
        st.floats(width=32, min_value=-(2.0**100), max_value=2.0**100)
        | st.integers(-(2**31), 2**31 - 1)
        | st.booleans()
        | st.text(st.characters(codec="utf-8", min_codepoint=1), max_size=9),
        max_size=8,
    )
)
def test_what_is_written_reads_back_here_and_in_python_osc(args):
    data = encode("/é/x", args)
    assert parse(data)[0].args == OscMessage(data).params == args


@pytest.mark.parametrize(
    ("pattern", "name", "expected"),
    [
        ("{opacity,speed}", "speed", True),
        ("{opacity,speed}", "spee", False),
        ("{a,ab}c", "abc", True),
        ("x{,y}", "x", True),
        ("[1-3]", "2", True),
        ("[!1-3]", "2", False),
        ("[1-3]", "12", False),
        ("[a-]", "-", True),
        ("[a!]", "!", True),
        ("a.c*", "abc", False),
        ("[1", "1", False),
        ("*" * 200 + "b", "a" * 30, False),
        ("*a" * 20 + "b", "a" * 60, False),
        ("{a,aa}" * 40 + "b", "a" * 60, False),
    ],
)
def test_patterns_as_the_specification_gives_them(pattern, name, expected):
    assert matches(pattern, name) is expected


@given(st.lists(st.sampled_from(["a", "b", "?", "*", "[ab]", "[!a]", "[b-c]"]), max_size=5))
def test_patterns_agree_with_the_shell(tokens):
    pattern = "".join(tokens)
    for length in range(4):
        for name in map("".join, itertools.product("abc", repeat=length)):
            assert matches(pattern, name) == fnmatch.fnmatchcase(name, pattern)
