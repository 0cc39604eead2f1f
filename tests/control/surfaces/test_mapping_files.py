"""Reading, checking, finding and reloading mapping files; and keys."""

import contextlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.rig.midi import board_in
from vitrail.control.mapping import check_mapping, dead_ends
from vitrail.control.mapping.lights import lights
from vitrail.control.mapping.model import KINDS
from vitrail.control.mapping.player import Player
from vitrail.control.mapping.reading import read_mapping
from vitrail.control.mapping.shelf import Shelf, own_folder
from vitrail.problem import Problem

KEY = 'version = 1\n\n[[control]]\nkey = "{}"\nto = "{}"\n'
TO = 'to = "/layer/1/opacity"'


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    return board_in(tmp_path_factory.mktemp("show"))


def read(*lines):
    return read_mapping("\n".join(["version = 1", "[[control]]", *lines]), Path("m.toml"))


@pytest.mark.parametrize(
    ("lines", "line", "said"),
    [
        (["cc = 0", 'to = "/layer/1/opactiy"'], 4, 'Did you mean "/layer/1/opacity"?'),
        (["cc = 0", 'to = "/layer/9/opactiy"'], 4, 'Did you mean "/layer/9/opacity"?'),
        (["cc = 0", 'to = "/layr/1/opacity"'], 4, 'Did you mean "/layer/1/opacity"?'),
        (["cc = 0", 'to = "/layer/selected/knop/1"'], 4, '"/layer/selected/knob/1"?'),
        (["cc = 0", 'to = "/master/fx/bloom/mixx"'], 4, '"/master/fx/bloom/mix"?'),
        (["cc = 0", 'to = "/master/opacity"'], 4, "no address /master/opacity"),
        (["cc = 0", 'to = "master/freeze"'], 4, 'Did you mean "/master/freeze"?'),
        (["cc = 0", 'to = "/cue/current"'], 4, "read-only"),
        (["cc = 0", 'to = "/pointer"'], 4, "/pointer/x"),
        (["cc = 0", 'to = "/layer/{i}/opacity"'], 4, "only {n}"),
        (["cc = 0", 'too = "/master/freeze"'], 4, 'Did you mean "to"?'),
        (["cc = 0", "chanel = 1", TO], 4, 'Did you mean "channel"?'),
        (["nte = 0", TO], 3, 'Did you mean "note"?'),
        (["cc = 0", "channel = 0", TO], 4, "from 1 to 16"),
        (["cc = 128", TO], 3, "from 0 to 127"),
        (['cc = "0..7"', TO], 3, '"0-7"'),
        (["cc = 0", "note = 1", TO], 3, "exactly one"),
        (["cc = 0", 'mode = "togle"', TO], 4, 'Did you mean "toggle"?'),
        (["cc = 0", 'mode = "relative"', TO], 4, "sign-bit"),
        (["cc = 0", "range = [0, nan]", TO], 4, "finite"),
        (["cc = 0", 'curve = "log"', TO], 4, "above zero"),
        (["cc = 0", 'value = "scren"', 'to = "/layer/1/blend"'], 4, 'Did you mean "screen"?'),
        (["cc = 0", "light = { on = 200 }", TO], 4, "0 to 127"),
        (['key = "spcae"', TO], 3, 'Did you mean "space"?'),
        (["cc = 0", 'to = "/layer/0/opacity"'], 4, "Counting starts at 1"),
        (["cc = 0", 'to = "/layer/1/knob/0"'], 4, "Counting starts at 1"),
        (["cc = 0", TO, 'device = "Korg"'], 5, "above the first [[control]]"),
        (["cc = 0", "argument = 2", TO], 4, "only an `osc`"),
        (['osc = "/1/fader*"', TO], 3, "/fader{1-8}"),
        (['key = "Ctrl-S"', TO], 3, '"ctrl+s"'),
        (['key = "F"', TO], 3, "belongs to the window"),
        (['osc = "/a/{1-9999}/{1-9999}"', TO], 3, "at most 1024"),
    ],
)
def test_a_mistake_names_its_line_and_a_mend(board, lines, line, said):
    with pytest.raises(Problem) as caught:
        check_mapping(read(*lines), board)
    assert caught.value.line == line and said in caught.value.cause


@pytest.mark.parametrize(
    ("address", "verdicts"),
    [
        ("/Layer/Selected/Opacity/", []),
        ("/layer/1/fx/1/mix", []),
        ("/layer/9/opacity", ["absent"]),
        ("/layer/1/knob/7", ["absent"]),
        ("/layer/1/slot/9", ["absent"]),
        ("/cue/40/go", ["absent"]),
        ("/master/fx/4/knob/9", ["absent"]),
        ("/master/fx/vignete/mix", ["unknown"]),
        ("/layer/drums/mute", ["unknown"]),
        ("/layer/1/param/sizes", ["unknown"]),
        ("/mod/wobble/depth", ["unknown"]),
        ("/macro/drop/value", ["unknown"]),
    ],
)
def test_what_this_show_lacks_is_no_mistake(board, address, verdicts):
    ends = dead_ends(read("cc = 0", f'to = "{address}"'), board)
    assert [end.verdict for end in ends] == verdicts


@pytest.mark.parametrize("line", ["range = [0, 100]", "value = 50"])
def test_percentages_are_pointed_out(board, line):
    (end,) = dead_ends(read("cc = 0", line, TO), board)
    assert end.problem.line == 4 and "only from 0 to 1" in end.cause


@pytest.mark.parametrize("message", ["B0 7F", "C0 01 02", "F0 7E", "7F 00"])
def test_a_greeting_is_one_whole_message(message):
    assert read_mapping('hello = ["c0 01"]', Path("m.toml")).hello == (b"\xc0\x01",)
    with pytest.raises(Problem, match="not one MIDI message"):
        read_mapping(f'hello = ["{message}"]', Path("m.toml"))


@pytest.mark.parametrize(("typed", "key"), [("e\u0301", "\xe9"), ("\uff22", "b")])
def test_a_key_may_be_typed_in_any_form(typed, key):
    assert read(f'key = "{typed}"', TO).bindings[0].number == key


_OPTIONS = [
    *('mode = "toggle"', 'mode = "hold"', 'mode = "absolute"', 'mode = "trigger"'),
    *("value = 2", 'value = "{n}"', "value = [1, 0]", "value = nan", "off = 0", 'off = "x"'),
    *("step = -3", "step = 1e308", "wrap = true", "velocity = true", "invert = true"),
    *("range = [5, -1e9]", "range = [1, 2]", 'curve = "log"', "curve = 20", "travel = [9, 3]"),
    *('encoding = "offset"', "argument = 2", 'takeover = "scale"', "feedback = true"),
    'light = { shows = "/layer/1/name" }',
]
_ADDRESSES = ["shift", "bank", "/pointer", "/tempo/beats_per_bar", "/layer/select"] + [
    f"/layer/1/{tail}" for tail in ("opacity", "scene", "blend", "mute", "next", "mask", "knob/1")
]
_SENT = st.lists(st.integers(0, 127) | st.floats() | st.sampled_from(["a", None, True]), max_size=3)


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["cc = 1", "note = 1", 'osc = "/x"']),
            st.sampled_from(_ADDRESSES),
            st.lists(st.sampled_from(_OPTIONS), max_size=3, unique_by=lambda x: x.split()[0]),
        ),
        min_size=4,
        max_size=4,
    ),
    st.lists(st.tuples(st.integers(0, 127), _SENT), min_size=1, max_size=6),
)
def test_any_mapping_is_refused_or_plays_any_message(board, controls, messages):
    for source, to, options in controls:
        player = Player(board, "box", KINDS)
        with contextlib.suppress(Problem):
            player.use([read(source, f'to = "{to}"', *options)])
        for kind, number in player.inputs:
            for byte, arguments in messages:
                sent = arguments if kind == "osc" else [byte]
                assert str(player.take((kind, number, int(kind != "osc")), sent))
                assert all(shown.value == shown.value for shown in lights(player))
                assert all(0 <= position <= 1 for _, _, position in player.waiting())
        player.release()


def test_a_file_as_windows_saves_it(open_desk):
    desk = open_desk("\ufeff" + KEY.format("Shift + X", "/Master/Freeze").replace("\n", "\r\n"))
    desk.press("shift+x")
    assert desk.get("/master/freeze")


def test_an_unknown_name_is_refused_with_the_nearest(open_desk):
    with pytest.raises(Problem, match='Did you mean "nanokontrol2"'):
        open_desk(names=("nanocontrol2",))


def test_a_bad_edit_keeps_the_last_good_mapping(open_desk, caplog):
    desk = open_desk(KEY.format("b", "/master/freeze"))
    assert desk.surfaces.files() == [desk.file]
    assert "b: /master/freeze" in "\n".join(desk.surfaces.key_help())
    for edit in (KEY.format("b", "/master/freze"), "[[control"):
        desk.file.write_text(edit)
        desk.surfaces.reload()
        desk.surfaces.reload()
    desk.press("b")
    assert desk.get("/master/freeze") and not desk.get("/master/blackout")
    assert len(caplog.messages) == 2 and "mine.toml:5" in caplog.messages[0]
    desk.file.write_text(KEY.format("n", "/layer/1/mute"))
    desk.surfaces.reload()
    desk.press("b", "n")
    assert desk.get("/master/blackout") and desk.get("/layer/1/mute")


def test_which_mappings_a_port_gets(board, tmp_path):
    own_folder().mkdir(parents=True)
    for name, head in {
        "any": "",
        "mix": 'device = "midi-mix"',
        "extra": 'device = "nanokontrol"\noverlay = true',
        "broken": "device = ",
    }.items():
        (own_folder() / f"{name}.toml").write_text(f"{head}\n[[control]]\ncc = 0\n{TO}")
    shelf = Shelf(board, [], tmp_path)
    for port, names in {
        "nanoKONTROL2 SLIDER/KNOB": ["extra", "any", "nanokontrol2"],
        "MIDI Mix": ["any", "mix"],
        "MIDIIN2 (APC mini mk2)": ["any"],
        "Launch Control XL HUI": ["any"],
        "Launch Control XL MIDI 1": ["any", "launch-control-xl"],
    }.items():
        assert [mapping.name for mapping in shelf.for_port(port)] == names


def test_a_held_key_goes_on_and_a_modifier_may_be_let_go_first(open_desk):
    desk = open_desk(KEY.format("shift+x", "/master/freeze") + 'mode = "hold"')
    desk.surfaces.key("shift+x", True)
    assert desk.get("/master/freeze")
    desk.surfaces.key("x", False)
    assert not desk.get("/master/freeze")
    desk.loop.call_soon(desk.surfaces.key, "right", True)
    desk.until(lambda: desk.get("/master/crossfader") >= 0.15)
    desk.surfaces.key("right", False)
    stopped = desk.get("/master/crossfader")
    desk.wait(0.1)
    assert desk.get("/master/crossfader") == stopped


def test_keys_are_let_go_when_their_window_dies(open_desk):
    desk = open_desk(KEY.format("shift+x", "/master/freeze") + 'mode = "hold"')
    desk.surfaces.key("shift+x", True)
    assert desk.get("/master/freeze")
    desk.surfaces.release_keys()
    assert not desk.get("/master/freeze")
