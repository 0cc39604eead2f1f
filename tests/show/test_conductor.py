import copy
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from tests.show.stopwatch import bare_board, beats_off, board_for, wait
from vitrail.show import tempo
from vitrail.show.conductor import Pulse


@pytest.fixture
def board():
    return bare_board()[0]


def press(board, address, times, value=None):
    for moment in times:
        wait(board, moment)
        board.set(address, value)


def follow(board, source, bpm, first_s, until):
    """A source whose beats fall at `first_s` and every beat before and after."""
    while board.now < until:
        wait(board, board.now + 0.25)
        board.conductor.hear(source, Pulse((board.now - first_s) * bpm / 60, board.now, bpm))


@pytest.mark.parametrize("bpm", [40, 87, 128, 174, 240])
def test_tapping_sets_the_tempo_and_the_beat(board, bpm):
    press(board, "/tempo/tap", [1.3 + n * 60 / bpm for n in range(4)])
    assert board.get("/tempo/bpm") == approx(bpm)
    wait(board, 1.3 + 12 * 60 / bpm)
    assert beats_off(board, 0) == approx(0, abs=1e-6)


def test_unsteady_taps_are_averaged(board):
    hand = random.Random(1)
    press(board, "/tempo/tap", [1 + n * 60 / 126 + hand.gauss(0, 0.02) for n in range(16)])
    assert board.get("/tempo/bpm") == approx(126, abs=0.6)


@pytest.mark.parametrize(
    ("times", "bpm"),
    [
        ([1], 120),
        ([1, 1.01, 1.6, 1.62, 2.2], 100),  # a button that bounces
        ([1, 1.6, 2.2, 3.4, 4], 100),  # one tap missed
        ([1, 1.4, 1.8, 2.2, 9, 9.6], 100),
        ([1, 1.4, 1.8, 2.2, 4.5], 150),  # a stray tap is not a tempo
        ([1, 1.4, 1.8, 2.2, 2.8, 3.4], 100),
        ([1, 1.4, 1.8, 2.6, 3.4, 4.2], 75),
    ],
)
def test_runs_of_taps(board, times, bpm):
    press(board, "/tempo/tap", times)
    assert board.get("/tempo/bpm") == approx(bpm)


@pytest.mark.parametrize("pressed", [6.1, 6.6, 6.9, 7.3, 7.9])
def test_downbeat_starts_a_bar_and_a_phrase(board, pressed):
    press(board, "/tempo/downbeat", [pressed])
    wait(board, pressed + 1.5)
    assert beats_off(board, 3, span=4) == approx(0, abs=1e-9)
    beat = tempo.beat_at(board.show, board.now)
    assert beat - tempo.start_of(board.show, "phrase", beat) == approx(3)


def test_nudges_add_up(board):
    board.set("/tempo/nudge", 0.05)
    press(board, "/tempo/earlier", [1, 1.01, 1.02])
    press(board, "/tempo/later", [2])
    assert tempo.beat_at(board.show, 10) == approx((10 + 0.07) * 2)


@pytest.mark.parametrize(("address", "bpm"), [("/tempo/half", 60), ("/tempo/double", 240)])
def test_half_and_double_keep_the_bar_line(board, address, bpm):
    press(board, address, [4.7])
    wait(board, 20)
    assert board.get("/tempo/bpm") == bpm
    assert beats_off(board, (20 - 4) * bpm / 60) == approx(0, abs=1e-9)


def test_doubling_past_the_range_changes_nothing(board):
    press(board, "/tempo/double", [1, 2, 3])
    assert board.get("/tempo/bpm") == 240


def test_the_offset_draws_the_beat_early(tmp_path):
    board, _ = board_for(tmp_path, "version = 1\n[tempo]\nbpm = 90\noffset = 0.1")
    assert tempo.beat_at(board.show, 1.9) == approx(3)
    board.set("/tempo/offset", -0.2)
    assert tempo.beat_at(board.show, 2.2) == approx(3)


def test_auto_takes_the_best_source_and_runs_on_without_any(board):
    follow(board, "audio", 100, 0, until=2)
    assert (board.get("/tempo/following"), board.get("/tempo/bpm")) == ("audio", 100)
    follow(board, "midi", 140, 0.1, until=4)
    follow(board, "audio", 100, 0, until=4.5)
    assert (board.get("/tempo/following"), board.get("/tempo/bpm")) == ("midi", 140)
    wait(board, 60)
    assert board.get("/tempo/following") == "manual"
    assert beats_off(board, 59.9 * 140 / 60) == approx(0, abs=1e-6)


def test_a_chosen_source_shuts_out_the_others(board):
    board.set("/tempo/source", "audio")
    follow(board, "midi", 140, 0, until=2)
    assert board.get("/tempo/bpm") == 120


def test_tapping_takes_over_for_tonight_only(board):
    press(board, "/tempo/tap", [1, 1.6])
    follow(board, "midi", 140, 0, until=4)
    assert (board.get("/tempo/source"), board.get("/tempo/bpm")) == ("manual", approx(100))
    assert board.show.values.get("/tempo/source", "auto") == "auto"
    board.set("/tempo/source", "auto")
    follow(board, "midi", 140, 0, until=5)
    assert board.get("/tempo/bpm") == 140


def test_a_set_tempo_takes_over_only_from_a_source_that_is_there(board):
    board.set("/tempo/bpm", 90)
    follow(board, "midi", 140, 0, until=2)
    assert board.get("/tempo/bpm") == 140
    board.set("/tempo/bpm", 90)
    follow(board, "midi", 140, 0, until=4)
    assert board.get("/tempo/bpm") == 90


@pytest.mark.parametrize(("address", "times"), [("/tempo/half", 0.5), ("/tempo/double", 2)])
def test_corrections_hold_while_a_source_is_followed(board, address, times):
    follow(board, "audio", 150, 0.1, until=5)
    board.set(address)
    board.set("/tempo/nudge", 0.03)
    follow(board, "audio", 150, 0.1, until=10)
    press(board, "/tempo/downbeat", [0.1 + 25 * 0.4 + 0.05])  # a little late
    follow(board, "audio", 150, 0.1, until=20)
    assert board.get("/tempo/bpm") == 150 * times
    true_beat = (board.now + 0.03 - 10.1) * 2.5 * times
    assert beats_off(board, true_beat, span=4) == approx(0, abs=1e-6)


def test_beats_over_osc_survive_a_lost_packet(board):
    network = random.Random(2)
    times = [0.2 + n * 60 / 132 + network.uniform(0, 0.004) for n in range(24) if n != 13]
    press(board, "/tempo/beat", times)
    assert board.get("/tempo/following") == "osc"
    assert board.get("/tempo/bpm") == approx(132, abs=0.1)
    assert beats_off(board, (board.now - 0.2) * 2.2) == approx(0, abs=0.015)


@pytest.mark.parametrize("wrap", [4, 1000])
def test_numbered_beats_give_the_bar(board, wrap):
    for n in range(2, 20):
        press(board, "/tempo/count", [0.3 + n * 0.4], n % wrap + 1)
    assert beats_off(board, 19, span=4) == approx(0, abs=1e-6)


ACTIONS = st.one_of(
    st.tuples(st.sampled_from(["tap", "beat", "downbeat", "half", "double"]), st.none()),
    st.tuples(st.just("bpm"), st.floats(20, 400)),
    st.tuples(st.sampled_from(["offset", "nudge"]), st.floats(-0.5, 0.5)),
    st.tuples(st.sampled_from(["count", "beats_per_bar"]), st.integers(1, 16)),
    st.tuples(st.just("source"), st.sampled_from(tempo.FIELDS["source"].choices)),
    st.tuples(st.sampled_from(tempo.SOURCES), st.floats(10, 500)),
)


@given(st.lists(st.tuples(st.floats(0, 1.5), ACTIONS), max_size=40))
def test_the_beat_never_jumps_or_stops_on_the_desk_or_the_stage(steps):
    board, watch = bare_board()
    stage = copy.deepcopy(board.take_changes())
    for gap_s, (name, value) in steps:
        watch.now += gap_s
        board.tick()
        before = tempo.beat_at(stage, watch.now)
        if name in tempo.SOURCES:
            span = float("inf") if name == "midi" else 1
            board.conductor.hear(name, Pulse(value * 7.3, watch.now, value, span), gap_s > 1)
        else:
            board.set(f"/tempo/{name}", value)
        stage.apply(board.take_changes())
        assert tempo.beat_at(stage, watch.now) == approx(before, abs=1e-6)
        for ahead_s in (0.01, 0.3, 5):
            beat = tempo.beat_at(stage, watch.now + ahead_s)
            assert 0.49 < (beat - before) / ahead_s / (board.get("/tempo/bpm") / 60) < 2.01
            assert tempo.moment_of(board.show, beat) == approx(watch.now + ahead_s)
