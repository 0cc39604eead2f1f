import asyncio
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from tests.control.clock import cable
from tests.control.clock.sequencer import CONTINUE, START, STOP, Sequencer
from tests.show.stopwatch import bare_board, beats_off
from vitrail.control.clock.midi import MidiClock
from vitrail.show import tempo


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("bpm", [70, 123.45, 174])
def test_two_bars_of_jittered_clock_give_the_tempo_and_the_bar(bpm, seed):
    sender = Sequencer(bpm, seed=seed, first_s=3.3 + seed * 0.45)
    sender.send(START)
    sender.play(beats=8)
    assert sender.board.get("/tempo/bpm") == approx(bpm, abs=0.1)
    assert sender.off_s() == approx(0, abs=0.005)


def test_clock_from_a_real_port(jack, tmp_path):
    """A loaded machine delays the sender too, so `bench.midi_clock` has the exact figures."""

    async def play():
        async with cable.plugged_in(tmp_path) as (board, port), asyncio.timeout(60):
            while True:
                first_at = await cable.play(port, 174, beats=8)
                off = beats_off(board, (board.now - first_at) * 174 / 60, span=4)
                if abs(board.get("/tempo/bpm") - 174) < 0.5 and abs(off) < 0.1:
                    return board.get("/tempo/following")

    assert asyncio.run(play()) == "midi"


def test_there_is_no_drift_late_in_the_night():
    sender = Sequencer(127.3, first_s=4 * 3600)
    sender.send(START)
    sender.play(beats=8)
    for _ in range(400):
        sender.play(beats=1)
        assert sender.off_s() == approx(0, abs=0.005)


@pytest.mark.parametrize("bpm", [90, 121, 150])
def test_a_change_of_tempo_is_followed_within_two_bars(bpm):
    sender = Sequencer(120)
    sender.send(START)
    sender.play(beats=32)
    sender.bpm = bpm
    sender.play(beats=8)
    assert sender.board.get("/tempo/bpm") == approx(bpm, abs=0.2)
    assert sender.off_s() == approx(0, abs=0.005)


def test_a_stall_that_bunches_ticks_does_not_move_the_beat():
    sender = Sequencer(128)
    sender.send(START)
    sender.play(beats=16)
    sender.stalled_until = sender.due_s + 0.15
    for _ in range(16):
        sender.play(beats=0.25)
        assert sender.off_s() == approx(0, abs=0.005)


@pytest.mark.parametrize("ticks_while_stopped", [True, False])
def test_stop_song_position_and_continue(ticks_while_stopped):
    sender = Sequencer(100)
    sender.send(START)
    sender.play(beats=9.5)
    sender.send(STOP)
    if ticks_while_stopped:
        sender.play(beats=3)
    else:
        sender.due_s += 1.71
    assert tempo.clock(sender.board.show).rate * 60 == approx(100, abs=0.1)
    sender.send(CONTINUE)
    sender.tick = 9.5 * 24
    sender.play(beats=6)
    assert sender.off_s() == approx(0, abs=0.005)
    sixteenths = 41 * 4 + 1
    for message in (STOP, [0xF2, sixteenths & 127, sixteenths >> 7], CONTINUE):
        sender.send(message)
    sender.tick = sixteenths * 6
    sender.play(beats=8.75)
    assert sender.off_s() == approx(0, abs=0.005)
    beat = tempo.beat_at(sender.board.show, sender.due_s)
    assert beat - tempo.start_of(sender.board.show, "phrase", beat) == approx(50 - 32, abs=0.01)


def test_a_clock_that_was_already_running_takes_the_vjs_downbeat():
    sender = Sequencer(133)
    sender.play(beats=8)
    sender.board.clock.now = sender.due_s
    sender.board.set("/tempo/downbeat")
    sender.play(beats=64)
    assert sender.off_s() == approx(0, abs=0.005)


def test_a_pulled_cable_leaves_the_beat_running_in_step():
    sender = Sequencer(140)
    sender.send(START)
    sender.play(beats=32)
    sender.play(beats=13, lost=True)
    assert sender.board.get("/tempo/following") == "manual"
    assert sender.off_s() == approx(0, abs=0.005)
    sender.play(beats=8)
    assert sender.board.get("/tempo/following") == "midi"
    assert sender.off_s() == approx(0, abs=0.005)


def test_of_two_ports_it_keeps_to_one_until_the_other_starts():
    board, watch = bare_board()
    clock = MidiClock(board)
    ticks = [(n * 2.5 / 100, "drums", 0xF8) for n in range(400)]
    ticks += [(1 + n * 2.5 / 150, "daw", 0xF8) for n in range(540)]
    for watch.now, port, status in sorted([*ticks, (5, "daw", 0xFA)]):
        clock.receive(port, [status], watch.now)
        if 1 < watch.now < 5 or watch.now > 6:
            assert board.get("/tempo/bpm") == (100 if watch.now < 5 else 150)


@given(st.integers(), st.sampled_from([0, 1e-4, 0.02, 0.3, 5]))
def test_any_stream_leaves_a_sane_tempo(seed, gap_s):
    board, watch = bare_board()
    clock, chance = MidiClock(board), random.Random(seed)
    for _ in range(100):
        watch.now += chance.random() * gap_s
        rare = chance.choice([START, STOP, CONTINUE, [0xF2], [0xF2, 127, 127], []])
        clock.receive("port", [0xF8] if chance.random() < 0.95 else rare, watch.now)
    assert 20 <= board.get("/tempo/bpm") <= 400
    assert 0 <= tempo.beat_at(board.show, watch.now) <= watch.now * 14
