import pytest
from pytest import approx

from tests.show.stopwatch import board_for, wait
from vitrail.show import tempo

SHOW = """
version = 1
[[layer]]
scenes = ["a", "b", "c", "d"]
[[layer]]
scenes = ["a", "b"]
[[cue]]
name = "drop"
fade_beats = 2
[[cue.layer]]
scene = "d"
"""


@pytest.fixture
def board(tmp_path):
    board, _ = board_for(tmp_path, SHOW)
    board.set("/tempo/quantize", "bar")
    wait(board, 0.7)
    return board


def launch(board, layer=0):
    return board.show.layers[layer].launches[-1]


@pytest.mark.parametrize(("span", "due"), [("off", 0.7), ("beat", 1), ("bar", 2), ("phrase", 16)])
def test_a_launch_starts_exactly_on_its_boundary(board, span, due):
    board.set("/tempo/quantize", span)
    board.set("/layer/1/scene", "b")
    wait(board, due - 0.02)
    assert launch(board).scene.name == ("b" if span == "off" else "a")
    wait(board, due + 0.02)
    assert (launch(board).scene.name, launch(board).start) == ("b", approx(due))


def test_the_stage_is_told_ahead_of_the_boundary(board):
    board.set("/tempo/offset", 0.1)
    board.set("/layer/1/scene", "b")
    wait(board, 1.87, lead_s=0.05)
    assert launch(board).start == approx(1.9)


def test_a_press_just_after_the_bar_is_not_held_for_another(board):
    wait(board, 2.04)
    board.set("/layer/1/scene", "b")
    assert launch(board).scene.name == "b"


def test_each_layer_keeps_its_latest_wish(board):
    for address, name in (
        ("/layer/1/scene", "b"),
        ("/layer/2/scene", "b"),
        ("/layer/1/scene", "c"),
    ):
        board.set(address, name)
    wait(board, 2.1)
    assert [each.scene.name for each in board.show.layers[0].launches] == ["a", "c"]
    assert launch(board, 1).scene.name == "b"


def test_a_cue_waits_and_fades_in_beats(board):
    board.set("/tempo/bpm", 60)
    board.set("/cue/drop/go")
    assert board.get("/cue/drop/state") == "queued"
    wait(board, 3.4)
    assert board.get("/cue/drop/state") == "playing"
    assert (launch(board).start, launch(board).seconds) == (approx(0.7 + 2.6), 2)


def test_a_waiting_launch_follows_the_tempo_while_it_slews(board):
    board.set("/layer/1/scene", "b")
    board.set("/tempo/bpm", 150)
    wait(board, 1.6)
    board.set("/tempo/nudge", -0.1)
    wait(board, 2.5)
    assert launch(board).start == approx(0.7 + 2.6 * 0.4 + 0.1)
    assert tempo.beat_at(board.show, launch(board).start) == approx(4)


def test_a_phrase_counts_from_the_downbeat_given(board):
    board.set("/tempo/quantize", "phrase")
    wait(board, 6)
    board.set("/tempo/downbeat")
    wait(board, 7)
    board.set("/layer/1/scene", "b")
    wait(board, 22.1)
    assert launch(board).start == approx(22)


def test_turning_quantize_off_lets_a_waiting_launch_go(board):
    board.set("/layer/1/scene", "b")
    board.set("/tempo/quantize", "off")
    board.tick()
    assert (launch(board).scene.name, launch(board).start) == ("b", 0.7)


def test_panic_drops_what_waits(board):
    board.set("/layer/1/scene", "b")
    board.set("/master/panic")
    wait(board, 3)
    assert launch(board).scene.name == "d"
