"""Soft takeover, against a truth table and as properties."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from tests.rig.midi import board_in
from vitrail.control.mapping.player import Player
from vitrail.control.mapping.reading import read_mapping

GLOW = "/layer/1/param/glow"
STEP = 1 / 127
bytes_ = st.integers(0, 127)
units = st.floats(0, 1)
shapes = st.sampled_from(
    ["", "invert = true", "curve = 2", "range = [0.8, 0.2]", "range = [0.1, 1]\ncurve = 'log'"]
)


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    return board_in(tmp_path_factory.mktemp("show"))


def knob(board, value, options="", to=GLOW, untouched=False):
    board.set(to, value, "someone else")
    if untouched:
        board.senders.clear()
    player = Player(board, "box", ("cc",))
    player.use([read_mapping(f"[[control]]\ncc = 0\nto = '{to}'\n{options}", Path("m.toml"))])

    def turn(*positions):
        for position in positions:
            player.take(("cc", 0, 1), (position,))
        return board.get(to)

    return turn


@pytest.mark.parametrize(
    ("value", "positions", "ends_at"),
    [
        (64, [10], 64),  # a first message, far away
        (64, [65], 65),  # and near
        (64, [10, 50], 64),  # closer, not there
        (64, [50, 10], 64),  # away
        (64, [10, 100], 100),  # past it in one leap
        (64, [100, 10], 10),
        (64, [10, 63, 0], 0),  # once it has the value, any speed
        (127, [60, 125], 125),  # a worn fader's top
        (0, [60, 0, 90], 90),
    ],
)
def test_truth_table(board, value, positions, ends_at):
    assert knob(board, value * STEP)(*positions) == approx(ends_at * STEP)


@given(units, st.lists(bytes_ | units, max_size=40))
def test_a_knob_moves_the_value_no_further_than_it_moves_itself(board, value, events):
    """Whole numbers are the knob's; fractions are somebody else's."""
    turn, before = knob(board, value), None
    for event in events:
        if isinstance(event, float):
            board.set(GLOW, event, "someone else")
            continue
        was = board.get(GLOW)
        now, start = turn(event), event if before is None else before
        low, high = sorted((start * STEP, event * STEP))
        assert now == was or now == approx(event * STEP)
        assert abs(now - was) <= high - low + 3 * STEP
        if low <= was <= high:
            assert now == approx(event * STEP)
        before = event


@given(units, shapes, st.lists(bytes_, max_size=8), bytes_, st.booleans(), st.booleans())
def test_a_sweep_of_any_speed_ends_at_the_value_sent(
    board, value, shape, between, last, upward, untouched
):
    expected = knob(board, 0, f"{shape}\ntakeover = 'jump'")(last)
    sweep = sorted([0, *between, 127], reverse=not upward)
    assert knob(board, value, shape, untouched=untouched)(*sweep, last) == expected


@settings(max_examples=200)
@given(units, bytes_, st.lists(st.integers(-6, 6), max_size=60), st.booleans())
def test_drawing_a_value_along_never_jumps(board, value, position, moves, scale):
    turn = knob(board, value, "takeover = 'scale'" if scale else "", untouched=True)
    turn(position)
    for move in moves:
        was, before = board.get(GLOW), position
        position = min(max(position + move, 0), 127)
        change = turn(position) - was
        assert abs(change) <= 3 * (abs(position - before) + 3) * STEP
        assert change * (position - before) >= 0 or abs(change) <= 3 * STEP


def test_the_first_touch_answers_and_later_ones_wait(board):
    turn = knob(board, 1.0, untouched=True)
    assert turn(*[64, 63, 65, 64] * 20) == 1, "jitter is no touch"
    assert turn(*range(64, 31, -1)) == approx(0.5, abs=0.04)
    assert turn(*range(32, -1, -1)) == 0 and turn(20) == 20 * STEP
    board.set(GLOW, 1, "someone else")
    assert turn(*range(20, -1, -1)) == 1


def test_a_cue_and_undo_arm_it_again(board):
    turn = knob(board, 0, to="/master/crossfader")
    assert turn(0, 127) == 1
    board.set("/cue/first/go")
    assert turn(126, 100, 110) == 0.25 and turn(0) == 0
    board.set("/show/undo")
    assert turn(1, 2) == 0.25


def test_scale_meets_the_knob_at_the_end(board):
    turn = knob(board, 0.5, "takeover = 'scale'")
    assert 0.5 < turn(*range(64)) < 0.76 and turn(*range(64, 128)) == 1


def test_a_list_is_taken_over_at_its_own_entry(board):
    turn = knob(board, "both", to="/layer/1/side")
    assert turn(0, 20) == "both" and turn(44, 40) == "a"
