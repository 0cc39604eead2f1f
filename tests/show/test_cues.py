import pytest
from hypothesis import given, settings

from tests.live.desk import Desk, desk_of
from tests.show.playing import MOVES, play
from tests.show.small import TWO_LAYERS, board_of, settle, state


@pytest.fixture
def board(tmp_path):
    return board_of(tmp_path, TWO_LAYERS)


def look(board):
    """What decides the picture, by layer id, of the layers that show anything."""
    found = {}
    for address, value in state(board, ("/layer/", "/master/")).items():
        _, head, place, *tail = address.split("/")
        layer = board.tree.layer(place) if head == "layer" and tail else None
        if head == "master":
            found[address] = value
        elif layer and layer.scene and tail[0] not in ("slot", "name"):
            found["/".join([layer.key, *tail])] = value
    found["order"] = [layer.key for layer in board.show.layers if layer.scene]
    return found


@settings(max_examples=60)
@given(MOVES, MOVES)
def test_a_cue_gives_the_same_look_whatever_played_before(tmp_path_factory, before, after):
    board = board_of(tmp_path_factory.mktemp("show"), TWO_LAYERS)
    play(board, before)
    settle(board)
    board.set("/cue/store", "the drop")
    stored = look(board)
    play(board, after)
    board.set("/cue/the-drop/go")
    settle(board)
    assert look(board) == stored


@settings(max_examples=60)
@given(MOVES)
def test_undo_takes_back_everything_and_redo_brings_it_again(tmp_path_factory, moves):
    board = board_of(tmp_path_factory.mktemp("show"), TWO_LAYERS)
    start = look(board)
    play(board, moves)
    settle(board)
    end, steps = look(board), board.get("/show/undo_steps")
    for address, expected in (("/show/undo", start), ("/show/redo", end)):
        for _ in range(steps):
            board.set(address)
        settle(board)
        assert look(board) == expected


def test_a_morph_moves_knobs_and_effects_evenly(board):
    board.set("/cue/fade", 4)
    board.set("/cue/store", "bright")
    board.set("/layer/1/opacity", 0)
    board.set("/layer/1/param/size", 10)
    board.set("/layer/1/fx/glow-2/remove")
    board.set("/master/fx/add", "glow")
    board.set("/cue/bright/go")
    settle(board, 1)
    assert board.get("/layer/1/opacity") == pytest.approx(0.25)
    assert board.get("/layer/1/param/size") == pytest.approx(9)
    assert board.get("/layer/1/fx/glow-2/mix") == pytest.approx(0.125)
    assert board.get("/master/fx/glow/mix") == pytest.approx(0.75)
    settle(board, 4)
    assert not board.tree.lookup("/master/fx/glow/mix")


def test_a_cue_of_chosen_layers_and_a_lock_leave_the_others_alone(board):
    board.set("/cue/store", "all")
    board.set("/cue/store", "top: 2")
    for layer in (1, 2):
        board.set(f"/layer/{layer}/opacity", 0.2)
    board.set("/master/crossfader", 1)
    board.set("/cue/top/go")
    settle(board)
    addresses = ("/layer/1/opacity", "/layer/2/opacity", "/master/crossfader")
    assert [board.get(each) for each in addresses] == [0.2, 1, 1]
    board.set("/layer/1/lock", True)
    board.set("/cue/all/go")
    settle(board)
    assert [board.get(each) for each in addresses] == [0.2, 1, 0]


def test_cues_and_undo_never_touch_blackout_brightness_tempo_or_the_guard(board):
    board.set("/cue/store", "one")
    kept = {
        "/master/blackout": True,
        "/master/brightness": 0.3,
        "/tempo/bpm": 99.0,
        "/master/flash_guard": False,
    }
    for address, value in kept.items():
        board.set(address, value)
    for address in ("/cue/one/go", "/show/undo", "/show/undo", "/show/redo", "/master/panic"):
        board.set(address)
        assert {each: board.get(each) for each in kept} == kept


def test_numbers_stay_when_the_set_list_is_reordered(board):
    for name in ("intro", "verse", "drop"):
        board.set("/cue/store", name)
    board.set("/cue/drop/move", 1)
    board.set("/cue/verse/remove")
    board.set("/cue/recall", 3)
    assert board.get("/cue/current") == "drop"
    board.set("/cue/go")
    assert board.get("/cue/current") == "intro"
    board.set("/cue/3/go")
    assert board.get("/cue/current") == "drop"


def test_panic_cuts_to_the_safe_cue(board):
    board.set("/cue/store", "first")
    board.set("/layer/1/opacity", 0.4)
    board.set("/cue/store", "calm")
    board.set("/cue/safe", "calm")
    board.set("/layer/1/opacity", 1)
    board.set("/tempo/quantize", "phrase")
    board.set("/master/freeze", True)
    board.time[0] = 1.3
    board.set("/master/panic")
    assert (board.get("/layer/1/opacity"), board.get("/master/freeze")) == (0.4, False)


def test_a_cue_overtakes_a_slower_fade_to_its_own_scene(board):
    board.set("/cue/store", "calm")
    board.set("/layer/1/fade", 60)
    for scene in ("waves", "dots"):
        board.set("/layer/1/scene", scene)
        settle(board, 20)
    board.set("/master/panic")
    board.tick()
    assert [launch.scene.id for launch in board.show.layers[0].launches] == ["dots"]


def test_the_safe_cue_stays_safe_under_another_name(board):
    for name in ("first", "calm"):
        board.set("/cue/store", name)
    board.set("/cue/safe", "calm")
    board.set("/cue/calm/name", "still")
    board.set("/master/panic")
    assert board.get("/cue/current") == "still"


def test_a_cue_does_not_move_a_locked_layer_through_a_macro(board):
    board.set("/macro/add", "big /layer/1/param/size")
    board.set("/cue/store", "one")
    board.set("/macro/big/value", 1)
    board.set("/layer/1/lock", True)
    board.set("/cue/one/go")
    settle(board)
    assert board.get("/macro/big/value") == 1


def test_a_new_layer_inherits_nothing_from_a_removed_one(board):
    board.set("/layer/1/mask", "/layer/2")
    board.set("/mod/add", "lfo /layer/2/opacity")
    board.set("/layer/2/remove")
    board.set("/layer/add", "dots")
    assert (board.get("/layer/1/mask"), board.show.modulators[0].routes) == ("", [])
    for _ in range(2):
        board.set("/show/undo")
    assert board.get("/layer/1/mask") == "/layer/2"
    assert board.get("/mod/lfo/to/1/address") == "/layer/2/opacity"


def test_a_route_stays_with_its_layer_when_another_takes_its_name(board):
    board.set("/mod/add", "lfo /layer/bass/opacity")
    board.set("/layer/1/name", "old")
    board.set("/layer/2/name", "bass")
    (route,) = board.take_changes().modulators[0].routes
    assert route.targets[0].key == board.tree.find("/layer/1/opacity").key


WIRED = """\
[[layer]]
name = "back"
scene = "dots"
params = { size = { value = 4, min = 3, max = 5 } }
side = "b"
fade = 3
transition = { name = "wipe", params = { edge = 0.5 } }
opacity = 0.5
effects = ["glow"]
[[layer]]
scene = "waves"
effects = ["glow"]
[master]
crossfader = 0.75
transition = { name = "wipe", params = { edge = 0.25 } }
effects = [{ name = "glow", mix = 0.5, params = { amount = 2 } }]
[[modulator]]
to = [{ address = "/layer/back/opacity", depth = 0.25 }]
[[cue]]
"""
CUE_LAYER = 'layer = [{ name = "back", scene = "dots", params = { size = 3 } }]\n'
WIRING = {
    "/layer/1/side": "b",
    "/layer/1/fade": 3,
    "/layer/1/transition": "wipe",
    "/layer/1/transition/param/edge": 0.5,
    "/layer/1/knob/1": 0,
    "/layer/2/fx/glow/mix": 1,
    "/master/crossfader": 0.75,
    "/master/transition": "wipe",
    "/master/transition/param/edge": 0.25,
    "/master/fx/glow/mix": 0.5,
    "/master/fx/glow/param/amount": 2,
    "/mod/lfo/to/1/depth": 0.25,
}


def changed_by(folder, cue, address="/cue/go"):
    """The wiring that a cue changes, which is the same once the show has been saved."""
    desk, found = desk_of(folder, WIRED + cue), []
    for board in (desk.send("/show/save").reopened(), desk.board):
        board.set(address)
        now = {x: board.get(x) if board.tree.lookup(x) else None for x in WIRING}
        found.append({x: value for x, value in now.items() if value != WIRING[x]})
    assert found[0] == found[1]
    return found[0]


@pytest.mark.parametrize("start", ["", "partial = true\n", "number = 4\n", "exact = false\n"])
def test_a_hand_written_cue_leaves_the_wiring_that_it_does_not_name(tmp_path, start):
    assert changed_by(tmp_path, start + CUE_LAYER) == {}
    board = Desk(tmp_path / "show.toml").send("/cue/go").send("/show/save").reopened()
    assert {address: board.get(address) for address in WIRING} == WIRING
    # What the layer shows is as the cue has it, whatever played before.
    assert (board.get("/layer/1/opacity"), board.show.layers[0].effects) == (1, [])


@pytest.mark.parametrize("start", ["", "partial = true\n"])
@pytest.mark.parametrize(
    ("said", "changes"),
    [
        ("master = { crossfader = 0 }", {"crossfader": 0}),
        ("master = { effects = [] }", {"fx/glow/mix": None, "fx/glow/param/amount": None}),
        (
            "master.transition = 'dissolve'",
            {"transition": "dissolve", "transition/param/edge": None},
        ),
    ],
)
def test_it_sets_the_wiring_that_it_names_even_to_a_default(tmp_path, start, said, changes):
    expected = {f"/master/{tail}": value for tail, value in changes.items()}
    assert changed_by(tmp_path, start + CUE_LAYER + said) == expected


def test_a_cue_that_names_no_modulators_silences_them(tmp_path):
    assert changed_by(tmp_path, CUE_LAYER + "modulator = []") == {"/mod/lfo/to/1/depth": 0}


def test_an_exact_cue_decides_everything(tmp_path):
    assert changed_by(tmp_path, "exact = true\n" + CUE_LAYER).keys() == WIRING.keys()


@pytest.mark.parametrize(("removed", "then"), [("a", "b"), ("b", "c"), ("c", "a")])
def test_go_keeps_its_place_when_the_current_cue_is_removed(board, removed, then):
    for name in "abc":
        board.set("/cue/store", name)
    for action in (f"{removed}/go", f"{removed}/remove", "go"):
        board.set(f"/cue/{action}")
    assert board.get("/cue/current") == then


def test_a_hand_written_cue_that_is_updated_becomes_exact(tmp_path):
    desk = desk_of(tmp_path, WIRED + CUE_LAYER)
    desk.send("/master/transition", "dissolve").send("/cue/1/update")
    board = desk.send("/master/transition", "wipe").send("/show/save").reopened()
    board.set("/cue/go")
    assert board.get("/master/transition") == "dissolve"


def test_panic_leaves_nothing_over_a_hand_written_cue(tmp_path):
    assert changed_by(tmp_path, CUE_LAYER, "/master/panic") == {
        "/master/crossfader": 1,  # its one layer stays on B
        "/master/fx/glow/mix": None,
        "/master/fx/glow/param/amount": None,
        "/mod/lfo/to/1/depth": 0,
    }
