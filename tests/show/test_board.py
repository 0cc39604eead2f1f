import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.show.small import FILES, TWO_LAYERS, board_of
from vitrail.problem import Problem
from vitrail.show.model import Changes, Show


@pytest.fixture
def board(tmp_path):
    return board_of(tmp_path, TWO_LAYERS)


@pytest.mark.parametrize(
    ("address", "sent", "read_at", "expected"),
    [
        ("/layer/1/opacity", 7, None, 1.0),
        ("/layer/1/opacity", -1, None, 0.0),
        ("/layer/1/opacity", "0.25", None, 0.25),
        ("/LAYER/1/Blend", "Color-Dodge", None, "color-dodge"),
        ("/layer/bass/opacity", 0.5, "/layer/1/opacity", 0.5),
        ("/layer/selected/opacity", 0.5, "/layer/1/opacity", 0.5),
        ("/layer/1/knob/1", 0.75, "/layer/1/param/size", 8.0),
        ("/layer/1/param/size/normalized", 0.25, "/layer/1/param/size", 4.0),
        ("/layer/1/param/tint", "#ff000080", None, (1, 0, 0, 128 / 255)),
        ("/layer/1/param/tint/g", 0.25, "/layer/1/param/tint", (1, 0.25, 1, 1)),
        ("/layer/1/param/shape", 30, None, "star"),
        ("/layer/1/param/shape/normalized", 1, "/layer/1/param/shape", "star"),
        ("/layer/1/fx/glow-2/knob/1", 1, "/layer/1/fx/2/param/amount", 4.0),
        ("/layer/1/scene", 2, None, "waves"),
        ("/layer/1/scene", "WAVES", None, "waves"),
        ("/pointer", [2, 0.25], None, (1.0, 0.25)),
        ("/master/blackout", 1.0, None, True),
    ],
)
def test_values_are_converted_and_clamped(board, address, sent, read_at, expected):
    board.set(address, sent)
    assert board.get(read_at or address) == expected


@pytest.mark.parametrize(
    ("address", "sent", "words"),
    [
        ("/layer/1/opacty", 1, 'Did you mean "/layer/1/opacity"?'),
        ("/layer/1/param/sise", 1, 'Did you mean "/layer/1/param/size"?'),
        ("/mastr/brightness", 1, 'Did you mean "/master/brightness"?'),
        ("/layer/9/opacity", 1, "The show has 2 layers"),
        ("/layer/1/opacity", math.nan, "finite number"),
        ("/layer/1/opacity", "loud", 'not "loud"'),
        ("/layer/1/opacity", None, "not nothing"),
        ("/pointer", 0.5, "expected 2 numbers"),
        ("/layer/1/blend", "scren", 'Did you mean "screen"?'),
        ("/layer/1/scene", "wavs", 'Did you mean "waves"?'),
        ("/layer/1/scene", "glow", "is an effect, not a scene"),
        ("/layer/1/scene", 9, "no number 9"),
        ("/layer/1/slot/1/state", "playing", "read-only"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(board, address, sent, words):
    board.take_changes()
    with pytest.raises(Problem) as refusal:
        board.set(address, sent)
    assert words in str(refusal.value)
    assert board.take_changes() == Changes({}, {}, {})


@pytest.mark.parametrize(
    "address", ["/layer/1/scene", "/layer/add", "/layer/1/load", "/layer/1/mask"]
)
def test_an_address_never_opens_a_path(board, tmp_path, tmp_path_factory, address):
    outside = tmp_path_factory.mktemp("outside") / "secret.fs"
    outside.write_text(FILES["waves.fs"])
    for name in (outside, f"../{outside.parent.name}/secret.fs", tmp_path / "waves.fs", "waves.fs"):
        with pytest.raises(Problem, match="in the library"):
            board.set(address, str(name))


def test_a_scene_comes_back_with_its_settings(board):
    board.set("/layer/1/param/size", 9)
    board.set("/layer/1/next")
    assert (board.get("/layer/1/scene"), board.get("/layer/1/param/size")) == ("waves", 1)
    board.set("/layer/1/previous")
    assert (board.get("/layer/1/scene"), board.get("/layer/1/param/size")) == ("dots", 9)


def test_values_follow_a_layer_and_addresses_follow_its_place(board):
    board.set("/layer/1/opacity", 0.3)
    board.set("/layer/1/move", 2)
    assert (board.get("/layer/1/opacity"), board.get("/layer/2/opacity")) == (1, 0.3)
    assert board.get("/layer/bass/opacity") == 0.3


def test_a_launch_waits_for_its_shader_and_is_dropped_if_that_fails(board):
    board.is_ready = lambda path: False
    board.set("/layer/1/scene", "waves")
    assert [board.get(f"/layer/1/slot/{n}/state") for n in (1, 2)] == ["playing", "queued"]

    def refuse(path):
        raise Problem("no.")

    board.is_ready = refuse
    board.tick()
    assert board.get("/layer/1/scene") == "dots"


def test_only_a_change_of_structure_sends_the_whole_show(board):
    board.take_changes()
    board.set("/layer/1/opacity", 0.1)
    board.set("/layer/1/opacity", 0.2)
    assert board.take_changes().values == {"/layer/bass/opacity": 0.2}
    board.set("/master/fx/add", "glow")
    assert isinstance(board.take_changes(), Show)


ANYTHING = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=8)
    | st.binary(max_size=3)
    | st.sampled_from(
        ["dots", "waves", "glow", "wipe", "/layer/1", "lfo", "/layer/1/opacity", "#fff"]
    ),
    lambda each: st.lists(each, max_size=4),
    max_leaves=4,
)


@given(
    st.lists(
        st.tuples(st.integers(0, 10_000), st.sampled_from(["", "", "/normalized", "/x"]), ANYTHING),
        max_size=25,
    )
)
def test_any_message_is_applied_or_refused_and_values_stay_in_range(tmp_path_factory, messages):
    board = board_of(tmp_path_factory.mktemp("show"), TWO_LAYERS)
    for pick, view, value in messages:
        addresses = [address for address, _ in board.tree.items()]
        try:
            board.set(addresses[pick % len(addresses)] + view, value)
        except Problem:
            continue
        board.time[0] += 0.3
        board.tick()
        board.take_changes()
    for address, control in board.tree.items():
        if control.readable and control.param.kind != "text":
            value = board.get(address)
            assert control.param.coerce(value) == pytest.approx(value), address
