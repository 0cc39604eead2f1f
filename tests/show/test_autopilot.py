from itertools import pairwise

import pytest
from pytest import approx

from tests.show.stopwatch import board_for, run, wait

SHOW = """
version = 1
[autopilot]
on = true
every = 2
[[layer]]
scenes = ["a", "b", "c", "d"]
[[layer]]
scenes = ["a", "b"]
lock = true
[[cue]]
[[cue.layer]]
scene = "d"
[[cue]]
[[cue.layer]]
scene = "b"
[[cue]]
[[cue.layer]]
scene = "c"
"""


@pytest.fixture
def board(tmp_path):
    board, _ = board_for(tmp_path, SHOW)
    board.tick()
    return board


def steps(board, until):
    """The start and the scene of each launch on the first layer."""
    launches = board.show.layers[0].launches[-1:]
    for _ in run(board, until):
        if (last := board.show.layers[0].launches[-1]) is not launches[-1]:
            launches.append(last)
    return [(round(each.start, 6), each.scene.name) for each in launches[1:]]


def test_it_plays_the_list_in_order_and_leaves_a_locked_layer(board):
    assert steps(board, 21) == [(4, "b"), (8, "c"), (12, "d"), (16, "a"), (20, "b")]
    assert board.get("/layer/2/scene") == "a"


def test_it_counts_seconds_whatever_the_tempo(board):
    board.set("/autopilot/unit", "seconds")
    board.set("/tempo/bpm", 77)
    board.tick()
    assert steps(board, 5) == [(2, "b"), (4, "c")]


def test_it_plays_cues_and_says_what_to_warm(board):
    board.set("/autopilot/plays", "cues")
    assert [unit.name for unit in board.autopilot.upcoming()] == ["d"]
    assert steps(board, 17) == [(4, "d"), (8, "b"), (12, "c"), (16, "d")]


@pytest.mark.parametrize(("plays", "names"), [("scenes", "abcd"), ("cues", "bcd")])
def test_a_shuffle_is_fair_never_repeats_and_is_known_ahead(board, plays, names):
    board.set("/autopilot/plays", plays)
    board.set("/autopilot/shuffle", True)
    played = []
    for count in range(1, 25):
        expected = board.autopilot.upcoming()[0].name
        wait(board, 4 * count)
        played.append(board.get("/layer/1/scene"))
        assert played[-1] == expected
    assert all(a != b for a, b in pairwise(played))
    assert len(set(pairwise(played))) > len(names)
    assert all(set(played[n : n + 3 * len(names)]) == set(names) for n in range(12))


def test_it_skips_a_broken_scene(tmp_path):
    (tmp_path / "bad.fs").write_text("/*{ not json }*/ void main() {")
    board, _ = board_for(tmp_path, SHOW.replace('"a", "b", "c"', '"a", "bad", "c"'))
    assert steps(board, 5) == [(4, "c")]


@pytest.mark.parametrize(("address", "value"), [("/layer/1/scene", "d"), ("/cue/go", None)])
def test_a_launch_by_hand_stops_it(board, address, value):
    board.set(address, value)
    assert steps(board, 20) == []
    assert board.get("/autopilot/on") is False
    board.set("/autopilot/on", True)
    assert steps(board, 25) == [(24, "a")]


def test_it_resumes_only_when_every_knob_has_been_idle(board):
    board.set("/autopilot/resume", 10)
    board.set("/layer/1/scene", "c")
    wait(board, 8.5)
    board.set("/layer/1/opacity", 0.5)
    wait(board, 18)
    assert (board.get("/autopilot/on"), board.get("/autopilot/resuming")) == (False, True)
    assert steps(board, 23) == [(22, "d")]


def test_it_does_not_resume_once_switched_off(board):
    board.set("/autopilot/resume", 1)
    board.set("/layer/1/scene", "c")
    board.set("/autopilot/on", False)
    assert steps(board, 12) == []


def test_a_tick_that_looks_less_far_ahead_repeats_nothing(board):
    board.set("/autopilot/every", 1)
    wait(board, 1.97, lead_s=0.05)
    wait(board, 2.5)
    assert board.get("/layer/1/scene") == "b"


def test_a_stall_costs_one_step_and_keeps_the_count(board):
    board.clock.now = 101
    board.tick()
    assert board.get("/layer/1/scene") == "b"
    assert steps(board, 105) == [(104, "c")]


@pytest.mark.parametrize("pressed", [1.8, 2.3])
def test_it_counts_from_a_new_downbeat(board, pressed):
    wait(board, pressed)
    board.set("/tempo/downbeat")
    assert steps(board, 7) == [(approx(pressed + 4), "b")]
